//! The one way to walk a lane over a trace.

use std::iter;

use super::{
    forecast::Forecast,
    frame::{LaneFrame, Totals},
    observed::Observed,
    plan::{LaneSpec, TickCosts},
    simulated::{Simulated, SourceFrame},
    subject::Role,
};
use crate::{timestep::Nanos, trace::Trace};

/// Ticks that take less than this share of the time leave a game's frames as they are.
const NEGLIGIBLE_LOAD: f64 = 0.02;

/// A place in a lane. It borrows no trace, so a clone is a checkpoint, and the trace may grow meanwhile.
#[derive(Debug, Clone)]
pub struct Cursor {
    /// The source's next frame, and the one before which the lane ends.
    next: usize,
    end: usize,
    lane: Lane,
}

#[derive(Debug, Clone)]
enum Lane {
    Observed(Observed),
    Simulated { lane: Simulated, costs: TickCosts, cost_changes_at: usize },
    Forecast(Forecast),
}

impl Lane {
    fn new(trace: &Trace, spec: &LaneSpec) -> Self {
        if let Role::Observed(game) = &spec.subject.role {
            return Self::Observed(Observed::new(game));
        }
        let policy = &spec.subject.policy;
        let mut costs = spec.costs.clone();
        if let Some(workload) = spec.workload {
            let given = Some(costs.at(0).0).filter(|&cost| cost > 0);
            let load = workload.tick_cost as f64 / policy.rate().period() as f64;
            if given.is_some() || load.max(workload.load) >= NEGLIGIBLE_LOAD {
                return Self::Forecast(Forecast::new(policy, workload, given, &trace.frames, spec.frames.start));
            }
            costs = TickCosts::constant(workload.tick_cost);
        }
        let mut lane = Simulated::new(policy);
        if let Some(display) = trace.lead_in.filter(|_| spec.frames.start == 0) {
            lane.lead_in(display);
        }
        Self::Simulated { lane, costs, cost_changes_at: 0 }
    }
}

impl Cursor {
    pub fn new(trace: &Trace, spec: &LaneSpec) -> Self {
        Self { next: spec.frames.start, end: spec.frames.end, lane: Lane::new(trace, spec) }
    }

    /// A cursor that takes over from a lane which has already run up to the start of `spec`.
    pub fn resuming(spec: &LaneSpec, lane: Simulated) -> Self {
        let lane = Lane::Simulated { lane, costs: spec.costs.clone(), cost_changes_at: 0 };
        Self { next: spec.frames.start, end: spec.frames.end, lane }
    }

    /// Lets the lane run on into frames that were added to the trace.
    pub fn extend_to(&mut self, end: usize) {
        self.end = end;
    }

    /// The lane's next frame, unless the lane has ended or that frame starts after `time`.
    #[inline(always)]
    pub fn next_by(&mut self, trace: &Trace, time: Nanos) -> Option<LaneFrame> {
        self.map_next_by(trace, time, |frame| frame)
    }

    /// Visits the lane's frames from here on, in fewer instructions than a loop over [`Self::frames`] takes.
    #[inline(always)]
    pub fn for_each(&mut self, trace: &Trace, mut visit: impl FnMut(&LaneFrame)) {
        while self
            .map_next_by(
                trace,
                Nanos::MAX,
                #[inline(always)]
                |frame| visit(&frame),
            )
            .is_some()
        {}
    }

    /// `then` is compiled into each kind of lane, where it is known which figures a frame has.
    #[inline(always)]
    fn map_next_by<T>(&mut self, trace: &Trace, time: Nanos, then: impl FnOnce(LaneFrame) -> T) -> Option<T> {
        let mut next_index = || {
            let index = self.next;
            let is_due = index < self.end && trace.frames.time(index) <= time;
            self.next += usize::from(is_due);
            is_due.then_some(index)
        };
        match &mut self.lane {
            Lane::Observed(lane) => Some(then(lane.read(trace, next_index()?))),
            Lane::Forecast(lane) => lane.next_by(trace, self.end, time).map(then),
            Lane::Simulated { lane, costs, cost_changes_at } => loop {
                let index = next_index()?;
                if index >= *cost_changes_at {
                    let (cost, until) = costs.at(index);
                    lane.set_tick_cost(cost);
                    *cost_changes_at = until;
                }
                if let Some(frame) = lane.offer(SourceFrame::of(trace, index)) {
                    return Some(then(frame));
                }
            },
        }
    }

    /// Goes on to a source frame in a third of the time, by making no frames on the way. Returns the ticks that ran,
    /// or none, without moving, for a lane that cannot.
    pub fn skip_to(&mut self, trace: &Trace, index: usize) -> Option<u64> {
        let Lane::Simulated { lane, costs, cost_changes_at } = &mut self.lane else { return None };
        let mut ticks = 0;
        while self.next < index.min(self.end) {
            let (cost, until) = costs.at(self.next);
            lane.set_tick_cost(cost);
            *cost_changes_at = until;
            let end = until.min(index).min(self.end);
            ticks += lane.skip(trace.frames.dts(self.next..end));
            self.next = end;
        }
        Some(ticks)
    }

    #[inline(always)]
    pub fn next(&mut self, trace: &Trace) -> Option<LaneFrame> {
        self.next_by(trace, Nanos::MAX)
    }

    /// The lane's frames from here on.
    #[inline]
    pub fn frames(&mut self, trace: &Trace) -> impl Iterator<Item = LaneFrame> {
        iter::from_fn(move || self.next(trace))
    }

    /// From the lane's start to here.
    pub fn totals(&self) -> Totals {
        match &self.lane {
            Lane::Observed(lane) => lane.totals(),
            Lane::Simulated { lane, .. } => lane.totals(),
            Lane::Forecast(lane) => lane.totals(),
        }
    }

    /// The length of each tick of the latest frame.
    pub fn tick_seconds(&self) -> f64 {
        match &self.lane {
            Lane::Observed(lane) => lane.tick_seconds(),
            Lane::Simulated { lane, .. } => lane.stepper().tick_seconds(),
            Lane::Forecast(lane) => lane.stepper().tick_seconds(),
        }
    }

    /// Where the latest frame was drawn: 0 is the previous state and 1 the current one.
    pub fn blend(&self) -> f64 {
        match &self.lane {
            Lane::Observed(lane) => lane.blend(),
            Lane::Simulated { lane, .. } => lane.stepper().blend(),
            Lane::Forecast(lane) => lane.stepper().blend(),
        }
    }
}
