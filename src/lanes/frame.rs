//! What every lane yields, whoever makes its frames.

use crate::timestep::{Nanos, Trigger};

/// A frame of a lane. `None` means not measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LaneFrame {
    /// The latest of the source's frames that has started by `time`. A lane may skip some, or have several in one.
    pub index: usize,
    /// When the frame starts, on the trace's clock.
    pub time: Nanos,
    /// Since the lane's previous frame.
    pub dt: Nanos,
    pub ticks: u64,
    pub trigger: Option<Trigger>,
    /// Wall time that this frame gave up; negative where the game ran ahead of the clock.
    pub dropped: Nanos,
    pub leftover: Option<Nanos>,
    pub state_age: Option<Nanos>,
    /// Wall time spent in the ticks.
    pub work: Option<Nanos>,
    /// Zero throughout a source that measures no output delay.
    pub output: Option<Nanos>,
    /// How far the drawn moment trails the wall clock, pauses aside.
    pub lag: Nanos,
    /// The absolute animation error against the previous frame that was shown.
    pub error: Option<Nanos>,
    pub is_drawn: bool,
    /// An observed game let time pass without ticking, as in a menu. That time is not lost.
    pub is_paused: bool,
}

impl LaneFrame {
    /// The presentation delay, if the frame was drawn and its state age and output delay are known.
    #[inline]
    pub fn delay(&self) -> Option<Nanos> {
        self.is_drawn.then_some(self.state_age? + self.work.unwrap_or(0) + self.output?)
    }
}

/// A lane's running totals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub wall: Nanos,
    /// The part of `wall` in which an observed game was paused.
    pub paused: Nanos,
    pub simulated: Nanos,
    pub dropped: Nanos,
}

impl Totals {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            wall: self.wall - earlier.wall,
            paused: self.paused - earlier.paused,
            simulated: self.simulated - earlier.simulated,
            dropped: self.dropped - earlier.dropped,
        }
    }

    /// Game time over the wall time in which the game was running.
    pub fn speed(self) -> Option<f64> {
        let running = self.wall - self.paused;
        (running > 0).then(|| self.simulated as f64 / running as f64)
    }
}

/// Turns the gap between each picture's moment and its display time into animation error.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ErrorMeter {
    pub previous_gap: Option<Nanos>,
}

impl ErrorMeter {
    /// The drawn moment and the display time advance alike exactly when the gap between them stays the same.
    #[inline]
    pub fn show(&mut self, gap: Nanos) -> Option<Nanos> {
        Some((gap - self.previous_gap.replace(gap)?).abs())
    }
}
