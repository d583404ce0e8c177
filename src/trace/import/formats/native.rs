//! Format 1: tickscope's own traces, from the dashboard, a recorder, or any program that prints its columns.

use std::mem::take;

use super::layout::{Format, Layout, Verdict};
use crate::{
    timestep::{MILLISECOND, Rate, parse_duration},
    trace::{
        Column, DisplayBasis, Error, Event, Kind, MAX_FRAME_TIME, SceneKind, Setup, Source, Trace, Unit, UnitFrom,
        Vsync,
        event::parse_policies,
        format::{SIGNATURE, VERSION},
        import::{
            capture::{Capture, Skipped},
            options::Options,
            table::{Field, Fields, Head, Line, Notation, Row, Scanner, cell, plain},
        },
    },
};

const DT: &str = "dt_ns";
const EVENTS: &str = "events";
/// A header has far fewer settings than this. Other comments may go on for ever.
const MAX_COMMENTS: usize = 64;

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let header = head.header(|line| line.column(&plain(DT)).is_some());
    let above = &head.lines[..header.map_or(head.lines.len(), |(index, _)| index)];
    let comments: Vec<&str> = above.iter().filter_map(|line| comment(&line.text)).collect();
    let signed = above.iter().find_map(|line| Some((line.number, version(comment(&line.text)?)?)));
    if let Some((line, version)) = &signed {
        check_version(version).map_err(|message| Error::at(*line, message))?;
    }
    let Some((index, header)) = header else {
        let no_header = || Error::new("it has no frames under a header; expected a header that names dt_ns");
        return signed.map_or(Ok(None), |_| Err(no_header()));
    };
    let mut settings = Settings::parse(&comments);
    if signed.is_none() && !is_unsigned_trace(header, &settings, options) {
        return Ok(None);
    }
    if head.is_growing && header.cells.len() == 1 && head.lines.len() == index + 1 {
        return Err(Capture::no_frames());
    }
    head.check_widths(header, index + 1)?;

    let dt = header.chosen_column(options.column.as_deref().unwrap_or(DT))?;
    let mut fields = Fields::default();
    let names: Vec<&str> = header.cells.iter().map(AsRef::as_ref).collect();
    let columns = Columns::find(&names, dt, |column| fields.add(column, head.notation(index + 1, column)));
    settings.trace.notices.extend(columns.notice_of_unknown(&names));

    let is_from_a_game = [Column::Update, Column::Simulated, Column::TickWork, Column::X]
        .iter()
        .any(|column| columns.numbers.iter().any(|(_, found)| found == column));
    let format = if is_from_a_game { "tickscope trace 1 from a game" } else { "tickscope trace 1" };
    let mut trace = settings.trace;
    trace.source = Source::table(format, names[dt], Unit::Ns, UnitFrom::Format);
    trace.events = settings.events.into_iter().map(|event| (0, event)).collect();
    let rows = Rows { dt_name: plain(names[dt]), columns, comments: Vec::new() };
    Ok(Some(Layout::below(index, rows, Scanner { dialect: head.dialect, fields }, trace)))
}

/// Without the signature, `dt_ns` alone is a plain table. Another of the format's columns or settings makes it a trace.
fn is_unsigned_trace(header: &Line, settings: &Settings, options: &Options) -> bool {
    let has = |name: &str| header.column(&plain(name)).is_some();
    let mut headings = Column::ALL.iter().filter_map(|column| column.heading()).chain([EVENTS]);
    // The ticks in `export --to csv` are a policy's, and must not pass for a game's.
    let is_export = has("leftover_ns");
    let is_overruled = options.unit.is_some_and(|unit| unit != Unit::Ns)
        || options.column.as_ref().is_some_and(|column| plain(column) != plain(DT));
    (headings.any(has) || settings.count > 0) && !is_export && !is_overruled
}

/// A comment's text, without the quotes and empty cells that a spreadsheet adds.
fn comment(line: &str) -> Option<&str> {
    Some(line.trim_matches(['"', ',', ';', '\t', ' ', '\r']).strip_prefix('#')?.trim())
}

fn version(comment: &str) -> Option<String> {
    Some(comment.to_lowercase().strip_prefix(SIGNATURE)?.trim().to_owned())
}

fn check_version(version: &str) -> Result<(), String> {
    if version.parse() == Ok(VERSION) {
        return Ok(());
    }
    let version = cell::quoted(version);
    Err(format!("this is trace format {version}, and only {VERSION} is known; a newer tickscope reads it"))
}

