//! What the checks look at.

use std::{cell::OnceCell, ops::Range};

use crate::{
    lanes::{Cursor, Drawing, GameLoop, LaneFrame, LaneSpec, motion::Motion},
    timestep::Nanos,
    trace::Trace,
};

/// One run of an observed game.
pub struct Suspect<'a> {
    pub trace: &'a Trace,
    pub lane: &'a LaneSpec,
    pub game: &'a GameLoop,
    /// The frames in which the object keeps moving outside the ticks, which several checks ask for.
    pub strays: OnceCell<Vec<usize>>,
}

impl Suspect<'_> {
    pub fn indices(&self) -> Range<usize> {
        self.lane.frames.clone()
    }

    pub fn motion(&self) -> Option<Motion> {
        if let Drawing::Measured(motion) = self.game.drawing { Some(motion) } else { None }
    }

    /// The frames, pauses aside, for which `amount` gives one.
    pub fn frames_with(&self, mut amount: impl FnMut(&LaneFrame) -> Option<Nanos>) -> Vec<(usize, Nanos)> {
        let mut cursor = Cursor::new(self.trace, self.lane);
        let running = cursor.frames(self.trace).filter(|frame| !frame.is_paused);
        running.filter_map(|frame| Some((frame.index, amount(&frame)?))).collect()
    }
}
