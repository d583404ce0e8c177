//! The frames that fitting looks at: all of a short run, and the telling stretches of a long one.

use std::ops::Range;

use crate::{
    lanes::Pauses,
    timestep::Nanos,
    trace::{Column, Table, Trace},
};

/// Up to this many frames, dozens of policies can be tried on all of them within a few milliseconds.
const SHORT_RUN: usize = 20_000;
/// A long run is cut into parts. Each gives an ordinary stretch, and the frames around its longest.
const PARTS: usize = 32;
const STRETCH: usize = 300;
const AROUND_LONGEST: usize = 50;
/// Godot's smoother starts only after 180 frames, so one stretch must be well longer.
const FIRST_STRETCH: usize = 2000;

pub struct Sample<'a> {
    pub trace: &'a Trace,
    pub frames: &'a Table,
    pub run: Range<usize>,
    /// In order, and apart.
    pub stretches: Vec<Range<usize>>,
}

impl<'a> Sample<'a> {
    pub fn new(trace: &'a Trace, run: Range<usize>) -> Self {
        let frames = &trace.frames;
        if run.len() <= SHORT_RUN {
            return Self { trace, frames, stretches: vec![run.clone()], run };
        }
        let mut wanted = Vec::from([(run.start, run.start + FIRST_STRETCH)]);
        let size = run.len().div_ceil(PARTS);
        for part in run.clone().step_by(size).map(|start| start..run.end.min(start + size)) {
            let lively = first_change(frames, Column::DrawnX, &part)
                .or_else(|| first_change(frames, Column::DrawnY, &part))
                .or_else(|| part.clone().find(|&index| frames.whole(Column::Ticks, index) > Some(0)))
                .unwrap_or(part.start);
            let longest = frames.dts(part.clone()).zip(part).max().map_or(lively, |(_, index)| index);
            wanted.push((lively, lively + STRETCH));
            wanted.push((longest.saturating_sub(AROUND_LONGEST).max(run.start), longest + AROUND_LONGEST));
        }
        wanted.sort_unstable();
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (start, end) in wanted {
            match stretches.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end.min(run.end)),
                _ => stretches.push(start..end.min(run.end)),
            }
        }
        Self { trace, frames, run, stretches }
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.stretches.iter().cloned().flatten()
    }

    /// The `dt` and the ticks of each frame in which the game was not paused.
    pub fn running(&self, step: Nanos) -> impl Iterator<Item = (Nanos, u64)> {
        let mut pauses = Pauses::new(step);
        self.indices().filter_map(move |index| Some((self.frames.dt(index), pauses.ticks(self.frames, index)?)))
    }
}

fn first_change(frames: &Table, column: Column, part: &Range<usize>) -> Option<usize> {
    let mut indices = (part.start + 1..part.end).take_while(|_| frames.has(column));
    indices.find(|&index| frames.get(column, index) != frames.get(column, index - 1))
}
