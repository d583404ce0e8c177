//! A plain list of frame times, a log with labels, or any table with a column of frame times or a clock.
//!
//! `columns` finds the numbers below any `title`, `choice` picks a column by the evidence, `unit` settles its unit, and
//! `rows` reads it, with the help of `odd` for a line that is unlike the others and `torn` for the last.

mod advice;
mod choice;
mod clock;
mod columns;
mod commas;
mod doubts;
mod fps;
mod headless;
mod label;
mod name;
mod odd;
mod order;
mod rows;
mod series;
mod title;
mod torn;
mod unit;

use self::{
    choice::{Choice, Reading},
    columns::Columns,
    rows::{Anchor, Recent, Rows, Shape},
};
use super::layout::Layout;
use crate::trace::{
    Error, Source, Trace, UnitFrom,
    import::{
        capture::Capture,
        options::Options,
        table::{Fields, Head, Scanner, Separator, plain},
    },
};

/// How the source names a column that is a clock.
pub const DIFFERENCE_OF: &str = "difference of";
/// A growing file is read from this many rows on, if they leave no doubt.
const FEWEST_GROWING_ROWS: usize = 5;

pub fn recognise(head: &Head, options: &Options) -> Result<Layout, Error> {
    let chosen = options.column.as_deref();
    let is_in_words = head.dialect.separator == Separator::Words;
    if !is_in_words && (columns::needs_words(head) || commas::are_in_numbers(head, chosen)?) {
        return recognise(&head.in_words(), options);
    }
    let mut columns = columns::find(head, chosen)?;
    for series in &mut columns.series {
        unit::settle_thousands(series, head, columns.first_row, options.unit);
    }
    let first = head.lines.get(columns.first_row).ok_or_else(Capture::no_frames)?;
    let header = columns.header.map(|index| &head.lines[index]);
    let shape = shape(head, &columns);
    if let (Some(header), Separator::Byte(_)) = (header, head.dialect.separator) {
        head.check_widths(header, columns.first_row)?;
    }
    let line = header.unwrap_or(first).number;
    let choice = choice::choose(&columns.series, options).map_err(|message| Error::at(line, message))?;
    let notices: Vec<String> = columns.notice.iter().chain(&choice.notice).cloned().collect();
    if head.is_growing && !(notices.is_empty() && is_beyond_doubt(&choice)) {
        return Err(Capture::no_frames());
    }

    let Choice { series, reading, unit, unit_from, witness, anchor, is_counted, companion, .. } = choice;
    let mut fields = Fields::default();
    let notation = if unit_from == UnitFrom::Size { series.notation } else { series.notation.in_unit(unit) };
    let rows = Rows {
        field: fields.add(series.column, notation),
        reading,
        unit,
        notation,
        label: series.label.clone(),
        witness: witness.as_ref().map(|it| (fields.add(it.clock.column, it.clock.notation), it.tick)),
        disagreement: witness.map(|it| it.disagreement),
        anchor: anchor.map(|it| Anchor {
            field: fields.add(it.column, it.notation),
            label: it.label.clone(),
            is_counted,
        }),
        companion: companion.map(|companion| fields.add(companion.column, companion.notation)),
        shape,
        header: header.map(|header| plain(&header.text)),
        recent: Recent::default(),
    };
    let is_titled = series.name.meaning == name::Meaning::Nothing && columns.width == 1;
    let name = if is_titled { "1".into() } else { series.flag() };
    let kind = if columns.width == 1 && (header.is_none() || is_titled) { "list" } else { "table" };
    let name = if reading == Reading::Clock { format!("{DIFFERENCE_OF} {name}") } else { name };
    Ok(Layout {
        format: Box::new(rows),
        scanner: Scanner { dialect: head.dialect, fields },
        trace: Trace { source: Source::table(kind, &name, unit, unit_from), notices, ..Trace::default() },
        header: columns.header,
        first_row: columns.first_row,
    })
}

fn shape(head: &Head, columns: &Columns) -> Shape {
    let is_in_words = head.dialect.separator == Separator::Words;
    if is_in_words && columns.header.is_none() {
        return Shape::Log;
    }
    if columns.width == 1 {
        return Shape::List;
    }
    let header = columns.header.filter(|_| !is_in_words);
    Shape::Table { width: columns.width, header_width: header.map(|index| head.lines[index].cells.len()) }
}

/// Whether the few rows so far already show what the whole file will, so that following reads it as a report does.
fn is_beyond_doubt(choice: &Choice) -> bool {
    let series = choice.series;
    let is_likely = |value: f64| unit::LIKELY_FRAME.contains(&(value * choice.unit.nanos()));
    let is_unit_sure = choice.unit_from != UnitFrom::Size || series.values().all(is_likely);
    let may_be_a_clock = series.steps().all(|step| step >= 0.0) && series.steps().any(|step| step > 0.0);
    let is_plainly_frame_times = choice.reading == Reading::FrameTimes && !may_be_a_clock;
    series.count() >= FEWEST_GROWING_ROWS && is_unit_sure && is_plainly_frame_times
}
