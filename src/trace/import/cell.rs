//! Turns one cell into a number or a time.

use crate::{
    timestep::Nanos,
    trace::{MAX_FRAME_TIME, Unit},
};

impl Unit {
    fn expected(self) -> &'static str {
        match self {
            Self::S => "seconds, such as 0.016667",
            Self::Ms => "milliseconds, such as 16.667",
            Self::Us => "microseconds, such as 16667",
            Self::Ns => "nanoseconds, such as 16666667",
        }
    }

    /// Rounds a value in this unit, which must not be negative.
    #[inline]
    pub fn to_nanos(self, value: f64) -> Nanos {
        (value * self.nanos() + 0.5) as Nanos
    }

    /// Checks a value in this unit against the limits of a frame.
    #[inline]
    pub fn checked(self, value: f64) -> Result<Nanos, &'static str> {
        if (0.0..=MAX_FRAME_TIME as f64).contains(&(value * self.nanos())) {
            Ok(self.to_nanos(value))
        } else if !value.is_finite() {
            Err("is not finite")
        } else if value < 0.0 {
            Err("is negative")
        } else {
            Err("is over 24 hours, the limit")
        }
    }

    /// Reads a span of time. `what` names it in the error.
    #[inline]
    pub fn time(self, cell: &[u8], what: &str) -> Result<Nanos, String> {
        let value = number(cell).ok_or(if cell.is_empty() { "is missing" } else { "is not a number" });
        value.and_then(|value| self.checked(value)).map_err(|fault| self.complain(cell, what, fault))
    }

    #[cold]
    pub fn complain(self, cell: &[u8], what: &str, fault: &str) -> String {
        format!("the {what} {} {fault}; expected {}", quoted(cell), self.expected())
    }
}

/// A number with a decimal point or a decimal comma.
#[inline]
pub fn number(cell: &[u8]) -> Option<f64> {
    #[cold]
    fn with_comma(cell: &[u8]) -> Option<f64> {
        let mut digits = [0; 64];
        let digits = digits.get_mut(..cell.len())?;
        digits.copy_from_slice(cell);
        *digits.iter_mut().find(|byte| **byte == b',')? = b'.';
        fast_float2::parse(digits).ok()
    }
    fast_float2::parse(cell).ok().or_else(|| with_comma(cell))
}

/// A cell without its padding and quotes.
#[inline]
pub fn trim(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        bare => bare,
    }
}

/// A cell for a message: short, and with control characters escaped.
pub fn quoted(cell: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(cell).chars().take(40).collect::<String>())
}
