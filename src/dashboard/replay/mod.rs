//! A replay or a followed game, and the keys that move through it.

mod playback;
mod refit;
mod search;
mod task;

pub use playback::Playback;
use termina::event::KeyCode::{Char, Down, End, Home, Left, PageDown, PageUp, Right, Up};

use self::{
    refit::Refit,
    search::{Answer, Question},
    task::Task,
};
use super::{
    keys::{
        Direction::{self, Less, More},
        KeyGroup, bind, neighbour,
    },
    simulation::Simulation,
};
use crate::{
    analysis::{
        findings::{self, Finding},
        words,
    },
    lanes::Overrides,
    timestep::{Nanos, Policy, Rate, SECOND},
    trace::Trace,
};

const SEEK_STEP: Nanos = 5 * SECOND;
const SPEEDS: [f64; 11] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    StepBack,
    Seek(Direction),
    SeekFar(Direction),
    SeekToEnd(Direction),
    Speed(Direction),
    NextTrigger,
    LongestFrame,
    Findings,
}

#[rustfmt::skip]
pub static KEYS: KeyGroup<Action> = KeyGroup { title: "replay", bindings: &[
    bind("arrows", "seek 5 s; slower, faster", &[
        (Left, Action::Seek(Less)), (Right, Action::Seek(More)), (Down, Action::Speed(Less)), (Up, Action::Speed(More)),
    ]).hint("seek", 6),
    bind("pg keys", "seek a tenth", &[(PageUp, Action::SeekFar(Less)), (PageDown, Action::SeekFar(More))]),
    bind("home end", "seek to the start, the end", &[(Home, Action::SeekToEnd(Less)), (End, Action::SeekToEnd(More))]),
    bind(",", "one frame back", &[(Char(','), Action::StepBack)]),
    bind("i", "findings", &[(Char('i'), Action::Findings)]).hint("findings", 3),
    bind("n", "jump to the next trigger", &[(Char('n'), Action::NextTrigger)]).hint("trigger", 13),
    bind("m", "jump to the longest frame", &[(Char('m'), Action::LongestFrame)]).hint("longest", 14),
]};

/// What a search has to show the user.
pub enum News {
    Notice(String),
    /// Never empty.
    Findings(Vec<Finding>),
}

pub struct Replay {
    pub playback: Playback,
    /// How often the screen is drawn.
    pub fps: Rate,
    pub is_paused: bool,
    search: Option<Task<Answer>>,
    refit: Refit,
}

impl Replay {
    pub fn new(mut playback: Playback, fps: Rate, simulation: &mut Simulation) -> Self {
        playback.rewind(simulation, 0);
        Self { refit: Refit::new(&playback), playback, fps, is_paused: false, search: None }
    }

    pub fn advance(&mut self, simulation: &mut Simulation, dt: Nanos) {
        self.playback.play(simulation, dt);
    }

    pub fn is_seeking(&self) -> bool {
        self.playback.seek_progress().is_some()
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Does a slice of a seek.
    pub fn work(&mut self, simulation: &mut Simulation) {
        self.playback.work(simulation);
    }

    pub fn act(&mut self, action: Action, simulation: &mut Simulation, focus: usize) {
        let playback = &mut self.playback;
        let signed = |time: Nanos, direction| if direction == More { time } else { -time };
        match action {
            Action::Seek(direction) => playback.seek_by(simulation, signed(SEEK_STEP, direction)),
            Action::SeekFar(direction) => playback.seek_by(simulation, signed(playback.times().1 / 10, direction)),
            Action::SeekToEnd(Less) => playback.seek_to(simulation, 0),
            Action::SeekToEnd(More) => playback.seek_to(simulation, usize::MAX),
            Action::Speed(direction) => {
                playback.speed = neighbour(&SPEEDS, playback.speed, direction);
                playback.is_pinned &= playback.speed >= 1.0;
            }
            Action::StepBack => self.step(simulation, Less),
            Action::NextTrigger => self.ask(Question::NextTrigger { from: self.playback.destination(), lane: focus }),
            Action::LongestFrame => self.ask(Question::LongestFrame),
            Action::Findings => self.ask(Question::Findings),
        }
    }

    pub fn step(&mut self, simulation: &mut Simulation, direction: Direction) {
        let places = if direction == More { 1 } else { -1 };
        self.playback.seek_to(simulation, self.playback.destination().saturating_add_signed(places));
        self.is_paused = true;
    }

    /// One question at a time: a held key would otherwise start a thread for each repeat.
    fn ask(&mut self, question: Question) {
        self.search.get_or_insert_with(|| search::ask(question, self.playback.trace(), self.playback.plan()));
    }

    /// Acts on the work that has ended since the last call.
    pub fn poll(&mut self, simulation: &mut Simulation) -> Option<News> {
        self.refit.poll(&mut self.playback, simulation);
        Some(match Task::take_result(&mut self.search)? {
            Answer::NextTrigger(Some(index)) => News::Notice(self.jump_to(simulation, index, "trigger")),
            Answer::NextTrigger(None) => News::Notice("no trigger from here on".into()),
            Answer::LongestFrame(index) => News::Notice(self.jump_to(simulation, index, "the longest frame")),
            Answer::Findings(findings) if findings.is_empty() => News::Notice(findings::NONE.into()),
            Answer::Findings(findings) => News::Findings(findings),
        })
    }

    /// Returns a notice that says where it went.
    pub fn jump_to_finding(&mut self, simulation: &mut Simulation, finding: &Finding) -> String {
        let index = finding.worst_frame - self.playback.trace().first_frame;
        self.jump_to(simulation, index, finding.cause.name())
    }

    /// Pauses just after a frame.
    fn jump_to(&mut self, simulation: &mut Simulation, index: usize, what: &str) -> String {
        self.playback.seek_to(simulation, index + 1);
        self.is_paused = true;
        let trace = self.playback.trace();
        let length = words::duration(trace.frames.dt(index));
        format!("{what}: frame {}, {length}; space plays on", trace.first_frame + index)
    }

    /// Changes the settings. An answer that is on its way was for the old ones.
    pub fn amend(&mut self, simulation: &mut Simulation, change: impl FnOnce(&mut Overrides)) {
        self.search = None;
        self.playback.amend(simulation, change);
    }

    /// Runs these over the whole trace, after an observed game if there is one.
    pub fn try_policies(&mut self, simulation: &mut Simulation, policies: Vec<Policy>) {
        let scene = simulation.setup.scene;
        self.amend(simulation, |overrides| {
            overrides.policies = policies;
            overrides.scene.get_or_insert(scene);
        });
    }

    /// A followed game has written more frames.
    pub fn extend(&mut self, simulation: &mut Simulation, piece: Trace) {
        self.playback.extend(simulation, piece);
    }

    /// A followed game has started again.
    pub fn restart(&mut self, simulation: &mut Simulation, trace: Trace) {
        self.playback.replace(trace, simulation);
        self.search = None;
        self.refit = Refit::new(&self.playback);
    }
}
