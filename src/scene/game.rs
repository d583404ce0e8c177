//! What one tick does: take the input, step the world, and apply the level's rules.

use super::{
    Level, Motion, Pose,
    physics::{Contact, World},
};
use crate::trace::Input;

/// In pixel units, as LÖVE takes it.
const PUSH_FORCE: f32 = 2000.0;
const KICK_SPEED: f32 = 250.0;
/// Terminals send repeats and no release, so a key counts as held for a little longer than the gap between repeats.
const HOLD_SECONDS: f64 = 0.12;
/// Beyond this many pixels, an `f32` in metres would make a steady glide look uneven.
const FARTHEST_X: f64 = 2048.0;

/// All that can be seen of the game after a tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct State {
    pub previous: Pose,
    pub current: Pose,
    pub bounces: u64,
    pub escapes: u64,
    /// Where the latest bounce was.
    pub impact: (f64, f64),
}

impl State {
    pub fn at_start(level: &Level) -> Self {
        Self { previous: level.start, current: level.start, bounces: 0, escapes: 0, impact: (0.0, 0.0) }
    }
}

pub struct Game {
    level: &'static Level,
    world: World,
    pub state: State,
    presses: Vec<Input>,
    push: f32,
    push_seconds: f64,
    touching: bool,
    /// How far the world has been shifted to keep the box within the precision of an `f32`.
    pub origin_x: f64,
}

impl Game {
    pub fn new(level: &'static Level) -> Self {
        Self {
            level,
            world: World::new(level),
            state: State::at_start(level),
            presses: Vec::new(),
            push: 0.0,
            push_seconds: 0.0,
            touching: false,
            origin_x: 0.0,
        }
    }

    /// The next tick takes it.
    pub fn press(&mut self, input: Input) {
        self.presses.push(input);
    }

    pub fn motion(&self) -> Motion {
        self.world.motion()
    }

    /// The pose before `origin_x` is added, whose parts are each exactly an `f32`.
    pub fn local_pose(&self) -> Pose {
        self.world.pose()
    }

    pub fn tick(&mut self, seconds: f64) {
        self.state.previous = self.state.current;
        self.take_input(seconds);
        self.world.step(seconds as f32);

        let contacts = self.world.contacts();
        if let Some(contact) = contacts.first().filter(|_| !self.touching) {
            self.state.bounces += 1;
            self.state.impact = contact.point;
        }
        self.touching = !contacts.is_empty();
        self.rebound(&contacts);

        let pose = self.world.pose();
        if self.level.span.is_none() && pose.x.abs() > FARTHEST_X {
            self.origin_x += pose.x;
            self.world.set_pose(Pose { x: 0.0, ..pose });
        } else if self.level.escape_x.is_some_and(|limit| pose.x > limit) {
            self.state.escapes += 1;
            self.world.set_pose(self.level.start);
            self.state.previous = self.level.start;
        }
        let pose = self.world.pose();
        self.state.current = Pose { x: pose.x + self.origin_x, ..pose };
    }

    fn take_input(&mut self, seconds: f64) {
        for input in self.presses.drain(..) {
            match input {
                Input::Left => (self.push, self.push_seconds) = (-PUSH_FORCE, HOLD_SECONDS),
                Input::Right => (self.push, self.push_seconds) = (PUSH_FORCE, HOLD_SECONDS),
                Input::Kick => {
                    let motion = self.world.motion();
                    // With no gravity to bring the box back, a kick turns it round.
                    let kicked = if self.level.gravity > 0.0 {
                        Motion { vy: motion.vy - KICK_SPEED, ..motion }
                    } else {
                        Motion { vx: -motion.vx, ..motion }
                    };
                    self.world.set_motion(kicked);
                }
            }
        }
        if self.push_seconds > 0.0 {
            self.push_seconds -= seconds;
            self.world.push(self.push);
        }
    }

    /// Sends the box off a surface at its starting speed. Restitution would leak energy into the spin.
    fn rebound(&mut self, contacts: &[Contact]) {
        for contact in contacts.iter().filter(|_| self.level.rebounds) {
            let (mut motion, start) = (self.world.motion(), self.level.motion);
            let (x, y) = contact.normal;
            if x.abs() > y.abs() {
                motion.vx = start.vx.copysign(x);
            } else {
                motion.vy = start.vy.copysign(y);
            }
            self.world.set_motion(Motion { spin: start.spin.copysign(motion.vx), ..motion });
        }
    }
}
