//! Mistakes in how frames become ticks.

use super::{
    mistake::{Kind, Mistake, Outcome},
    suspect::Suspect,
};
use crate::{
    analysis::words::{count, duration, number, percent},
    lanes::{Cursor, Follower, GameLoop, Pauses, Stepping},
    timestep::{Count, Nanos, Overload, Policy},
    trace::Column,
};

const RECORD_STEPS: &str = "Pass each tick its step in seconds, so that the recorder can write sim_ns.";
const RECORD_UNEVEN_FRAMES: &str = "Record with a hitch, or at a frame rate other than the tick rate.";
const ACCUMULATOR_LOOP: &str =
    "`accumulator = accumulator + dt; while accumulator >= STEP do tick(STEP); accumulator = accumulator - STEP end`";

pub fn variable_step(suspect: &Suspect) -> Outcome {
    let game = suspect.game;
    match game.stepping {
        _ if !game.knows_step => return Outcome::Unchecked(RECORD_STEPS),
        // Substeps of a limited length are a choice, not a slip.
        Stepping::Variable if game.policy.rule().count() == Count::SemiFixed => return Outcome::Absent,
        Stepping::Variable | Stepping::UnknownVariable => {}
        Stepping::Accumulator | Stepping::UnknownRule | Stepping::FrameLocked => return Outcome::Absent,
    }
    let (mut shortest, mut longest) = (Nanos::MAX, 0);
    let frames = suspect.frames_with(|frame| {
        let step = suspect.trace.frames.whole(Column::Simulated, frame.index)?.checked_div(frame.ticks as Nanos)?;
        shortest = shortest.min(step);
        longest = longest.max(step);
        Some(0)
    });
    Outcome::Found(Mistake {
        kind: Kind::VariableStep,
        frames,
        evidence: format!(
            "The ticks were from {} to {} long, following the frames. So the game's results depend on its frame rate, \
             and a long step can carry a body through a wall.",
            duration(shortest),
            duration(longest)
        ),
        remedy: format!("Step by a constant, not by the frame's dt: {ACCUMULATOR_LOOP}."),
    })
}

pub fn frame_locked(suspect: &Suspect) -> Outcome {
    let game = suspect.game;
    if !game.knows_step {
        return Outcome::Unchecked(RECORD_STEPS);
    }
    if game.stepping != Stepping::FrameLocked {
        return if ticks_vary(suspect) { Outcome::Absent } else { Outcome::Unchecked(RECORD_UNEVEN_FRAMES) };
    }
    let (mut ticks, mut wall, mut ran_ahead) = (0, 0, false);
    let frames = suspect.frames_with(|frame| {
        ticks = frame.ticks;
        wall += frame.dt;
        ran_ahead |= frame.dropped < -game.step() / 2;
        Some(frame.dropped.abs())
    });
    let fps = frames.len() as f64 * 1e9 / wall.max(1) as f64;
    let speed = fps * ticks as f64 / game.policy.rate().as_hz();
    let caveat = if ran_ahead || speed > 1.0 {
        ""
    } else {
        " A dt that is capped at that step, or a limit of one tick a frame, would look the same."
    };
    Outcome::Found(Mistake {
        kind: Kind::FrameLocked,
        frames,
        evidence: format!(
            "Every frame ran {} of {}, however long it was. So speed follows the frame rate: at {} fps it was {}.{caveat}",
            count(ticks, "tick"),
            duration(game.step()),
            number(fps),
            percent(speed)
        ),
        remedy: format!("Run as many ticks as the clock calls for: {ACCUMULATOR_LOOP}."),
    })
}

/// Whether the number of ticks ever differs between frames, or their length does.
fn ticks_vary(suspect: &Suspect) -> bool {
    let mut pauses = Pauses::new(suspect.game.step());
    let mut counts = suspect.indices().filter_map(|index| pauses.ticks(&suspect.trace.frames, index));
    let first = counts.next();
    !suspect.game.stepping.leaves_time_over() || counts.any(|ticks| Some(ticks) != first)
}

/// `accumulator = 0` after a tick is the same as `clamp:1`.
fn empties_accumulator(policy: &Policy) -> bool {
    policy.rule().overload() == Overload::Clamp(1) && policy.rule().filters().is_empty()
}

