//! Runs a program in a pty, behind a simulated link whose far end is a terminal that answers queries.

use std::{
    collections::VecDeque,
    io::{Read, Write},
    process::{Child, ExitStatus},
    time::{Duration, Instant},
};

use pty_process::{
    Size,
    blocking::{Command, Pty, open},
};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, Signal, kill_process},
    termios::{LocalModes, tcgetattr},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_tickscope");
/// Generous, since a test must pass on a busy machine. Benchmarks measure how long things really take.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, Default)]
pub struct Link {
    pub round_trip: Duration,
    /// 0 for no limit.
    pub kbps: u32,
    pub is_silent: bool,
}

impl Link {
    pub fn new(round_trip_ms: u64, kbps: u32) -> Self {
        Self { round_trip: Duration::from_millis(round_trip_ms), kbps, is_silent: false }
    }
}

/// One read from the program.
pub struct Chunk {
    pub written: Instant,
    /// How old it was when it reached the terminal.
    pub age: Duration,
    pub bytes: usize,
    pub frames: usize,
}

pub struct Session {
    pub link: Link,
    pub child: Child,
    pub chunks: Vec<Chunk>,
    pty: Option<Pty>,
    is_reading: bool,
    terminal: vt100::Parser,
    tail: [u8; 6],
    link_free: Instant,
    replies: VecDeque<(Instant, String)>,
}

pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let inherited = ["TMUX", "STY", "SSH_TTY", "SSH_CONNECTION", "NO_COLOR", "LC_ALL", "LC_CTYPE"];
    inherited
        .iter()
        .fold(Command::new(program), Command::env_remove)
        .env("TERM", "xterm-256color")
        .env("LANG", "C.UTF-8")
}

impl Session {
    pub fn tickscope(arguments: &[&str], link: Link) -> Self {
        Self::start(command(BINARY).args(arguments), (80, 24), link)
    }

    pub fn start(command: Command, (columns, rows): (u16, u16), link: Link) -> Self {
        let (pty, pts) = open().unwrap();
        pty.resize(Size::new(rows, columns)).unwrap();
        Self {
            link,
            child: command.spawn(pts).unwrap(),
            chunks: Vec::new(),
            pty: Some(pty),
            is_reading: true,
            terminal: vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0),
            tail: [0; 6],
            link_free: Instant::now(),
            replies: VecDeque::new(),
        }
    }

    /// Moves bytes both ways for up to 5 ms. Returns whether the program wrote any.
    fn pump(&mut self) -> bool {
        while self.replies.front().is_some_and(|(due, _)| *due <= Instant::now()) {
            let (_, reply) = self.replies.pop_front().unwrap();
            self.press(&reply);
        }
        let next = self.replies.front().map(|(due, _)| due.saturating_duration_since(Instant::now()));
        let wait = Timespec::try_from(next.unwrap_or(Duration::MAX).min(Duration::from_millis(5))).unwrap();
        let mut watched: Vec<PollFd> =
            self.pty.iter().filter(|_| self.is_reading).map(|pty| PollFd::new(pty, PollFlags::IN)).collect();
        let mut buffer = vec![0; 1 << 16];
        let is_ready = poll(&mut watched, Some(&wait)).is_ok_and(|ready| ready > 0);
        let count = self.pty.as_mut().filter(|_| is_ready).map_or(0, |pty| pty.read(&mut buffer).unwrap_or(0));
        if count > 0 {
            self.show(&buffer[..count]);
        }
        count > 0
    }

    fn show(&mut self, bytes: &[u8]) {
        let now = Instant::now();
        let transfer = (bytes.len() as u64 * 8000).checked_div(self.link.kbps.into()).unwrap_or(0);
        self.link_free = self.link_free.max(now) + Duration::from_micros(transfer);
        let (mut frames, mut shown) = (0, 0);
        for (index, &byte) in bytes.iter().enumerate() {
            self.tail.rotate_left(1);
            self.tail[5] = byte;
            // The baseline in the benchmarks ends its frames by hiding the cursor.
            frames += usize::from(self.tail.ends_with(b"\x1b[6n") || self.tail == *b"\x1b[?25l");
            let reply = if self.tail.ends_with(b"\x1b[6n") {
                self.terminal.process(&bytes[std::mem::replace(&mut shown, index)..index]);
                let (row, column) = self.terminal.screen().cursor_position();
                format!("\x1b[{};{}R", row + 1, column + 1)
            } else if self.tail.ends_with(b"\x1b[c") {
                "\x1b[?62c".into()
            } else {
                continue;
            };
            if !self.link.is_silent {
                self.replies.push_back((self.link_free + self.link.round_trip, reply));
            }
        }
        self.terminal.process(&bytes[shown..]);
        self.chunks.push(Chunk {
            written: now,
            age: self.link_free - now + self.link.round_trip / 2,
            bytes: bytes.len(),
            frames,
        });
    }

    pub fn screen(&self) -> String {
        self.terminal.screen().contents()
    }

    pub fn press(&mut self, keys: &str) {
        if let Some(pty) = &mut self.pty {
            pty.write_all(keys.as_bytes()).ok();
        }
    }

    pub fn wait_until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}:\n{}", self.screen());
            self.pump();
        }
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |session| session.screen().contains(text));
    }

    pub fn frames(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.frames).sum()
    }

    pub fn wait_frames(&mut self, frames: usize) {
        let target = self.frames() + frames;
        self.wait_until("more frames", |session| session.frames() >= target);
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        // The emulator cannot wrap in a single row or column; the program still sees the real size.
        self.terminal.screen_mut().set_size(rows.max(2).try_into().unwrap(), columns.max(2).try_into().unwrap());
        self.pty.as_ref().unwrap().resize(Size::new(rows, columns)).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Stops reading, so that the program's writes pile up as behind a dead link.
    pub fn stall_output(&mut self) {
        self.is_reading = false;
    }

    pub fn hang_up(&mut self) {
        self.pty = None;
    }

    pub fn wait_exit(&mut self) -> ExitStatus {
        self.wait_until("the exit", |session| session.child.try_wait().unwrap().is_some());
        while self.pump() {}
        self.child.wait().unwrap()
    }

    pub fn is_on_main_screen(&self) -> bool {
        let screen = self.terminal.screen();
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || self.reports_mouse())
    }

    pub fn reports_mouse(&self) -> bool {
        self.terminal.screen().mouse_protocol_mode() != vt100::MouseProtocolMode::None
    }

    /// Whether a shell would find the terminal as it left it, with no reply on its way.
    pub fn is_restored(&self) -> bool {
        let modes = tcgetattr(self.pty.as_ref().unwrap()).unwrap().local_modes;
        let echoed_reply = self.screen().contains("^[");
        modes.contains(LocalModes::ICANON | LocalModes::ECHO)
            && self.is_on_main_screen()
            && self.replies.is_empty()
            && !echoed_reply
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
