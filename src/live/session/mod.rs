//! The run loop: wait for the next deadline or message, run a frame, paint it.

mod frame;
mod handover;
mod messages;
mod recording;
#[cfg(test)]
mod tests;

use std::{
    io,
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use self::{frame::Query, messages::Message};
use super::{
    Clock, Ending, Follower, Options, Outcome,
    meter::Meter,
    pacer::Pacer,
    recorder::{Recorder, Recording},
    unacked::{PendingFrame, UnackedFrames},
};
use crate::{
    dashboard::{Dashboard, Painter},
    terminal::{self, Decoder, Device, Incoming, Link, Screen, Signal, Terminal, platform::Console},
    timestep::{MILLISECOND, Nanos},
};

/// How long the first query may go unanswered before the run starts without acknowledgements.
const FIRST_REPLY_WAIT: Nanos = 700 * MILLISECOND;
/// The longest sleep, which bounds how late a time-out is noticed.
const LONGEST_WAIT: Nanos = 50 * MILLISECOND;
/// A signal allows one second in all.
const HURRIED_EXIT: Duration = Duration::from_millis(900);

/// A frame whose tick work is being spent for real.
struct Burning {
    frame: PendingFrame,
    until: Nanos,
}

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
    unacked: UnackedFrames,
    recorder: Option<Rc<Recorder>>,
    recordings: Vec<Recording>,
    /// When the latest frame started; none if the time since does not count, as after a pause.
    frame_start: Option<Nanos>,
    burning: Option<Burning>,
    /// Whether the frame that is due has had to wait for the link.
    was_held: bool,
    /// When to paint over whatever a piped game has printed.
    overpaint_at: Option<Nanos>,
    follow_error: Option<String>,
    replay_next: Option<PathBuf>,
    ending: Option<Ending>,
}

/// Runs the dashboard on the user's terminal until it ends.
pub fn run(dashboard: &mut Dashboard, options: Options) -> io::Result<Outcome> {
    run_on(Box::new(Console::open()?), dashboard, options)
}

fn run_on(device: Box<dyn Device>, dashboard: &mut Dashboard, options: Options) -> io::Result<Outcome> {
    let clock = Clock(Instant::now());
    let (sender, messages) = mpsc::channel();
    let listener = move |incoming| _ = sender.send(Message { at: clock.now(), incoming });
    let terminal = Terminal::new(device, Box::new(listener))?;
    let size = terminal.size();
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
        unacked: UnackedFrames::default(),
        recorder: None,
        recordings: Vec::new(),
        frame_start: None,
        burning: None,
        was_held: false,
        overpaint_at: None,
        follow_error: None,
        replay_next: None,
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
            self.unacked.expire(now, self.link.answers());
            self.expire_partial_input(now);
            if now >= end && (self.pacer.deadline() > end || self.was_held || self.burning.is_some()) {
                self.end(Ending::Asked);
            } else {
                let wake = self.make_progress(now).min(end).min(now + LONGEST_WAIT);
                if self.was_held || self.dashboard.is_paused() {
                    self.wait_for_message(wake);
                } else {
                    self.sleep_until(wake);
                }
            }
        }
        Ok(())
    }

    fn start_cadence(&mut self) -> Nanos {
        let now = self.clock.now();
        self.pacer = Pacer::new(self.dashboard.fps(), now);
        self.frame_start = Some(now);
        now
    }

    /// Asks once before the first paint, which on a thin link takes long enough to pass for silence.
    fn greet(&mut self) {
        self.write_frame(&[], Query::Always);
        while self.ending.is_none() && !self.link.answers() && self.clock.now() < FIRST_REPLY_WAIT {
            self.wait_for_message(FIRST_REPLY_WAIT);
        }
    }

    /// Does what is due, and returns when there will be more to do.
    fn make_progress(&mut self, now: Nanos) -> Nanos {
        if let Some(burning) = &self.burning {
            if now >= burning.until {
                self.finish_burning();
            } else if self.screen.is_behind() && self.link.is_idle() {
                // What a key changed may take several writes, and the next frame can be seconds away.
                self.write_frame(&[], Query::IfChanged);
            }
            return now;
        }
        let mut wake = self.pacer.deadline();
        if now >= wake {
            let Some(until) = self.held_until(now) else {
                self.run_frame(now);
                return now;
            };
            self.was_held = true;
            wake = until;
        }
        if self.dashboard.work() { now } else { wake }
    }

    /// If the terminal or the link cannot take a frame now, when to try again.
    fn held_until(&mut self, now: Nanos) -> Option<Nanos> {
        self.flush();
        if self.link.wants_bare_query(now) {
            self.write_frame(&[], Query::Always);
        }
        if self.terminal.is_drained() {
            self.link.blocked_until(now, self.options.pace_by_ack)
        } else {
            Some(now + MILLISECOND)
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        if self.terminal.send(bytes).is_err() {
            self.end(Ending::HungUp);
        }
    }

    fn flush(&mut self) {
        self.send(&[]);
    }

    fn end(&mut self, ending: Ending) {
        self.ending = self.ending.max(Some(ending));
    }

    fn finish(mut self) -> Outcome {
        let hurry = Instant::now() + HURRIED_EXIT;
        self.release_terminal();
        self.recorder = None;
        let deadline = (self.ending != Some(Ending::Asked)).then_some(hurry);
        // A user who has quit can wait for a slow disk, but can still give up on it.
        let messages = &self.messages;
        let is_signalled =
            || messages.try_iter().any(|message| matches!(message.incoming, Incoming::Signal(Signal::End)));
        let gives_up = || deadline.map_or_else(is_signalled, |deadline| Instant::now() > deadline);
        Outcome {
            ending: self.ending.unwrap_or(Ending::Asked),
            caveat: self.meter.caveat(),
            acks: self.meter.acks,
            recordings: self.recordings.into_iter().map(|recording| recording.finish(gives_up)).collect(),
            follow_error: self.follow_error,
            followed_file: self.options.follower.as_ref().and_then(Follower::file),
            pipe_is_open: self.options.follower.as_ref().is_some_and(Follower::holds_a_pipe),
            replay_next: self.replay_next,
        }
    }
}
