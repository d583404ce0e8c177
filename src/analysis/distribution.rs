//! A distribution of signed times: HdrHistogram counts of three digits, with the count, mean and extremes exact.

use hdrhistogram::Histogram;
use serde::Serialize;

use super::millis;
use crate::timestep::Nanos;

/// A distribution in brief, in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Dist {
    pub count: u64,
    pub mean: f64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Debug, Clone)]
pub struct Distribution {
    positive: Histogram<u64>,
    /// By magnitude. Most distributions never need it.
    negative: Option<Box<Histogram<u64>>>,
    sum: i128,
    min: Nanos,
    max: Nanos,
}

fn histogram() -> Histogram<u64> {
    Histogram::new(3).expect("three digits is a valid precision")
}

impl Default for Distribution {
    fn default() -> Self {
        Self { positive: histogram(), negative: None, sum: 0, min: Nanos::MAX, max: Nanos::MIN }
    }
}

impl Distribution {
    #[inline]
    pub fn record(&mut self, value: Nanos) {
        let side =
            if value < 0 { self.negative.get_or_insert_with(|| Box::new(histogram())) } else { &mut self.positive };
        // The histogram grows to fit, and refuses only values above a century and a half.
        side.record(value.unsigned_abs().min(1 << 62)).ok();
        self.sum += i128::from(value);
        self.min = self.min.min(value);
        self.max = self.max.max(value);
    }

    pub fn count(&self) -> u64 {
        self.positive.len() + self.negative_count()
    }

    fn negative_count(&self) -> u64 {
        self.negative.as_ref().map_or(0, |side| side.len())
    }

    /// The least and greatest values, if there are any.
    pub fn range(&self) -> Option<(Nanos, Nanos)> {
        (self.min <= self.max).then_some((self.min, self.max))
    }

    pub fn mean(&self) -> Option<f64> {
        self.range().map(|_| self.sum as f64 / self.count() as f64)
    }

    /// The value at the nearest rank, for a quantile in 0..=1.
    pub fn quantile(&self, quantile: f64) -> Option<Nanos> {
        let (min, max) = self.range()?;
        let rank = ((quantile * self.count() as f64 - 1e-9).ceil() as u64).max(1);
        let at = |side: &Histogram<u64>, rank: u64| {
            side.median_equivalent(side.value_at_quantile((rank as f64 - 0.5) / side.len() as f64)) as Nanos
        };
        let value = match &self.negative {
            _ if rank >= self.count() || min == max => max,
            Some(side) if rank <= side.len() => -at(side, side.len() - rank + 1),
            _ => at(&self.positive, rank - self.negative_count()),
        };
        Some(value.clamp(min, max))
    }

    /// Each distinct value with its count, in no particular order across the sign.
    pub fn values(&self) -> impl Iterator<Item = (Nanos, u64)> {
        let sides = self.negative.iter().map(|side| (&**side, -1)).chain([(&self.positive, 1)]);
        sides.flat_map(move |(side, sign)| {
            side.iter_recorded().map(move |bucket| {
                let value = sign * side.median_equivalent(bucket.value_iterated_to()) as Nanos;
                (value.clamp(self.min, self.max), bucket.count_at_value())
            })
        })
    }

    /// The histograms of the values from zero up, and of the magnitudes of those below.
    pub fn sides(&self) -> (&Histogram<u64>, Option<&Histogram<u64>>) {
        (&self.positive, self.negative.as_deref())
    }

    pub fn brief(&self) -> Option<Dist> {
        let at = |quantile| self.quantile(quantile).map(millis);
        Some(Dist {
            count: self.count(),
            mean: self.mean()? / 1e6,
            p50: at(0.5)?,
            p90: at(0.9)?,
            p99: at(0.99)?,
            max: at(1.0)?,
        })
    }
}

impl FromIterator<Nanos> for Distribution {
    fn from_iter<I: IntoIterator<Item = Nanos>>(values: I) -> Self {
        let mut distribution = Self::default();
        values.into_iter().for_each(|value| distribution.record(value));
        distribution
    }
}
