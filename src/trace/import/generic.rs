//! A plain list of frame times, or any table with a column of them.

use super::{
    Options, Unit,
    cell::number,
    head::{Head, Line, plain},
    table::{Batch, Format, Layout, Reading, Row, Timing},
};
use crate::{
    timestep::Nanos,
    trace::{Error, Source, Trace, UnitFrom},
};

const FRAME_TIME_NAMES: [&str; 9] =
    ["dt", "delta", "deltatime", "frametime", "frametimes", "framedelta", "frameduration", "frameinterval", "interval"];
const CLOCK_NAMES: [&str; 6] = ["t", "time", "timestamp", "clock", "elapsed", "elapsedtime"];
const RATE_NAMES: [&str; 3] = ["fps", "framerate", "framespersecond"];
/// From 2 to 5,000 fps, in nanoseconds. A unit that puts the median frame elsewhere is not a safe guess.
const PLAUSIBLE: std::ops::RangeInclusive<f64> = 2e5..=5e8;

struct Column {
    index: usize,
    unit: Unit,
}

impl Format for Column {
    fn read(&self, row: &Row, _: &mut Batch) -> Result<Option<Reading>, String> {
        Ok(Some(Reading::new(self.unit.time(row.cell(self.index), "frame time")?)))
    }
}

/// A running clock, whose differences are the frame times.
pub struct Clock {
    pub index: usize,
    pub unit: Unit,
}

impl Format for Clock {
    fn read(&self, row: &Row, _: &mut Batch) -> Result<Option<Reading>, String> {
        let cell = row.cell(self.index);
        match number(cell).filter(|reading| (0.0..Nanos::MAX as f64).contains(&(reading * self.unit.nanos()))) {
            Some(reading) => Ok(Some(Reading::new(self.unit.to_nanos(reading)))),
            None => Err(self.unit.complain(cell, "clock", "is not a time since the start")),
        }
    }
}

pub fn guess(head: &Head, options: &Options) -> Result<Layout, Error> {
    let (header, first_row) = find_header(head, options)?;
    let rows: Vec<&Line> = head.lines[first_row..].iter().filter(|line| !line.is_comment()).collect();
    let Some(&first) = rows.first() else {
        return Err(Error::new("it holds no frames; expected a row for each frame"));
    };
    let values = |column| -> Vec<f64> { rows.iter().filter_map(|row| row.number_in(column)).collect() };

    let index = match &options.column {
        Some(choice) => header.unwrap_or(first).chosen_column(choice)?,
        None => find_column(header, first, values)?,
    };
    let name = header.map_or_else(|| (index + 1).to_string(), |header| header.cells[index].clone());
    let (mut times, fail) = (values(index), |message: &str| Error::at(first.number, message));
    let timing = if is_clock(&name, &times) { Timing::Clock } else { Timing::Ending };
    if timing == Timing::Clock {
        times = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    } else if RATE_NAMES.contains(&stem(&name).as_str()) {
        return Err(fail(
            "this holds frames a second, like Fraps' fps.csv, not consecutive frames; \
             record frame times instead (in Fraps, frametimes.csv)",
        ));
    } else if !is_frame_time(&name) && times.len() > 30 && rises(&times) {
        return Err(fail(
            "the values only rise; head the column `time` if it is a clock, or `dt` if they are frame times",
        ));
    }
    let (unit, unit_from) =
        find_unit(options.unit, &name, median(times.into_iter())).map_err(|message| fail(&message))?;

    let kind = if header.is_none() && first.cells.len() == 1 { "list" } else { "table" };
    let (format, name): (Box<dyn Format>, _) = match timing {
        Timing::Clock => (Box::new(Clock { index, unit }), format!("difference of {name}")),
        _ => (Box::new(Column { index, unit }), name),
    };
    let source = Source::table(kind, &name, unit, unit_from);
    Ok(Layout { format, trace: Trace { source, ..Trace::default() }, timing, first_row })
}

/// The header, if there is one, and the index of the first row of data.
fn find_header<'a>(head: &'a Head, options: &Options) -> Result<(Option<&'a Line>, usize), Error> {
    let numbers = |line: &Line| (0..line.cells.len()).filter(|&column| line.number_in(column).is_some()).count();
    let chosen = options.column.as_deref().map(plain);
    let names_it = |cell: &String| chosen.as_ref().map_or_else(|| is_frame_time(cell), |name| *name == plain(cell));
    // Metadata above a table may hold a number, but not as many as a typical row.
    let typical = median(head.lines.iter().map(|line| numbers(line) as f64)).unwrap_or(0.0).max(1.0);
    let Some((first_row, _)) = head.header(|line| numbers(line) as f64 >= typical) else {
        let message =
            "no row holds a number; expected frame times, one a line, or a capture (see `tickscope help report`)";
        return Err(Error::at(head.lines[0].number, message));
    };
    let named = head.header(|line| numbers(line) == 0 && line.cells.iter().any(names_it));
    let above = head.lines[..first_row].iter().enumerate().rfind(|(_, line)| !line.is_comment() && numbers(line) == 0);
    let wide_enough = |(_, line): &(usize, &Line)| line.cells.len() >= numbers(&head.lines[first_row]);
    Ok(named.or(above.filter(wide_enough)).map_or((None, first_row), |(index, line)| (Some(line), index + 1)))
}

