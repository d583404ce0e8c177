//! The game that the ticks drive: a box in a physics world, with snapshots to blend and input taken inside the tick.

pub mod check;
mod game;
mod level;
mod lookahead;
mod physics;
mod pose;
mod run;
mod sparks;

use std::collections::VecDeque;

pub use level::{BOX_SIZE, Level, Solid, Watched};
pub use physics::Motion;
pub use pose::Pose;
pub use run::SharedRun;
pub use sparks::Sparks;

use self::{
    game::{Game, State},
    lookahead::Lookahead,
};
use crate::trace::{Input, SceneKind};

#[derive(Debug, Clone, Copy)]
enum Queued {
    Input(Input),
    Ticks { count: u64, seconds: f64 },
}

/// Where a scene's states come from.
enum Physics {
    Own(Box<Game>),
    /// Its own too, for as long as no key is pressed and the step stays the same.
    Ahead(Box<Lookahead>),
    Shared {
        run: SharedRun,
        ticks: u64,
    },
}

pub struct Scene {
    level: &'static Level,
    physics: Physics,
    previous: Pose,
    current: Pose,
    /// Inputs and ticks in the order they came, so the outcome does not depend on when they are run.
    queue: VecDeque<Queued>,
    pub bounces: u64,
    /// Times the box went through the thin wall.
    pub escapes: u64,
    impact: Option<(f64, f64)>,
}

impl Scene {
    /// A scene with a physics world of its own.
    pub fn new(kind: SceneKind) -> Self {
        Self::with_level(Level::of(kind))
    }

    /// The same, for a live run, which asks for a tick or two between sleeps.
    pub fn live(kind: SceneKind) -> Self {
        let level = Level::of(kind);
        Self::with_state(level, Physics::Ahead(Box::new(Lookahead::new(level))), State::at_start(level))
    }

    fn with_level(level: &'static Level) -> Self {
        Self::with_state(level, Physics::Own(Box::new(Game::new(level))), State::at_start(level))
    }

    /// A scene that reads a shared run, starting after a number of its ticks. It takes no input.
    pub fn reading(run: &SharedRun, ticks: u64) -> Self {
        Self::with_state(Level::of(run.kind), Physics::Shared { run: run.clone(), ticks }, run.state_after(ticks))
    }

    fn with_state(level: &'static Level, physics: Physics, state: State) -> Self {
        let State { previous, current, bounces, escapes, .. } = state;
        Self { level, physics, previous, current, queue: VecDeque::new(), bounces, escapes, impact: None }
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
            self.stop_looking_ahead_unless_expected(next);
            match (next, &mut self.physics) {
                (Queued::Input(input), Physics::Own(game)) => game.press(input),
                (Queued::Input(_), _) => {}
                (Queued::Ticks { count, seconds }, _) => {
                    let now = count.min(budget - ran);
                    self.run_ticks(now, seconds);
                    ran += now;
                    if now < count {
                        self.queue.push_front(Queued::Ticks { count: count - now, seconds });
                    }
                }
            }
        }
        ran
    }

    fn stop_looking_ahead_unless_expected(&mut self, next: Queued) {
        if let Physics::Ahead(lookahead) = &mut self.physics
            && !matches!(next, Queued::Ticks { count, seconds } if lookahead.suits(count, seconds))
        {
            self.physics = Physics::Own(Box::new(lookahead.take_game(self.level)));
        }
    }

    fn run_ticks(&mut self, count: u64, seconds: f64) {
        let state = match &mut self.physics {
            Physics::Own(game) => {
                (0..count).for_each(|_| game.tick(seconds));
                game.state
            }
            Physics::Ahead(lookahead) => {
                (1..count).for_each(|_| _ = lookahead.tick(seconds));
                lookahead.tick(seconds)
            }
            Physics::Shared { run, ticks } => {
                *ticks += count;
                run.state_after(*ticks)
            }
        };
        if state.bounces > self.bounces {
            self.impact = Some(state.impact);
        }
        self.previous = state.previous;
        self.current = state.current;
        self.bounces = state.bounces;
        self.escapes = state.escapes;
    }

    pub fn is_behind(&self) -> bool {
        self.queue.iter().any(|next| matches!(next, Queued::Ticks { .. }))
    }

    pub fn level(&self) -> &'static Level {
        self.level
    }

    /// The latest state, as physics left it.
    pub fn raw(&self) -> Pose {
        self.current
    }

    /// The box's velocity. Runs that are made ahead keep only poses, and so have none.
    pub fn motion(&self) -> Option<Motion> {
        match &self.physics {
            Physics::Own(game) => Some(game.motion()),
            Physics::Ahead(_) | Physics::Shared { .. } => None,
        }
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
