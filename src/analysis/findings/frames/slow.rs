//! Sorts the frames that are longer than their norm into slowdowns, missed refreshes and hitches.

use std::ops::Range;

use super::{
    grid::{self, Grid},
    lengths::{NEIGHBOURS, jump, mean_length, median_length, sorted_sample},
    start_up::StartUps,
    usual::{least_slowdown, usual_length},
};
use crate::{
    analysis::findings::{nearby::Nearby, visible},
    lanes::Run,
    timestep::{MILLISECOND, Nanos, Rate},
    trace::{DisplayBasis, Table, Trace, Vsync},
};

/// Fewer slow frames in a row are hitches, since the median of their neighbours is still a normal frame.
const LEAST_SLOWDOWN_FRAMES: usize = NEIGHBOURS;
/// A slowdown goes on through this many normal frames in a row.
const SLOWDOWN_GAP: usize = 2;
/// A refresh at 250 Hz. A faster display hides a miss.
const LEAST_MISS: Nanos = 4 * MILLISECOND;
/// Without a known refresh, fewer frames of double length may be chance.
const LEAST_INFERRED_MISSES: usize = 3;
/// Longer than two refreshes at 240 Hz.
const LEAST_SPIKE: Nanos = 10 * MILLISECOND;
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

/// How a stretch of frames usually runs.
#[derive(Debug, Clone)]
struct Pace {
    frames: Range<usize>,
    usual: Nanos,
    /// The median jump in length from one frame to the next.
    scatter: Nanos,
}

impl Pace {
    /// It takes two frames or more.
    fn of(table: &Table, frames: Range<usize>) -> Self {
        let jumps = sorted_sample(frames.start + 1..frames.end, |index| Some(jump(table, index)));
        Self { usual: usual_length(table, frames.clone()), scatter: jumps[jumps.len() / 2], frames }
    }

    /// A game that restarts may have other settings, so each run has its own pace.
    fn of_runs(trace: &Trace, start_ups: &StartUps, whole: &Self) -> Vec<Self> {
        let judged = Run::all(trace).into_iter().map(|run| start_ups.skip(run.frames.start)..run.frames.end);
        let pace = |frames| if frames == whole.frames { whole.clone() } else { Self::of(&trace.frames, frames) };
        judged.filter(|frames| frames.len() >= 2).map(pace).collect()
    }

    /// The length from which a frame can be part of a slowdown.
    fn slow_length(&self, timer: Option<Nanos>) -> Nanos {
        self.usual + least_slowdown(self.usual).max(self.scatter * 3 / 2).max(timer.unwrap_or(0))
    }
}

#[derive(Debug, Default)]
pub struct SlowFrames {
    pub start_ups: StartUps,
    /// The frames after the first run's start-up.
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
    runs: Vec<Pace>,
}

impl SlowFrames {
    pub fn new(trace: &Trace) -> Self {
        let frames = &trace.frames;
        let start_ups = StartUps::new(trace);
        let judged = start_ups.skip(0)..frames.len();
        if judged.len() < 2 {
            return Self { start_ups, judged, ..Self::default() };
        }
        let lengths = sorted_sample(judged.clone(), |index| Some(frames.dt(index)));
        let refresh = trace.basis.display.refresh().map(Rate::period);
        let timer = grid::coarse_timer(&lengths);
        let whole = Pace::of(frames, judged.clone());
        let runs = Pace::of_runs(trace, &start_ups, &whole);
        let mut slow = Self {
            usual: whole.usual,
            median: lengths[lengths.len() / 2],
            mean: mean_length(frames, judged.clone()),
            timer,
            grid: Grid::of_display(&lengths, refresh).filter(|_| timer.is_none() && grid::vsync(trace) != Vsync::Off),
            slowdowns: runs
                .iter()
                .flat_map(|run| slowdowns(frames, run.frames.clone(), run.slow_length(timer)))
                .collect(),
            runs,
            start_ups,
            judged,
            ..Self::default()
        };
        slow.find_misses(trace, refresh.is_some());
        slow.find_hitches(trace, whole.scatter);
        slow
    }

    /// The usual length in the run that holds a frame.
    pub fn usual_at(&self, index: usize) -> Nanos {
        let next = self.runs.partition_point(|run| run.frames.end <= index);
        self.runs.get(next).map_or(self.usual, |run| run.usual)
    }

    /// The slowdown that holds a frame.
    pub fn slowdown_at(&self, index: usize) -> Option<&Range<usize>> {
        let next = self.slowdowns.partition_point(|stretch| stretch.end <= index);
        self.slowdowns.get(next).filter(|stretch| stretch.contains(&index))
    }

