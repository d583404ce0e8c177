//! Files that look like captures, but hold no consecutive frames that tickscope can read.

use super::{json, layout::Layout};
use crate::trace::{
    Error,
    import::{
        options::Options,
        table::{Head, Line, plain},
    },
};

/// A summary has a row for each run, and few runs.
const LONGEST_SUMMARY: usize = 100;

/// A file of one row with more numbers than this is a list that was written sideways.
const WIDEST_LONE_ROW: usize = 8;

/// Never gives a layout: it refuses a file by name, or lets it pass.
pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let first = &head.lines[0];
    if first.text.to_lowercase().contains("hardware monitoring log") {
        let message = "this is an MSI Afterburner log, which samples about once a second and holds no consecutive \
                       frames; record with PresentMon or CapFrameX instead";
        return Err(Error::at(first.number, message));
    }
    let is_android = |line: &&Line| line.text.contains("---PROFILEDATA---") || line.text.contains("IntendedVsync");
    if let Some(line) = head.lines.iter().find(is_android) {
        let message = "this is Android's `dumpsys gfxinfo framestats`, which lists only the last frames that the \
                       view system drew, and not a game's loop; print the game's wall-clock dt once a frame instead";
        return Err(Error::at(line.number, message));
    }
    if let Some(line) = head.rows(0).next().filter(|line| line.number > 1 && json::is_json(line.text.as_bytes())) {
        return Err(Error::at(line.number, "JSON starts here; remove the comment or the code fence around it"));
    }
    if head.rows(0).count() == 1 && head.rows(0).all(|line| line.count_numbers() > WIDEST_LONE_ROW) {
        return Err(Error::at(first.number, "the numbers are all on one line; put each frame's on a line of its own"));
    }
    let has = |line: &Line, part: &str| line.cells.iter().any(|cell| plain(cell).contains(part));
    let is_summary = |line: &Line| {
        let is_from_fraps = ["frames", "min", "max", "avg"].iter().all(|name| line.column(name).is_some());
        let has_statistics = ["avgfps", "averagefps", "minfps"].iter().any(|part| has(line, part));
        is_from_fraps || (line.cells.len() > 2 && has_statistics) || line.column("percentile").is_some()
    };
    match head.header(is_summary) {
        Some((_, header)) if options.column.is_none() && head.lines.len() <= LONGEST_SUMMARY => {
            let message = "this is a summary of a run and holds no consecutive frames; \
                           open the per-frame log that was written beside it";
            Err(Error::at(header.number, message))
        }
        _ => Ok(None),
    }
}
