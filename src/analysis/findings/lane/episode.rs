//! Overloaded frames that come close together. A few of them are an accident; a run is a cause.

use std::ops::Range;

use crate::{
    analysis::findings::finding::Evidence,
    timestep::{MILLISECOND, Nanos},
};

/// Calm for this long ends an episode.
const GAP: Nanos = 500 * MILLISECOND;

#[derive(Debug, Clone, Default)]
pub struct Episode {
    pub evidence: Evidence,
    pub frames: Range<usize>,
    pub time: Range<Nanos>,
}

impl Episode {
    /// Whether a frame that covers this time comes too late to be part of it.
    #[inline]
    pub fn has_ended_by(&self, time: &Range<Nanos>) -> bool {
        !self.evidence.is_empty() && time.start - self.time.end > GAP
    }

    #[inline]
    pub fn add(&mut self, index: usize, time: Range<Nanos>, amount: Nanos) {
        if self.evidence.is_empty() {
            self.frames.start = index;
            self.time.start = time.start;
        }
        self.frames.end = index + 1;
        self.time.end = time.end;
        self.evidence.add(index, amount);
    }

    pub fn length(&self) -> Nanos {
        self.time.end - self.time.start
    }
}
