//! What is usual among a trace's frame lengths.

use std::ops::Range;

use crate::{
    timestep::{Nanos, SECOND},
    trace::Table,
};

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

/// The pace of the trace's fastest tenth, or of its fastest second of play, however much of the rest is slower.
pub fn usual_length(frames: &Table, judged: Range<usize>) -> Nanos {
    // A run counts as if it were no faster than this, or a second in a menu would outweigh a minute of play.
    const FASTEST: Nanos = SECOND / 144;
    let run = (judged.len() / 4).clamp(NEIGHBOURS, 3 * NEIGHBOURS).min(judged.len());
    let stride = run.max(judged.len() / (8 * SAMPLE));
    let starts = (judged.start..=judged.end - run).step_by(stride);
    let mut means: Vec<Nanos> = starts.map(|start| mean_length(frames, start..start + run)).collect();
    means.sort_unstable();
    // Frames that outrun any display are a menu or a loading screen, unless they are most of the trace.
    let racing = means.partition_point(|&mean| mean < SECOND / 330);
    if means[..racing].iter().sum::<Nanos>() < means[racing..].iter().sum() {
        means.drain(..racing);
    }
    let weight = |mean: &Nanos| *mean.min(&FASTEST);
    let mut to_pass = means.iter().map(weight).sum::<Nanos>() / 10;
    let reached = means.iter().find(|mean| {
        to_pass -= weight(mean);
        to_pass < 0
    });
    let mut to_last = SECOND * 3 / 4;
    let sustained = means.iter().filter(|&&mean| mean >= FASTEST * 9 / 10).find(|&&mean| {
        to_last -= mean.saturating_mul(stride as Nanos);
        to_last <= 0
    });
    // The tenth is the steadier figure, so the second stands in only where it is plainly faster.
    let tenth = reached.copied().unwrap_or(0);
    sustained.copied().filter(|&mean| mean < tenth - tenth / 20).unwrap_or(tenth)
}
