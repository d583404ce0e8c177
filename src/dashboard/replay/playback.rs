//! Where a replay is in its trace. Moving is arithmetic on the time index; the lanes follow when they are on screen.

use std::sync::Arc;

use crate::{
    dashboard::profile::{Growth, Profile},
    lanes::{Overrides, Plan},
    timestep::{Nanos, SECOND},
    trace::Trace,
};

/// A followed game that is further ahead than this is caught up with.
const MOST_BEHIND: Nanos = SECOND / 2;

pub struct Playback {
    /// One, or the two of `replay A B`.
    runs: Vec<Profile>,
    active: usize,
    /// How many frames have been played.
    position: usize,
    /// Time that has been played toward the next frame.
    credit: Nanos,
    pub speed: f64,
    /// Whether to stay with a followed game. Going back ends that, and End resumes it.
    pub is_pinned: bool,
    /// How long it has been playing.
    played: Nanos,
}

impl Playback {
    pub fn new(trace: Trace, overrides: Overrides, speed: f64, is_growing: bool) -> Self {
        let growth = if is_growing { Growth::Followed } else { Growth::Complete };
        let runs = vec![Profile::new(trace, overrides, growth)];
        Self { runs, active: 0, position: 0, credit: 0, speed, is_pinned: true, played: 0 }
    }

    /// Adds a second run, to be shown on the same scale.
    pub fn compare_with(&mut self, trace: Trace) {
        self.runs.push(Profile::new(trace, self.overrides().clone(), Growth::Complete));
    }

    pub fn runs(&self) -> &[Profile] {
        &self.runs
    }

    /// The run that is being played.
    pub fn profile(&self) -> &Profile {
        &self.runs[self.active]
    }

    pub fn profile_mut(&mut self) -> &mut Profile {
        &mut self.runs[self.active]
    }

    pub fn active_run(&self) -> usize {
        self.active
    }

    pub fn trace(&self) -> &Arc<Trace> {
        self.profile().trace()
    }

    pub fn plan(&self) -> &Plan {
        self.profile().plan()
    }

    pub fn overrides(&self) -> &Overrides {
        self.profile().overrides()
    }

    pub fn is_growing(&self) -> bool {
        self.profile().is_growing()
    }

    /// Whether it keeps up with a game that is still running.
    pub fn is_following(&self) -> bool {
        self.is_growing() && self.is_pinned
    }

    /// The time played, and the whole.
    pub fn times(&self) -> (Nanos, Nanos) {
        (self.time() + self.credit, self.trace().frames.duration())
    }

    fn time(&self) -> Nanos {
        self.trace().frames.time_of_first(self.position)
    }

    /// How many frames have been played.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The index of the frame that was played last, or else of the first.
    pub fn cursor(&self) -> usize {
        self.position.saturating_sub(1)
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.trace().frames.len()
    }

    /// Whether it has only just opened. A whole file through a pipe ends in that time, and is not a game to follow.
    fn is_new(&self) -> bool {
        self.played <= MOST_BEHIND
    }

    /// Whether its frames came far faster than a game makes them.
    pub(super) fn came_at_once(&self) -> bool {
        const TIMES_REAL_TIME: Nanos = 100;
        self.is_new() || self.trace().frames.duration() > TIMES_REAL_TIME * self.played
    }

    pub(super) fn play(&mut self, elapsed: Nanos) {
        self.played += elapsed;
        let behind = self.trace().frames.duration() - self.time();
        if self.is_following() && !self.is_new() && behind > MOST_BEHIND {
            self.credit = behind;
        }
        let time = self.time() + self.credit + (elapsed as f64 * self.speed) as Nanos;
        self.position = self.trace().frames.started_by(time);
        self.credit = time - self.time();
        if self.is_at_end() {
            // A followed game's long frame has already been waited for when it arrives.
            self.credit = self.credit.min(if self.is_growing() { MOST_BEHIND } else { 0 });
        }
    }

    /// Moves to just after `frames` frames have been played.
    pub fn seek_to(&mut self, frames: usize) {
        self.position = frames.min(self.trace().frames.len());
        self.is_pinned = self.is_at_end();
        self.credit = 0;
    }

    pub(super) fn seek_by(&mut self, time: Nanos) {
        let frames = &self.trace().frames;
        let goal = self.time() + time;
        self.seek_to(if time < 0 { frames.started_by(goal) } else { frames.started_by(goal - 1) + 1 });
    }

    /// Moves to the same time in another run.
    pub(super) fn switch_to(&mut self, run: usize) {
        let time = self.time();
        self.active = run;
        self.seek_to(self.trace().frames.started_by(time - 1) + 1);
    }

    /// Changes the settings of every run, so that they stay comparable.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Overrides)) {
        let mut amended = self.overrides().clone();
        change(&mut amended);
        for run in &mut self.runs {
            run.amend(|overrides| overrides.clone_from(&amended));
        }
    }

    pub(super) fn refresh(&mut self) {
        let cursor = self.cursor();
        for (number, run) in self.runs.iter_mut().enumerate() {
            run.refresh(if number == self.active { cursor } else { 0 });
        }
    }

    /// The followed game, which is the first run, has written more frames.
    pub(super) fn extend(&mut self, piece: Trace) {
        self.runs[0].extend(piece);
    }

    pub(super) fn end_feed(&mut self) {
        self.runs[0].end_feed();
    }

    /// The followed game has started again.
    pub(super) fn replace(&mut self, trace: Trace) {
        self.runs[0] = Profile::new(trace, self.overrides().clone(), Growth::Followed);
        self.active = 0;
        self.seek_to(0);
        self.is_pinned = true;
    }
}
