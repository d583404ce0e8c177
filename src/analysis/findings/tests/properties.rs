//! The rules of the account, on seeded traces.

use proptest::prelude::*;

use super::*;
use crate::{analysis::words::percent, testing::seeded};

const POLICIES: [&str; 12] = [
    "clamp:5",
    "clamp:1",
    "drop:2/raw",
    "drop:8@50",
    "carry:3",
    "unbounded/raw",
    "mean:4+drop:4",
    "godot",
    "bullet",
    "ebiten",
    "glaiel",
    "monogame",
];

/// Ten seconds or so at some rate, with noise too small to see.
fn calm() -> impl Strategy<Value = Vec<f64>> {
    (20.0..500.0_f64, 0.0..0.9_f64, any::<u64>()).prop_map(|(fps, noise, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..600).map(|_| 1000.0 / fps + noise * (2.0 * random.f64() - 1.0)).collect()
    })
}

/// Adds time to every so many frames of a stretch.
#[derive(Debug, Clone)]
struct Damage {
    start: usize,
    length: usize,
    every: usize,
    millis: f64,
}

fn damage() -> impl Strategy<Value = Damage> {
    (10..590_usize, prop_oneof![1..20_usize, 1..250_usize], 1..12_usize, prop_oneof![0.0..40.0, 0.0..400.0])
        .prop_map(|(start, length, every, millis)| Damage { start, length, every, millis })
}

fn damaged(mut lengths: Vec<f64>, damages: &[Damage]) -> Vec<f64> {
    for damage in damages {
        for length in lengths.iter_mut().skip(damage.start).take(damage.length).step_by(damage.every) {
            *length += damage.millis;
        }
    }
    lengths
}

fn policy() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&POLICIES[..])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_calm_trace_at_any_rate_has_no_finding(lengths in calm()) {
        prop_assert_eq!(causes(&analyse(&frames(lengths), &["drop:8"])), []);
    }

    #[test]
    fn a_visibly_long_frame_always_has_a_finding(lengths in calm(), damages in prop::collection::vec(damage(), 1..4)) {
        let usual = lengths[0] + 1.0;
        prop_assume!(damages.iter().any(|damage| damage.millis >= 12.0 && damage.millis >= 0.7 * usual));
        prop_assert_ne!(causes(&analyse(&frames(damaged(lengths, &damages)), &[])), []);
    }

    #[test]
    fn visible_lost_time_or_error_always_has_a_finding(
        lengths in calm(), damages in prop::collection::vec(damage(), 0..3), policy in policy(), cost in prop_oneof![Just(0), 0..25_i64],
    ) {
        let analysis = analyse_at_cost(&frames(damaged(lengths, &damages)), &[policy], cost);
        let lane = &analysis.lanes[0];
        let is_slow = lane.dropped_ms.abs() > (0.02 * analysis.frames.total_ms).max(150.0);
        let is_rough = lane.animation_error_ms.is_some_and(|error| error.p90 > 3.1);
        prop_assert!(!(is_slow || is_rough) || !causes(&analysis).is_empty(), "{:?} {:?}", lane.speed, lane.animation_error_ms);
    }

    #[test]
    fn a_findings_figures_are_the_lanes_and_never_exceed_the_trace(
        lengths in calm(), damages in prop::collection::vec(damage(), 0..4), policy in policy(), cost in prop_oneof![Just(0), 0..25_i64],
    ) {
        let analysis = analyse_at_cost(&frames(damaged(lengths, &damages)), &[policy], cost);
        let speed = percent(analysis.lanes[0].speed.unwrap()) + " speed";
        for finding in &analysis.account.findings {
            let is_behind_the_limit = finding.cause == Cause::RateMismatch && analysis.account.has(Cause::SlowMotion);
            prop_assert!(finding.impact_ms > 0.0 || is_behind_the_limit, "{finding:?}");
            prop_assert!(finding.impact_ms <= analysis.frames.total_ms, "{finding:?}");
            prop_assert!((1..=600).contains(&finding.frame_count) && finding.frames.is_sorted() && finding.worst_frame < 600);
            prop_assert!(!finding.summary.contains("% speed") || finding.summary.contains(&speed));
        }
        let slow_frames = analysis.account.findings.iter().filter(|finding| finding.policy.is_none());
        prop_assert!(slow_frames.map(|finding| finding.impact_ms).sum::<f64>() <= analysis.frames.total_ms);
    }

    #[test]
    fn making_a_trace_worse_never_clears_it(lengths in calm(), damage in damage(), factor in 1.0..4.0_f64, more in 0..100_usize) {
        let worse = Damage { millis: damage.millis * factor, length: damage.length + more, ..damage.clone() };
        let [before, after] = [damage, worse].map(|damage| causes(&analyse(&frames(damaged(lengths.clone(), &[damage])), &[])));
        prop_assert!(before.is_empty() || !after.is_empty(), "{before:?} was cleared");
    }

    #[test]
    fn no_frames_are_too_odd_to_analyse(lengths in prop::collection::vec(prop_oneof![Just(0.0), 0.0..50.0, 0.0..8e7], 1..60), policy in policy()) {
        let analysis = analyse(&frames(lengths), &[policy]);
        prop_assert!(analysis.account.findings.iter().all(|finding| finding.impact_ms <= analysis.frames.total_ms));
    }
}
