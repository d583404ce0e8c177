//! Tells bare numbers that are milliseconds from those that are frames a second.

use std::ops::{Range, RangeInclusive};

use super::series::Series;

/// Games run at these rates far more often than their frames take this many milliseconds.
const USUAL_FPS: RangeInclusive<f64> = 18.0..=2000.0;
/// A game that struggles runs at these, but they are also the milliseconds of one that runs well.
const LOW_FPS: Range<f64> = 2.0..18.0;
/// Whole numbers of this size are more like counts of frames than like the milliseconds of a common display.
const LOW_WHOLE_FPS: Range<f64> = 12.0..16.0;
/// Slow games are limited to these rates, whose milliseconds are no usual rate.
const SLOW_LIMITS: [f64; 3] = [30.0, 24.0, 15.0];
/// A steady 20 is the milliseconds of this limit, but also a limit itself.
const AMBIGUOUS_LIMIT: f64 = 50.0;
/// How far a steady game's frames stray from their period, as a share of it.
const JITTER: f64 = 0.1;
/// The common displays, but for 100 Hz: its 10 ms could as well be a limit of 10 fps.
const REFRESH_RATES: [f64; 8] = [60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0, 360.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Times,
    /// Times are likelier, but nothing in the numbers shows it.
    Either,
    /// Rates are at least as likely as times.
    Rates,
}

impl Likeness {
    pub fn of(series: &Series, median: f64) -> Self {
        let values: Vec<f64> = series.values().collect();
        // Of whole numbers, only a mix of 16 and 17 points to a display. A steady 7 or 11 could be anything.
        let is_under_vsync = if series.is_whole() {
            is_in_refreshes(&values, 60.0, JITTER / 2.0)
        } else {
            REFRESH_RATES.iter().any(|&rate| is_in_refreshes(&values, rate, JITTER))
        };
        // A hitch is a spike among times, and a dip among rates.
        let spikes = count_isolated(&values, |value| value > 2.0 * median);
        let dips = count_isolated(&values, |value| value > 0.0 && value < median / 2.0);
        let only_dips = dips > 1 && spikes == 0;
        if USUAL_FPS.contains(&median) {
            if is_under_vsync || SLOW_LIMITS.iter().any(|&rate| is_limited_to(&values, rate, JITTER)) {
                return if only_dips { Self::Either } else { Self::Times };
            }
            return if is_limited_to(&values, AMBIGUOUS_LIMIT, JITTER / 4.0) { Self::Either } else { Self::Rates };
        }
        if !LOW_FPS.contains(&median) {
            return Self::Times;
        }
        if LOW_WHOLE_FPS.contains(&median) && series.is_whole() {
            return Self::Rates;
        }

        if spikes > dips || (is_under_vsync && dips == spikes) {
            Self::Times
        } else if only_dips && !is_under_vsync {
            Self::Rates
        } else {
            Self::Either
        }
    }
}

/// Whether most values are the milliseconds of a frame at this rate.
fn is_limited_to(values: &[f64], rate: f64, jitter: f64) -> bool {
    /// A limiter that sleeps whole milliseconds gives 34 for 33.3.
    const DRIFT: f64 = 0.021;
    are_small(values.iter().map(|value| value * rate / 1e3 - 1.0), jitter, DRIFT)
}

/// Whether most values are the milliseconds of a whole number of refreshes, and a good many of just one.
fn is_in_refreshes(values: &[f64], rate: f64, jitter: f64) -> bool {
    /// Under vsync the frames average out to the refresh.
    const DRIFT: f64 = 0.01;
    let refreshes = values.iter().map(|value| value * rate / 1e3);
    let single = refreshes.clone().filter(|count| (count - 1.0).abs() < jitter).count();
    4 * single >= values.len() && are_small(refreshes.map(|count| count - count.round().max(1.0)), jitter, DRIFT)
}

/// Whether most errors are within `jitter`, and the mean of those is within `drift`.
fn are_small(errors: impl ExactSizeIterator<Item = f64>, jitter: f64, drift: f64) -> bool {
    let count = errors.len();
    let small: Vec<f64> = errors.filter(|error| error.abs() < jitter).collect();
    let mean = small.iter().sum::<f64>() / small.len() as f64;
    4 * small.len() >= 3 * count && mean.abs() <= drift
}

/// How many values are unusual between two that are not. A menu or a loading screen lasts longer.
fn count_isolated(values: &[f64], is_unusual: impl Fn(f64) -> bool) -> usize {
    values
        .array_windows()
        .filter(|&&[before, value, after]| !is_unusual(before) && is_unusual(value) && !is_unusual(after))
        .count()
}
