//! The dashboard as the run loop sees it: time and keys go in, and a picture comes out.

mod input;

use std::path::{Path, PathBuf};

use ratatui::layout::Rect;

use super::{
    command::Connection,
    live::{Live, Load},
    model::{Model, NoticeKind, Source},
    painter::{Paint, Painting},
    panels::hints,
    popups::{FindingList, Popup},
    profile::Profile,
    replay::{News, Playback, Replay},
    screens::{SMALLEST, Screen, Switch},
    simulation::Simulation,
    theme::Theme,
};
use crate::{
    analysis::{LaneSummary, words::printable},
    timestep::{Nanos, Rate},
    trace::{Setup, Trace, format::Row},
};

/// Where a replay's timeline opens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    PausedOnLongestFrame,
    Playing,
}

pub struct Dashboard {
    pub(super) model: Model,
    pub(super) screen: Screen,
    /// The timeline while another screen shows, so that it comes back as it was left.
    timeline: Option<Screen>,
    popup: Option<Popup>,
    theme: Theme,
    last_recording: Option<PathBuf>,
}

impl Dashboard {
    pub fn live(setup: &Setup, tick_cost: Nanos, load: Load, fps: Rate, theme: Theme) -> Self {
        let mut simulation = Simulation::new(setup);
        simulation.set_tick_cost(tick_cost);
        Self::new(Model::new(Source::Live(Box::new(Live::new(fps, load))), simulation), theme)
    }

    pub fn replay(playback: Playback, fps: Rate, theme: Theme) -> Self {
        let notices = playback.trace().notices.join("; ");
        let mut simulation = Simulation::new(&Setup::default());
        let replay = Replay::new(playback, fps, &mut simulation);
        let mut model = Model::new(Source::Replay(Box::new(replay)), simulation);
        if !notices.is_empty() {
            model.notify(notices);
        }
        Self::new(model, theme)
    }

    fn new(mut model: Model, theme: Theme) -> Self {
        Self { screen: Screen::opening(&mut model), model, timeline: None, popup: None, theme, last_recording: None }
    }

    pub fn open_timeline(&mut self, opening: Opening) {
        self.switch(Some(Switch::Timeline));
        if let Some((replay, _)) = self.model.replay_mut()
            && let Some(longest) = replay.opening_frame().filter(|_| opening == Opening::PausedOnLongestFrame)
        {
            replay.pause_on(longest);
        }
    }

    fn switch(&mut self, switch: Option<Switch>) {
        let Some(kind) = switch else { return };
        let kept = self.timeline.take_if(|_| kind == Switch::Timeline);
        let next = kept.unwrap_or_else(|| Screen::new(kind, &mut self.model));
        let left = std::mem::replace(&mut self.screen, next);
        if left.kind() == Switch::Timeline {
            self.timeline = Some(left);
        }
        if let Some((replay, _)) = self.model.replay_mut() {
            replay.shows_lanes = kind != Switch::Timeline;
        }
    }

    /// Lets `dt` pass. A live run makes a frame of it, and returns its number and its row for a trace.
    pub fn advance(&mut self, dt: Nanos) -> Option<(u64, Row)> {
        match &mut self.model.source {
            Source::Live(live) => Some(live.advance(&mut self.model.simulation, dt)),
            Source::Replay(replay) => {
                replay.advance(dt);
                None
            }
        }
    }

    /// Gives a live frame its output delay, or none if its reply was lost.
    pub fn settle(&mut self, frame: u64, output: Option<Nanos>) {
        self.model.simulation.settle(frame, output);
        let basis = self.model.output_basis();
        if let (Source::Live(live), Some(output)) = (&mut self.model.source, output) {
            live.recent.settle(frame, output, basis);
        }
    }

    /// Does a millisecond or so of a seek or of a backlog of ticks. Returns whether there may be more.
    pub fn work(&mut self) -> bool {
        match self.model.replay_mut() {
            Some((replay, simulation)) => replay.work(simulation),
            None => self.model.simulation.catch_up(),
        }
    }

    /// Whether, until the next input, its frames only add to the charts and the figures. A replay also seeks, and hears
    /// from work in the background.
    pub fn is_steady(&self) -> bool {
        self.model.live().is_some_and(|live| !live.is_paused)
    }

    /// Whether the picture may change soon with no input and no frames, as when work in the background ends.
    pub fn awaits_news(&self) -> bool {
        self.model.replay().is_some_and(|replay| {
            let is_busy = |run: &Profile| run.is_working() || run.is_growing();
            replay.activity().is_some() || replay.playback.runs().iter().any(is_busy)
        })
    }

    /// Brings the slowly changing figures up to date, ahead of a round of painting.
    pub fn refresh(&mut self, now: Nanos) {
        self.take_news();
        self.model.refresh(self.screen.coverage(), now);
        self.screen.refresh(&mut self.model);
    }

