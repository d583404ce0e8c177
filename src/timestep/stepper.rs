//! Runs a policy, a frame at a time.

use std::time::Duration;

use super::{
    Advance, Count, Ledger, Nanos, Overload, Policy, Presentation, Rate, Trigger, TriggerKind,
    division::Divisor,
    filter::{Delta, FilterState},
    hysteresis::Hysteresis,
    rate::Units,
};

/// The accumulator of one policy.
#[derive(Debug, Clone)]
pub struct Stepper {
    policy: Policy,
    /// The policy's exact rate.
    rate: Rate,
    /// The units in a nanosecond, and in a step.
    nanosecond: Divisor,
    step: Divisor,
    filters: Vec<FilterState>,
    count: Count,
    hysteresis: Option<Box<Hysteresis>>,
    overload: Overload,
    presentation: Presentation,
    /// The most time that the accumulator may hold.
    max_banked: Units,
    /// The most ticks that a frame may run.
    max_ticks: i64,
    must_sync: bool,
    /// No stage acts on an accumulator below this. Zero where one acts on every frame.
    untouched_below: u64,
    tick_seconds: f64,
    accumulator: Units,
    /// Time that the stages have taken in and will release in later frames.
    held: Units,
    wall: Units,
    simulated: Units,
    dropped: Units,
    /// The same, converted when it changes, which is far less often than it is read.
    dropped_nanos: Nanos,
}

impl Stepper {
    /// A stepper with an empty accumulator.
    #[must_use]
    pub fn new(policy: &Policy) -> Self {
        let rule = policy.rule();
        let rate = policy.exact_rate();
        let filters: Vec<_> = rule.filters.iter().map(|&filter| FilterState::new(filter, rate)).collect();
        let invented: Units = filters.iter().map(FilterState::invented).sum();
        let mut stepper = Self {
            policy: policy.clone(),
            rate,
            nanosecond: Divisor::new(rate.cycles()),
            step: Divisor::new(rate.nanos()),
            filters,
            count: rule.count,
            hysteresis: match rule.count {
                Count::Hysteresis(slack) => Some(Box::new(Hysteresis::new(slack, rate))),
                _ => None,
            },
            overload: rule.overload,
            presentation: if rule.count.is_fixed() { policy.presentation } else { Presentation::Raw },
            max_banked: match rule.overload {
                Overload::Clamp(steps) | Overload::Reset(steps) => rate.step() * Units::from(steps),
                Overload::ClampTime(limit) | Overload::Resync(limit) => rate.to_units(limit),
                _ => Units::MAX,
            },
            max_ticks: match rule.overload {
                Overload::Clamp(steps) | Overload::Drop(steps) | Overload::Carry(steps) => steps.into(),
                _ => i64::MAX,
            },
            must_sync: rule.sync_start,
            untouched_below: 0,
            tick_seconds: 1.0 / rate.as_hz(),
            accumulator: 0,
            held: invented,
            wall: 0,
            simulated: 0,
            dropped: 0,
            dropped_nanos: 0,
        };
        stepper.set_dropped(-invented);
        stepper.find_untouched_range();
        stepper
    }

    /// The policy that it runs, at its current rate.
    #[must_use]
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Changes the tick rate from the next frame on. The leftover time and the filters' history carry over.
    pub fn set_rate(&mut self, rate: Rate) {
        if rate == self.policy.rate() {
            return;
        }
        let old = std::mem::replace(self, Self::new(&self.policy.with_rate(rate)));
        let new_rate = self.rate;
        let convert = |units| old.rate.convert(units, new_rate);
        for (filter, old_filter) in self.filters.iter_mut().zip(&old.filters) {
            filter.carry_on_from(old_filter, convert);
        }
        if let (Some(hysteresis), Some(old_hysteresis)) = (&mut self.hysteresis, &old.hysteresis) {
            hysteresis.deficit = old_hysteresis.deficit;
        }
        if matches!(self.overload, Overload::Budget(_)) {
            self.max_ticks = old.max_ticks;
        }
        self.must_sync = old.must_sync;
        self.find_untouched_range();
        self.wall = convert(old.wall);
        self.simulated = convert(old.simulated);
        self.held = convert(old.held);
        self.set_accumulator(convert(old.accumulator));
    }

