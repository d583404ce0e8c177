//! Frames summed up at every zoom level, so that a column of a chart costs the same however many it covers.

use std::{collections::BinaryHeap, ops::Range};

use super::LaneFrame;
use crate::{timestep::Nanos, trace::Table};

/// Frames in the finest summary. Fewer than this are read one by one.
pub const BLOCK: usize = 64;

/// What can stand for a stretch of frames. The default stands for none, and the order of merging does not matter.
pub trait Merge: Copy + Default {
    fn merge(self, other: Self) -> Self;
}

/// A summary of each block, of each pair of those, and so on up.
#[derive(Debug, Clone, Default)]
pub struct Overview<T> {
    levels: Vec<Vec<T>>,
}

impl<T: Merge> Overview<T> {
    pub fn blocks(&self) -> usize {
        self.levels.first().map_or(0, Vec::len)
    }

    pub fn push(&mut self, block: T) {
        let mut summary = block;
        for level in &mut self.levels {
            level.push(summary);
            if level.len() % 2 == 1 {
                return;
            }
            summary = level[level.len() - 2].merge(summary);
        }
        self.levels.push(vec![summary]);
    }

    pub fn over(&self, blocks: Range<usize>) -> T {
        let Range { mut start, mut end } = blocks;
        let mut summary = T::default();
        for level in &self.levels {
            if start < end && start % 2 == 1 {
                summary = summary.merge(level[start]);
                start += 1;
            }
            if start < end && end % 2 == 1 {
                end -= 1;
                summary = summary.merge(level[end]);
            }
            start /= 2;
            end /= 2;
        }
        summary
    }
}

/// The longest of some frames, and the earliest if several are as long.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Longest {
    dt: Nanos,
    index: usize,
}

impl Default for Longest {
    fn default() -> Self {
        Self { dt: -1, index: usize::MAX }
    }
}

impl Merge for Longest {
    #[inline]
    fn merge(self, other: Self) -> Self {
        if other.dt > self.dt || (other.dt == self.dt && other.index < self.index) { other } else { self }
    }
}

/// Finds the longest frame of any stretch of a table.
#[derive(Debug, Clone, Default)]
pub struct LongestFrames(Overview<Longest>);

impl LongestFrames {
    /// Takes in the frames that the table has gained.
    pub fn extend(&mut self, table: &Table) {
        for block in self.0.blocks()..table.len() / BLOCK {
            self.0.push(scan(table, block * BLOCK..(block + 1) * BLOCK));
        }
    }

    /// The index of the longest frame in a range, unless that is empty.
    pub fn within(&self, table: &Table, frames: Range<usize>) -> Option<usize> {
        let blocks = frames.start.div_ceil(BLOCK)..(frames.end / BLOCK).min(self.0.blocks());
        let longest = if frames.is_empty() {
            return None;
        } else if blocks.is_empty() {
            scan(table, frames)
        } else {
            let before = scan(table, frames.start..blocks.start * BLOCK);
            let after = scan(table, blocks.end * BLOCK..frames.end);
            before.merge(self.0.over(blocks)).merge(after)
        };
        Some(longest.index)
    }

    /// The indices of the longest few in a range, longest first.
    pub fn ranked(&self, table: &Table, frames: Range<usize>, count: usize) -> Vec<usize> {
        let candidate = |frames: Range<usize>| {
            let index = self.within(table, frames.clone())?;
            Some((table.dt(index), std::cmp::Reverse(index), frames.start, frames.end))
        };
        let mut candidates: BinaryHeap<_> = candidate(frames).into_iter().collect();
        let mut ranked = Vec::new();
        while ranked.len() < count
            && let Some((_, std::cmp::Reverse(index), start, end)) = candidates.pop()
        {
            ranked.push(index);
            candidates.extend(candidate(start..index));
            candidates.extend(candidate(index + 1..end));
        }
        ranked
    }
}

fn scan(table: &Table, frames: Range<usize>) -> Longest {
    let each = table.dts(frames.clone()).zip(frames).map(|(dt, index)| Longest { dt, index });
    each.fold(Longest::default(), Longest::merge)
}

/// What a lane did during some of the source's frames. It keeps the worst of each figure, so no spike is lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    /// The lane's own frames, which can be fewer or more than the source's.
    pub frames: u32,
    pub paused_frames: u32,
    pub triggers: u32,
    pub ticks: u64,
    pub most_ticks: u64,
    pub dropped: Nanos,
    longest_delay: Nanos,
    largest_error: Nanos,
}

/// Stands for a figure that no frame had. It loses to any that one did.
const UNKNOWN: Nanos = Nanos::MIN;

impl Digest {
    pub fn longest_delay(&self) -> Option<Nanos> {
        (self.longest_delay != UNKNOWN).then_some(self.longest_delay)
    }

    pub fn largest_error(&self) -> Option<Nanos> {
        (self.largest_error != UNKNOWN).then_some(self.largest_error)
    }

    #[inline]
    pub fn add(&mut self, frame: &LaneFrame) {
        *self = self.merge(Self {
            frames: 1,
            paused_frames: frame.is_paused.into(),
            triggers: frame.trigger.is_some().into(),
            ticks: frame.ticks,
            most_ticks: frame.ticks,
            dropped: frame.dropped,
            longest_delay: frame.delay().unwrap_or(UNKNOWN),
            largest_error: frame.error.unwrap_or(UNKNOWN),
        });
    }
}

impl Default for Digest {
    fn default() -> Self {
        Self {
            frames: 0,
            paused_frames: 0,
            triggers: 0,
            ticks: 0,
            most_ticks: 0,
            dropped: 0,
            longest_delay: UNKNOWN,
            largest_error: UNKNOWN,
        }
    }
}

impl Merge for Digest {
    #[inline]
    fn merge(self, other: Self) -> Self {
        Self {
            frames: self.frames.saturating_add(other.frames),
            paused_frames: self.paused_frames.saturating_add(other.paused_frames),
            triggers: self.triggers.saturating_add(other.triggers),
            ticks: self.ticks.saturating_add(other.ticks),
            most_ticks: self.most_ticks.max(other.most_ticks),
            dropped: self.dropped.saturating_add(other.dropped),
            longest_delay: self.longest_delay.max(other.longest_delay),
            largest_error: self.largest_error.max(other.largest_error),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    #[test]
    fn the_longest_frames_of_any_range_are_those_that_a_sort_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut table = Table::default();
        let mut longest = LongestFrames::default();
        for _ in 0..200 {
            (0..random.usize(..40)).for_each(|_| table.push(random.i64(0..500)));
            longest.extend(&table);
            let start = random.usize(..=table.len());
            let frames = start..random.usize(start..=table.len());
            let mut sorted: Vec<usize> = frames.clone().collect();
            sorted.sort_by_key(|&index| Reverse(table.dt(index)));
            sorted.truncate(5);
            assert_eq!(longest.ranked(&table, frames, 5), sorted);
        }
    }
}
