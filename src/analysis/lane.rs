//! One policy on a source's frames, with the model of what its ticks cost.

use std::ops::Range;

use crate::{
    timestep::{Nanos, Policy, Stepper, Trigger},
    trace::{Script, Trace},
};

/// A frame that a lane took.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// Since the lane's previous frame: it spans the source's frames that the lane was too busy to take.
    pub dt: Nanos,
    pub ticks: u64,
    pub trigger: Option<Trigger>,
    pub leftover: Nanos,
    pub state_age: Nanos,
    pub work: Nanos,
    /// How far the drawn moment trails the wall clock.
    pub lag: Nanos,
    pub is_drawn: bool,
    /// The absolute animation error against the previous frame that was shown.
    pub error: Option<Nanos>,
}

impl Step {
    /// The presentation delay, if the frame was drawn and its output delay is known.
    #[inline]
    pub fn delay(&self, output: Option<Nanos>) -> Option<Nanos> {
        output.filter(|_| self.is_drawn).map(|output| self.state_age + self.work + output)
    }
}

/// A lane's running totals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub wall: Nanos,
    pub simulated: Nanos,
    pub dropped: Nanos,
}

impl Totals {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            wall: self.wall - earlier.wall,
            simulated: self.simulated - earlier.simulated,
            dropped: self.dropped - earlier.dropped,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Lane {
    stepper: Stepper,
    skips_idle: bool,
    tick_cost: Nanos,
    wall: Nanos,
    /// Wall time since the lane's latest frame, and how long that frame's ticks keep it busy.
    unseen: Nanos,
    work: Nanos,
    /// How far the last picture shown trailed its display time.
    shown_lag: Option<Nanos>,
}

impl Lane {
    pub fn new(policy: &Policy) -> Self {
        let stepper = Stepper::new(policy);
        Self { stepper, skips_idle: policy.rule.skip_idle, tick_cost: 0, wall: 0, unseen: 0, work: 0, shown_lag: None }
    }

    /// A lane for the frames of a trace from `start` on.
    pub fn starting_at(policy: &Policy, trace: &Trace, start: usize) -> Self {
        let mut lane = Self::new(policy);
        lane.shown_lag = trace.lead_in.filter(|_| start == 0).map(|display| lane.stepper.lag() + display);
        lane
    }

    pub fn set_tick_cost(&mut self, cost: Nanos) {
        self.tick_cost = cost;
        self.stepper.set_tick_cost(cost);
    }

    /// Offers the source's next frame. A lane that is still running earlier ticks misses it, as under vsync.
    #[inline]
    pub fn advance(&mut self, dt: Nanos, display: Option<Nanos>) -> Option<Step> {
        self.wall += dt;
        self.unseen += dt;
        if self.unseen < self.work {
            return None;
        }
        let dt = std::mem::take(&mut self.unseen);
        let advance = self.stepper.advance_nanos(dt);
        self.work = self.tick_cost.saturating_mul(advance.ticks as Nanos).min(Nanos::MAX / 4);

        let (lag, is_drawn) = (self.stepper.lag(), advance.ticks > 0 || !self.skips_idle);
        // The drawn moment and display time advance alike exactly when the gap between them stays the same.
        let gap = display.filter(|_| is_drawn).map(|display| lag + self.work + display);
        let error = gap.and_then(|gap| Some((gap - self.shown_lag.replace(gap)?).abs()));
        Some(Step {
            dt,
            ticks: advance.ticks,
            trigger: advance.trigger,
            leftover: self.stepper.leftover(),
            state_age: self.stepper.state_age(),
            work: self.work,
            lag,
            is_drawn,
            error,
        })
    }

    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    /// Whether the picture of its latest frame is still in the making when the next `dt` has passed.
    pub fn is_busy_after(&self, dt: Nanos) -> bool {
        self.unseen + dt < self.work
    }

    pub fn totals(&self) -> Totals {
        Totals { wall: self.wall, simulated: self.stepper.simulated(), dropped: self.stepper.dropped() }
    }
}

/// Runs a policy over some of a trace's frames, and shows `visit` the index of each frame that the lane takes.
#[inline]
pub fn play(
    trace: &Trace,
    script: &Script,
    frames: Range<usize>,
    policy: &Policy,
    mut visit: impl FnMut(usize, &Step, &Lane),
) -> Totals {
    let mut lane = Lane::starting_at(policy, trace, frames.start);
    let mut start = frames.start;
    while start < frames.end {
        let (cost, until) = script.tick_cost(start);
        let end = until.min(frames.end);
        lane.set_tick_cost(cost);
        for (index, frame) in (start..).zip(&trace.frames[start..end]) {
            if let Some(step) = lane.advance(frame.dt, frame.display.get()) {
                visit(index, &step, &lane);
            }
        }
        start = end;
    }
    lane.totals()
}
