//! Files that look like captures but hold no consecutive frames.

use super::{
    Options,
    head::{Head, Line, plain},
};
use crate::trace::Error;

pub fn check(head: &Head, options: &Options) -> Result<(), Error> {
    let first = &head.lines[0];
    if first.text.to_lowercase().contains("hardware monitoring log") {
        let message = "this is an MSI Afterburner log, which samples about once a second and holds no consecutive \
                       frames; record with PresentMon or CapFrameX instead";
        return Err(Error::at(first.number, message));
    }
    if options.column.is_some() {
        return Ok(());
    }
    let has = |line: &Line, part: &str| line.cells.iter().any(|cell| plain(cell).contains(part));
    let is_summary = |line: &Line| {
        let is_table = line.cells.len() > 2;
        let fraps = ["frames", "min", "max", "avg"].iter().all(|name| line.column(name).is_some());
        fraps || (is_table && ["avgfps", "averagefps", "minfps"].iter().any(|part| has(line, part)))
    };
    if let Some((_, header)) = head.header(is_summary) {
        let message = "this is a summary of a run and holds no consecutive frames; \
                       open the per-frame log that was written beside it";
        return Err(Error::at(header.number, message));
    }
    Ok(())
}
