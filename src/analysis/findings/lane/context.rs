//! What a lane's findings are worded from.

use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Basis, Evidence, Finding},
        },
        lane_summary::LaneSummary,
        words::percent,
    },
    engines::{Engine, Remedies},
    lanes::Subject,
    timestep::Policy,
    trace::Trace,
};

pub struct Context<'a> {
    pub trace: &'a Trace,
    pub lane: &'a LaneSummary,
    pub remedies: &'static Remedies,
}

/// Advice in the terms of the game's engine, where the trace or the policy names one.
pub fn remedies(trace: &Trace, subject: Option<&Subject>) -> &'static Remedies {
    let engine = Engine::find(trace.recorded_by.as_deref(), subject.map(|subject| &subject.policy));
    engine.map_or(&Remedies::GENERAL, |engine| &engine.remedies)
}

impl Context<'_> {
    pub fn policy(&self) -> &Policy {
        &self.lane.subject.policy
    }

    pub fn is_observed(&self) -> bool {
        self.lane.subject.is_observed()
    }

    /// The words for what was measured, or else those for what a policy would do.
    pub fn says<'w>(&self, measured: &'w str, modelled: &'w str) -> &'w str {
        if self.is_observed() { measured } else { modelled }
    }

    /// "The game", or "Under drop:8 the game".
    pub fn the_game(&self) -> String {
        if self.is_observed() { "The game".into() } else { format!("Under {} the game", self.lane.subject.name()) }
    }

    /// The lane's speed over the whole run, as a percentage.
    pub fn speed(&self) -> String {
        percent(self.lane.speed.unwrap_or(0.0))
    }

    pub fn finding(&self, cause: Cause, evidence: &Evidence, summary: String, advice: String) -> Finding {
        Finding {
            policy: self.lane.subject.spelling(),
            basis: if self.is_observed() { Basis::Measured } else { Basis::Modelled },
            ..Finding::new(cause, evidence, self.trace, summary, advice)
        }
    }
}
