//! Runs policies over frames and measures what they do.

pub mod comparison;
pub mod diff;
mod distribution;
pub mod findings;
pub mod fit;
mod frame_stats;
pub mod gate;
pub mod histograms;
mod lane_summary;
pub mod metrics;
pub mod mistakes;
mod pools;
mod refresh;
mod summary;
mod tally;
mod terminal_stats;
mod tick_cost;
pub mod tune;
pub mod words;
pub mod work;

pub use distribution::{Bulk, Dist, Distribution, Record};
pub use fit::plan;
pub use frame_stats::FrameStats;
pub use lane_summary::LaneSummary;
pub use summary::Analysis;
pub use tally::Tally;
pub use terminal_stats::TerminalStats;

use crate::timestep::Nanos;

pub fn millis(nanos: Nanos) -> f64 {
    nanos as f64 / 1e6
}

#[cfg(test)]
pub mod test_game;
#[cfg(test)]
mod tests;
