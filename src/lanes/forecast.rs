//! What an observed game would do under another policy, where ticks cost enough to change its frames.
//!
//! A frame takes the work that the game did outside its ticks at that moment, plus the lane's own ticks at the cost
//! measured at that moment, plus the wait for the limiter or the refresh.

use super::{
    frame::{LaneFrame, Totals},
    game::{Pacing, Workload},
    limiter::{Deadlines, LEAST_WAIT},
    simulated::{Simulated, SourceFrame},
};
use crate::{
    timestep::{MILLISECOND, Nanos, Policy, Stepper},
    trace::{Column, Table, Trace},
};

/// A cost that changes slowly, apart from spikes. A spike happens once, however many frames a lane makes meanwhile.
#[derive(Debug, Clone, Copy)]
struct Cost {
    recent: [Nanos; 3],
    usual: Nanos,
}

impl Cost {
    const LEAST_SPIKE: Nanos = 2 * MILLISECOND;

    fn new(usual: Nanos) -> Self {
        Self { recent: [usual; 3], usual }
    }

    /// Returns the part of `sample` that is a spike.
    #[inline]
    fn measure(&mut self, sample: Nanos) -> Nanos {
        let [_, second, third] = self.recent;
        self.recent = [second, third, sample];
        let median = sample.clamp(second.min(third), second.max(third));
        let is_spike = sample > median + median / 2 + Self::LEAST_SPIKE;
        self.usual = if is_spike { median } else { sample };
        sample - self.usual
    }
}

#[derive(Debug, Clone)]
pub struct Forecast {
    /// It only counts ticks: the frames that it is offered already allow for their cost.
    lane: Simulated,
    workload: Workload,
    /// Replaces the measured cost, if the user gave one.
    given_tick_cost: Option<Nanos>,
    tick_cost: Cost,
    other_work: Cost,
    spikes: Nanos,
    deadlines: Deadlines,
    /// The first of the source's frames that has not been measured.
    unmeasured: usize,
    latest_time: Nanos,
    /// When the next frame is due. Under vsync this is its refresh.
    next_time: Nanos,
}

impl Forecast {
    pub fn new(
        policy: &Policy,
        workload: Workload,
        given_tick_cost: Option<Nanos>,
        frames: &Table,
        start: usize,
    ) -> Self {
        let first_costs = (start..frames.len()).filter_map(|index| tick_cost(frames, index));
        let next_time = frames.time_of_first(frames.len().min(start + 1));
        Self {
            lane: Simulated::new(policy),
            workload,
            given_tick_cost,
            tick_cost: Cost::new(first_costs.take(3).min().unwrap_or(workload.tick_cost)),
            other_work: Cost::new(0),
            spikes: 0,
            deadlines: Deadlines::starting_at(next_time),
            unmeasured: start,
            latest_time: frames.time_of_first(start),
            next_time,
        }
    }

    /// The next frame, if it starts by `time` and within the source's first `end` frames.
    #[inline]
    pub fn next_by(&mut self, trace: &Trace, end: usize, time: Nanos) -> Option<LaneFrame> {
        let frames = &trace.frames;
        if self.next_time > time.min(frames.time_of_first(end)) {
            return None;
        }
        // A frame's work is known once the next has started.
        while self.unmeasured + 1 < end && frames.time(self.unmeasured) <= self.next_time + LEAST_WAIT {
            self.measure(frames, self.unmeasured);
            self.unmeasured += 1;
        }
        let index = self.unmeasured.saturating_sub(1);
        // Under vsync a frame starts as far from its refresh as the game's did, which a filter may have to smooth.
        let is_vsync = matches!(self.workload.pacing, Pacing::Vsync { .. });
        let early = trace.display(index).filter(|_| is_vsync).unwrap_or(0);
        let start = (self.next_time - early).clamp(self.latest_time, time.max(self.latest_time));
        let dt = start - std::mem::replace(&mut self.latest_time, start);

        let cost = self.given_tick_cost.unwrap_or(self.tick_cost.usual);
        self.lane.set_budgeted_cost(cost);
        let source =
            SourceFrame { index, time: start, dt, display: Some(self.next_time - start), output: trace.output(index) };
        let frame = self.lane.offer(source)?;
        let work = cost.saturating_mul(frame.ticks as Nanos).min(Nanos::MAX / 4);
        self.next_time = self.end_of_frame(start, work, frames.time(index) + early);
        Some(LaneFrame { work: Some(work), ..frame })
    }

    #[inline]
    fn measure(&mut self, frames: &Table, index: usize) {
        let length = frames.dt(index + 1);
        let tick_work = frames.whole(Column::TickWork, index).unwrap_or(0);
        if let Some(cost) = tick_cost(frames, index) {
            let spike = self.tick_cost.measure(cost);
            self.spikes += spike * frames.whole(Column::Ticks, index).unwrap_or(0);
        }
        let timed = || {
            let [update, draw] = [Column::Update, Column::Draw].map(|column| frames.whole(column, index).unwrap_or(0));
            update.max(tick_work) + draw
        };
        let other_work = match self.workload.pacing {
            Pacing::Nothing => (length - tick_work).max(0),
            Pacing::Limiter(limiter) => self.deadlines.measure(&limiter, length, timed, tick_work),
            Pacing::Vsync { period } => {
                let refreshes = (length + period / 2) / period;
                // The work ended somewhere in the last of those refreshes.
                let whole = timed().min(refreshes * period);
                (whole.max((refreshes - 1) * period + 1) - tick_work).max(0)
            }
        };
        self.spikes += self.other_work.measure(other_work);
    }

    #[inline]
    fn end_of_frame(&mut self, start: Nanos, tick_work: Nanos, a_refresh: Nanos) -> Nanos {
        let work = tick_work + self.other_work.usual + std::mem::take(&mut self.spikes);
        let work = work.max(self.workload.shortest_frame);
        match self.workload.pacing {
            Pacing::Nothing => start + work,
            Pacing::Limiter(limiter) => self.deadlines.next_start(&limiter, start + work),
            // The game's own refreshes, since at matching rates the ticks depend on their phase.
            Pacing::Vsync { period } => {
                let earliest = self.next_time + (work + period - 1) / period * period;
                a_refresh + (earliest - a_refresh + period / 2).div_euclid(period) * period
            }
        }
    }

    pub fn stepper(&self) -> &Stepper {
        self.lane.stepper()
    }

    pub fn totals(&self) -> Totals {
        self.lane.totals()
    }
}

/// The mean cost of a frame's ticks, if it has any and they were timed.
#[inline]
pub fn tick_cost(frames: &Table, index: usize) -> Option<Nanos> {
    let ticks = frames.get(Column::Ticks, index).filter(|&ticks| ticks >= 1.0)?;
    Some((frames.get(Column::TickWork, index)? / ticks) as Nanos)
}
