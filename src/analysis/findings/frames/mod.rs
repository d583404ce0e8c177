//! The causes that lie in the frames themselves, whatever the policy.

mod blame;
mod display;
mod grid;
mod held;
mod late;
mod lengths;
mod pacing;
mod slow;
mod start_up;
mod usual;

use std::ops::Range;

use serde::{Serialize, Serializer};

use self::{blame::Blame, display::Display, pacing::Pacing, slow::Late};
pub use self::{late::HitchLoss, slow::SlowFrames, start_up::StartUps};
use super::finding::Finding;
use crate::{
    analysis::work::{Phase, Split},
    timestep::Nanos,
    trace::{Column, Trace},
};

/// The indices, in order, of all the frames that a player could see to be slow.
pub fn slow_frames(trace: &Trace) -> Vec<usize> {
    let slow = SlowFrames::new(trace);
    let mut indices = slow.isolated();
    indices.extend(slow.crowded);
    indices.extend(slow.slowdowns.into_iter().flatten());
    indices.sort_unstable();
    indices.dedup();
    indices
}

/// How many [`slow_frames`] there are of each kind.
#[derive(Debug, Clone, Copy)]
pub struct SlowCounts {
    pub hitches: usize,
    pub missed_refreshes: usize,
    /// In slowdowns, or among uneven frames.
    pub others: usize,
}

impl SlowCounts {
    pub(super) fn of(slow: &SlowFrames) -> Self {
        let is_in_slowdown = |index: &&usize| slow.slowdown_at(**index).is_some();
        let in_slowdowns: usize = slow.slowdowns.iter().map(Range::len).sum();
        let counted_twice = slow.isolated().iter().chain(&slow.crowded).filter(is_in_slowdown).count();
        let others = in_slowdowns + slow.crowded.len() - counted_twice;
        Self { hitches: slow.hitches.len(), missed_refreshes: slow.misses.len(), others }
    }

    pub fn total(self) -> usize {
        self.hitches + self.missed_refreshes + self.others
    }
}

impl Serialize for SlowCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([
            ("count", self.total()),
            ("hitches", self.hitches),
            ("missed_refreshes", self.missed_refreshes),
            ("others", self.others),
        ])
    }
}

/// What the lanes have to say about the frames' findings.
#[derive(Debug, Default)]
pub(super) struct LaneClaims {
    /// Frames that a measured spiral made slow, in order.
    pub spirals: Vec<Range<usize>>,
    pub hitch_loss: Option<HitchLoss>,
    /// The most animation error, in all, under any policy that the game is known to run.
    pub error: Option<Nanos>,
}

/// How evenly the frames come and are shown. It needs no lane, so it is worked out beside them.
#[derive(Debug)]
pub struct Evenness {
    pacing: Pacing,
    display: Display,
    held: Option<Finding>,
}

impl Evenness {
    pub(super) fn new(trace: &Trace, slow: &SlowFrames) -> Self {
        let accounted_for = slow.accounted_for();
        Self {
            pacing: Pacing::new(trace, slow, &accounted_for),
            display: Display::new(trace, slow, &accounted_for),
            held: held::finding(trace, slow),
        }
    }

    /// The number and the mean length of the lone short frames.
    pub(super) fn short_deltas(&self) -> Option<(u64, Nanos)> {
        self.pacing.short_frames().map(|(evidence, length)| (evidence.count, length))
    }
}

pub(super) fn findings(trace: &Trace, slow: &SlowFrames, evenness: &Evenness, claims: &LaneClaims) -> Vec<Finding> {
    let Evenness { pacing, display, held } = evenness;
    let in_spiral = |frames: Range<usize>| -> usize {
        let first = claims.spirals.partition_point(|spiral| spiral.end <= frames.start);
        let overlapping = claims.spirals[first..].iter().take_while(|spiral| spiral.start < frames.end);
        overlapping.map(|spiral| spiral.end.min(frames.end) - spiral.start.max(frames.start)).sum()
    };
    let unclaimed = |frames: &[Late]| -> Vec<Late> {
        let is_claimed =
            |index: usize| in_spiral(index..index + 1) > 0 || (!claims.spirals.is_empty() && is_catch_up(trace, index));
        frames.iter().copied().filter(|late| !is_claimed(late.index)).collect()
    };
    let mut slowdowns = slow.slowdowns.clone();
    slowdowns.retain(|stretch| 2 * in_spiral(stretch.clone()) < stretch.len());
    let mut misses = [unclaimed(&slow.misses), unclaimed(&display.misses)].concat();
    misses.sort_by_key(|late| late.index);
    let spiral_jumps: usize = pacing.frames().iter().map(|&index| in_spiral(index..index + 1)).sum();

    let findings = [
        late::hitch(trace, &unclaimed(&slow.hitches), claims.hitch_loss.as_ref()),
        late::slowdown(trace, slow, &slowdowns),
        slow.grid.or(display.grid).and_then(|grid| late::missed_refresh(trace, &misses, grid.interval)),
        pacing.finding(trace, slow).filter(|_| 2 * spiral_jumps < pacing.frames().len()),
        display.noisy_clock(trace, slow, claims.error),
        display.uneven_display(trace, slow),
        held.clone(),
    ];
    findings.into_iter().flatten().collect()
}

/// Whether several ticks made a frame long. In a game that spirals, such frames are its first turns.
fn is_catch_up(trace: &Trace, index: usize) -> bool {
    let frames = &trace.frames;
    let is_filled = Split::of(frames, index).is_some_and(|split| 4 * split.time(Phase::Ticks) >= 3 * frames.dt(index));
    is_filled && frames.whole(Column::Ticks, index - 1).is_some_and(|ticks| ticks > 1)
}

/// The recorder's label for what ran in most of these frames.
pub(super) fn culprit(trace: &Trace, stretches: &[Range<usize>]) -> Option<String> {
    let frames = stretches.iter().cloned().flatten();
    Blame::of(trace, frames.map(|index| Late { index, excess: trace.frames.dt(index) })).culprit
}
