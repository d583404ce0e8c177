//! Each cause, planted alone.

use super::*;
use crate::analysis::diff::{Diff, Trend};
use crate::{
    analysis::findings::{Basis, Cause::*, slow_frames},
    timestep::SECOND,
    trace::{Column, DisplayBasis, Event, OutputBasis, Setup, Vsync},
};

#[test]
fn each_planted_cause_is_found_and_nothing_else() {
    let cases: &[(&str, &str, i64, &[Cause])] = &[
        ("60hz,jitter=0.3ms", "clamp:5", 0, &[]),
        ("144hz,jitter=0.3ms,timer=1ms", "clamp:5", 0, &[]),
        ("30hz", "clamp:5/raw", 0, &[]),
        ("144hz", "clamp:50@1000/raw", 0, &[]),
        ("144hz", "clamp:5", 2, &[]),
        ("144hz,jitter=0.3ms", "variable", 0, &[]),
        ("59.94hz,for=60s", "glaiel", 0, &[]),
        ("60hz,jitter=2ms", "snap:60+mean:8+drop:8", 0, &[]),
        ("60hz,hitch=100ms/2s", "clamp:5", 0, &[Hitch]),
        ("60hz,hitch=500ms/2s", "carry:2", 0, &[Hitch]),
        ("60hz,hitch=100ms/2s", "clamp:5", 5, &[Hitch]),
        ("60hz,hitch=300ms/2s", "glaiel", 0, &[Hitch]),
        ("30hz,hitch=80ms/1s", "drop:8", 0, &[Hitch]),
        ("144hz,hitch=21ms/1s", "drop:8", 0, &[Hitch]),
        ("144hz,hitch=13.9ms/1s", "drop:8", 0, &[MissedRefresh]),
        ("75hz", "clamp:5/raw", 0, &[RateMismatch]),
        ("59.94hz,for=60s", "clamp:5/raw", 0, &[RateMismatch]),
        ("60hz", "bevy", 0, &[RateMismatch]),
        ("60hz,jitter=0.3ms", "clamp:5/raw", 0, &[BoundaryJitter]),
        ("10hz", "clamp:5", 0, &[SlowMotion]),
        ("10hz", "carry:2", 0, &[SlowMotion]),
        ("7hz", "godot", 0, &[SlowMotion, RateMismatch]),
        ("25hz", "drop:2/raw", 0, &[SlowMotion, RateMismatch]),
        ("20hz", "drop:2/raw", 0, &[SlowMotion]),
        ("50hz", "drop:1/raw", 0, &[SlowMotion]),
        ("60hz", "unbounded", 19, &[Spiral]),
        ("60hz", "clamp:5", 19, &[Spiral]),
        ("60hz", "clamp:5", 14, &[TickBudget]),
        ("144hz", "clamp:5", 8, &[UnevenPacing]),
        ("60hz,jitter=4ms", "clamp:5", 0, &[NoisyClock]),
        ("60hz,timer=15625us", "clamp:5", 0, &[NoisyClock]),
        ("75hz,hitch=100ms/4s", "clamp:5/raw", 0, &[RateMismatch, Hitch]),
    ];
    let wrong = cases.iter().filter_map(|&(recipe, policy, cost, expected)| {
        let found = causes(&analyse_at_cost(&generated(recipe), &[policy], cost));
        (found != expected).then(|| format!("{recipe} under {policy} at {cost} ms: {found:?}, not {expected:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn start_up_is_a_notice_and_a_later_stall_is_a_finding() {
    let stalled_at =
        |at: usize| analyse(&frames((0..600).map(|index| if index == at { 900.0 } else { FRAME_MS })), &["clamp:5"]);
    let early = stalled_at(1);
    assert_eq!(causes(&early), []);
    assert_says(&early.notices[0], "900 ms");
    assert_eq!(only(&stalled_at(300), Hitch).frames, [300]);
}

#[test]
fn a_cut_keeps_the_files_frame_numbers_and_times() {
    let mut trace = amid_calm(&[100.0]);
    trace.cut(4990 * MILLISECOND, 100 * SECOND).unwrap();
    let analysis = analyse(&trace, &[]);
    let hitch = only(&analysis, Hitch);
    assert_eq!(hitch.worst_frame, 300);
    assert!((hitch.worst_time_s - 5.1).abs() < 1e-3);
}

#[test]
fn a_run_of_slow_frames_of_any_length_is_found_whole() {
    for length in 1..=40 {
        let trace = amid_calm(&vec![65.0; length]);
        let analysis = analyse(&trace, &[]);
        let finding = only(&analysis, if length < 8 { Hitch } else { Slowdown });
        assert!((finding.impact_ms - length as f64 * (65.0 - FRAME_MS)).abs() < 0.01, "{length} frames");
        assert_eq!(slow_frames(&trace), (300..300 + length).collect::<Vec<_>>());
    }
}

#[test]
fn a_freeze_within_a_slowdown_is_a_hitch_and_is_counted_once() {
    let analysis = analyse(&amid_calm(&[&[30.0; 50][..], &[400.0], &[30.0; 50]].concat()), &[]);
    assert_eq!(causes(&analysis), [Slowdown, Hitch]);
    let total: f64 = analysis.account.findings.iter().map(|finding| finding.impact_ms).sum();
    assert!((total - (3400.0 - 101.0 * FRAME_MS)).abs() < 0.01);
}

#[test]
fn a_fast_menu_does_not_make_the_game_a_slowdown() {
    assert_eq!(causes(&analyse(&frames([vec![2.0; 1500], vec![FRAME_MS; 1800]].concat()), &[])), []);
}

#[test]
fn missed_refreshes_are_named_at_any_rate_and_however_many() {
    for refresh in [FRAME_MS, 1000.0 / 144.0, 1000.0 / 240.0, 20.0] {
        for every in [2, 3, 5, 30, 150] {
            let trace = frames((1..=900).map(|frame| if frame % every == 0 { 2.0 * refresh } else { refresh }));
            only(&analyse(&trace, &[]), MissedRefresh);
        }
    }
    only(&analyse(&pattern(&[&[2.0 * FRAME_MS; 20][..], &[3.0 * FRAME_MS]].concat(), 600), &[]), MissedRefresh);
}

#[test]
fn with_vsync_off_no_refresh_is_missed() {
    let trace = Trace { vsync: Vsync::Off, ..pattern(&[&[FRAME_MS; 29][..], &[2.0 * FRAME_MS]].concat(), 600) };
    only(&analyse(&trace, &[]), Hitch);
}

#[test]
fn frames_that_alternate_or_scatter_are_uneven_pacing() {
    let mut random = fastrand::Rng::with_seed(1);
    let scattered = frames((0..3000).map(|_| 8.0 + 18.0 * random.f64()));
    let patterns = [&[5.0, 60.0][..], &[12.0, 21.0], &[3.0, 3.0, 44.0], &[25.0, 25.0, 9.0, 9.0]];
    for trace in patterns.map(|lengths| pattern(lengths, 600)).into_iter().chain([scattered]) {
        only(&analyse(&trace, &[]), UnevenPacing);
    }
}

/// Such frames start under a millisecond from an even 144 fps, and the longer one is shorter than any at 110 fps.
#[test]
fn frames_that_alternate_by_under_4_ms_cannot_be_seen() {
    assert_eq!(causes(&analyse(&pattern(&[5.0, 8.9], 1200), &[])), []);
    only(&analyse(&pattern(&[4.9, 9.0], 1200), &[]), UnevenPacing);
}

#[test]
fn a_coarse_timer_is_named_at_any_frame_rate() {
    for (fps, tick) in [(30.0, 15.625), (60.0, 15.625), (144.0, 15.625), (50.0, 15.625), (60.0, 10.0)] {
        let clock = |frame: i32| (f64::from(frame) * 1000.0 / fps / tick).floor() * tick;
        let analysis = analyse(&frames((0..900).map(|frame| clock(frame + 1) - clock(frame))), &[]);
        assert_says(&only(&analysis, UnevenPacing).summary, &format!("multiples of {tick:.1} ms"));
    }
}

/// A capture of these frames, each displayed so long after its start.
fn captured(lengths: Trace, vsync: Vsync, delay_ms: impl Fn(usize) -> f64) -> Trace {
    let mut trace = Trace { vsync, ..lengths };
    trace.basis.display = DisplayBasis::Capture;
    trace.basis.output = OutputBasis::Display;
    for index in 0..trace.frames.len() {
        for column in [Column::Output, Column::Refresh] {
            trace.frames.set(column, index, delay_ms(index) * 1e6);
        }
    }
    trace
}

#[test]
fn a_remedy_never_advises_vsync_where_it_is_on() {
    let advice = |vsync| {
        let trace = captured(pattern(&[FRAME_MS], 600), vsync, |index| 20.0 + (index * index % 7) as f64 * 2.0);
        only(&analyse(&trace, &[]), UnevenDisplay).advice.clone()
    };
    assert_says(&advice(Vsync::On), "already on");
    assert_says(&advice(Vsync::Off), "turn it on");
}

#[test]
fn what_only_the_display_shows_is_found_and_what_it_hides_is_no_hitch() {
    let frozen = captured(pattern(&[FRAME_MS], 600), Vsync::On, |index| if index < 300 { 20.0 } else { 120.0 });
    assert_eq!(only(&analyse(&frozen, &[]), UnevenDisplay).frames, [300]);
    let queued = captured(amid_calm(&[30.0, 2.0 * FRAME_MS - 30.0]), Vsync::On, |index| {
        if index == 300 { 10.0 + FRAME_MS } else { 40.0 }
    });
    assert!(!causes(&analyse(&queued, &[])).contains(&Hitch));
}

#[test]
fn slow_frames_are_blamed_on_the_processor_that_was_busy() {
    for (column, words) in [(Column::GpuBusy, "bound by the GPU"), (Column::CpuBusy, "bound by the CPU")] {
        let mut trace = amid_calm(&[80.0]);
        trace.frames.set(Column::GpuBusy, 299, 5e6);
        trace.frames.set(column, 299, 78e6);
        assert_says(&only(&analyse(&trace, &[]), Hitch).summary, words);
    }
}

#[test]
fn a_hitch_is_blamed_from_the_row_before_it() {
    let mut trace = amid_calm(&[80.0]);
    trace.frames.set(Column::Update, 299, 8e6);
    trace.frames.set(Column::Draw, 299, 70e6);
    trace.frames.set_label(Column::Blame, 299, "main.lua:12");
    trace.frames.set_label(Column::Blame, 300, "waiting");
    let analysis = analyse(&trace, &[]);
    let hitch = only(&analysis, Hitch);
    assert_eq!(hitch.blame.as_deref(), Some("main.lua:12"));
    assert_says(&hitch.summary, "88% draw, 10% update");
}

#[test]
fn updates_that_climb_are_a_spiral_and_a_heavy_stretch_is_not() {
    let with_updates = |lengths: &[f64]| {
        let mut trace = amid_calm(lengths);
        for (row, length) in (299..).zip(lengths) {
            trace.frames.set(Column::Update, row, (length - 1.0) * 1e6);
        }
        analyse(&trace, &[])
    };
    only(&with_updates(&[21.0, 41.0, 41.0, 61.0, 81.0, 101.0, 101.0, 101.0, 101.0, 101.0]), Spiral);
    only(&with_updates(&[65.0; 20]), Slowdown);
}

#[test]
fn an_assumed_policy_gives_no_finding_and_a_given_one_says_would() {
    let trace = generated("10hz");
    let assumed = analyse(&trace, &[]);
    assert_eq!(causes(&assumed), []);
    assert!(assumed.account.lack(SlowMotion).is_some() && assumed.account.what_ifs.is_empty());
    let given = analyse(&trace, &["clamp:5"]);
    assert_says(&only(&given, SlowMotion).summary, "would run at 83.3% speed");
    assert_eq!(given.account.findings[0].basis, Basis::Modelled);
    assert!(!only(&analyse(&generated("60hz,hitch=200ms/2s"), &[]), Hitch).summary.contains("game time"));
}

#[test]
fn a_remedy_uses_the_engines_own_setting() {
    assert_says(
        &only(&analyse(&generated("2hz,for=60s"), &["unity/interpolate"]), SlowMotion).advice,
        "Time.maximumDeltaTime",
    );
}

#[test]
fn a_trace_too_short_to_judge_clears_nothing() {
    for count in 1..10 {
        let analysis = analyse(&pattern(&[FRAME_MS], count), &["clamp:5"]);
        assert_eq!(analysis.account.cleared().count(), 0);
    }
}

#[test]
fn thousands_of_segments_are_pooled_by_policy_with_no_frame_lost() {
    let mut trace = pattern(&[100.0], 30_000);
    let setup = |policy: &str| Event::Segment(Setup { policies: vec![policy.parse().unwrap()], ..Setup::default() });
    trace.events = (0..3000).map(|segment| (10 * segment, setup(["drop:8", "drop:3"][segment % 2]))).collect();
    let analysis = analyse(&trace, &[]);
    let lanes: Vec<_> = analysis.lanes.iter().map(|lane| (lane.segments, lane.frames, lane.triggers)).collect();
    assert_eq!(lanes, [(1500, 15_000, 0), (1500, 15_000, 15_000)]);
    only(&analysis, SlowMotion);
}

#[test]
fn frames_that_never_reach_the_display_are_found_unless_the_game_outruns_it() {
    let with_unshown = |frame_ms: f64, is_unshown: fn(usize) -> bool| {
        let delay = |index| if is_unshown(index) { f64::NAN } else { 20.0 };
        causes(&analyse(&captured(pattern(&[frame_ms], 600), Vsync::On, delay), &[]))
    };
    assert_eq!(with_unshown(FRAME_MS, |index| (300..360).contains(&index)), [UnevenDisplay]);
    assert_eq!(with_unshown(FRAME_MS, |index| index % 30 == 0), [UnevenDisplay]);
    assert_eq!(with_unshown(FRAME_MS, |index| index >= 400), [UnevenDisplay]);
    assert_eq!(with_unshown(FRAME_MS, |index| index >= 598), []);
    assert_eq!(with_unshown(FRAME_MS / 3.0, |index| index % 3 > 0), []);
}

#[test]
fn a_slowdown_stays_one_however_much_of_the_trace_it_takes() {
    for slow_frames in [300, 3000, 30_000] {
        only(
            &analyse(&frames([vec![FRAME_MS; 60], vec![50.0; slow_frames], vec![FRAME_MS; 60]].concat()), &[]),
            Slowdown,
        );
    }
}

#[test]
fn a_fifth_of_a_second_at_full_pace_makes_the_rest_a_slowdown() {
    for (fast, slow) in [(FRAME_MS, 50.0), (FRAME_MS, 22.0), (1000.0 / 144.0, 25.0)] {
        for (slow_before, fast_frames) in [(0, 17), (0, 40), (1000, 12), (1000, 30)] {
            let trace = frames([vec![slow; slow_before], vec![fast; fast_frames], vec![slow; 3000]].concat());
            let falls = format!("from {} to", crate::analysis::words::number(1000.0 / fast));
            assert_says(&only(&analyse(&trace, &[]), Slowdown).summary, &falls);
        }
    }
}

#[test]
fn a_limiter_that_catches_up_after_a_stall_does_not_set_the_pace() {
    let trace = frames([vec![33.3; 300], vec![380.0], vec![10.0; 15], vec![33.3; 300]].concat());
    only(&analyse(&trace, &[]), Hitch);
}

#[test]
fn drops_and_spikes_are_found_at_high_frame_rates() {
    for (fast, slow) in [(240.0, 112.0), (144.0, 85.0), (60.0, 47.0)] {
        only(&analyse(&frames([vec![1000.0 / fast; 900], vec![1000.0 / slow; 300]].concat()), &[]), Slowdown);
    }
    only(&analyse(&pattern(&[vec![1000.0 / 240.0; 59], vec![11.5]].concat(), 1200), &[]), Hitch);
}

#[test]
fn a_wave_of_frame_lengths_is_uneven_pacing_and_no_hitch() {
    for (least, most, half_period) in [(14.0, 26.0, 4), (12.0, 33.0, 4), (12.0, 33.0, 6)] {
        let height = |frame: i32| f64::from((frame % (2 * half_period) - half_period).abs()) / f64::from(half_period);
        only(&analyse(&frames((0..900).map(|frame| least + (most - least) * height(frame))), &[]), UnevenPacing);
    }
}

#[test]
fn hiding_hitches_among_slower_frames_mends_nothing() {
    let run = |usual: f64| analyse(&pattern(&[vec![usual; 49], vec![60.0]].concat(), 600), &[]);
    let diff = Diff::new(run(FRAME_MS), run(45.0));
    assert_eq!(diff.findings.iter().map(|found| found.change).collect::<Vec<_>>(), [Trend::Changed]);
}

#[test]
fn hitches_are_set_against_the_frames_that_most_of_them_came_among() {
    let calm = [FRAME_MS; 200];
    let trace =
        frames([&calm[..], &[150.0], &calm, &[150.0], &calm, &[350.0; 20], &[4000.0], &[350.0; 20], &calm].concat());
    let analysis = analyse(&trace, &[]);
    let hitch = analysis.account.findings.iter().find(|finding| finding.cause == Cause::Hitch).unwrap();
    assert_says(&hitch.summary, "3 frames took 150 ms to 4.00 s among frames of 16.7 ms");
}

#[test]
fn the_remedy_for_judder_names_the_policy_that_the_engine_would_then_run() {
    let trace = pattern(&[1000.0 / 144.0], 1000);
    for (raw, blended) in [("godot", "godot-interp"), ("unity", "unity/interpolate"), ("drop:4/raw", "drop:4")] {
        let analysis = analyse(&trace, &[raw]);
        assert_says(&only(&analysis, Cause::RateMismatch).advice, &format!("Interpolate ({blended}):"));
    }
}