    /// The hitches and misses together, in order.
    pub fn isolated(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = self.hitches.iter().chain(&self.misses).map(|late| late.index).collect();
        indices.sort_unstable();
        indices
    }

    /// The frames, in order, whose unevenness is already accounted for: the isolated ones, and those of start-up.
    pub fn accounted_for(&self) -> Vec<usize> {
        let mut indices = self.isolated();
        indices.extend(self.start_ups.frames().filter(|index| self.judged.contains(index)));
        indices.sort_unstable();
        indices
    }

    fn find_misses(&mut self, trace: &Trace, is_refresh_known: bool) {
        let Some(grid) = self.grid.filter(|grid| grid.interval >= LEAST_MISS) else { return };
        let usual = grid.usual_count * grid.interval;
        let (mut by_one, mut by_two, mut off_grid) = (Vec::new(), Vec::new(), 0);
        for (index, dt) in self.judged.clone().zip(trace.frames.dts(self.judged.clone())) {
            let late = Late { index, excess: dt - usual };
            let is_near = (grid.interval / 2..grid.interval * 5 / 2).contains(&late.excess);
            let is_in_slower_run = || self.usual_at(index) - self.usual >= grid.interval / 2;
            let is_claimed = || self.start_ups.contains(index) || self.slowdown_at(index).is_some();
            if is_near && !is_in_slower_run() && !is_claimed() && !is_absorbed(trace, late) {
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
        let accounted_for = self.accounted_for();
        let mut claimed = Nearby::new(&accounted_for, 0, 0);
        let (mut hitches, mut crowded) = (Vec::new(), Vec::new());
        // A frame that stands out from its neighbours' median stands out from one of these three.
        let glance = |at: usize| frames.dt(at.max(judged.start).min(judged.end - 1));
        let glances = |index: usize| {
            [glance(index.saturating_sub(1)), glance(index.saturating_sub(NEIGHBOURS)), glance(index + NEIGHBOURS)]
        };
        for index in possible_hitches(frames, judged.clone()) {
            let dt = frames.dt(index);
            if claimed.covers(index) || !glances(index).iter().any(|&other| stands_out(dt, other)) {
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
        let nearby = self.around(late.index, 2 * NEIGHBOURS);
        let like_jumps = || nearby.clone().skip(1).filter(|&index| 5 * jump(frames, index) >= 2 * late.excess).count();
        // A limiter that lets frames through in bursts packs many short ones between its waits.
        let is_among_bursts = frames.dt(late.index) - late.excess < LEAST_MISS;
        let most_jumps = nearby.len() / if is_among_bursts { 8 } else { 4 };
        let usual_jump = (3 * scatter).max(self.timer.map_or(0, |tick| tick * 3 / 2));
        // The crest of a wave has no steady frames around it.
        let norm = frames.dt(late.index) - late.excess;
        let is_crest =
            || 2 * frames.dts(nearby.clone()).filter(|dt| 4 * (dt - norm).abs() >= late.excess).count() > nearby.len();
        late.excess >= FREEZE || (late.excess >= usual_jump && like_jumps() <= most_jumps.max(2) && !is_crest())
    }
}

/// The frames that stand out from the shortest of their block. That rules out most frames in a few instructions.
fn possible_hitches(frames: &Table, judged: Range<usize>) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 128;
    let Range { start: first, end } = judged;
    judged.step_by(BLOCK).flat_map(move |start| {
        let block = start..end.min(start + BLOCK);
        let with_neighbours = start.saturating_sub(NEIGHBOURS).max(first)..end.min(block.end + NEIGHBOURS);
        let least = frames.dts(with_neighbours).min().unwrap_or(0);
        block.clone().zip(frames.dts(block)).filter(move |&(_, dt)| stands_out(dt, least)).map(|(index, _)| index)
    })
}

/// Half as long again as its norm, and long enough to be seen. Among very fast frames a shorter spike is seen.
#[inline]
fn stands_out(dt: Nanos, norm: Nanos) -> bool {
    (dt - norm >= visible::JOLT && 2 * dt >= 3 * norm) || (dt >= LEAST_SPIKE && 2 * dt >= 5 * norm)
}

/// Whether the display never showed the delay, because frames were queued or generated.
fn is_absorbed(trace: &Trace, late: Late) -> bool {
    if trace.basis.display == DisplayBasis::FrameStart {
        return false;
    }
    let frames = &trace.frames;
    let around = late.index.saturating_sub(QUEUE_FRAMES + 1)..(late.index + QUEUE_FRAMES + 1).min(frames.len());
    let shown = around.filter_map(|index| trace.shown_at(index));
    let longest = shown.clone().zip(shown.skip(1)).map(|(before, after)| after - before).max();
    longest.is_some_and(|longest| longest < frames.dt(late.index) - late.excess * 2 / 5)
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
