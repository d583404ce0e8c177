//! Exact order statistics of a few thousand values. A whole trace goes into a `Distribution`.

use std::cmp::Ordering;

/// The value at a quantile in 0..=1, by nearest rank: the lower of two that are as near. NaN is left out.
pub fn quantile<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>, quantile: f64) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().filter(|value| value.partial_cmp(value).is_some()).collect();
    let rank = (values.len().checked_sub(1)? as f64 * quantile - 0.5).ceil() as usize;
    Some(*values.select_nth_unstable_by(rank, |a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal)).1)
}

pub fn median<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>) -> Option<T> {
    quantile(values, 0.5)
}
