//! The run loop: wait for the next deadline or message, run a frame, paint it.

mod frame;
mod messages;
mod recording;

use std::{
    io,
    rc::Rc,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use self::messages::Message;
use super::{
    Clock, Ending, Options, Outcome,
    ledger::{Entry, Ledger},
    meter::Meter,
    pacer::Pacer,
    recorder::{Recorder, Recording},
};
use crate::{
    dashboard::{Dashboard, Painter},
    terminal::{self, Decoder, Link, Screen, Terminal},
    timestep::{MILLISECOND, Nanos, SECOND},
};

/// How long the first query may go unanswered before the run starts without acknowledgements.
const FIRST_REPLY_WAIT: Nanos = 700 * MILLISECOND;
/// The longest sleep, which bounds how late a time-out is noticed.
const LONGEST_WAIT: Nanos = 50 * MILLISECOND;
/// A signal allows one second in all.
const HURRIED_EXIT: Duration = Duration::from_millis(900);

struct Session<'a> {
    dashboard: &'a mut Dashboard,
    options: Options,
    clock: Clock,
    messages: Receiver<Message>,
    terminal: Terminal,
    decoder: Decoder,
    link: Link,
    screen: Screen,
    painter: Painter,
    pacer: Pacer,
    meter: Meter,
    ledger: Ledger,
    recorder: Option<Rc<Recorder>>,
    recordings: Vec<Recording>,
    /// When the latest frame started; none if the time since does not count, as after a pause.
    frame_start: Option<Nanos>,
    /// A frame whose tick work is being spent for real, and when that ends.
    burning: Option<(Nanos, Entry)>,
    was_held: bool,
    follow_error: Option<String>,
    ending: Option<Ending>,
}

pub fn run(dashboard: &mut Dashboard, options: Options) -> io::Result<Outcome> {
    let clock = Clock(Instant::now());
    let (sender, messages) = mpsc::channel();
    let signals = sender.clone();
    terminal::watch_signals(move |signal| drop(signals.send(Message::Signal(signal))))?;
    // Stamped on the reading thread, so that a busy frame does not lengthen a round trip.
    let stamp =
        move |bytes: Option<&[u8]>| bytes.map_or(Message::HungUp, |bytes| Message::Bytes(clock.now(), bytes.to_vec()));
    let terminal = Terminal::open(move |bytes| drop(sender.send(stamp(bytes))))?;
    let size = Terminal::size();
    let mut session = Session {
        pacer: Pacer::new(dashboard.fps(), 0),
        dashboard,
        options,
        clock,
        messages,
        terminal,
        decoder: Decoder::default(),
        link: Link::default(),
        screen: Screen::new(size),
        painter: Painter::new(size),
        meter: Meter::new(terminal::route()),
        ledger: Ledger::default(),
        recorder: None,
        recordings: Vec::new(),
        frame_start: None,
        burning: None,
        was_held: false,
        follow_error: None,
        ending: None,
    };
    // A panic, too, must not leave replies for the shell or rows unwritten.
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| session.run()));
    let outcome = session.finish();
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| outcome)
}

impl Session<'_> {
    fn run(&mut self) -> io::Result<()> {
        if let Some((path, file)) = self.options.record.take() {
            self.start_recording(path, file)?;
        }
        self.greet();
        if self.options.burn {
            // Even the first frame's ticks can take seconds.
            self.present(None);
        }
        let start = self.start_cadence();
        let end = self.options.duration.map_or(Nanos::MAX, |duration| start + duration);

        while self.ending.is_none() {
            let now = self.clock.now();
            self.ledger.expire(now, self.link.answers(), self.dashboard);
            self.expire_escape(now);
            if now >= end && (self.pacer.deadline() > end || self.was_held || self.burning.is_some()) {
                self.ending = Some(Ending::Asked);
            } else {
                let wake = self.make_progress(now).min(end).min(now + LONGEST_WAIT);
                if self.was_held { self.receive(wake) } else { self.receive_at(wake) }
            }
        }
        Ok(())
    }

    fn start_cadence(&mut self) -> Nanos {
        let now = self.clock.now();
        (self.pacer, self.frame_start) = (Pacer::new(self.dashboard.fps(), now), Some(now));
        now
    }

    /// Asks once before the first paint, which on a thin link takes long enough to pass for silence.
    fn greet(&mut self) {
        self.write_frame(&[]);
        while self.ending.is_none() && !self.link.answers() && self.clock.now() < FIRST_REPLY_WAIT {
            self.receive(FIRST_REPLY_WAIT);
        }
    }

    /// Does what is due, and returns when there will be more to do.
    fn make_progress(&mut self, now: Nanos) -> Nanos {
        if let Some((until, _)) = self.burning {
            if now >= until {
                self.finish_burning();
            } else if self.screen.is_behind() && self.link.is_idle() {
                // What a key changed may take several writes, and the next frame can be seconds away.
                self.write_frame(&[]);
            }
            return now;
        }
        let mut wake = self.pacer.deadline();
        if now >= wake {
            self.send(&[]);
            let retry = (!self.terminal.is_drained()).then_some(now + MILLISECOND);
            let Some(until) = retry.or(self.link.blocked_until(now, self.options.pace_by_ack)) else {
                self.run_frame(now);
                return now;
            };
            (self.was_held, wake) = (true, until);
        }
        if self.dashboard.work() { now } else { wake }
    }

    fn send(&mut self, bytes: &[u8]) {
        if self.terminal.send(bytes).is_err() {
            self.ending = Some(Ending::HungUp);
        }
    }

    /// Waits out the replies that are on their way, which would otherwise land in the shell, then restores.
    fn release_terminal(&mut self) {
        self.finish_burning();
        if !self.link.is_idle() && self.ending != Some(Ending::HungUp) {
            let patience = match self.ending {
                _ if !self.link.answers() && self.clock.now() > 2 * SECOND => SECOND / 10,
                Some(Ending::Interrupted | Ending::Signalled) => 3 * SECOND / 4,
                _ => (2 * self.link.last_round_trip() + 3 * SECOND / 4).min(4 * SECOND),
            };
            self.send(b"\x1b[c");
            self.await_attributes(self.clock.now() + patience);
        }
        self.link.forget();
        self.ledger.expire(Nanos::MAX, self.link.answers(), self.dashboard);
        self.terminal.leave();
    }

    fn finish(mut self) -> Outcome {
        let hurry = Instant::now() + HURRIED_EXIT;
        self.release_terminal();
        self.recorder = None;
        let deadline = (self.ending != Some(Ending::Asked)).then_some(hurry);
        // A user who has quit can wait for a slow disk, but can still give up on it.
        let messages = &self.messages;
        let is_signalled =
            || messages.try_iter().any(|message| matches!(message, Message::Signal(terminal::Signal::End)));
        let gives_up = || deadline.map_or_else(is_signalled, |deadline| Instant::now() > deadline);
        Outcome {
            ending: self.ending.unwrap_or(Ending::Asked),
            caveat: self.meter.caveat(),
            acks: self.meter.acks,
            recordings: self.recordings.into_iter().map(|recording| recording.finish(gives_up)).collect(),
            follow_error: self.follow_error,
        }
    }
}
