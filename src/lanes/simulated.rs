//! One policy on a source's frames, with the model of what its ticks cost.

use super::frame::{ErrorMeter, LaneFrame, Totals};
use crate::{
    timestep::{Advance, Nanos, Policy, Stepper},
    trace::Trace,
};

/// What a policy needs to know of one of the source's frames.
#[derive(Debug, Clone, Copy)]
pub struct SourceFrame {
    pub index: usize,
    pub time: Nanos,
    pub dt: Nanos,
    /// When it was on the display, from its start. None if it never was.
    pub display: Option<Nanos>,
    pub output: Option<Nanos>,
}

impl SourceFrame {
    #[inline(always)]
    pub fn of(trace: &Trace, index: usize) -> Self {
        Self {
            index,
            time: trace.frames.time(index),
            dt: trace.frames.dt(index),
            display: trace.display(index),
            output: trace.output(index),
        }
    }
}

/// A live run offers it frames directly; a trace's come through a [`Cursor`](super::Cursor).
#[derive(Debug, Clone)]
pub struct Simulated {
    stepper: Stepper,
    skips_idle: bool,
    tick_cost: Nanos,
    wall: Nanos,
    dropped: Nanos,
    /// Wall time since the lane's latest frame.
    since_frame: Nanos,
    /// How long that frame's ticks keep the lane busy.
    work: Nanos,
    errors: ErrorMeter,
}

impl Simulated {
    pub fn new(policy: &Policy) -> Self {
        Self {
            stepper: Stepper::new(policy),
            skips_idle: policy.rule().skips_idle(),
            tick_cost: 0,
            wall: 0,
            dropped: 0,
            since_frame: 0,
            work: 0,
            errors: ErrorMeter::default(),
        }
    }

    /// Says when the frame before the first was displayed, so that the first has an animation error too.
    pub(super) fn lead_in(&mut self, display: Nanos) {
        self.errors.show(self.stepper.lag() + display);
    }

    pub fn set_tick_cost(&mut self, cost: Nanos) {
        self.tick_cost = cost;
        self.stepper.set_tick_cost(cost);
    }

    /// Tells a `budget` stage what a tick costs, without keeping the lane busy for it.
    pub(super) fn set_budgeted_cost(&mut self, cost: Nanos) {
        self.stepper.set_tick_cost(cost);
    }

    /// Offers the source's next frame. A lane that is still running earlier ticks misses it, as under vsync.
    #[inline(always)]
    pub fn offer(&mut self, source: SourceFrame) -> Option<LaneFrame> {
        let (dt, advance) = self.take(source.dt)?;
        let state_age = self.stepper.state_age();
        // The same as `Stepper::lag`, without working out the state age a second time.
        let lag = state_age + self.stepper.dropped();
        let is_drawn = advance.ticks > 0 || !self.skips_idle;
        let display = source.display.filter(|_| is_drawn);
        let dropped_before = std::mem::replace(&mut self.dropped, self.stepper.dropped());
        Some(LaneFrame {
            index: source.index,
            time: source.time,
            dt,
            ticks: advance.ticks,
            trigger: advance.trigger,
            dropped: self.dropped - dropped_before,
            leftover: Some(self.stepper.leftover()),
            state_age: Some(state_age),
            work: Some(self.work),
            output: source.output,
            lag,
            error: display.and_then(|display| self.errors.show(lag + self.work + display)),
            is_drawn,
            is_paused: false,
        })
    }

    /// Does what [`Self::offer`] does to the policy, without making frames. Returns the ticks that ran.
    /// The next frame that is shown has no animation error, for want of one before it.
    pub(super) fn skip(&mut self, dts: impl Iterator<Item = Nanos>) -> u64 {
        let mut ticks = 0;
        for dt in dts {
            ticks += self.take(dt).map_or(0, |(_, advance)| advance.ticks);
        }
        self.dropped = self.stepper.dropped();
        self.errors = ErrorMeter::default();
        ticks
    }

    /// Lets `dt` pass. Unless the lane is still busy, returns its own frame's length and what the policy made of that.
    #[inline(always)]
    fn take(&mut self, dt: Nanos) -> Option<(Nanos, Advance)> {
        self.wall += dt;
        self.since_frame += dt;
        if self.since_frame < self.work {
            return None;
        }
        let dt = std::mem::take(&mut self.since_frame);
        let advance = self.stepper.advance_nanos(dt);
        self.work = self.tick_cost.saturating_mul(advance.ticks as Nanos).min(Nanos::MAX / 4);
        Some((dt, advance))
    }

    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    pub fn totals(&self) -> Totals {
        Totals { wall: self.wall, paused: 0, simulated: self.stepper.simulated(), dropped: self.stepper.dropped() }
    }
}
