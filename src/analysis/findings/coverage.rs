//! The causes that a trace cannot show. "Nothing found" says nothing about them.

use serde::{Serialize, Serializer};

use super::{cause::Cause, frames::SlowFrames};
use crate::{
    analysis::{lane_summary::LaneSummary, mistakes::RECORD_POSITIONS},
    trace::{Column, DisplayBasis, Trace},
};

/// Fewer frames after start-up have no norm to be judged against.
const LEAST_FRAMES: usize = 8;

const MORE_FRAMES: &str = "Record more frames.";
const DISPLAY_TIMES: &str = "Capture display times with PresentMon, or pass --display-hz if the game ran under vsync.";
const POLICY: &str = "Record the game's ticks with `tickscope recorder`, or name its policy with --policy.";
const TICK_COST: &str = "Time the game's ticks with `tickscope recorder`, or pass --tick-cost.";
const STEP: &str = "Record the game time that the ticks advance (sim_ns).";

/// Serialized as its cause.
#[derive(Debug, Clone, Copy)]
pub struct Unchecked {
    pub cause: Cause,
    /// What would let it be checked.
    pub remedy: &'static str,
}

impl Serialize for Unchecked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.cause.serialize(serializer)
    }
}

/// What to record so that a cause of the frames or the policy can be checked.
/// `games` are the lanes that stand for the game.
pub(super) fn lack(cause: Cause, trace: &Trace, slow: &SlowFrames, games: &[&LaneSummary]) -> Option<&'static str> {
    let has_display_times = trace.basis.display != DisplayBasis::FrameStart
        && slow.judged.clone().any(|index| trace.display(index).is_some());
    let knows_drawing = |lane: &&LaneSummary| lane.animation_error_ms.is_some() || lane.is_error_zero_by_construction;
    let knows_step = |lane: &&LaneSummary| lane.subject.game().is_none_or(|game| game.knows_step || game.reached_limit);
    let is_timed = trace.frames.has(Column::TickWork) || trace.frames.has(Column::Update);
    let knows_cost = is_timed || games.iter().any(|lane| lane.tick_work_ms.is_some());
    // Whatever ticks cost, there is no spiral while frames stay as short as a step or two.
    let stays_fast =
        |lane: &&LaneSummary| slow.slowdowns.is_empty() && 2 * slow.median < 3 * lane.subject.policy.rate().period();
    match cause {
        _ if trace.frames.len() - slow.start_ups.frames().count() < LEAST_FRAMES => Some(MORE_FRAMES),
        Cause::NoisyClock | Cause::UnevenDisplay if !has_display_times => Some(DISPLAY_TIMES),
        Cause::Spiral if trace.frames.has(Column::Update) => None,
        Cause::RateMismatch | Cause::BoundaryJitter | Cause::SlowMotion | Cause::Spiral | Cause::TickBudget
            if games.is_empty() =>
        {
            Some(POLICY)
        }
        Cause::RateMismatch | Cause::BoundaryJitter if !games.iter().any(knows_drawing) => Some(RECORD_POSITIONS),
        Cause::SlowMotion if !games.iter().any(knows_step) => Some(STEP),
        Cause::Spiral if !knows_cost && !games.iter().all(stays_fast) => Some(TICK_COST),
        Cause::TickBudget if !knows_cost => Some(TICK_COST),
        _ => None,
    }
}
