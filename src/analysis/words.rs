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

/// The rate of frames of this length, without its unit.
pub fn fps(frame: Nanos) -> String {
    number(1e9 / frame.max(1) as f64)
}

/// With commas between the thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

pub fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a file, with anything unprintable spelt out.
pub fn printable(text: &str) -> String {
    let mut spelt = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            spelt.extend(character.escape_default());
        } else {
            spelt.push(character);
        }
    }
    spelt
}