fn find_column(header: Option<&Line>, first: &Line, values: impl Fn(usize) -> Vec<f64>) -> Result<usize, Error> {
    let line = header.unwrap_or(first);
    let columns = |test: &dyn Fn(usize) -> bool| (0..line.cells.len()).filter(|&index| test(index)).collect::<Vec<_>>();
    let named = columns(&|index| is_frame_time(&line.cells[index]));
    let numeric = columns(&|index| !values(index).is_empty());
    // Without names, or with a unit in the name, the one column that is neither a counter nor a clock will do.
    let unnamed_or_timed = |index: usize| header.is_none() || unit_in(&line.cells[index]).is_some();
    let level = columns(&|index| numeric.contains(&index) && !rises(&values(index)));
    let clock = numeric.iter().find(|&&index| is_clock(&line.cells[index], &values(index)));
    match (named.as_slice(), numeric.as_slice(), level.as_slice(), clock) {
        (&[only], ..) | ([], &[only], ..) => Ok(only),
        ([], _, &[only], _) if unnamed_or_timed(only) => Ok(only),
        ([], _, [], Some(&clock)) => Ok(clock),
        _ => {
            let candidates = if named.is_empty() { numeric } else { named };
            let choices = match header {
                Some(header) => format!("one of {}", header.list(|index| candidates.contains(&index))),
                None => "its number, counting from 1".to_owned(),
            };
            Err(Error::at(
                line.number,
                format!("cannot tell which column is the frame time; pass --column with {choices}"),
            ))
        }
    }
}

fn find_unit(given: Option<Unit>, name: &str, median: Option<f64>) -> Result<(Unit, UnitFrom), String> {
    let median = median.unwrap_or(0.0);
    let fitting: Vec<Unit> =
        Unit::ALL.into_iter().filter(|unit| PLAUSIBLE.contains(&(median * unit.nanos()))).collect();
    match (given, unit_in(name), fitting.as_slice()) {
        (Some(unit), ..) => Ok((unit, UnitFrom::Flag)),
        // 16,667 us with a thousands separator reads as 16.667 us.
        (_, Some(unit), _) if median > 0.0 && median * unit.nanos() < 40_000.0 && median.fract() != 0.0 => {
            Err(format!(
                "the median frame would be only {median} {}; remove thousands separators, or pass --unit",
                unit.name()
            ))
        }
        (_, Some(unit), _) => Ok((unit, UnitFrom::Header)),
        (_, _, &[unit]) => Ok((unit, UnitFrom::Size)),
        (_, _, &[one, other]) => {
            Err(format!("the median frame time, {median}, could be {} or {}; pass --unit", one.name(), other.name()))
        }
        _ => Err(format!("the median frame time, {median}, is not plausible in any unit; check it, or pass --unit")),
    }
}

/// Splits `frame_time_ms`, `Frame time (ms)` and `frameTimeMs` alike into lower-case words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn unit_named(word: &str) -> Option<Unit> {
    match word {
        "s" | "sec" | "secs" | "seconds" => Some(Unit::S),
        "ms" | "msec" | "millis" | "milliseconds" => Some(Unit::Ms),
        "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => Some(Unit::Us),
        "ns" | "nsec" | "nanos" | "nanoseconds" => Some(Unit::Ns),
        _ => None,
    }
}

fn unit_in(name: &str) -> Option<Unit> {
    words(name).iter().rev().find_map(|word| unit_named(word))
}

/// A name without its unit.
fn stem(name: &str) -> String {
    words(name).into_iter().filter(|word| unit_named(word).is_none()).collect()
}

fn is_frame_time(name: &str) -> bool {
    let stem = stem(name);
    FRAME_TIME_NAMES.contains(&stem.as_str()) || (stem == "frame" && unit_in(name).is_some())
}

fn is_clock(name: &str, values: &[f64]) -> bool {
    CLOCK_NAMES.contains(&stem(name).as_str()) && values.len() > 3 && rises(values)
}

/// Whether these are readings of a clock or a counter.
pub fn rises(values: &[f64]) -> bool {
    values.len() > 1 && values.is_sorted_by(|earlier, later| earlier < later)
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite() && *value >= 0.0).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied()
}
