//! Rates as exact ratios.

use std::{fmt, str::FromStr};

use super::{ParseError, division::floor_div};

/// A span of time in nanoseconds. Signed, since leftover and dropped time can be negative.
pub type Nanos = i64;

/// One millisecond.
pub const MILLISECOND: Nanos = 1_000_000;
/// One second.
pub const SECOND: Nanos = 1_000_000_000;

/// Nanoseconds times [`Rate::cycles`]. Both a nanosecond and a step are a whole number of these.
pub(super) type Units = i128;

/// A frequency between 1 and 10,000 Hz, held as a ratio so that 60 and 59.94 are both exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    cycles: i64,
    nanos: Nanos,
}

impl Rate {
    /// 60 Hz, the tick rate when nothing says otherwise.
    pub const DEFAULT: Self = Self::hz(60);

    /// A whole number of hertz, confined to the valid range.
    #[must_use]
    pub const fn hz(hz: u16) -> Self {
        let hz = match hz {
            0 => 1,
            1..=10_000 => hz,
            _ => 10_000,
        };
        Self::ratio(hz as i64, SECOND)
    }

    /// A rate in hertz, rounded to three decimals.
    ///
    /// # Errors
    /// If it is not between 1 and 10,000.
    pub fn from_hz(hz: f64) -> Result<Self, ParseError> {
        let millihertz = (hz * 1e3).round();
        if (1e3..=1e7).contains(&millihertz) {
            Ok(Self::ratio(millihertz as i64, 1000 * SECOND))
        } else {
            Err(ParseError::Rate(hz.to_string()))
        }
    }

    pub(super) const fn ratio(cycles: i64, nanos: Nanos) -> Self {
        let (mut divisor, mut rest) = (cycles, nanos);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { cycles: cycles / divisor, nanos: nanos / divisor }
    }

    /// The numerator: this many cycles take exactly [`Self::nanos`].
    #[must_use]
    pub fn cycles(self) -> i64 {
        self.cycles
    }

    /// The denominator: the time that [`Self::cycles`] cycles take.
    #[must_use]
    pub fn nanos(self) -> Nanos {
        self.nanos
    }

    /// The rate in hertz.
    #[must_use]
    pub fn as_hz(self) -> f64 {
        self.cycles as f64 * 1e9 / self.nanos as f64
    }

    /// The time of `count` cycles, rounded up so that an accumulator at this rate finds all of them due.
    #[must_use]
    pub fn time_of(self, count: u64) -> Nanos {
        self.to_nanos(Units::from(count) * self.step() + Units::from(self.cycles - 1))
    }

    /// One cycle, rounded up.
    #[must_use]
    pub fn period(self) -> Nanos {
        self.time_of(1)
    }

    pub(super) fn step(self) -> Units {
        self.nanos.into()
    }

    pub(super) fn to_units(self, nanos: Nanos) -> Units {
        Units::from(nanos) * Units::from(self.cycles)
    }

    pub(super) fn to_nanos(self, units: Units) -> Nanos {
        floor_div(units, self.cycles)
    }

    /// The same span in the units of another rate.
    pub(super) fn convert(self, units: Units, to: Self) -> Units {
        units * Units::from(to.cycles) / Units::from(self.cycles)
    }

    pub(super) fn units_per_second(self) -> f64 {
        self.cycles as f64 * 1e9
    }
}

impl FromStr for Rate {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let hz = text.trim().to_ascii_lowercase().trim_end_matches("hz").parse::<f64>().unwrap_or(f64::NAN);
        let was_not_rounded = |rate: &Self| (rate.as_hz() - hz).abs() < 1e-9;
        Self::from_hz(hz).ok().filter(was_not_rounded).ok_or_else(|| ParseError::Rate(text.to_owned()))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.as_hz() * 1e3).round() / 1e3).fmt(f)
    }
}
