//! The game that the ticks drive: a box in a physics world, with snapshots to blend and input taken inside the tick.

pub mod check;
mod level;
mod physics;
mod pose;
mod sparks;

use std::collections::VecDeque;

pub use level::{BOX_SIZE, Level, Solid, Watched};
pub use physics::Motion;
pub use pose::Pose;
pub use sparks::Sparks;

use self::physics::{Contact, World};
use crate::trace::{Input, SceneKind};

/// In pixel units, as LÖVE takes it.
const PUSH_FORCE: f32 = 2000.0;
const KICK_SPEED: f32 = 250.0;
/// Terminals send repeats and no release, so a key counts as held for a little longer than the gap between repeats.
const HOLD_SECONDS: f64 = 0.12;

#[derive(Debug, Clone, Copy)]
enum Queued {
    Input(Input),
    Ticks { count: u64, seconds: f64 },
}

pub struct Scene {
    level: &'static Level,
    world: World,
    previous: Pose,
    current: Pose,
    /// Inputs and ticks in the order they came, so the outcome does not depend on when they are run.
    queue: VecDeque<Queued>,
    presses: Vec<Input>,
    push: f32,
    push_seconds: f64,
    touching: bool,
    /// How far the world has been shifted to keep the box within the precision of an `f32`.
    origin_x: f64,
    pub bounces: u64,
    /// Times the box went through the thin wall.
    pub escapes: u64,
    impact: Option<(f64, f64)>,
}

impl Scene {
    pub fn new(kind: SceneKind) -> Self {
        Self::with_level(Level::of(kind))
    }

    fn with_level(level: &'static Level) -> Self {
        Self {
            level,
            world: World::new(level),
            previous: level.start,
            current: level.start,
            queue: VecDeque::new(),
            presses: Vec::new(),
            push: 0.0,
            push_seconds: 0.0,
            touching: false,
            origin_x: 0.0,
            bounces: 0,
            escapes: 0,
            impact: None,
        }
    }

    /// Queues an input for the next tick, however many frames away that is.
    pub fn press(&mut self, input: Input) {
        self.queue.push_back(Queued::Input(input));
    }

    /// Queues a frame's ticks. [`Self::run_queued`] runs them.
    pub fn queue_ticks(&mut self, count: u64, seconds: f64) {
        if count > 0 {
            self.queue.push_back(Queued::Ticks { count, seconds });
        }
    }

    /// Runs at most `budget` queued ticks, and returns how many it ran. An hour's backlog thus need not block a key.
    pub fn run_queued(&mut self, budget: u64) -> u64 {
        let mut ran = 0;
        while ran < budget
            && let Some(next) = self.queue.pop_front()
        {
            match next {
                Queued::Input(input) => self.presses.push(input),
                Queued::Ticks { count, seconds } => {
                    let now = count.min(budget - ran);
                    (0..now).for_each(|_| self.tick(seconds));
                    ran += now;
                    if now < count {
                        self.queue.push_front(Queued::Ticks { count: count - now, seconds });
                    }
                }
            }
        }
        ran
    }

    /// The former name of [`Self::queue_ticks`].
    pub fn owe(&mut self, count: u64, seconds: f64) {
        self.queue_ticks(count, seconds);
    }

    /// The former name of [`Self::run_queued`].
    pub fn work(&mut self, budget: u64) -> u64 {
        self.run_queued(budget)
    }

    pub fn is_behind(&self) -> bool {
        self.queue.iter().any(|next| matches!(next, Queued::Ticks { .. }))
    }

    fn tick(&mut self, seconds: f64) {
        self.previous = self.current;
        self.take_input(seconds);
        self.world.step(seconds as f32);

        let contacts = self.world.contacts();
        if let Some(contact) = contacts.first().filter(|_| !self.touching) {
            self.bounces += 1;
            self.impact = Some(contact.point);
        }
        self.touching = !contacts.is_empty();
        self.rebound(&contacts);

        let pose = self.world.pose();
        if self.level.span.is_none() && pose.x.abs() > 2048.0 {
            self.origin_x += pose.x;
            self.world.set_pose(Pose { x: 0.0, ..pose });
        } else if self.level.escape_x.is_some_and(|limit| pose.x > limit) {
            self.escapes += 1;
            self.world.set_pose(self.level.start);
            self.previous = self.level.start;
        }
        let pose = self.world.pose();
        self.current = Pose { x: pose.x + self.origin_x, ..pose };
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

    pub fn level(&self) -> &'static Level {
        self.level
    }

    /// The latest state, as physics left it.
    pub fn raw(&self) -> Pose {
        self.current
    }

    pub fn motion(&self) -> Motion {
        self.world.motion()
    }

    /// The pose to draw. Blending is for the picture only and never reaches the world.
    pub fn drawn(&self, blend: f64) -> Pose {
        self.previous.blend(self.current, blend)
    }

    /// Where the box last hit something, if it has since the last call.
    pub fn take_impact(&mut self) -> Option<(f64, f64)> {
        self.impact.take()
    }
}

#[cfg(test)]
mod tests;
