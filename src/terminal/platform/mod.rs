//! All that differs between operating systems. Each file offers the same things:
//!
//! - `Console`, the user's terminal as a [`Device`](super::Device).
//! - `hidden_multiplexer`, which names a program that answers for the terminal and sets no variable to say so.
//! - `stop_job`, for Ctrl-Z.
//! - `PipeKeeper`, which keeps a game's pipe drained once tickscope has stopped reading it.
//! - `standard_input`, as a file that a `PipeKeeper` can share.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Console, PipeKeeper, hidden_multiplexer, standard_input, stop_job};
#[cfg(windows)]
pub use windows::{Console, PipeKeeper, hidden_multiplexer, standard_input, stop_job};
