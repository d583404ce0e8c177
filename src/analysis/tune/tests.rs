use std::assert_matches;

use super::*;
use crate::{
    analysis::{
        plan,
        test_game::{Limit, TestGame},
    },
    lanes::Overrides,
    scene::check,
    timestep::{MILLISECOND, PRESETS, Presentation},
    trace::{Column, import, synth},
};

const ANY: Goal = Goal { max_delay: None, tick_rates: Vec::new() };

/// An empty `policy` gives none.
fn tuned(trace: &Trace, policy: &str, cost_ms: i64, goal: &Goal) -> Result<Tuning, TuneError> {
    let policies = policy.parse().into_iter().collect();
    let overrides = Overrides { policies, tick_cost: Some(cost_ms * MILLISECOND), ..Overrides::default() };
    tune(trace, &plan(trace, &overrides), goal, |_| {})
}

fn generated(recipe: &str, policy: &str) -> Tuning {
    tuned(&synth::generate(recipe).unwrap(), policy, 0, &ANY).unwrap()
}

fn case(name: &str) -> Tuning {
    let bytes = std::fs::read(format!("{}/tests/data/cases/findings/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap();
    tuned(&import::read(bytes.as_slice(), &import::Options::default()).unwrap(), "", 0, &ANY).unwrap()
}

fn pick(tuning: &Tuning) -> String {
    tuning.recommended.subject.policy.short_name()
}

#[test]
fn a_policy_changes_only_for_a_gain_that_can_be_seen() {
    for (recipe, policy) in [
        ("144hz", "clamp:5"),
        ("60hz,jitter=0.5ms", "clamp:5"),
        ("60hz,hitch=1s/20s,for=60s", "drop:8"),
        ("60hz", "godot-interp"),
    ] {
        assert!(generated(recipe, policy).keep_current, "{recipe} under {policy}");
    }
    assert_eq!(pick(&generated("75hz", "clamp:5/raw")), "clamp:5");
    let noisy = generated("60hz,jitter=4ms,for=30s", "clamp:5");
    let error = |lane: &LaneSummary| lane.animation_error_ms.unwrap().mean;
    assert!(error(&noisy.recommended) < error(&noisy.current.unwrap()) - 1.0);
    assert!(pick(&case("noisy-clock")).contains("mean"));
}

#[test]
fn the_table_shows_the_smoother_policy_that_was_passed_over() {
    let tuning = generated("60hz,jitter=0.5ms", "clamp:5");
    let errors = tuning.candidates.iter().map(|lane| lane.animation_error_ms.unwrap().mean);
    assert!(errors.fold(f64::MAX, f64::min) < tuning.recommended.animation_error_ms.unwrap().mean / 2.0);
}

#[test]
fn an_unbounded_policy_is_never_kept() {
    assert_eq!(pick(&generated("144hz", "unbounded")), "drop:8");
}

#[test]
fn an_unknown_policy_is_not_called_the_current_one() {
    let tuning = case("love-undeclared");
    assert!(tuning.current.is_none() && !tuning.keep_current && tuning.reason.contains("unknown"));
}

#[test]
fn the_pick_stays_within_the_delay_or_nothing_does() {
    let trace = synth::generate("144hz,jitter=1ms").unwrap();
    let goal = |millis| Goal { max_delay: Some(millis * MILLISECOND), ..ANY };
    let hurried = tuned(&trace, "clamp:5", 0, &goal(12)).unwrap().recommended;
    assert!(hurried.presentation_delay_ms.unwrap().p99 <= 12.0);
    assert_eq!(hurried.subject.policy.presentation(), Presentation::Extrapolate);
    assert_matches!(tuned(&trace, "clamp:5", 5, &goal(1)), Err(TuneError::DelayOutOfReach(_)));
}

#[test]
fn a_limit_that_keeps_being_hit_is_raised_only_if_ticks_are_known_to_be_cheap() {
    // The frame after each hitch is short, so its ticks were quick.
    assert_eq!(pick(&generated("60hz,hitch=240ms/2s", "clamp:5")), "drop:15");
    assert_eq!(pick(&generated("60hz,hitch=300ms/2s", "clamp:5")), "drop:15");
    assert_eq!(generated("8hz", "drop:3").recommended.largest_burst, 3);
    assert_eq!(generated("8hz", "").recommended.largest_burst, 3);
    assert_eq!(pick(&tuned(&synth::generate("8hz").unwrap(), "drop:3", 1, &ANY).unwrap()), "drop:8");
}

#[test]
fn where_ticks_cost_more_than_their_step_no_limit_helps_and_a_rate_is_offered() {
    let heavy = TestGame { rate: 60.0, limit: Limit::Drop(3), tick_cost: (0.02, 0.02), ..TestGame::default() };
    let given = tuned(&synth::generate("60hz").unwrap(), "drop:3", 20, &ANY).unwrap();
    for tuning in [case("love-heavy"), tuned(&heavy.record(), "", 0, &ANY).unwrap(), given] {
        assert!(tuning.reason.contains("no limit helps") && tuning.recommended.largest_burst <= 3, "{tuning:?}");
        assert_eq!((tuning.fitting_tick_rate, tuning.recommended.subject.policy.rate()), (Some(30.0), Rate::hz(30)));
    }
    let held = tuned(&heavy.record(), "", 0, &Goal { tick_rates: vec![Rate::hz(60)], ..ANY }).unwrap();
    assert!(held.recommended.fps >= held.current.unwrap().fps.map(|fps| 0.95 * fps));
}

#[test]
fn a_few_loading_ticks_do_not_lower_the_tick_rate() {
    let mut trace = TestGame::default().record();
    for index in (1..trace.frames.len()).filter(|&index| trace.frames.dt(index) > 100 * MILLISECOND).collect::<Vec<_>>()
    {
        trace.frames.set(Column::TickWork, index, 1e8);
    }
    assert_eq!(tuned(&trace, "", 0, &ANY).unwrap().fitting_tick_rate, None);
}

#[test]
fn an_engines_user_is_offered_only_its_settings() {
    let tuning = generated("60hz", "unity");
    assert_eq!(pick(&tuning), "unity/interpolate");
    assert!(tuning.settings.iter().any(|setting| setting.to_string().starts_with("Rigidbody.interpolation")));
}

#[track_caller]
fn assert_check_passes(tuning: &Tuning, case: &str) {
    // By its spelling, which is what the user hands to `check`.
    let policy: Policy = tuning.recommended.subject.policy.to_string().parse().unwrap();
    assert!(check::run(&policy).iter().all(|check| check.passed), "{policy} for {case}");
}

#[test]
fn check_passes_whatever_is_recommended_or_kept() {
    let own = ["", "unbounded@50", "clamp:5/raw", "drop:1", "drop:3@240", "clamp:1", "variable", "carry:2@30"];
    let odd = ["nearest+drop:8", "max-dt:6s", "reset:7@240", "budget:8ms", "mainloop@30", "godot@500"];
    for policy in own.into_iter().chain(odd).chain(PRESETS.iter().map(|preset| preset.name)) {
        for recipe in ["60hz,for=2s", "142hz,jitter=0.1ms,hitch=300ms/1s,for=4s", "8hz"] {
            assert_check_passes(&generated(recipe, policy), &format!("{policy} on {recipe}"));
        }
    }
}

#[test]
fn check_passes_the_recommendation_for_an_observed_game() {
    for (limit, presentation) in [(Limit::Drop(1), Presentation::Interpolate), (Limit::Drop(4), Presentation::Raw)] {
        for cost in [0.001, 0.015, 0.02] {
            let game = TestGame { rate: 60.0, fps: Some(60.0), tick_cost: (cost, cost), ..TestGame::default() };
            let game = TestGame { limit, presentation, ..game };
            assert_check_passes(&tuned(&game.record(), "", 0, &ANY).unwrap(), &format!("{game:?}"));
        }
    }
}

#[test]
fn raw_drawing_is_not_kept_even_where_the_rates_agree() {
    let tuning = generated("60hz", "godot");
    assert_eq!(pick(&tuning), "godot-interp");
    assert!(tuning.reason.contains("draws raw"), "{}", tuning.reason);
}

#[test]
fn an_engine_that_cannot_interpolate_is_told_how_to_run_a_loop_that_does() {
    let tuning = generated("60hz", "monogame");
    assert_eq!(pick(&tuning), "drop:8");
    assert!(tuning.settings.is_empty() && tuning.notes[0].contains("IsFixedTimeStep"), "{tuning:?}");
}

#[test]
fn a_limit_that_is_too_low_and_must_not_be_raised_gets_a_lower_tick_rate() {
    let trace = synth::generate("50hz").unwrap();
    let tuning = tuned(&trace, "drop:1", 0, &ANY).unwrap();
    assert_eq!(pick(&tuning), "drop:1@40");
    assert!(tuning.notes[0].contains("--tick-cost"), "{:?}", tuning.notes);
    assert_eq!(pick(&tuned(&trace, "drop:1", 1, &ANY).unwrap()), "drop:8");
    let held = Goal { tick_rates: vec![Rate::hz(60)], ..ANY };
    assert_matches!(tuned(&trace, "drop:1", 0, &held), Err(TuneError::LimitTooLow));
}
