//! Fits a followed game's loop again as its frames arrive: the first few show neither its limit nor its blending.

use std::sync::Arc;

use super::{playback::Playback, task::Task};
use crate::{
    analysis,
    dashboard::simulation::{Simulation, has_positions},
    lanes::GameLoop,
};

/// A new fit waits for this many frames, and for the trace to grow by this share, so that all fits take linear time.
const LEAST_NEW_FRAMES: usize = 60;
const GROWTH_DIVISOR: usize = 16;

pub struct Refit {
    /// The frames that the latest fit saw.
    fitted: usize,
    task: Option<Task<Option<Arc<GameLoop>>>>,
}

impl Refit {
    pub fn new(playback: &Playback) -> Self {
        Self { fitted: playback.trace().frames.len(), task: None }
    }

    pub fn poll(&mut self, playback: &mut Playback, simulation: &mut Simulation) {
        let trace = playback.trace();
        let new_frames = trace.frames.len() - self.fitted;
        let wanted = if playback.is_growing { LEAST_NEW_FRAMES.max(self.fitted / GROWTH_DIVISOR) } else { 1 };
        if self.task.is_none() && new_frames >= wanted && trace.is_observed() {
            self.fitted = trace.frames.len();
            let overrides = playback.overrides().clone();
            self.task = Some(Task::start(trace, move |trace| analysis::plan(trace, &overrides).game().cloned()));
        }
        let Some(game) = Task::take_result(&mut self.task) else { return };
        let first = &simulation.lanes[0];
        let is_same_loop = first.subject.game().map(GameLoop::spelling) == game.as_deref().map(GameLoop::spelling);
        let has_gained_positions = first.subject.is_observed() && first.scene.is_some() && has_positions(trace);
        if is_same_loop && !has_gained_positions {
            playback.replan(game);
        } else {
            playback.adopt(simulation, game);
        }
    }
}
