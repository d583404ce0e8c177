//! Format 1: tickscope's own traces, from the dashboard, a recorder, or any program that prints its columns.

mod rows;
mod settings;

use self::{
    rows::{Columns, DT, EVENTS, Rows},
    settings::{Settings, check_version, comment, version},
};
use super::layout::Layout;
use crate::trace::{
    Column, Error, Source, Unit, UnitFrom,
    import::{
        capture::Capture,
        options::Options,
        table::{Fields, Head, Line, Scanner, plain},
    },
};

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
        .any(|column| columns.numbers.iter().any(|found| found.column == *column));
    let format = if is_from_a_game { "tickscope trace 1 from a game" } else { "tickscope trace 1" };
    let mut trace = settings.trace;
    trace.source = Source::table(format, names[dt], Unit::Ns, UnitFrom::Format);
    trace.events = settings.events.into_iter().map(|event| (0, event)).collect();
    let rows = Rows::new(columns, names[dt], head.notation(index + 1, dt));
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
