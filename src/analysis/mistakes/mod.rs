//! The usual mistakes in a fixed-timestep loop, told from an observed game's ticks and positions.

use crate::{lanes::Plan, timestep::Nanos, trace::Trace};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    VariableStep,
    FrameLocked,
    LostRemainder,
    ReversedBlend,
    StalePrevious,
    UnscaledBlend,
    CameraJudder,
    MovedOutsideTick,
    PolicyDiffers,
}

impl Kind {
    /// Whether it accounts for the game time that the lane lost or gained.
    pub fn explains_lost_time(self) -> bool {
        matches!(self, Self::FrameLocked | Self::LostRemainder)
    }

    /// Whether it accounts for the lane's animation error.
    pub fn explains_animation_error(self) -> bool {
        !matches!(self, Self::VariableStep | Self::CameraJudder | Self::PolicyDiffers)
    }
}

#[derive(Debug, Clone)]
pub struct Mistake {
    pub kind: Kind,
    /// The frames that show it, in order, each with the motion error or lost time in that frame.
    pub frames: Vec<(usize, Nanos)>,
    /// What was measured.
    pub evidence: String,
    /// The usual cause, and the line of code that mends it.
    pub remedy: String,
}

/// The mistakes that were found, and those that the trace cannot show.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    pub mistakes: Vec<Mistake>,
    /// Each with what to record.
    pub unchecked: Vec<(Kind, &'static str)>,
}

pub fn diagnose(_trace: &Trace, _plan: &Plan) -> Diagnosis {
    Diagnosis::default()
}
