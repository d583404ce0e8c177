//! The terminal: taking it over and giving it back, reading keys and replies, and sending no more than the link can
//! carry. Everything that differs between operating systems is in [`platform`].

mod device;
mod grid;
mod guard;
mod input;
mod link;
mod pen;
pub mod platform;
mod route;
mod screen;

#[cfg(test)]
pub use device::Listener;
pub use device::{Device, Incoming, Signal};
pub use grid::{Glyph, Grid};
pub use guard::Terminal;
pub use input::{Decoder, Input};
pub use link::{Link, Tag};
pub use route::route;
pub use screen::Screen;
