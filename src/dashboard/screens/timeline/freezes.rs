//! Takes freezes out of the strip's time, where they would leave no room for the rest: a breakpoint, or a night asleep.

use std::ops::Range;

use crate::{
    dashboard::profile::Profile,
    timestep::{Nanos, SECOND},
};

/// A shorter frame is part of the game, as a loading screen is.
const LEAST_FREEZE: Nanos = 10 * SECOND;
const MOST_FREEZES: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Freezes {
    /// The stretches of the trace's time that are left out, in order.
    cuts: Vec<Range<Nanos>>,
}

impl Freezes {
    /// Each keeps about a cell of `width`. There are none unless they are most of the trace.
    pub fn of(run: &Profile, width: u16) -> Self {
        let table = &run.trace().frames;
        let mut frames = run.ranked(0..table.len(), MOST_FREEZES);
        frames.retain(|&index| table.dt(index) >= LEAST_FREEZE);
        frames.sort_unstable();
        let frozen: Nanos = frames.iter().map(|&index| table.dt(index)).sum();
        let rest = table.duration() - frozen;
        if frozen <= rest || rest == 0 {
            return Self::default();
        }
        let kept = (rest / Nanos::from(width)).clamp(1, LEAST_FREEZE);
        Self { cuts: frames.iter().map(|&index| table.time_of_first(index) + kept..table.time(index)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.cuts.is_empty()
    }

    pub fn strip_time(&self, trace_time: Nanos) -> Nanos {
        trace_time - self.cuts.iter().map(|cut| trace_time.clamp(cut.start, cut.end) - cut.start).sum::<Nanos>()
    }

    pub fn trace_time(&self, strip_time: Nanos) -> Nanos {
        self.cuts.iter().fold(strip_time, |time, cut| if time > cut.start { time + cut.end - cut.start } else { time })
    }
}
