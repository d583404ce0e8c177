//! Runs one policy beside a game's ticks, and measures how well it gives them.

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    lanes::{Follower, Pauses},
    timestep::{Nanos, Policy},
    trace::Table,
};

/// A policy fits if it gives the ticks of this share of the frames.
pub const LEAST_MATCH: f64 = 0.95;
/// And if, beyond the steps that its phase may be off, it keeps time with the game to this share.
const MOST_DRIFT: f64 = 0.005;
/// Each contradiction counts for this many steps besides its size, and misfits that differ by less are equal.
pub const CONTRADICTION: f64 = 0.05;
/// A game that smooths its delta lags the clock while its history fills.
const SETTLING_FRAMES: u64 = 10;

/// How well a policy gave the ticks of some frames.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trial {
    pub frames: u64,
    pub wall: Nanos,
    pub contradictions: u64,
    /// Their size in steps, with each one's weight limited.
    pub misfit: f64,
    /// How far the phase had to be shifted, in all and on balance.
    pub shifted: Nanos,
    drift: Nanos,
    /// How many times the phase was unknown.
    restarts: i64,
    pub triggers: u64,
}

impl Trial {
    /// Stops early once the misfit passes `hopeless`.
    pub fn run(frames: &Table, stretches: &[Range<usize>], policy: &Policy, hopeless: f64) -> Self {
        let step = policy.exact_rate().period();
        let mut trial = Self::default();
        for stretch in stretches {
            let (mut follower, mut pauses) = (Follower::new(policy), Pauses::new(step));
            let mut was_paused = true;
            for index in stretch.clone() {
                let Some(ticks) = pauses.ticks(frames, index) else {
                    follower.forget_phase();
                    was_paused = true;
                    continue;
                };
                let outcome = follower.follow(frames.dt(index), ticks);
                trial.frames += 1;
                trial.wall += frames.dt(index);
                trial.restarts += i64::from(std::mem::take(&mut was_paused));
                trial.triggers += u64::from(outcome.trigger.is_some());
                trial.shifted += outcome.learned.abs();
                trial.drift += outcome.learned;
                if outcome.contradiction > 0 && trial.frames > SETTLING_FRAMES {
                    trial.contradictions += 1;
                    trial.restarts += i64::from(outcome.trigger.is_some() || frames.dt(index) > 3 * step);
                    trial.misfit += CONTRADICTION + (outcome.contradiction as f64 / step as f64).min(2.0);
                    if trial.misfit > hopeless {
                        return trial;
                    }
                }
            }
        }
        trial
    }

    pub fn fits(&self, step: Nanos) -> bool {
        let allowed_drift = (self.restarts * step) as f64 + MOST_DRIFT * self.wall as f64;
        let allowed_misfit = 2.0 + 2.0 * MOST_DRIFT * self.wall as f64 / step as f64;
        self.contradictions as f64 <= (1.0 - LEAST_MATCH) * self.frames as f64
            && self.drift.abs() as f64 <= allowed_drift
            && self.misfit <= allowed_misfit
    }
}

/// The share of a run's frames, pauses aside, whose ticks a policy gives.
pub fn share_matched(frames: &Table, run: Range<usize>, policy: &Policy) -> f64 {
    /// Each part starts with its phase unknown, which costs nothing at this length.
    const PART: usize = 1 << 17;
    let parts: Vec<Range<usize>> = run.clone().step_by(PART).map(|start| start..run.end.min(start + PART)).collect();
    let trials = parts.par_chunks(1).map(|part| Trial::run(frames, part, policy, f64::MAX));
    let (all, wrong) =
        trials.map(|trial| (trial.frames, trial.contradictions)).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    1.0 - wrong as f64 / all.max(1) as f64
}
