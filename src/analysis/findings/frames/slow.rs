//! Sorts the frames that are longer than their norm into slowdowns, missed refreshes and hitches.

use std::ops::Range;

use super::grid::{self, Grid};
use crate::{
    analysis::findings::visible,
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::{DisplayBasis, Table, Trace, Vsync},
};

/// A game's first frames hold its loading, which is nobody's stutter.
const START_UP_FRAMES: usize = 5;
/// A frame's norm is the median of this many frames on either side.
const NEIGHBOURS: usize = 8;
/// Enough to know a trace's usual frames, however long it is.
const SAMPLE: usize = 2048;
/// Fewer slow frames in a row are hitches, since the median of their neighbours is still a normal frame.
const LEAST_SLOWDOWN_FRAMES: usize = NEIGHBOURS;
/// A slowdown goes on through this many normal frames in a row.
const SLOWDOWN_GAP: usize = 2;
/// From 60 fps to 46, or from 144 to 84. Smaller changes are a scene's ordinary ups and downs.
const LEAST_SLOWDOWN: Nanos = 5 * MILLISECOND;
/// A refresh at 250 Hz. A faster display hides a miss.
const LEAST_MISS: Nanos = 4 * MILLISECOND;
/// Without a known refresh, fewer frames of double length may be chance.
const LEAST_INFERRED_MISSES: usize = 3;
/// A frame that is late by this much is a hitch, however uneven the frames around it.
const FREEZE: Nanos = 75 * MILLISECOND;
/// Frames wait in a queue, so a long one reaches the display up to this many frames away.
pub const QUEUE_FRAMES: usize = 3;

/// A frame, and how much longer than its norm it is.
#[derive(Debug, Clone, Copy)]
pub struct Late {
    pub index: usize,
    pub excess: Nanos,
}

#[derive(Debug, Default)]
pub struct SlowFrames {
    /// The frames after start-up.
    pub judged: Range<usize>,
    /// The mean length of a frame while the game runs well.
    pub usual: Nanos,
    pub median: Nanos,
    pub mean: Nanos,
    pub timer: Option<Nanos>,
    pub grid: Option<Grid>,
    pub slowdowns: Vec<Range<usize>>,
    pub misses: Vec<Late>,
    pub hitches: Vec<Late>,
    /// Frames as long as a hitch, but among so many like them that the pacing is to blame.
    pub crowded: Vec<usize>,
}

impl SlowFrames {
    pub fn new(trace: &Trace) -> Self {
        let frames = &trace.frames;
        // A cut is no start-up.
        let judged = START_UP_FRAMES.saturating_sub(trace.first_frame).min(frames.len())..frames.len();
        if judged.len() < 2 {
            return Self { judged, ..Self::default() };
        }
        let lengths = sorted_sample(judged.clone(), |index| Some(frames.dt(index)));
        let jumps = sorted_sample(judged.start + 1..judged.end, |index| Some(jump(frames, index)));
        let refresh = trace.basis.display.refresh().map(|rate| rate.period());
        let timer = grid::coarse_timer(&lengths);
        let usual = usual_length(frames, judged.clone());
        let scatter = jumps[jumps.len() / 2];
        let margin = LEAST_SLOWDOWN.max(usual * 3 / 10).max(scatter * 3 / 2);
        let mut slow = Self {
            usual,
            median: lengths[lengths.len() / 2],
            mean: mean_length(frames, judged.clone()),
            timer,
            grid: Grid::of_display(&lengths, refresh).filter(|_| timer.is_none() && grid::vsync(trace) != Vsync::Off),
            slowdowns: slowdowns(frames, judged.clone(), usual + margin.max(timer.unwrap_or(0))),
            judged,
            ..Self::default()
        };
        slow.find_misses(trace, refresh.is_some());
        slow.find_hitches(trace, scatter);
        slow
    }

    /// The slowdown that holds a frame.
    pub fn slowdown_at(&self, index: usize) -> Option<&Range<usize>> {
        let next = self.slowdowns.partition_point(|stretch| stretch.end <= index);
        self.slowdowns.get(next).filter(|stretch| stretch.contains(&index))
    }

