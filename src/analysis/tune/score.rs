//! One candidate on some frames.

use std::ops::Range;

use crate::{
    analysis::{Bulk, Record, millis},
    lanes::{Cursor, Plan},
    timestep::{Policy, Stepper},
    trace::Trace,
};

pub const FULL_SPEED: f64 = 0.99;

/// What the search keeps of a run. Times are milliseconds.
#[derive(Debug, Clone)]
pub struct Score {
    pub policy: Policy,
    pub error: f64,
    pub delay: f64,
    /// Mean state age beyond one step.
    pub filter_delay: f64,
    pub dropped: f64,
    /// Like speed, but blind to the fraction of a step that is pending at the end.
    pub kept: f64,
    pub burst: u64,
}

impl Score {
    /// Whether the game runs about as fast as at the best speed on offer.
    pub fn keeps_up_with(&self, best_kept: f64) -> bool {
        // Where nothing keeps full speed, the last few percent would be bought with ever longer frames.
        self.kept >= best_kept - if best_kept < FULL_SPEED { 0.05 } else { 0.005 }
    }

    /// Keeps only the one distribution that a percentile is needed of, which makes it much cheaper than a summary.
    pub fn of(trace: &Trace, plan: &Plan, frames: Range<usize>, policy: &Policy) -> Self {
        let mut delays = Bulk::default();
        let (mut error, mut errors, mut age, mut taken, mut burst, mut lost) = (0.0, 0_u64, 0.0, 0_u64, 0, 0);
        let mut cursor = Cursor::new(trace, &plan.what_if(policy, frames));
        for step in cursor.frames(trace) {
            if let Some(amount) = step.error {
                (error, errors) = (error + amount as f64, errors + 1);
            }
            if let Some(delay) = step.delay() {
                delays.record(delay);
            }
            let state_age = step.state_age.unwrap_or(0);
            (age, taken, burst) = (age + state_age as f64, taken + 1, burst.max(step.ticks));
            lost = step.lag - state_age;
        }
        let totals = cursor.totals();
        // What a mean starts with is no gain in speed.
        let invented = Stepper::new(policy).dropped();
        Self {
            policy: policy.clone(),
            error: error / errors.max(1) as f64 / 1e6,
            delay: millis(delays.finish().quantile(0.99).unwrap_or(0)),
            filter_delay: age / taken as f64 / 1e6 - millis(policy.rate.period()),
            dropped: millis(totals.dropped - invented),
            kept: 1.0 - (lost - invented).abs() as f64 / totals.wall.max(1) as f64,
            burst,
        }
    }
}
