//! Searches for the policy that suits a trace, and checks it on frames that the search did not see.

mod candidates;
mod evidence;
mod score;

use std::ops::Range;

pub use candidates::is_simple;
use rayon::prelude::*;
use serde::Serialize;

use self::{
    candidates::{is_bounded, smooths},
    evidence::Evidence,
    score::Score,
};
use super::{LaneSummary, Tally, millis, words::span};
use crate::{
    lanes::Plan,
    timestep::{MILLISECOND, Nanos, Overload, Policy, Presentation, Rate},
    trace::Trace,
};

const LEAST_FRAMES: usize = 30;
/// Without `--max-delay`, filters may hold this much beyond the step that interpolation costs.
const DEFAULT_FILTER_DELAY: Nanos = 35 * MILLISECOND;
/// Errors within this share, plus [`UNSEEN_ERROR_MS`], count as equal.
const ERROR_TOLERANCE: f64 = 0.1;
const UNSEEN_ERROR_MS: f64 = 0.01;
const SHOWN_CANDIDATES: usize = 8;

pub struct Goal {
    /// For the 99th percentile of presentation delay.
    pub max_delay: Option<Nanos>,
    /// Empty to keep the current one.
    pub tick_rates: Vec<Rate>,
}

#[derive(Debug, Serialize)]
pub struct Tuning {
    pub recommended: LaneSummary,
    pub current: LaneSummary,
    /// The recommendation and its best alternatives, on the whole trace.
    pub candidates: Vec<LaneSummary>,
    pub keep_current: bool,
    pub searched: usize,
    pub reason: String,
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    #[error("it has {0} frames, and tuning needs {LEAST_FRAMES}; record a longer run")]
    TooShort(usize),
    #[error("no policy meets --max-delay: the least delay (p99) on this trace is {}; allow that much", span(*.0))]
    DelayOutOfReach(f64),
}

struct Search<'a> {
    trace: &'a Trace,
    plan: &'a Plan,
    goal: &'a Goal,
}

/// `progress` is told the number of candidates each time that one is done.
pub fn tune(trace: &Trace, plan: &Plan, goal: &Goal, progress: impl Fn(usize) + Sync) -> Result<Tuning, TuneError> {
    let frames = trace.frames.len();
    let segments = plan.segments(frames);
    let Some(segment) = segments.last().filter(|_| frames >= LEAST_FRAMES) else {
        return Err(TuneError::TooShort(frames));
    };
    let current = &segment.setup.policies[0];
    let search = Search { trace, plan, goal };
    let (trial, held_out) = (0..frames * 2 / 3, frames * 2 / 3..frames);

    let rates = if goal.tick_rates.is_empty() { std::slice::from_ref(&current.rate) } else { &goal.tick_rates };
    let policies = candidates::all(trace, rates);
    let runs = policies.par_iter().map(|policy| search.score(policy, trial.clone()));
    let scores: Vec<Score> = runs.inspect(|_| progress(policies.len())).collect();

    let (pick, confirmation) = search.confirmed_pick(&scores, &held_out)?;
    let (now, now_held_out) = (search.score(current, 0..frames), search.score(current, held_out.clone()));
    let keep_current = rates.contains(&current.rate)
        && is_bounded(current)
        && search.meets_delay(&now)
        && now.keeps_up_with(pick.kept)
        && (as_good(now_held_out.error, confirmation.error) || as_good(now.error, pick.error));
    let chosen = if keep_current { current } else { &pick.policy };

    let shown = alternatives(chosen, &pick.policy, &scores);
    let candidates: Vec<LaneSummary> = shown.par_iter().map(|policy| search.summary(policy)).collect();
    let evidence = Evidence { now, pick, now_held_out, confirmation };
    Ok(Tuning {
        recommended: candidates[0].clone(),
        current: search.summary(current),
        candidates,
        keep_current,
        searched: scores.len(),
        reason: evidence.reason(keep_current, held_out.len()),
        notes: evidence.notes(trace, keep_current),
    })
}

fn as_good(error: f64, best: f64) -> bool {
    error <= best * (1.0 + ERROR_TOLERANCE) + UNSEEN_ERROR_MS
}

