//! A distribution of signed times: HdrHistogram counts of three digits, with the count, mean and extremes exact.

use std::mem::take;

use fearless_simd::{Level, dispatch};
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

/// Something that values are counted into.
pub trait Record: Default {
    fn record(&mut self, value: Nanos);
}

impl Record for Distribution {
    fn record(&mut self, value: Nanos) {
        self.note_exactly(value, value, value);
        self.add_to_histogram(value, 1);
    }
}

impl Distribution {
    #[inline]
    fn note_exactly(&mut self, sum: Nanos, least: Nanos, most: Nanos) {
        self.sum += i128::from(sum);
        self.min = self.min.min(least);
        self.max = self.max.max(most);
    }

    fn add_to_histogram(&mut self, value: Nanos, count: u64) {
        let side =
            if value < 0 { self.negative.get_or_insert_with(|| Box::new(histogram())) } else { &mut self.positive };
        // The histogram grows to fit, and refuses only values above a century and a half.
        side.record_n(value.unsigned_abs().min(1 << 62), count).ok();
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
        let mut bulk = Bulk::default();
        values.into_iter().for_each(|value| bulk.record(value));
        bulk.finish()
    }
}

/// Values that a [`Bulk`] takes in at once.
const BATCH: usize = 256;

/// Loads a distribution that is read only once it is complete, in a fraction of the instructions.
///
/// Three digits tell values apart by their leading eleven bits alone, so those that share them go in as one.
#[derive(Debug)]
pub struct Bulk {
    waiting: [Nanos; BATCH],
    waiting_count: usize,
    counts: Vec<u32>,
    distribution: Distribution,
}

impl Default for Bulk {
    fn default() -> Self {
        Self { waiting: [0; BATCH], waiting_count: 0, counts: Vec::new(), distribution: Distribution::default() }
    }
}

impl Record for Bulk {
    #[inline(always)]
    fn record(&mut self, value: Nanos) {
        let count = self.waiting_count;
        match self.waiting.get_mut(count) {
            Some(slot) => (*slot, self.waiting_count) = (value, count + 1),
            None => self.flush_and_record(value),
        }
    }
}

/// The lowest bit of this float counts 1, so a smaller number becomes a float by taking the place of its fraction.
const UNIT_FRACTION: f64 = (1_u64 << 52) as f64;
/// The bits of a float below its leading eleven.
const SLOT_SHIFT: u32 = 42;
/// 0 counts as a half, so that it is just below the other slots.
const LEAST_SLOTTED: f64 = 0.5;

/// A float's leading bits, which any processor finds for several values at once. A negative value gets a slot above
/// every positive one's.
#[inline(always)]
fn slot_of(value: Nanos) -> u32 {
    let float = f64::from_bits(value as u64 | UNIT_FRACTION.to_bits()) - UNIT_FRACTION;
    let float = if float < LEAST_SLOTTED { LEAST_SLOTTED } else { float };
    ((float.to_bits() - LEAST_SLOTTED.to_bits()) >> SLOT_SHIFT) as u32
}

fn least_in_slot(slot: usize) -> Nanos {
    f64::from_bits(((slot as u64) << SLOT_SHIFT) + LEAST_SLOTTED.to_bits()) as Nanos
}

impl Bulk {
    #[cold]
    #[inline(never)]
    fn flush_and_record(&mut self, value: Nanos) {
        self.flush();
        self.record(value);
    }

    fn flush(&mut self) {
        dispatch!(Level::new(), _ => self.count_waiting());
    }

    /// Each pass is simple enough for the compiler to take several values at once.
    #[inline(always)]
    fn count_waiting(&mut self) {
        let values = &self.waiting[..take(&mut self.waiting_count)];
        let least = values.iter().fold(Nanos::MAX, |least, &value| least.min(value));
        let most = values.iter().fold(Nanos::MIN, |most, &value| most.max(value));
        let is_too_large = least.unsigned_abs().max(most.unsigned_abs()) >= UNIT_FRACTION as u64 / 2;
        if is_too_large || most < 0 {
            return values.iter().for_each(|&value| self.distribution.record(value));
        }
        self.distribution.note_exactly(values.iter().sum(), least, most);
        self.counts.resize(self.counts.len().max(slot_of(most) as usize + 1), 0);
        if least == most {
            self.counts[slot_of(most) as usize] += values.len() as u32;
            return;
        }
        let mut slots = [0; BATCH];
        slots.iter_mut().zip(values).for_each(|(slot, &value)| *slot = slot_of(value));
        for (&slot, &value) in slots.iter().zip(values) {
            match self.counts.get_mut(slot as usize) {
                Some(count) => *count += 1,
                None => self.distribution.add_to_histogram(value, 1),
            }
        }
    }

    pub fn finish(mut self) -> Distribution {
        self.flush();
        for (slot, count) in self.counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            self.distribution.add_to_histogram(least_in_slot(slot), count.into());
        }
        self.distribution
    }
}
