//! The lanes that the dashboard shows, which advance together on the source's frames.

mod history;
mod lane;

pub use history::{FrameTime, History, KEPT, MOST_SAMPLES, Sample, Spot};
pub use lane::{Lane, LaneStart, Positions, has_positions};

use self::lane::Turn;
use crate::{
    lanes::{Segment, Simulated},
    scene::Scene,
    timestep::Nanos,
    trace::{Input, Setup, Trace},
};

/// Ticks of physics for each call, over all lanes: about a millisecond's worth.
const TICK_BUDGET: u64 = 1000;

pub struct Simulation {
    pub setup: Setup,
    pub tick_cost: Nanos,
    /// Never empty.
    pub lanes: Vec<Lane>,
    pub frame_times: History<FrameTime>,
    /// Since the segment began.
    pub clock: Nanos,
    /// How many frames have run in all, by which each is known.
    pub frames: u64,
    /// How many times the lanes have started afresh, which tells one run of them from the next.
    pub runs: u64,
    /// Whether the user has reset the tallies in this run.
    pub was_reset: bool,
}

impl Simulation {
    /// Live lanes, until [`Self::open`] gives it a trace's.
    pub fn new(setup: &Setup) -> Self {
        let mut simulation = Self {
            setup: setup.clone(),
            tick_cost: 0,
            lanes: Vec::new(),
            frame_times: History::new(),
            clock: 0,
            frames: 0,
            runs: 0,
            was_reset: false,
        };
        simulation.restart(setup);
        simulation
    }

    /// Starts live lanes afresh.
    pub fn restart(&mut self, setup: &Setup) {
        self.start(setup, setup.policies.iter().map(|policy| Lane::live(policy, setup.scene)).collect());
        self.set_tick_cost(self.tick_cost);
    }

    /// Starts a replay's lanes at the first frame of a segment.
    pub fn open(&mut self, trace: &Trace, segment: &Segment) {
        let lanes = segment.lanes.iter().map(|spec| Lane::replaying(trace, spec, segment.setup.scene));
        self.start(&segment.setup, lanes.collect());
    }

    /// Starts a replay's lanes before the frame `next` of a segment.
    pub fn resume(&mut self, trace: &Trace, segment: &Segment, next: usize, starts: impl Iterator<Item = LaneStart>) {
        let clock = trace.frames.time_of_first(next) - trace.frames.time_of_first(segment.frames.start);
        let lane = |(spec, start)| Lane::resuming(spec, segment.setup.scene, start, clock);
        self.start(&segment.setup, segment.lanes.iter().zip(starts).map(lane).collect());
        self.clock = clock;
    }

    /// The state of each live lane's policy.
    pub fn live_states(&self) -> Vec<Simulated> {
        self.lanes.iter().filter_map(Lane::live_state).collect()
    }

    fn start(&mut self, setup: &Setup, lanes: Vec<Lane>) {
        self.setup = setup.clone();
        self.lanes = lanes;
        self.frame_times = History::new();
        self.clock = 0;
        self.runs += 1;
        self.was_reset = false;
    }

    /// Lets a replay's lanes run on into frames that were added to the trace.
    pub fn extend_to(&mut self, end: usize) {
        self.lanes.iter_mut().for_each(|lane| lane.extend_to(end));
    }

    pub fn set_tick_cost(&mut self, cost: Nanos) {
        self.tick_cost = cost;
        self.lanes.iter_mut().for_each(|lane| lane.set_tick_cost(cost));
    }

    pub fn press(&mut self, input: Input) {
        self.scenes().for_each(|scene| scene.press(input));
    }

    /// Runs a live frame in every lane, and returns its number.
    pub fn advance(&mut self, dt: Nanos) -> u64 {
        let turn = self.begin_frame(dt);
        self.lanes.iter_mut().for_each(|lane| lane.offer(turn));
        self.frames - 1
    }

    /// Brings every lane up to the trace's frame `index`, which must be the next.
    pub fn play(&mut self, trace: &Trace, index: usize) {
        let turn = self.begin_frame(trace.frames.dt(index));
        self.lanes.iter_mut().for_each(|lane| lane.play(trace, index, turn));
    }

    fn begin_frame(&mut self, dt: Nanos) -> Turn {
        self.clock += dt;
        self.frames += 1;
        let source = FrameTime { time: self.clock, dt };
        self.frame_times.push(source);
        Turn { source, tick_budget: self.tick_budget(), has_tick_cost: self.tick_cost > 0 }
    }

    /// Counts a live frame's presentation delay. A frame of an earlier segment is ignored.
    pub fn settle(&mut self, frame: u64, output: Option<Nanos>) {
        for lane in &mut self.lanes {
            let sample = lane.history.back_mut((self.frames - 1 - frame) as usize);
            if let Some(frame) = sample.and_then(|sample| sample.frame.as_mut()) {
                frame.output = output;
                lane.tally.record_delay(frame);
            }
        }
    }

    /// Works on the ticks that a long frame left behind. Returns whether there were any.
    pub fn catch_up(&mut self) -> bool {
        let budget = self.tick_budget();
        self.scenes().map(|scene| scene.run_queued(budget)).sum::<u64>() > 0
    }

    pub fn is_behind(&self) -> bool {
        self.lanes.iter().filter_map(|lane| lane.scene.as_ref()).any(Scene::is_behind)
    }

    pub fn reset_tallies(&mut self) {
        self.lanes.iter_mut().for_each(Lane::reset_tally);
        self.was_reset = true;
    }

    fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.lanes.iter_mut().filter_map(|lane| lane.scene.as_mut())
    }

    fn tick_budget(&self) -> u64 {
        TICK_BUDGET / self.lanes.len() as u64
    }
}
