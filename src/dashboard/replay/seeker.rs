//! Brings the lanes of the motion and compare screens to where a replay is.
//!
//! They start from the checkpoints, a chart's width before the place. Their physics may take longer to get there, and
//! is not waited for if it has far to go.

use super::physics::{Physics, Runs};
use crate::{
    dashboard::{
        profile::Profile,
        simulation::{KEPT, LaneStart, MOST_SAMPLES, Positions, Simulation, has_positions},
    },
    lanes::{Checkpoints, Segment},
    trace::Event,
};

/// Lane-frames in a slice of work, which takes a millisecond or less.
const SLICE: usize = 600;
/// Physics that is no further behind than this, about a tenth of a second's work, is waited for.
const PATIENCE_TICKS: u64 = 100_000;

/// What the simulation's lanes were made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Opened {
    plan_version: u64,
    segment: usize,
    has_positions: bool,
}

#[derive(Default)]
pub struct Seeker {
    opened: Option<Opened>,
    /// The source's next frame for the lanes. None until they have been placed.
    next: Option<usize>,
    /// Each lane's physics, while it is on its way to the place.
    physics: Option<Vec<Physics>>,
    physics_progress: f64,
    runs: Runs,
    /// The lanes and the position that the runs were last asked to reach.
    looked_ahead: Option<(Option<Opened>, usize)>,
}

impl Seeker {
    /// Gives the simulation the right lanes, though not yet in the right place. `position` frames have been played.
    pub fn open(&mut self, profile: &Profile, position: usize, simulation: &mut Simulation) {
        let segment = segment_at(profile, position);
        let opened = Opened {
            plan_version: profile.plan_version(),
            segment: segment.number,
            has_positions: has_positions(profile.trace()),
        };
        if self.opened.replace(opened) != Some(opened) {
            simulation.open(profile.trace(), segment);
            self.next = None;
            self.physics = None;
        }
        simulation.extend_to(segment.frames.end);
        simulation.set_tick_cost(profile.plan().tick_cost(position.saturating_sub(1)));
    }

    /// The simulation's lanes were another trace's.
    pub fn forget_lanes(&mut self) {
        self.opened = None;
    }

    pub fn is_at(&self, position: usize) -> bool {
        self.next == Some(position)
    }

    pub fn has_arrived(&self, position: usize, simulation: &Simulation) -> bool {
        self.is_at(position) && !simulation.is_behind()
    }

    /// How far the physics has come, while it is missing.
    pub fn physics_progress(&self) -> Option<f64> {
        self.physics.as_ref().map(|_| self.physics_progress)
    }

    /// Has the shared physics made as far as a place, for when the motion there is asked for.
    pub fn look_ahead(&mut self, profile: &Profile, position: usize) {
        let segment = segment_at(profile, position);
        if self.looked_ahead.replace((self.opened, position)) == Some((self.opened, position)) {
            return;
        }
        for lane in profile.lanes().at(segment.frames.start).filter(|lane| lane.reaches(position..position)) {
            if let Physics::Shared(run) = self.runs.physics_for(profile, segment, lane) {
                run.prepare(lane.seek(profile.trace(), position).1);
            }
        }
    }

    /// Does a slice of the work. Returns whether there is more that can be done at once.
    pub fn work(&mut self, profile: &Profile, position: usize, simulation: &mut Simulation) -> bool {
        let start = history_start(profile, position);
        let must_jump = self.next.is_none_or(|next| !(start..=position).contains(&next));
        let is_busy = (must_jump || self.physics.is_some()) && self.jump(profile, position, must_jump, simulation);
        let Some(next) = self.next.as_mut().filter(|next| (start..=position).contains(next)) else { return is_busy };
        for _ in 0..SLICE / simulation.lanes.len() {
            if simulation.is_behind() {
                return simulation.catch_up();
            }
            if *next == position {
                return is_busy;
            }
            for event in profile.plan().events_at(*next) {
                if let Event::Input(input) = event {
                    simulation.press(*input);
                }
            }
            simulation.set_tick_cost(profile.plan().tick_cost(*next));
            simulation.play(profile.trace(), *next);
            *next += 1;
        }
        true
    }

    /// Starts the lanes at the beginning of their charts, once they can. Returns whether there is more to do at once.
    fn jump(&mut self, profile: &Profile, position: usize, must_jump: bool, simulation: &mut Simulation) -> bool {
        let (trace, segment, start) =
            (profile.trace(), segment_at(profile, position), history_start(profile, position));
        let lanes: Vec<&Checkpoints> = profile.lanes().at(segment.frames.start).collect();
        if !lanes.iter().all(|lane| lane.reaches(start..start)) {
            return false;
        }
        let mut physics = match self.physics.take() {
            Some(physics) if !physics.iter().any(|physics| physics.is_past(start)) => physics,
            _ => lanes.iter().map(|lane| self.runs.physics_for(profile, segment, lane)).collect(),
        };
        let places: Vec<_> = lanes.iter().map(|lane| lane.seek(trace, start)).collect();
        let left = physics.iter_mut().zip(&places).map(|(physics, (_, ticks))| physics.work(profile, start, *ticks));
        let left: u64 = left.sum();
        let total: u64 = places.iter().map(|(_, ticks)| ticks).sum();

        let cursors = places.into_iter();
        if left == 0 {
            let starts =
                physics.into_iter().zip(cursors).map(|(physics, (cursor, ticks))| physics.start(cursor, ticks));
            simulation.resume(trace, segment, start, starts);
            self.next = Some(start);
            return true;
        }
        if must_jump && left > PATIENCE_TICKS {
            simulation.resume(
                trace,
                segment,
                start,
                cursors.map(|(cursor, _)| LaneStart { cursor, positions: Positions::Awaited }),
            );
            self.next = Some(start);
        }
        self.physics_progress = 1.0 - left as f64 / total.max(left) as f64;
        self.physics = Some(physics);
        true
    }
}

/// The segment on screen once `position` frames have been played.
fn segment_at(profile: &Profile, position: usize) -> &Segment {
    profile.lanes().segment_at(position.saturating_sub(1))
}

/// The first frame that the widest chart can show at a position.
fn history_start(profile: &Profile, position: usize) -> usize {
    let frames = &profile.trace().frames;
    let start = frames.started_by(frames.time_of_first(position) - KEPT).saturating_sub(2);
    start.max(position.saturating_sub(MOST_SAMPLES)).max(segment_at(profile, position).frames.start)
}
