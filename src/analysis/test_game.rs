//! A seeded game in virtual time, written as games are written: in float seconds, and with no use of the stepper.

use crate::{
    analysis::mistakes::Kind,
    lanes::motion::{CURRENT, DRAWN, PREVIOUS, SCREEN, Vector},
    timestep::{Nanos, Presentation},
    trace::{Column, Event, Setup, Trace},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limit {
    Drop(u32),
    Clamp(u32),
    Carry(u32),
    MaxDt(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Camera {
    Still,
    Locked,
    /// Eases toward the object, by a share each frame.
    Easing,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Path {
    Line,
    Circle,
    /// Falls, bounces, rests, teleports and is paused.
    Messy,
}

/// How a frame waits for the game's frame rate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wait {
    /// For the rest of a period from its own start.
    Period,
    /// For a deadline that advances by a period.
    Deadline,
    Refresh,
}

/// Times are seconds.
#[derive(Debug, Clone)]
pub struct TestGame {
    pub mistake: Option<Kind>,
    pub rate: f64,
    pub limit: Limit,
    pub presentation: Presentation,
    /// How many deltas it averages.
    pub smoothing: usize,
    /// What it multiplies its delta by, in the last two seconds of every five.
    pub time_scale: f64,
    /// Its rate in the second half.
    pub later_rate: Option<f64>,
    pub declared: Option<&'static str>,
    /// The frame limiter's, if there is one.
    pub fps: Option<f64>,
    pub wait: Wait,
    pub jitter: f64,
    /// Its length; one comes about every second and a half.
    pub hitch: f64,
    /// At the start and at the end.
    pub tick_cost: (f64, f64),
    pub draw_cost: f64,
    pub speed: f64,
    pub path: Path,
    pub camera: Camera,
    pub rounds: bool,
    pub length: f64,
    pub seed: u64,
}

impl Default for TestGame {
    fn default() -> Self {
        Self {
            mistake: None,
            rate: 50.0,
            limit: Limit::Drop(4),
            presentation: Presentation::Interpolate,
            smoothing: 1,
            time_scale: 1.0,
            later_rate: None,
            declared: None,
            fps: Some(144.0),
            wait: Wait::Period,
            jitter: 0.0003,
            hitch: 0.15,
            tick_cost: (0.0001, 0.0001),
            draw_cost: 0.001,
            speed: 300.0,
            path: Path::Circle,
            camera: Camera::Still,
            rounds: false,
            length: 10.0,
            seed: 0,
        }
    }
}

#[derive(Default)]
struct State {
    wall: f64,
    deadline: f64,
    time: f64,
    step: f64,
    deltas: Vec<f64>,
    accumulator: f64,
    position: Vector,
    snapshot: Vector,
    camera: Vector,
    /// The recorder's own: the positions after the last two ticks.
    recorded: [Vector; 2],
    ticks: u32,
    simulated: f64,
}

impl TestGame {
    pub fn record(&self) -> Trace {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut trace = Trace::default();
        let mut dt = if self.wait == Wait::Deadline { 0.00003 } else { 0.0004 };
        let mut state = State { deadline: dt, ..State::default() };
        let mut next_hitch = 1.0;
        while state.wall + dt <= self.length {
            state.wall += dt;
            (state.ticks, state.simulated) = (0, 0.0);
            let strayed = self.update(&mut state, dt);
            let (drawn, screen) = self.draw(&mut state);

            let cost = self.tick_cost.0 + (self.tick_cost.1 - self.tick_cost.0) * state.wall / self.length;
            let tick_work = f64::from(state.ticks) * cost * (0.95 + 0.1 * random.f64());
            let index = trace.frames.len();
            trace.frames.push((dt * 1e9).round() as Nanos);
            let mut set = |column, value: f64| trace.frames.set(column, index, value);
            set(Column::Ticks, state.ticks.into());
            set(Column::Strayed, strayed);
            let times =
                [(Column::Simulated, state.simulated), (Column::TickWork, tick_work), (Column::Update, tick_work)];
            for (column, seconds) in times.into_iter().chain([(Column::Draw, self.draw_cost)]) {
                set(column, (seconds * 1e9).round());
            }
            for ([x, y], point) in
                [(PREVIOUS, state.recorded[0]), (CURRENT, state.recorded[1]), (DRAWN, drawn), (SCREEN, screen)]
            {
                set(x, point.x);
                set(y, point.y);
            }

            let mut work = tick_work + self.draw_cost;
            if self.hitch > 0.0 && state.wall > next_hitch {
                next_hitch += 1.0 + random.f64();
                work += self.hitch * (1.0 + random.f64());
            }
            dt = self.fps.map_or(work, |fps| {
                let lateness = self.jitter * (2.0 * random.f64() - 1.0);
                self.frame_length(&mut state, work, 1.0 / fps, lateness)
            });
        }
        let declared = self.declared.or((self.mistake == Some(Kind::PolicyDiffers)).then_some("unbounded"));
        let setup = declared.map(|policy| {
            let policy =
                crate::timestep::Policy::parse(policy, crate::timestep::Rate::from_hz(self.rate).ok()).unwrap();
            Setup { policies: vec![policy], ..Setup::default() }
        });
        trace.events.extend(setup.map(|setup| (0, Event::Segment(setup))));
        trace
    }

    fn frame_length(&self, state: &mut State, work: f64, period: f64, lateness: f64) -> f64 {
        let done = state.wall + work;
        match self.wait {
            Wait::Period => return work.max(period + lateness),
            Wait::Deadline if done > state.deadline + period => {
                state.deadline = done;
                return work;
            }
            Wait::Deadline => state.deadline += period,
            Wait::Refresh => state.deadline = (done / period).ceil() * period,
        }
        work.max(state.deadline + lateness - state.wall)
    }

    /// Returns how far the object moved outside a tick.
    fn update(&self, state: &mut State, dt: f64) -> f64 {
        let step = 1.0 / self.later_rate.filter(|_| state.wall > self.length / 2.0).unwrap_or(self.rate);
        state.step = step;
        state.deltas.push(dt);
        let recent = &state.deltas[state.deltas.len().saturating_sub(self.smoothing)..];
        let scale = if state.wall % 5.0 > 3.0 { self.time_scale } else { 1.0 };
        let dt = scale * recent.iter().sum::<f64>() / recent.len() as f64;
        if self.path == Path::Messy && state.wall % 4.0 > 3.5 {
            return 0.0;
        }
        if self.mistake == Some(Kind::StalePrevious) {
            state.snapshot = state.position;
        }
        match self.mistake {
            Some(Kind::VariableStep) => self.tick(state, dt),
            Some(Kind::FrameLocked) => self.tick(state, step),
            Some(Kind::LostRemainder) => {
                state.accumulator += dt;
                if state.accumulator >= step {
                    self.tick(state, step);
                    state.accumulator = 0.0;
                }
            }
            _ => self.accumulate(state, dt, step),
        }
        let strayed = if self.mistake == Some(Kind::MovedOutsideTick) { 40.0 * dt } else { 0.0 };
        state.position.x += strayed;
        strayed
    }

    fn accumulate(&self, state: &mut State, dt: f64, step: f64) {
        state.accumulator += if let Limit::MaxDt(most) = self.limit { dt.min(most) } else { dt };
        if let Limit::Clamp(steps) = self.limit {
            state.accumulator = state.accumulator.min(f64::from(steps) * step);
        }
        while state.accumulator >= step {
            match self.limit {
                Limit::Drop(most) if state.ticks == most => return state.accumulator %= step,
                Limit::Carry(most) if state.ticks == most => return,
                _ => self.tick(state, step),
            }
            state.accumulator -= step;
        }
    }

    fn tick(&self, state: &mut State, step: f64) {
        if self.mistake != Some(Kind::StalePrevious) {
            state.snapshot = state.position;
        }
        let time = state.time;
        let direction = match self.path {
            Path::Line => Vector { x: 1.0, y: 0.0 },
            Path::Circle => Vector { x: (1.5 * time).cos(), y: (1.5 * time).sin() },
            Path::Messy if time % 2.0 > 1.4 => Vector::default(),
            Path::Messy => Vector { x: 0.7, y: 4.0 * (time % 0.5) - 1.0 },
        };
        state.position = state.position + direction * (self.speed * step);
        state.time += step;
        if self.path == Path::Messy && state.time % 1.7 < time % 1.7 {
            state.position.x -= 700.0;
            state.snapshot = state.position;
        }
        state.recorded = [state.recorded[1], state.position];
        state.ticks += 1;
        state.simulated += step;
    }

    fn draw(&self, state: &mut State) -> (Vector, Vector) {
        let alpha = (state.accumulator / state.step).min(1.0);
        let amount = match (self.mistake, self.presentation) {
            (Some(Kind::VariableStep | Kind::FrameLocked), _) | (_, Presentation::Raw) => 1.0,
            (Some(Kind::ReversedBlend), _) => 1.0 - alpha,
            (Some(Kind::UnscaledBlend), _) => state.accumulator.min(state.step),
            (_, Presentation::Extrapolate) => 1.0 + alpha,
            _ => alpha,
        };
        let round = |point: Vector| if self.rounds { Vector { x: point.x.floor(), y: point.y.floor() } } else { point };
        let blended = state.snapshot + (state.position - state.snapshot) * amount;
        state.camera = match self.camera {
            _ if self.mistake == Some(Kind::CameraJudder) => state.position,
            Camera::Still => Vector::default(),
            Camera::Locked => blended,
            Camera::Easing => state.camera + (blended - state.camera) * 0.1,
        };
        (round(blended), (round(blended) - round(state.camera)) * 2.0)
    }
}
