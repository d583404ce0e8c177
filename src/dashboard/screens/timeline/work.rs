//! Where a frame's time went, in a trace that measured it.
//!
//! A row holds the work that shows up in the next row's `dt`, so all of this comes from the row before the frame's.

use crate::{
    timestep::Nanos,
    trace::{Column, Table},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Ticks,
    /// The rest of the update, or all of it if the ticks were not timed.
    Update,
    Draw,
    /// All that no callback accounts for: vsync, a limiter, the graphics card.
    Waiting,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ticks => "ticks",
            Self::Update => "update",
            Self::Draw => "draw",
            Self::Waiting => "waiting",
        }
    }

    /// The parts that a table measures, in the order in which they are stacked.
    pub fn measured_in(table: &Table) -> Vec<Self> {
        let columns = [(Self::Ticks, Column::TickWork), (Self::Update, Column::Update), (Self::Draw, Column::Draw)];
        let parts = columns.into_iter().filter(|&(_, column)| table.has(column)).map(|(part, _)| part);
        parts.chain([Self::Waiting]).filter(|_| table.has(Column::Update)).collect()
    }
}

/// The parts of a frame's `dt`, which add up to it. Empty if its work is unknown.
pub fn split(table: &Table, index: usize) -> Vec<(Part, Nanos)> {
    let cell = |column| table.whole(column, index.checked_sub(1)?);
    let Some(update) = cell(Column::Update) else { return Vec::new() };
    let ticks = cell(Column::TickWork);
    let measured =
        [(Part::Ticks, ticks), (Part::Update, Some(update - ticks.unwrap_or(0))), (Part::Draw, cell(Column::Draw))];
    // The timers of the parts and of the frame need not agree to the nanosecond.
    let mut left = table.dt(index);
    let mut parts = Vec::new();
    for (part, time) in measured {
        if let Some(time) = time.map(|time| time.clamp(0, left)) {
            parts.push((part, time));
            left -= time;
        }
    }
    parts.push((Part::Waiting, left));
    parts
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
        assert_eq!(split(&table, 1), [(Part::Ticks, 5), (Part::Update, 85), (Part::Draw, 3), (Part::Waiting, 7)]);
        assert_eq!([0, 1, 2].map(|index| blame(&table, index)), [None, Some("main.lua:12"), None]);
        assert!(split(&table, 0).is_empty() && split(&table, 2).is_empty());
    }
}
