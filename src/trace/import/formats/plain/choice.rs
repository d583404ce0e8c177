//! Decides which column of a plain file gives the frames.
//!
//! A column is frame times only on positive evidence: its name says so, a clock agrees with it, or it stands alone.
//! Failing that, a clock's differences are the frames. Where two readings remain, the user is asked.

use super::{
    advice::{RECORD_INSTEAD, ask, flags, holds_fps},
    clock::{self, Witness, agrees, is_coarse},
    doubts::{self, is_inverse},
    name::Meaning,
    order,
    series::{Series, VALUES_FOR_A_TREND, with_meaning},
    unit::{self, Settled},
};
use crate::{
    rank::median,
    trace::{
        Unit, UnitFrom,
        import::{
            options::Options,
            table::{cell::quoted, plain},
        },
    },
};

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
    pub witness: Option<Witness<'a>>,
    /// A counter or a clock that every frame has, and that a footer lacks.
    pub anchor: Option<&'a Series>,
    /// Whether the anchor goes up by one with each frame.
    pub is_counted: bool,
    /// Any other column that is nearly always a number, if there is no anchor.
    pub companion: Option<&'a Series>,
    /// What was assumed about the unit.
    pub notice: Option<String>,
}

pub fn choose<'a>(all: &'a [Series], options: &Options) -> Result<Choice<'a>, String> {
    let file = File { all, options };
    let (series, reading) = match &options.column {
        Some(choice) => file.chosen(choice)?,
        None => file.evident()?,
    };
    order::check_frame_numbers(series, all)?;
    let clock = file.clocks().find(|clock| clock.column != series.column && clock.accompanies(series));
    let Settled { unit, from: unit_from, notice } = match reading {
        Reading::Clock => clock::unit_of(series, options)?.into(),
        Reading::FrameTimes => unit::of_frame_times(series, options.unit, clock.is_some_and(|it| agrees(series, it)))?,
    };
    let witness =
        clock.filter(|_| reading == Reading::FrameTimes).map(|clock| Witness::new(clock, series, unit, options));
    let is_beside_it = |other: &&Series| other.column != series.column && other.accompanies(series);
    let anchor = all.iter().filter(is_beside_it).find(|other| file.is_counter(other) || file.is_clock(other));
    let companion = all.iter().find(is_beside_it).filter(|_| anchor.is_none());
    let is_counted = anchor.is_some_and(|anchor| file.is_counter(anchor) && anchor.counts());
    Ok(Choice { series, reading, unit, unit_from, witness, anchor, is_counted, companion, notice })
}

struct File<'a, 'o> {
    all: &'a [Series],
    options: &'o Options,
}

impl<'a> File<'a, '_> {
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
        let named: Vec<&Series> = with_meaning(self.all, Meaning::FrameTime).filter(|it| it.count() > 0).collect();
        let named = if named.is_empty() { with_meaning(self.all, Meaning::FrameTime).collect() } else { named };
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
        if let Some(rate) = with_meaning(self.all, Meaning::Rate).next() {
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
        let clock = self.clocks().next().filter(|clock| clock.accompanies(series) && !is_coarse(clock));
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
        match with_meaning(self.all, Meaning::Rate).find(|rate| doubts::is_from_a_count(series, rate)) {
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
        order::check_unsorted(series, self.all)?;
        if !series.rises() && order::is_repeated(series) {
            // Frame numbers leave no doubt, and so no flag to offer.
            order::check_frame_numbers(series, self.all)?;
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
            (Meaning::FrameTime, false) if self.all.len() == 1 && order::is_sorted_upwards(series) => Err(format!(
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
        if let Some(rate) = with_meaning(self.all, Meaning::Rate).next()
            && (is_coarse(clock) || !is_inverse(Some(clock.usual_step()), rate, clock.unit()))
        {
            return Err(holds_fps(rate));
        }
        if clock.name.text.is_empty() && !level.is_empty() {
            clock::unit_of(clock, self.options)?;
            return Err(format!(
                "column {} rises like a clock, and no other agrees with it; pass --column {0} to read its differences, \
                 or the number of the column of frame times",
                clock.flag()
            ));
        }
        Ok((clock, Reading::Clock))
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
