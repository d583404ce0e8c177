//! The dashboard: its state, the keys that change it, and the panels that show it. It reads no clock and no tty.
//!
//! Imports go one way. From the bottom: `theme`, `keys` and `canvas`; `surface` and `simulation`; `sweep`, `painter`
//! and `profile`; the two sources of frames, `live` and `replay`; the `model` that screens share; `panels`; `popups`;
//! `screens`; `app`.

mod app;
mod canvas;
mod command;
mod keys;
mod live;
mod measures;
mod model;
mod painter;
mod panels;
mod popups;
mod profile;
mod replay;
mod scenarios;
mod screens;
mod simulation;
mod surface;
mod sweep;
mod text_field;
mod theme;
mod view;

pub use app::{Dashboard, Opening};
pub use command::{Command, Connection, Limit};
pub use live::Load;
pub use painter::{Damage, Painter};
pub use replay::Playback;
pub use theme::{Glyphs, Theme};

#[cfg(test)]
mod tests;
