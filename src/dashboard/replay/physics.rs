//! Where a replayed lane's scene comes from when the lane starts in the middle of a trace.

use crate::{
    dashboard::{
        profile::Profile,
        simulation::{LaneStart, Positions, has_positions},
    },
    lanes::{Checkpoints, Cursor, LaneSpec, Segment},
    scene::{Scene, SharedRun},
    timestep::Stepper,
    trace::Event,
};

/// A shared run keeps 12 bytes a tick, so a longer one is not kept.
const MOST_SHARED_TICKS: f64 = 100e6;
/// Frames and ticks in a slice of a lane's own physics.
const SLICE: u64 = 500;

pub enum Physics {
    /// The trace holds the game's own positions.
    Recorded,
    Shared(SharedRun),
    /// Key presses or a varying step make the lane's world its own, so it is run from the segment's start.
    Own {
        cursor: Box<Cursor>,
        scene: Scene,
        next: usize,
        ticks: u64,
    },
}

impl Physics {
    pub fn is_past(&self, frame: usize) -> bool {
        matches!(self, Self::Own { next, .. } if *next > frame)
    }

    /// Works toward a frame, by which the lane has run `wanted` ticks. Returns about how many are left: 0 once there.
    pub fn work(&mut self, profile: &Profile, frame: usize, wanted: u64) -> u64 {
        let (cursor, scene, next, ticks) = match self {
            Self::Recorded => return 0,
            Self::Shared(run) => return run.work_toward(wanted),
            Self::Own { cursor, scene, next, ticks } => (cursor, scene, next, ticks),
        };
        let trace = profile.trace();
        cursor.extend_to(profile.lanes().segment_at(*next).frames.end);
        let mut budget = SLICE;
        while budget > 0 && (*next < frame || scene.is_behind()) {
            if !scene.is_behind() {
                for event in profile.plan().events_at(*next) {
                    if let Event::Input(input) = event {
                        scene.press(*input);
                    }
                }
                while let Some(lane_frame) = cursor.next_by(trace, trace.frames.time(*next)) {
                    scene.queue_ticks(lane_frame.ticks, cursor.tick_seconds());
                }
                *next += 1;
            }
            let ran = scene.run_queued(budget);
            *ticks += ran;
            budget -= ran.max(1);
        }
        if *next == frame && !scene.is_behind() { 0 } else { wanted.saturating_sub(*ticks).max(1) }
    }

    /// `cursor` is at the frame that was worked toward, and has run `ticks`.
    pub fn start(self, cursor: Cursor, ticks: u64) -> LaneStart {
        match self {
            Self::Recorded => LaneStart { cursor, positions: Positions::Recorded },
            Self::Shared(run) => LaneStart { cursor, positions: Positions::Scene(Scene::reading(&run, ticks)) },
            Self::Own { cursor, scene, .. } => LaneStart { cursor: *cursor, positions: Positions::Scene(scene) },
        }
    }
}

/// The shared runs, one for each step that is in use.
#[derive(Default)]
pub struct Runs(Vec<SharedRun>);

impl Runs {
    pub fn physics_for(&mut self, profile: &Profile, segment: &Segment, lane: &Checkpoints) -> Physics {
        let (trace, spec, kind) = (profile.trace(), lane.spec(), segment.setup.scene);
        if spec.subject.is_observed() && has_positions(trace) {
            return Physics::Recorded;
        }
        let step = step_seconds(spec);
        let is_press = |(at, event): &(usize, Event)| spec.frames.contains(at) && matches!(event, Event::Input(_));
        let is_short = trace.frames.duration() as f64 / 1e9 / step <= MOST_SHARED_TICKS;
        if !(spec.subject.policy.rule().count().is_fixed() && is_short) || trace.events.iter().any(is_press) {
            let cursor = Box::new(Cursor::new(trace, spec));
            return Physics::Own { cursor, scene: Scene::new(kind), next: spec.frames.start, ticks: 0 };
        }
        let position = self.0.iter().position(|run| run.is_of(kind, step)).unwrap_or_else(|| {
            self.keep_only(segment);
            self.0.push(SharedRun::start(kind, step));
            self.0.len() - 1
        });
        Physics::Shared(self.0[position].clone())
    }

    /// Drops the runs that none of a segment's lanes can use.
    fn keep_only(&mut self, segment: &Segment) {
        self.0.retain(|run| segment.lanes.iter().any(|spec| run.is_of(segment.setup.scene, step_seconds(spec))));
    }
}

fn step_seconds(spec: &LaneSpec) -> f64 {
    Stepper::new(&spec.subject.policy).tick_seconds()
}
