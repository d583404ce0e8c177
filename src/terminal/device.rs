//! What the dashboard needs of a terminal, on any operating system.

use std::io;

use ratatui::layout::Size;

/// Something that came from the terminal or the operating system.
#[derive(Debug)]
pub enum Incoming {
    #[cfg_attr(all(windows, not(test)), expect(dead_code, reason = "the console's reader parses its input"))]
    Bytes(Vec<u8>),
    #[cfg_attr(unix, expect(dead_code, reason = "a tty gives bytes"))]
    Parsed(termina::Event),
    Signal(Signal),
    HungUp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows has no job control"))]
pub enum Signal {
    End,
    Suspend,
    Continue,
    Resize,
}

/// Takes what comes in, on the thread that read it.
pub type Listener = Box<dyn Fn(Incoming) + Send>;

pub trait Device {
    /// Sends everything that comes in to `listener`, until the device is dropped.
    fn listen(&mut self, listener: Listener) -> io::Result<()>;

    fn enter_raw_mode(&mut self) -> io::Result<()>;

    fn leave_raw_mode(&mut self) -> io::Result<()>;

    /// Writes what the terminal takes now, and returns how many bytes that was.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize>;

    fn size(&self) -> io::Result<Size>;
}
