//! The dashboard: its state, the keys that change it, and the panels that show it. It reads no clock and no tty.

mod canvas;
mod keys;
mod layout;
mod measures;
mod painter;
mod panels;
mod playback;
mod scenarios;
mod search;
mod simulation;
mod state;
mod sweep;
mod theme;
mod update;

pub use painter::Painter;
pub use playback::Playback;
pub use state::{Connection, Controls, Limit, Load};
pub use theme::{Glyphs, Theme};
pub use update::Command;

use self::{
    measures::Measures,
    simulation::Simulation,
    state::{Mode, Notice, View},
};
use crate::{
    analysis::LaneSummary,
    lanes::Subject,
    timestep::{Nanos, Rate, SECOND},
    trace::{Event, OutputBasis, Setup, Trace, format::Row},
};

const NOTICE_TIME: Nanos = 4 * SECOND;

pub struct Dashboard {
    simulation: Simulation,
    mode: Mode,
    view: View,
    theme: Theme,
    fps: Rate,
    is_paused: bool,
    measures: Measures,
    connection: Option<Connection>,
    notice: Option<Notice>,
    /// Changes whenever the whole screen must be drawn again.
    revision: u64,
}

impl Dashboard {
    pub fn live(setup: &Setup, tick_cost: Nanos, controls: Controls, fps: Rate, theme: Theme) -> Self {
        let mut simulation = Simulation::new(setup);
        simulation.set_tick_cost(tick_cost);
        Self::new(simulation, Mode::Live(controls), fps, theme)
    }

    pub fn replay(mut playback: Playback, fps: Rate, theme: Theme) -> Self {
        let mut simulation = Simulation::new(&Setup::default());
        playback.rewind(&mut simulation, 0);
        let notices = playback.trace().notices.join("; ");
        let mut dashboard = Self::new(simulation, Mode::Replay(Box::new(playback)), fps, theme);
        if !notices.is_empty() {
            dashboard.notify(notices);
        }
        dashboard
    }

    fn new(simulation: Simulation, mode: Mode, fps: Rate, theme: Theme) -> Self {
        Self {
            view: View::new(simulation.lanes.len() > 1),
            measures: Measures::default(),
            simulation,
            mode,
            theme,
            fps,
            is_paused: false,
            connection: None,
            notice: None,
            revision: 0,
        }
    }

    /// Lets `dt` pass. A live run makes a frame of it, and returns its number and its row for a trace.
    pub fn advance(&mut self, dt: Nanos) -> Option<(u64, Row)> {
        match &mut self.mode {
            Mode::Live(controls) => {
                let frame = self.simulation.advance(dt, Some(0));
                controls.recorded = controls.recorded.map(|time| time + dt);
                let ticks = self.simulation.lanes[0].latest_step().map_or(0, |step| step.ticks);
                Some((frame, Row { dt, ticks, events: std::mem::take(&mut controls.events), ..Row::default() }))
            }
            Mode::Replay(playback) => {
                playback.play(&mut self.simulation, dt);
                None
            }
        }
    }

    /// Gives a live frame its output delay, or none if its reply was lost.
    pub fn settle(&mut self, frame: u64, output: Option<Nanos>) {
        self.simulation.settle(frame, output);
    }

    /// Does a millisecond or so of a seek or of a backlog of ticks. Returns whether there is more.
    pub fn work(&mut self) -> bool {
        match &mut self.mode {
            Mode::Replay(playback) if playback.seek_progress().is_some() => {
                self.revision += u64::from(!playback.work(&mut self.simulation));
                true
            }
            _ => self.simulation.catch_up(),
        }
    }

    /// Brings the slowly changing figures up to date, ahead of a paint.
    pub fn refresh(&mut self, now: Nanos) {
        self.act_on_answer();
        self.view.focus = self.view.focus.min(self.simulation.lanes.len() - 1);
        if let Some(notice) = self.notice.as_mut().filter(|notice| !notice.is_warning)
            && now - *notice.shown_at.get_or_insert(now) > NOTICE_TIME
        {
            self.notice = None;
        }
        if !self.is_seeking() {
            let output = self.output_basis();
            let rescaled = self.measures.refresh(&self.simulation, &self.view, output, (now, self.revision));
            self.revision += u64::from(rescaled);
        }
    }

    fn is_seeking(&self) -> bool {
        self.playback().is_some_and(|playback| playback.seek_progress().is_some())
    }

    fn output_basis(&self) -> OutputBasis {
        match (self.playback(), &self.connection) {
            (Some(playback), _) => playback.trace().basis.output,
            (None, Some(connection)) if !connection.answers => OutputBasis::WriteTime,
            (None, _) => OutputBasis::Acknowledgement,
        }
    }

    pub fn playback(&self) -> Option<&Playback> {
        if let Mode::Replay(playback) = &self.mode { Some(playback) } else { None }
    }

    fn controls(&self) -> Option<&Controls> {
        if let Mode::Live(controls) = &self.mode { Some(controls) } else { None }
    }

    pub fn fps(&self) -> Rate {
        self.fps
    }

    pub fn load(&self) -> Load {
        self.controls().map_or(Load::default(), |controls| controls.load)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn setup(&self) -> &Setup {
        &self.simulation.setup
    }

    pub fn tick_cost(&self) -> Nanos {
        self.simulation.tick_cost
    }

    /// How long the focused lane's latest ticks take.
    pub fn focused_work(&self) -> Nanos {
        self.simulation
            .lanes
            .get(self.view.focus)
            .and_then(|lane| lane.latest_step())
            .and_then(|step| step.work)
            .unwrap_or(0)
    }

    /// How long the current segment has lasted, and each lane's figures for all of it.
    pub fn summary(&self) -> (Nanos, Vec<LaneSummary>) {
        let lanes = &self.simulation.lanes;
        let summaries = lanes.iter().map(|lane| {
            LaneSummary::new(&Subject::given(&lane.policy), &lane.tally, lane.totals(), self.output_basis())
        });
        (lanes[0].totals().wall, summaries.collect())
    }

    pub fn set_connection(&mut self, connection: Connection) {
        self.connection = Some(connection);
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_warning: false, shown_at: None });
    }

    /// Shows a notice until the next key.
    pub fn warn(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: true, shown_at: None });
    }

    /// Opens a segment, so that the trace starts where the lanes do.
    pub fn start_recording(&mut self) {
        self.apply(Event::Segment(self.setup().clone()));
        if let Mode::Live(controls) = &mut self.mode {
            // The trace's header has the settings.
            controls.events.clear();
            controls.recorded = Some(0);
        }
    }

    pub fn stop_recording(&mut self) {
        if let Mode::Live(controls) = &mut self.mode {
            controls.recorded = None;
        }
    }

    /// A followed game has started again.
    pub fn restart_replay(&mut self, trace: Trace) {
        if let Mode::Replay(playback) = &mut self.mode {
            playback.replace(trace, &mut self.simulation);
            self.view.overlay = None;
            self.notify("the file has started again");
        }
    }

    pub fn extend_replay(&mut self, piece: Trace) {
        if let Mode::Replay(playback) = &mut self.mode {
            playback.extend(piece);
        }
    }

    pub fn end_feed(&mut self) {
        if let Mode::Replay(playback) = &mut self.mode {
            playback.is_growing = false;
        }
    }
}

#[cfg(test)]
mod tests;
