//! The four checks that a fixed-timestep loop should pass, run in virtual time.

use super::{Motion, Pose, Scene};
use crate::{
    timestep::{MILLISECOND, Nanos, Policy, Rate, SECOND, Stepper},
    trace::{Input, SceneKind},
};

pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// What passing means.
    pub claim: &'static str,
    pub evidence: Vec<String>,
}

pub fn run(policy: &Policy) -> [Check; 4] {
    [determinism(policy), smoothness(policy), hitch_recovery(policy), step_rate(policy)]
}

fn steady(fps: u16) -> impl Iterator<Item = Nanos> {
    let rate = Rate::hz(fps);
    (0..).map(move |frame| rate.time_of(frame + 1) - rate.time_of(frame))
}

struct Game {
    stepper: Stepper,
    scene: Scene,
}

impl Game {
    fn new(policy: &Policy, scene: SceneKind) -> Self {
        Self { stepper: Stepper::new(policy), scene: Scene::new(scene) }
    }

    /// Runs a frame, calling `before_tick` ahead of each tick, and returns how many it ran.
    fn frame(&mut self, dt: Nanos, mut before_tick: impl FnMut(&mut Scene)) -> u64 {
        let ticks = self.stepper.advance_nanos(dt).ticks;
        for _ in 0..ticks {
            before_tick(&mut self.scene);
            self.scene.queue_ticks(1, self.stepper.tick_seconds());
            self.scene.run_queued(1);
        }
        ticks
    }
}

/// Inputs are indexed by tick: a key held for the same wall time covers different ticks at different frame rates.
fn determinism(policy: &Policy) -> Check {
    const TICKS: usize = 600;
    let states = |fps| {
        let mut game = Game::new(policy, SceneKind::Bounce);
        let mut states: Vec<(Pose, Option<Motion>, u64)> = Vec::new();
        // A policy that never ticks at this frame rate must fail, not hang.
        for dt in steady(fps).take(200 * TICKS) {
            game.frame(dt, |scene| {
                match states.len() {
                    30..60 => scene.press(Input::Right),
                    200 => scene.press(Input::Kick),
                    300..320 => scene.press(Input::Left),
                    _ => {}
                }
                states.push((scene.raw(), scene.motion(), scene.bounces));
            });
            if states.len() > TICKS {
                break;
            }
        }
        states
    };
    let reference = states(60);
    let results = [30, 144].map(|fps| {
        let other = states(fps);
        match (0..=TICKS).find(|&tick| other.get(tick).is_none() || other.get(tick) != reference.get(tick)) {
            None => (true, format!("{fps} fps: the same as at 60 fps, bit for bit, on all {TICKS} ticks")),
            Some(tick) => (false, format!("{fps} fps: differs from 60 fps at tick {tick}")),
        }
    });
    verdict("determinism", "position, angle, velocity and bounce count do not depend on the frame rate", results)
}

/// Steady 30 fps is exactly two ticks a frame at 60 Hz, and smooth even when raw; the other rates are not.
fn smoothness(policy: &Policy) -> Check {
    let results = [30, 50, 75, 120, 144].map(|fps| {
        let mut game = Game::new(policy, SceneKind::Glide);
        let frames = steady(fps).take(3 * usize::from(fps)).map(|dt| {
            game.frame(dt, |_| {});
            [game.scene.raw().x, game.scene.drawn(game.stepper.blend()).x]
        });
        // The first second lets filters settle.
        let positions: Vec<[f64; 2]> = frames.skip(fps.into()).collect();
        let [raw, drawn] = [0, 1].map(|series| {
            let moves = positions.windows(2).map(|pair| pair[1][series] - pair[0][series]);
            moves.fold((f64::MAX, f64::MIN), |(least, most), moved| (least.min(moved), most.max(moved)))
        });
        let evidence =
            format!("{fps} fps: drawn {:.2} to {:.2} px a frame, raw {:.2} to {:.2}", drawn.0, drawn.1, raw.0, raw.1);
        (drawn.1 - drawn.0 < 0.02 * drawn.1, evidence)
    });
    verdict("smoothness", "a box at constant speed is drawn moving the same distance each frame, within 2%", results)
}

/// Box2D's continuous collision would stop the box at any dt, so the wall is the one in `tunnel`, which has it off.
fn hitch_recovery(policy: &Policy) -> Check {
    let mut game = Game::new(policy, SceneKind::Tunnel);
    // Equal frames could fall into a rhythm that always meets the wall squarely.
    let burst = (0..200).map(|frame| game.frame((60 + frame * 7 % 41) * MILLISECOND, |_| {})).max().unwrap_or(0);
    let (bounces, escapes) = (game.scene.bounces, game.scene.escapes);
    let wall = format!(
        "200 frames of 60 to 100 ms: at most {burst} ticks a frame, {bounces} bounces, {escapes} times through the wall"
    );

    let mut stepper = Stepper::new(policy);
    let due = (10.0 * policy.rate.as_hz()) as Nanos;
    let frames = steady(60).take(60).chain([10 * SECOND]).chain(steady(60).take(60));
    let burst = frames.map(|dt| stepper.advance_nanos(dt).ticks).max().unwrap_or(0) as Nanos;
    let stall = format!("a 10 s stall: {due} ticks fell due, at most {burst} ran in one frame");
    let claim = "slow frames put nothing through a thin wall, and catch-up after a stall is limited";
    verdict("hitch recovery", claim, [(escapes == 0, wall), (burst <= due / 2, stall)])
}

fn step_rate(policy: &Policy) -> Check {
    let results = [30, 60, 144].map(|fps| {
        let mut stepper = Stepper::new(policy);
        let ticks: u64 = steady(fps).take(60 * usize::from(fps)).map(|dt| stepper.advance_nanos(dt).ticks).sum();
        let rate = ticks as f64 / 60.0;
        ((rate / policy.rate.as_hz() - 1.0).abs() < 0.01, format!("{fps} fps: {rate:.2} ticks a second over a minute"))
    });
    verdict("step rate", "the game ticks at its tick rate, within 1%, whatever the frame rate", results)
}

fn verdict<const N: usize>(name: &'static str, claim: &'static str, results: [(bool, String); N]) -> Check {
    let passed = results.iter().all(|(passed, _)| *passed);
    Check { name, passed, claim, evidence: results.into_iter().map(|(_, evidence)| evidence).collect() }
}