    /// Shifts the accumulator, to follow the phase of a real game. The shift is booked against dropped time.
    #[cfg(feature = "cli")]
    pub(crate) fn nudge(&mut self, by: Nanos) {
        if self.count.is_fixed() {
            self.set_accumulator(self.accumulator + self.rate.to_units(by));
        }
    }

    /// Sets the accumulator, and dropped time to whatever then balances the ledger.
    fn set_accumulator(&mut self, banked: Units) {
        self.accumulator = banked;
        if let Some(hysteresis) = &mut self.hysteresis {
            // This stage keeps its own copy of the fraction of a step, which is never negative.
            let scale = self.rate.units_per_second();
            let banked = banked.max(0);
            let fraction = banked % self.rate.step();
            hysteresis.accumulator = to_f64(fraction) / scale;
            self.accumulator = banked - fraction + Units::from((hysteresis.accumulator * scale) as i64);
        }
        self.set_dropped(self.wall - self.simulated - self.accumulator - self.held);
    }

    fn set_dropped(&mut self, dropped: Units) {
        self.dropped = dropped;
        // Toward zero, so that a float stage's residue of under a nanosecond reads as nothing.
        self.dropped_nanos = self.nanosecond.floor_div(dropped.abs()) * dropped.signum() as Nanos;
    }

    /// Says how long a tick takes to run, which only a `budget` stage needs to know.
    pub fn set_tick_cost(&mut self, cost: Nanos) {
        if let Overload::Budget(budget) = self.overload {
            self.max_ticks = if cost > 0 { budget / cost + 1 } else { i64::MAX };
            self.find_untouched_range();
        }
    }

    fn find_untouched_range(&mut self) {
        let is_plain = self.filters.is_empty() && self.count == Count::Floor && !self.must_sync;
        let too_many_ticks = (Units::from(self.max_ticks) + 1) * self.rate.step();
        let limit = self.max_banked.min(too_many_ticks).min(i64::MAX.into());
        self.untouched_below = if is_plain { limit as u64 } else { 0 };
    }

    /// Banks `elapsed` and returns the ticks now due, in constant time however long the frame.
    ///
    /// No time vanishes: what goes in is simulated, pending or dropped.
    #[inline]
    pub fn advance(&mut self, elapsed: Duration) -> Advance {
        self.advance_nanos(elapsed.as_nanos().try_into().unwrap_or(Nanos::MAX))
    }

    #[inline(always)]
    pub(crate) fn advance_nanos(&mut self, elapsed: Nanos) -> Advance {
        let passed = self.rate.to_units(elapsed);
        self.wall += passed;
        // Nearly every frame takes this way, in a quarter of the instructions.
        if let Ok(banked) = u64::try_from(self.accumulator + passed)
            && banked < self.untouched_below
        {
            let ticks = self.step.divide(banked);
            let ran = ticks * self.rate.nanos() as u64;
            self.simulated += Units::from(ran);
            self.accumulator = (banked - ran).into();
            return Advance { ticks, trigger: None };
        }
        self.run_stages(Delta { passed, ..Delta::default() })
    }

    #[inline]
    fn run_stages(&mut self, mut delta: Delta) -> Advance {
        for filter in &mut self.filters {
            filter.apply(&mut delta);
        }
        let ticks = if self.count.is_fixed() { self.run_fixed(&mut delta) } else { self.run_unfixed(delta.passed) };
        self.held += delta.held;
        if delta.dropped != 0 {
            self.set_dropped(self.dropped + delta.dropped);
        }
        let trigger = delta.trigger.map(|(kind, amount)| Trigger { kind, amount: self.nanosecond.floor_div(amount) });
        Advance { ticks: ticks as u64, trigger }
    }

