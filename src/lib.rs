//! A terminal visualizer and timing profiler for fixed-timestep game loops.
//!
//! [`timestep`] is the accumulator on its own, usable in any Rust game. Everything else serves the `tickscope`
//! command, which [`cli`] runs.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "times, counts and screen positions convert all the time, and their ranges are limited on input"
)]
#![cfg_attr(not(unix), allow(dead_code, unused_imports, reason = "only the analysis commands run there"))]

mod analysis;
pub mod cli;
mod dashboard;
#[cfg(unix)]
mod live;
mod report;
mod scene;
#[cfg(unix)]
mod terminal;
pub mod timestep;
mod trace;

#[cfg(test)]
mod testing;
