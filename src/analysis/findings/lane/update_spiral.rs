//! `spiral`, in a trace that times each update but not the ticks within it.

use std::ops::Range;

use super::spiral::{LEAST_FRAMES, advice};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
            frames::StartUps,
        },
        words::{count, duration, percent},
    },
    engines::Remedies,
    timestep::{MILLISECOND, Nanos, Policy, SECOND},
    trace::{Column, Table, Trace},
};

/// Update fills this share of a frame whose pace it sets.
const FILLING_SHARE: f64 = 0.8;
/// A tick at 60 Hz that is about to overrun its step.
const LEAST_UPDATE: Nanos = 14 * MILLISECOND;
/// A second tick doubles the work within this many frames; a scene that merely fills up takes far longer.
const DOUBLING_FRAMES: usize = 8;

/// The stretches of frames in which updates spiral. `policy` is the game's, if that is known.
///
/// A spiral shows as updates that fill their frames and climb in steps. One heavy stretch starts at full height.
pub fn update_spirals(trace: &Trace, policy: Option<&Policy>) -> Vec<Range<usize>> {
    let frames = &trace.frames;
    if !frames.has(Column::Update) || frames.has(Column::TickWork) {
        return Vec::new();
    }
    let is_filled = |index: usize| {
        let work = update_before(frames, index);
        work >= LEAST_UPDATE && work as f64 >= FILLING_SHARE * frames.dt(index) as f64
    };
    let start_ups = StartUps::new(trace);
    // A cut has no start-up, and also begins in the middle of things.
    let begins_a_run = |start: usize| start == 1 || start_ups.contains(start - 1);
    let mut spirals = Vec::new();
    let mut start = 1;
    for end in (1..=frames.len()).filter(|&index| index == frames.len() || !is_filled(index)) {
        if (end - start) as u64 >= LEAST_FRAMES {
            spirals.extend(
                climb(frames, start..end)
                    .or_else(|| pinned(frames, start..end, policy?).filter(|_| begins_a_run(start))),
            );
        }
        start = end + 1;
    }
    spirals
}

fn update_before(frames: &Table, index: usize) -> Nanos {
    frames.whole(Column::Update, index - 1).unwrap_or(0)
}

/// The part of a run of filled frames from where its updates first double, if they then stay up.
fn climb(frames: &Table, run: Range<usize>) -> Option<Range<usize>> {
    let work = |index: usize| update_before(frames, index);
    let doubles = |from: usize| (from..run.end.min(from + DOUBLING_FRAMES)).any(|at| 10 * work(at) >= 18 * work(from));
    let foot = run.clone().find(|&from| doubles(from))?;
    let high = (foot..run.end).filter(|&index| 10 * work(index) >= 16 * work(foot)).count();
    let is_sustained = high as u64 >= LEAST_FRAMES && 2 * high >= (run.end - foot).saturating_sub(DOUBLING_FRAMES);
    is_sustained.then_some(foot..run.end)
}

/// Filled frames whose updates outlast the policy's limit. A game that starts like this shows no climb.
fn pinned(frames: &Table, run: Range<usize>, policy: &Policy) -> Option<Range<usize>> {
    let limit = 1e9 / policy.lowest_full_speed_fps()?;
    let mean_work = run.clone().map(|index| update_before(frames, index) as f64).sum::<f64>() / run.len() as f64;
    let runs_several = limit >= 1.5 * policy.rate().period() as f64;
    (runs_several && mean_work >= limit).then_some(run)
}

pub fn update_spiral_finding(trace: &Trace, spirals: &[Range<usize>], remedies: &Remedies) -> Option<Finding> {
    let frames = &trace.frames;
    let first = spirals.first()?;
    let calm = update_before(frames, first.start).min(SECOND / 60);
    let indices = || spirals.iter().cloned().flatten();
    let evidence: Evidence = indices().map(|index| (index, (frames.dt(index) - calm).max(0))).collect();
    let length: Nanos = indices().map(|index| frames.dt(index)).sum();
    let work: Nanos = indices().map(|index| update_before(frames, index)).sum();
    let summary = format!(
        "Update set the pace for {} ({}): it filled {} of those frames, going from {} to {}. That is how ticks look \
         when they cost more than their step; this trace does not time them apart from the rest of update.",
        duration(length),
        count(evidence.count, "frame"),
        percent((work as f64 / length as f64).min(1.0)),
        duration(update_before(frames, first.start)),
        duration(update_before(frames, evidence.worst_frame)),
    );
    Some(Finding::new(Cause::Spiral, &evidence, trace, summary, advice(remedies)))
}
