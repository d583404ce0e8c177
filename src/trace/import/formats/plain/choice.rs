//! Decides which column of a plain file gives the frames.
//!
//! A column is frame times only on positive evidence: its name says so, a clock agrees with it, or it stands alone.
//! Failing that, a clock's differences are the frames. Where two readings remain, the user is asked.

use super::{
    doubts::{self, is_inverse},
    name::Meaning,
    series::{Series, VALUES_FOR_A_TREND},
    unit::{self, LIKELY_FRAME},
};
use crate::{
    rank::median,
    trace::{
        Unit, UnitFrom,
        import::{
            capture::{ClockCheck, Disagreement},
            options::Options,
            table::{cell::quoted, plain},
        },
    },
};

/// Rows this far apart, in nanoseconds, are samples and not frames.
const SAMPLING_STEP: f64 = 2e8;
/// So are rows this far apart to the very digit, since no real loop that slow is so steady.
const STEADY_SAMPLING_STEP: f64 = 9.9e7;
const RECORD_INSTEAD: &str = "record the time of every frame instead";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    FrameTimes,
    /// A running clock, whose differences are the frame times.
    Clock,
}

pub struct Choice<'a> {
    pub series: &'a Series,
    pub reading: Reading,
    pub unit: Unit,
    pub unit_from: UnitFrom,
    /// A clock that the frame times must agree with, and the nanoseconds in its unit.
    pub witness: Option<(&'a Series, f64, Disagreement)>,
    /// A counter or a clock that every frame has, and that a footer lacks.
    pub anchor: Option<&'a Series>,
    /// Whether the anchor goes up by one with each frame.
    pub is_counted: bool,
    /// Any other column that is nearly always a number, if there is no anchor.
    pub companion: Option<&'a Series>,
}

pub fn choose<'a>(all: &'a [Series], options: &Options) -> Result<Choice<'a>, String> {
    let file = File { all, options };
    let (series, reading) = match &options.column {
        Some(choice) => file.chosen(choice)?,
        None => file.evident()?,
    };
    file.check_counter(series)?;
    let clock = file.clocks().find(|clock| clock.column != series.column && accompanies(clock, series));
    let (unit, unit_from) = match reading {
        Reading::Clock => file.clock_unit(series)?,
        Reading::FrameTimes => unit::of_frame_times(series, options.unit, clock.is_some_and(|it| agrees(series, it)))?,
    };
    let witness = clock.filter(|_| reading == Reading::FrameTimes).map(|clock| file.witness(clock, series, unit));
    let is_beside_it = |other: &&Series| other.column != series.column && accompanies(other, series);
    let anchor = all.iter().filter(is_beside_it).find(|other| file.is_counter(other) || file.is_clock(other));
    let companion = all.iter().find(is_beside_it).filter(|_| anchor.is_none());
    let is_counted = anchor.is_some_and(|anchor| file.is_counter(anchor) && anchor.counts());
    Ok(Choice { series, reading, unit, unit_from, witness, anchor, is_counted, companion })
}

struct File<'a, 'o> {
    all: &'a [Series],
    options: &'o Options,
}

