//! The four checks that a fixed-timestep loop should pass, run in virtual time.
//!
//! They judge the policy. Whether one scene survives one tick rate is luck, so only determinism runs a scene.

use super::{Motion, Pose, Scene};
use crate::{
    timestep::{MILLISECOND, Nanos, Policy, Rate, SECOND, Stepper},
    trace::{Input, SceneKind},
};

/// A limit may slow the game in a deep dip, but not in the mild one that any 60 fps game has.
const MILD_DIP_FPS: u16 = 45;
/// Motion that varies by less than this from frame to frame looks even.
const SMOOTH_WITHIN: f64 = 0.02;
/// A game whose speed is off by less than this feels right.
const SPEED_WITHIN: f64 = 0.01;

pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// What passing means.
    pub claim: &'static str,
    pub evidence: Vec<String>,
}

/// One experiment of a check.
struct Trial {
    passed: bool,
    evidence: String,
}

impl Check {
    fn new(name: &'static str, claim: &'static str, trials: impl IntoIterator<Item = Trial>) -> Self {
        let mut check = Self { name, passed: true, claim, evidence: Vec::new() };
        for trial in trials {
            check.passed &= trial.passed;
            check.evidence.push(trial.evidence);
        }
        check
    }
}

pub fn run(policy: &Policy) -> [Check; 4] {
    [determinism(policy), smoothness(policy), hitch_recovery(policy), step_rate(policy)]
}

/// Whether a policy passes, in a fraction of the time: a fixed step stands in for running the scene.
pub fn passes(policy: &Policy) -> bool {
    policy.rule().count().is_fixed() && [hitch_recovery, smoothness, step_rate].iter().all(|check| check(policy).passed)
}

fn steady(fps: u16) -> impl Iterator<Item = Nanos> {
    let rate = Rate::hz(fps);
    (0..).map(move |frame| rate.time_of(frame + 1) - rate.time_of(frame))
}

/// A frame rate so low that the policy's limit is meant to slow the game is no fault.
fn below_the_limit(policy: &Policy, fps: u16) -> Option<Trial> {
    let lowest = policy.lowest_full_speed_fps()?;
    let evidence = format!("{fps} fps: not judged, since the limit slows the game below {lowest:.1} fps by design");
    (fps < MILD_DIP_FPS && lowest > f64::from(fps) + 0.01).then_some(Trial { passed: true, evidence })
}

const COMPARED_TICKS: usize = 600;

fn determinism(policy: &Policy) -> Check {
    let reference = states(policy, 60);
    let trials = [30, 144].map(|fps| {
        let other = states(policy, fps);
        let differs = |&tick: &usize| other.get(tick).is_none() || other.get(tick) != reference.get(tick);
        let first_difference = (0..=COMPARED_TICKS).find(differs);
        let evidence = match first_difference {
            None => format!("{fps} fps: the same as at 60 fps, bit for bit, on all {COMPARED_TICKS} ticks"),
            Some(tick) => format!("{fps} fps: differs from 60 fps at tick {tick}"),
        };
        Trial { passed: first_difference.is_none(), evidence }
    });
    Check::new("determinism", "position, angle, velocity and bounce count do not depend on the frame rate", trials)
}

/// Inputs are indexed by tick: a key held for the same wall time covers different ticks at different frame rates.
fn states(policy: &Policy, fps: u16) -> Vec<(Pose, Option<Motion>, u64)> {
    let mut stepper = Stepper::new(policy);
    let mut scene = Scene::new(SceneKind::Bounce);
    let mut states = Vec::new();
    // A policy that never ticks at this frame rate must fail, not hang.
    for dt in steady(fps).take(2000 * COMPARED_TICKS) {
        for _ in 0..stepper.advance_nanos(dt).ticks {
            match states.len() {
                30..60 => scene.press(Input::Right),
                200 => scene.press(Input::Kick),
                300..320 => scene.press(Input::Left),
                _ => {}
            }
            states.push((scene.raw(), scene.motion(), scene.bounces));
            scene.queue_ticks(1, stepper.tick_seconds());
            scene.run_queued(1);
        }
        if states.len() > COMPARED_TICKS {
            break;
        }
    }
    states
}

/// Steady 30 fps is exactly two ticks a frame at 60 Hz, and smooth even when raw; the other rates are not.
fn smoothness(policy: &Policy) -> Check {
    let trials = [30, 50, 75, 120, 144].map(|fps| below_the_limit(policy, fps).unwrap_or_else(|| glide(policy, fps)));
    Check::new("smoothness", "a box at constant speed is drawn moving the same distance each frame, within 2%", trials)
}

