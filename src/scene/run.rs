//! A scene left to itself, run ahead on its own thread.
//!
//! A physics world cannot be copied, but without key presses its states depend only on the step and the tick's number.
//! So one run serves every lane with that step, from any tick.

use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use super::{
    Level, Pose,
    game::{Game, State},
};
use crate::trace::SceneKind;

/// Ticks in a chunk: about a millisecond of physics, which is the longest that a reader waits.
const CHUNK: u64 = 1024;
/// The run keeps this many chunks beyond the latest that was asked for, so that readers seldom wait at all.
const CHUNKS_AHEAD: usize = 16;

/// The parts of a state that change only now and then, from a tick on.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Mark {
    tick: u64,
    origin_x: f64,
    bounces: u64,
    escapes: u64,
    impact: (f64, f64),
}

/// The states after some ticks, at little more than 12 bytes each. It starts with the last of the chunk before.
#[derive(Default)]
struct Chunk {
    first_tick: u64,
    poses: Vec<[f32; 3]>,
    marks: Vec<Mark>,
}

impl Chunk {
    fn record(game: &mut Game, first_tick: u64, step_seconds: f64) -> Self {
        let mut chunk = Self { first_tick, poses: Vec::with_capacity(CHUNK as usize + 1), marks: Vec::new() };
        chunk.note(game, first_tick);
        for tick in first_tick + 1..=first_tick + CHUNK {
            game.tick(step_seconds);
            chunk.note(game, tick);
        }
        chunk
    }

    fn note(&mut self, game: &Game, tick: u64) {
        let State { bounces, escapes, impact, .. } = game.state;
        let mark = Mark { tick, origin_x: game.origin_x, bounces, escapes, impact };
        if self.marks.last().is_none_or(|&last| Mark { tick, ..last } != mark) {
            self.marks.push(mark);
        }
        let pose = game.local_pose();
        self.poses.push([pose.x as f32, pose.y as f32, pose.angle as f32]);
    }

    fn pose_and_mark(&self, tick: u64) -> (Pose, Mark) {
        let mark = self.marks[self.marks.partition_point(|mark| mark.tick <= tick) - 1];
        let [x, y, angle] = self.poses[(tick - self.first_tick) as usize].map(f64::from);
        (Pose { x: x + mark.origin_x, y, angle }, mark)
    }
}

#[derive(Default)]
struct Made {
    chunks: Mutex<Vec<Chunk>>,
    has_grown: Condvar,
}

impl Made {
    fn chunks(&self) -> MutexGuard<'_, Vec<Chunk>> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until there are this many chunks.
    fn at_least(&self, count: usize) -> MutexGuard<'_, Vec<Chunk>> {
        self.has_grown.wait_while(self.chunks(), |chunks| chunks.len() < count).unwrap_or_else(PoisonError::into_inner)
    }
}

/// A handle on a run. The thread ends with the last handle.
#[derive(Clone)]
pub struct SharedRun {
    pub(super) kind: SceneKind,
    step_seconds: f64,
    made: Arc<Made>,
    requests: Sender<usize>,
}

impl SharedRun {
    pub fn start(kind: SceneKind, step_seconds: f64) -> Self {
        let (requests, inbox) = mpsc::channel();
        let made = Arc::new(Made::default());
        let destination = Arc::clone(&made);
        thread::spawn(move || run_ahead(kind, step_seconds, &inbox, &destination));
        Self { kind, step_seconds, made, requests }
    }

    pub fn is_of(&self, kind: SceneKind, step_seconds: f64) -> bool {
        self.kind == kind && self.step_seconds.to_bits() == step_seconds.to_bits()
    }

    /// Asks for the run to go as far as a tick.
    pub fn prepare(&self, tick: u64) {
        let needed = chunk_of(tick) + 1;
        if self.made.chunks().len() < needed + CHUNKS_AHEAD / 2 {
            self.requests.send(needed + CHUNKS_AHEAD).ok();
        }
    }

    /// Waits for one chunk at most on the way to a tick. Returns about how many ticks are left: 0 once it is there.
    pub fn work_toward(&self, tick: u64) -> u64 {
        self.prepare(tick);
        let needed = chunk_of(tick) + 1;
        let next = needed.min(self.made.chunks().len() + 1);
        needed.saturating_sub(self.made.at_least(next).len()) as u64 * CHUNK
    }

    /// The state after a number of ticks. It waits if the run has yet to get there.
    pub(super) fn state_after(&self, ticks: u64) -> State {
        let level = Level::of(self.kind);
        if ticks == 0 {
            return State::at_start(level);
        }
        self.prepare(ticks);
        let index = chunk_of(ticks);
        let chunk = &self.made.at_least(index + 1)[index];
        let (before, earlier) = chunk.pose_and_mark(ticks - 1);
        let (current, Mark { bounces, escapes, impact, .. }) = chunk.pose_and_mark(ticks);
        // A box that has escaped starts again, and must not be drawn on its way back.
        let previous = if ticks == 1 || escapes > earlier.escapes { level.start } else { before };
        State { previous, current, bounces, escapes, impact }
    }
}

/// The chunk that holds both a tick and the one before it.
fn chunk_of(tick: u64) -> usize {
    (tick.saturating_sub(1) / CHUNK) as usize
}

fn run_ahead(kind: SceneKind, step_seconds: f64, requests: &Receiver<usize>, made: &Arc<Made>) {
    let mut game = Game::new(Level::of(kind));
    let mut chunks = 0;
    while let Ok(wanted) = requests.recv() {
        while chunks < wanted && Arc::strong_count(made) > 1 {
            let chunk = Chunk::record(&mut game, chunks as u64 * CHUNK, step_seconds);
            made.chunks().push(chunk);
            made.has_grown.notify_all();
            chunks += 1;
        }
    }
}
