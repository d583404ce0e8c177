//! An observed game's frame limiter, as it would pace other frames.
//!
//! With frames at the tick rate, the ticks depend on where each frame starts within a step. So a forecast must keep the
//! limiter's deadlines as the game would, and wake as early or as late as the game did.

use crate::timestep::{MILLISECOND, Nanos};

/// A sleep overshoots by a scheduler's tick at most, so a frame that is this much over the period did not wait.
const OVERSLEEP: f64 = 1.25;
/// A frame that has this much more time to spare than its work explains has waited.
pub(super) const LEAST_WAIT: Nanos = MILLISECOND / 2;
/// No sleep ends further from its deadline. Beyond this, the deadline itself has moved.
const MOST_LATENESS: Nanos = 2 * MILLISECOND;
/// About what a sleep of nothing and the start of the next frame take, as measured in LÖVE on Linux. The rest of a
/// frame's untimed work comes before the limiter reads its clock.
const WAKE_UP: Nanos = 150_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limiter {
    pub period: Nanos,
    pub counts_from: CountsFrom,
    /// A frame that waited hides its work outside the ticks, so this stands in.
    pub other_work: Nanos,
}

/// Where a limiter starts each period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CountsFrom {
    /// The previous deadline, so a late frame is followed by a short one, and the frames keep their phase.
    Deadline,
    /// The frame's own start, so the errors of its sleeps add up, and the frames drift.
    FrameStart,
}

impl Limiter {
    /// Whether a frame is short enough to have ended in a wait.
    #[inline]
    pub fn may_have_paced(&self, length: Nanos) -> bool {
        (length as f64) < self.period as f64 * OVERSLEEP
    }
}

/// A limiter at work in a forecast.
#[derive(Debug, Clone, Copy)]
pub(super) struct Deadlines {
    /// That of the forecast's latest frame.
    latest: Nanos,
    /// How long after its own deadline the game woke, in the latest frame that was measured.
    lateness: Nanos,
    /// The lateness of the game's last two frames. A forecast may make two frames before the game makes its next, and
    /// they must not both wake alike.
    to_replay: [Nanos; 2],
}

impl Deadlines {
    pub fn starting_at(time: Nanos) -> Self {
        Self { latest: time, lateness: 0, to_replay: [0; 2] }
    }

    /// Takes in one of the game's frames, and returns its work outside the ticks. `timed` gives its update and draw.
    #[inline]
    pub fn measure(&mut self, limiter: &Limiter, length: Nanos, timed: impl Fn() -> Nanos, tick_work: Nanos) -> Nanos {
        let rest = (length - tick_work).max(0);
        let has_waited = rest > limiter.other_work + LEAST_WAIT && limiter.may_have_paced(length);
        let lateness_before = self.lateness;
        self.lateness = match limiter.counts_from {
            _ if has_waited => lateness_before + length - limiter.period,
            // A frame that overruns sets the deadline to the end of its work. Even a sleep of nothing then takes time.
            CountsFrom::Deadline => (length - timed()).clamp(0, WAKE_UP),
            CountsFrom::FrameStart => 0,
        };
        if limiter.counts_from == CountsFrom::FrameStart || self.lateness.abs() > MOST_LATENESS {
            self.latest += std::mem::take(&mut self.lateness);
        }
        self.to_replay = [self.lateness, lateness_before];
        if has_waited { limiter.other_work } else { rest }
    }

    /// When the next frame starts, if this one's work ends at `done`.
    #[inline]
    pub fn next_start(&mut self, limiter: &Limiter, done: Nanos) -> Nanos {
        let deadline = self.latest + limiter.period;
        self.latest = deadline.max(done);
        let lateness = self.to_replay[0];
        self.to_replay.reverse();
        if done < deadline { done.max(deadline + lateness) } else { done }
    }
}
