//! What it takes to recognize a display's refresh rate from the times of its frames.

use crate::timestep::{Nanos, Rate};

/// From the lowest up. Frames that fit a rate also fit its multiples, so the first that fits is the likeliest.
pub fn common_rates() -> impl Iterator<Item = Rate> {
    [60, 72, 75, 90, 100, 120, 144, 165, 240, 360].into_iter().map(Rate::hz)
}

/// The number of refreshes nearest to a length.
pub fn nearest_count(length: Nanos, period: Nanos) -> i64 {
    (length + period / 2) / period
}

/// How far a length is from a whole number of refreshes, of which there is at least one.
pub fn distance_from_grid(length: Nanos, period: Nanos) -> Nanos {
    (length - nearest_count(length, period).max(1) * period).abs()
}
