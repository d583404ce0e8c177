//! Stutter that people have reported, rebuilt from the figures in each report.

use super::*;
use crate::analysis::findings::Cause::*;

fn scattered(count: usize, length: impl Fn(f64) -> f64) -> Trace {
    let mut random = fastrand::Rng::with_seed(7);
    frames((0..count).map(|_| length(random.f64())))
}

/// tophat2d/tophat#104
#[test]
fn a_sleep_on_the_windows_timer_logged_in_whole_milliseconds_is_a_coarse_timer() {
    let trace =
        pattern(&[30.0, 31.0, 31.0, 31.0, 30.0, 16.0, 31.0, 31.0, 31.0, 31.0, 31.0, 31.0, 32.0, 31.0, 31.0, 31.0], 600);
    assert_says(&only(&analyse(&trace, &[]), UnevenPacing).summary, "multiples of 15.6 ms");
}

/// godotengine/godot#27504
#[test]
fn sixty_ticks_on_a_display_just_under_60_hz_slip_every_quarter_minute() {
    let analysis = analyse(&generated("59.94hz,jitter=0.2ms,for=120s"), &["godot"]);
    assert_says(&only(&analysis, RateMismatch).summary, "a double tick about every");
}

/// godotengine/godot#9561
#[test]
fn sixty_ticks_drawn_raw_at_144_hz_are_a_rate_mismatch() {
    assert_says(&only(&analyse(&generated("144hz,jitter=0.2ms"), &["godot"]), RateMismatch).advice, "interpolation");
}

/// godotengine/godot#15270
#[test]
fn a_freeze_of_50_ms_each_second_is_a_hitch_with_its_rhythm() {
    let trace = pattern(&[&[FRAME_MS; 57][..], &[50.0]].concat(), 600);
    assert_says(&only(&analyse(&trace, &[]), Hitch).summary, "every 1.00 s");
}

/// rwengine/openrw#297
#[test]
fn one_30_hz_step_a_frame_repeats_frames_at_60_fps_and_halves_the_speed_at_15() {
    assert_says(&only(&analyse(&generated("60hz"), &["drop:1@30/raw"]), RateMismatch).summary, "every other frame");
    assert_says(&only(&analyse(&generated("15hz"), &["drop:1@30/raw"]), SlowMotion).summary, "50.0% speed");
}

/// libretro/dolphin#112
#[test]
fn frames_that_wander_from_34_to_40_ms_are_uneven_and_those_from_33_to_35_are_not() {
    only(&analyse(&scattered(900, |chance| 34.0 + 6.0 * chance), &[]), UnevenPacing);
    assert_eq!(causes(&analyse(&scattered(900, |chance| 33.0 + 2.0 * chance), &[])), []);
}

/// openfl/openfl#190
#[test]
fn a_30_fps_game_with_frames_from_16_to_80_ms_has_hitches_and_uneven_pacing() {
    let trace = scattered(900, |chance| match chance {
        ..0.01 => 80.0,
        ..0.12 => 16.0,
        ..0.2 => 48.0,
        _ => 33.0,
    });
    let found = causes(&analyse(&trace, &[]));
    assert!(found.contains(&Hitch) && found.contains(&UnevenPacing), "{found:?}");
}

/// ppy/osu#19825
#[test]
fn sleeps_that_add_up_to_4_ms_at_120_fps_are_uneven_pacing() {
    let mut random = fastrand::Rng::with_seed(7);
    let starts: Vec<f64> = (0..1200).map(|frame| f64::from(frame) * 1000.0 / 120.0 + 4.0 * random.f64()).collect();
    only(&analyse(&frames(starts.array_windows().map(|[start, end]| end - start)), &[]), UnevenPacing);
}

/// ClassiCube/ClassiCube#1285
#[test]
fn a_limiter_that_lets_frames_through_in_bursts_is_uneven_pacing_and_not_hitches() {
    for burst in [2, 4, 9] {
        let wait = f64::from(burst + 1) * 1000.0 / 144.0 - f64::from(burst);
        only(&analyse(&pattern(&[vec![1.0; burst as usize], vec![wait]].concat(), 1200), &[]), UnevenPacing);
    }
}

/// melonDS-emu/melonDS#470
#[test]
fn a_limiter_that_pads_the_light_frame_of_each_pair_loses_time() {
    let analysis = analyse(&pattern(&[FRAME_MS, 19.0], 1200), &["drop:1"]);
    assert_says(&only(&analysis, SlowMotion).summary, "93.5% speed");
}

/// fabiangreffrath/woof#947
#[test]
fn a_millisecond_clock_that_gives_16_and_17_ms_is_no_finding() {
    assert_eq!(causes(&analyse(&pattern(&[17.0, 17.0, 16.0], 900), &["drop:8@35"])), []);
}
