//! The stages that a policy is made of, as plain data.

use super::{Nanos, Rate};

/// Reshapes a frame's delta before it is banked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Filter {
    /// `max-dt:250ms`: limits the delta.
    MaxDt(Nanos),
    /// `outlier:8`: a delta over this many steps counts as one step.
    Outlier(u32),
    /// `snap:60`: a delta within 0.2 ms of 1 to 8 refresh periods becomes that multiple.
    Snap(Rate),
    /// `mean:4`, or `mean:10:200ms` with a guard: a moving mean whose history starts filled with the step.
    Mean {
        /// How many deltas it averages.
        frames: u32,
        /// A delta above this is replaced by the oldest one in the history.
        guard: Option<Nanos>,
    },
    /// `smooth`: Godot's refresh-rate estimator.
    Smooth,
}

/// Turns banked time into a number of ticks.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Count {
    /// Every whole step.
    #[default]
    Floor,
    /// `nearest`: rounds, so the leftover can be negative.
    Nearest,
    /// `eager`: every whole step, or one if more than half a step is banked.
    Eager,
    /// `hysteresis:0.5`: Godot's jitter fix, which may stray this many steps to keep the usual count.
    Hysteresis(f64),
    /// `variable`: one tick as long as the frame.
    Variable,
    /// `semi-fixed`: equal substeps no longer than the step.
    SemiFixed,
}

impl Count {
    /// Whether every tick has the same length, which leaves time over to blend with.
    #[must_use]
    pub fn is_fixed(self) -> bool {
        !matches!(self, Self::Variable | Self::SemiFixed)
    }
}

/// Decides what happens when more ticks are due than the game can afford.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Overload {
    /// `unbounded`: runs them all.
    #[default]
    Unbounded,
    /// `clamp:5`: limits the accumulator to this many steps, which loses its phase.
    Clamp(u32),
    /// `clamp:500ms`: limits the accumulator to this much time.
    ClampTime(Nanos),
    /// `drop:8`: runs at most this many, discards the other whole steps and keeps the phase.
    Drop(u32),
    /// `carry:4`: runs at most this many and keeps the debt.
    Carry(u32),
    /// `reset:8`: empties the accumulator above this many steps.
    Reset(u32),
    /// `resync:80ms`: above this much time, runs one tick and empties the accumulator.
    Resync(Nanos),
    /// `budget:8ms`: stops once tick work passes this, and discards the other whole steps.
    Budget(Nanos),
}
