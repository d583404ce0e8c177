//! A column that is a clock: as the source of the frames, or as a check on a column of frame times.

use super::{
    advice::RECORD_INSTEAD,
    series::Series,
    unit::{self, LIKELY_FRAME},
};
use crate::{
    rank::median,
    trace::{
        Unit, UnitFrom,
        import::{
            capture::{ClockCheck, Disagreement},
            options::Options,
            table::cell::quoted,
        },
    },
};

/// Rows this far apart, in nanoseconds, are samples and not frames.
const SAMPLING_STEP: f64 = 2e8;
/// So are rows this far apart to the very digit, since no real loop that slow is so steady.
const STEADY_SAMPLING_STEP: f64 = 9.9e7;

/// A clock that the frame times must agree with.
pub struct Witness<'a> {
    pub clock: &'a Series,
    /// The nanoseconds in the clock's unit.
    pub tick: f64,
    pub disagreement: Disagreement,
}

impl<'a> Witness<'a> {
    pub fn new(clock: &'a Series, frame_times: &Series, unit: Unit, options: &Options) -> Self {
        let tick = tick_of(clock, frame_times, unit);
        let step = clock.usual_step() * tick;
        let name = quoted(clock.flag());
        let are_samples = step >= STEADY_SAMPLING_STEP || !LIKELY_FRAME.contains(&step);
        let remedy = if are_samples || is_coarse(clock) {
            format!("they look like samples, so {RECORD_INSTEAD}")
        } else {
            let column = quoted(frame_times.flag());
            format!(
                "if each row is a frame, pass --column {name} to go by the clock, or --column {column} to ignore it"
            )
        };
        let is_overruled = options.column.is_some() && !are_samples;
        let may_hide_a_frame = !are_samples && !is_coarse(clock);
        Self { clock, tick, disagreement: Disagreement { clock: name, remedy, is_overruled, may_hide_a_frame } }
    }
}

/// The unit of a clock whose differences are the frames. Refuses one that is not read once a frame.
pub fn unit_of(clock: &Series, options: &Options) -> Result<(Unit, UnitFrom), String> {
    let name = quoted(clock.flag());
    if is_coarse(clock) {
        return Err(format!("the clock {name} is too coarse to time a frame: it often stands still; {RECORD_INSTEAD}"));
    }
    let (unit, from) = unit::of_clock(clock, options.unit)?;
    let step = clock.usual_step();
    let limit = if clock.steps_exactly() { STEADY_SAMPLING_STEP } else { SAMPLING_STEP };
    let is_insisted_on = options.column.is_some() && options.unit.is_some();
    if step * unit.nanos() >= limit && !is_insisted_on {
        let seconds = step * unit.nanos() / 1e9;
        return Err(format!(
            "by the clock {name}, the rows are samples {seconds:.2} s apart and not consecutive frames; {RECORD_INSTEAD}"
        ));
    }
    Ok((unit, from))
}

/// Whether it often reads the same in two frames.
pub fn is_coarse(clock: &Series) -> bool {
    4 * clock.steps().filter(|&step| step == 0.0).count() > clock.count()
}

/// The nanoseconds in a clock's unit: the one that it states, or else the one that fits the frame times best.
fn tick_of(clock: &Series, series: &Series, unit: Unit) -> f64 {
    /// .NET and Windows count in these.
    const HUNDRED_NANOS: f64 = 100.0;
    let best = median(series.values()).unwrap_or(0.0) * unit.nanos() / clock.usual_step();
    // Samples are further apart than frames, so a unit that is too large is the likelier one.
    let distance = |tick: &f64| (tick / best).ln().abs() * if *tick < best { 3.0 } else { 1.0 };
    let ticks = Unit::ALL.into_iter().map(Unit::nanos).chain([HUNDRED_NANOS]);
    clock.unit().map(Unit::nanos).or(ticks.min_by(|a, b| distance(a).total_cmp(&distance(b)))).unwrap_or(1.0)
}

/// Whether the values, in some sensible unit, add up to the time that the clock counts.
pub fn agrees(series: &Series, clock: &Series) -> bool {
    let units = series.unit().map_or_else(|| unit::likely_units(median(series.values()).unwrap_or(0.0)), |it| vec![it]);
    units.into_iter().any(|unit| {
        let (mut check, tick) = (ClockCheck::default(), tick_of(clock, series, unit));
        for (value, reading) in series.cells.iter().zip(&clock.cells) {
            if let Some(value) = value {
                check.observe(reading.map(|reading| reading * tick), (value * unit.nanos()) as i64);
            }
        }
        clock.accompanies(series) && check.agrees_closely()
    })
}