/// The `# key: value` lines above a header.
#[derive(Default)]
struct Settings {
    trace: Trace,
    events: Vec<Event>,
    setup: Setup,
    is_declared: bool,
    tick_cost: i64,
    refresh: Option<Rate>,
    /// How many lines were settings.
    count: usize,
}

impl Settings {
    fn parse(comments: &[impl AsRef<str>]) -> Self {
        let mut settings = Self::default();
        for (key, value) in comments.iter().filter_map(|comment| comment.as_ref().split_once(':')) {
            let (key, value) = (key.trim().to_lowercase(), value.trim().to_lowercase());
            if let Err(cause) = settings.set(&key, &value) {
                let value = cell::quoted(value);
                settings.trace.notices.push(format!("ignored the header's {key}, {value}: {cause}"));
            }
        }
        let refresh = settings.refresh.filter(|_| settings.trace.vsync != Vsync::Off);
        settings.trace.basis.display = refresh.map_or(DisplayBasis::FrameStart, DisplayBasis::FittedGrid);
        settings.events.extend(settings.is_declared.then(|| Event::Segment(take(&mut settings.setup))));
        settings.events.push(Event::TickCost(settings.tick_cost));
        settings
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "policy" => {
                self.setup.policies = parse_policies(value.split_whitespace())?;
                self.is_declared = true;
            }
            "scene" => self.setup.scene = SceneKind::parse(value)?,
            "tick-cost" => self.tick_cost = parse_duration(value).map_err(|error| error.to_string())?,
            "source" => self.trace.recorded_by = Some(value.to_owned()),
            "ssh" => self.trace.route.ssh = value == "yes",
            "multiplexer" => self.trace.route.multiplexer = (value != "none").then(|| value.to_owned()),
            "display-hz" => self.refresh = parse_refresh(value)?,
            "vsync" => self.trace.vsync = parse_vsync(value)?,
            _ => return Ok(()),
        }
        self.count += 1;
        Ok(())
    }
}

/// A game that cannot tell its refresh rate writes 0 or less.
fn parse_refresh(value: &str) -> Result<Option<Rate>, String> {
    match value.trim_end_matches("hz").trim().replace([',', ';'], ".").parse::<f64>() {
        Ok(..=0.0) => Ok(None),
        Ok(hz) => Rate::from_hz(hz).map(Some).map_err(|error| error.to_string()),
        Err(_) if cell::is_absent(value.as_bytes()) => Ok(None),
        Err(_) => Err("expected a number, such as 59.94".into()),
    }
}

fn parse_vsync(value: &str) -> Result<Vsync, String> {
    match value {
        "0" | "no" | "off" | "false" => Ok(Vsync::Off),
        "yes" | "on" | "true" | "adaptive" => Ok(Vsync::On),
        // A swap interval, or -1 for adaptive vsync.
        _ if value.parse::<i8>().is_ok() => Ok(Vsync::On),
        _ if value == "unknown" || cell::is_absent(value.as_bytes()) => Ok(Vsync::Unknown),
        _ => Err("expected 0 or 1".into()),
    }
}

/// Where a header puts the columns of [`Column::ALL`].
struct Columns {
    dt: Field,
    numbers: Vec<(Field, Column)>,
    labels: Vec<(usize, Column)>,
    events: Option<usize>,
    width: usize,
}

impl Columns {
    fn find(names: &[&str], dt: usize, mut field: impl FnMut(usize) -> Field) -> Self {
        let position = |heading: &str| names.iter().position(|name| plain(name) == plain(heading));
        let found = Column::ALL.iter().filter_map(|&column| Some((position(column.heading()?)?, column)));
        let (labels, numbers): (Vec<_>, Vec<_>) = found.partition(|(_, column)| column.kind() == Kind::Label);
        Self {
            dt: field(dt),
            numbers: numbers.into_iter().map(|(at, column)| (field(at), column)).collect(),
            labels,
            events: position(EVENTS),
            width: names.iter().rposition(|name| !name.is_empty()).unwrap_or(0) + 1,
        }
    }

    fn notice_of_unknown(&self, names: &[&str]) -> Option<String> {
        let numbers = self.numbers.iter().map(|(field, _)| field.column).chain([self.dt.column]);
        let known: Vec<usize> = numbers.chain(self.labels.iter().map(|label| label.0)).chain(self.events).collect();
        let is_unknown = |(at, name): &(usize, &&str)| !known.contains(at) && !name.is_empty() && **name != DT;
        let unknown: Vec<String> =
            names.iter().enumerate().filter(is_unknown).map(|(_, it)| cell::quoted(it)).collect();
        let noun = if unknown.len() == 1 { "column" } else { "columns" };
        (!unknown.is_empty())
            .then(|| format!("skipped the unknown {noun} {}", unknown[..unknown.len().min(10)].join(", ")))
    }
}

