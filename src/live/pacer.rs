//! When the next frame is due: absolute deadlines on a grid, moved by whatever load is being injected.

use crate::{
    dashboard::Load,
    timestep::{Nanos, Rate},
};

pub struct Pacer {
    rate: Rate,
    origin: Nanos,
    /// The grid point of the next frame.
    slot: u64,
    deadline: Nanos,
    last_hitch: Nanos,
    random: fastrand::Rng,
}

impl Pacer {
    pub fn new(rate: Rate, now: Nanos) -> Self {
        let deadline = now + rate.period();
        Self { rate, origin: now, slot: 1, deadline, last_hitch: now, random: fastrand::Rng::with_seed(0) }
    }

    pub fn deadline(&self) -> Nanos {
        self.deadline
    }

    /// Plans the frame after one that has just ended. A missed grid point is skipped, as under vsync.
    pub fn plan(&mut self, rate: Rate, load: Load, now: Nanos) {
        if rate != self.rate {
            self.rate = rate;
            self.origin = now;
            self.slot = 0;
        }
        let passed = ((now - self.origin) as f64 / 1e9 * rate.as_hz()) as u64;
        self.slot = self.slot.max(passed) + 1;
        self.deadline = self.origin + rate.time_of(self.slot) + self.random.i64(-load.jitter..=load.jitter);
        match load.hitch {
            Some((_, every)) if now - self.last_hitch < every => {}
            Some((length, _)) => {
                self.last_hitch = now;
                self.stall(length);
            }
            None => self.last_hitch = now,
        }
    }

    /// Makes a frame due at once, and starts the grid from there.
    pub fn restart_at(&mut self, now: Nanos) {
        self.origin = now;
        self.slot = 0;
        self.deadline = now;
    }

    /// Holds the next frame up. The grid moves with it, so the frame after is a whole one.
    pub fn stall(&mut self, length: Nanos) {
        self.origin += length;
        self.deadline += length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timestep::{MILLISECOND, SECOND};

    #[test]
    fn lateness_does_not_add_up_and_a_missed_deadline_is_skipped() {
        let rate = Rate::hz(240);
        let mut pacer = Pacer::new(rate, 0);
        (1..240).for_each(|_| pacer.plan(rate, Load::default(), pacer.deadline() + MILLISECOND));
        assert_eq!(pacer.deadline(), SECOND);
        pacer.plan(rate, Load::default(), SECOND + 99 * MILLISECOND);
        assert_eq!(pacer.deadline(), SECOND + 100 * MILLISECOND);
    }
}
