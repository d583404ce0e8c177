//! Giving the terminal back to the shell, for good or until `fg`.

use super::{Ending, Session};
use crate::{
    dashboard::Painter,
    live::Follower,
    terminal::{Incoming, Input, Screen, Signal, platform},
    timestep::{MILLISECOND, Nanos, SECOND},
};

const ASK_ATTRIBUTES: &[u8] = b"\x1b[c";
/// A terminal that has not answered by now never will, and gets only a token wait.
const SILENT_AFTER: Nanos = 2 * SECOND;
const SILENT_WAIT: Nanos = SECOND / 10;
/// Leaves time to finish the recording within the second that a signal allows.
const HURRIED_WAIT: Nanos = 3 * SECOND / 4;
const LONGEST_WAIT: Nanos = 4 * SECOND;
const FLUSH_EVERY: Nanos = 10 * MILLISECOND;

impl Session<'_> {
    /// Waits out the replies and mouse reports on their way, which would otherwise land in the shell, then restores.
    pub(super) fn release_terminal(&mut self) {
        self.finish_burning();
        let may_send_more = !self.link.is_idle() || self.terminal.reports_mouse();
        self.terminal.report_mouse(false);
        if may_send_more && self.ending != Some(Ending::HungUp) {
            self.send(ASK_ATTRIBUTES);
            self.await_attributes(self.clock.now() + self.wait_for_replies());
        }
        self.link.forget();
        self.unacked.expire(Nanos::MAX, self.link.answers());
        self.count_delays();
        self.terminal.leave();
    }

    fn wait_for_replies(&self) -> Nanos {
        if !self.link.answers() && self.clock.now() > SILENT_AFTER {
            SILENT_WAIT
        } else if matches!(self.ending, Some(Ending::Interrupted | Ending::Signalled)) {
            HURRIED_WAIT
        } else {
            (HURRIED_WAIT + 2 * self.link.last_round_trip()).min(LONGEST_WAIT)
        }
    }

    /// Takes replies, and nothing else, until the terminal answers [`ASK_ATTRIBUTES`].
    fn await_attributes(&mut self, deadline: Nanos) {
        while self.ending != Some(Ending::HungUp) && self.clock.now() < deadline {
            self.flush();
            let wait = self.clock.until(deadline.min(self.clock.now() + FLUSH_EVERY));
            let Ok(message) = self.messages.recv_timeout(wait) else { continue };
            let at = message.at;
            for input in self.decode(message) {
                match input {
                    Input::Attributes => return,
                    Input::Reply(_) => self.handle(input, at),
                    _ => {}
                }
            }
        }
    }

    /// The time away becomes one long frame, like a breakpoint.
    pub(super) fn suspend(&mut self) {
        if self.options.follower.as_ref().is_some_and(Follower::holds_a_pipe) {
            return self.dashboard.warn("not suspended: the game would freeze with nobody reading its pipe".into());
        }
        self.release_terminal();
        if !platform::stop_job() {
            self.send(b"tickscope is suspended; press Enter to go on\n");
            self.await_enter();
        }
        self.resume();
    }

    fn await_enter(&mut self) {
        while self.ending.is_none() {
            match self.messages.recv().map_or(Incoming::HungUp, |message| message.incoming) {
                Incoming::Bytes(_) | Incoming::Parsed(_) | Incoming::Signal(Signal::Continue) => return,
                Incoming::Signal(Signal::End) => self.end(Ending::Signalled),
                Incoming::Signal(Signal::Suspend | Signal::Resize) => {}
                Incoming::HungUp => self.end(Ending::HungUp),
            }
        }
    }

    pub(super) fn resume(&mut self) {
        if self.ending.is_none() && self.terminal.enter().is_err() {
            self.end(Ending::HungUp);
        }
        self.repaint();
    }

    pub(super) fn repaint(&mut self) {
        let size = self.terminal.size();
        self.screen = Screen::new(size);
        self.painter = Painter::new(size);
        self.show_response();
    }
}
