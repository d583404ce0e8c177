//! Tells a paused game from one that merely has no tick due.

use std::hint::select_unpredictable;

use crate::{
    timestep::{Nanos, SECOND},
    trace::{Column, Table},
};

/// No slow motion leaves this long between ticks.
const CERTAIN_PAUSE: Nanos = SECOND;
/// Few enough frames to be in the cache still when they are read again.
const LOOKAHEAD: usize = 256;

/// Reads a game's ticks in frame order.
#[derive(Debug, Clone)]
pub struct Pauses {
    step: Nanos,
    /// The latest gap between ticks, and the length of the one before.
    gap: Gap,
    length_before: Nanos,
    /// The frame before which `is_paused` holds of every frame without a tick.
    judged_until: usize,
    is_paused: bool,
}

/// Frames in a row without a tick.
#[derive(Debug, Clone, Copy, Default)]
struct Gap {
    end: usize,
    length: Nanos,
    longest_frame: Nanos,
    /// Stretches of frames whose ticks are unknown. They are no part of its length, and each may hide a tick.
    breaks: i64,
}

impl Gap {
    fn starting_at(start: usize) -> Self {
        Self { end: start, ..Self::default() }
    }

    fn extended(mut self, frames: &Table) -> Self {
        while self.end < frames.len() && advancing_ticks(frames, self.end) == 0 {
            let is_known = |index: usize| frames.whole(Column::Ticks, index).is_some();
            if is_known(self.end) {
                self.length += frames.dt(self.end);
                self.longest_frame = self.longest_frame.max(frames.dt(self.end));
            } else if self.length > 0 && is_known(self.end - 1) {
                self.breaks += 1;
            }
            self.end += 1;
        }
        self
    }
}

/// The ticks that advanced the game in a frame. Some games pause by ticking with a step of zero.
#[inline(always)]
fn advancing_ticks(frames: &Table, index: usize) -> u64 {
    let ticks = frames.whole(Column::Ticks, index).unwrap_or(0);
    select_unpredictable(frames.whole(Column::Simulated, index) == Some(0), 0, ticks as u64)
}

impl Pauses {
    pub fn new(step: Nanos) -> Self {
        Self { step, gap: Gap::default(), length_before: 0, judged_until: 0, is_paused: false }
    }

    /// The frame's ticks, or none if the game was paused or its ticks are unknown.
    #[inline(always)]
    pub fn ticks(&mut self, frames: &Table, index: usize) -> Option<u64> {
        let ticks = advancing_ticks(frames, index);
        // Whether a frame has ticks cannot be predicted, so the usual frame does not ask.
        if (index >= self.judged_until || self.is_paused) && self.is_paused_at(frames, index) {
            return None;
        }
        frames.whole(Column::Ticks, index).map(|_| ticks)
    }

    #[inline(never)]
    fn is_paused_at(&mut self, frames: &Table, index: usize) -> bool {
        if advancing_ticks(frames, index) > 0 {
            return false;
        }
        if index >= self.judged_until {
            self.judge_from(frames, index);
        }
        self.is_paused
    }

    /// Half a step allows for counts that round.
    fn longest_usual_gap(&self) -> Nanos {
        self.step + self.step / 2
    }

    fn judge_from(&mut self, frames: &Table, start: usize) {
        self.is_paused = false;
        self.judged_until = if start > self.gap.end { self.end_of_usual_gaps(frames, start) } else { start };
        if self.judged_until == start {
            self.judge_gap(frames, start);
            self.judged_until = self.gap.end;
        }
    }

    /// Passes over short gaps in bulk, with no branch on where each ends, since a game that draws faster than it ticks
    /// has one every few frames. It stops a gap early, since a long gap is compared with the one before.
    fn end_of_usual_gaps(&self, frames: &Table, start: usize) -> usize {
        let ahead = start..frames.len().min(start + LOOKAHEAD);
        let (mut latest_tick, mut tick_before, mut length) = (start, start, 0);
        for (index, dt) in ahead.clone().zip(frames.dts(ahead)) {
            let has_ticked = advancing_ticks(frames, index) > 0;
            tick_before = select_unpredictable(has_ticked, latest_tick, tick_before);
            latest_tick = select_unpredictable(has_ticked, index, latest_tick);
            length = select_unpredictable(has_ticked, 0, length + dt);
            if length > self.longest_usual_gap() {
                break;
            }
        }
        tick_before
    }

    fn judge_gap(&mut self, frames: &Table, start: usize) {
        // A gap that reached the end of a growing trace goes on.
        if start > self.gap.end {
            self.length_before = if start == self.gap.end + 1 { self.gap.length } else { 0 };
            self.gap = Gap::starting_at(start);
        }
        self.gap = self.gap.extended(frames);
        let Gap { end, length, longest_frame, breaks } = self.gap;
        // One long frame without a tick is a policy's `reset`.
        let is_long = length - longest_frame > (breaks + 1) * self.longest_usual_gap();
        // A game in slow motion leaves one such gap after another.
        let is_like = |other: Nanos| length < CERTAIN_PAUSE && (length / 2..=length * 2).contains(&other);
        self.is_paused =
            is_long && !is_like(self.length_before) && !is_like(Gap::starting_at(end + 1).extended(frames).length);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{testing::seeded, timestep::MILLISECOND};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn passing_over_short_gaps_finds_the_pauses_that_judging_each_gap_finds(
            gaps in vec(prop_oneof![9 => 0..4_usize, 1 => 4..12_usize], 1..300),
        ) {
            let ticks: Vec<i64> = gaps.iter().flat_map(|&gap| std::iter::repeat_n(0, gap).chain([1])).collect();
            let mut frames: Table = ticks.iter().map(|_| 7 * MILLISECOND).collect();
            ticks.iter().enumerate().for_each(|(index, &ticks)| frames.set_whole(Column::Ticks, index, ticks));
            let (mut in_bulk, mut singly) = (Pauses::new(16 * MILLISECOND), Pauses::new(16 * MILLISECOND));
            for index in (0..frames.len()).filter(|&index| ticks[index] == 0) {
                if index >= singly.gap.end {
                    singly.judge_gap(&frames, index);
                }
                prop_assert_eq!(in_bulk.ticks(&frames, index).is_none(), singly.is_paused, "frame {}", index);
            }
        }
    }
}