impl<'a> File<'a, '_> {
    fn with_meaning(&self, meaning: Meaning) -> impl Iterator<Item = &'a Series> {
        self.all.iter().filter(move |series| series.name.meaning == meaning)
    }

    fn is_counter(&self, series: &Series) -> bool {
        match series.name.meaning {
            Meaning::Counter => series.rises() || series.counts(),
            Meaning::Nothing | Meaning::Unknown | Meaning::Other => series.counts() && self.all.len() > 1,
            _ => false,
        }
    }

    fn is_clock(&self, series: &Series) -> bool {
        let is_unnamed_among_others = series.name.text.is_empty() && self.all.len() > 1 && !series.counts();
        let is_named =
            matches!(series.name.meaning, Meaning::Time | Meaning::SomeTime) || series.notation.is_time_of_day;
        series.rises() && (is_named || (is_unnamed_among_others && series.count() >= 10))
    }

    /// The finest first, and a plain `time` before a `game_time` that may be scaled.
    fn clocks(&self) -> impl Iterator<Item = &'a Series> + use<'a> {
        let mut clocks: Vec<&Series> = self.all.iter().filter(|series| self.is_clock(series)).collect();
        clocks.sort_by_key(|clock| (is_coarse(clock), clock.name.meaning == Meaning::SomeTime));
        clocks.into_iter()
    }

    fn chosen(&self, choice: &str) -> Result<(&'a Series, Reading), String> {
        let find = |test: &dyn Fn(&Series) -> bool| self.all.iter().find(|series| test(series));
        let series = find(&|series| series.name.text == choice)
            .or_else(|| find(&|series| !series.name.text.is_empty() && plain(&series.name.text) == plain(choice)))
            .or_else(|| find(&|series| choice.parse() == Ok(series.column + 1)))
            .ok_or_else(|| format!("there is no column {choice:?} of numbers; the columns are {}", flags(self.all)))?;
        if series.name.meaning == Meaning::Rate {
            return Err(holds_fps(series));
        }
        let is_long_rise = series.rises() && series.count() >= VALUES_FOR_A_TREND;
        let is_clock = self.is_clock(series) || (is_long_rise && series.name.meaning != Meaning::FrameTime);
        Ok((series, if is_clock { Reading::Clock } else { Reading::FrameTimes }))
    }

    fn evident(&self) -> Result<(&'a Series, Reading), String> {
        let named: Vec<&Series> = self.with_meaning(Meaning::FrameTime).filter(|it| it.count() > 0).collect();
        let named = if named.is_empty() { self.with_meaning(Meaning::FrameTime).collect() } else { named };
        match named.as_slice() {
            [] => {}
            &[only] => return self.named(only),
            _ => return Err(ask(named)),
        }
        let is_level = |series: &&Series| !self.is_counter(series) && !self.is_clock(series);
        let mut level: Vec<&Series> = self.all.iter().filter(is_level).collect();
        // A target or a fixed step is no rival to a time that was measured.
        let is_setting = |series: &Series| series.name.meaning == Meaning::Other && series.is_constant();
        if level.iter().any(|series| series.unit().is_some() && !series.is_constant()) {
            level.retain(|series| !is_setting(series));
        }
        if let Some(clock) = self.clocks().next() {
            return self.beside_a_clock(clock, &level);
        }
        if let Some(rate) = self.with_meaning(Meaning::Rate).next() {
            return beside_a_rate(rate, &level);
        }
        match level.as_slice() {
            &[only] if matches!(only.name.meaning, Meaning::Other | Meaning::Unknown | Meaning::SomeTime) => {
                Err(format!(
                    "{} does not look like the time from one frame to the next; if it is, pass --column {0}, and if not, \
                 {RECORD_INSTEAD}",
                    quoted(only.flag())
                ))
            }
            &[only] => self.alone(only),
            [] => Err(format!("the numbers only count the rows; {RECORD_INSTEAD}")),
            _ if doubts::are_one_list(&level) => Err(format!(
                "a line holds {} numbers that are much alike; if they are consecutive frames, put each on a line of \
                 its own",
                level.len()
            )),
            _ => Err(ask(level)),
        }
    }

    /// The one column that is named as the frame time is that, unless another shows it to be a setting or an average.
    fn named(&self, series: &'a Series) -> Result<(&'a Series, Reading), String> {
        /// A step this many times the usual one is a missed refresh, and not the clock's rounding.
        const LONG_STEP: f64 = 1.5;
        let clock = self.clocks().next().filter(|clock| accompanies(clock, series) && !is_coarse(clock));
        if let Some(clock) = clock {
            let usual = clock.usual_step();
            let is_fixed_step = series.is_constant() && clock.steps().any(|step| step > LONG_STEP * usual);
            return if is_fixed_step { Ok((clock, Reading::Clock)) } else { self.alone(series) };
        }
        let name = quoted(series.flag());
        if series.is_constant()
            && let Some(other) = self.all.iter().find(|other| doubts::is_belied_by(series, other))
        {
            let other_name = quoted(other.flag());
            let remedy = match other.name.meaning {
                Meaning::Rate => RECORD_INSTEAD.into(),
                _ => format!("pass --column {other_name} if that is the frame time"),
            };
            return Err(format!(
                "{name} never changes while {other_name} does, so it may be a fixed step; {remedy}, or pass --column \
                 {name} if every frame really took that long"
            ));
        }
        match self.with_meaning(Meaning::Rate).find(|rate| doubts::is_from_a_count(series, rate)) {
            Some(rate) => Err(holds_fps(rate)),
            None => self.alone(series),
        }
    }

    /// The one candidate is frame times, unless it keeps rising.
    fn alone(&self, series: &'a Series) -> Result<(&'a Series, Reading), String> {
        /// A clock that does not start near zero counts from the machine's start, or from 1970.
        const LARGE_READING: f64 = 1e5;
        /// No real frames grow longer, by steps that vary a little, this many times in a row.
        const LONG_RISE: usize = 100;
        self.check_order(series)?;
        if !series.rises() && doubts::is_repeated(series) {
            // Frame numbers leave no doubt, and so no flag to offer.
            self.check_counter(series)?;
            return Err(format!(
                "each time comes several times running, as if it were printed more than once a frame or were an \
                 average; keep one row for each frame, or pass --column {} if each row is one",
                flags([series])
            ));
        }
        if !series.rises() || series.count() < VALUES_FOR_A_TREND {
            return Ok((series, Reading::FrameTimes));
        }
        let first = series.values().next().unwrap_or(0.0);
        let starts_like_a_clock = first <= 5.0 * series.usual_step() || first >= LARGE_READING;
        let is_like_a_clock = series.steps_evenly()
            && !series.counts()
            && (starts_like_a_clock || (series.count() >= LONG_RISE && !series.steps_exactly()));
        match (series.name.meaning, is_like_a_clock) {
            (Meaning::FrameTime, false) if self.all.len() == 1 && is_sorted_upwards(series) => Err(format!(
                "{} only rises, as if sorted by size; open the log unsorted, or pass --column {0} if the frames ran in \
                 this order",
                quoted(series.flag())
            )),
            (Meaning::FrameTime, false) => Ok((series, Reading::FrameTimes)),
            (Meaning::FrameTime, true) => Err(format!(
                "{} only rises, like a clock; head it `time` if it is one, or pass --column {0} if these are frame times",
                quoted(series.flag())
            )),
            (_, true) => Ok((series, Reading::Clock)),
            (_, false) => Err(format!(
                "the values only rise; pass --column {} if they are a clock, or head them `dt` if they are frame \
times in the order in which they ran",
                series.flag()
            )),
        }
    }

    fn beside_a_clock(&self, clock: &'a Series, level: &[&'a Series]) -> Result<(&'a Series, Reading), String> {
        let may_be_frames =
            |series: &&&Series| matches!(series.name.meaning, Meaning::Time | Meaning::SomeTime | Meaning::Nothing);
        if let Some(&agreeing) = level.iter().filter(may_be_frames).find(|series| agrees(series, clock)) {
            return Ok((agreeing, Reading::FrameTimes));
        }
        if let Some(rate) = self.with_meaning(Meaning::Rate).next()
            && (is_coarse(clock) || !is_inverse(Some(clock.usual_step()), rate, clock.unit()))
        {
            return Err(holds_fps(rate));
        }
        if clock.name.text.is_empty() && !level.is_empty() {
            self.clock_unit(clock)?;
            return Err(format!(
                "column {} rises like a clock, and no other agrees with it; pass --column {0} to read its differences, \
                 or the number of the column of frame times",
                clock.flag()
            ));
        }
        Ok((clock, Reading::Clock))
    }

    /// Also refuses a clock that is not read once a frame.
    fn clock_unit(&self, clock: &Series) -> Result<(Unit, UnitFrom), String> {
        let name = quoted(clock.flag());
        if is_coarse(clock) {
            return Err(format!(
                "the clock {name} is too coarse to time a frame: it often stands still; {RECORD_INSTEAD}"
            ));
        }
        let (unit, from) = unit::of_clock(clock, self.options.unit)?;
        let step = clock.usual_step();
        let limit = if clock.steps_exactly() { STEADY_SAMPLING_STEP } else { SAMPLING_STEP };
        let is_insisted_on = self.options.column.is_some() && self.options.unit.is_some();
        if step * unit.nanos() >= limit && !is_insisted_on {
            let seconds = step * unit.nanos() / 1e9;
            return Err(format!(
                "by the clock {name}, the rows are samples {seconds:.2} s apart and not consecutive frames; {RECORD_INSTEAD}"
            ));
        }
        Ok((unit, from))
    }

    /// Refuses frame times that fall all the way, or that rise all the way while a clock beside them does not.
    fn check_order(&self, series: &Series) -> Result<(), String> {
        let changes = series.steps().filter(|&step| step != 0.0).count();
        let is_shuffled = |other: &Series| !other.rises() && other.column != series.column;
        let is_sorted = series.steps().all(|step| step <= 0.0)
            || (series.steps().all(|step| step >= 0.0) && self.with_meaning(Meaning::Time).any(is_shuffled));
        if changes >= VALUES_FOR_A_TREND && is_sorted {
            return Err("the rows are sorted by size, so they are not consecutive frames; open the log unsorted".into());
        }
        Ok(())
    }

    /// Refuses rows whose frame numbers go up by more than one, or are out of order.
    fn check_counter(&self, series: &Series) -> Result<(), String> {
        let is_frame_number =
            |counter: &&Series| plain(&counter.name.text).starts_with("frame") && accompanies(counter, series);
        let Some(counter) = self.with_meaning(Meaning::Counter).find(is_frame_number) else { return Ok(()) };
        let repeats = counter.steps().filter(|&step| step == 0.0).count();
        if counter.rises() && counter.is_whole() && 4 * repeats > counter.count() && counter.column != series.column {
            let name = quoted(counter.flag());
            return Err(format!("several rows have the same {name}; keep one row for each frame"));
        }
        let is_numbering = counter.count() >= 10 && counter.is_whole() && repeats == 0;
        if is_numbering && !counter.counts() && counter.column != series.column {
            let name = quoted(counter.flag());
            return Err(format!(
                "the rows are not consecutive frames: {name} does not go up by one; open the log unsorted and \
                 unfiltered, or {RECORD_INSTEAD}"
            ));
        }
        Ok(())
    }

    fn witness(&self, clock: &'a Series, series: &Series, unit: Unit) -> (&'a Series, f64, Disagreement) {
        let tick = clock_tick(clock, series, unit);
        let step = clock.usual_step() * tick;
        let name = quoted(clock.flag());
        let are_samples = step >= STEADY_SAMPLING_STEP || !LIKELY_FRAME.contains(&step);
        let remedy = if are_samples || is_coarse(clock) {
            format!("they look like samples, so {RECORD_INSTEAD}")
        } else {
            let column = quoted(series.flag());
            format!(
                "if each row is a frame, pass --column {name} to go by the clock, or --column {column} to ignore it"
            )
        };
        let is_overruled = self.options.column.is_some() && !are_samples;
        let may_hide_a_frame = !are_samples && !is_coarse(clock);
        (clock, tick, Disagreement { clock: name, remedy, is_overruled, may_hide_a_frame })
    }
}

