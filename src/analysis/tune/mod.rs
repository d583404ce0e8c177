//! Searches for the policy that suits a trace.
//!
//! Every candidate runs on a sample of the frames, which is enough to judge its filters and its presentation. A limit
//! matters only in the rare long frames, so the best candidate for each limit then runs on the whole trace.

mod candidates;
mod choice;
mod reason;
mod score;
mod situation;

pub use candidates::is_simple;
use rayon::prelude::*;
use serde::Serialize;

use self::{choice::Judge, reason::Reasoning, score::Score, situation::Situation};
use super::{lane_summary::LaneSummary, words::span};
use crate::{
    engines::Setting,
    lanes::{LaneSpec, Plan},
    timestep::{Nanos, Policy, Rate},
    trace::Trace,
};

const LEAST_FRAMES: usize = 30;

pub struct Goal {
    /// For the 99th percentile of presentation delay.
    pub max_delay: Option<Nanos>,
    /// Empty to keep the current one, unless its ticks do not fit.
    pub tick_rates: Vec<Rate>,
}

#[derive(Debug, Serialize)]
pub struct Tuning {
    pub recommended: LaneSummary,
    /// None if nothing says how the game ticks.
    pub current: Option<LaneSummary>,
    /// The recommendation and its best alternatives, on the whole trace.
    pub candidates: Vec<LaneSummary>,
    pub keep_current: bool,
    pub searched: usize,
    pub engine: Option<&'static str>,
    /// What gives the recommendation in that engine. Empty if nothing changes, or the loop is the game's own.
    pub settings: Vec<Setting>,
    /// Tick work over game time in the slow frames, where the trace shows or bounds it.
    pub load: Option<f64>,
    /// Where ticks cost more than their step, a rate at which they fit.
    pub fitting_tick_rate: Option<f64>,
    pub reason: String,
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    #[error("it has {0} frames, and tuning needs {LEAST_FRAMES}; record a longer run")]
    TooShort(usize),
    #[error("{0} cannot tick at those rates; leave out --tick-rates, or give whole numbers")]
    NoSuchRate(&'static str),
    #[error(
        "at those tick rates a policy needs a higher limit to pass `tickscope check`, and ticks are not known to be \
         cheap enough for one; leave out --tick-rates, or give their cost with --tick-cost"
    )]
    LimitTooLow,
    #[error("no policy meets --max-delay: the least delay (p99) on this trace is {}; allow that much", span(*.0))]
    DelayOutOfReach(f64),
}

/// A lane that has run on the whole trace.
#[derive(Clone)]
struct Finalist {
    score: Score,
    summary: LaneSummary,
}

/// `progress` is told each further share of the work that is done.
pub fn tune(trace: &Trace, plan: &Plan, goal: &Goal, progress: impl Fn(f64) + Sync) -> Result<Tuning, TuneError> {
    let situation = Situation::new(trace, plan).filter(|situation| situation.frames.len() >= LEAST_FRAMES);
    let situation = situation.ok_or(TuneError::TooShort(trace.frames.len()))?;
    let policies = policies_to_try(trace, &situation, goal)?;
    let judge = Judge { max_delay: goal.max_delay, base: &situation.base };
    let sampled: Vec<Score> =
        policies.par_iter().map(|policy| Score::of_sample(trace, plan, policy, &situation.frames)).collect();

    let current_policy = situation.has_policy().then_some(&situation.base);
    let best_for_each_limit = judge.best_for_each_limit(&sampled).into_iter();
    let contenders = best_for_each_limit.chain(current_policy).chain(judge.extremes(&sampled));
    let mut finalists = run_finalists(trace, plan, &situation, contenders, progress);
    let observed = finalists.pop_if(|finalist| finalist.summary.subject.is_observed());

    let find = |policy: &Policy| finalists.iter().find(|finalist| finalist.score.policy == *policy);
    let eligible = finalists.iter().map(|finalist| &finalist.score).filter(|score| policies.contains(&score.policy));
    let Some(pick) = judge.best(eligible.clone()).and_then(|best| find(&best.policy)) else {
        let least = eligible.map(|score| score.delay_p99).fold(f64::MAX, f64::min);
        return Err(TuneError::DelayOutOfReach(least));
    };
    // An observed game's policy is judged by the same forecast as the candidates, so that its errors cancel.
    let modelled = current_policy.and_then(find);
    let is_allowed = goal.tick_rates.is_empty() || goal.tick_rates.contains(&situation.base.rate());
    let kept = modelled.filter(|now| is_allowed && situation.is_sound() && judge.is_as_good(&now.score, &pick.score));
    let current = observed.or_else(|| modelled.cloned());

    let reasoning = Reasoning {
        trace,
        situation: &situation,
        is_rate_given: !goal.tick_rates.is_empty(),
        now: current.as_ref().map(|now| &now.summary),
        pick: &pick.summary,
        keeps: kept.is_some(),
    };
    let chosen = kept.unwrap_or(pick);
    Ok(Tuning {
        recommended: chosen.summary.clone(),
        candidates: worth_showing(chosen, &finalists, current_policy),
        keep_current: kept.is_some(),
        searched: policies.len(),
        engine: situation.engine.map(|engine| engine.name),
        settings: situation
            .engine
            .filter(|_| kept.is_none())
            .and_then(|engine| engine.settings(&chosen.score.policy))
            .unwrap_or_default(),
        load: situation.cost.and_then(|cost| cost.load_worth_stating(situation.base.rate())),
        fitting_tick_rate: situation.fitting_rate.map(Rate::as_hz),
        reason: reasoning.reason(),
        notes: reasoning.notes(plan),
        current: current
            .zip(situation.current.as_ref())
            .map(|(now, lane)| LaneSummary { subject: lane.subject.clone(), ..now.summary }),
    })
}

