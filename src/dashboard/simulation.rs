//! The lanes that the dashboard shows, each with a scene of its own and a few seconds of history.

use std::collections::{VecDeque, vec_deque};

use super::state::ZOOMS;
use crate::{
    analysis::Tally,
    lanes::{LaneFrame, Simulated, SourceFrame, Totals},
    scene::{Pose, Scene, Sparks},
    timestep::{Nanos, Policy},
    trace::{Event, SceneKind, Setup},
};

/// Ticks of physics for each call, over all lanes: about a millisecond's worth.
const TICK_BUDGET: u64 = 1000;
/// Enough for every frame that awaits a reply, and for the widest sweep at 2,000 fps.
const LEAST_HISTORY: usize = 2048;
const MOST_HISTORY: usize = 32_768;

/// What a lane has on screen.
#[derive(Debug, Clone, Copy)]
pub struct Picture {
    pub raw: Pose,
    pub drawn: Pose,
    /// The point on the wall clock that it shows.
    moment: Nanos,
}

/// A lane at one of the source's frames.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub time: Nanos,
    /// The scene's watched coordinate, raw and as drawn.
    pub position: [f64; 2],
    /// How far each moved since the frame before.
    pub motion: [f32; 2],
    pub lag: Nanos,
    /// None if the lane was too busy to take the frame.
    pub step: Option<LaneFrame>,
    pub totals: Totals,
}

pub struct LaneState {
    pub policy: Policy,
    lane: Simulated,
    pub scene: Scene,
    pub sparks: Sparks,
    pub picture: Picture,
    /// The picture of a frame whose ticks are still being paid for.
    in_the_making: Option<Picture>,
    pub history: VecDeque<Sample>,
    pub tally: Tally,
    /// The totals when the tally was last reset.
    pub baseline: Totals,
}

impl LaneState {
    fn new(policy: &Policy, scene: SceneKind) -> Self {
        let scene = Scene::new(scene);
        Self {
            policy: policy.clone(),
            lane: Simulated::new(policy),
            picture: Picture { raw: scene.raw(), drawn: scene.raw(), moment: 0 },
            scene,
            sparks: Sparks::default(),
            in_the_making: None,
            history: VecDeque::new(),
            tally: Tally::default(),
            baseline: Totals::default(),
        }
    }

    fn advance(&mut self, time: Nanos, dt: Nanos, display: Option<Nanos>, budget: u64) {
        let before = self.picture;
        let step = self.lane.offer(SourceFrame { index: 0, time, dt, display, output: None });
        if let Some(step) = &step {
            self.tally.record(step);
            self.scene.owe(step.ticks, self.lane.stepper().tick_seconds());
            self.scene.work(budget);
            self.picture = self.in_the_making.take().unwrap_or(self.picture);
            let drawn = self.scene.drawn(self.lane.stepper().blend());
            self.in_the_making =
                step.is_drawn.then_some(Picture { raw: self.scene.raw(), drawn, moment: time - step.lag });
        }
        if !self.lane.is_busy_after(dt) {
            self.picture = self.in_the_making.take().unwrap_or(self.picture);
        }
        self.sparks.advance(dt as f64 / 1e9, self.scene.take_impact());

        let poses = [(before.raw, self.picture.raw), (before.drawn, self.picture.drawn)];
        self.remember(Sample {
            time,
            position: poses.map(|(_, now)| self.scene.level().watch(now)),
            motion: poses.map(|(was, now)| ((now.x - was.x).powi(2) + (now.y - was.y).powi(2)).sqrt() as f32),
            lag: time - self.picture.moment,
            step,
            totals: self.lane.totals(),
        });
    }

    fn remember(&mut self, sample: Sample) {
        let is_stale = |next: &Sample| sample.time - next.time > ZOOMS[ZOOMS.len() - 1];
        while self.history.len() >= MOST_HISTORY || (self.history.len() >= LEAST_HISTORY && is_stale(&self.history[1]))
        {
            self.history.pop_front();
        }
        self.history.push_back(sample);
    }

    pub fn latest_step(&self) -> Option<&LaneFrame> {
        self.history.back()?.step.as_ref()
    }

    /// Since the tally was last reset.
    pub fn totals(&self) -> Totals {
        self.lane.totals().since(self.baseline)
    }

    /// The samples from `time` on, and the one before them, from which a line enters the picture.
    pub fn since(&self, time: Nanos) -> vec_deque::Iter<'_, Sample> {
        self.history.range(self.history.partition_point(|sample| sample.time < time).saturating_sub(1)..)
    }
}

pub struct Simulation {
    pub setup: Setup,
    pub tick_cost: Nanos,
    pub lanes: Vec<LaneState>,
    /// Since the segment began.
    pub clock: Nanos,
    /// How many frames and segments there have been in all, by which each is known.
    pub frames: u64,
    pub segments: u64,
}

impl Simulation {
    pub fn new(setup: &Setup) -> Self {
        let mut simulation =
            Self { setup: setup.clone(), tick_cost: 0, lanes: Vec::new(), clock: 0, frames: 0, segments: 0 };
        simulation.apply(&Event::Segment(setup.clone()));
        simulation
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Segment(setup) => {
                self.lanes = setup.policies.iter().map(|policy| LaneState::new(policy, setup.scene)).collect();
                (self.setup, self.clock, self.segments) = (setup.clone(), 0, self.segments + 1);
                self.set_tick_cost(self.tick_cost);
            }
            Event::TickCost(cost) => self.set_tick_cost(*cost),
            Event::Input(input) => self.lanes.iter_mut().for_each(|lane| lane.scene.press(*input)),
            Event::FrameRate(_) => {}
        }
    }

    pub fn set_tick_cost(&mut self, cost: Nanos) {
        self.tick_cost = cost;
        self.lanes.iter_mut().for_each(|state| state.lane.set_tick_cost(cost));
    }

    /// Runs a frame in every lane, and returns its number.
    pub fn advance(&mut self, dt: Nanos, display: Option<Nanos>) -> u64 {
        self.clock += dt;
        let budget = TICK_BUDGET / self.lanes.len() as u64;
        self.lanes.iter_mut().for_each(|lane| lane.advance(self.clock, dt, display, budget));
        self.frames += 1;
        self.frames - 1
    }

    /// Counts a frame's presentation delay. A frame of an earlier segment is ignored.
    pub fn settle(&mut self, frame: u64, output: Option<Nanos>) {
        for lane in &mut self.lanes {
            let Some(index) = lane.history.len().checked_sub((self.frames - frame) as usize) else { continue };
            let sample = &mut lane.history[index];
            if let Some(step) = &mut sample.step {
                step.output = output;
                lane.tally.record_delay(step);
            }
        }
    }

    /// Works on the ticks that a long frame left behind. Returns whether there were any.
    pub fn catch_up(&mut self) -> bool {
        let budget = TICK_BUDGET / self.lanes.len() as u64;
        self.lanes.iter_mut().map(|lane| lane.scene.work(budget)).sum::<u64>() > 0
    }

    pub fn is_behind(&self) -> bool {
        self.lanes.iter().any(|lane| lane.scene.is_behind())
    }

    pub fn reset_tallies(&mut self) {
        for state in &mut self.lanes {
            (state.tally, state.baseline) = (Tally::default(), state.lane.totals());
        }
    }
}
