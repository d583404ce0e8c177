//! `uneven-display`, where the game makes its frames on time but they never reach the display.

use super::{
    lengths::{mean_length, sorted_sample},
    slow::SlowFrames,
};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
        },
        words::{count, duration},
    },
    timestep::{MILLISECOND, Nanos},
    trace::{DisplayBasis, Trace},
};

/// A refresh at 250 Hz.
const LEAST_HOLD: Nanos = 4 * MILLISECOND;
/// Holds that add up to less than two refreshes are an accident.
const LEAST_TOTAL: Nanos = 30 * MILLISECOND;
/// A capture starts and ends with frames that are still on their way, for up to about this long.
const IN_FLIGHT: Nanos = 150 * MILLISECOND;

/// The sorted times between frames that were shown, from all over the trace.
pub fn shown_intervals(trace: &Trace, slow: &SlowFrames) -> Vec<Nanos> {
    let shown_before = |index: usize| (index.saturating_sub(16)..index).rev().find_map(|at| trace.shown_at(at));
    let interval = |index: usize| Some(trace.shown_at(index)? - shown_before(index)?);
    sorted_sample(slow.judged.clone(), interval)
}

pub fn finding(trace: &Trace, slow: &SlowFrames) -> Option<Finding> {
    if trace.basis.display != DisplayBasis::Capture || slow.judged.len() < 2 {
        return None;
    }
    let (frames, judged) = (&trace.frames, slow.judged.clone());
    // A game that outruns its display skips frames all the time, which holds no picture longer than usual.
    let intervals = shown_intervals(trace, slow);
    let usual = intervals.get(intervals.len() * 3 / 10).map_or(slow.median, |&interval| interval.max(slow.median));

    let mut holds = Evidence::default();
    let mut unshown = 0;
    let mut latest: Option<(usize, Nanos)> = None;
    let shown = judged.clone().filter_map(|index| Some((index, trace.shown_at(index)?)));
    for (index, time) in shown.chain([(judged.end, frames.duration())]) {
        let (skipped, since) = match latest.replace((index, time)) {
            Some((previous, since)) => (previous + 1..index, since),
            None if index == judged.end => return None,
            None => (judged.start..index, frames.time(judged.start)),
        };
        if skipped.is_empty() {
            continue;
        }
        let spans_a_restart = slow.start_ups.contains(skipped.start) || slow.start_ups.contains(skipped.end);
        let is_at_an_end = skipped.start == judged.start || skipped.end == judged.end || spans_a_restart;
        let least = if is_at_an_end { IN_FLIGHT } else { LEAST_HOLD.max(usual * 3 / 4) };
        // The game's own slow frames have their own finding.
        let around = skipped.start..judged.end.min(index + 1);
        let late = (mean_length(frames, around.clone()) - slow.median).max(0).saturating_mul(around.len() as Nanos);
        let excess = time - since - usual - late;
        if excess >= least {
            holds.add(skipped.start, excess);
            unshown += skipped.len() as u64;
        }
    }
    (holds.total >= LEAST_TOTAL).then(|| describe(trace, &holds, unshown, usual))
}

fn describe(trace: &Trace, holds: &Evidence, unshown: u64, usual: Nanos) -> Finding {
    let summary = format!(
        "{} never reached the display, so the picture stood still for up to {}, where {} is usual ({}).",
        count(unshown, "frame"),
        duration(holds.worst + usual),
        duration(usual),
        count(holds.count, "freeze"),
    );
    let advice = "The game made these frames, so look between it and the display: the compositor, an overlay, a hidden \
                  window, or a GPU that finishes them too late.";
    Finding::new(Cause::UnevenDisplay, holds, trace, summary, advice.into())
}
