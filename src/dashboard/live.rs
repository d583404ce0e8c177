//! A live run, whose frames are the terminal's own redraws, and the keys that disturb them.

use termina::event::KeyCode::{Char, Left, Right, Up};

use super::{
    command::Command,
    keys::{
        Direction::{self, Less, More},
        KeyGroup, bind, neighbouring_rate, next_in_cycle,
    },
    profile::Recent,
    simulation::Simulation,
};
use crate::{
    timestep::{MILLISECOND, Nanos, Rate, SECOND},
    trace::{Event, Input, format::Row},
};

const FRAME_RATES: [f64; 12] = [10.0, 15.0, 24.0, 30.0, 50.0, 60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0];
const JITTERS: [Nanos; 4] = [0, MILLISECOND / 2, 2 * MILLISECOND, 5 * MILLISECOND];
const PERIODIC_HITCH: (Nanos, Nanos) = (100 * MILLISECOND, 2 * SECOND);
/// A paused game takes a press for its next tick, but a held key must not fill the trace's row with repeats.
const MOST_EVENTS_IN_A_ROW: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Hitch,
    PeriodicHitches,
    Jitter,
    FrameRate(Direction),
    Record,
    Input(Input),
}

#[rustfmt::skip]
pub static KEYS: KeyGroup<Action> = KeyGroup { title: "live run", bindings: &[
    bind("h", "a real 100 ms hitch", &[(Char('h'), Action::Hitch)]).hint("hitch", 3),
    bind("H", "a hitch every 2 s", &[(Char('H'), Action::PeriodicHitches)]),
    bind("j", "more jitter, then none", &[(Char('j'), Action::Jitter)]),
    bind("f F", "lower, raise the frame rate", &[
        (Char('f'), Action::FrameRate(Less)), (Char('F'), Action::FrameRate(More)),
    ]).hint("fps", 18),
    bind("r", "start or stop recording", &[(Char('r'), Action::Record)]).hint("record", 12),
    bind("arrows", "push or kick the box", &[
        (Left, Action::Input(Input::Left)), (Right, Action::Input(Input::Right)), (Up, Action::Input(Input::Kick)),
    ]),
]};

/// Real disturbances of the cadence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Load {
    /// The length of a stall, and how often one comes.
    pub hitch: Option<(Nanos, Nanos)>,
    /// A frame starts up to this far either side of its deadline.
    pub jitter: Nanos,
}

pub struct Live {
    pub fps: Rate,
    pub load: Load,
    pub is_paused: bool,
    /// What has happened since the last frame.
    events: Vec<Event>,
    /// The length of the recording under way.
    pub recorded: Option<Nanos>,
    /// What the timeline shows.
    pub recent: Recent,
}

impl Live {
    pub fn new(fps: Rate, load: Load) -> Self {
        Self { fps, load, is_paused: false, events: Vec::new(), recorded: None, recent: Recent::new() }
    }

    /// Makes a frame of `dt`, and returns its number and its row for a trace.
    pub fn advance(&mut self, simulation: &mut Simulation, dt: Nanos) -> (u64, Row) {
        self.recent.push(dt, simulation);
        let frame = simulation.advance(dt);
        self.recorded = self.recorded.map(|time| time + dt);
        let ticks = simulation.lanes[0].latest_frame().map_or(0, |frame| frame.ticks);
        (frame, Row { dt, ticks, events: std::mem::take(&mut self.events), ..Row::default() })
    }

    pub fn act(&mut self, action: Action, simulation: &mut Simulation) -> Option<Command> {
        match action {
            Action::Hitch => return Some(Command::Hitch),
            Action::Record => return Some(Command::ToggleRecording),
            Action::PeriodicHitches => self.load.hitch = self.load.hitch.xor(Some(PERIODIC_HITCH)),
            Action::Jitter => self.load.jitter = next_in_cycle(&JITTERS, self.load.jitter),
            Action::FrameRate(direction) => {
                self.set_fps(simulation, neighbouring_rate(&FRAME_RATES, self.fps, direction));
            }
            Action::Input(_) if self.events.len() > MOST_EVENTS_IN_A_ROW => {}
            Action::Input(input) => self.apply(simulation, Event::Input(input)),
        }
        None
    }

    pub fn set_fps(&mut self, simulation: &mut Simulation, fps: Rate) {
        self.fps = fps;
        self.apply(simulation, Event::FrameRate(fps));
    }

    /// Changes a setting, and notes it for the trace.
    pub fn apply(&mut self, simulation: &mut Simulation, event: Event) {
        match &event {
            Event::Segment(setup) => simulation.restart(setup),
            Event::TickCost(cost) => simulation.set_tick_cost(*cost),
            Event::Input(input) => simulation.press(*input),
            Event::FrameRate(_) | Event::Restart => {}
        }
        // Settings replace one another, so a long pause with many changes still makes a short row.
        self.events.retain(|earlier| {
            !matches!(
                (&event, earlier),
                (Event::Segment(_), Event::Segment(_) | Event::Input(_)) | (Event::TickCost(_), Event::TickCost(_))
            )
        });
        self.events.push(event);
    }

    /// Opens a segment, so that the trace starts where the lanes do. The trace's header has the settings.
    pub fn start_recording(&mut self, simulation: &mut Simulation) {
        simulation.restart(&simulation.setup.clone());
        self.events.clear();
        self.recorded = Some(0);
    }
}
