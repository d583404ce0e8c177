//! Counts what was left out of a file, so that nothing is dropped in silence.

use std::collections::BTreeMap;

use crate::trace::import::table::cell::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skipped {
    /// Something that the game printed, or a footer.
    StrayLine,
    /// A row for which the capture tool itself had no frame time.
    UntimedRow,
    BadCell,
    UnknownEvent,
    TornLine,
}

#[derive(Debug)]
struct Tally {
    count: usize,
    first_line: usize,
    first_text: String,
}

#[derive(Debug, Default)]
pub(super) struct SkipLog(BTreeMap<Skipped, Tally>);

impl SkipLog {
    pub fn add(&mut self, what: Skipped, line: usize, text: &[u8]) {
        let first = || Tally { count: 0, first_line: line, first_text: quoted(text.trim_ascii()) };
        self.0.entry(what).or_insert_with(first).count += 1;
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(what, Tally { count, first_line: line, first_text: text })| {
            let [one, many] = match what {
                Skipped::TornLine => {
                    return format!("skipped line {line}, the last, which has no line end and looks cut short");
                }
                Skipped::StrayLine => ["line that holds no frame", "lines that hold no frame"],
                Skipped::UntimedRow => ["row that has no frame time", "rows that have no frame time"],
                Skipped::BadCell => ["cell that holds no usable number", "cells that hold no usable number"],
                Skipped::UnknownEvent => ["unknown event", "unknown events"],
            };
            match count {
                1 => format!("skipped 1 {one}: {text} on line {line}"),
                _ => format!("skipped {count} {many}; the first is {text} on line {line}"),
            }
        })
    }
}
