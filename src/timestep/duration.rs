//! Spans of time as text. Written here because the library has no dependencies.

use super::{MILLISECOND, Nanos, ParseError, SECOND};

const MICROSECOND: Nanos = 1000;
const MINUTE: Nanos = 60 * SECOND;
const HOUR: Nanos = 60 * MINUTE;
const DAY: Nanos = 24 * HOUR;

/// Longer than any trace, and short enough that sums of such spans cannot overflow.
pub(super) const MAX_DURATION: Nanos = 365 * DAY;

/// Reads a duration such as `250ms`, `0.3ms` or `1m30s`, to the nearest nanosecond.
///
/// # Errors
/// If it has no unit, is negative, or is longer than a year.
pub fn parse_duration(text: &str) -> Result<Nanos, ParseError> {
    sum_of_terms(text.trim()).filter(|&nanos| nanos <= MAX_DURATION).ok_or_else(|| ParseError::Duration(text.into()))
}

fn sum_of_terms(mut text: &str) -> Option<Nanos> {
    if text == "0" {
        return Some(0);
    }
    let mut total: Nanos = 0;
    loop {
        let (number, rest) = text.split_at(text.find(char::is_alphabetic)?);
        let (unit, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        total = total.checked_add(scale(number.trim(), unit_length(unit)?)?)?;
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}

/// A decimal number times `unit`, in integers so that `0.3ms` is exact.
fn scale(number: &str, unit: Nanos) -> Option<Nanos> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    let divisor = 10_i128.checked_pow(fraction.len().try_into().ok()?)?;
    Nanos::try_from((i128::from(digits) * i128::from(unit) + divisor / 2) / divisor).ok()
}

fn unit_length(name: &str) -> Option<Nanos> {
    Some(match name {
        "ns" | "nsec" | "nanos" => 1,
        "us" | "µs" | "usec" => MICROSECOND,
        "ms" | "msec" | "millis" => MILLISECOND,
        "s" | "sec" | "secs" | "second" | "seconds" => SECOND,
        "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
        "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => DAY,
        "w" | "wk" | "wks" | "week" | "weeks" => 7 * DAY,
        _ => return None,
    })
}

/// Spells a duration in the largest unit that keeps it exact.
#[must_use]
pub fn spell_duration(nanos: Nanos) -> String {
    let units = [(SECOND, "s"), (MILLISECOND, "ms"), (MICROSECOND, "us")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanos % size == 0).unwrap_or((1, "ns"));
    format!("{}{unit}", nanos / size)
}
