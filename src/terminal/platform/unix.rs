//! Linux, macOS and the BSDs: the tty, signals and job control.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, PipeWriter, Read, Write},
    os::{
        fd::AsFd,
        unix::{
            fs::{FileTypeExt, OpenOptionsExt},
            process::CommandExt,
        },
    },
    process::{Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::layout::Size;
use rustix::{fs::OFlags, process};
use signal_hook::{
    consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ},
    iterator::Signals,
    low_level::emulate_default_handler,
};

use crate::terminal::device::{Device, Incoming, Listener, Signal};

/// A thread that is blocked on the tty cannot be stopped. So the readers start once, and serve each run in turn.
static READERS: Mutex<Readers> = Mutex::new(Readers { have_started: false, listener: None });

struct Readers {
    have_started: bool,
    listener: Option<Listener>,
}

fn readers() -> MutexGuard<'static, Readers> {
    READERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns whether anyone was listening.
fn deliver(incoming: Incoming) -> bool {
    readers().listener.as_ref().map(|listener| listener(incoming)).is_some()
}

pub struct Console {
    /// Never blocks, so that a stalled link cannot hold up a signal.
    output: File,
}

impl Console {
    /// Opens the tty itself, since stdin may carry a trace.
    pub fn open() -> io::Result<Self> {
        let output = File::options().write(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open("/dev/tty")?;
        Ok(Self { output })
    }
}

impl Device for Console {
    fn listen(&mut self, listener: Listener) -> io::Result<()> {
        let mut readers = readers();
        readers.listener = Some(listener);
        if !readers.have_started {
            let tty = File::open("/dev/tty")?;
            let signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ])?;
            thread::Builder::new().name("tty".into()).spawn(move || read_tty(tty))?;
            thread::Builder::new().name("signals".into()).spawn(move || read_signals(signals))?;
            readers.have_started = true;
        }
        Ok(())
    }

    fn enter_raw_mode(&mut self) -> io::Result<()> {
        // A shell may have reset the mode while the process was stopped, and crossterm would not know.
        disable_raw_mode()?;
        enable_raw_mode()
    }

    fn leave_raw_mode(&mut self) -> io::Result<()> {
        disable_raw_mode()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.output.write(bytes) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
            result => result,
        }
    }

    fn size(&self) -> io::Result<Size> {
        crossterm::terminal::size().map(Size::from)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        readers().listener = None;
    }
}

// Not crossterm's reader: it hides cursor reports, and spins once the tty is gone.
fn read_tty(mut tty: File) {
    let mut buffer = [0; 4096];
    loop {
        match tty.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => break,
            Ok(count) => _ = deliver(Incoming::Bytes(buffer[..count].to_vec())),
        }
    }
    deliver(Incoming::HungUp);
}

fn read_signals(mut signals: Signals) {
    for number in signals.forever() {
        let signal = match number {
            SIGTSTP => Signal::Suspend,
            SIGCONT => Signal::Continue,
            SIGWINCH => Signal::Resize,
            // Caught only so that a file size limit is a write error, not a kill.
            SIGXFSZ => continue,
            _ => Signal::End,
        };
        // Between runs a signal acts as usual. But SIGHUP can trail the hang-up that has just ended a run.
        if !deliver(Incoming::Signal(signal)) && number != SIGHUP {
            emulate_default_handler(number).ok();
        }
    }
}

pub fn hidden_multiplexer() -> Option<&'static str> {
    ancestors().any(|name| name == "mosh-server").then_some("mosh")
}

/// The names of the parent processes, where there is a `/proc`.
fn ancestors() -> impl Iterator<Item = String> {
    let name_and_parent = |pid: &str| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let field = |name| Some(status.lines().find_map(|line| line.strip_prefix(name))?.trim().to_owned());
        Some((field("Name:")?, field("PPid:")?))
    };
    let parent = process::getppid().and_then(|pid| name_and_parent(&pid.as_raw_nonzero().to_string()));
    std::iter::successors(parent, move |(_, parent)| name_and_parent(parent)).map(|(name, _)| name)
}

/// Stops the whole job until `fg`, as Ctrl-Z does outside raw mode. A shell waits for every process of a pipeline.
///
/// Returns false at once if no shell is there to say `fg`, as under `ssh -t host tickscope`.
pub fn stop_job() -> bool {
    let has_job_control = process::getsid(None).is_ok_and(|session| session != process::getpgrp());
    has_job_control && process::kill_current_process_group(process::Signal::STOP).is_ok()
}

/// A second reader of a pipe, which waits until this is dropped or tickscope dies, and then discards all that comes.
///
/// Without one, the game's next write would kill it with SIGPIPE.
pub struct PipeKeeper {
    _lifeline: PipeWriter,
}

impl PipeKeeper {
    /// Returns none for a file or a device, which no writer depends on.
    pub fn start(pipe: &File) -> io::Result<Option<Self>> {
        let kind = pipe.metadata()?.file_type();
        if !kind.is_fifo() && !kind.is_socket() {
            return Ok(None);
        }
        let (waits_on, lifeline) = io::pipe()?;
        // The game's pipe takes stdin, so the lifeline comes in as stdout. Its own group keeps Ctrl-C away from it.
        let mut keeper = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP; read -r _ <&1; command -p cat >/dev/null"])
            .stdin(pipe.try_clone()?)
            .stdout(waits_on)
            .stderr(Stdio::null())
            .current_dir("/")
            .process_group(0)
            .spawn()?;
        thread::Builder::new().name("pipe keeper".into()).spawn(move || keeper.wait())?;
        Ok(Some(Self { _lifeline: lifeline }))
    }
}

/// Standard input as a file of its own, with no buffer.
pub fn standard_input() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
