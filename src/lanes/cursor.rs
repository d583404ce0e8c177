//! The one way to walk a lane over a trace.

use std::iter;

use super::{
    frame::{LaneFrame, Totals},
    plan::{LaneSpec, TickCosts},
    simulated::{Simulated, SourceFrame},
};
use crate::{timestep::Nanos, trace::Trace};

/// A place in a lane. It borrows no trace, so a clone is a checkpoint, and the trace may grow meanwhile.
#[derive(Debug, Clone)]
pub struct Cursor {
    /// The source's next frame, and the one before which the lane ends.
    next: usize,
    end: usize,
    costs: TickCosts,
    cost_changes_at: usize,
    lane: Simulated,
}

impl Cursor {
    pub fn new(trace: &Trace, spec: &LaneSpec) -> Self {
        let mut lane = Simulated::new(&spec.subject.policy);
        if let Some(display) = trace.lead_in.filter(|_| spec.frames.start == 0) {
            lane.lead_in(display);
        }
        Self { next: spec.frames.start, end: spec.frames.end, costs: spec.costs.clone(), cost_changes_at: 0, lane }
    }

    /// Lets the lane run on into frames that were added to the trace.
    pub fn extend_to(&mut self, end: usize) {
        self.end = end;
    }

    /// The lane's next frame, unless the lane has ended or that frame starts after `time`.
    #[inline]
    pub fn next_by(&mut self, trace: &Trace, time: Nanos) -> Option<LaneFrame> {
        while self.next < self.end && trace.frames.time(self.next) <= time {
            if self.next >= self.cost_changes_at {
                let cost;
                (cost, self.cost_changes_at) = self.costs.at(self.next);
                self.lane.set_tick_cost(cost);
            }
            let source = SourceFrame::of(trace, self.next);
            self.next += 1;
            if let Some(frame) = self.lane.offer(source) {
                return Some(frame);
            }
        }
        None
    }

    #[inline]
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
        self.lane.totals()
    }

    /// The length of each tick of the latest frame.
    pub fn tick_seconds(&self) -> f64 {
        self.lane.stepper().tick_seconds()
    }

    /// Where the latest frame was drawn: 0 is the previous state and 1 the current one.
    pub fn blend(&self) -> f64 {
        self.lane.stepper().blend()
    }
}