    /// The hitches and misses together, in order.
    pub fn isolated(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = self.hitches.iter().chain(&self.misses).map(|late| late.index).collect();
        indices.sort();
        indices
    }

    fn find_misses(&mut self, trace: &Trace, is_refresh_known: bool) {
        let Some(grid) = self.grid.filter(|grid| grid.interval >= LEAST_MISS) else { return };
        let usual = grid.usual_count * grid.interval;
        let (mut by_one, mut by_two, mut off_grid) = (Vec::new(), Vec::new(), 0);
        for (index, dt) in self.judged.clone().zip(trace.frames.dts(self.judged.clone())) {
            let late = Late { index, excess: dt - usual };
            let is_near = (grid.interval / 2..grid.interval * 5 / 2).contains(&late.excess);
            if is_near && self.slowdown_at(index).is_none() && !is_absorbed(trace, late) {
                match grid.missed(dt) {
                    Some(1) => by_one.push(late),
                    Some(_) => by_two.push(late),
                    None => off_grid += 1,
                }
            }
        }
        // Work that overruns a little misses one refresh. Where most late frames do otherwise, they are hitches.
        let least = if is_refresh_known { 1 } else { LEAST_INFERRED_MISSES };
        if by_one.len() >= least && by_one.len() > off_grid && 2 * by_one.len() >= by_two.len() {
            self.misses = by_one;
            self.misses.append(&mut by_two);
            self.misses.sort_by_key(|late| late.index);
        }
    }

    /// `scatter` is the median jump in length from one frame to the next.
    fn find_hitches(&mut self, trace: &Trace, scatter: Nanos) {
        let (frames, judged) = (&trace.frames, self.judged.clone());
        let mut misses = self.misses.iter().map(|late| late.index).peekable();
        let (mut hitches, mut crowded) = (Vec::new(), Vec::new());
        // A frame that stands out from its neighbours' median stands out from one of these three.
        let glances = |index: usize| {
            [index.saturating_sub(1), index.saturating_sub(NEIGHBOURS), index + NEIGHBOURS]
                .map(|at| frames.dt(at.clamp(judged.start, judged.end - 1)))
        };
        for (index, dt) in judged.clone().zip(frames.dts(judged.clone())) {
            if misses.next_if_eq(&index).is_some() || !glances(index).iter().any(|&other| stands_out(dt, other)) {
                continue;
            }
            match self.late_at(frames, index).filter(|&late| !is_absorbed(trace, late)) {
                Some(late) if self.is_isolated(frames, late, scatter) => hitches.push(late),
                Some(_) => crowded.push(index),
                None => {}
            }
        }
        self.hitches = hitches;
        self.crowded = crowded;
    }

    fn around(&self, index: usize, reach: usize) -> Range<usize> {
        index.saturating_sub(reach).max(self.judged.start)..(index + reach + 1).min(self.judged.end)
    }

    /// The frame, if it stands out from its neighbours and from any slowdown that it is in.
    fn late_at(&self, frames: &Table, index: usize) -> Option<Late> {
        let dt = frames.dt(index);
        if self.slowdown_at(index).is_some_and(|stretch| dt < 2 * mean_length(frames, stretch.clone())) {
            return None;
        }
        let norm = median_length(frames, self.around(index, NEIGHBOURS));
        stands_out(dt, norm).then_some(Late { index, excess: dt - norm })
    }

    /// Not where a coarse timer, the trace's usual scatter, or a quarter of the frames nearby make jumps like it.
    fn is_isolated(&self, frames: &Table, late: Late, scatter: Nanos) -> bool {
        let nearby = self.around(late.index, 2 * NEIGHBOURS).skip(1);
        let like_jumps = || nearby.filter(|&index| 5 * jump(frames, index) >= 2 * late.excess).count();
        let usual_jump = (3 * scatter).max(self.timer.map_or(0, |tick| tick * 3 / 2));
        late.excess >= FREEZE || (late.excess >= usual_jump && like_jumps() <= NEIGHBOURS)
    }
}

