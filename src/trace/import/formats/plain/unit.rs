//! Settles the unit of a column: from `--unit`, the column's own name or cells, or a size with one sensible reading.

use std::ops::RangeInclusive;

use super::{fps::Likeness, name::Meaning, series::Series};
use crate::{
    rank::median,
    trace::{Unit, UnitFrom, import::table::Head},
};

/// From 5,000 down to 2 fps, in nanoseconds. A unit that puts the median frame elsewhere is not a safe guess.
pub const LIKELY_FRAME: RangeInclusive<f64> = 2e5..=5e8;
/// A unit that a header states is believed over this wider range.
const POSSIBLE_FRAME: RangeInclusive<f64> = 4e4..=1e10;

/// `16,374` is in thousands if only that makes a likely frame in the stated unit.
pub fn settle_thousands(series: &mut Series, head: &Head, first_row: usize, given: Option<Unit>) {
    let Some((unit, _)) = stated(series, given).filter(|_| !series.rises()) else { return };
    let nanos = |series: &Series| median(series.values()).unwrap_or(0.0) * unit.nanos();
    let cells = head.rows(first_row).map(|line| line.cell(series.column));
    if !LIKELY_FRAME.contains(&nanos(series))
        && let Some(notation) = series.notation.in_thousands(cells, head.dialect.separator)
    {
        let grouped = series.in_notation(head, first_row, notation);
        if LIKELY_FRAME.contains(&nanos(&grouped)) {
            *series = grouped;
        }
    }
}

pub fn likely_units(size: f64) -> Vec<Unit> {
    Unit::ALL.into_iter().filter(|unit| LIKELY_FRAME.contains(&(size * unit.nanos()))).collect()
}

/// The unit that the user, the cells or the name give.
pub fn stated(series: &Series, given: Option<Unit>) -> Option<(Unit, UnitFrom)> {
    let in_cells = series.notation.unit.map(|unit| (unit, UnitFrom::Cells));
    in_cells.or(given.map(|unit| (unit, UnitFrom::Flag))).or(series.name.unit.map(|unit| (unit, UnitFrom::Header)))
}

/// The unit of a column of frame times.
pub struct Settled {
    pub unit: Unit,
    pub from: UnitFrom,
    /// What was assumed, if the numbers could be something else.
    pub notice: Option<String>,
}

impl From<(Unit, UnitFrom)> for Settled {
    fn from((unit, from): (Unit, UnitFrom)) -> Self {
        Self { unit, from, notice: None }
    }
}

/// `is_vouched_for` says that other evidence has shown the numbers to be times.
pub fn of_frame_times(series: &Series, given: Option<Unit>, is_vouched_for: bool) -> Result<Settled, String> {
    let size = median(series.values().filter(|&value| value >= 0.0)).unwrap_or(0.0);
    if let Some((unit, from)) = stated(series, given) {
        let nanos = size * unit.nanos();
        let is_believable = POSSIBLE_FRAME.contains(&nanos) || size == 0.0;
        if from != UnitFrom::Header || is_believable {
            return Ok((unit, from).into());
        }
        let remedy = match likely_units(size).first() {
            Some(likely) => format!("if the numbers are really in {likely}, pass --unit {likely}"),
            None => "check the column".into(),
        };
        return Err(format!("the median frame would be {size} {unit}, which is not plausible; {remedy}"));
    }
    let is_time = is_vouched_for || matches!(series.name.meaning, Meaning::FrameTime | Meaning::Time);
    let likeness = if is_time { Likeness::Times } else { Likeness::of(series, size) };
    match likely_units(size).as_slice() {
        [] => Err(format!("the median frame time, {size}, is not plausible in any unit; check it, or pass --unit")),
        [unit, ..] if likeness == Likeness::Rates => Err(format!(
            "the median, {size}, could be a frame time in {unit}, or fps; if these are frame times, pass --unit {unit}, \
             and if they are fps, record each frame's time instead"
        )),
        &[unit] => {
            let notice = (likeness == Likeness::Either).then(|| format!(
                "read the numbers as frame times in {unit}, but they have no unit, and a median of {size} could also \
                 be fps; pass --unit {unit} to confirm, and if they are fps, record each frame's time instead"
            ));
            Ok(Settled { unit, from: UnitFrom::Size, notice })
        }
        [one, other, ..] => Err(format!("the median frame time, {size}, could be {one} or {other}; pass --unit")),
    }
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
