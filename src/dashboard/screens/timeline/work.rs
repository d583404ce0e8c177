//! Where a frame's time went, in a trace that measured it.
//!
//! A row holds the work that shows up in the next row's `dt`, so all of this comes from the row before the frame's.

use crate::{
    analysis::work::{Phase, Split},
    timestep::Nanos,
    trace::{Column, Table},
};

/// The phases that a table measures, in the order in which they are stacked.
pub fn measured_in(table: &Table) -> impl Iterator<Item = Phase> {
    let is_timed = table.has(Column::Update) || table.has(Column::TickWork);
    Phase::ALL.into_iter().filter(move |phase| match phase {
        Phase::Ticks => table.has(Column::TickWork),
        Phase::Update => table.has(Column::Update),
        Phase::Draw => is_timed && table.has(Column::Draw),
        Phase::Waiting => is_timed,
    })
}

/// The phases of a frame's `dt`, which add up to it. Empty if its work is unknown.
pub fn split(table: &Table, index: usize) -> Vec<(Phase, Nanos)> {
    let Some(split) = Split::of(table, index) else { return Vec::new() };
    measured_in(table).map(|phase| (phase, split.time(phase))).collect()
}

pub fn blame(table: &Table, index: usize) -> Option<&str> {
    table.label(Column::Blame, index.checked_sub(1)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_frame_is_made_of_the_work_in_the_row_before() {
        let mut table: Table = [16, 100, 16].into_iter().collect();
        for (column, time) in [(Column::Update, 90.0), (Column::TickWork, 5.0), (Column::Draw, 3.0)] {
            table.set(column, 0, time);
        }
        table.set_label(Column::Blame, 0, "main.lua:12");
        assert_eq!(split(&table, 1), [(Phase::Ticks, 5), (Phase::Update, 85), (Phase::Draw, 3), (Phase::Waiting, 7)]);
        assert_eq!([0, 1, 2].map(|index| blame(&table, index)), [None, Some("main.lua:12"), None]);
        assert!(split(&table, 0).is_empty() && split(&table, 2).is_empty());
    }
}