/// A time that is the inverse of a frame rate is each frame's, or else the same average as the rate is.
fn beside_a_rate<'a>(rate: &Series, level: &[&'a Series]) -> Result<(&'a Series, Reading), String> {
    let is_its_inverse = |series: &&&Series| {
        !matches!(series.name.meaning, Meaning::Other | Meaning::Rate)
            && is_inverse(median(series.values()), rate, series.unit())
            && !doubts::is_from_a_count(series, rate)
    };
    let &series = level.iter().find(is_its_inverse).ok_or_else(|| holds_fps(rate))?;
    let is_a_time = series.unit().is_some() || series.name.meaning == Meaning::Time;
    if is_a_time && !series.is_constant() {
        return Ok((series, Reading::FrameTimes));
    }
    Err(format!(
        "column {} may be an average, as frames a second (fps) are; if each row is one frame, pass --column {0}, and \
         if not, {RECORD_INSTEAD}",
        flags([series])
    ))
}

/// Whether nearly every row that has a value of `series` has one of `other` too.
fn accompanies(other: &Series, series: &Series) -> bool {
    let both = other.cells.iter().zip(&series.cells).filter(|(one, other)| one.is_some() && other.is_some()).count();
    both > 0 && 10 * (both + 1) >= 9 * series.count()
}

