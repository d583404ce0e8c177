//! The rows of a trace, and whatever else a game prints among them.

use std::mem::take;

use super::settings::{Settings, check_version, comment, version};
use crate::{
    timestep::MILLISECOND,
    trace::{
        Column, Kind, MAX_FRAME_TIME, Unit,
        cells::nearest,
        import::{
            capture::{Capture, Skipped},
            formats::layout::{Format, Verdict},
            table::{Field, Fields, Notation, Row, RowRange, cell, plain},
        },
    },
};

pub const DT: &str = "dt_ns";
pub const EVENTS: &str = "events";
/// A header has far fewer settings than this. Other comments may go on for ever.
const MAX_COMMENTS: usize = 64;
/// A number that has lost a digit is a tenth of what it was, and its neighbours seldom differ by this much.
const SHRINKAGE: f64 = 5.0;
/// Enough to hold a frame of one tick, in a game that often runs several.
const RECENT_FRAMES: usize = 64;

pub struct Numbers {
    field: Field,
    pub column: Column,
}

/// Where a header puts the columns of [`Column::ALL`].
pub struct Columns {
    pub dt: Field,
    pub numbers: Vec<Numbers>,
    pub labels: Vec<(usize, Column)>,
    pub events: Option<usize>,
    pub width: usize,
}

impl Columns {
    pub fn find(names: &[&str], dt: usize, mut field: impl FnMut(usize) -> Field) -> Self {
        let position = |heading: &str| names.iter().position(|name| plain(name) == plain(heading));
        let found = Column::ALL.iter().filter_map(|&column| Some((position(column.heading()?)?, column)));
        let (labels, numbers): (Vec<_>, Vec<_>) = found.partition(|(_, column)| column.kind() == Kind::Label);
        Self {
            dt: field(dt),
            numbers: numbers.into_iter().map(|(at, column)| Numbers { field: field(at), column }).collect(),
            labels,
            events: position(EVENTS),
            width: names.iter().rposition(|name| !name.is_empty()).unwrap_or(0) + 1,
        }
    }

    pub fn notice_of_unknown(&self, names: &[&str]) -> Option<String> {
        let numbers = self.numbers.iter().map(|numbers| numbers.field.column).chain([self.dt.column]);
        let known: Vec<usize> = numbers.chain(self.labels.iter().map(|label| label.0)).chain(self.events).collect();
        let is_unknown = |(at, name): &(usize, &&str)| !known.contains(at) && !name.is_empty() && **name != DT;
        let unknown: Vec<String> =
            names.iter().enumerate().filter(is_unknown).map(|(_, it)| cell::quoted(it)).collect();
        let noun = if unknown.len() == 1 { "column" } else { "columns" };
        (!unknown.is_empty())
            .then(|| format!("skipped the unknown {noun} {}", unknown[..unknown.len().min(10)].join(", ")))
    }
}

pub struct Rows {
    columns: Columns,
    /// In plain form.
    dt_name: String,
    /// The first run's, which a later run's columns are taken to share.
    notation: Notation,
    /// Those since the last frame, which may be the next run's settings.
    comments: Vec<String>,
    previous_dt: f64,
}

impl Rows {
    pub fn new(columns: Columns, dt_name: &str, notation: Notation) -> Self {
        Self { columns, dt_name: plain(dt_name), notation, comments: Vec::new(), previous_dt: 0.0 }
    }

    /// A row may leave out its last cells. But `print(x, y)` or a row that a restart cut off must not pass for one.
    #[inline]
    fn is_whole(&self, row: &Row, dt: f64) -> bool {
        const SHORTEST_LIKELY_FRAME: f64 = (MILLISECOND / 10) as f64;
        let is_readable =
            |Numbers { field, .. }: &Numbers| row.number(*field).is_some() || row.cell(field.column).is_empty();
        let is_as_wide = row.width() == self.columns.width
            || row.cell(self.columns.width).is_empty() && row.width() > self.columns.width;
        (is_as_wide && (dt >= SHORTEST_LIKELY_FRAME || dt.fract() == 0.0))
            || (row.width() > 1 && dt >= SHORTEST_LIKELY_FRAME && self.columns.numbers.iter().all(is_readable))
    }

    /// Counts the cells of the latest frames that hold neither a usable number nor nothing, and forgets them.
    #[cold]
    fn skip_bad_cells(&self, rows: &RowRange, capture: &mut Capture) {
        let first = capture.stream().frames.len() - rows.len();
        capture.line -= rows.clone().map(|row| row.lines()).sum::<usize>();
        for (index, row) in (first..).zip(rows.clone()) {
            for &Numbers { field, column } in &self.columns.numbers {
                let is_usable = row.number(field).is_some_and(|value| !has_senseless_number(column, &[value]));
                if !is_usable && !cell::is_absent(row.cell(field.column)) {
                    capture.skip(Skipped::BadCell, row.cell(field.column));
                    capture.stream().frames.unset(column, index);
                }
            }
            capture.line += row.lines();
        }
    }