    fn take_news(&mut self) {
        let focus = self.model.focus();
        let Some((replay, simulation)) = self.model.replay_mut() else { return };
        replay.refresh(simulation);
        let news = replay.take_news(focus);
        if news.is_some() {
            replay.refresh(simulation);
        }
        match news {
            Some(News::Notice(text)) => self.model.notify(text),
            // What the user is typing stays.
            Some(News::Findings(findings)) if !matches!(self.popup, Some(Popup::Policy(_))) => {
                self.popup = Some(Popup::Findings(FindingList::new(findings)));
            }
            Some(News::Findings(_)) | None => {}
        }
    }

    /// Of two runs, the first is the one that the options and the summary are about.
    pub fn return_to_first_run(&mut self) {
        if let Some((replay, simulation)) = self.model.replay_mut() {
            replay.switch_to(simulation, 0);
        }
    }

    pub fn playback(&self) -> Option<&Playback> {
        self.model.replay().map(|replay| &replay.playback)
    }

    pub fn fps(&self) -> Rate {
        self.model.fps()
    }

    pub fn load(&self) -> Load {
        self.model.load()
    }

    pub fn is_paused(&self) -> bool {
        self.model.is_paused()
    }

    pub fn setup(&self) -> &Setup {
        &self.model.simulation.setup
    }

    pub fn tick_cost(&self) -> Nanos {
        self.model.simulation.tick_cost
    }

    /// How long the focused lane's latest ticks take.
    pub fn focused_work(&self) -> Nanos {
        self.model.focused().latest_frame().and_then(|frame| frame.work).unwrap_or(0)
    }

    /// How long the current segment has lasted, and each lane's figures for all of it.
    pub fn summary(&self) -> (Nanos, Vec<LaneSummary>) {
        let lanes = &self.model.simulation.lanes;
        let output = self.model.output_basis();
        let summaries = lanes.iter().map(|lane| LaneSummary::new(&lane.subject, &lane.tally, lane.totals(), output));
        (lanes[0].totals().wall, summaries.collect())
    }

    pub fn set_connection(&mut self, connection: Connection) {
        self.model.connection = Some(connection);
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.model.notify(text);
    }

    /// Shows a notice until the next key.
    pub fn warn(&mut self, text: String) {
        self.model.show_notice(text, NoticeKind::Warning);
    }

    pub fn start_recording(&mut self) {
        if let Source::Live(live) = &mut self.model.source {
            live.start_recording(&mut self.model.simulation);
        }
    }

    pub fn stop_recording(&mut self) {
        if let Source::Live(live) = &mut self.model.source {
            live.recorded = None;
        }
    }

    /// Names the file of a recording that the user has stopped, and offers to replay it.
    pub fn recording_stopped(&mut self, path: &Path) {
        let offer = format!("recorded {}; press {} to replay it", path.display(), input::REPLAY_KEY);
        self.model.show_notice(offer, NoticeKind::Lasting);
        self.last_recording = Some(path.to_owned());
    }

    /// A followed game has started again.
    pub fn restart_replay(&mut self, trace: Trace) {
        if let Some((replay, simulation)) = self.model.replay_mut() {
            let (old, new) = (&replay.playback.runs()[0].trace().source, &trace.source);
            let notice = match &new.stream {
                _ if new.name != old.name => format!("now following {}", printable(&new.name)),
                Some(stream) if new.stream != old.stream => format!("now following {}", printable(stream)),
                _ => "the file has started again".into(),
            };
            replay.restart(simulation, trace);
            self.popup.take_if(|popup| matches!(popup, Popup::Findings(_)));
            self.notify(notice);
        }
    }

    pub fn extend_replay(&mut self, piece: Trace) {
        if let Some((replay, _)) = self.model.replay_mut() {
            replay.extend(piece);
        }
    }

    pub fn end_feed(&mut self) {
        if let Some((replay, _)) = self.model.replay_mut() {
            replay.end_feed();
        }
    }
}

impl Paint for Dashboard {
    fn theme(&self) -> Theme {
        self.theme
    }

    fn simulation(&self) -> &Simulation {
        &self.model.simulation
    }

    fn paint(&self, area: Rect, painting: &mut Painting) {
        if area.width < SMALLEST.width || area.height < SMALLEST.height {
            return painting.still(area, (), |surface| hints::too_small(surface, SMALLEST));
        }
        let above_hints = area.height - 1;
        let wanted = self.popup.as_ref().map_or(0, |popup| popup.height(area.width));
        // A pop-up that would leave the screen too little room takes its place.
        let screen_height =
            if area.height.saturating_sub(wanted) >= SMALLEST.height { above_hints - wanted } else { 0 };
        if screen_height > 0 {
            self.screen.paint(&self.model, Rect { height: screen_height, ..area }, painting);
        }
        if let Some(popup) = &self.popup {
            return popup.paint(Rect { y: screen_height, height: area.height - screen_height, ..area }, painting);
        }
        let has_several_lanes = self.model.simulation.lanes.len() > 1;
        let row = Rect { y: above_hints, height: 1, ..area };
        let notice = self.model.notice.as_ref();
        let key = (notice.map(|notice| (&notice.text, notice.kind)), self.screen.kind(), has_several_lanes);
        painting.still(row, key, |surface| match notice {
            Some(notice) => hints::notice(surface, notice),
            None => hints::keys(surface, &self.key_groups(), has_several_lanes),
        });
    }
}
