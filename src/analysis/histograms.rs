//! The four histograms, binned for drawing. The dashboard and the reports share them.

use super::{Distribution, Tally, millis, words};
use crate::timestep::{MILLISECOND, Nanos, Policy};

/// The least of 1, 2 or 5 times a power of ten that holds `value`.
pub fn round_up(value: f64) -> f64 {
    let decade = 10_f64.powf(value.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * decade).find(|&nice| nice >= value).unwrap_or(10.0 * decade)
}

/// The ends of the axes. Lanes that share these can be compared by eye.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scales {
    pub ticks: u64,
    pub leftover: (Nanos, Nanos),
    pub lost: (Nanos, Nanos),
    pub delay: (Nanos, Nanos),
}

impl Scales {
    pub fn covering<'a>(lanes: impl IntoIterator<Item = (&'a Policy, &'a Tally)>) -> Self {
        let mut scales = Self { ticks: 2, leftover: (0, 1), lost: (0, 10 * MILLISECOND), delay: (0, MILLISECOND) };
        for (policy, tally) in lanes {
            scales.ticks = scales.ticks.max(tally.largest_burst());
            scales.leftover.1 = scales.leftover.1.max(policy.exact_rate().period());
            widen(&mut scales.leftover, tally.leftover.range());
            widen(&mut scales.lost, tally.triggers.range());
            // One stall should not squeeze all the other frames into a bin; the last bin takes the overflow.
            let tail = tally.delay.quantile(0.99).unwrap_or(0).saturating_mul(3);
            widen(&mut scales.delay, tally.delay.range().map(|(least, most)| (least, most.min(tail))));
        }
        scales
    }
}

fn widen(axis: &mut (Nanos, Nanos), values: Option<(Nanos, Nanos)>) {
    let Some((least, most)) = values else { return };
    // A float stage can overshoot by a nanosecond.
    if least < axis.0 - 10 {
        axis.0 = -round_up(-least as f64) as Nanos;
    }
    if most > axis.1.saturating_add(10) {
        axis.1 = round_up(most as f64) as Nanos;
    }
}

/// Equal bins across an axis of time.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Bins {
    pub axis: (Nanos, Nanos),
    pub counts: Vec<u64>,
    /// Whether the last bin also holds values beyond the axis.
    pub overflows: bool,
}

impl Bins {
    pub fn new(distribution: &Distribution, axis: (Nanos, Nanos), bins: usize) -> Self {
        let mut counts = vec![0; bins.max(1)];
        let (last, width) = (counts.len() - 1, (axis.1 as f64 - axis.0 as f64) / counts.len() as f64);
        for (value, count) in distribution.values() {
            counts[(((value as f64 - axis.0 as f64) / width) as usize).min(last)] += count;
        }
        Self { axis, counts, overflows: distribution.range().is_some_and(|(_, most)| most - 10 > axis.1) }
    }

    /// Each bin's range in milliseconds, with its count.
    pub fn labelled(&self) -> Vec<(String, u64)> {
        let width = (millis(self.axis.1) - millis(self.axis.0)) / self.counts.len() as f64;
        let edge = |bin: usize| words::number(millis(self.axis.0) + width * bin as f64);
        let label = |bin: usize| match bin + 1 {
            next if self.overflows && next == self.counts.len() => format!("{} and up", edge(bin)),
            next => format!("{} to {}", edge(bin), edge(next)),
        };
        self.counts.iter().enumerate().map(|(bin, &count)| (label(bin), count)).collect()
    }
}

/// At most `slots` labelled bins for 0 to `most` ticks: one a count while there is room, then doubling.
pub fn tick_bins(tally: &Tally, most: u64, slots: usize) -> Vec<(String, u64)> {
    let starts_with = |singles: u64| -> Vec<u64> {
        let doubling = std::iter::successors(Some(singles), |start| start.checked_mul(2));
        (0..singles).chain(doubling).take_while(|&start| start <= most).collect()
    };
    let fitting = (2..=slots as u64).rev().map(starts_with).find(|starts| starts.len() <= slots);
    let mut starts = fitting.unwrap_or_else(|| starts_with(2));
    starts.truncate(slots.max(1));
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([most]);
    let bins = starts.iter().zip(ends).map(|(&start, end)| {
        let frames =
            tally.ticks_per_frame().filter(|(ticks, _)| (start..=end).contains(ticks)).map(|(_, frames)| frames);
        let label = match end {
            _ if end == start => start.to_string(),
            _ if end == most => format!("{start}+"),
            _ => format!("{start}-{end}"),
        };
        (label, frames.sum())
    });
    bins.collect()
}

/// All four for one lane, at the size that reports use.
#[derive(Debug, Clone, Default)]
pub struct Histograms {
    pub ticks: Vec<(String, u64)>,
    pub leftover: Bins,
    pub lost: Bins,
    pub delay: Bins,
}

impl Histograms {
    pub fn new(policy: &Policy, tally: &Tally) -> Self {
        const BINS: usize = 10;
        let scales = Scales::covering([(policy, tally)]);
        Self {
            ticks: tick_bins(tally, scales.ticks, BINS),
            leftover: Bins::new(&tally.leftover, scales.leftover, BINS),
            lost: Bins::new(&tally.triggers, scales.lost, BINS),
            delay: Bins::new(&tally.delay, scales.delay, BINS),
        }
    }
}
