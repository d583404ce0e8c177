use proptest::prelude::*;

use super::{
    histograms::{Bins, tick_bins},
    tune::{Goal, TuneError, Tuning},
    *,
};
use crate::{
    lanes::{Overrides, Plan, Simulated, SourceFrame},
    testing::seeded,
    timestep::{MILLISECOND, Presentation, Rate},
    trace::{Basis, Column, OutputBasis, Trace, synth},
};

fn plan_for(trace: &Trace, policy: &str, cost_ms: i64) -> Plan {
    let policies = vec![policy.parse().unwrap()];
    plan(trace, &Overrides { policies, tick_cost: Some(cost_ms * MILLISECOND), ..Overrides::default() })
}

fn analyse(recipe: &str, policy: &str, cost_ms: i64) -> Analysis {
    let trace = synth::generate(recipe).unwrap();
    Analysis::new(&trace, &plan_for(&trace, policy, cost_ms), |_| {})
}

fn tuned(recipe: &str, policy: &str, cost_ms: i64, goal: &Goal) -> Result<Tuning, TuneError> {
    let trace = synth::generate(recipe).unwrap();
    tune::tune(&trace, &plan_for(&trace, policy, cost_ms), goal, |_| {})
}

const ANY: Goal = Goal { max_delay: None, tick_rates: Vec::new() };

#[test]
fn with_19_ms_ticks_unbounded_spirals_and_a_clamp_settles_at_10_fps() {
    let clamped = &analyse("60hz,for=120s", "clamp:5", 19).lanes[0];
    assert!((clamped.fps.unwrap() - 10.0).abs() < 0.1 && (clamped.speed.unwrap() - 0.833).abs() < 0.003);
    let unbounded = &analyse("60hz,for=120s", "unbounded", 19).lanes[0];
    assert!(unbounded.longest_frame_ms > 10_000.0 && unbounded.triggers == 0 && unbounded.dropped_ms == 0.0);
}

#[test]
fn presentation_delay_is_state_age_plus_tick_work_plus_output() {
    let basis = Basis { output: OutputBasis::WriteTime, ..Basis::default() };
    let mut trace = Trace { frames: [20 * MILLISECOND; 10].into_iter().collect(), basis, ..Trace::default() };
    (0..10).for_each(|index| trace.frames.set(Column::Output, index, 7e6));
    let lane = &Analysis::new(&trace, &plan_for(&trace, "drop:8@100", 3), |_| {}).lanes[0];
    assert!((lane.presentation_delay_ms.unwrap().max - (10.0 + 2.0 * 3.0 + 7.0)).abs() < 1e-9);
}

#[test]
fn against_frame_starts_interpolation_has_no_error_and_raw_has() {
    let error = |policy| analyse("144hz", policy, 0).lanes[0].animation_error_ms.unwrap();
    assert!(error("clamp:5").max < 1e-5);
    assert!((error("clamp:5/raw").max - (1000.0 / 60.0 - 1000.0 / 144.0)).abs() < 1e-3);
}

#[test]
fn tune_mends_a_noisy_clock_and_leaves_a_good_policy_alone() {
    let noisy = tuned("60hz,jitter=1ms,for=30s", "clamp:5", 0, &ANY).unwrap();
    let error = |lane: &LaneSummary| lane.animation_error_ms.unwrap().mean;
    assert!(!noisy.keep_current && error(&noisy.recommended) < error(&noisy.current) / 2.0);
    assert_eq!(noisy.recommended.subject.policy.presentation, Presentation::Interpolate);
    assert!(tuned("144hz", "clamp:5", 0, &ANY).unwrap().keep_current);
}

#[test]
fn tune_never_recommends_an_unbounded_policy() {
    let tuning = tuned("144hz", "unbounded", 0, &ANY).unwrap();
    assert_eq!(tuning.recommended.subject.policy.short_name(), "drop:8");
}

#[test]
fn tune_stays_within_the_delay_or_says_that_nothing_does() {
    let goal = |millis| Goal { max_delay: Some(millis * MILLISECOND), ..ANY };
    let tuning = tuned("144hz,jitter=1ms", "clamp:5", 0, &goal(12)).unwrap();
    assert!(tuning.recommended.presentation_delay_ms.unwrap().p99 <= 12.0);
    assert!(matches!(tuned("60hz", "clamp:5", 5, &goal(1)), Err(TuneError::DelayOutOfReach(_))));
}

#[test]
fn tune_lowers_the_tick_rate_when_ticks_cost_too_much_and_it_may() {
    let goal = Goal { tick_rates: vec![Rate::hz(30), Rate::hz(60)], ..ANY };
    assert_eq!(tuned("60hz", "clamp:5", 19, &goal).unwrap().recommended.subject.policy.rate, Rate::hz(30));
}

#[test]
fn tune_is_not_lured_by_a_smeared_stall_a_lucky_phase_or_a_deeper_spiral() {
    let pick = |recipe, cost, goal: &Goal| tuned(recipe, "clamp:5", cost, goal).unwrap().recommended;
    assert_eq!(pick("60hz,hitch=1s/20s,for=60s", 0, &ANY).subject.policy.short_name(), "drop:15");
    let hurried = Goal { max_delay: Some(10 * MILLISECOND), ..ANY };
    assert_ne!(pick("60hz", 0, &hurried).subject.policy.short_name(), "drop:8/raw");
    assert!(pick("60hz", 19, &ANY).fps.unwrap() >= 10.0);
    assert_eq!(pick("144hz", 0, &Goal { tick_rates: vec![Rate::hz(30)], ..ANY }).subject.policy.rate, Rate::hz(30));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn quantiles_are_within_a_thousandth_of_the_nearest_rank(mut values in prop::collection::vec(prop_oneof![-1_000_000_000..1_000_000_000_i64, -9..5000_i64], 1..200)) {
        let distribution: Distribution = values.iter().copied().collect();
let mut one_by_one = Distribution::default();
        for &value in &values {
            one_by_one.record(value);
        }
        prop_assert!(distribution.values().eq(one_by_one.values()));
        values.sort_unstable();
        for percent in [1, 50, 90, 99, 100] {
            let exact = values[(values.len() * percent).div_ceil(100) - 1];
            prop_assert!((distribution.quantile(percent as f64 / 100.0).unwrap() - exact).abs() <= exact.abs() / 1000);
        }
        prop_assert_eq!(Bins::new(&distribution, (0, 1000), 7).counts.iter().sum::<u64>(), values.len() as u64);
    }

    #[test]
    fn every_frame_lands_in_a_tick_bin(frames in prop::collection::vec(0..20_000_i64, 1..50), slots in 1..12_usize) {
        let (mut lane, mut tally) = (Simulated::new(&"unbounded".parse().unwrap()), <Tally>::default());
        for millis in &frames {
            tally.record(&lane.offer(SourceFrame { index: 0, time: 0, dt: millis * MILLISECOND, display: None, output: None }).unwrap());
        }
        let bins = tick_bins(&tally, tally.largest_burst(), slots);
        prop_assert!(bins.len() <= slots);
        prop_assert_eq!(bins.iter().map(|(_, frames)| frames).sum::<u64>(), frames.len() as u64);
    }
}
