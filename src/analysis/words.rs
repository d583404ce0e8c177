//! Figures as short text, the same on every screen and in every report.

use crate::timestep::{Nanos, SECOND};

/// Stands for what was not measured.
pub const UNMEASURED: &str = "-";

/// About three significant digits, with no exponent.
pub fn number(value: f64) -> String {
    match value.abs() {
        ..0.005 => "0".into(),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

/// A span given in milliseconds, with a unit that suits its size.
pub fn span(millis: f64) -> String {
    if millis.abs() < 999.5 { format!("{} ms", number(millis)) } else { format!("{} s", number(millis / 1e3)) }
}

pub fn duration(nanos: Nanos) -> String {
    span(super::millis(nanos))
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Minutes and seconds.
pub fn clock(nanos: Nanos) -> String {
    format!("{}:{:02}", nanos / SECOND / 60, nanos / SECOND % 60)
}

pub fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from a file, with anything that a terminal would obey or reorder spelt out.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
