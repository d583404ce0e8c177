use proptest::prelude::*;

use super::{
    histograms::{Bins, tick_bins},
    *,
};
use crate::{
    lanes::{Overrides, Plan, Simulated, SourceFrame},
    testing::seeded,
    timestep::MILLISECOND,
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

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn loading_in_bulk_gives_what_recording_each_value_gives(
        values in prop::collection::vec((-9..9_i64, 0..53_u32, -1..=1_i64), 1..600),
        is_small: bool,
    ) {
        let values = values.iter().map(|&(digit, power, off)| (digit << if is_small { power % 47 } else { power }) + off);
        let mut singly = Distribution::default();
        values.clone().for_each(|value| singly.record(value));
        let in_bulk: Distribution = values.collect();
        prop_assert_eq!(in_bulk.values().collect::<Vec<_>>(), singly.values().collect::<Vec<_>>());
        prop_assert_eq!(in_bulk.brief(), singly.brief());
    }

    #[test]
    fn quantiles_are_within_a_thousandth_of_the_nearest_rank(mut values in prop::collection::vec(prop_oneof![-1_000_000_000..1_000_000_000_i64, -9..5000_i64], 1..200)) {
        let distribution: Distribution = values.iter().copied().collect();
        values.sort_unstable();
        for percent in [1, 50, 90, 99, 100] {
            let exact = values[(values.len() * percent).div_ceil(100) - 1];
            prop_assert!((distribution.quantile(percent as f64 / 100.0).unwrap() - exact).abs() <= exact.abs() / 1000);
        }
        prop_assert_eq!(Bins::new(&distribution, (0, 1000), 7).counts.iter().sum::<u64>(), values.len() as u64);
    }

    #[test]
    fn counting_in_bulk_gives_what_counting_one_by_one_gives(
        repeats in prop::collection::vec((any::<i64>(), 2..64_u32, prop_oneof![1..3_usize, 1..600_usize]), 0..30),
    ) {
        let values = repeats.iter().flat_map(|&(bits, shift, count)| std::iter::repeat_n(bits >> shift, count));
        let in_bulk: Distribution = values.clone().collect();
        let mut one_by_one = Distribution::default();
        values.for_each(|value| one_by_one.record(value));
        prop_assert!(in_bulk.values().eq(one_by_one.values()));
        prop_assert_eq!((in_bulk.mean(), in_bulk.range()), (one_by_one.mean(), one_by_one.range()));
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
