//! The usual mistakes in a fixed-timestep loop, told from an observed game's ticks and positions.

mod blending;
mod camera;
mod stepping;
mod straying;

use std::ops::Range;

use crate::{
    lanes::{Cursor, Drawing, GameLoop, LaneFrame, LaneSpec, Plan, motion::Motion},
    timestep::Nanos,
    trace::Trace,
};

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

/// The mistakes that were found, and those that the trace cannot show.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    pub mistakes: Vec<Mistake>,
    /// Each with what to record.
    pub unchecked: Vec<(Kind, &'static str)>,
}

enum Outcome {
    Found(Mistake),
    Absent,
    /// With what to record.
    Unchecked(&'static str),
}

const RECORD_TICKS: &str = "Record the game's ticks with `tickscope recorder`.";
const RECORD_POSITIONS: &str = "Record positions with the recorder's `watch` and `drawn`.";
const RECORD_MOVEMENT: &str =
    "Record while the watched object moves at the game's normal speed, and give `drawn` the point that `watch` gives.";

/// One run of an observed game.
struct Suspect<'a> {
    trace: &'a Trace,
    lane: &'a LaneSpec,
    game: &'a GameLoop,
}

impl Suspect<'_> {
    fn indices(&self) -> Range<usize> {
        self.lane.frames.clone()
    }

    fn motion(&self) -> Option<Motion> {
        if let Drawing::Measured(motion) = self.game.drawing { Some(motion) } else { None }
    }

    /// The frames, pauses aside, for which `amount` gives one.
    fn frames_with(&self, mut amount: impl FnMut(&LaneFrame) -> Option<Nanos>) -> Vec<(usize, Nanos)> {
        let mut cursor = Cursor::new(self.trace, self.lane);
        let running = cursor.frames(self.trace).filter(|frame| !frame.is_paused);
        running.filter_map(|frame| Some((frame.index, amount(&frame)?))).collect()
    }

    fn check(&self, kind: Kind) -> Outcome {
        match kind {
            Kind::VariableStep => stepping::variable_step(self),
            Kind::FrameLocked => stepping::frame_locked(self),
            Kind::LostRemainder => stepping::lost_remainder(self),
            Kind::PolicyDiffers => stepping::policy_differs(self),
            Kind::ReversedBlend | Kind::StalePrevious | Kind::UnscaledBlend => blending::check(self, kind),
            Kind::CameraJudder => camera::check(self),
            Kind::MovedOutsideTick => straying::check(self),
        }
    }
}

/// A mistake counts if any run of the game shows it, and is unchecked if none can.
pub fn diagnose(trace: &Trace, plan: &Plan) -> Diagnosis {
    let segments = if plan.game().is_some() { plan.segments(trace.frames.len()) } else { Vec::new() };
    let lanes = segments.iter().map(|segment| &segment.lanes[0]);
    let suspects: Vec<Suspect> =
        lanes.filter_map(|lane| Some(Suspect { trace, lane, game: lane.subject.game()? })).collect();
    let mut diagnosis = Diagnosis::default();
    for kind in Kind::ALL {
        let mut overall = Outcome::Unchecked(RECORD_TICKS);
        for suspect in &suspects {
            overall = match (overall, suspect.check(kind)) {
                (Outcome::Found(mut earlier), Outcome::Found(later)) => {
                    earlier.frames.extend(later.frames);
                    Outcome::Found(earlier)
                }
                (Outcome::Found(mistake), _) | (_, Outcome::Found(mistake)) => Outcome::Found(mistake),
                (Outcome::Absent, _) => Outcome::Absent,
                (Outcome::Unchecked(_), outcome) => outcome,
            };
        }
        match overall {
            Outcome::Found(mistake) => diagnosis.mistakes.push(mistake),
            Outcome::Unchecked(advice) => diagnosis.unchecked.push((kind, advice)),
            Outcome::Absent => {}
        }
    }
    diagnosis
}

#[cfg(test)]
mod tests;
