//! Works out a game's loop from its recorded ticks and positions.
//!
//! `step` finds the length of a tick, `rule` the policy that gives the ticks (by a `trial` of each),
//! `blend` how the positions were drawn,
//! and `workload` what the ticks cost.
//! They all look at the same `sample` of the frames, unless `blanks` rules the ticks out.

mod blanks;
mod blend;
mod report;
mod rule;
mod sample;
mod step;
mod trial;
mod workload;

use std::{ops::Range, sync::Arc};

pub use report::LoopReport;

use self::{rule::RuleFit, sample::Sample, step::TickLength};
use crate::{
    lanes::{Drawing, GameLoop, Overrides, Plan, Run, Stepping, motion::Blend},
    timestep::{Policy, Presentation},
    trace::Trace,
};

/// Above this load a game runs one tick a frame because it must.
const SATURATED: f64 = 0.9;

/// The lanes to run over a trace. If it holds a game's own ticks, that game leads.
pub fn plan(trace: &Trace, overrides: &Overrides) -> Plan {
    let has_usable_ticks = trace.is_observed() && !blanks::are_too_many(&trace.frames);
    let runs = if has_usable_ticks { Run::all(trace) } else { Vec::new() };
    let mut games: Vec<GameLoop> = Vec::new();
    for Run { frames, mut declared } in runs {
        // A declaration holds until the game changes its tick rate.
        games.extend(
            step::at_each_rate(&trace.frames, frames).into_iter().filter_map(|part| fit(trace, part, declared.take())),
        );
    }
    let latest = games.pop().map(|game| GameLoop { earlier_runs: games.into_iter().map(Arc::new).collect(), ..game });
    Plan::new(trace, overrides, latest.map(Arc::new))
}

/// None if the game never ticked in these frames.
fn fit(trace: &Trace, frames: Range<usize>, declared: Option<&Policy>) -> Option<GameLoop> {
    let sample = Sample::new(trace, frames.clone());
    let length = TickLength::of(&sample, declared)?;
    let mut rule = RuleFit::new(&sample, &length, declared);
    let step = rule.equals[0].exact_rate().period();
    let (motion, workload) = rayon::join(
        || blend::fit(&sample, &mut rule.equals, rule.stepping),
        || workload::fit(&sample, step, length.is_recorded),
    );

    // A blend needs an accumulator, and so does a policy that the trace declares.
    let blends = motion.is_some_and(|motion| motion.blend.is_some_and(|blend| blend != Blend::Raw));
    let is_saturated = workload.is_some_and(|workload| workload.load > SATURATED) && rule.stepping.has_policy();
    if rule.looks_frame_locked && !blends && !is_saturated && !rule.confirms_declared {
        rule.stepping = Stepping::FrameLocked;
    }
    let drawing = match (motion, declared) {
        (Some(motion), _) => Drawing::Measured(motion),
        (None, _) if !rule.stepping.leaves_time_over() => Drawing::Stated(Presentation::Raw),
        (None, Some(declared)) => Drawing::Stated(declared.presentation()),
        (None, None) => Drawing::Unknown,
    };
    let policy = rule.equals.remove(0);
    let mut game = GameLoop {
        start: frames.start,
        matched: trial::share_matched(&trace.frames, frames, &policy),
        policy,
        stepping: rule.stepping,
        knows_step: length.is_recorded,
        rivals: if rule.reached_limit { rule.equals } else { Vec::new() },
        reached_limit: rule.reached_limit,
        is_declared: declared.is_some(),
        contradicted: declared.filter(|_| !rule.confirms_declared).cloned(),
        drawing,
        workload,
        earlier_runs: Vec::new(),
    };
    game.policy = game.policy.with_presentation(game.presentation().unwrap_or(Presentation::Interpolate));
    Some(game)
}

#[cfg(test)]
mod tests;
