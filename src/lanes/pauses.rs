//! Tells a paused game from one that merely has no tick due.

use crate::{
    timestep::{Nanos, SECOND},
    trace::{Column, Table},
};

/// No slow motion leaves this long between ticks.
const CERTAIN_PAUSE: Nanos = SECOND;

/// Reads a game's ticks in frame order.
#[derive(Debug, Clone)]
pub struct Pauses {
    step: Nanos,
    /// The latest gap between ticks, and the length of the one before.
    gap: Gap,
    length_before: Nanos,
    is_paused: bool,
}

/// Frames in a row without a tick.
#[derive(Debug, Clone, Copy, Default)]
struct Gap {
    end: usize,
    length: Nanos,
    longest_frame: Nanos,
}

impl Gap {
    fn starting_at(start: usize) -> Self {
        Self { end: start, ..Self::default() }
    }

    fn extended(mut self, frames: &Table) -> Self {
        while self.end < frames.len() && advancing_ticks(frames, self.end) == 0 {
            self.length += frames.dt(self.end);
            self.longest_frame = self.longest_frame.max(frames.dt(self.end));
            self.end += 1;
        }
        self
    }
}

/// The ticks that advanced the game in a frame. Some games pause by ticking with a step of zero.
#[inline]
fn advancing_ticks(frames: &Table, index: usize) -> u64 {
    let ticks = frames.get(Column::Ticks, index).unwrap_or(0.0);
    if frames.get(Column::Simulated, index) == Some(0.0) { 0 } else { ticks as u64 }
}

impl Pauses {
    pub fn new(step: Nanos) -> Self {
        Self { step, gap: Gap::default(), length_before: 0, is_paused: false }
    }

    /// The frame's ticks, or none if the game was paused or its ticks are unknown.
    #[inline]
    pub fn ticks(&mut self, frames: &Table, index: usize) -> Option<u64> {
        let ticks = advancing_ticks(frames, index);
        if ticks > 0 {
            return Some(ticks);
        }
        if index >= self.gap.end {
            self.judge_gap(frames, index);
        }
        frames.get(Column::Ticks, index).filter(|_| !self.is_paused).map(|_| 0)
    }

    fn judge_gap(&mut self, frames: &Table, start: usize) {
        // A gap that reached the end of a growing trace goes on.
        if start > self.gap.end {
            self.length_before = if start == self.gap.end + 1 { self.gap.length } else { 0 };
            self.gap = Gap::starting_at(start);
        }
        self.gap = self.gap.extended(frames);
        let Gap { end, length, longest_frame } = self.gap;
        // One long frame without a tick is a policy's `reset`. Half a step allows for counts that round.
        let is_long = length - longest_frame > self.step + self.step / 2;
        // A game in slow motion leaves one such gap after another.
        let is_like = |other: Nanos| length < CERTAIN_PAUSE && (length / 2..=length * 2).contains(&other);
        self.is_paused =
            is_long && !is_like(self.length_before) && !is_like(Gap::starting_at(end + 1).extended(frames).length);
    }
}
