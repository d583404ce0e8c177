//! Signs that a column is not each frame's time, whatever it is called.

use super::{name::Meaning, series::Series};
use crate::{rank::median, trace::Unit};

/// Whether a time is about one frame at the usual value of a frame rate.
pub fn is_inverse(time: Option<f64>, rate: &Series, unit: Option<Unit>) -> bool {
    let product = time.unwrap_or(0.0) * median(rate.values()).unwrap_or(0.0);
    let is_a_second = |unit: &Unit| (0.8e9..1.25e9).contains(&(product * unit.nanos()));
    unit.map_or_else(|| Unit::ALL.iter().any(is_a_second), |unit| is_a_second(&unit))
}

/// Whether each time was worked out from a count of the frames in a second, as 16.95 ms is from 59 fps.
pub fn is_from_a_count(series: &Series, rate: &Series) -> bool {
    /// Above this, any rate is within the rounding of a whole number.
    const FASTEST: f64 = 300.0;
    const ROUNDING: f64 = 1e-3;
    let products = || series.cells.iter().zip(&rate.cells).filter_map(|(time, rate)| Some((*time)? * (*rate)?));
    let is_a_second = |unit: &Unit| products().all(|product| (product * unit.nanos() / 1e9 - 1.0).abs() < ROUNDING);
    rate.is_whole()
        && rate.values().all(|rate| rate < FASTEST)
        && rate.steps().any(|step| (step.abs() - 1.0).abs() < f64::EPSILON)
        && products().next().is_some()
        && Unit::ALL.iter().any(is_a_second)
}

/// Whether another column shows frames that vary, while this one never changes.
pub fn is_belied_by(constant: &Series, other: &Series) -> bool {
    /// Less than this may be rounding.
    const VARIATION: f64 = 1.1;
    let usual = median(other.values()).unwrap_or(0.0);
    let varies = other.values().any(|value| value > 0.0 && value.max(usual) > VARIATION * value.min(usual));
    let size = constant.values().next().unwrap_or(0.0);
    // They may be in different units.
    let is_as_long = [1e-6, 1e-3, 1.0, 1e3, 1e6].iter().any(|scale| (0.8..1.25).contains(&(scale * usual / size)));
    let is_about_frames = match other.name.meaning {
        Meaning::Rate => true,
        Meaning::Time | Meaning::SomeTime | Meaning::Nothing => is_as_long && !other.rises(),
        _ => false,
    };
    varies && is_about_frames
}

/// Whether the columns have no names and are much of a size, as when a list was wrapped to fill its lines.
pub fn are_one_list(columns: &[&Series]) -> bool {
    const FEWEST: usize = 4;
    let sizes = || columns.iter().filter_map(|series| median(series.values()));
    let usual = median(sizes()).unwrap_or(0.0);
    let alike = sizes().filter(|size| (0.8..1.25).contains(&(size / usual))).count();
    columns.len() >= FEWEST && columns.iter().all(|it| it.name.text.is_empty()) && 4 * alike >= 3 * columns.len()
}
