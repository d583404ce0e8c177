//! One small game in each engine, sound and with a planted mistake.

use std::{
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::Value;
use tickscope::{
    record::Recorder,
    timestep::{Policy, Stepper},
};

use super::games::{self, Game};
use crate::{Scratch, json, recorded};

const MISTAKES: [&str; 9] = [
    "variable-step",
    "frame-locked",
    "lost-remainder",
    "reversed-blend",
    "stale-previous",
    "unscaled-blend",
    "camera-judder",
    "moved-outside-tick",
    "policy-differs",
];

fn start(mut game: Command, mistake: &str, trace: &str) -> Child {
    game.env("MISTAKE", mistake).env("TICKSCOPE_TRACE", trace);
    game.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Checks that the trace holds as many ticks as the game counted, and returns its report.
fn finish(game: Child, trace: &str) -> Value {
    let output = game.wait_with_output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    let counted = printed.lines().find_map(|line| line.strip_prefix("ticks: ")).expect(&printed);
    let ticks: u64 = recorded(trace, "ticks").iter().filter_map(|cell| cell.parse::<u64>().ok()).sum();
    assert_eq!(ticks.to_string(), counted);
    json(&["report", trace])
}

fn mistakes_in(report: &Value) -> Vec<&str> {
    let causes = report["findings"].as_array().unwrap().iter().filter_map(|finding| finding["cause"].as_str());
    causes.filter(|cause| MISTAKES.contains(cause)).collect()
}

/// A preset and its stages spelt out are the same policy.
fn assert_policy(report: &Value, expected: &str) {
    let parts = |spelling: &str| {
        let policy: Policy = spelling.parse().unwrap();
        (policy.rule().to_string(), policy.rate().to_string(), policy.presentation())
    };
    let fitted = report["loop"]["policy"].as_str().unwrap_or_else(|| panic!("no policy in {}", report["loop"]));
    assert_eq!(parts(fitted), parts(expected), "{}", report["loop"]);
    assert_eq!(report["loop"]["origin"], "fitted");
}

fn conforms(game: Game, policy: &str, mistake: &str) {
    let (first, second) = (Scratch::new(), Scratch::new());
    let (Some(sound), Some(faulty)) = (game(&first), game(&second)) else { return };
    let (sound_trace, faulty_trace) = (first.path("run.csv"), second.path("run.csv"));
    let sound = finish(start(sound, "sound", &sound_trace), &sound_trace);
    let faulty = finish(start(faulty, mistake, &faulty_trace), &faulty_trace);
    assert_policy(&sound, policy);
    assert_eq!(mistakes_in(&sound), [""; 0], "{}", sound["findings"]);
    assert_eq!(mistakes_in(&faulty), [mistake], "{}", faulty["findings"]);
}

#[test]
fn love_conforms() {
    conforms(games::love, "drop:4@50/interpolate", "reversed-blend");
}

#[test]
fn godots_server_conforms() {
    conforms(games::godot_server, "drop:8@50/interpolate", "reversed-blend");
}

#[test]
fn godot_in_a_window_conforms() {
    conforms(games::godot_in_a_window, "drop:8@50/interpolate", "reversed-blend");
}

#[test]
fn c_conforms() {
    conforms(games::c, "drop:4@50/interpolate", "reversed-blend");
}

#[test]
fn node_conforms() {
    conforms(games::node, "drop:4@50/interpolate", "reversed-blend");
}

#[test]
fn chromium_conforms() {
    conforms(games::chromium, "drop:4@50/interpolate", "reversed-blend");
}

#[test]
fn phaser_conforms() {
    conforms(games::phaser, "phaser@50/raw", "variable-step");
}

#[test]
fn bevy_conforms() {
    conforms(games::bevy, "bevy@50/interpolate", "reversed-blend");
}

#[test]
fn a_rust_loop_conforms() {
    let scratch = Scratch::new();
    let play = |name: &str, blend: fn(f64) -> f64| {
        let mut recorder = Recorder::to(scratch.path(name), "rust");
        let mut stepper = Stepper::new(&"drop:4@50".parse().unwrap());
        let (mut previous, mut current) = (0.0, 0.0);
        for frame in 1..=450 {
            let elapsed = Duration::from_millis(if frame % 100 == 0 { 200 + frame / 7 } else { 7 });
            recorder.frame(elapsed);
            for _ in 0..stepper.advance(elapsed).ticks {
                recorder.begin_tick(Duration::from_millis(20));
                (previous, current) = (current, current + 6.0);
                recorder.watch(current, 0.0);
                recorder.end_tick();
            }
            recorder.drawn(previous + (current - previous) * blend(stepper.alpha()), 0.0);
        }
        drop(recorder);
        json(&["report", &scratch.path(name)])
    };
    let sound = play("sound.csv", |alpha| alpha);
    assert_policy(&sound, "drop:4@50/interpolate");
    assert_eq!(mistakes_in(&sound), [""; 0]);
    assert_eq!(mistakes_in(&play("faulty.csv", |alpha| 1.0 - alpha)), ["reversed-blend"]);
}

#[test]
fn each_mistake_is_named_in_love_whichever_way_the_tick_is_found() {
    for tick in ["named", "world"] {
        for mistake in MISTAKES.into_iter().chain(["sound"]) {
            let scratch = Scratch::new();
            let Some(mut game) = games::love(&scratch) else { return };
            game.envs([("CLOCK", "virtual"), ("TICK", tick), ("JITTER_MS", "1"), ("DURATION", "10")]);
            let trace = scratch.path("run.csv");
            let report = finish(start(game, mistake, &trace), &trace);
            let expected = if mistake == "sound" { vec![] } else { vec![mistake] };
            assert_eq!(mistakes_in(&report), expected, "with TICK={tick}");
        }
    }
}
