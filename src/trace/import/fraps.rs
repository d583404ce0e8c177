//! Fraps' `frametimes.csv`: a frame number and a running clock.

use super::{
    Options, Unit,
    generic::{Clock, rises},
    head::{Head, Line},
    table::{Layout, Timing},
};
use crate::trace::{Error, Source, Trace, UnitFrom};

#[expect(clippy::unnecessary_wraps, reason = "every format's recogniser has this type")]
pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let columns = |line: &Line| line.column("frame").and(line.column("timems"));
    let found = head.header(|line| columns(line).is_some()).filter(|_| options.column.is_none());
    Ok(found.and_then(|(index, header)| {
        let clock = columns(header)?;
        // Other tools put frame times under the same two names.
        let times: Vec<f64> = head.lines[index + 1..].iter().filter_map(|row| row.number_in(clock)).collect();
        let source =
            Source::table("Fraps", &format!("difference of {}", header.cells[clock]), Unit::Ms, UnitFrom::Header);
        (times.first() == Some(&0.0) || rises(&times)).then(|| Layout {
            format: Box::new(Clock { index: clock, unit: Unit::Ms }),
            trace: Trace { source, ..Trace::default() },
            timing: Timing::Clock,
            first_row: index + 1,
        })
    }))
}
