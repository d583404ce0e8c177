use super::{Kind, diagnose};
use crate::{
    analysis::{
        plan,
        test_game::{Camera, Limit, Path, TestGame},
    },
    lanes::{Cursor, LaneFrame, Overrides},
    timestep::{MILLISECOND, Presentation, SECOND},
    trace::{Column, Trace},
};

fn found_in(trace: &Trace) -> Vec<Kind> {
    diagnose(trace, &plan(trace, &Overrides::default())).mistakes.iter().map(|mistake| mistake.kind).collect()
}

/// Common rates and limits, with noise and hitches.
fn any_game(seed: u64) -> TestGame {
    let mut random = fastrand::Rng::with_seed(seed);
    let limits = [Limit::Drop(4), Limit::Drop(8), Limit::Clamp(5), Limit::Clamp(8), Limit::MaxDt(0.1), Limit::Carry(5)];
    TestGame {
        rate: random.choice([30.0, 50.0, 60.0, 60.0, 64.0, 100.0, 120.0]).unwrap(),
        fps: random
            .choice([Some(30.0), Some(59.94), Some(60.0), Some(75.0), Some(120.0), Some(144.0), Some(240.0), None])
            .unwrap(),
        limit: random.choice(limits).unwrap(),
        jitter: random.choice([0.00005, 0.0003, 0.001]).unwrap(),
        hitch: 0.3,
        speed: random.choice([200.0, 400.0, 900.0]).unwrap(),
        path: random.choice([Path::Line, Path::Circle, Path::Messy]).unwrap(),
        camera: random.choice([Camera::Still, Camera::Locked, Camera::Easing]).unwrap(),
        rounds: random.u8(..3) == 0,
        draw_cost: 0.002,
        seed,
        ..TestGame::default()
    }
}

#[test]
fn each_mistake_is_named_in_at_least_95_of_100_games_and_no_other_is() {
    let mut problems = Vec::new();
    for kind in Kind::ALL {
        let mut missed = 0;
        for seed in 0..100 {
            let game = TestGame { mistake: Some(kind), ..any_game(seed) };
            let found = found_in(&game.record());
            missed += u32::from(!found.contains(&kind));
            problems.extend(found.iter().any(|&other| other != kind).then(|| format!("{found:?} in {kind:?} {seed}")));
        }
        problems.extend((missed > 5).then(|| format!("{kind:?} was missed {missed} times")));
    }
    assert_eq!(problems, [""; 0]);
}

#[test]
fn a_sound_loop_is_never_accused_and_its_blend_is_nearly_always_told() {
    let mut untold = Vec::new();
    for seed in 0..600 {
        let presentation = Presentation::ALL[seed as usize % 3];
        let game = TestGame { presentation, hitch: if seed % 4 == 0 { 0.0 } else { 0.3 }, ..any_game(seed) };
        let mut trace = game.record();
        // A cut hides the phase.
        trace.cut(if seed % 5 == 0 { 2 * SECOND } else { 0 }, i64::MAX).unwrap();
        assert_eq!(found_in(&trace), [], "{game:?}");

        let lane = &plan(&trace, &Overrides::default()).segments(trace.frames.len())[0].lanes[0];
        if lane.subject.presentation() != Some(presentation) {
            untold.push(seed);
        } else if presentation != Presentation::Raw && !matches!(game.limit, Limit::Carry(_)) {
            let is_jolt = |frame: &LaneFrame| frame.trigger.is_none() && frame.error > Some(MILLISECOND);
            assert!(Cursor::new(&trace, lane).frames(&trace).filter(is_jolt).count() <= 1, "{game:?}");
        }
    }
    // Where the rates agree and alpha stays near 0, extrapolating and drawing raw differ by less than a pixel.
    assert!(untold.len() <= 3, "{untold:?}");
}

#[test]
fn a_sound_loop_that_smooths_its_delta_scales_time_or_changes_rate_is_not_accused() {
    for seed in 0..40 {
        let usual = any_game(seed);
        let matched = TestGame { rate: 60.0, fps: Some(60.0), hitch: 0.0, jitter: 0.0002, ..usual.clone() };
        for game in [usual, matched] {
            for game in [
                TestGame { smoothing: 4, ..game.clone() },
                TestGame { smoothing: 10, ..game.clone() },
                TestGame { time_scale: 0.3, ..game.clone() },
                TestGame { time_scale: 0.5, ..game.clone() },
                TestGame { later_rate: Some(game.rate / 2.0), ..game },
            ] {
                assert_eq!(found_in(&game.record()), [], "{game:?}");
            }
        }
    }
}

#[test]
fn a_variable_step_is_named_although_it_is_smoothed_and_nearly_steady() {
    let game = TestGame { mistake: Some(Kind::VariableStep), smoothing: 10, jitter: 0.0, ..TestGame::default() };
    assert_eq!(found_in(&game.record()), [Kind::VariableStep]);
}

#[test]
fn substeps_hide_neither_a_variable_step_nor_a_locked_one() {
    for kind in [Kind::VariableStep, Kind::FrameLocked] {
        let mut trace = TestGame { mistake: Some(kind), ..TestGame::default() }.record();
        (0..trace.frames.len()).for_each(|index| trace.frames.set(Column::Ticks, index, 2.0));
        assert_eq!(found_in(&trace), [kind]);
    }
}

#[test]
fn what_a_trace_cannot_show_is_unchecked() {
    let unchecked = |trace: &Trace| -> Vec<Kind> {
        diagnose(trace, &plan(trace, &Overrides::default())).unchecked.iter().map(|(kind, _)| *kind).collect()
    };
    let whole = TestGame { declared: Some("drop:4"), ..TestGame::default() }.record();
    assert_eq!(unchecked(&whole), []);

    let mut ticks_only = Trace { frames: whole.frames.dts(0..whole.frames.len()).collect(), ..Trace::default() };
    assert_eq!(unchecked(&ticks_only), Kind::ALL);
    for column in [Column::Ticks, Column::Simulated] {
        (0..).zip(whole.frames.values(column)).for_each(|(index, value)| ticks_only.frames.set(column, index, value));
    }
    assert_eq!(unchecked(&ticks_only), Kind::ALL[3..]);
}
