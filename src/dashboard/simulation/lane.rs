//! A lane as the dashboard shows it: its picture, its recent history and its figures.

use super::history::{FrameTime, History, Sample, Spot};
use crate::{
    analysis::Tally,
    lanes::{Cursor, LaneFrame, LaneSpec, Simulated, SourceFrame, Subject, Totals},
    scene::{Pose, Scene, Sparks},
    timestep::{Nanos, Policy},
    trace::{Column, SceneKind, Trace},
};

/// What a lane has on screen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Picture {
    pub raw: Option<Pose>,
    pub drawn: Option<Pose>,
    /// The point on the wall clock that it shows.
    moment: Nanos,
}

/// What makes a lane's frames.
#[expect(clippy::large_enum_variant, reason = "there are eight at most, and a box would cost every frame a hop")]
enum Driver {
    Live(Simulated),
    Replay(Cursor),
}

/// Where a replayed lane's object is.
pub enum Positions {
    /// In the trace.
    Recorded,
    Scene(Scene),
    /// In a scene that has yet to get this far. The lane runs without positions meanwhile.
    Awaited,
}

/// A replayed lane, part of the way through its segment.
pub struct LaneStart {
    pub cursor: Cursor,
    pub positions: Positions,
}

/// One of the source's frames, as the lanes meet it.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    /// On the segment's clock.
    pub source: FrameTime,
    /// The most ticks of physics that a lane may run in it.
    pub tick_budget: u64,
    /// Whether ticks have a set cost, which can keep a lane busy past the source's next frame.
    pub has_tick_cost: bool,
}

pub struct Lane {
    pub subject: Subject,
    driver: Driver,
    /// The built-in scene. None where the trace holds the game's own positions.
    pub scene: Option<Scene>,
    awaits_scene: bool,
    pub sparks: Sparks,
    pub picture: Picture,
    /// The picture of a frame whose ticks are still running, and when they end.
    unfinished: Option<Picture>,
    busy_until: Nanos,
    pub history: History<Sample>,
    pub tally: Tally,
    /// The totals when the tally was last reset.
    pub baseline: Totals,
}

/// Whether a trace says where its game's object was.
pub fn has_positions(trace: &Trace) -> bool {
    [Column::X, Column::DrawnX].into_iter().any(|column| trace.frames.has(column))
}

impl Lane {
    pub fn live(policy: &Policy, scene: SceneKind) -> Self {
        Self::new(Subject::given(policy), Driver::Live(Simulated::new(policy)), Some(Scene::live(scene)))
    }

    pub fn replaying(trace: &Trace, spec: &LaneSpec, scene: SceneKind) -> Self {
        let is_recorded = spec.subject.is_observed() && has_positions(trace);
        let scene = (!is_recorded).then(|| Scene::new(scene));
        Self::new(spec.subject.clone(), Driver::Replay(Cursor::new(trace, spec)), scene)
    }

    /// `clock` is the time since the segment began.
    pub fn resuming(spec: &LaneSpec, kind: SceneKind, start: LaneStart, clock: Nanos) -> Self {
        let awaits_scene = matches!(start.positions, Positions::Awaited);
        let scene = match start.positions {
            Positions::Recorded => None,
            Positions::Scene(scene) => Some(scene),
            Positions::Awaited => Some(Scene::new(kind)),
        };
        let mut lane = Self { awaits_scene, ..Self::new(spec.subject.clone(), Driver::Replay(start.cursor), scene) };
        lane.picture = Picture { moment: clock, ..if awaits_scene { Picture::default() } else { lane.picture } };
        lane.reset_tally();
        lane
    }

    fn new(subject: Subject, driver: Driver, scene: Option<Scene>) -> Self {
        let start = scene.as_ref().map(Scene::raw);
        Self {
            subject,
            driver,
            scene,
            awaits_scene: false,
            sparks: Sparks::default(),
            picture: Picture { raw: start, drawn: start, moment: 0 },
            unfinished: None,
            busy_until: 0,
            history: History::new(),
            tally: Tally::default(),
            baseline: Totals::default(),
        }
    }

    /// Offers a live lane the terminal's next frame.
    pub(super) fn offer(&mut self, turn: Turn) {
        let Driver::Live(simulated) = &mut self.driver else { return };
        let FrameTime { time, dt } = turn.source;
        match simulated.offer(SourceFrame { index: 0, time, dt, display: Some(0), output: None }) {
            Some(frame) => self.take(frame, time, turn, None),
            None => self.miss(turn),
        }
        self.advance_sparks(dt);
    }