/// Whether the ticks fit both a loop that loses its remainder and one that keeps it.
fn is_remainder_in_doubt(game: &GameLoop) -> bool {
    let keeps_it = |policy: &Policy| matches!(policy.rule().overload(), Overload::Drop(_) | Overload::Carry(_));
    let fitting = || std::iter::once(&game.policy).chain(&game.rivals);
    let has_met_limit = game.stepping == Stepping::Accumulator && game.reached_limit;
    has_met_limit && fitting().any(empties_accumulator) && fitting().any(keeps_it)
}

pub fn loses_remainder(suspect: &Suspect) -> bool {
    let game = suspect.game;
    match game.stepping {
        Stepping::Accumulator => {
            game.reached_limit && empties_accumulator(&game.policy) && !is_remainder_in_doubt(game)
        }
        Stepping::UnknownRule => starts_afresh_after_each_burst(suspect),
        _ => false,
    }
}

pub fn lost_remainder(suspect: &Suspect) -> Outcome {
    if is_remainder_in_doubt(suspect.game) {
        return Outcome::Unchecked("Record at a frame rate above the tick rate.");
    }
    if !loses_remainder(suspect) {
        return if ticks_vary(suspect) { Outcome::Absent } else { Outcome::Unchecked(RECORD_UNEVEN_FRAMES) };
    }
    let mut cursor = Cursor::new(suspect.trace, suspect.lane);
    let lossy = cursor.frames(suspect.trace).filter(|frame| frame.dropped > 0);
    let frames = lossy.map(|frame| (frame.index, frame.dropped)).collect();
    let totals = cursor.totals();
    Outcome::Found(Mistake {
        kind: Kind::LostRemainder,
        frames,
        evidence: format!(
            "After each tick the game waited a whole step again, whatever was left over. It lost {} and ran at {} speed.",
            duration(totals.dropped),
            percent(totals.speed().unwrap_or(0.0))
        ),
        remedy: "Keep the remainder: `accumulator = accumulator - STEP` inside a `while`, not `accumulator = 0`."
            .into(),
    })
}

/// The loop that runs every tick that is due and then empties its accumulator, which no policy spells.
fn starts_afresh_after_each_burst(suspect: &Suspect) -> bool {
    let (frames, step) = (&suspect.trace.frames, suspect.game.step());
    let mut pauses = Pauses::new(step);
    let (mut banked, mut all, mut wrong) = (0, 0, 0);
    for index in suspect.indices() {
        let Some(ticks) = pauses.ticks(frames, index) else { continue };
        banked += frames.dt(index);
        all += 1;
        wrong += usize::from(banked / step != ticks as Nanos);
        if ticks > 0 {
            banked = 0;
        }
    }
    // A few frames may have met a limit. Where frames divide the step, any rule nearly fits, so this must fit far better.
    let share = wrong as f64 / f64::from(all);
    share <= 0.02 && 3.0 * share < 1.0 - suspect.game.matched
}

pub fn policy_differs(suspect: &Suspect) -> Outcome {
    let game = suspect.game;
    let Some(declared) = &game.contradicted else {
        return if game.is_declared {
            Outcome::Absent
        } else {
            Outcome::Unchecked("Declare the policy that the game is meant to have.")
        };
    };
    let mut follower = Follower::new(declared);
    let mut frames =
        suspect.frames_with(|frame| (follower.follow(frame.dt, frame.ticks).contradiction > 0).then_some(0));
    let difference = if frames.is_empty() {
        frames = suspect.frames_with(|frame| (frame.ticks > 0).then_some(0));
        "the game's steps have another length".to_owned()
    } else {
        format!("in {} the game ran other ticks", count(frames.len() as u64, "frame"))
    };
    let (fitted, advice) = match game.spelling() {
        Some(policy) => (format!("Its ticks follow {policy}."), format!("declare \"{policy}\"")),
        None => ("Its ticks follow no policy.".to_owned(), "declare nothing".to_owned()),
    };
    Outcome::Found(Mistake {
        kind: Kind::PolicyDiffers,
        frames,
        evidence: format!("The trace declares {declared}, but {difference}. {fitted}"),
        remedy: format!("If the declaration is what you meant, mend the loop's step or limit; otherwise {advice}."),
    })
}
