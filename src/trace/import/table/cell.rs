//! The text of one cell, and the checks on a time read from one.

use std::borrow::Cow;

use crate::{
    timestep::Nanos,
    trace::{MAX_FRAME_TIME, Unit, cells::nearest},
};

pub(super) const ESCAPE: u8 = 0x1b;

/// A cell without its padding and quotes.
#[inline]
pub fn trim(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        bare => bare,
    }
}

/// The length of the terminal's colour code that starts the text, if one does.
pub(super) fn colour_length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(&[ESCAPE, b'['])?;
    let parameters = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    rest.get(parameters)?.is_ascii_alphabetic().then_some(parameters + 3)
}

/// A cell without the colour codes around it.
pub(super) fn uncoloured(mut cell: &str) -> &str {
    while let Some(length) = colour_length(cell.as_bytes()) {
        cell = &cell[length..];
    }
    while let Some(at) = cell.rfind(char::from(ESCAPE))
        && colour_length(&cell.as_bytes()[at..]) == Some(cell.len() - at)
    {
        cell = &cell[..at];
    }
    cell
}

/// The same as `String::from_utf8_lossy`, which is slow to find that text is valid.
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell).map_or_else(|_| String::from_utf8_lossy(cell), Cow::Borrowed)
}

/// A cell for a message: short, and with control characters escaped.
pub fn quoted(cell: impl AsRef<[u8]>) -> String {
    format!("{:?}", String::from_utf8_lossy(cell.as_ref()).chars().take(40).collect::<String>())
}

/// Whether a line that starts with this cell is a comment.
pub fn is_comment(cell: &[u8]) -> bool {
    cell.starts_with(b"//") || cell.starts_with(b"```") || (cell.starts_with(b"#") && !is_failed_number(cell))
}

/// Whether a program or a spreadsheet meant to write a number here, and had none.
pub fn is_failed_number(cell: &[u8]) -> bool {
    const WORDS: [&str; 10] =
        ["nan", "-nan", "inf", "-inf", "infinity", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"];
    WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether it starts with a word such as `Total`.
pub fn is_statistic(cell: &[u8]) -> bool {
    const LABELS: [&str; 14] = [
        "total", "totals", "sum", "average", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count",
        "frames", "stdev",
    ];
    let word = cell.split(|byte| b" :".contains(byte)).next().unwrap_or_default();
    LABELS.iter().any(|label| word.eq_ignore_ascii_case(label.as_bytes()))
}

/// Whether it says that there is no value.
#[inline]
pub fn is_absent(cell: &[u8]) -> bool {
    cell.is_empty()
        || ["na", "n/a", "nil", "null", "none", "-"].iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Rounds a span of time to nanoseconds, if a frame could last that long.
#[inline]
pub fn span(value: f64, unit: Unit) -> Option<Nanos> {
    Some(nearest(value * unit.nanos())).filter(|nanos| (0..=MAX_FRAME_TIME).contains(nanos))
}

/// Says why a cell, which holds this value if any, is no span of time. `what` names it.
#[cold]
pub fn complain(cell: &[u8], value: Option<f64>, unit: Unit, what: &str) -> String {
    let fault = match value.or_else(|| fast_float2::parse(cell).ok().filter(|value: &f64| !value.is_finite())) {
        None if cell.is_empty() => "is missing",
        None => "is not a number",
        Some(value) if !value.is_finite() => "is not finite",
        Some(..0.0) => "is negative",
        Some(_) => "is over 24 hours, the limit",
    };
    let expected = match unit {
        Unit::S => "seconds, such as 0.016667",
        Unit::Ms => "milliseconds, such as 16.667",
        Unit::Us => "microseconds, such as 16667",
        Unit::Ns => "nanoseconds, such as 16666667",
    };
    format!("the {what} {} {fault}; expected {expected}", quoted(cell))
}
