//! The distributions of a lane's frames.

use std::collections::BTreeMap;

use super::{Bulk, Distribution, Record};
use crate::{
    lanes::{Cursor, LaneFrame, LaneSpec, Totals},
    timestep::{Nanos, TriggerKind},
    trace::Trace,
};

#[derive(Debug, Clone, Default)]
pub struct Tally<D = Distribution> {
    pub frames: u64,
    pub longest_frame: Nanos,
    /// Frames by their tick count; `bursts` takes over where this ends.
    few_ticks: [u64; 16],
    bursts: BTreeMap<u64, u64>,
    pub trigger_kinds: BTreeMap<TriggerKind, u64>,
    /// The time that each trigger gave up or deferred.
    pub triggers: D,
    pub leftover: D,
    pub error: D,
    /// The sum of the three parts below.
    pub delay: D,
    pub state_age: D,
    pub work: D,
    pub output: D,
}

impl<D: Record> Tally<D> {
    /// Counts all of a frame but its presentation delay, which a live run learns only later.
    #[inline(always)]
    pub fn record(&mut self, frame: &LaneFrame) {
        self.frames += 1;
        self.longest_frame = self.longest_frame.max(frame.dt);
        match self.few_ticks.get_mut(frame.ticks as usize) {
            Some(frames) => *frames += 1,
            None => *self.bursts.entry(frame.ticks).or_default() += 1,
        }
        if let Some(trigger) = frame.trigger {
            *self.trigger_kinds.entry(trigger.kind).or_default() += 1;
            self.triggers.record(trigger.amount);
        }
        if let Some(leftover) = frame.leftover {
            self.leftover.record(leftover);
        }
        if let Some(error) = frame.error {
            self.error.record(error);
        }
    }

    /// Counts a frame's presentation delay, if it was drawn and its output delay is known.
    #[inline(always)]
    pub fn record_delay(&mut self, frame: &LaneFrame) {
        let (Some(delay), Some(state_age), Some(output)) = (frame.delay(), frame.state_age, frame.output) else {
            return;
        };
        self.delay.record(delay);
        self.state_age.record(state_age);
        self.output.record(output);
        if let Some(work) = frame.work {
            self.work.record(work);
        }
    }
}

impl Tally<Bulk> {
    pub fn finish(self) -> Tally {
        Tally {
            frames: self.frames,
            longest_frame: self.longest_frame,
            few_ticks: self.few_ticks,
            bursts: self.bursts,
            trigger_kinds: self.trigger_kinds,
            triggers: self.triggers.finish(),
            leftover: self.leftover.finish(),
            error: self.error.finish(),
            delay: self.delay.finish(),
            state_age: self.state_age.finish(),
            work: self.work.finish(),
            output: self.output.finish(),
        }
    }
}

impl Tally {
    /// Runs a lane and counts its frames. `visit` sees each one.
    pub fn of(trace: &Trace, spec: &LaneSpec, mut visit: impl FnMut(&LaneFrame)) -> (Self, Totals) {
        let mut cursor = Cursor::new(trace, spec);
        let tally = Self::of_frames(cursor.frames(trace).inspect(|frame| visit(frame)));
        (tally, cursor.totals())
    }

    pub fn of_frames(frames: impl Iterator<Item = LaneFrame>) -> Self {
        let mut bulk = Tally::<Bulk>::default();
        for frame in frames {
            bulk.record(&frame);
            bulk.record_delay(&frame);
        }
        bulk.finish()
    }

    /// Each tick count that occurred with its number of frames, in rising order.
    pub fn ticks_per_frame(&self) -> impl Iterator<Item = (u64, u64)> {
        let few = (0..).zip(self.few_ticks).filter(|&(_, frames)| frames > 0);
        few.chain(self.bursts.iter().map(|(&ticks, &frames)| (ticks, frames)))
    }

    pub fn largest_burst(&self) -> u64 {
        self.ticks_per_frame().last().map_or(0, |(ticks, _)| ticks)
    }

    /// The tick count at the nearest rank, for a quantile in 0..=1.
    pub fn ticks_at(&self, quantile: f64) -> u64 {
        let mut to_go = quantile * self.frames as f64;
        let reached = self.ticks_per_frame().find(|&(_, frames)| {
            to_go -= frames as f64;
            to_go <= 0.0
        });
        reached.map_or(0, |(ticks, _)| ticks)
    }
}
