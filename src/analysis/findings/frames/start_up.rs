//! The first frames of each run of a game. They hold its loading, which is nobody's stutter.

use std::ops::Range;

use crate::{lanes::Run, trace::Trace};

const START_UP_FRAMES: usize = 5;

/// In frame order.
#[derive(Debug, Default)]
pub struct StartUps(Vec<Range<usize>>);

impl StartUps {
    pub fn new(trace: &Trace) -> Self {
        let of_run = |run: Run| {
            // A cut is no start-up.
            let already_cut = if run.frames.start == 0 { trace.first_frame } else { 0 };
            let end = run.frames.start + START_UP_FRAMES.saturating_sub(already_cut);
            run.frames.start..end.min(run.frames.end)
        };
        Self(Run::all(trace).into_iter().map(of_run).collect())
    }

    /// The first frame from `index` on that is past the start-up of its run.
    pub fn skip(&self, index: usize) -> usize {
        let next = self.0.partition_point(|start_up| start_up.end <= index);
        self.0.get(next).filter(|start_up| start_up.contains(&index)).map_or(index, |start_up| start_up.end)
    }

    pub fn contains(&self, index: usize) -> bool {
        self.skip(index) > index
    }

    pub fn frames(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    pub fn runs(&self) -> usize {
        self.0.iter().filter(|start_up| !start_up.is_empty()).count()
    }
}
