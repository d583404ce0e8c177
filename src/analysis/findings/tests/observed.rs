//! Findings on a game whose ticks were recorded.

use super::*;
use crate::{
    analysis::{
        findings::{Basis, Cause::*},
        gate::Gate,
        mistakes::Kind,
        test_game::{Camera, Limit, Path, TestGame},
    },
    timestep::Presentation,
    trace::Column::{self, DrawnX, DrawnY, PreviousX, PreviousY, X, Y},
};

fn calm_game() -> TestGame {
    TestGame { hitch: 0.0, ..TestGame::default() }
}

#[test]
fn a_sound_loop_with_calm_frames_has_no_finding() {
    for (rate, fps) in [(50.0, 144.0), (60.0, 60.0), (30.0, 60.0), (120.0, 60.0), (64.0, 240.0)] {
        for (path, rounds) in [(Path::Circle, false), (Path::Line, true), (Path::Messy, false), (Path::Messy, true)] {
            let game = TestGame { rate, fps: Some(fps), path, rounds, camera: Camera::Locked, ..calm_game() };
            assert_eq!(causes(&analyse(&game.record(), &[])), [], "{game:?}");
        }
    }
}

#[test]
fn a_mistake_claims_what_it_explains_and_is_the_only_finding() {
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::PolicyDiffers) {
        let game = TestGame { mistake: Some(kind), camera: Camera::Locked, ..calm_game() };
        assert_eq!(only(&analyse(&game.record(), &[]), kind.into()).basis, Basis::Measured);
    }
}

#[test]
fn a_raw_games_judder_is_measured() {
    let analysis = analyse(&TestGame { presentation: Presentation::Raw, ..calm_game() }.record(), &[]);
    assert_says(&only(&analysis, RateMismatch).summary, "motion was off");
}

#[test]
fn ticks_that_grow_dearer_use_up_their_budget_and_then_spiral() {
    let game =
        |cost| TestGame { tick_cost: (0.001, cost), fps: Some(50.0), limit: Limit::Drop(5), ..calm_game() }.record();
    assert_eq!(causes(&analyse(&game(0.010), &[])), []);
    let tight = analyse(&game(0.017), &[]);
    only(&tight, TickBudget);
    let course = &tight.tick_cost_course;
    assert!(course[0].mean_ms < 1.5 && course[course.len() - 1].mean_ms > 16.0);
    let found = causes(&analyse(&game(0.030), &[]));
    assert!(found[0] == Spiral && !found.contains(&Hitch) && !found.contains(&Slowdown), "{found:?}");
}

#[test]
fn a_what_if_beside_the_game_gives_no_finding_about_it_and_trips_no_gate() {
    let analysis = analyse(&calm_game().record(), &["clamp:1@50"]);
    assert_eq!(causes(&analysis), []);
    assert_says(&analysis.account.what_ifs[0].summary, "would run");
    for gate in ["speed<95%", "slow-motion>0", "load>50%", "tick_cost.p95>1ms"] {
        assert_eq!(gate.parse::<Gate>().unwrap().breaches(&analysis).unwrap(), [""; 0]);
    }
}

#[test]
fn motion_that_no_known_mistake_explains_is_unexplained() {
    let mut trace = TestGame { path: Path::Line, ..calm_game() }.record();
    let mut random = fastrand::Rng::with_seed(3);
    for index in 0..trace.frames.len() {
        let amount = random.f64();
        for (drawn, previous, current) in [(DrawnX, PreviousX, X), (DrawnY, PreviousY, Y)] {
            if let Some((from, to)) = trace.frames.get(previous, index).zip(trace.frames.get(current, index)) {
                trace.frames.set(drawn, index, from + (to - from) * amount);
            }
        }
    }
    only(&analyse(&trace, &[]), Unexplained);
}

/// A server that ticks at 50 Hz and logs no more than its ticks, each of which advances so much game time.
fn server(step_ms: f64) -> Trace {
    let mut trace = pattern(&[20.0], 600);
    for index in 0..600 {
        for (column, value) in [(Column::Ticks, 1.0), (Column::Simulated, step_ms * 1e6), (Column::TickWork, 3e5)] {
            trace.frames.set(column, index, value);
        }
    }
    trace
}

#[test]
fn timed_ticks_alone_are_enough_to_clear_the_tick_budget() {
    let analysis = analyse(&server(20.0), &[]);
    assert!(analysis.account.cleared().any(|cause| cause == TickBudget));
}

#[test]
fn a_game_that_outruns_the_clock_is_not_told_about_a_filter_that_it_lacks() {
    let analysis = analyse(&server(40.0), &[]);
    assert!(!causes(&analysis).is_empty() && !causes(&analysis).contains(&RateMismatch));
}

#[test]
fn a_blend_that_is_wrong_in_only_a_part_of_the_run_is_not_cleared() {
    let mut trace = calm_game().record();
    let reversed = TestGame { mistake: Some(Kind::ReversedBlend), ..calm_game() }.record();
    let (first, end) = (trace.frames.len() * 7 / 8, trace.frames.len());
    for (index, column) in (first..end).flat_map(|index| [(index, DrawnX), (index, DrawnY)]) {
        trace.frames.set(column, index, reversed.frames.get(column, index).unwrap());
    }
    let whole = analyse(&trace, &[]);
    only(&whole, Unexplained);
    assert_says(whole.account.lack(ReversedBlend).unwrap(), "--from");

    trace.cut(trace.frames.time(first), i64::MAX).unwrap();
    assert!(causes(&analyse(&trace, &[])).contains(&ReversedBlend));
}
