//! The mistakes, and what a check for one can conclude.

use crate::timestep::Nanos;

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
    pub const ALL: [Self; 9] = [
        Self::VariableStep,
        Self::FrameLocked,
        Self::LostRemainder,
        Self::ReversedBlend,
        Self::StalePrevious,
        Self::UnscaledBlend,
        Self::CameraJudder,
        Self::MovedOutsideTick,
        Self::PolicyDiffers,
    ];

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

pub enum Outcome {
    Found(Mistake),
    Absent,
    /// With what to record.
    Unchecked(&'static str),
}

pub const RECORD_TICKS: &str = "Record the game's ticks with `tickscope recorder`.";
pub const RECORD_POSITIONS: &str = "Record positions with the recorder's `watch` and `drawn`.";
pub const RECORD_MOVEMENT: &str =
    "Record while the watched object moves at the game's normal speed, and give `drawn` the point that `watch` gives.";
