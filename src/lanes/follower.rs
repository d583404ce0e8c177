//! Follows a real game's accumulator, of which a trace shows only the ticks.
//!
//! A policy's stepper runs beside the game. Its phase is unknown at first, so the follower also keeps the range of
//! phases that would have given every tick so far. A frame agrees if some phase in that range gives its ticks too.

use std::ops::RangeInclusive;

use crate::timestep::{Count, MILLISECOND, Nanos, Overload, Policy, Presentation, Stepper, Trigger, TriggerKind};

/// A recorder and its game read the clock at slightly different moments, and floats round at step boundaries.
const CLOCK_TOLERANCE: Nanos = MILLISECOND / 4;
/// A tick rate is known to three decimals, so the phase may creep by 2^-15 of the time that passes.
const CREEP_SHIFT: u32 = 15;

#[derive(Debug, Clone)]
pub struct Follower {
    stepper: Stepper,
    step: Nanos,
    is_fixed: bool,
    tolerance: Nanos,
    /// The leftovers that the policy's count can leave.
    leftovers: RangeInclusive<Nanos>,
    /// A `carry` stage leaves more once it has run this many ticks.
    carries_at: u64,
    /// How far the true phase may lie behind the stepper's, and ahead of it.
    behind: Nanos,
    ahead: Nanos,
}

/// How a frame's ticks compare with the policy's.
#[derive(Debug, Clone, Copy)]
pub struct Followed {
    pub trigger: Option<Trigger>,
    /// The shift of phase that the frame revealed. No time was lost to it.
    pub learned: Nanos,
    /// The shift that it took beyond any that was possible; zero if the frame agrees with the policy.
    pub contradiction: Nanos,
}

impl Follower {
    pub fn new(policy: &Policy) -> Self {
        let step = policy.exact_rate().period();
        let leftovers = match policy.rule().count() {
            Count::Nearest => -step / 2..=step / 2,
            Count::Eager => -step / 2..=step,
            _ => 0..=step,
        };
        Self {
            // Drawn raw, the state age is all the pending time.
            stepper: Stepper::new(&policy.with_presentation(Presentation::Raw)),
            step,
            is_fixed: policy.rule().count().is_fixed(),
            tolerance: CLOCK_TOLERANCE.min(step / 20),
            leftovers,
            carries_at: if let Overload::Carry(limit) = policy.rule().overload() { limit.into() } else { u64::MAX },
            behind: step,
            ahead: step,
        }
    }

    /// After a pause, in which the game may have done anything with its accumulator.
    pub fn forget_phase(&mut self) {
        self.behind = self.step;
        self.ahead = self.step;
    }

    #[inline(always)]
    pub fn follow(&mut self, dt: Nanos, ticks: u64) -> Followed {
        let advance = self.stepper.advance_nanos(dt);
        self.behind += dt >> CREEP_SHIFT;
        self.ahead += dt >> CREEP_SHIFT;
        let resets =
            |trigger: Trigger| matches!(trigger.kind, TriggerKind::Clamp | TriggerKind::Reset | TriggerKind::Resync);
        // These stages lose the phase, unless the game's accumulator may have stayed below the limit.
        if advance.trigger.is_some_and(|trigger| resets(trigger) && trigger.amount > self.behind) {
            self.behind = self.tolerance;
            self.ahead = self.tolerance;
        }
        let mut followed = Followed { trigger: advance.trigger, learned: 0, contradiction: 0 };
        if advance.ticks != ticks {
            self.correct(advance.ticks as i64 - ticks as i64, ticks, &mut followed);
        }
        // At a limit the ticks say nothing of the phase.
        if advance.trigger.is_none() {
            let leftover = self.stepper.leftover();
            self.behind = self.behind.min(leftover - self.leftovers.start() + self.tolerance).max(0);
            self.ahead = self.ahead.min(self.leftovers.end() - leftover + self.tolerance).max(0);
        }
        followed
    }

    /// Moves the accumulator as little as it takes to have run the game's ticks.
    #[cold]
    fn correct(&mut self, unrun: i64, ticks: u64, followed: &mut Followed) {
        if !self.is_fixed {
            followed.contradiction = self.step;
            return;
        }
        let leftover = self.stepper.leftover();
        let implied = leftover.saturating_add(unrun.saturating_mul(self.step));
        let most = if ticks == self.carries_at { Nanos::MAX } else { *self.leftovers.end() };
        let corrected = implied.clamp(*self.leftovers.start(), most);
        self.stepper.nudge(corrected - leftover);

        let shift = corrected.saturating_sub(implied);
        if let Some(trigger) = followed.trigger.filter(|_| ticks == 0 && unrun > 0) {
            // Floats can cost a limit its last tick, but never its only one.
            followed.contradiction = trigger.amount.max(1);
            self.forget_phase();
        } else if self.allow(shift) {
            followed.learned = shift;
        } else {
            followed.contradiction = if shift > 0 { shift - self.ahead } else { -shift - self.behind };
            self.forget_phase();
        }
    }

    /// Takes a shift out of the range of possible phases, if it lies within it.
    fn allow(&mut self, shift: Nanos) -> bool {
        let is_possible = (-self.behind..=self.ahead).contains(&shift);
        if is_possible {
            self.behind += shift;
            self.ahead -= shift;
        }
        is_possible
    }

    /// Shifts the phase as a drawn position suggests, if the ticks so far allow that.
    pub fn suggest(&mut self, shift: Nanos) {
        if self.allow(shift) {
            self.stepper.nudge(shift);
        }
    }

    #[inline]
    pub fn leftover(&self) -> Nanos {
        self.stepper.leftover()
    }

    /// The leftover, plus what the policy's filters have yet to release.
    #[inline]
    pub fn pending(&self) -> Nanos {
        self.stepper.state_age()
    }

    /// The leftover in steps, as a game would blend by it.
    #[inline]
    pub fn alpha(&self) -> f64 {
        self.stepper.alpha().clamp(0.0, 1.0)
    }

    /// How far `alpha` may be from the game's.
    pub fn doubt(&self) -> f64 {
        // Debt pins alpha at 1, whatever the phase.
        if self.leftover() - self.behind >= self.step {
            return 0.0;
        }
        (self.behind.max(self.ahead) as f64 / self.step as f64).min(1.0)
    }
}
