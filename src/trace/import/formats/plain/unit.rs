//! Settles the unit of a column: from `--unit`, the column's own name or cells, or a size with one sensible reading.

use std::ops::RangeInclusive;

use super::{name::Meaning, series::Series};
use crate::trace::{Unit, UnitFrom, import::table::median};

/// From 5,000 down to 2 fps, in nanoseconds. A unit that puts the median frame elsewhere is not a safe guess.
pub const LIKELY_FRAME: RangeInclusive<f64> = 2e5..=5e8;
/// A unit that a header states is believed over this wider range.
const POSSIBLE_FRAME: RangeInclusive<f64> = 4e4..=1e10;
/// Bare numbers of this size may be frames a second.
const LIKELY_FPS: RangeInclusive<f64> = 24.0..=2000.0;
/// Except near these, which are the milliseconds of 30, 24 and 15 fps, and no usual rate.
const USUAL_PERIODS: [f64; 3] = [1000.0 / 30.0, 1000.0 / 24.0, 1000.0 / 15.0];

pub fn likely_units(size: f64) -> Vec<Unit> {
    Unit::ALL.into_iter().filter(|unit| LIKELY_FRAME.contains(&(size * unit.nanos()))).collect()
}

/// The unit that the user, the cells or the name give.
pub fn stated(series: &Series, given: Option<Unit>) -> Option<(Unit, UnitFrom)> {
    let in_cells = series.notation.unit.map(|unit| (unit, UnitFrom::Cells));
    in_cells.or(given.map(|unit| (unit, UnitFrom::Flag))).or(series.name.unit.map(|unit| (unit, UnitFrom::Header)))
}

/// `is_vouched_for` says that other evidence has shown the numbers to be times.
pub fn of_frame_times(series: &Series, given: Option<Unit>, is_vouched_for: bool) -> Result<(Unit, UnitFrom), String> {
    let size = median(series.values().filter(|&value| value >= 0.0)).unwrap_or(0.0);
    if let Some((unit, from)) = stated(series, given) {
        let nanos = size * unit.nanos();
        let is_believable = POSSIBLE_FRAME.contains(&nanos) || size == 0.0;
        return if from != UnitFrom::Header || is_believable {
            Ok((unit, from))
        } else if size >= 1.0 && nanos < *POSSIBLE_FRAME.start() {
            Err(format!("the median frame would be only {size} {unit}; remove thousands separators, or pass --unit"))
        } else {
            Err(format!(
                "the median frame would be {size} {unit}, which is not plausible; pass --unit with the real one"
            ))
        };
    }
    let is_time = is_vouched_for || matches!(series.name.meaning, Meaning::FrameTime | Meaning::Time);
    match likely_units(size).as_slice() {
        [] => Err(format!("the median frame time, {size}, is not plausible in any unit; check it, or pass --unit")),
        [unit, ..] if !is_time && may_be_fps(series, size) => Err(format!(
            "the median, {size}, could be a frame time in {unit}, or fps; if these are frame times, pass --unit {unit}, \
             and if they are fps, record each frame's time instead"
        )),
        &[unit] => Ok((unit, UnitFrom::Size)),
        [one, other, ..] => Err(format!("the median frame time, {size}, could be {one} or {other}; pass --unit")),
    }
}

fn may_be_fps(series: &Series, size: f64) -> bool {
    let is_held_at = |period: &f64| {
        let near = series.values().filter(|value| (value / period - 1.0).abs() < 0.1).count();
        (size / period - 1.0).abs() <= 0.021 && 4 * near >= 3 * series.count()
    };
    LIKELY_FPS.contains(&size) && !USUAL_PERIODS.iter().any(is_held_at)
}

/// The unit of a clock that is read once a frame.
pub fn of_clock(clock: &Series, given: Option<Unit>) -> Result<(Unit, UnitFrom), String> {
    /// A step of about 1 may well be a second between samples, and not a millisecond between frames.
    const MAYBE_SECONDS: RangeInclusive<f64> = 0.2..=1.5;
    let step = clock.usual_step();
    match stated(clock, given) {
        Some((unit, UnitFrom::Header)) if step * unit.nanos() < *POSSIBLE_FRAME.start() => {
            return Err(format!(
                "the clock's usual step would be only {step:.3} {unit}; pass --unit with the real one"
            ));
        }
        Some(stated) => return Ok(stated),
        None => {}
    }
    match likely_units(step).as_slice() {
        _ if MAYBE_SECONDS.contains(&step) && clock.steps_exactly() => Ok((Unit::S, UnitFrom::Size)),
        _ if MAYBE_SECONDS.contains(&step) => Err(format!(
            "the clock's usual step, {step:.3}, could be ms between frames, or s between samples; if each row is a \
             frame, pass --unit ms"
        )),
        &[unit] => Ok((unit, UnitFrom::Size)),
        [one, other, ..] => Err(format!("the clock's usual step, {step:.3}, could be {one} or {other}; pass --unit")),
        [] => Err(format!(
            "the clock's usual step, {step}, is not a plausible frame in any unit; check it, or pass --unit"
        )),
    }
}
