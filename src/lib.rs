//! A terminal visualizer and timing profiler for fixed-timestep game loops.
//!
//! Two modules are for Rust games: [`timestep`] is the accumulator on its own, and [`record`] writes a trace of any
//! loop. Everything else serves the `tickscope` command, which the default feature `cli` builds. With
//! `default-features = false` the crate has no dependencies.

#![expect(clippy::inline_always, reason = "some code runs for every cell of a file or frame of a lane")]
#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "times, counts and screen positions convert all the time, and their ranges are limited on input"
)]

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod dashboard;
#[cfg(feature = "cli")]
mod engines;
#[cfg(feature = "cli")]
mod lanes;
#[cfg(feature = "cli")]
mod live;
#[cfg(feature = "cli")]
mod rank;
pub mod record;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod scene;
#[cfg(feature = "cli")]
mod terminal;
pub mod timestep;
#[cfg(feature = "cli")]
mod trace;

#[cfg(all(test, feature = "cli"))]
mod testing;
