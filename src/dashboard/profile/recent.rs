//! The latest frames of a live run, as a trace that never grows past a bound.

use std::sync::Arc;

use super::{Growth, Profile, job::QUICK};
use crate::{
    dashboard::simulation::Simulation,
    lanes::{Overrides, Simulated},
    timestep::Nanos,
    trace::{Column, Event, OutputBasis, Trace},
};

/// When this many frames are held, the older half goes. No work on so few needs another thread.
const MOST_FRAMES: usize = QUICK;
const HALF: usize = MOST_FRAMES / 2;

pub struct Recent {
    pub profile: Profile,
    /// None while it stays on the newest frame.
    pub cursor: Option<usize>,
    /// The run of the lanes and the tick cost that the trace's events have got to.
    noted: (u64, Nanos),
    /// The lanes as they were before the frame that will become the first.
    halfway: Vec<Simulated>,
}

impl Recent {
    pub fn new() -> Self {
        let mut trace = Trace::default();
        trace.source.name = "live run".into();
        trace.basis.output = OutputBasis::Acknowledgement;
        let profile = Profile::new(trace, Overrides::default(), Growth::Live);
        Self { profile, cursor: None, noted: (0, 0), halfway: Vec::new() }
    }

    /// Adds the frame that the lanes are about to run.
    pub fn push(&mut self, dt: Nanos, simulation: &Simulation) {
        if self.profile.trace.frames.len() == MOST_FRAMES {
            self.drop_older_half();
        }
        let trace = Arc::make_mut(&mut self.profile.trace);
        let index = trace.frames.len();
        let (run, tick_cost) = std::mem::replace(&mut self.noted, (simulation.runs, simulation.tick_cost));
        if run != simulation.runs {
            trace.events.push((index, Event::Segment(simulation.setup.clone())));
        }
        if tick_cost != simulation.tick_cost {
            trace.events.push((index, Event::TickCost(simulation.tick_cost)));
        }
        if index == HALF {
            self.halfway = simulation.live_states();
        }
        trace.frames.push(dt);
    }

    /// Gives a frame its output delay, by its number in the run.
    pub fn settle(&mut self, frame: u64, output: Nanos, basis: OutputBasis) {
        let trace = Arc::make_mut(&mut self.profile.trace);
        trace.basis.output = basis;
        if let Some(index) = (frame as usize).checked_sub(trace.first_frame) {
            trace.frames.set_whole(Column::Output, index, output);
            self.profile.revision += 1;
        }
    }

    fn drop_older_half(&mut self) {
        let old = &mut self.profile;
        let mut trace = std::mem::take(Arc::make_mut(&mut old.trace));
        trace.first_time += trace.frames.time_of_first(HALF);
        trace.frames.keep(HALF..MOST_FRAMES);
        trace.first_frame += HALF;
        // Of the settings before the cut, the last of each kind still holds.
        let later = trace.events.split_off(trace.events.partition_point(|(at, _)| *at <= HALF));
        let last = |is_wanted: fn(&Event) -> bool| trace.events.iter().rfind(|(_, event)| is_wanted(event)).cloned();
        let holding = [last(|it| matches!(it, Event::Segment(_))), last(|it| matches!(it, Event::TickCost(_)))];
        let events = holding.into_iter().flatten().chain(later);
        trace.events = events.map(|(at, event)| (at.saturating_sub(HALF), event)).collect();

        let selection =
            old.selection().map(|frames| frames.start.saturating_sub(HALF)..frames.end.saturating_sub(HALF));
        self.profile = Profile {
            trace: Arc::new(trace),
            start_states: std::mem::take(&mut self.halfway),
            selection: selection.filter(|frames| !frames.is_empty()),
            revision: old.revision + 1,
            ..Profile::new(Trace::default(), Overrides::default(), Growth::Live)
        };
        self.cursor = self.cursor.map(|cursor| cursor.saturating_sub(HALF));
    }
}
