//! Takes over the terminal, and gives it back however the program ends.
//!
//! Not ratatui's `Terminal`: its teardown prints on failure, which panics on a dead tty.

use std::{
    io::{self, Write},
    panic,
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

use ratatui::layout::Size;

use super::device::{Device, Listener};

/// The alternate screen, no cursor, no wrapping so that the last cell can be written, and bracketed paste.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// It clears the screen first, for terminals that have no alternate one, such as GNU screen by default.
const LEAVE: &[u8] = b"\x1b[?2026l\x1b[m\x1b[H\x1b[J\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Clicks, the wheel and drags, with coordinates that work past column 223.
const MOUSE_ON: &[u8] = b"\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1002l\x1b[?1000l\x1b[?1006l";

/// Bounds the memory that a bogus size could take.
const LARGEST: Size = Size::new(1000, 500);
/// The custom on a serial line or a bare pty, which report no size.
const ASSUMED: Size = Size::new(80, 24);
/// A terminal that has stopped reading holds up the exit for a tenth of a second at most.
const LEAVE_ATTEMPTS: u32 = 10;
const LEAVE_RETRY: Duration = Duration::from_millis(10);

/// Panic messages wait here, since the alternate screen would take them with it.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Terminal {
    device: Box<dyn Device>,
    unsent: Vec<u8>,
    is_entered: bool,
    reports_mouse: bool,
}

impl Terminal {
    pub fn new(mut device: Box<dyn Device>, listener: Listener) -> io::Result<Self> {
        device.listen(listener)?;
        panic::set_hook(Box::new(|info| PANICS.lock().unwrap_or_else(PoisonError::into_inner).push(info.to_string())));
        let mut terminal = Self { device, unsent: Vec::new(), is_entered: false, reports_mouse: false };
        terminal.enter()?;
        Ok(terminal)
    }

    pub fn enter(&mut self) -> io::Result<()> {
        self.device.enter_raw_mode()?;
        self.is_entered = true;
        self.send(ENTER)
    }

    /// Errors are ignored: there may be no terminal left to restore.
    pub fn leave(&mut self) {
        if !std::mem::take(&mut self.is_entered) {
            return;
        }
        self.report_mouse(false);
        self.unsent.extend(LEAVE);
        for _ in 0..LEAVE_ATTEMPTS {
            if self.flush().is_err() || self.is_drained() {
                break;
            }
            thread::sleep(LEAVE_RETRY);
        }
        self.device.leave_raw_mode().ok();
    }

    pub fn reports_mouse(&self) -> bool {
        self.reports_mouse
    }

    /// Switches mouse reports with the next write. While they are on, the user cannot select text as usual.
    pub fn report_mouse(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.reports_mouse, is_wanted) != is_wanted {
            self.unsent.extend(if is_wanted { MOUSE_ON } else { MOUSE_OFF });
        }
    }

    /// Sends as much as the terminal takes, in one write, and keeps the rest for later.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unsent.extend(bytes);
        self.flush()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if !self.unsent.is_empty() {
            let taken = self.device.write(&self.unsent)?;
            self.unsent.drain(..taken);
        }
        Ok(())
    }

    pub fn is_drained(&self) -> bool {
        self.unsent.is_empty()
    }

    pub fn size(&self) -> Size {
        match self.device.size() {
            Ok(Size { width: width @ 1.., height: height @ 1.. }) => {
                Size::new(width.min(LARGEST.width), height.min(LARGEST.height))
            }
            _ => ASSUMED,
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
#[cfg(unix)]
mod tests {
    use std::io::Read;

    use pty_process::blocking::{Command, open};

    use super::*;
    use crate::terminal::platform::Console;

    #[test]
    #[ignore = "the next test runs it in a pty"]
    fn panics_on_the_alternate_screen() {
        let mut terminal = Terminal::new(Box::new(Console::open().unwrap()), Box::new(drop)).unwrap();
        terminal.report_mouse(true);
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
        assert!(output.find("\x1b[?1002l").unwrap() < output.find("the message").unwrap());
        assert!(output.find("\x1b[?1049l").unwrap() < output.find("the message").unwrap());
        assert!(rustix::termios::tcgetattr(&pty).unwrap().local_modes.contains(rustix::termios::LocalModes::ICANON));
    }
}
