//! The tty: entering and leaving it, reading keys and replies, and sending no more than the link can carry.

mod environment;
mod guard;
mod input;
mod link;
mod screen;
mod signals;

pub use environment::{has_job_control, route};
pub use guard::Terminal;
pub use input::{Decoder, Received};
pub use link::Link;
pub use screen::Screen;
pub use signals::{Signal, stop_job, watch_signals};