struct Rows {
    columns: Columns,
    /// In plain form.
    dt_name: String,
    /// Those since the last frame, which may be the next run's settings.
    comments: Vec<String>,
}

impl Rows {
    /// A row may leave out its last cells. But `print(x, y)` or a row that a restart cut off must not pass for one.
    fn is_whole(&self, row: &Row, dt: f64) -> bool {
        const SHORTEST_LIKELY_FRAME: f64 = (MILLISECOND / 10) as f64;
        let is_readable =
            |(field, _): &(Field, Column)| row.number(*field).is_some() || row.cell(field.column).is_empty();
        row.width() >= self.columns.width
            || (row.width() > 1 && dt >= SHORTEST_LIKELY_FRAME && self.columns.numbers.iter().all(is_readable))
    }

    /// Reads a line with no frame time, which may be the header of another run.
    #[cold]
    fn read_other(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let names: Vec<_> = row.cells().map(String::from_utf8_lossy).collect();
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let Some(dt) = names.iter().position(|name| plain(name) == self.dt_name) else {
            let is_row = row.width() == self.columns.width && cell::is_failed_number(row.cell(self.columns.dt.column));
            return if is_row {
                row.span(self.columns.dt, Unit::Ns, "frame time").map(|_| Verdict::Stray)
            } else {
                Ok(Verdict::Stray)
            };
        };
        self.comments.iter().filter_map(|comment| version(comment)).try_for_each(|it| check_version(&it))?;
        let settings = Settings::parse(&take(&mut self.comments));
        let mut fields = Fields::default();
        self.columns = Columns::find(&names, dt, |column| fields.add(column, Notation::default()));
        for notice in settings.trace.notices.into_iter().chain(self.columns.notice_of_unknown(&names)) {
            capture.notice(notice);
        }
        capture.restart(settings.events);
        Ok(Verdict::NewColumns(Box::new(fields)))
    }

    fn read_text_cells(&self, row: &Row, index: usize, capture: &mut Capture) {
        for &(at, column) in &self.columns.labels {
            let text = row.cell(at);
            if !text.is_empty() {
                let text = String::from_utf8_lossy(text).replace("\"\"", "\"");
                capture.stream().frames.set_label(column, index, &text);
            }
        }
        let events = self.columns.events.map_or(&[][..], |at| row.cell(at));
        for word in events.split(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
            match String::from_utf8_lossy(word).parse() {
                Ok(event) => capture.stream().events.push((index, event)),
                Err(_) => capture.skip(Skipped::UnknownEvent, word),
            }
        }
    }
}

/// Whether a number makes sense in a column.
#[inline]
fn is_valid(value: f64, column: Column) -> bool {
    match column.kind() {
        Kind::Time => (0.0..=MAX_FRAME_TIME as f64).contains(&value),
        Kind::Count => (0.0..=f64::from(u32::MAX)).contains(&value),
        Kind::Length | Kind::Label => value.is_finite(),
    }
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        match row.number(self.columns.dt) {
            None => return self.read_other(row, capture),
            Some(dt) if !self.is_whole(row, dt) => return Ok(Verdict::Stray),
            Some(_) => {}
        }
        let index = capture.push(row.span(self.columns.dt, Unit::Ns, "frame time")?)?;
        for &(field, column) in &self.columns.numbers {
            match row.number(field) {
                Some(value) if is_valid(value, column) => capture.stream().frames.set(column, index, value),
                _ if cell::is_absent(row.cell(field.column)) => {}
                _ => capture.skip(Skipped::BadCell, row.cell(field.column)),
            }
        }
        self.read_text_cells(row, index, capture);
        self.comments.clear();
        Ok(Verdict::Frame)
    }

    fn read_comment(&mut self, row: &Row, _: &mut Capture) {
        if self.comments.len() == MAX_COMMENTS {
            self.comments.remove(0);
        }
        self.comments.extend(comment(&String::from_utf8_lossy(row.line())).map(String::from));
    }

    /// Half an event can still parse, as `@6` does for `@60`.
    fn may_be_torn(&self, row: &Row) -> bool {
        row.width() < self.columns.width || self.columns.events.is_some_and(|at| !row.cell(at).is_empty())
    }
}
