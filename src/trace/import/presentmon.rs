//! PresentMon of every generation, and its kin: OCAT, FrameView and CapFrameX's CSV.

use std::collections::HashMap;

use super::{
    Options, Unit,
    cell::number,
    generic::median,
    head::{Head, Line, plain},
    table::{Batch, Detail, Format, Layout, Reading, Row, Timing},
};
use crate::{
    timestep::Nanos,
    trace::{Basis, DisplayBasis, Error, Measured, Source, Trace, UnitFrom},
};

/// Every other `FrameType` names a kind of generated frame.
const RENDERED_TYPES: [&[u8]; 6] = [b"Application", b"", b"NA", b"NotSet", b"Unspecified", b"Unknown"];

const CLOCKS: [&str; 3] = ["timeinseconds", "timeinms", "cpustarttime"];

/// Columns that add up to the interval and to the output delay, best first.
const GENERATIONS: [(&[&str], &[&str], Timing); 4] = [
    (&["msbetweenappstart"], &["mscpubusy", "msuntildisplayed"], Timing::Starting),
    (&["frametime"], &["displaylatency"], Timing::Starting),
    (&["cpubusy", "cpuwait"], &["displaylatency"], Timing::Starting),
    (&["msbetweenpresents"], &["msuntildisplayed"], Timing::Ending),
];

struct Columns {
    stream: [Option<usize>; 3],
    interval: Vec<usize>,
    /// Empty if the capture did not track the display.
    delay: Vec<usize>,
    dropped: Option<usize>,
    displayed_time: Option<usize>,
    frame_type: Option<usize>,
    timing: Timing,
    unit: Unit,
}

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let marks = ["swapchainaddress", "msbetweenpresents", "msbetweenappstart", "displaylatency", "cpubusy"];
    let Some((index, header)) = head.header(|line| marks.iter().any(|name| line.column(name).is_some())) else {
        return Ok(None);
    };
    let find = |names: &[&str]| names.iter().map(|name| header.column(name)).collect::<Option<Vec<usize>>>();
    let mut generations = GENERATIONS
        .iter()
        .filter_map(|&(interval, delay, timing)| Some((find(interval)?, find(delay).unwrap_or_default(), timing)));
    let found = match &options.column {
        None => generations.next(),
        Some(choice) => {
            let named = |columns: &[usize]| plain(&name(header, columns)) == plain(choice);
            match generations.find(|(interval, ..)| named(interval)) {
                None => Some((vec![header.chosen_column(choice)?], Vec::new(), Timing::Ending)),
                known => known,
            }
        }
    };
    let Some((interval, delay, timing)) = found else {
        let message =
            "this PresentMon file has no frame time; expected MsBetweenAppStart, FrameTime or MsBetweenPresents";
        return Err(Error::at(header.number, message));
    };

    let (unit, unit_from) = options.unit.map_or((Unit::Ms, UnitFrom::Format), |unit| (unit, UnitFrom::Flag));
    let trace = Trace {
        source: Source::table(tool(head, header), &name(header, &interval), unit, unit_from),
        basis: Basis { display: DisplayBasis::Capture, ..Basis::default() },
        ..Trace::default()
    };
    let columns = Columns {
        stream: ["application", "processid", "swapchainaddress"].map(|name| header.column(name)),
        interval,
        delay,
        dropped: header.column("dropped"),
        displayed_time: header.column("displayedtime"),
        frame_type: header.column("frametype"),
        timing,
        unit,
    };
    if options.column.is_none() {
        columns.check_consecutive(header, &head.lines[index + 1..])?;
    }
    Ok(Some(Layout { format: Box::new(columns), trace, timing, first_row: index + 1 }))
}

fn name(header: &Line, columns: &[usize]) -> String {
    columns.iter().map(|&column| header.cells[column].as_str()).collect::<Vec<_>>().join("+")
}

fn tool(head: &Head, header: &Line) -> &'static str {
    if head.lines[0].cells[0].starts_with("//") {
        "CapFrameX CSV"
    } else if header.column("motherboard").is_some() {
        "OCAT"
    } else if header.column("resolution").is_some() && header.column("gpu").is_some() {
        "FrameView"
    } else {
        "PresentMon"
    }
}

impl Columns {
    /// Refuses rows that were sorted or thinned out, which the capture's own clock gives away.
    fn check_consecutive(&self, header: &Line, rows: &[Line]) -> Result<(), Error> {
        let Some(clock) = CLOCKS.iter().find_map(|name| header.column(name)) else { return Ok(()) };
        let mut latest = HashMap::new();
        let steps = rows.iter().filter_map(|row| {
            let (now, interval) =
                (row.number_in(clock)?, self.interval.iter().map(|&at| row.number_in(at)).sum::<Option<f64>>()?);
            let (then, earlier) = latest.insert(self.stream.map(|at| row.cells.get(at?)), (now, interval))?;
            Some((now - then, interval.max(earlier)))
        });
        let steps: Vec<(f64, f64)> = steps.collect();
        // The clock counts seconds or milliseconds, whatever its name.
        let in_seconds = median(steps.iter().map(|(step, interval)| step / interval)).is_some_and(|ratio| ratio < 0.5);
        let scale = if in_seconds { 1e3 } else { 1.0 };
        let gaps = steps.iter().filter(|(step, interval)| !(0.0..1.8 * interval).contains(&(step * scale))).count();
        if steps.len() >= 10 && 3 * gaps > 2 * steps.len() {
            let message = format!(
                "the rows are not consecutive frames: {} disagrees with their frame times; \
                 open the capture as it was written, unsorted and unfiltered",
                header.cells[clock]
            );
            return Err(Error::at(header.number, message));
        }
        Ok(())
    }

    /// None if the frame was never shown, which each generation says in its own way.
    fn output_delay(&self, row: &Row) -> Result<Option<Nanos>, String> {
        let dropped = row.cell(self.dropped);
        let is_dropped = dropped.first() == Some(&b'1') || dropped.eq_ignore_ascii_case(b"true");
        if self.delay.is_empty()
            || is_dropped
            || self.displayed_time.is_some_and(|at| number(row.cell(at)) == Some(0.0))
        {
            return Ok(None);
        }
        let mut total = 0.0;
        for cell in self.delay.iter().map(|&column| row.cell(column)) {
            if cell.is_empty() || cell.eq_ignore_ascii_case(b"NA") {
                return Ok(None);
            }
            total += number(cell).ok_or_else(|| Unit::Ms.complain(cell, "display delay", "is not a number"))?;
        }
        Ok(Unit::Ms.checked(total).ok().filter(|&delay| delay > 0))
    }
}

impl Format for Columns {
    fn read(&self, row: &Row, batch: &mut Batch) -> Result<Option<Reading>, String> {
        let frame_type = row.cell(self.frame_type);
        let generated = !RENDERED_TYPES.iter().any(|known| known.eq_ignore_ascii_case(frame_type));
        if generated && self.timing == Timing::Starting {
            return Ok(None);
        }
        let mut time = 0;
        for cell in self.interval.iter().map(|&column| row.cell(column)) {
            if cell.eq_ignore_ascii_case(b"NA") {
                batch.untimed_rows += 1;
                return Ok(None);
            }
            time += self.unit.time(cell, "frame time")?;
        }
        Ok(Some(Reading {
            output: Measured::from(self.output_delay(row)?),
            detail: if generated { Detail::Generated } else { Detail::None },
            stream: batch.stream(self.stream.map(|column| row.cell(column)))?,
            ..Reading::new(time)
        }))
    }
}