    /// Takes a replayed lane's frames up to the source's frame `index`. There may be none, or several.
    pub(super) fn play(&mut self, trace: &Trace, index: usize, turn: Turn) {
        let until = trace.frames.time(index);
        let segment_start = until - turn.source.time;
        let mut took_any = false;
        while let Driver::Replay(cursor) = &mut self.driver
            && let Some(frame) = cursor.next_by(trace, until)
        {
            self.tally.record_delay(&frame);
            self.take(frame, frame.time - segment_start, turn, Some(trace));
            took_any = true;
        }
        if !took_any && turn.source.time < self.busy_until {
            self.miss(turn);
        }
        self.advance_sparks(turn.source.dt);
    }

    fn take(&mut self, frame: LaneFrame, time: Nanos, turn: Turn, trace: Option<&Trace>) {
        let before = self.picture;
        self.tally.record(&frame);
        self.finish_picture();
        let (raw, drawn) = self.poses(&frame, turn.tick_budget, trace);
        self.unfinished = frame.is_drawn.then_some(Picture { raw, drawn, moment: time - frame.lag });
        // A game's measured work is already part of its frames.
        let work = frame.work.filter(|_| turn.has_tick_cost && !self.subject.is_observed());
        self.busy_until = time + work.unwrap_or(0);
        self.sample(before, time, Some(frame), turn);
    }

    fn miss(&mut self, turn: Turn) {
        self.sample(self.picture, turn.source.time, None, turn);
    }

    /// Raw and drawn: from the built-in scene after the frame's ticks, or else from the trace.
    fn poses(&mut self, frame: &LaneFrame, tick_budget: u64, trace: Option<&Trace>) -> (Option<Pose>, Option<Pose>) {
        let (tick_seconds, blend) = match &self.driver {
            Driver::Live(simulated) => (simulated.stepper().tick_seconds(), simulated.stepper().blend()),
            Driver::Replay(cursor) => (cursor.tick_seconds(), cursor.blend()),
        };
        if self.awaits_scene {
            return (None, None);
        }
        if let Some(scene) = &mut self.scene {
            scene.queue_ticks(frame.ticks, tick_seconds);
            scene.run_queued(tick_budget);
            return (Some(scene.raw()), Some(scene.drawn(blend)));
        }
        let recorded = |x: Column, y: Column| {
            let cell = |column| trace?.frames.get(column, frame.index).filter(|value| value.is_finite());
            Some(Pose { x: cell(x)?, y: cell(y).unwrap_or(0.0), angle: 0.0 })
        };
        (recorded(Column::X, Column::Y), recorded(Column::DrawnX, Column::DrawnY))
    }

    fn finish_picture(&mut self) {
        self.picture = self.unfinished.take().unwrap_or(self.picture);
    }

    fn sample(&mut self, before: Picture, time: Nanos, frame: Option<LaneFrame>, turn: Turn) {
        if time + turn.source.dt >= self.busy_until {
            self.finish_picture();
        }
        self.history.push(Sample {
            time,
            raw: self.picture.raw.map(|pose| Spot::after(before.raw, pose)),
            drawn: self.picture.drawn.map(|pose| Spot::after(before.drawn, pose)),
            lag: time - self.picture.moment,
            frame,
            totals: self.totals_from_start(),
        });
    }

    fn advance_sparks(&mut self, dt: Nanos) {
        self.sparks.advance(dt as f64 / 1e9, self.scene.as_mut().and_then(Scene::take_impact));
    }

    /// A replayed lane has its costs from the plan.
    pub(super) fn set_tick_cost(&mut self, cost: Nanos) {
        if let Driver::Live(simulated) = &mut self.driver {
            simulated.set_tick_cost(cost);
        }
    }

    pub(super) fn extend_to(&mut self, end: usize) {
        if let Driver::Replay(cursor) = &mut self.driver {
            cursor.extend_to(end);
        }
    }

    pub(super) fn live_state(&self) -> Option<Simulated> {
        if let Driver::Live(simulated) = &self.driver { Some(simulated.clone()) } else { None }
    }

    pub fn latest_frame(&self) -> Option<&LaneFrame> {
        self.history.back(0)?.frame.as_ref()
    }

    fn totals_from_start(&self) -> Totals {
        match &self.driver {
            Driver::Live(simulated) => simulated.totals(),
            Driver::Replay(cursor) => cursor.totals(),
        }
    }

    /// Since the tally was last reset.
    pub fn totals(&self) -> Totals {
        self.totals_from_start().since(self.baseline)
    }

    pub(super) fn reset_tally(&mut self) {
        self.tally = Tally::default();
        self.baseline = self.totals_from_start();
    }
}