fn glide(policy: &Policy, fps: u16) -> Trial {
    const PIXELS_A_SECOND: f64 = 480.0;
    let mut stepper = Stepper::new(policy);
    let mut drawn_moves = steady(fps).map(|dt| {
        let lag = stepper.lag();
        stepper.advance_nanos(dt);
        PIXELS_A_SECOND * (dt - (stepper.lag() - lag)) as f64 / 1e9
    });
    // Filters get a second to settle.
    drawn_moves.nth(fps.into());
    let moves: Vec<f64> = drawn_moves.take(2 * usize::from(fps)).collect();
    let least = moves.iter().copied().fold(f64::MAX, f64::min).max(0.0);
    let most = moves.iter().copied().fold(0.0, f64::max);
    let evidence = format!("{fps} fps: drawn {least:.2} to {most:.2} px a frame");
    Trial { passed: most - least < SMOOTH_WITHIN * most, evidence }
}

fn hitch_recovery(policy: &Policy) -> Check {
    let claim = "slow frames never lengthen a step, and catch-up after a stall is limited";
    Check::new("hitch recovery", claim, [slow_frames(policy), stall(policy)])
}

/// A longer step is what carries a fast body through a wall that normally stops it.
fn slow_frames(policy: &Policy) -> Trial {
    let mut stepper = Stepper::new(policy);
    let step_ms = 1e3 / policy.exact_rate().as_hz();
    let steps = (0..200).map(|frame| {
        stepper.advance_nanos((60 + frame * 7 % 41) * MILLISECOND);
        1e3 * stepper.tick_seconds()
    });
    let longest_ms = steps.fold(0.0, f64::max);
    let evidence = format!("200 frames of 60 to 100 ms: the longest step is {longest_ms:.1} ms, against {step_ms:.1}");
    Trial { passed: longest_ms <= step_ms + 1e-3, evidence }
}

fn stall(policy: &Policy) -> Trial {
    let mut stepper = Stepper::new(policy);
    // A `budget` stage limits nothing while ticks are free.
    stepper.set_tick_cost(MILLISECOND);
    let due = (10.0 * policy.rate().as_hz()) as u64;
    let frames = steady(60).take(60).chain([10 * SECOND]).chain(steady(60).take(60));
    let burst = frames.map(|dt| stepper.advance_nanos(dt).ticks).max().unwrap_or(0);
    let evidence = format!("a 10 s stall: {due} ticks fell due, at most {burst} ran in one frame");
    Trial { passed: burst <= due / 2, evidence }
}

fn step_rate(policy: &Policy) -> Check {
    let minute = |fps: u16| {
        let mut stepper = Stepper::new(policy);
        let ticks: u64 = steady(fps).take(60 * usize::from(fps)).map(|dt| stepper.advance_nanos(dt).ticks).sum();
        let due = 60.0 * policy.rate().as_hz();
        // The minute may end just before a tick.
        let passed = (ticks as f64 - due).abs() <= (SPEED_WITHIN * due).max(1.0);
        Trial { passed, evidence: format!("{fps} fps: {:.2} ticks a second over a minute", ticks as f64 / 60.0) }
    };
    let trials = [30, MILD_DIP_FPS, 60, 144].map(|fps| below_the_limit(policy, fps).unwrap_or_else(|| minute(fps)));
    Check::new("step rate", "the game ticks at its tick rate, within 1%, whatever the frame rate", trials)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failures(spelling: &str) -> Vec<&'static str> {
        let checks = run(&spelling.parse().unwrap());
        checks.iter().filter(|check| !check.passed).map(|check| check.name).collect()
    }

    #[test]
    fn a_bounded_blended_policy_passes_at_any_rate_and_with_any_filter() {
        let snaps = [60, 72, 75, 90, 100, 120, 144, 165, 240, 360].map(|refresh| format!("snap:{refresh}+mean:4+"));
        let filters = snaps.iter().map(String::as_str).chain(["", "mean:8+"]).cycle();
        let presentations = ["interpolate", "extrapolate"].into_iter().cycle();
        let mut variants = filters.zip(presentations);
        for rate in [1_u32, 10, 20, 30, 40, 50, 60, 64, 100, 128, 240, 1000] {
            let steps = rate.div_ceil(20).max(2);
            for limit in [format!("drop:{steps}"), format!("clamp:{steps}"), "max-dt:100ms".into()] {
                let (filter, presentation) = variants.next().unwrap();
                let policy = format!("{filter}{limit}@{rate}/{presentation}");
                assert_eq!(failures(&policy), [""; 0], "{policy}");
            }
        }
    }

    #[test]
    fn the_scenes_luck_fails_no_policy() {
        for policy in ["drop:13@50", "unity/interpolate", "drop:8@100"] {
            assert_eq!(failures(policy), [""; 0], "{policy}");
        }
    }

    #[test]
    fn a_budget_limits_the_catch_up() {
        assert_eq!(failures("budget:8ms"), [""; 0]);
    }

    #[test]
    fn each_check_fails_the_policy_that_deserves_it() {
        assert_eq!(failures("variable"), ["determinism", "hitch recovery", "step rate"]);
        assert_eq!(failures("unity"), ["smoothness"]);
        assert_eq!(failures("unbounded"), ["hitch recovery"]);
        assert_eq!(failures("bullet"), ["smoothness", "step rate"]);
    }
}
