//! Keys, replies and signals.

use std::thread;

use termina::event::KeyCode;

use super::{Ending, Session};
use crate::{
    dashboard::{Command, Painter},
    terminal::{self, Received, Screen, Signal, Terminal},
    timestep::{MILLISECOND, Nanos},
};

const HITCH: Nanos = 100 * MILLISECOND;

pub enum Message {
    Bytes(Nanos, Vec<u8>),
    Signal(Signal),
    HungUp,
}

impl Session<'_> {
    /// Handles the next message, if one comes before the deadline.
    pub(super) fn receive(&mut self, deadline: Nanos) {
        if let Ok(message) = self.messages.recv_timeout(self.clock.until(deadline)) {
            self.dispatch(message);
        }
    }

    /// Sleeps until the deadline, then handles what has come. Waking for each reply would cost as much as drawing.
    pub(super) fn receive_at(&mut self, deadline: Nanos) {
        thread::sleep(self.clock.until(deadline));
        while let Ok(message) = self.messages.try_recv() {
            self.dispatch(message);
        }
    }

    fn dispatch(&mut self, message: Message) {
        match message {
            Message::Bytes(at, bytes) => {
                for received in self.decoder.feed(&bytes, at) {
                    self.handle(received, at);
                }
            }
            Message::Signal(Signal::End) => self.end(Ending::Signalled),
            Message::Signal(Signal::Suspend) => self.suspend(),
            Message::Signal(Signal::Continue) => self.resume(),
            Message::Signal(Signal::Resize) => self.repaint(),
            Message::HungUp => self.end(Ending::HungUp),
        }
    }

    fn end(&mut self, ending: Ending) {
        self.ending = self.ending.max(Some(ending));
    }

    pub(super) fn expire_escape(&mut self, now: Nanos) {
        if let Some(escape) = self.decoder.expire(now, self.link.answers() && !self.link.is_idle()) {
            self.handle(escape, now);
        }
    }

    fn handle(&mut self, received: Received, at: Nanos) {
        match received {
            Received::Reply(tag) => {
                let serial = self.link.replied(tag, at);
                if let Some(round_trip) = serial.and_then(|serial| self.ledger.reply(serial, at, self.dashboard)) {
                    self.meter.reply(round_trip, at);
                }
            }
            _ if self.ending.is_some() => {}
            Received::Key(key) => self.press(key),
            Received::Control('c') => self.end(Ending::Interrupted),
            Received::Control('z') => self.suspend(),
            Received::Control('l') => self.repaint(),
            Received::Control(_) | Received::Attributes => {}
        }
    }

    fn press(&mut self, key: KeyCode) {
        match self.dashboard.press(key) {
            Some(Command::Quit) => self.end(Ending::Asked),
            Some(Command::Hitch) => self.pacer.stall(HITCH),
            Some(Command::Realign) => {
                self.finish_burning();
                self.start_cadence();
            }
            Some(Command::ToggleRecording) => self.toggle_recording(),
            Some(Command::Step) => {
                self.finish_burning();
                let entry = self.advance(self.dashboard.fps().period());
                self.present(entry);
            }
            None => {}
        }
        if self.burning.is_some() {
            // A spiral's frames take seconds, and a key should not wait for one.
            if self.dashboard.focused_work() == 0 { self.finish_burning() } else { self.present(None) }
        }
    }

    /// Takes replies, and nothing else, until the terminal answers `CSI c`.
    pub(super) fn await_attributes(&mut self, deadline: Nanos) {
        while self.ending != Some(Ending::HungUp) && self.clock.now() < deadline {
            self.send(&[]);
            match self.messages.recv_timeout(self.clock.until(deadline.min(self.clock.now() + 10 * MILLISECOND))) {
                Ok(Message::Bytes(at, bytes)) => {
                    for received in self.decoder.feed(&bytes, at) {
                        match received {
                            Received::Attributes => return,
                            Received::Reply(_) => self.handle(received, at),
                            Received::Key(_) | Received::Control(_) => {}
                        }
                    }
                }
                Ok(Message::Signal(Signal::End)) => self.end(Ending::Signalled),
                Ok(Message::HungUp) => self.end(Ending::HungUp),
                _ => {}
            }
        }
    }

    /// The time away becomes one long frame, like a breakpoint.
    fn suspend(&mut self) {
        self.release_terminal();
        if !(terminal::has_job_control() && terminal::stop_job().is_ok()) {
            self.send(b"tickscope is suspended; press Enter to go on\n");
            while self.ending.is_none() {
                match self.messages.recv() {
                    Ok(Message::Bytes(..) | Message::Signal(Signal::Continue)) => break,
                    Ok(Message::Signal(Signal::End)) => self.end(Ending::Signalled),
                    Ok(Message::Signal(_)) => {}
                    Ok(Message::HungUp) | Err(_) => self.end(Ending::HungUp),
                }
            }
        }
        self.resume();
    }

    fn resume(&mut self) {
        if self.ending.is_none() && self.terminal.enter().is_err() {
            self.end(Ending::HungUp);
        }
        self.repaint();
    }

    fn repaint(&mut self) {
        let size = Terminal::size();
        (self.screen, self.painter) = (Screen::new(size), Painter::new(size));
    }
}