/// Half as long again as its norm, and long enough to be seen.
#[inline]
fn stands_out(dt: Nanos, norm: Nanos) -> bool {
    dt - norm >= visible::JOLT && 2 * dt >= 3 * norm
}

/// Whether the display never showed the delay, because frames were queued or generated.
fn is_absorbed(trace: &Trace, late: Late) -> bool {
    if trace.basis.display == DisplayBasis::FrameStart {
        return false;
    }
    let frames = &trace.frames;
    let around = late.index.saturating_sub(QUEUE_FRAMES + 1)..(late.index + QUEUE_FRAMES + 1).min(frames.len());
    let shown = around.filter_map(|index| Some(frames.time(index) + trace.display(index)?));
    let longest = shown.clone().zip(shown.skip(1)).map(|(before, after)| after - before).max();
    longest.is_some_and(|longest| longest < frames.dt(late.index) - late.excess * 2 / 5)
}

/// How much a frame's length differs from that of the one before.
#[inline]
pub fn jump(frames: &Table, index: usize) -> Nanos {
    (frames.dt(index) - frames.dt(index - 1)).abs()
}

pub fn mean_length(frames: &Table, range: Range<usize>) -> Nanos {
    (frames.time_of_first(range.end) - frames.time_of_first(range.start)) / range.len().max(1) as Nanos
}

fn median_length(frames: &Table, range: Range<usize>) -> Nanos {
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

/// The mean length of the fastest tenth of the trace's runs of frames.
fn usual_length(frames: &Table, judged: Range<usize>) -> Nanos {
    // A run counts as if it were no faster than this, or a second in a menu would outweigh a minute of play.
    const FASTEST: Nanos = SECOND / 144;
    let run = (judged.len() / 4).clamp(NEIGHBOURS, 3 * NEIGHBOURS).min(judged.len());
    let starts = (judged.start..=judged.end - run).step_by(run.max(judged.len() / SAMPLE));
    let mut means: Vec<Nanos> = starts.map(|start| mean_length(frames, start..start + run)).collect();
    means.sort_unstable();
    let weight = |mean: &Nanos| *mean.min(&FASTEST);
    let mut to_pass = means.iter().map(weight).sum::<Nanos>() / 10;
    let reached = means.iter().find(|mean| {
        to_pass -= weight(mean);
        to_pass < 0
    });
    reached.copied().unwrap_or(0)
}

/// The stretches in which at least three frames in four are `slow` or longer.
fn slowdowns(frames: &Table, judged: Range<usize>, slow: Nanos) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut close = |stretch: Range<usize>, slow_frames: usize| {
        if slow_frames >= LEAST_SLOWDOWN_FRAMES && 4 * slow_frames >= 3 * stretch.len() {
            stretches.push(stretch);
        }
    };
    let (mut stretch, mut slow_frames) = (0..0, 0);
    for (index, _) in judged.clone().zip(frames.dts(judged)).filter(|&(_, dt)| dt >= slow) {
        if slow_frames == 0 || index > stretch.end + SLOWDOWN_GAP {
            close(stretch, slow_frames);
            stretch = index..index;
            slow_frames = 0;
        }
        stretch.end = index + 1;
        slow_frames += 1;
    }
    close(stretch, slow_frames);
    stretches
}

/// Says whether frames, asked about in rising order, lie near any of some others.
#[derive(Debug, Clone)]
pub struct Nearby<'a> {
    sorted: &'a [usize],
    before: usize,
    after: usize,
}

impl<'a> Nearby<'a> {
    /// Covers each of the `sorted` frames, with so many before and after it.
    pub fn new(sorted: &'a [usize], before: usize, after: usize) -> Self {
        Self { sorted, before, after }
    }

    #[inline]
    pub fn covers(&mut self, index: usize) -> bool {
        while let [first, rest @ ..] = self.sorted {
            if index <= first + self.after {
                return index + self.before >= *first;
            }
            self.sorted = rest;
        }
        false
    }
}
