//! One turn of the game loop: measure, tick, draw, write.

use std::time::Duration;

use ratatui::layout::Rect;

use super::{Burning, Ending, Session};
use crate::{
    dashboard::{Damage, Load},
    live::{Feed, Follower, meter::FrameSample, unacked::PendingFrame},
    timestep::{Nanos, Rate, SECOND},
    trace::MAX_FRAME_TIME,
};

/// How often a paused picture looks for the results of background work. A key shows at once.
const PAUSED_FPS: Rate = Rate::hz(60);
/// With no such work and nothing left to send, only a notice can run out.
const IDLE_FPS: Rate = Rate::hz(10);
/// A still picture sends only a query this often, which keeps the round trip on the status line current.
const HEARTBEAT: Nanos = SECOND;
/// A piped game shares the terminal, and what it prints to standard error stays on the screen for up to this long.
const OVERPAINT_EVERY: Nanos = 2 * SECOND;
/// A large file arrives faster than it can be shown, and must not hold up the frame.
const MOST_FEEDS_A_FRAME: usize = 16;

/// When a frame is worth writing for the sake of its acknowledgement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Always,
    IfChanged,
}

pub struct Written {
    serial: u64,
    at: Nanos,
    bytes: usize,
}

impl Session<'_> {
    pub(super) fn run_frame(&mut self, now: Nanos) {
        self.take_feed();
        self.overpaint(now);
        self.check_recording();
        if let Some(connection) = self.meter.read(now, self.link.answers(), self.options.pace_by_ack) {
            self.dashboard.set_connection(connection);
        }

        let previous = self.frame_start.take();
        if self.dashboard.is_paused() {
            return self.end_frame(None);
        }
        self.frame_start = Some(now);
        let dt = previous.map_or(self.dashboard.fps().period(), |previous| (now - previous).min(MAX_FRAME_TIME));
        let frame = self.advance(dt);
        let work = self.dashboard.focused_work();
        match frame {
            Some(frame) if self.options.burn && work > 0 => self.burning = Some(Burning { frame, until: now + work }),
            frame => self.end_frame(frame),
        }
    }

    /// Runs a frame of the simulation. A replay has its own frames, and returns none to settle.
    pub(super) fn advance(&mut self, dt: Nanos) -> Option<PendingFrame> {
        let (index, row) = self.dashboard.advance(dt)?;
        Some(PendingFrame { index, row, recorder: self.recorder.clone() })
    }

    pub(super) fn finish_burning(&mut self) {
        if let Some(burning) = self.burning.take() {
            self.end_frame(Some(burning.frame));
        }
    }

    fn end_frame(&mut self, frame: Option<PendingFrame>) {
        self.present(frame);
        let now = self.clock.now();
        if self.dashboard.is_paused() {
            let is_idle = !self.dashboard.awaits_news() && !self.screen.is_behind() && self.link.is_idle();
            self.pacer.plan(if is_idle { IDLE_FPS } else { PAUSED_FPS }, Load::default(), now);
        } else {
            self.pacer.plan(self.dashboard.fps(), self.dashboard.load(), now);
        }
    }

    /// Paints and writes whatever has changed.
    pub(super) fn present(&mut self, mut frame: Option<PendingFrame>) {
        let started = self.clock.now();
        let panels_waited = self.screen.is_behind();
        let held_by_link = std::mem::take(&mut self.was_held);
        let damage = self.paint(started);
        for area in damage.deferred {
            self.screen.defer(area);
        }

        let has_switched_mouse = self.terminal.reports_mouse() != self.dashboard.wants_mouse();
        self.terminal.report_mouse(self.dashboard.wants_mouse());
        let needs_ack = frame.is_some() || has_switched_mouse || started - self.link.last_sent() >= HEARTBEAT;
        let written = self.write_frame(&damage.urgent, if needs_ack { Query::Always } else { Query::IfChanged });
        let (ended, bytes) = written.as_ref().map_or((started, 0), |written| (written.at, written.bytes));
        let late = ended - self.pacer.deadline() > self.dashboard.fps().period();
        self.meter.frame(FrameSample { bytes, held_by_link, panels_waited, late });

        let Some(written) = written else { return };
        if let Some(frame) = &mut frame {
            frame.row.draw = written.at - started;
            frame.row.bytes = written.bytes;
        }
        self.unacked.push(written.serial, written.at, frame);
    }

    fn paint(&mut self, now: Nanos) -> Damage {
        if self.dashboard.is_steady() && !self.painter.is_round_due(now) {
            return self.painter.carry_on(self.dashboard, now);
        }
        self.count_delays();
        self.dashboard.refresh(now);
        self.painter.paint(self.dashboard, now, self.screen.is_behind())
    }

    /// Several at a time, since the histograms are dear to fetch into the cache.
    pub(super) fn count_delays(&mut self) {
        for (frame, output_delay) in self.unacked.take_delays() {
            self.dashboard.settle(frame, output_delay);
        }
    }

    pub(super) fn write_frame(&mut self, urgent: &[Rect], query: Query) -> Option<Written> {
        let allowance = self.link.allowance(self.clock.now(), self.dashboard.fps().period());
        let has_changed = self.screen.start_frame(self.painter.grid(), urgent, allowance);
        if !has_changed && query == Query::IfChanged {
            return None;
        }
        let tag = self.link.next_tag(self.screen.size());
        let frame = self.screen.end_frame(tag);
        let bytes = frame.len();
        let at = self.clock.now();
        if self.terminal.send(frame).is_err() {
            self.end(Ending::HungUp);
        }
        Some(Written { serial: self.link.sent(tag, bytes, at), at, bytes })
    }

    /// It goes on for one turn after the pipe has closed, for a game's last words.
    fn overpaint(&mut self, now: Nanos) {
        let is_due = self.overpaint_at.is_some_and(|at| now >= at);
        if is_due && !self.screen.is_behind() {
            self.overpaint_at = None;
            self.screen.forget();
        }
        if self.options.follower.as_ref().is_some_and(Follower::holds_a_pipe) {
            self.overpaint_at.get_or_insert(now + OVERPAINT_EVERY);
        }
    }

    fn take_feed(&mut self) {
        let Some(follower) = &self.options.follower else { return };
        for feed in std::iter::from_fn(|| follower.next(Duration::ZERO)).take(MOST_FEEDS_A_FRAME) {
            match feed {
                Feed::Begin(trace) => self.dashboard.restart_replay(trace),
                Feed::More(piece) => self.dashboard.extend_replay(piece),
                Feed::Notice(message) => self.dashboard.notify(message),
                Feed::End => self.dashboard.end_feed(),
                Feed::Failed(message) => {
                    self.dashboard.end_feed();
                    self.dashboard.warn(format!("stopped following {message}"));
                    self.follow_error = Some(message);
                }
            }
        }
    }
}
