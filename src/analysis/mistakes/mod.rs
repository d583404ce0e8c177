//! The usual mistakes in a fixed-timestep loop, told from an observed game's ticks and positions.

mod blending;
mod camera;
mod mistake;
mod stepping;
mod straying;
mod suspect;

use std::cell::OnceCell;

pub use self::mistake::{Kind, Mistake, RECORD_POSITIONS};
use self::{
    mistake::{Outcome, RECORD_TICKS},
    suspect::Suspect,
};
use crate::{lanes::Plan, trace::Trace};

/// The mistakes that were found, and those that the trace cannot show.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    pub mistakes: Vec<Mistake>,
    /// Each with what to record.
    pub unchecked: Vec<(Kind, &'static str)>,
}

/// A mistake counts if any run of the game shows it, and is unchecked if none can.
pub fn diagnose(trace: &Trace, plan: &Plan) -> Diagnosis {
    let segments = if plan.game().is_some() { plan.segments(trace.frames.len()) } else { Vec::new() };
    let lanes = segments.iter().map(|segment| &segment.lanes[0]);
    let suspects: Vec<Suspect> = lanes
        .filter_map(|lane| Some(Suspect { trace, lane, game: lane.subject.game()?, strays: OnceCell::new() }))
        .collect();
    let mut diagnosis = Diagnosis::default();
    for kind in Kind::ALL {
        let mut overall = Outcome::Unchecked(RECORD_TICKS);
        for suspect in &suspects {
            overall = match (overall, check(suspect, kind)) {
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

fn check(suspect: &Suspect, kind: Kind) -> Outcome {
    match kind {
        Kind::VariableStep => stepping::variable_step(suspect),
        Kind::FrameLocked => stepping::frame_locked(suspect),
        Kind::LostRemainder => stepping::lost_remainder(suspect),
        Kind::PolicyDiffers => stepping::policy_differs(suspect),
        Kind::ReversedBlend | Kind::StalePrevious | Kind::UnscaledBlend => blending::check(suspect, kind),
        Kind::CameraJudder => camera::check(suspect),
        Kind::MovedOutsideTick => straying::check(suspect),
    }
}

#[cfg(test)]
mod tests;