    #[inline(always)]
    fn run_fixed(&mut self, delta: &mut Delta) -> i64 {
        let banked = self.accumulator + delta.passed;
        if banked > self.max_banked || self.must_sync {
            if matches!(self.overload, Overload::Reset(_) | Overload::Resync(_)) {
                return self.start_afresh(delta);
            }
            let excess = (banked - self.max_banked).max(0);
            delta.fire(TriggerKind::Clamp, excess);
            delta.passed -= excess;
            delta.dropped += excess;
        }

        let due = self.bank(delta);
        let ticks = due.min(self.max_ticks);
        let ran = Units::from(ticks) * self.rate.step();
        self.simulated += ran;
        self.accumulator -= ran;
        if due > ticks {
            self.shed_surplus(Units::from(due - ticks) * self.rate.step(), delta);
        }
        ticks
    }

    /// Adds the delta to the accumulator and counts the ticks that are due.
    #[inline(always)]
    fn bank(&mut self, delta: &mut Delta) -> i64 {
        let step = self.rate.nanos();
        let before = self.accumulator;
        self.accumulator += delta.passed;
        let Some(hysteresis) = &mut self.hysteresis else {
            let rounding = if self.count == Count::Nearest { step / 2 } else { 0 };
            let due = self.step.floor_div(self.accumulator + Units::from(rounding)).max(0);
            return if self.count == Count::Eager && 2 * self.accumulator > step.into() { due.max(1) } else { due };
        };

        let scale = self.rate.units_per_second();
        let units = |seconds: f64| Units::from((seconds * scale) as i64);
        // The stage knows only its own fraction of a step; anything more is debt that `carry` kept.
        let debt = before - units(hysteresis.accumulator);
        let deficit = units(hysteresis.deficit);
        let due = hysteresis.drain(to_f64(delta.passed) / scale) + self.step.floor_div(debt);
        let settled = Units::from(due) * Units::from(step) + units(hysteresis.accumulator);
        let held = units(hysteresis.deficit) - deficit;
        delta.held += held;
        delta.dropped += self.accumulator - settled - held;
        self.accumulator = settled;
        due
    }

    #[cold]
    fn shed_surplus(&mut self, surplus: Units, delta: &mut Delta) {
        let kind = match self.overload {
            Overload::Carry(_) => return delta.fire(TriggerKind::Carry, surplus),
            Overload::Budget(_) => TriggerKind::Budget,
            Overload::Clamp(_) => TriggerKind::Clamp,
            _ => TriggerKind::Drop,
        };
        delta.fire(kind, surplus);
        delta.dropped += surplus;
        self.accumulator -= surplus;
    }

    #[cold]
    fn start_afresh(&mut self, delta: &mut Delta) -> i64 {
        let banked = std::mem::take(&mut self.accumulator) + delta.passed;
        let resyncs = matches!(self.overload, Overload::Resync(_));
        let ticks = i64::from(resyncs && 2 * banked > self.rate.step());
        let ran = Units::from(ticks) * self.rate.step();
        self.simulated += ran;
        delta.dropped += banked - ran;
        if let Some(hysteresis) = &mut self.hysteresis {
            hysteresis.accumulator = 0.0;
        }
        self.must_sync = false;
        self.find_untouched_range();
        if banked > self.max_banked.max(ran) {
            delta.fire(if resyncs { TriggerKind::Resync } else { TriggerKind::Reset }, banked - ran);
        }
        ticks
    }

    fn run_unfixed(&mut self, delta: Units) -> i64 {
        let substeps = || self.step.floor_div(delta + self.rate.step() - 1);
        let ticks = if self.count == Count::Variable { 1 } else { substeps() };
        self.simulated += delta;
        self.tick_seconds = to_f64(delta) / self.rate.units_per_second() / ticks.max(1) as f64;
        ticks
    }

    /// The length of each tick of the latest frame.
    #[must_use]
    pub fn tick_seconds(&self) -> f64 {
        self.tick_seconds
    }

