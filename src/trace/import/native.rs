//! tickscope's own traces, from the dashboard or from a game's recorder.

use super::{
    Options, Unit,
    cell::number,
    head::{Head, Line, plain},
    table::{Batch, Detail, Format, Layout, Reading, Row, Timing},
};
use crate::{
    timestep::{Nanos, parse_duration},
    trace::{
        Column, DisplayBasis, Error, Event, Kind, Phases, Reply, SceneKind, Setup, Source, Trace, UnitFrom, Vsync,
        event::parse_policies,
        format::{SIGNATURE, VERSION},
    },
};

struct Columns {
    dt: usize,
    draw: Option<usize>,
    ack: Option<usize>,
    bytes: Option<usize>,
    events: Option<usize>,
    /// Only a game's recorder writes it.
    update: Option<usize>,
    width: usize,
    others: Vec<(usize, Column)>,
}

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let signed = |line: &Line| Some(comment(line)?.to_lowercase().strip_prefix(SIGNATURE)?.trim().to_owned());
    let Some((line, version)) = head.lines.iter().take(20).find_map(|line| Some((line.number, signed(line)?))) else {
        return Ok(None);
    };
    if version.parse() != Ok(VERSION) {
        let message =
            format!("this is trace format {version:?}, and only {VERSION} is known; a newer tickscope reads it");
        return Err(Error::at(line, message));
    }
    let Some((index, header)) = head.header(|line| line.column("dtns").is_some()) else {
        return Err(Error::new("it has no frames under a header; expected dt_ns,draw_ns,ack_ns,bytes,ticks,events"));
    };
    let dt = header.chosen_column(options.column.as_deref().unwrap_or("dt_ns"))?;
    let columns = Columns {
        dt,
        draw: header.column("drawns"),
        ack: header.column("ackns"),
        bytes: header.column("bytes"),
        events: header.column("events"),
        others: Column::ALL.iter().filter_map(|&it| Some((header.column(&plain(it.heading()?))?, it))).collect(),
        update: header.column("updatens"),
        width: header.cells.iter().rposition(|name| !name.is_empty()).unwrap_or(0) + 1,
    };
    let format = if columns.update.is_some() { "tickscope trace 1 from a game" } else { "tickscope trace 1" };
    let mut trace = settings(&head.lines[..index])?;
    trace.source = Source::table(format, &header.cells[dt], Unit::Ns, UnitFrom::Format);
    Ok(Some(Layout { format: Box::new(columns), trace, timing: Timing::Ending, first_row: index + 1 }))
}

/// A comment's text, without the quotes and empty cells that a spreadsheet adds.
fn comment(line: &Line) -> Option<&str> {
    Some(line.text.trim_matches(['"', ',', ';', '\t', ' ']).strip_prefix('#')?.trim())
}

fn settings(lines: &[Line]) -> Result<Trace, Error> {
    let (mut trace, mut setup, mut tick_cost) = (Trace::default(), Setup::default(), 0);
    let (mut refresh, mut vsync, mut is_declared) = (None, true, false);
    for line in lines {
        let Some((key, value)) = comment(line).and_then(|text| text.split_once(':')) else { continue };
        let (value, fail) = (value.trim().to_lowercase(), |message| Error::at(line.number, message));
        match key.trim().to_lowercase().as_str() {
            "policy" => {
                setup.policies = parse_policies(value.split_whitespace()).map_err(fail)?;
                is_declared = true;
            }
            "scene" => setup.scene = SceneKind::parse(&value).map_err(fail)?,
            "tick-cost" => tick_cost = parse_duration(&value).map_err(|error| fail(error.to_string()))?,
            "source" => trace.recorded_by = Some(value),
            "ssh" => trace.route.ssh = value == "yes",
            "multiplexer" => trace.route.multiplexer = Some(value).filter(|name| name != "none"),
            // A game that cannot tell its refresh rate writes 0.
            "display-hz" => refresh = value.parse().ok(),
            "vsync" => {
                vsync = !["0", "no", "off", "false"].contains(&value.as_str());
                trace.vsync = if vsync { Vsync::On } else { Vsync::Off };
            }
            _ => {}
        }
    }
    trace.basis.display = refresh.filter(|_| vsync).map_or(DisplayBasis::FrameStart, DisplayBasis::FittedGrid);
    trace.events.extend(is_declared.then_some((0, Event::Segment(setup))));
    trace.events.push((0, Event::TickCost(tick_cost)));
    Ok(trace)
}

impl Format for Columns {
    fn read(&self, row: &Row, batch: &mut Batch) -> Result<Option<Reading>, String> {
        let optional = |column, what| -> Result<Option<Nanos>, String> {
            Some(row.cell(column)).filter(|cell| !cell.is_empty()).map(|cell| Unit::Ns.time(cell, what)).transpose()
        };
        let mut reading = Reading::new(Unit::Ns.time(row.cell(self.dt), "frame time")?);
        let draw = optional(self.draw, "draw time")?.unwrap_or(0);
        if self.update.is_some() {
            let update = optional(self.update, "update time")?.unwrap_or(0);
            reading.detail = Detail::Phases(Phases { update_ns: update as f32, draw_ns: draw as f32 });
        } else if !row.cell(self.bytes).is_empty() {
            let ack = optional(self.ack, "acknowledgement")?;
            reading.output = Some(draw + ack.unwrap_or(0)).into();
            reading.detail = Detail::Reply(Reply::new(ack, number(row.cell(self.bytes)).unwrap_or(0.0) as u32));
        }
        for &(at, column) in self.others.iter().filter(|(at, _)| !row.cell(*at).is_empty()) {
            let text = || String::from_utf8_lossy(row.cell(at)).into_owned();
            let value =
                if column.kind() == Kind::Label { Err(text()) } else { Ok(number(row.cell(at)).unwrap_or(f64::NAN)) };
            batch.cells.push((batch.readings.len(), column, value));
        }
        for word in row.cell(self.events).split(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
            batch.events.push((batch.readings.len(), String::from_utf8_lossy(word).parse()?));
        }
        Ok(Some(reading))
    }

    /// Half an event can still parse, as `@6` does for `@60`.
    fn may_be_torn(&self, row: &Row) -> bool {
        row.width() < self.width || !row.cell(self.events).is_empty()
    }
}