fn policies_to_try(trace: &Trace, situation: &Situation, goal: &Goal) -> Result<Vec<Policy>, TuneError> {
    let scope = situation.scope(&goal.tick_rates);
    let policies = candidates::all(trace, &scope);
    let is_on_offer = |&rate: &Rate| scope.engines_choices(rate).is_none_or(|choices| !choices.is_empty());
    match situation.engine {
        _ if !policies.is_empty() => Ok(policies),
        Some(engine) if !scope.rates.iter().any(is_on_offer) => Err(TuneError::NoSuchRate(engine.name)),
        _ => Err(TuneError::LimitTooLow),
    }
}

/// Runs each policy once on the whole trace. An observed game comes last.
fn run_finalists<'a>(
    trace: &Trace,
    plan: &Plan,
    situation: &Situation,
    policies: impl Iterator<Item = &'a Policy>,
    progress: impl Fn(f64) + Sync,
) -> Vec<Finalist> {
    let mut lanes: Vec<LaneSpec> = Vec::new();
    for policy in policies {
        if lanes.iter().all(|lane| lane.subject.policy != *policy) {
            lanes.push(plan.what_if(policy, situation.frames.clone()));
        }
    }
    lanes.extend(situation.current.clone().filter(|current| current.subject.is_observed()));
    let share = 1.0 / lanes.len() as f64;
    let run = |lane| Finalist::run(trace, lane, |done| progress(done * share));
    lanes.par_iter().with_max_len(1).map(run).collect()
}

/// The chosen one first, then the current policy and the others that differ.
fn worth_showing(chosen: &Finalist, finalists: &[Finalist], current: Option<&Policy>) -> Vec<LaneSummary> {
    let mut shown = vec![chosen];
    for finalist in finalists {
        let is_current = current == Some(&finalist.score.policy) && finalist.score.policy != chosen.score.policy;
        if is_current || !shown.iter().any(|other| finalist.repeats(other)) {
            shown.push(finalist);
        }
    }
    shown.into_iter().map(|finalist| finalist.summary.clone()).collect()
}

impl Finalist {
    /// Policies that differ only in a limit that neither meets run alike.
    fn repeats(&self, other: &Self) -> bool {
        let (own, others) = (&self.score.policy, &other.score.policy);
        let is_alike = own.rate() == others.rate()
            && own.presentation() == others.presentation()
            && own.rule().filters() == others.rule().filters();
        own == others || (is_alike && self.summary.triggers == 0 && other.summary.triggers == 0)
    }

    fn run(trace: &Trace, lane: &LaneSpec, progress: impl Fn(f64)) -> Self {
        let (score, summary) = Score::of_whole(trace, lane, progress);
        Self { score, summary }
    }
}

#[cfg(test)]
mod tests;
