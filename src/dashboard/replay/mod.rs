//! A replay or a followed game, and the keys that move through it.

mod physics;
mod playback;
mod seeker;

pub use playback::Playback;
use termina::event::KeyCode::{Char, Down, End, Home, Left, PageDown, PageUp, Right, Up};

use self::seeker::Seeker;
use super::{
    keys::{
        Direction::{self, Less, More},
        KeyGroup, bind, neighbour,
    },
    profile::Profile,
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

/// Slices of the lanes' work that may run ahead of a paint: enough for ordinary play, and a few milliseconds at most.
const SLICES_BEFORE_PAINT: usize = 12;
const SEEK_STEP: Nanos = 5 * SECOND;
const SPEEDS: [f64; 11] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    StepBack,
    Seek(Direction),
    SeekFar(Direction),
    SeekToEnd(Direction),
    Speed(Direction),
    LongestFrame,
    Search(Search),
}

/// A question whose answer may have to wait for work in the background.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    NextTrigger,
    Findings,
}

#[rustfmt::skip]
pub static KEYS: KeyGroup<Action> = KeyGroup { title: "replay", bindings: &[
    bind("arrows", "left, right: seek 5 s", &[(Left, Action::Seek(Less)), (Right, Action::Seek(More))]).hint("seek", 6),
    bind("down up", "slower, faster", &[(Down, Action::Speed(Less)), (Up, Action::Speed(More))]),
    bind("pg keys", "seek a tenth", &[(PageUp, Action::SeekFar(Less)), (PageDown, Action::SeekFar(More))]),
    bind("home end", "seek to the start, the end", &[(Home, Action::SeekToEnd(Less)), (End, Action::SeekToEnd(More))]),
    bind(",", "one frame back", &[(Char(','), Action::StepBack)]),
    bind("i", "findings", &[(Char('i'), Action::Search(Search::Findings))]).hint("findings", 3),
    bind("n", "jump to the next trigger", &[(Char('n'), Action::Search(Search::NextTrigger))]).hint("trigger", 13),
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
    /// Whether the screen shows the simulation's lanes. The timeline does not, and so never waits for them.
    pub shows_lanes: bool,
    seeker: Seeker,
    search: Option<Search>,
    /// The feed ended while it was followed, and its last frames are yet to be taken in.
    is_ending: bool,
}

impl Replay {
    pub fn new(playback: Playback, fps: Rate, simulation: &mut Simulation) -> Self {
        let mut replay = Self {
            playback,
            fps,
            is_paused: false,
            shows_lanes: true,
            seeker: Seeker::default(),
            search: None,
            is_ending: false,
        };
        replay.refresh(simulation);
        replay
    }

    pub fn profile(&self) -> &Profile {
        self.playback.profile()
    }

    /// The whole trace's, once they are known.
    pub fn findings(&self) -> Option<&[Finding]> {
        self.profile().findings()
    }

    pub fn advance(&mut self, dt: Nanos) {
        if !self.shows_lanes && self.playback.is_following() {
            // With no motion to keep smooth, nothing is gained by staying behind the game.
            self.playback.seek_to(usize::MAX);
        }
        self.playback.play(dt);
    }

    pub fn is_seeking(&self, simulation: &Simulation) -> bool {
        self.shows_lanes && !self.seeker.has_arrived(self.playback.position(), simulation)
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// What the user is waiting for, if anything.
    pub fn activity(&self) -> Option<String> {
        match self.seeker.physics_progress().filter(|_| self.shows_lanes) {
            _ if self.is_searching() => Some("searching".into()),
            Some(progress) => Some(format!("physics {:.0}%", 100.0 * progress)),
            None if self.shows_lanes && !self.seeker.is_at(self.playback.position()) => Some("seeking".into()),
            None => None,
        }
    }

    /// Does a slice of bringing the lanes to the place. Returns whether there is more.
    pub fn work(&mut self, simulation: &mut Simulation) -> bool {
        let (profile, position) = (self.playback.profile(), self.playback.position());
        self.seeker.open(profile, position, simulation);
        self.shows_lanes && self.seeker.work(profile, position, simulation)
    }

    /// Takes in new frames and finished work, ahead of a paint.
    pub fn refresh(&mut self, simulation: &mut Simulation) {
        self.playback.refresh();
        if !self.playback.is_growing() && std::mem::take(&mut self.is_ending) {
            self.settle_after_feed();
        }
        for _ in 0..SLICES_BEFORE_PAINT {
            if !self.work(simulation) {
                break;
            }
        }
        if !self.shows_lanes && !self.profile().is_working() {
            self.seeker.look_ahead(self.playback.profile(), self.playback.position());
        }
    }

    /// Returns a notice, if there is something to say.
    pub fn act(&mut self, action: Action) -> Option<String> {
        let playback = &mut self.playback;
        let signed = |time: Nanos, direction| if direction == More { time } else { -time };
        match action {
            Action::Seek(direction) => playback.seek_by(signed(SEEK_STEP, direction)),
            Action::SeekFar(direction) => playback.seek_by(signed(playback.times().1 / 10, direction)),
            Action::SeekToEnd(Less) => playback.seek_to(0),
            Action::SeekToEnd(More) => self.seek_to_end(),
            Action::Speed(direction) => {
                playback.speed = neighbour(&SPEEDS, playback.speed, direction);
                playback.is_pinned &= playback.speed >= 1.0;
            }
            Action::StepBack => self.step(Less),
            Action::LongestFrame => return self.longest_frame().map(|index| self.jump_to(index, "the longest frame")),
            Action::Search(search) => self.search(search),
        }
        None
    }

    /// The longest frame. Of two runs, it is taken from the time that both cover, so that there is something to compare.
    pub fn opening_frame(&self) -> Option<usize> {
        let shortest = self.playback.runs().iter().map(|run| run.trace().frames.duration()).min()?;
        self.profile().longest_within(0..self.playback.trace().frames.started_by(shortest).max(1))
    }

    fn longest_frame(&self) -> Option<usize> {
        self.profile().longest_within(0..self.playback.trace().frames.len())
    }

    /// At the end of a followed game is the game itself, which goes on.
    pub fn seek_to_end(&mut self) {
        self.playback.seek_to(usize::MAX);
        self.is_paused &= !self.playback.is_growing();
    }

    pub fn step(&mut self, direction: Direction) {
        let places = if direction == More { 1 } else { -1 };
        self.playback.seek_to(self.playback.position().saturating_add_signed(places));
        self.is_paused = true;
    }

    /// Pauses just after a frame.
    pub fn pause_on(&mut self, index: usize) {
        self.playback.seek_to(index + 1);
        self.is_paused = true;
    }

    pub fn search(&mut self, search: Search) {
        self.search = Some(search);
    }

    /// The answer to the search, once it has one.
    pub fn take_news(&mut self, focus: usize) -> Option<News> {
        let (profile, cursor) = (self.playback.profile(), self.playback.cursor());
        let news = match self.search? {
            Search::NextTrigger if profile.lanes().is_walking() => return None,
            Search::NextTrigger => match profile.lanes().trigger_after(profile.trace(), focus, cursor) {
                Some(index) => News::Notice(self.jump_to(index, "trigger")),
                None => News::Notice("this lane never hits a limit".into()),
            },
            Search::Findings => match profile.findings()? {
                [] => News::Notice(findings::NONE.into()),
                findings => News::Findings(findings.to_vec()),
            },
        };
        self.search = None;
        Some(news)
    }

    /// Returns a notice that says where it went.
    pub fn jump_to_finding(&mut self, finding: &Finding) -> String {
        self.jump_to(finding.worst_frame - self.playback.trace().first_frame, finding.cause.name())
    }

    fn jump_to(&mut self, index: usize, what: &str) -> String {
        self.pause_on(index);
        let trace = self.playback.trace();
        let length = words::duration(trace.frames.dt(index));
        format!("{what}: frame {}, {length}; press space to play on", trace.first_frame + index)
    }

    /// Moves to the same time in another of the runs.
    pub fn switch_to(&mut self, simulation: &mut Simulation, run: usize) {
        if run != self.playback.active_run() {
            self.playback.switch_to(run);
            self.seeker.forget_lanes();
            self.refresh(simulation);
        }
    }

    /// Changes the settings.
    pub fn amend(&mut self, simulation: &mut Simulation, change: impl FnOnce(&mut Overrides)) {
        self.playback.amend(change);
        self.seeker.open(self.playback.profile(), self.playback.position(), simulation);
    }

    /// Runs these over the whole trace, after an observed game if there is one.
    pub fn try_policies(&mut self, simulation: &mut Simulation, policies: Vec<Policy>) {
        let scene = simulation.setup.scene;
        // Keys that vary a guess do not turn it into a fact about the game.
        let are_what_ifs = simulation.lanes.iter().all(|lane| lane.subject.is_what_if());
        self.amend(simulation, |overrides| {
            overrides.are_what_ifs = are_what_ifs;
            overrides.policies = policies;
            overrides.scene.get_or_insert(scene);
        });
    }

    /// A followed game has written more frames.
    pub fn extend(&mut self, piece: Trace) {
        self.playback.extend(piece);
    }

    /// A followed game has started again.
    pub fn restart(&mut self, simulation: &mut Simulation, trace: Trace) {
        self.playback.replace(trace);
        self.seeker.forget_lanes();
        self.search = None;
        self.refresh(simulation);
    }

    /// The followed file has ended.
    pub fn end_feed(&mut self) {
        self.is_ending = self.playback.is_following() && !self.is_paused;
        self.playback.end_feed();
    }

    /// Stays on the last frame of a game that was being watched. A file that only came through a pipe opens as files do.
    fn settle_after_feed(&mut self) {
        match self.opening_frame().filter(|_| !self.shows_lanes && !self.is_paused) {
            Some(longest) if self.playback.came_at_once() => self.pause_on(longest),
            Some(_) => self.seek_to_end(),
            None => {}
        }
    }
}