/// A game that drops from one steady rate to another rises too, but in a few steps.
fn is_sorted_upwards(series: &Series) -> bool {
    const FEWEST_RISES: usize = 10;
    series.steps().all(|step| step >= 0.0) && series.steps().filter(|&step| step > 0.0).count() >= FEWEST_RISES
}

/// Whether it often reads the same in two frames.
fn is_coarse(clock: &Series) -> bool {
    4 * clock.steps().filter(|&step| step == 0.0).count() > clock.count()
}

/// The nanoseconds in a clock's unit: the one that it states, or else the one that fits the frame times best.
fn clock_tick(clock: &Series, series: &Series, unit: Unit) -> f64 {
    /// .NET and Windows count in these.
    const HUNDRED_NANOS: f64 = 100.0;
    let best = median(series.values()).unwrap_or(0.0) * unit.nanos() / clock.usual_step();
    // Samples are further apart than frames, so a unit that is too large is the likelier one.
    let distance = |tick: &f64| (tick / best).ln().abs() * if *tick < best { 3.0 } else { 1.0 };
    let ticks = Unit::ALL.into_iter().map(Unit::nanos).chain([HUNDRED_NANOS]);
    clock.unit().map(Unit::nanos).or(ticks.min_by(|a, b| distance(a).total_cmp(&distance(b)))).unwrap_or(1.0)
}

