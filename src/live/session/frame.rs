//! One turn of the game loop: measure, tick, draw, write.

use ratatui::layout::Rect;

use super::Session;
use crate::{
    dashboard::Load,
    live::{Feed, ledger::Entry, meter::Hindrance},
    timestep::{Nanos, Rate},
    trace::MAX_FRAME_TIME,
};

/// A paused picture changes only on a key.
const PAUSED_FPS: Rate = Rate::hz(30);

impl Session<'_> {
    pub(super) fn run_frame(&mut self, now: Nanos) {
        self.take_feed();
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
        let entry = self.advance(dt);
        let work = self.dashboard.focused_work();
        match entry {
            Some(entry) if self.options.burn && work > 0 => self.burning = Some((now + work, entry)),
            entry => self.end_frame(entry),
        }
    }

    /// Runs a frame of the simulation. A replay has its own frames, and returns none to settle.
    pub(super) fn advance(&mut self, dt: Nanos) -> Option<Entry> {
        let (frame, row) = self.dashboard.advance(dt)?;
        Some(Entry { frame, row, recorder: self.recorder.clone() })
    }

    pub(super) fn finish_burning(&mut self) {
        if let Some((_, entry)) = self.burning.take() {
            self.end_frame(Some(entry));
        }
    }

    fn end_frame(&mut self, entry: Option<Entry>) {
        self.present(entry);
        let is_paused = self.dashboard.is_paused();
        let (fps, load) =
            if is_paused { (PAUSED_FPS, Load::default()) } else { (self.dashboard.fps(), self.dashboard.load()) };
        self.pacer.plan(fps, load, self.clock.now());
    }

    /// Paints and writes whatever has changed.
    pub(super) fn present(&mut self, mut entry: Option<Entry>) {
        let started = self.clock.now();
        let panels_waited = self.screen.is_behind();
        self.dashboard.refresh(started);
        let damage = self.painter.paint(self.dashboard, started, panels_waited);
        damage.deferred.into_iter().for_each(|area| self.screen.defer(area));
        let (serial, written, bytes) = self.write_frame(&damage.urgent);

        if let Some(Entry { row, .. }) = &mut entry {
            (row.draw, row.bytes) = (written - started, bytes);
        }
        self.ledger.push(serial, written, entry);
        let held_by_link = std::mem::take(&mut self.was_held);
        let late = written - self.pacer.deadline() > self.dashboard.fps().period();
        self.meter.frame(bytes, Hindrance { held_by_link, panels_waited, late });
    }

    /// Returns the frame's serial number, when it was written, and its size.
    pub(super) fn write_frame(&mut self, urgent: &[Rect]) -> (u64, Nanos, usize) {
        let tag = self.link.next_tag(self.screen.size());
        let allowance = self.link.allowance(self.clock.now(), self.dashboard.fps().period());
        let bytes = self.screen.frame(self.painter.buffer(), urgent, allowance, tag);
        let (written, size) = (self.clock.now(), bytes.len());
        if self.terminal.send(bytes).is_err() {
            self.ending = Some(super::Ending::HungUp);
        }
        (self.link.sent(tag, size, written), written, size)
    }

    fn take_feed(&mut self) {
        let Some(follower) = &self.options.follower else { return };
        // A large file arrives faster than it can be shown, and must not hold up the frame.
        for feed in follower.0.try_iter().take(16) {
            match feed {
                Feed::Begin(trace) => self.dashboard.restart_replay(trace),
                Feed::More(piece) => self.dashboard.extend_replay(piece),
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
