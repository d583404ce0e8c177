//! Runs a scene's ticks in batches, ahead of the frames that ask for them.
//!
//! A tick that runs alone after a sleep finds Box2D gone from the caches, and costs several times what it does in a
//! batch. A world cannot be copied or rewound, so there are two: a scout ahead, and one behind that takes over when a
//! key or another step makes the scout's future wrong.

use std::collections::VecDeque;

use super::{
    Level,
    game::{Game, State},
};

/// Large enough to share out the cost of cold caches, and small enough not to make a frame late.
const BATCH: usize = 32;

pub struct Lookahead {
    scout: Game,
    /// The scout's states that have yet to be asked for.
    coming: VecDeque<State>,
    /// It stands at the start of the batch.
    follower: Game,
    /// The ticks of the batch that have been asked for.
    used: usize,
    step_seconds: f64,
}

impl Lookahead {
    pub fn new(level: &'static Level) -> Self {
        Self {
            scout: Game::new(level),
            coming: VecDeque::new(),
            follower: Game::new(level),
            used: 0,
            step_seconds: 0.0,
        }
    }

    /// Whether these ticks are the ones that it expects, and few enough to gain by a batch.
    pub fn suits(&self, count: u64, seconds: f64) -> bool {
        count <= BATCH as u64 && (self.coming.is_empty() || seconds.to_bits() == self.step_seconds.to_bits())
    }

    pub fn tick(&mut self, seconds: f64) -> State {
        loop {
            if let Some(state) = self.coming.pop_front() {
                self.used += 1;
                return state;
            }
            self.catch_up();
            self.step_seconds = seconds;
            for _ in 0..BATCH {
                self.scout.tick(seconds);
                self.coming.push_back(self.scout.state);
            }
        }
    }

    /// The world as it is after the ticks that were asked for. The lookahead is of no more use.
    pub fn take_game(&mut self, level: &'static Level) -> Game {
        self.catch_up();
        std::mem::replace(&mut self.follower, Game::new(level))
    }

    fn catch_up(&mut self) {
        for _ in 0..std::mem::take(&mut self.used) {
            self.follower.tick(self.step_seconds);
        }
    }
}
