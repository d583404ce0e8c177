//! What is known of an observed game's loop. `analysis::fit` works it out, and the lanes run on it.

use std::sync::Arc;

use super::{limiter::Limiter, motion::Motion};
use crate::timestep::{Nanos, Policy, Presentation};

#[derive(Debug, Clone)]
pub struct GameLoop {
    /// The first frame of this run of the game.
    pub start: usize,
    /// The policy that the ticks follow. Where `stepping` says that none does, only its rate means anything.
    pub policy: Policy,
    pub stepping: Stepping,
    /// Whether the trace has the game time of the ticks. If not, the rate is only how often they came.
    pub knows_step: bool,
    /// The share of frames whose ticks `policy` reproduces.
    pub matched: f64,
    /// Other policies that reproduce them as well.
    pub rivals: Vec<Policy>,
    /// Whether any frame was long enough to show the policy's limit.
    pub reached_limit: bool,
    /// Whether the trace declares a policy.
    pub is_declared: bool,
    /// The policy that the trace declares, if the ticks contradict it.
    pub contradicted: Option<Policy>,
    pub drawing: Drawing,
    /// None unless the ticks were timed.
    pub workload: Option<Workload>,
    /// If the game restarted or changed its tick rate while it was recorded, the loops that it ran before.
    pub earlier_runs: Vec<Arc<Self>>,
}

/// How frames become ticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stepping {
    /// Equal ticks from an accumulator, by the fitted policy.
    Accumulator,
    /// Ticks as long as the frame, or as a part of it, by the fitted policy.
    Variable,
    /// The same number of equal ticks in every frame, however long.
    FrameLocked,
    /// Equal ticks, by a rule that no policy reproduces.
    UnknownRule,
    /// Ticks of varying length, by a rule that no policy reproduces.
    UnknownVariable,
}

impl Stepping {
    pub fn has_policy(self) -> bool {
        matches!(self, Self::Accumulator | Self::Variable)
    }

    /// Whether time is left over after a frame's ticks, which a game can blend by.
    pub fn leaves_time_over(self) -> bool {
        matches!(self, Self::Accumulator | Self::UnknownRule)
    }
}

/// How the game draws.
#[derive(Debug, Clone, Copy)]
pub enum Drawing {
    /// From its drawn positions.
    Measured(Motion),
    /// As the trace declares, or raw for a loop that has nothing to blend by.
    Stated(Presentation),
    Unknown,
}

/// What the game's ticks cost, and what else sets the length of its frames.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Workload {
    /// The median cost of a tick.
    pub tick_cost: Nanos,
    /// Tick work over game time.
    pub load: f64,
    pub pacing: Pacing,
    /// No forecast frame is shorter, since a loop with nothing to do still sleeps or polls.
    pub shortest_frame: Nanos,
}

/// What a frame waits for once its work is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pacing {
    Nothing,
    Limiter(Limiter),
    Vsync { period: Nanos },
}

impl GameLoop {
    /// As `--policy` takes it, without a presentation that is unknown.
    pub fn spelling(&self) -> Option<String> {
        let whole = self.stepping.has_policy().then(|| self.policy.to_string())?;
        match whole.split_once('/') {
            Some((rule, _)) if self.presentation().is_none() => Some(rule.to_owned()),
            _ => Some(whole),
        }
    }

    /// None if it is unknown, or if the blend holds a mistake.
    pub fn presentation(&self) -> Option<Presentation> {
        match self.drawing {
            Drawing::Measured(motion) => motion.blend?.presentation(),
            Drawing::Stated(presentation) => Some(presentation),
            Drawing::Unknown => None,
        }
    }

    /// The policy and how well it fits, in a few words.
    pub fn describe(&self) -> String {
        // Rounded down, so that 100% means every frame.
        let share = (self.matched * 1000.0).floor() / 10.0;
        let is_open = self.stepping == Stepping::Accumulator && !self.reached_limit;
        let limit = if is_open { " (none met a limit)" } else { "" };
        self.spelling()
            .map_or("one that no policy fits".into(), |policy| format!("{policy}, on {share}% of frames{limit}"))
    }

    /// The loop of the run that starts at a frame, if the game ticked in it.
    pub fn of_run(self: &Arc<Self>, start: usize) -> Option<&Arc<Self>> {
        let earlier = self.earlier_runs.binary_search_by_key(&start, |run| run.start).ok();
        earlier.map(|index| &self.earlier_runs[index]).or((start >= self.start).then_some(self))
    }

    pub fn step(&self) -> Nanos {
        self.policy.exact_rate().period()
    }
}
