//! Where a replay is in its trace, and how it gets somewhere else.
//!
//! A physics world cannot be copied, so going back means running the segment again. That is done a slice at a time.

use std::sync::{
    Arc,
    mpsc::{Receiver, TryRecvError},
};

use super::{
    search::{self, Answer, Question},
    simulation::Simulation,
};
use crate::{
    analysis,
    lanes::{Overrides, Plan, Segment, SourceFrame},
    timestep::{Nanos, SECOND},
    trace::{Event, Trace},
};

/// Lane-frames in a slice of a seek, and the most in one redraw of ordinary play.
const SLICE: usize = 600;
const MOST_PER_REDRAW: usize = 5000;
/// A followed game that is further ahead than this is caught up with.
const MOST_BEHIND: Nanos = SECOND / 2;

pub struct Playback {
    trace: Arc<Trace>,
    overrides: Overrides,
    plan: Plan,
    duration: Nanos,
    /// The next frame to run, and the time of those before it.
    cursor: usize,
    position: Nanos,
    /// Time that has been played toward the next frame.
    credit: Nanos,
    /// Where a seek started, and where it ends.
    seek: Option<(usize, usize)>,
    search: Option<Receiver<Answer>>,
    pub(super) speed: f64,
    pub(super) is_growing: bool,
    /// Whether to stay with a followed game. Going back ends that, and End resumes it.
    pub(super) is_pinned: bool,
    played: Nanos,
}

impl Playback {
    pub fn new(trace: Trace, overrides: Overrides, speed: f64, is_growing: bool) -> Self {
        Self {
            plan: analysis::plan(&trace, &overrides),
            duration: trace.frames.duration(),
            trace: Arc::new(trace),
            overrides,
            cursor: 0,
            position: 0,
            credit: 0,
            seek: None,
            search: None,
            speed,
            is_growing,
            is_pinned: true,
            played: 0,
        }
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// The time played, and the whole.
    pub(super) fn times(&self) -> (Nanos, Nanos) {
        (self.position + self.credit, self.duration)
    }

    /// How many frames have run, or will have once a seek ends.
    pub(super) fn destination(&self) -> usize {
        self.seek.map_or(self.cursor, |(_, target)| target)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.cursor == self.trace.frames.len()
    }

    pub(super) fn seek_progress(&self) -> Option<f64> {
        self.seek.map(|(start, target)| (self.cursor - start) as f64 / (target - start).max(1) as f64)
    }

    pub(super) fn play(&mut self, simulation: &mut Simulation, elapsed: Nanos) {
        self.played += elapsed;
        if self.seek.is_some() {
            return;
        }
        // A whole file through a pipe has ended by then, and plays from its start.
        if self.is_growing && self.is_pinned && self.played > MOST_BEHIND && self.duration - self.position > MOST_BEHIND
        {
            self.credit = self.duration - self.position;
            if self.trace.frames.len() - self.cursor > MOST_PER_REDRAW / simulation.lanes.len() {
                return self.seek_to(simulation, self.trace.frames.len());
            }
        }
        self.credit += (elapsed as f64 * self.speed) as Nanos;
        for _ in 0..MOST_PER_REDRAW / simulation.lanes.len() {
            match (!self.is_at_end()).then(|| self.trace.frames.dt(self.cursor)) {
                Some(dt) if dt <= self.credit => self.credit -= dt,
                Some(_) => return,
                // A followed game's long frame has already been waited for when it arrives.
                None if self.is_growing => return self.credit = self.credit.min(MOST_BEHIND),
                None => break,
            }
            self.run_frame(simulation);
        }
        self.credit = 0;
    }

    fn run_frame(&mut self, simulation: &mut Simulation) {
        let frame = SourceFrame::of(&self.trace, self.cursor);
        self.plan.events_at(self.cursor).for_each(|event| simulation.apply(event));
        let cost = self.plan.tick_cost(self.cursor);
        if cost != simulation.tick_cost {
            simulation.set_tick_cost(cost);
        }
        let number = simulation.advance(frame.dt, frame.display);
        simulation.settle(number, frame.output);
        (self.cursor, self.position) = (self.cursor + 1, self.position + frame.dt);
    }

    /// Does a slice of the seek. Returns whether there is more.
    pub(super) fn work(&mut self, simulation: &mut Simulation) -> bool {
        for _ in 0..SLICE / simulation.lanes.len() {
            if simulation.is_behind() {
                simulation.catch_up();
                break;
            } else if self.cursor == self.destination() {
                self.seek = None;
                break;
            }
            self.run_frame(simulation);
        }
        self.seek.is_some()
    }

    /// The segment on screen once `frames` frames have run.
    fn segment_at(&self, frames: usize) -> Segment {
        let mut segments = self.plan.segments(self.trace.frames.len());
        segments.swap_remove(segments.partition_point(|segment| segment.frames.end < frames).min(segments.len() - 1))
    }

    /// Starts the target's segment afresh, and seeks from there.
    pub(super) fn rewind(&mut self, simulation: &mut Simulation, target: usize) {
        let segment = self.segment_at(target);
        self.cursor = segment.frames.start;
        self.position = self.trace.frames.time_of_first(self.cursor);
        simulation.apply(&Event::Segment(segment.setup));
        simulation.set_tick_cost(self.plan.tick_cost(self.cursor));
        (self.seek, self.credit) = ((target > self.cursor).then_some((self.cursor, target)), 0);
    }

    /// Moves to just after `frames` frames have run.
    pub(super) fn seek_to(&mut self, simulation: &mut Simulation, frames: usize) {
        let target = frames.min(self.trace.frames.len());
        self.is_pinned = target == self.trace.frames.len();
        if target < self.cursor || self.segment_at(target).frames.start > self.cursor {
            self.rewind(simulation, target);
        } else {
            (self.seek, self.credit) = (Some((self.seek.map_or(self.cursor, |(start, _)| start), target)), 0);
        }
    }

    pub(super) fn seek_by(&mut self, simulation: &mut Simulation, time: Nanos) {
        let frames = &self.trace.frames;
        let goal = frames.time_of_first(self.destination()) + time;
        let target = if time < 0 { frames.started_by(goal) } else { frames.started_by(goal - 1) + 1 };
        self.seek_to(simulation, target);
    }

    /// Changes the settings, and works out again what the replay looks like where it is.
    pub(super) fn amend(&mut self, simulation: &mut Simulation, change: impl FnOnce(&mut Overrides)) {
        change(&mut self.overrides);
        self.search = None;
        self.plan = analysis::plan(&self.trace, &self.overrides);
        self.rewind(simulation, self.destination());
    }

    /// One question at a time: a held key would otherwise start a thread for each repeat.
    pub(super) fn ask(&mut self, question: Question) {
        self.search.get_or_insert_with(|| search::ask(question, &self.trace, &self.plan));
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub(super) fn take_answer(&mut self) -> Option<Answer> {
        let answer = self.search.as_ref()?.try_recv();
        self.search.take_if(|_| !matches!(answer, Err(TryRecvError::Empty)));
        answer.ok()
    }

    pub(super) fn extend(&mut self, piece: Trace) {
        let has_events = !piece.events.is_empty();
        self.duration += piece.frames.duration();
        Arc::make_mut(&mut self.trace).append(piece);
        if has_events {
            self.plan = analysis::plan(&self.trace, &self.overrides);
        }
    }

    pub(super) fn replace(&mut self, trace: Trace, simulation: &mut Simulation) {
        *self = Self { played: self.played, ..Self::new(trace, self.overrides.clone(), self.speed, true) };
        self.rewind(simulation, 0);
    }
}
