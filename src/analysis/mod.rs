//! Runs policies over frames and measures what they do. Nothing here steps a physics world.

pub mod comparison;
mod distribution;
pub mod findings;
pub mod fit;
mod frame_stats;
pub mod gate;
pub mod histograms;
pub mod mistakes;
mod summary;
mod tally;
pub mod tune;
pub mod words;

pub use distribution::{Bulk, Dist, Distribution, Record};
pub use fit::plan;
pub use frame_stats::FrameStats;
pub use summary::{Analysis, LaneSummary, TerminalStats};
pub use tally::Tally;

use crate::timestep::Nanos;

pub fn millis(nanos: Nanos) -> f64 {
    nanos as f64 / 1e6
}

#[cfg(test)]
mod tests;
