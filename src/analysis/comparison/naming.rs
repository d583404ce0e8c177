//! What a lane is called, on every screen and in every report.

use crate::lanes::{Origin, Subject};

/// Says so if the lane is not the game's own loop.
pub fn lane_name(subject: &Subject) -> String {
    let is_tried = subject.is_what_if() && subject.origin != Origin::Assumed;
    table_name(subject) + if is_tried { " (what-if)" } else { "" }
}

/// For a report, whose headings already say which lanes are what-ifs.
pub fn table_name(subject: &Subject) -> String {
    subject.name() + if subject.origin == Origin::Assumed { " (assumed)" } else { "" }
}

/// For the narrow margin of a chart.
pub fn margin_name(subject: &Subject) -> String {
    if subject.is_what_if() { format!("if {}", subject.name()) } else { subject.name() }
}