    /// Forgets the last cell of a row with no line end, if it is far smaller than those above it.
    #[cold]
    fn skip_torn_cell(&self, row: &Row, capture: &mut Capture) {
        let is_last =
            |numbers: &&Numbers| numbers.field.column + 1 == row.width() && numbers.column.kind() != Kind::Length;
        let Some(&Numbers { column, .. }) = self.columns.numbers.iter().find(is_last) else { return };
        let frames = &mut capture.stream().frames;
        let latest = frames.len() - 1;
        let positive = |index: usize| frames.get(column, index).filter(|&value| value > 0.0);
        let least = (latest.saturating_sub(RECENT_FRAMES)..latest).filter_map(positive).reduce(f64::min);
        if positive(latest).zip(least).is_some_and(|(last, least)| SHRINKAGE * last < least) {
            frames.unset(column, latest);
            capture.notice("took the very last cell as unknown, since it has no line end and looks cut short".into());
        }
    }

    /// In nearly every row they are empty.
    #[inline(always)]
    fn has_text_cells(&self, row: &Row) -> bool {
        self.columns.labels.iter().any(|&(at, _)| !row.is_empty(at))
            || self.columns.events.is_some_and(|at| !row.is_empty(at))
    }

    #[cold]
    fn read_text_cells(&self, row: Row, capture: &mut Capture) {
        let index = capture.stream().frames.len() - 1;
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

/// Whether any of them cannot be in this column. NaN stands for no number, and passes.
#[expect(clippy::float_cmp, reason = "a count is exactly whole")]
fn has_senseless_number(column: Column, numbers: &[f64]) -> bool {
    // With no early exit, it takes several numbers at once.
    fn any(numbers: &[f64], is_senseless: impl Fn(f64) -> bool) -> bool {
        numbers.iter().fold(false, |any, &value| any | (!value.is_nan() & is_senseless(value)))
    }
    match column.kind() {
        Kind::Time => any(numbers, |time| !(0.0..=MAX_FRAME_TIME as f64).contains(&time)),
        Kind::Count => any(numbers, |count| f64::from(nearest(count) as u32) != count),
        Kind::Length | Kind::Label => any(numbers, f64::is_infinite),
    }
}

impl Format for Rows {
    #[inline(always)]
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let Some(dt) = row.number(self.columns.dt).filter(|&dt| self.is_whole(row, dt)) else {
            return Ok(Verdict::Stray);
        };
        self.previous_dt = dt;
        capture.push(row.span(self.columns.dt, Unit::Ns, "frame time")?)?;
        if self.has_text_cells(row) {
            self.read_text_cells(*row, capture);
        }
        self.comments.clear();
        Ok(Verdict::Frame)
    }

    fn read_columns(&mut self, rows: &RowRange, capture: &mut Capture) {
        let mut may_have_bad_cells = false;
        for &Numbers { field, column } in &self.columns.numbers {
            let numbers = rows.numbers(field);
            capture.stream().frames.set_latest(column, numbers);
            may_have_bad_cells |= rows.may_have_text(field) || has_senseless_number(column, numbers);
        }
        if may_have_bad_cells {
            self.skip_bad_cells(rows, capture);
        }
        if let Some(last) = rows.clone().last().filter(Row::is_unterminated) {
            self.skip_torn_cell(&last, capture);
        }
    }

    /// A line with no frame time may be the header of another run.
    fn read_stray(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        if row.number(self.columns.dt).is_some() {
            return Ok(Verdict::Stray);
        }
        let names: Vec<_> = row.cells().map(String::from_utf8_lossy).collect();
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let Some(dt) = names.iter().position(|name| plain(name) == self.dt_name) else {
            if row.width() == self.columns.width && cell::is_failed_number(row.cell(self.columns.dt.column)) {
                return Err(row.complain(self.columns.dt, Unit::Ns, "frame time"));
            }
            return Ok(Verdict::Stray);
        };
        self.comments.iter().filter_map(|comment| version(comment)).try_for_each(|it| check_version(&it))?;
        let settings = Settings::parse(&take(&mut self.comments));
        let mut fields = Fields::default();
        self.columns = Columns::find(&names, dt, |column| fields.add(column, self.notation));
        for notice in settings.trace.notices.into_iter().chain(self.columns.notice_of_unknown(&names)) {
            capture.notice(notice);
        }
        capture.restart(settings.events);
        Ok(Verdict::NewColumns(Box::new(fields)))
    }

    fn read_comment(&mut self, row: &Row, _: &mut Capture) {
        if self.comments.len() == MAX_COMMENTS {
            self.comments.remove(0);
        }
        self.comments.extend(comment(&String::from_utf8_lossy(row.line())).map(String::from));
    }

    /// Half an event can still parse, as `@6` does for `@60`.
    fn may_be_torn(&self, row: &Row) -> bool {
        let is_dt_last = self.columns.dt.column + 1 == row.width();
        let has_lost_digits =
            is_dt_last && row.number(self.columns.dt).is_some_and(|dt| SHRINKAGE * dt < self.previous_dt);
        row.width() < self.columns.width
            || has_lost_digits
            || self.columns.events.is_some_and(|at| !row.cell(at).is_empty())
    }
}
