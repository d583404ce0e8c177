//! Filters at work: each takes a delta and says where its time went.

use super::{Filter, Nanos, Rate, TriggerKind, division::floor_div, rate::Units, smoother::Smoother};

/// The tolerance of Glaiel's `FrameTimingControl`, which this filter follows.
const SNAP_TOLERANCE: Nanos = 200_000;
/// The longest frame that snaps, in refreshes.
const SNAP_MULTIPLES: i64 = 8;

/// A frame's delta on its way through the filters. Whatever `passed` loses, `held` or `dropped` gains.
#[derive(Debug, Default)]
pub(super) struct Delta {
    pub passed: Units,
    pub held: Units,
    pub dropped: Units,
    pub trigger: Option<(TriggerKind, Units)>,
}

impl Delta {
    /// Notes time given up or deferred. A frame is one trigger, named after the first stage that fired.
    pub fn fire(&mut self, kind: TriggerKind, amount: Units) {
        self.trigger.get_or_insert((kind, 0)).1 += amount;
    }

    fn replace(&mut self, with: Units) {
        self.dropped += self.passed - with;
        self.passed = with;
    }

    fn cut(&mut self, to: Units, kind: TriggerKind) {
        self.fire(kind, self.passed - to);
        self.replace(to);
    }

    fn release(&mut self, amount: Units) {
        self.held += self.passed - amount;
        self.passed = amount;
    }
}

/// A filter with its limits in the stepper's units, and its history.
#[derive(Debug, Clone)]
pub(super) enum FilterState {
    Limit { above: Units, becomes: Units, kind: TriggerKind },
    Snap { period: i64, tolerance: Units },
    Mean(Mean),
    Smooth { smoother: Smoother, microsecond: i64, residue: Units },
}

impl FilterState {
    pub fn new(filter: Filter, rate: Rate) -> Self {
        let step = rate.step();
        match filter {
            Filter::MaxDt(limit) => {
                Self::Limit { above: rate.to_units(limit), becomes: rate.to_units(limit), kind: TriggerKind::MaxDt }
            }
            Filter::Outlier(steps) => {
                Self::Limit { above: step * Units::from(steps), becomes: step, kind: TriggerKind::Outlier }
            }
            Filter::Snap(refresh) => Self::Snap {
                period: refresh.to_nanos(rate.to_units(refresh.nanos())),
                tolerance: rate.to_units(SNAP_TOLERANCE),
            },
            Filter::Mean { frames, guard } => Self::Mean(Mean {
                history: vec![step; frames.max(1) as usize],
                oldest: 0,
                sum: step * Units::from(frames.max(1)),
                remainder: 0,
                guard: guard.map_or(Units::MAX, |guard| rate.to_units(guard)),
            }),
            Filter::Smooth => {
                Self::Smooth { smoother: Smoother::default(), microsecond: 1000 * rate.cycles(), residue: 0 }
            }
        }
    }

    /// Time that the filter holds before any frame, and will release although no clock measured it.
    pub fn invented(&self) -> Units {
        match self {
            Self::Mean(mean) => mean.history[0] * (mean.history.len() as Units - 1) / 2,
            _ => 0,
        }
    }

    /// Takes over the history of the same filter at another rate.
    pub fn carry_on_from(&mut self, old: &Self, convert: impl Fn(Units) -> Units) {
        match (self, old) {
            (Self::Mean(mean), Self::Mean(old)) => {
                mean.history = old.history.iter().copied().map(convert).collect();
                mean.oldest = old.oldest;
                mean.sum = mean.history.iter().sum();
            }
            (
                Self::Smooth { smoother, residue, .. },
                Self::Smooth { smoother: old_smoother, residue: old_residue, .. },
            ) => {
                smoother.clone_from(old_smoother);
                *residue = convert(*old_residue);
            }
            _ => {}
        }
    }

    #[inline]
    pub fn apply(&mut self, delta: &mut Delta) {
        match self {
            Self::Limit { above, becomes, kind } => {
                if delta.passed > *above {
                    delta.cut(*becomes, *kind);
                }
            }
            Self::Snap { period, tolerance } => {
                let periods = floor_div(delta.passed + Units::from(*period / 2), *period).clamp(1, SNAP_MULTIPLES);
                let multiple = Units::from(periods) * Units::from(*period);
                if (delta.passed - multiple).abs() < *tolerance {
                    delta.replace(multiple);
                }
            }
            Self::Mean(mean) => mean.apply(delta),
            Self::Smooth { smoother, microsecond, residue } => {
                // Godot's clock counts whole microseconds, so the fraction shows up in a later delta.
                let micros = floor_div(*residue + delta.passed, *microsecond);
                *residue += delta.passed - Units::from(micros) * Units::from(*microsecond);
                delta.release(Units::from(smoother.smooth(micros)) * Units::from(*microsecond));
            }
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Mean {
    history: Vec<Units>,
    oldest: usize,
    sum: Units,
    remainder: Units,
    guard: Units,
}

impl Mean {
    #[inline]
    fn apply(&mut self, delta: &mut Delta) {
        let frames = self.history.len();
        let oldest = &mut self.history[self.oldest];
        if delta.passed > self.guard {
            delta.cut(*oldest, TriggerKind::Outlier);
        }
        self.sum += delta.passed - std::mem::replace(oldest, delta.passed);
        self.oldest = if self.oldest + 1 == frames { 0 } else { self.oldest + 1 };
        let mean = Units::from(floor_div(self.sum + self.remainder, frames as i64));
        self.remainder += self.sum - mean * frames as Units;
        delta.release(mean);
    }
}
