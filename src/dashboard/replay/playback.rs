//! Where a replay is in its trace, and how it gets somewhere else.
//!
//! A physics world cannot be copied, so going back means running the segment again. That is done a slice at a time.

use std::sync::Arc;

use crate::{
    analysis,
    dashboard::simulation::Simulation,
    lanes::{GameLoop, Overrides, Plan, Segment},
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
    /// The plan's segments, and the one that the lanes are in.
    segments: Vec<Segment>,
    segment: usize,
    /// The source's next frame.
    next: usize,
    /// Time that has been played toward the next frame.
    credit: Nanos,
    /// Where a seek started, and where it ends.
    seek: Option<(usize, usize)>,
    pub speed: f64,
    pub is_growing: bool,
    /// Whether to stay with a followed game. Going back ends that, and End resumes it.
    pub(super) is_pinned: bool,
    played: Nanos,
}

impl Playback {
    pub fn new(trace: Trace, overrides: Overrides, speed: f64, is_growing: bool) -> Self {
        let plan = analysis::plan(&trace, &overrides);
        Self {
            segments: plan.segments(trace.frames.len()),
            segment: 0,
            plan,
            trace: Arc::new(trace),
            overrides,
            next: 0,
            credit: 0,
            seek: None,
            speed,
            is_growing,
            is_pinned: true,
            played: 0,
        }
    }

    pub fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// The time played, and the whole.
    pub fn times(&self) -> (Nanos, Nanos) {
        (self.position() + self.credit, self.trace.frames.duration())
    }

    fn position(&self) -> Nanos {
        self.trace.frames.time_of_first(self.next)
    }

    /// How many frames have run, or will have once a seek ends.
    pub fn destination(&self) -> usize {
        self.seek.map_or(self.next, |(_, target)| target)
    }

    pub fn is_at_end(&self) -> bool {
        self.next == self.trace.frames.len()
    }

    pub fn seek_progress(&self) -> Option<f64> {
        self.seek.map(|(start, target)| (self.next - start) as f64 / (target - start).max(1) as f64)
    }

    pub(super) fn play(&mut self, simulation: &mut Simulation, elapsed: Nanos) {
        self.played += elapsed;
        if self.seek.is_some() {
            return;
        }
        // A whole file through a pipe has ended by then, and plays from its start.
        let behind = self.trace.frames.duration() - self.position();
        if self.is_growing && self.is_pinned && self.played > MOST_BEHIND && behind > MOST_BEHIND {
            self.credit = behind;
            if self.trace.frames.len() - self.next > MOST_PER_REDRAW / simulation.lanes.len() {
                return self.seek_to(simulation, self.trace.frames.len());
            }
        }
        self.credit += (elapsed as f64 * self.speed) as Nanos;
        for _ in 0..MOST_PER_REDRAW / simulation.lanes.len() {
            match (!self.is_at_end()).then(|| self.trace.frames.dt(self.next)) {
                Some(dt) if dt <= self.credit => self.credit -= dt,
                Some(_) => return,
                // A followed game's long frame has already been waited for when it arrives.
                None if self.is_growing => return self.credit = self.credit.min(MOST_BEHIND),
                None => break,
            }
            self.play_next(simulation);
        }
        self.credit = 0;
    }

    /// Each lane's cursor takes its own frames, up to the source's next.
    fn play_next(&mut self, simulation: &mut Simulation) {
        if self.next == self.segments[self.segment].frames.end {
            self.segment += 1;
            simulation.open(&self.trace, &self.segments[self.segment]);
        }
        for event in self.plan.events_at(self.next) {
            if let Event::Input(input) = event {
                simulation.press(*input);
            }
        }
        simulation.set_tick_cost(self.plan.tick_cost(self.next));
        simulation.play(&self.trace, self.next);
        self.next += 1;
    }

    /// Does a slice of the seek. Returns whether there is more.
    pub(super) fn work(&mut self, simulation: &mut Simulation) -> bool {
        for _ in 0..SLICE / simulation.lanes.len() {
            if simulation.is_behind() {
                simulation.catch_up();
                break;
            } else if self.next == self.destination() {
                self.seek = None;
                break;
            }
            self.play_next(simulation);
        }
        self.seek.is_some()
    }

    /// The segment on screen once `frames` frames have run.
    fn segment_at(&self, frames: usize) -> usize {
        self.segments.partition_point(|segment| segment.frames.end < frames).min(self.segments.len() - 1)
    }

    /// Starts the target's segment afresh, and seeks from there.
    pub(super) fn rewind(&mut self, simulation: &mut Simulation, target: usize) {
        self.segment = self.segment_at(target);
        self.next = self.segments[self.segment].frames.start;
        simulation.open(&self.trace, &self.segments[self.segment]);
        simulation.set_tick_cost(self.plan.tick_cost(self.next));
        self.seek = (target > self.next).then_some((self.next, target));
        self.credit = 0;
    }

    /// Moves to just after `frames` frames have run.
    pub fn seek_to(&mut self, simulation: &mut Simulation, frames: usize) {
        let target = frames.min(self.trace.frames.len());
        self.is_pinned = target == self.trace.frames.len();
        if target < self.next || self.segment_at(target) > self.segment {
            self.rewind(simulation, target);
        } else {
            self.seek = Some((self.seek.map_or(self.next, |(start, _)| start), target));
            self.credit = 0;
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
        self.replan(self.plan.game().cloned());
        self.rewind(simulation, self.destination());
    }

    /// Takes a new fit of the game's loop, and runs the lanes again under it.
    pub(super) fn adopt(&mut self, simulation: &mut Simulation, game: Option<Arc<GameLoop>>) {
        self.replan(game);
        self.rewind(simulation, self.destination());
    }

    pub(super) fn replan(&mut self, game: Option<Arc<GameLoop>>) {
        self.plan = Plan::new(&self.trace, &self.overrides, game);
        self.segments = self.plan.segments(self.trace.frames.len());
    }

    pub(super) fn extend(&mut self, simulation: &mut Simulation, piece: Trace) {
        // A cursor knows only the tick costs that were in its plan.
        let must_rewind = piece.events.iter().any(|(_, event)| matches!(event, Event::TickCost(_)));
        Arc::make_mut(&mut self.trace).append(piece);
        self.replan(self.plan.game().cloned());
        simulation.extend_to(self.segments[self.segment].frames.end);
        if must_rewind {
            self.rewind(simulation, self.destination());
        }
    }

    pub(super) fn replace(&mut self, trace: Trace, simulation: &mut Simulation) {
        *self = Self { played: self.played, ..Self::new(trace, self.overrides.clone(), self.speed, true) };
        self.rewind(simulation, 0);
    }
}
