//! The stages that a policy is made of, as plain data.

use std::fmt;

use super::{Nanos, Rate, duration::MAX_DURATION, spell_duration};

/// Far beyond any useful limit, and small enough that a limit in nanoseconds cannot overflow.
const MAX_STEPS: u32 = 1_000_000;
/// A mean keeps this many deltas in memory.
const MAX_MEAN_FRAMES: u32 = 1000;
/// The top of the range that Godot's editor offers for its jitter fix.
const MAX_HYSTERESIS: f64 = 2.0;

/// Reshapes a frame's delta before it is banked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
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

impl Filter {
    pub(super) fn is_in_range(self) -> bool {
        match self {
            Self::MaxDt(limit) => is_time_limit(limit),
            Self::Outlier(steps) => is_step_limit(steps),
            Self::Mean { frames, guard } => (1..=MAX_MEAN_FRAMES).contains(&frames) && guard.is_none_or(is_time_limit),
            Self::Snap(_) | Self::Smooth => true,
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MaxDt(limit) => write!(f, "max-dt:{}", spell_duration(limit)),
            Self::Outlier(steps) => write!(f, "outlier:{steps}"),
            Self::Snap(rate) => write!(f, "snap:{rate}"),
            Self::Mean { frames, guard: None } => write!(f, "mean:{frames}"),
            Self::Mean { frames, guard: Some(guard) } => write!(f, "mean:{frames}:{}", spell_duration(guard)),
            Self::Smooth => f.write_str("smooth"),
        }
    }
}

/// Turns banked time into a number of ticks.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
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

    pub(super) fn is_in_range(self) -> bool {
        match self {
            Self::Hysteresis(slack) => (0.0..=MAX_HYSTERESIS).contains(&slack),
            _ => true,
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floor => f.write_str("floor"),
            Self::Nearest => f.write_str("nearest"),
            Self::Eager => f.write_str("eager"),
            Self::Hysteresis(slack) => write!(f, "hysteresis:{slack}"),
            Self::Variable => f.write_str("variable"),
            Self::SemiFixed => f.write_str("semi-fixed"),
        }
    }
}

/// Decides what happens when more ticks are due than the game can afford.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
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

impl Overload {
    pub(super) fn is_in_range(self) -> bool {
        match self {
            Self::Unbounded => true,
            Self::Clamp(steps) | Self::Drop(steps) | Self::Carry(steps) | Self::Reset(steps) => is_step_limit(steps),
            Self::ClampTime(limit) | Self::Resync(limit) | Self::Budget(limit) => is_time_limit(limit),
        }
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unbounded => f.write_str("unbounded"),
            Self::Clamp(steps) => write!(f, "clamp:{steps}"),
            Self::ClampTime(limit) => write!(f, "clamp:{}", spell_duration(limit)),
            Self::Drop(steps) => write!(f, "drop:{steps}"),
            Self::Carry(steps) => write!(f, "carry:{steps}"),
            Self::Reset(steps) => write!(f, "reset:{steps}"),
            Self::Resync(limit) => write!(f, "resync:{}", spell_duration(limit)),
            Self::Budget(limit) => write!(f, "budget:{}", spell_duration(limit)),
        }
    }
}

fn is_step_limit(steps: u32) -> bool {
    (1..=MAX_STEPS).contains(&steps)
}

fn is_time_limit(limit: Nanos) -> bool {
    (1..=MAX_DURATION).contains(&limit)
}

/// A stage as the user meets it.
#[derive(Debug)]
pub struct StageInfo {
    /// A valid spelling.
    pub example: &'static str,
    /// The rule in a sentence.
    pub summary: &'static str,
}

impl StageInfo {
    pub(super) fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }
}

const fn stage(example: &'static str, summary: &'static str) -> StageInfo {
    StageInfo { example, summary }
}

/// Every stage.
pub static STAGES: [StageInfo; 19] = [
    stage("clamp:5", "Limits the accumulator to 5 steps (or a time), losing its phase. The default."),
    stage("drop:8", "Runs at most 8 ticks, discards the other whole steps and keeps the phase."),
    stage("carry:4", "Runs at most 4 ticks and keeps the debt."),
    stage("unbounded", "Runs every tick that is due."),
    stage("reset:8", "Empties the accumulator when it holds more than 8 steps."),
    stage("resync:80ms", "Runs one tick and empties the accumulator when it holds more than 80 ms."),
    stage("budget:8ms", "Stops ticking once tick work passes 8 ms and discards the other whole steps."),
    stage("max-dt:250ms", "Limits the delta to 250 ms."),
    stage("outlier:8", "Counts a delta over 8 steps as one step."),
    stage("snap:60", "Snaps a delta within 0.2 ms of 1 to 8 refreshes at 60 Hz to that multiple."),
    stage("mean:4", "Averages the last 4 deltas; mean:4:200ms also ignores any over 200 ms."),
    stage("smooth", "Estimates the refresh rate and emits whole refreshes, as Godot does."),
    stage("nearest", "Rounds the tick count to the nearest step."),
    stage("eager", "Runs a tick early once half a step is banked."),
    stage("hysteresis:0.5", "Keeps the usual tick count while within half a step, as Godot's jitter fix does."),
    stage("variable", "Runs one tick as long as the frame."),
    stage("semi-fixed", "Splits the frame into equal ticks no longer than the step."),
    stage("sync-start", "Makes the first frame fire the reset or resync stage."),
    stage("skip-idle", "Draws only frames that tick."),
];
