//! Keys, replies and signals.

use std::thread;

use super::{Ending, Session};
use crate::{
    dashboard::Command,
    terminal::{Incoming, Input, Signal, Tag},
    timestep::{MILLISECOND, Nanos},
};

/// The stall that the hitch key injects.
const HITCH: Nanos = 100 * MILLISECOND;

pub struct Message {
    /// Taken on the reading thread, so that a busy frame does not lengthen a round trip.
    pub at: Nanos,
    pub incoming: Incoming,
}

impl Session<'_> {
    /// Waits for a message until the deadline, then handles all that have come.
    pub(super) fn wait_for_message(&mut self, deadline: Nanos) {
        if let Ok(message) = self.messages.recv_timeout(self.clock.until(deadline)) {
            self.dispatch(message);
            self.dispatch_queued();
        }
    }

    /// Sleeps until the deadline, then handles what has come. Waking for each reply would cost as much as drawing.
    pub(super) fn sleep_until(&mut self, deadline: Nanos) {
        thread::sleep(self.clock.until(deadline));
        self.dispatch_queued();
    }

    fn dispatch_queued(&mut self) {
        while let Ok(message) = self.messages.try_recv() {
            self.dispatch(message);
        }
    }

    fn dispatch(&mut self, message: Message) {
        match message.incoming {
            Incoming::Signal(Signal::Suspend) => self.suspend(),
            Incoming::Signal(Signal::Continue) => self.resume(),
            Incoming::Signal(Signal::Resize) => self.repaint(),
            _ => {
                let at = message.at;
                for input in self.decode(message) {
                    self.handle(input, at);
                }
            }
        }
    }

    /// The input in a message. One that ends the run does so here, whatever else the session is waiting for.
    pub(super) fn decode(&mut self, message: Message) -> Vec<Input> {
        match message.incoming {
            Incoming::Bytes(bytes) => return self.decoder.feed(&bytes, message.at),
            Incoming::Parsed(event) => return Input::from_event(event).into_iter().collect(),
            Incoming::Signal(Signal::End) => self.end(Ending::Signalled),
            Incoming::Signal(_) => {}
            Incoming::HungUp => self.end(Ending::HungUp),
        }
        Vec::new()
    }

    pub(super) fn expire_partial_input(&mut self, now: Nanos) {
        let replies_due = self.link.answers() && !self.link.is_idle();
        if let Some(input) = self.decoder.expire(now, replies_due) {
            self.handle(input, now);
        }
    }

    pub(super) fn handle(&mut self, input: Input, at: Nanos) {
        match input {
            Input::Reply(tag) => self.take_reply(tag, at),
            Input::Attributes => {}
            _ if self.ending.is_some() => {}
            _ => {
                // The figures that a key resets must not get frames from before it.
                self.count_delays();
                self.painter.call_round();
                self.act_on(input);
                self.show_response();
            }
        }
    }

    fn take_reply(&mut self, tag: Tag, at: Nanos) {
        let serial = self.link.replied(tag, at);
        if let Some(round_trip) = serial.and_then(|serial| self.unacked.acknowledge(serial, at)) {
            self.meter.reply(round_trip, at);
        }
    }

    fn act_on(&mut self, input: Input) {
        match input {
            Input::Control('c') => self.end(Ending::Interrupted),
            Input::Control('z') => self.suspend(),
            Input::Control('l') => self.repaint(),
            Input::Control(letter) => self.dashboard.press_control(letter),
            Input::Key(key, _) => {
                if let Some(command) = self.dashboard.press(key) {
                    self.obey(command);
                }
            }
            Input::Mouse(mouse) => self.dashboard.point(mouse),
            Input::Paste(text) => self.dashboard.paste(&text),
            Input::Reply(_) | Input::Attributes => {}
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Quit => self.end(Ending::Asked),
            Command::Replay(path) => {
                self.replay_next = Some(path);
                self.end(Ending::Asked);
            }
            Command::Hitch => self.pacer.stall(HITCH),
            Command::Realign => {
                self.finish_burning();
                self.start_cadence();
            }
            Command::ToggleRecording => self.toggle_recording(),
            Command::Step => {
                self.finish_burning();
                let frame = self.advance(self.dashboard.fps().period());
                self.present(frame);
            }
        }
    }

    /// Makes sure that what the user did does not wait long for a frame. A spiral's frames take seconds.
    pub(super) fn show_response(&mut self) {
        match self.burning {
            _ if self.ending.is_some() => {}
            Some(_) if self.dashboard.focused_work() == 0 => self.finish_burning(),
            Some(_) => self.present(None),
            None if self.dashboard.is_paused() => self.pacer.restart_at(self.clock.now()),
            None => {}
        }
    }
}
