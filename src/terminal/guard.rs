//! Owns the tty, and gives it back however the program ends.
//!
//! Not ratatui's `Terminal`: its teardown prints on failure, which panics on a dead tty.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Write},
    os::unix::fs::OpenOptionsExt,
    panic,
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::layout::Size;
use rustix::fs::OFlags;

/// The alternate screen, no cursor, and no wrapping, so that the last cell can be written.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &[u8] = b"\x1b[?2026l\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
const LARGEST: Size = Size::new(1000, 500);

/// Panic messages wait here, since the alternate screen would take them with it.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Terminal {
    /// Never blocks, so that a stalled link cannot hold up a signal.
    output: File,
    unsent: Vec<u8>,
    entered: bool,
}

impl Terminal {
    /// Opens the tty itself, since stdin may carry a trace. `deliver` gets what it sends, and `None` once it is gone.
    pub fn open(deliver: impl Fn(Option<&[u8]>) + Send + 'static) -> io::Result<Self> {
        let output = File::options().write(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open("/dev/tty")?;
        let mut input = File::open("/dev/tty")?;
        let mut terminal = Self { output, unsent: Vec::new(), entered: false };
        panic::set_hook(Box::new(|info| PANICS.lock().unwrap_or_else(PoisonError::into_inner).push(info.to_string())));
        terminal.enter()?;

        // Not crossterm's reader: it hides cursor reports, and spins once the tty is gone.
        thread::Builder::new().name("tty".into()).spawn(move || {
            let mut buffer = [0; 4096];
            loop {
                match input.read(&mut buffer) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return deliver(None),
                    Ok(count) => deliver(Some(&buffer[..count])),
                }
            }
        })?;
        Ok(terminal)
    }

    pub fn enter(&mut self) -> io::Result<()> {
        // A shell may have reset the mode while the process was stopped, and crossterm would not know.
        disable_raw_mode()?;
        enable_raw_mode()?;
        self.entered = true;
        self.send(ENTER)
    }

    /// Errors are ignored: there may be no terminal left to restore.
    pub fn leave(&mut self) {
        if std::mem::take(&mut self.entered) {
            self.unsent.extend(LEAVE);
            for _ in 0..10 {
                if self.send(&[]).is_err() || self.is_drained() {
                    break;
                }
                thread::sleep(Duration::from_millis(10));
            }
            disable_raw_mode().ok();
        }
    }

    /// Sends as much as the tty takes, in one write, and keeps the rest for the next call.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unsent.extend(bytes);
        if !self.unsent.is_empty() {
            match self.output.write(&self.unsent) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn is_drained(&self) -> bool {
        self.unsent.is_empty()
    }

    /// A serial line or a bare pty reports no size; 80x24 is the custom there.
    pub fn size() -> Size {
        match crossterm::terminal::size() {
            Ok((width @ 1.., height @ 1..)) => Size::new(width.min(LARGEST.width), height.min(LARGEST.height)),
            _ => Size::new(80, 24),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.leave();
        if !thread::panicking() {
            drop(panic::take_hook());
        }
        for message in PANICS.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            writeln!(io::stderr(), "tickscope {message}").ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use pty_process::blocking::{Command, open};

    use super::*;

    #[test]
    #[ignore = "the next test runs it in a pty"]
    fn panics_on_the_alternate_screen() {
        let _terminal = Terminal::open(|_| {}).unwrap();
        panic!("the message");
    }

    #[test]
    fn a_panic_restores_the_terminal_before_its_message_shows() {
        let (mut pty, pts) = open().unwrap();
        let arguments = ["--ignored", "--nocapture", "panics_on_the_alternate_screen"];
        let mut child = Command::new(std::env::current_exe().unwrap()).args(arguments).spawn(pts).unwrap();
        let mut output = Vec::new();
        pty.read_to_end(&mut output).ok();
        assert!(!child.wait().unwrap().success());
        let output = String::from_utf8(output).unwrap();
        assert!(output.find("\x1b[?1049l").unwrap() < output.find("the message").unwrap());
        assert!(rustix::termios::tcgetattr(&pty).unwrap().local_modes.contains(rustix::termios::LocalModes::ICANON));
    }
}
