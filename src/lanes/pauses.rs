//! Tells a paused game from one that merely has no tick due.

use crate::{
    timestep::Nanos,
    trace::{Column, Table},
};

/// Reads a game's ticks in frame order.
#[derive(Debug, Clone)]
pub struct Pauses {
    step: Nanos,
    /// The run of frames without a tick that is under way: the frame after it, its length and its longest frame.
    end: usize,
    length: Nanos,
    longest: Nanos,
}

/// The ticks that advanced the game in a frame. Some games pause by ticking with a step of zero.
#[inline]
fn advancing_ticks(frames: &Table, index: usize) -> u64 {
    let ticks = frames.get(Column::Ticks, index).unwrap_or(0.0);
    if frames.get(Column::Simulated, index) == Some(0.0) { 0 } else { ticks as u64 }
}

impl Pauses {
    pub fn new(step: Nanos) -> Self {
        Self { step, end: 0, length: 0, longest: 0 }
    }

    /// The frame's ticks, or none if the game was paused or its ticks are unknown.
    #[inline]
    pub fn ticks(&mut self, frames: &Table, index: usize) -> Option<u64> {
        let ticks = advancing_ticks(frames, index);
        if ticks > 0 {
            return Some(ticks);
        }
        if index >= self.end {
            self.measure_run(frames, index);
        }
        // One long frame without a tick is a policy's `reset`. Half a step allows for counts that round.
        let is_paused = self.length - self.longest > self.step + self.step / 2;
        frames.get(Column::Ticks, index).filter(|_| !is_paused).map(|_| 0)
    }

    fn measure_run(&mut self, frames: &Table, start: usize) {
        // A run that reached the end of a growing trace goes on.
        if start > self.end {
            self.length = 0;
            self.longest = 0;
        }
        self.end = start;
        while self.end < frames.len() && advancing_ticks(frames, self.end) == 0 {
            self.length += frames.dt(self.end);
            self.longest = self.longest.max(frames.dt(self.end));
            self.end += 1;
        }
    }
}
