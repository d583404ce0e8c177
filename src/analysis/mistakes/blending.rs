//! Mistakes in the blend between the last two states. `fit::blend` has told which blend the game draws by.

use super::{
    mistake::{Kind, Mistake, Outcome, RECORD_MOVEMENT, RECORD_POSITIONS},
    straying,
    suspect::Suspect,
};
use crate::{
    analysis::words::{count, duration},
    lanes::motion::Blend,
    timestep::Nanos,
};

pub fn check(suspect: &Suspect, kind: Kind) -> Outcome {
    let (blends, seen, remedy, telling_run): (&[Blend], _, _, _) = match kind {
        Kind::ReversedBlend => (
            &[Blend::Reversed],
            "The object was drawn moving from its current state back to its previous one",
            "Swap the two states: `lerp(previous, current, alpha)`.",
            "Record at a frame rate other than the tick rate.",
        ),
        Kind::UnscaledBlend => (
            &[Blend::Unscaled],
            "The object was drawn at its previous state, hardly blended at all, as if alpha were the leftover in seconds",
            "Divide by the step: `alpha = accumulator / STEP`.",
            "Record at a frame rate other than the tick rate.",
        ),
        _ => (
            &[Blend::SnapshotEachFrame, Blend::SnapshotEachBurst],
            "The object was blended from its state before the frame, not from its state before the latest tick",
            "Take the snapshot once a tick: `previous = current` goes inside the loop, at the top of each tick.",
            "Record with a hitch, so that a frame runs several ticks.",
        ),
    };
    if !suspect.game.stepping.leaves_time_over() {
        return Outcome::Absent;
    }
    let Some(motion) = suspect.motion() else { return Outcome::Unchecked(RECORD_POSITIONS) };
    match motion.blend {
        Some(blend) if blends.contains(&blend) && !straying::is_found(suspect) => {}
        None => return Outcome::Unchecked(RECORD_MOVEMENT),
        Some(_) if blends.iter().any(|&blend| motion.untested.contains(blend)) => {
            return Outcome::Unchecked(telling_run);
        }
        Some(_) => return Outcome::Absent,
    }
    // Time that the game gave up is an error under any blend.
    let mut frames =
        suspect.frames_with(|frame| frame.error.filter(|&error| error > 0 && error != frame.dropped.abs()));
    if frames.is_empty() {
        frames = suspect.frames_with(|frame| frame.error.map(|_| 0));
    }
    let mean = frames.iter().map(|(_, error)| error).sum::<Nanos>() / frames.len().max(1) as Nanos;
    let evidence = format!(
        "{seen}. In {} its motion was off, by {} on average.",
        count(frames.len() as u64, "frame"),
        duration(mean)
    );
    Outcome::Found(Mistake { kind, frames, evidence, remedy: remedy.into() })
}