/// Whether the values, in some sensible unit, add up to the time that the clock counts.
fn agrees(series: &Series, clock: &Series) -> bool {
    let units = series.unit().map_or_else(|| unit::likely_units(median(series.values()).unwrap_or(0.0)), |it| vec![it]);
    units.into_iter().any(|unit| {
        let (mut check, tick) = (ClockCheck::default(), clock_tick(clock, series, unit));
        for (value, reading) in series.cells.iter().zip(&clock.cells) {
            if let Some(value) = value {
                check.observe(reading.map(|reading| reading * tick), (value * unit.nanos()) as i64);
            }
        }
        accompanies(clock, series) && check.agrees_closely()
    })
}

fn holds_fps(series: &Series) -> String {
    format!(
        "{} holds frames a second (fps), which are averages and not consecutive frames; {RECORD_INSTEAD} \
         (in Fraps, frametimes.csv)",
        quoted(series.flag())
    )
}

fn flags<'a>(series: impl IntoIterator<Item = &'a Series>) -> String {
    let flag = |series: &Series| if series.name.text.is_empty() { series.flag() } else { quoted(series.flag()) };
    series.into_iter().take(60).map(flag).collect::<Vec<_>>().join(", ")
}

fn ask(candidates: Vec<&Series>) -> String {
    format!("cannot tell which column is the frame time; pass --column with one of {}", flags(candidates))
}
