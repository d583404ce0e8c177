//! All that the screens share: the source of the frames, the lanes, and their figures.

mod cursor;
pub mod lanes;

use super::{
    command::Connection,
    live::{Live, Load},
    measures::{Coverage, Measures, Scope},
    replay::Replay,
    scenarios::Scenario,
    simulation::{Lane, Simulation},
    view::{View, Window},
};
use crate::{
    timestep::{Nanos, Rate, SECOND},
    trace::OutputBasis,
};

const NOTICE_TIME: Nanos = 4 * SECOND;

pub enum Source {
    Live(Box<Live>),
    Replay(Box<Replay>),
}

/// A line that takes the place of the hints.
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
    shown_at: Option<Nanos>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum NoticeKind {
    /// It goes by itself.
    Passing,
    /// It stays until the next key.
    Lasting,
    Warning,
}

pub struct Model {
    pub source: Source,
    pub simulation: Simulation,
    pub view: View,
    pub measures: Measures,
    /// The scenario that was loaded, for as long as its settings stand.
    pub scenario: Option<&'static Scenario>,
    pub connection: Option<Connection>,
    pub notice: Option<Notice>,
}

impl Model {
    pub fn new(source: Source, simulation: Simulation) -> Self {
        Self {
            source,
            simulation,
            view: View::default(),
            measures: Measures::default(),
            scenario: None,
            connection: None,
            notice: None,
        }
    }

    pub fn live(&self) -> Option<&Live> {
        if let Source::Live(live) = &self.source { Some(live) } else { None }
    }

    pub fn replay(&self) -> Option<&Replay> {
        if let Source::Replay(replay) = &self.source { Some(replay) } else { None }
    }

    /// A replay, with the lanes that it drives.
    pub fn replay_mut(&mut self) -> Option<(&mut Replay, &mut Simulation)> {
        if let Source::Replay(replay) = &mut self.source { Some((replay, &mut self.simulation)) } else { None }
    }

    /// The focus may be left past the end when a replay enters a segment with fewer lanes.
    pub fn focus(&self) -> usize {
        self.view.focus.min(self.simulation.lanes.len() - 1)
    }

    pub fn focused(&self) -> &Lane {
        &self.simulation.lanes[self.focus()]
    }

    pub fn fps(&self) -> Rate {
        match &self.source {
            Source::Live(live) => live.fps,
            Source::Replay(replay) => replay.fps,
        }
    }

    pub fn load(&self) -> Load {
        self.live().map_or(Load::default(), |live| live.load)
    }

    pub fn is_paused(&self) -> bool {
        match &self.source {
            Source::Live(live) => live.is_paused,
            Source::Replay(replay) => replay.is_paused,
        }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        match &mut self.source {
            Source::Live(live) => live.is_paused = is_paused,
            Source::Replay(replay) => replay.is_paused = is_paused,
        }
    }

    /// Whether the lanes stand still: paused, or at the end of a trace.
    pub fn is_still(&self) -> bool {
        let has_ended = |replay: &Replay| replay.playback.is_at_end() && !replay.playback.is_growing();
        self.is_paused() || self.replay().is_some_and(has_ended)
    }

    pub fn is_seeking(&self) -> bool {
        self.replay().is_some_and(|replay| replay.is_seeking(&self.simulation))
    }

    pub fn output_basis(&self) -> OutputBasis {
        match (self.replay(), &self.connection) {
            (Some(replay), _) => replay.playback.trace().basis.output,
            (None, Some(connection)) if !connection.answers => OutputBasis::WriteTime,
            (None, _) => OutputBasis::Acknowledgement,
        }
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.show_notice(text, NoticeKind::Passing);
    }

    pub fn show_notice(&mut self, text: impl Into<String>, kind: NoticeKind) {
        self.notice = Some(Notice { text: text.into(), kind, shown_at: None });
    }

    /// Brings the slowly changing figures up to date, ahead of a paint.
    pub fn refresh(&mut self, coverage: Coverage, now: Nanos) {
        self.view.focus = self.focus();
        self.notice.take_if(|notice| {
            notice.kind == NoticeKind::Passing && now - *notice.shown_at.get_or_insert(now) > NOTICE_TIME
        });
        if !self.is_seeking() {
            // A replay's lanes start near the place, so their own tallies lack the rest of the trace.
            let whole = match &self.source {
                Source::Replay(replay) if !self.simulation.was_reset => Some(replay.profile()),
                _ => None,
            };
            let scope = Scope::new(&self.simulation, whole, self.view, coverage, self.is_still());
            let output = self.output_basis();
            self.measures.refresh(&self.simulation, whole, scope, output, now);
        }
    }

    /// Which frames the figures cover, in a word or two.
    pub fn window_name(&self) -> &'static str {
        match self.replay().map(Replay::profile) {
            _ if self.view.window == Window::Recent => self.view.window.name(),
            _ if self.simulation.was_reset => "since reset",
            Some(profile) => profile.range_name(self.cursor()),
            None => self.view.window.name(),
        }
    }
}