    /// The accumulator after stepping. Some policies leave it negative or above a step.
    #[must_use]
    #[inline]
    pub fn leftover(&self) -> Nanos {
        self.nanosecond.floor_div(self.accumulator)
    }

    /// The leftover in steps, not limited to 0..1.
    #[must_use]
    #[inline]
    pub fn alpha(&self) -> f64 {
        to_f64(self.accumulator) / self.rate.nanos() as f64
    }

    /// Where to draw: 0 is the previous state, 1 the current one, and extrapolation reaches up to 2.
    #[must_use]
    pub fn blend(&self) -> f64 {
        1.0 + to_f64(self.drawn_ahead()) / self.rate.nanos() as f64
    }

    /// How far the drawn moment trails the game's own clock, which is wall time less dropped time.
    #[must_use]
    #[inline(always)]
    pub fn state_age(&self) -> Nanos {
        match u64::try_from(self.accumulator) {
            // The usual frame needs no 128-bit arithmetic.
            Ok(leftover) if leftover < self.rate.nanos() as u64 && self.held == 0 => {
                self.nanosecond.divide((leftover as i64 - self.drawn_ahead_at(leftover as i64)) as u64) as Nanos
            }
            _ => self.nanosecond.floor_div(self.accumulator + self.held - self.drawn_ahead()),
        }
    }

    /// How far the drawn moment trails the wall clock.
    #[must_use]
    #[inline(always)]
    pub fn lag(&self) -> Nanos {
        self.state_age().saturating_add(self.dropped_nanos)
    }

    /// All the time turned into ticks so far.
    #[must_use]
    pub fn simulated(&self) -> Nanos {
        self.nanosecond.floor_div(self.simulated)
    }

    /// All the time given up so far.
    #[must_use]
    #[inline]
    pub fn dropped(&self) -> Nanos {
        self.dropped_nanos
    }

    /// The exact account of all time so far.
    #[must_use]
    pub fn ledger(&self) -> Ledger {
        let pending = self.accumulator + self.held;
        Ledger { wall: self.wall, simulated: self.simulated, pending, dropped: self.dropped }
    }

    /// The drawn moment, measured from the current state.
    fn drawn_ahead(&self) -> Units {
        self.drawn_ahead_at(self.accumulator.clamp(0, self.rate.step()) as i64).into()
    }

    /// The same for a leftover of up to a step.
    #[inline]
    fn drawn_ahead_at(&self, fraction: i64) -> i64 {
        match self.presentation {
            Presentation::Raw => 0,
            Presentation::Interpolate => fraction - self.rate.nanos(),
            Presentation::Extrapolate => fraction,
        }
    }
}

// The 128-bit conversion is a library call.
#[inline]
fn to_f64(units: Units) -> f64 {
    #[cold]
    #[inline(never)]
    fn wide(units: Units) -> f64 {
        units as f64
    }
    i64::try_from(units).map_or_else(|_| wide(units), |small| small as f64)
}

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_short_way_gives_what_the_stages_give(
            rule in select(vec!["unbounded", "clamp:2", "clamp:30ms", "drop:2", "carry:2", "reset:2", "budget:5ms", "sync-start+resync:50ms"]),
            rate in select(vec!["50", "60", "59.94"]),
            // Whole hundredths of a second land exactly on the limits at 50 Hz.
            frames in vec((0..9_i64, -1..=1_i64, 0..9_i64), 1..60),
        ) {
            let policy: Policy = format!("{rule}@{rate}").parse().unwrap();
            let (mut usual, mut by_stages) = (Stepper::new(&policy), Stepper::new(&policy));
            for (hundredths, nanos, cost_ms) in frames {
                let dt = (hundredths * 10_000_000 + nanos).max(0);
                usual.set_tick_cost(cost_ms * 1_000_000);
                by_stages.set_tick_cost(cost_ms * 1_000_000);
                by_stages.untouched_below = 0;
                prop_assert_eq!(usual.advance_nanos(dt), by_stages.advance_nanos(dt));
                prop_assert_eq!(usual.ledger(), by_stages.ledger());
            }
        }
    }
}
