//! Each metric, defined once. The JSON report, gates, `diff` and the comparison table all read these lists.

pub mod frames;
pub mod game_loop;
pub mod lane;
mod metric;
pub mod terminal;

pub use metric::{Better, Metric, Reading, Statistic, Unit};
