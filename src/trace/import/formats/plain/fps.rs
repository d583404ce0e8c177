//! Tells bare numbers that are milliseconds from those that are frames a second.

use std::ops::{Range, RangeInclusive};

use super::series::Series;

/// Games run at these rates far more often than their frames take this many milliseconds.
const USUAL_FPS: RangeInclusive<f64> = 18.0..=2000.0;
/// A game that struggles runs at these, but they are also the milliseconds of one that runs well.
const LOW_FPS: Range<f64> = 2.0..18.0;
/// Whole numbers of this size are more like counts of frames than like the milliseconds of a common display.
const LOW_WHOLE_FPS: Range<f64> = 12.0..16.0;

/// A frame rate that games keep to, and how closely the milliseconds of such a game match it, as shares of a frame.
struct Pace {
    fps: f64,
    jitter: f64,
    drift: f64,
}

impl Pace {
    /// Under vsync the frames average out to the refresh.
    const fn of_display(fps: f64) -> Self {
        Self { fps, jitter: 0.1, drift: 0.01 }
    }

    /// A limiter that sleeps is less exact.
    const fn of_limiter(fps: f64) -> Self {
        Self { fps, jitter: 0.1, drift: 0.021 }
    }

    /// Whether most values are near the milliseconds of its frame, and average out to them.
    fn fits(&self, values: &[f64]) -> bool {
        let errors = values.iter().map(|value| value * self.fps / 1e3 - 1.0);
        let near: Vec<f64> = errors.filter(|error| error.abs() < self.jitter).collect();
        let mean = near.iter().sum::<f64>() / near.len() as f64;
        4 * near.len() >= 3 * values.len() && mean.abs() <= self.drift
    }
}

/// The milliseconds of these are no usual rate. Those of 50 fps are, so they must be steadier than a game at 20 fps.
const SLOW_PACES: [Pace; 4] = [
    Pace { jitter: 0.025, ..Pace::of_limiter(50.0) },
    Pace::of_limiter(30.0),
    Pace::of_limiter(24.0),
    Pace::of_limiter(15.0),
];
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
        if USUAL_FPS.contains(&median) {
            let is_limited = SLOW_PACES.iter().any(|pace| pace.fits(&values));
            return if is_limited { Self::Times } else { Self::Rates };
        }
        if !LOW_FPS.contains(&median) {
            return Self::Times;
        }
        if LOW_WHOLE_FPS.contains(&median) && series.is_whole() {
            return Self::Rates;
        }

        // A hitch is a spike among times, and a dip among rates.
        let spikes = count_isolated(&values, |value| value > 2.0 * median);
        let dips = count_isolated(&values, |value| value > 0.0 && value < median / 2.0);
        let is_in_step_with_a_display = REFRESH_RATES.iter().any(|&rate| Pace::of_display(rate).fits(&values));
        if spikes > dips || (is_in_step_with_a_display && dips == spikes) {
            Self::Times
        } else if dips > 1 && spikes == 0 && !is_in_step_with_a_display {
            Self::Rates
        } else {
            Self::Either
        }
    }
}

/// How many values are unusual between two that are not. A menu or a loading screen lasts longer.
fn count_isolated(values: &[f64], is_unusual: impl Fn(f64) -> bool) -> usize {
    values.windows(3).filter(|three| !is_unusual(three[0]) && is_unusual(three[1]) && !is_unusual(three[2])).count()
}
