use super::*;
use crate::{
    analysis::test_game::{Limit, Path, TestGame, Wait},
    lanes::{Cursor, LaneSpec, Pacing},
    timestep::Stepper,
    trace::{Column, synth},
};

fn report(trace: &Trace) -> LoopReport {
    LoopReport::new(trace, &plan(trace, &Overrides::default()))
}

#[test]
fn a_few_hitches_give_the_rule_away_at_any_pair_of_rates() {
    let limits = [
        (Limit::Drop(4), "drop:4"),
        (Limit::Drop(1), "drop:1"),
        (Limit::Clamp(5), "clamp:5"),
        (Limit::Carry(3), "carry:3"),
        (Limit::MaxDt(0.25), "max-dt:250ms"),
    ];
    let mut wrong = Vec::new();
    for (limit, rule) in limits {
        for (seed, (rate, fps)) in (0..).zip([(50.0, 144.0), (60.0, 60.0), (120.0, 60.0), (30.0, 75.0), (62.5, 59.94)])
        {
            let game =
                TestGame { limit, rate, fps: Some(fps), hitch: 0.3, path: Path::Messy, seed, ..TestGame::default() };
            let report = report(&game.record());
            let expected = format!("{rule}@{rate}/interpolate");
            if report.policy.as_ref() != Some(&expected) || report.matched < Some(0.99) {
                wrong.push(format!("{expected} at {fps} fps: {}", report.summary));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn without_a_hitch_the_limit_is_unknown() {
    let report = report(&TestGame { hitch: 0.0, fps: Some(20.0), ..TestGame::default() }.record());
    assert!(report.unknown[0].contains("none reached, up to 3 ticks"), "{report:?}");
}

#[test]
fn an_engines_rule_is_found_from_its_ticks_alone() {
    for preset in ["godot", "phaser", "glaiel", "bevy", "unity"] {
        let policy: Policy = preset.parse().unwrap();
        let mut trace = synth::generate("55hz,jitter=1ms,hitch=400ms/3s,for=20s").unwrap();
        let mut stepper = Stepper::new(&policy);
        for index in 0..trace.frames.len() {
            let ticks = stepper.advance_nanos(trace.frames.dt(index)).ticks;
            trace.frames.set(Column::Ticks, index, ticks as f64);
        }
        let fitted: Policy = report(&trace).policy.unwrap().parse().unwrap();
        assert_eq!((fitted.rule(), fitted.rate()), (policy.rule(), policy.rate()), "{preset}");
    }
}

#[test]
fn an_engine_is_not_given_a_rule_that_it_cannot_have() {
    let mut trace = synth::generate("144hz,jitter=3ms,hitch=230ms/2s").unwrap();
    trace.recorded_by = Some("godot 3.2".into());
    let mut stepper = Stepper::new(&"hysteresis:0.5+drop:8@50".parse().unwrap());
    // The engine reads its clock at another moment than the recorder.
    let mut random = fastrand::Rng::with_seed(1);
    let mut clock = 0;
    for index in 0..trace.frames.len() {
        let reading = (trace.frames.time(index) + random.i64(-900_000..900_000)).max(clock);
        let ticks = stepper.advance_nanos(reading - std::mem::replace(&mut clock, reading)).ticks;
        trace.frames.set(Column::Ticks, index, ticks as f64);
        trace.frames.set(Column::Simulated, index, ticks as f64 * 2e7);
    }
    assert!(report(&trace).policy.unwrap().ends_with("drop:8@50"));
}

#[test]
fn a_long_run_is_fitted_from_a_sample_and_matched_whole() {
    let report = report(&TestGame { length: 400.0, ..TestGame::default() }.record());
    assert_eq!(report.summary, "Your loop is drop:4@50/interpolate, on 100% of frames.");
}

#[test]
fn a_pause_loses_no_time() {
    let trace = TestGame { path: Path::Messy, hitch: 0.0, ..TestGame::default() }.record();
    let mut cursor = Cursor::new(&trace, &plan(&trace, &Overrides::default()).segments(trace.frames.len())[0].lanes[0]);
    cursor.frames(&trace).for_each(drop);
    assert_eq!(cursor.totals().dropped, 0);
    assert!(report(&trace).unknown.iter().any(|sentence| sentence.contains("without ticks 2 times")));
    assert!((cursor.totals().speed().unwrap() - 1.0).abs() < 0.003);
}

#[test]
fn frames_whose_ticks_are_unknown_are_no_pause() {
    let mut trace = TestGame { hitch: 0.0, ..TestGame::default() }.record();
    (100..300).for_each(|index| trace.frames.unset(Column::Ticks, index));
    let report = report(&trace);
    assert!(report.policy.is_some() && report.paused_ms == Some(0.0));
    assert!(report.unknown.iter().any(|sentence| sentence.contains("were not recorded")));
}

#[test]
fn blanks_never_give_a_sound_game_a_wrong_speed_or_a_pause() {
    for (fps, every) in [30.0, 61.0, 120.0, 144.0].into_iter().flat_map(|fps| [2, 5, 20, 99].map(|every| (fps, every)))
    {
        let mut trace = TestGame { fps: Some(fps), hitch: 0.0, ..TestGame::default() }.record();
        (0..trace.frames.len()).step_by(every).for_each(|index| trace.frames.unset(Column::Ticks, index));
        let lane = &plan(&trace, &Overrides::default()).segments(trace.frames.len())[0].lanes[0];
        assert!((fps_and_speed(&trace, lane)[1] - 1.0).abs() < 0.01, "{fps} fps, one in {every}");
        assert_eq!(report(&trace).paused_ms.unwrap_or(0.0), 0.0, "{fps} fps, one in {every}");
    }
}

#[test]
fn a_game_that_prints_nothing_for_no_tick_is_told_so_and_not_fitted() {
    let mut trace = TestGame { fps: Some(144.0), ..TestGame::default() }.record();
    // The first frame keeps its 0.
    for index in 1..trace.frames.len() {
        if trace.frames.whole(Column::Ticks, index) == Some(0) {
            trace.frames.unset(Column::Ticks, index);
        }
    }
    let report = report(&trace);
    assert_eq!((report.policy, report.paused_ms), (None, None));
    assert!(report.unknown[0].contains("Print a count"));
}

#[test]
fn slow_motion_is_no_pause() {
    for fps in [60.0, 144.0] {
        let trace = TestGame { time_scale: 0.1, hitch: 0.0, fps: Some(fps), ..TestGame::default() }.record();
        let lane = &plan(&trace, &Overrides::default()).segments(trace.frames.len())[0].lanes[0];
        assert!((fps_and_speed(&trace, lane)[1] - 0.64).abs() < 0.03);
        assert_eq!(report(&trace).policy, None);
    }
}

#[test]
fn a_limit_of_one_tick_does_not_pass_for_scaled_time() {
    for time_scale in [0.5, 0.8] {
        let game =
            TestGame { time_scale, rate: 60.0, fps: Some(60.0), jitter: 0.00005, hitch: 0.0, ..TestGame::default() };
        assert_eq!(report(&game.record()).policy, None);
    }
}

#[test]
fn each_tick_rate_of_a_game_has_its_own_fit() {
    let trace = TestGame { later_rate: Some(100.0), ..TestGame::default() }.record();
    let segments = plan(&trace, &Overrides::default()).segments(trace.frames.len());
    let policies: Vec<_> = segments.iter().filter_map(|segment| segment.lanes[0].subject.spelling()).collect();
    assert_eq!(policies, ["drop:4@50/interpolate", "drop:4@100/interpolate"]);
}

#[test]
fn an_object_that_is_too_slow_for_its_pixels_is_not_said_to_be_drawn_raw() {
    for speed in [20.0, 30.0, 60.0] {
        let game = TestGame { speed, rate: 60.0, rounds: true, path: Path::Line, hitch: 0.0, ..TestGame::default() };
        assert!(!report(&game.record()).policy.unwrap().ends_with("raw"), "{speed}");
    }
}

fn fps_and_speed(trace: &Trace, lane: &LaneSpec) -> [f64; 2] {
    let mut cursor = Cursor::new(trace, lane);
    let frames = cursor.frames(trace).count();
    [frames as f64 * 1e9 / cursor.totals().wall as f64, cursor.totals().speed().unwrap()]
}

#[test]
fn a_forecast_is_within_a_tenth_of_really_running_the_policy() {
    let policies = [
        (Limit::Drop(1), 60.0),
        (Limit::Drop(3), 60.0),
        (Limit::Drop(8), 60.0),
        (Limit::Drop(4), 30.0),
        (Limit::Drop(4), 120.0),
    ];
    let mut wrong = Vec::new();
    for tick_cost in [(0.02, 0.02), (0.002, 0.03), (0.006, 0.006), (0.012, 0.012)] {
        for (fps, draw_cost) in [(None, 0.004), (None, 0.02), (Some(60.0), 0.002), (Some(144.0), 0.001)] {
            let play = |(limit, rate)| {
                TestGame { limit, rate, fps, tick_cost, draw_cost, hitch: 0.05, ..TestGame::default() }.record()
            };
            let recorded = play(policies[1]);
            let what_ifs = plan(&recorded, &Overrides::default());
            for (limit, rate) in policies {
                let real = play((limit, rate));
                let lane = &plan(&real, &Overrides::default()).segments(real.frames.len())[0].lanes[0];
                let Limit::Drop(most) = limit else { unreachable!() };
                let policy = format!("drop:{most}@{rate}").parse().unwrap();
                let forecast = fps_and_speed(&recorded, &what_ifs.what_if(&policy, 0..recorded.frames.len()));
                let truth = fps_and_speed(&real, lane);
                if forecast.iter().zip(truth).any(|(forecast, truth)| (forecast / truth - 1.0).abs() > 0.1) {
                    wrong
                        .push(format!("{policy}, {tick_cost:?}, {fps:?}, {draw_cost}: {forecast:.2?} for {truth:.2?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_limit_of_one_tick_is_forecast_to_lose_time_only_where_frames_stay_on_a_ticks_boundary() {
    for (wait, is_on_the_boundary) in [(Wait::Deadline, true), (Wait::Period, false)] {
        for (seed, (rate, cost)) in (0..).zip([(60.0, 0.012), (60.0, 0.005), (30.0, 0.025), (120.0, 0.004)].repeat(3)) {
            let game = TestGame { wait, rate, fps: Some(rate), tick_cost: (cost, cost), seed, ..TestGame::default() };
            let game = TestGame { jitter: 0.0005, hitch: 0.0, ..game };
            let [recorded, real] = [3, 1].map(|most| TestGame { limit: Limit::Drop(most), ..game.clone() }.record());
            let policy = format!("drop:1@{rate}").parse().unwrap();
            let what_if = plan(&recorded, &Overrides::default()).what_if(&policy, 0..recorded.frames.len());
            let lane = &plan(&real, &Overrides::default()).segments(real.frames.len())[0].lanes[0];
            let [[_, forecast], [_, truth]] = [fps_and_speed(&recorded, &what_if), fps_and_speed(&real, lane)];
            assert_eq!(truth < 0.9, is_on_the_boundary, "{game:?}");
            assert!((forecast / truth - 1.0).abs() < 0.1, "{forecast} for {truth} in {game:?}");
        }
    }
}

fn pacing(game: &TestGame) -> Pacing {
    plan(&game.record(), &Overrides::default()).game().unwrap().workload.unwrap().pacing
}

#[test]
fn vsync_is_found_at_every_common_refresh_rate() {
    for rate in crate::analysis::refresh::common_rates() {
        let game = TestGame { wait: Wait::Refresh, fps: Some(rate.as_hz()), jitter: 0.00005, ..TestGame::default() };
        assert_eq!(pacing(&TestGame { tick_cost: (0.002, 0.015), ..game }), Pacing::Vsync { period: rate.period() });
    }
}

#[test]
fn ticks_that_happen_to_cost_whole_refreshes_are_not_vsync() {
    // Frames of 10 ms of drawing and up to three ticks of 10 ms.
    let mut trace = Trace::default();
    for (index, ticks) in [1, 2, 1, 1, 3, 1].into_iter().cycle().take(300).enumerate() {
        let work_before = trace.frames.whole(Column::TickWork, index.saturating_sub(1)).unwrap_or(0);
        trace.frames.push(work_before + 10_000_000);
        trace.frames.set(Column::Ticks, index, f64::from(ticks));
        trace.frames.set(Column::TickWork, index, f64::from(ticks) * 1e7);
    }
    assert_eq!(plan(&trace, &Overrides::default()).game().unwrap().workload.unwrap().pacing, Pacing::Nothing);
}
