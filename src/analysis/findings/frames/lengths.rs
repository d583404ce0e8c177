//! Statistics of frame lengths, quick at any length of trace.

use std::ops::Range;

use crate::{timestep::Nanos, trace::Table};

/// A frame's norm is the median of this many frames on either side.
pub const NEIGHBOURS: usize = 8;
/// Enough to know a trace's usual frames, however long it is.
const SAMPLE: usize = 2048;

/// How much a frame's length differs from that of the one before.
#[inline]
pub fn jump(frames: &Table, index: usize) -> Nanos {
    (frames.dt(index) - frames.dt(index - 1)).abs()
}

pub fn mean_length(frames: &Table, range: Range<usize>) -> Nanos {
    (frames.time_of_first(range.end) - frames.time_of_first(range.start)) / range.len().max(1) as Nanos
}

/// Of a frame and its neighbours.
pub fn median_length(frames: &Table, range: Range<usize>) -> Nanos {
    let mut buffer = [0; 2 * NEIGHBOURS + 1];
    let lengths = &mut buffer[..range.len()];
    lengths.iter_mut().zip(frames.dts(range)).for_each(|(slot, dt)| *slot = dt);
    *lengths.select_nth_unstable((lengths.len() - 1) / 2).1
}

/// Values from all over a range of frames.
pub fn sorted_sample(range: Range<usize>, value: impl Fn(usize) -> Option<Nanos>) -> Vec<Nanos> {
    // In short runs, so that no stride falls in step with a pattern.
    const RUN: usize = 16;
    let stride = RUN.max(range.len() / (SAMPLE / RUN));
    let runs = range.clone().step_by(stride).flat_map(|start| start..range.end.min(start + RUN));
    let mut values: Vec<Nanos> = runs.filter_map(value).collect();
    values.sort_unstable();
    values
}
