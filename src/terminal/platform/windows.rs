//! Windows 10 and later: the console in its VT mode, through termina.

use std::{
    fs::File,
    io::{self, Write},
    os::windows::{io::AsHandle, process::CommandExt},
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use ratatui::layout::Size;
use signal_hook::consts::SIGBREAK;
use termina::{Event, EventReader, PlatformTerminal, Terminal};

use crate::terminal::device::{Device, Incoming, Listener, Signal};

/// How soon the reader notices Ctrl-Break, or that the run is over.
const POLL: Duration = Duration::from_millis(20);
/// A process creation flag. With no console of ours, the process outlives Ctrl-C and the closing of the window.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub struct Console {
    terminal: PlatformTerminal,
    is_closed: Arc<AtomicBool>,
    reader: Option<JoinHandle<()>>,
}

impl Console {
    /// Opens the console itself where stdin carries a trace.
    pub fn open() -> io::Result<Self> {
        Ok(Self { terminal: PlatformTerminal::new()?, is_closed: Arc::default(), reader: None })
    }
}

impl Device for Console {
    fn listen(&mut self, listener: Listener) -> io::Result<()> {
        let events = self.terminal.event_reader();
        let is_closed = Arc::clone(&self.is_closed);
        let got_break = Arc::default();
        signal_hook::flag::register(SIGBREAK, Arc::clone(&got_break))?;
        let read = move || {
            if read_console(&events, &is_closed, &got_break, &listener).is_err() {
                listener(Incoming::HungUp);
            }
        };
        self.reader = Some(thread::Builder::new().name("console".into()).spawn(read)?);
        Ok(())
    }

    fn enter_raw_mode(&mut self) -> io::Result<()> {
        self.terminal.enter_raw_mode()
    }

    fn leave_raw_mode(&mut self) -> io::Result<()> {
        self.terminal.enter_cooked_mode()
    }

    /// A console has no write that does not block.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.terminal.write_all(bytes)?;
        self.terminal.flush()?;
        Ok(bytes.len())
    }

    fn size(&self) -> io::Result<Size> {
        self.terminal.get_dimensions().map(|size| Size::new(size.cols, size.rows))
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        if let Some(reader) = self.reader.take() {
            reader.join().ok();
        }
    }
}

fn read_console(
    events: &EventReader,
    is_closed: &AtomicBool,
    got_break: &AtomicBool,
    listener: &Listener,
) -> io::Result<()> {
    while !is_closed.load(Ordering::Relaxed) {
        if got_break.swap(false, Ordering::Relaxed) {
            listener(Incoming::Signal(Signal::End));
        }
        if events.poll(Some(POLL), |_| true)? {
            listener(match events.read(|_| true)? {
                Event::WindowResized(_) => Incoming::Signal(Signal::Resize),
                event => Incoming::Parsed(event),
            });
        }
    }
    Ok(())
}

/// Until Windows Terminal 1.22 the pseudo console answered queries itself, and a program cannot tell which it has.
#[expect(clippy::unnecessary_wraps, reason = "every platform has the same interface")]
pub fn hidden_multiplexer() -> Option<&'static str> {
    Some("ConPTY before Windows Terminal 1.22")
}

/// Windows has no job control.
pub fn stop_job() -> bool {
    false
}

/// Once dropped, leaves a process that discards all that comes down the pipe.
///
/// Without one, the game's next write would fail, which many languages treat as fatal.
pub struct PipeKeeper {
    discarder: Command,
}

impl PipeKeeper {
    pub fn start(pipe: &File) -> io::Result<Option<Self>> {
        let mut discarder = Command::new("more.com");
        discarder.stdin(pipe.try_clone()?).stdout(Stdio::null()).stderr(Stdio::null());
        discarder.creation_flags(CREATE_NO_WINDOW);
        Ok(Some(Self { discarder }))
    }
}

impl Drop for PipeKeeper {
    fn drop(&mut self) {
        self.discarder.spawn().ok();
    }
}

/// Standard input as a file of its own, with no buffer.
pub fn standard_input() -> io::Result<File> {
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}
