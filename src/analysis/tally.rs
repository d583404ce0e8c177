//! The distributions of a lane's frames.

use std::collections::BTreeMap;

use super::{Distribution, Step};
use crate::timestep::{Nanos, TriggerKind};

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub frames: u64,
    pub longest_frame: Nanos,
    /// Frames by their tick count; `bursts` takes over where this ends.
    few_ticks: [u64; 16],
    bursts: BTreeMap<u64, u64>,
    pub trigger_kinds: BTreeMap<TriggerKind, u64>,
    /// The time that each trigger gave up or deferred.
    pub triggers: Distribution,
    pub leftover: Distribution,
    pub error: Distribution,
    /// The sum of the three parts below.
    pub delay: Distribution,
    pub state_age: Distribution,
    pub work: Distribution,
    pub output: Distribution,
}

impl Tally {
    /// Counts all of a frame but its presentation delay, which a live run learns only later.
    #[inline]
    pub fn record(&mut self, step: &Step) {
        self.frames += 1;
        self.longest_frame = self.longest_frame.max(step.dt);
        match self.few_ticks.get_mut(step.ticks as usize) {
            Some(frames) => *frames += 1,
            None => *self.bursts.entry(step.ticks).or_default() += 1,
        }
        if let Some(trigger) = step.trigger {
            *self.trigger_kinds.entry(trigger.kind).or_default() += 1;
            self.triggers.record(trigger.amount);
        }
        self.leftover.record(step.leftover);
        if let Some(error) = step.error {
            self.error.record(error);
        }
    }

    /// Counts a frame's presentation delay, if it was drawn and its output delay is known.
    #[inline]
    pub fn record_delay(&mut self, step: &Step, output: Option<Nanos>) {
        if let Some(output) = output.filter(|_| step.is_drawn) {
            self.delay.record(step.state_age + step.work + output);
            self.state_age.record(step.state_age);
            self.work.record(step.work);
            self.output.record(output);
        }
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