impl Search<'_> {
    fn summary(&self, policy: &Policy) -> LaneSummary {
        let spec = self.plan.what_if(policy, 0..self.trace.frames.len());
        let (tally, totals) = Tally::of(self.trace, &spec, |_| {});
        LaneSummary::new(&spec.subject, &tally, totals, self.trace.basis.output)
    }

    fn score(&self, policy: &Policy, frames: Range<usize>) -> Score {
        Score::of(self.trace, self.plan, frames, policy)
    }

    fn meets_delay(&self, score: &Score) -> bool {
        match self.goal.max_delay {
            Some(limit) => score.delay <= millis(limit),
            None => score.filter_delay <= millis(DEFAULT_FILTER_DELAY),
        }
    }

    /// The best candidate that also holds up on the held-out frames: its score on the whole trace, and on those.
    fn confirmed_pick(&self, scores: &[Score], held_out: &Range<usize>) -> Result<(Score, Score), TuneError> {
        let mut left: Vec<&Score> = scores.iter().filter(|score| is_bounded(&score.policy)).collect();
        let mut least_delay = f64::MAX;
        let whole = |policy: &Policy| self.score(policy, 0..held_out.end);
        while let Some(index) = self.best(&left) {
            let policy = &left.swap_remove(index).policy;
            // The yardstick is the same policy with no smoothing, the highest limit, and no luck of phase.
            let mut plain = policy.clone();
            plain.rule.filters.clear();
            plain.rule.overload = Overload::Drop((policy.rate.as_hz() / 4.0).ceil().max(2.0) as u32);
            let is_raw = policy.presentation == Presentation::Raw;
            if is_raw {
                plain.presentation = Presentation::Extrapolate;
            }
            let (overall, confirmation) = rayon::join(|| whole(policy), || self.score(policy, held_out.clone()));
            let is_fluke =
                (smooths(policy) || is_raw) && !as_good(confirmation.error, self.score(&plain, held_out.clone()).error);
            let needs_higher_limit = policy.lowest_full_speed_fps().is_some_and(|fps| fps > 4.5)
                && self.goal.max_delay.is_none()
                && !overall.keeps_up_with(whole(&plain).kept);
            if self.meets_delay(&overall) && !is_fluke && !needs_higher_limit {
                return Ok((overall, confirmation));
            }
            least_delay = least_delay.min(overall.delay);
        }
        let unfit = scores.iter().filter(|score| !self.meets_delay(score)).map(|score| score.delay);
        Err(TuneError::DelayOutOfReach(unfit.fold(least_delay, f64::min)))
    }

    /// The simplest of the acceptable candidates whose error is as good as the least.
    fn best(&self, scores: &[&Score]) -> Option<usize> {
        let mut fit: Vec<usize> = (0..scores.len()).filter(|&index| self.meets_delay(scores[index])).collect();
        // A mean that smears a stall over several frames keeps more time, but that is no speed to aim for.
        let unsmoothed = fit.iter().map(|&index| scores[index]).filter(|score| !smooths(&score.policy));
        let most_kept = unsmoothed.map(|score| score.kept).fold(0.0, f64::max);
        fit.retain(|&index| scores[index].keeps_up_with(most_kept));
        // Extrapolation overshoots at every collision, which no timing figure shows, so it is a last resort.
        let extrapolates = |index: &usize| scores[*index].policy.presentation == Presentation::Extrapolate;
        if fit.iter().any(|&index| scores[index].policy.presentation == Presentation::Interpolate) {
            fit.retain(|&index| scores[index].policy.presentation == Presentation::Interpolate);
        }
        let least = fit.iter().map(|&index| scores[index].error).fold(f64::MAX, f64::min);
        fit.retain(|&index| as_good(scores[index].error, least));
        fit.into_iter().min_by_key(|index| {
            let Score { policy, delay, dropped, .. } = scores[*index];
            // Other things equal, keep the phase, and ride out frames of about 133 ms.
            let keeps_phase = matches!(policy.rule.overload, Overload::Drop(_));
            let odd_limit = policy.lowest_full_speed_fps().map_or(0, |fps| (fps - 7.5).abs() as u64);
            (
                extrapolates(index),
                policy.rule.filters.len(),
                *delay as i64,
                *dropped as i64 / 10,
                !keeps_phase,
                odd_limit,
            )
        })
    }
}

/// The chosen policy, then the best on each of the four measures, then the best of each other kind.
fn alternatives(chosen: &Policy, pick: &Policy, scores: &[Score]) -> Vec<Policy> {
    let mut by_error: Vec<&Score> = scores.iter().collect();
    by_error.sort_by(|a, b| a.error.total_cmp(&b.error));
    let drawn_alike = || by_error.iter().copied().filter(|score| score.policy.presentation == pick.presentation);
    let extremes = [
        drawn_alike().next(),
        by_error.iter().copied().min_by(|a, b| a.delay.total_cmp(&b.delay)),
        drawn_alike().min_by_key(|score| score.dropped.abs() as i64),
        drawn_alike().min_by_key(|score| score.burst),
    ];
    let one_change = by_error.iter().copied().filter(|score| {
        let (a, b) = (&score.policy, pick);
        let changes = [a.rule.filters != b.rule.filters, a.presentation != b.presentation, a.rate != b.rate];
        (a.rule.overload == b.rule.overload || a.rate != b.rate)
            && changes.iter().filter(|&&changed| changed).count() == 1
    });
    let mut shown = vec![chosen.clone()];
    for policy in [pick].into_iter().chain(extremes.into_iter().flatten().chain(one_change).map(|score| &score.policy))
    {
        if shown.len() < SHOWN_CANDIDATES && !shown.contains(policy) {
            shown.push(policy.clone());
        }
    }
    shown
}
