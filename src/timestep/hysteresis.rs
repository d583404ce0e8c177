//! Godot's jitter fix: keep the tick count that recent frames suggest while the clock is close enough.
//!
//! This stage alone works in `f64` seconds. Its clamps land exactly on step boundaries, where integers would give
//! other ticks than the engine does; for the same reason, the order of the operations matters.

use super::Rate;

/// How many frames of tick counts the engine remembers.
const DEPTH: usize = 12;

#[derive(Debug, Clone)]
pub(super) struct Hysteresis {
    slack: f64,
    rate: f64,
    step: f64,
    pub accumulator: f64,
    /// Wall time not yet handed to the accumulator.
    pub deficit: f64,
    /// Ticks over the last `i + 1` frames.
    recent: [i64; DEPTH],
    /// The usual value of `recent[i]`; one more is usual too.
    usual: [i64; DEPTH],
    /// The deltas that `usual` implies, if enough of it agrees.
    usual_deltas: Option<(f64, f64)>,
}

impl Hysteresis {
    pub fn new(slack: f64, rate: Rate) -> Self {
        let ramp = std::array::from_fn(|i| i as i64);
        let rate = rate.as_hz();
        let step = 1.0 / rate;
        let mut fresh =
            Self { slack, rate, step, accumulator: 0.0, deficit: 0.0, recent: ramp, usual: ramp, usual_deltas: None };
        fresh.usual_deltas = fresh.find_usual_deltas();
        fresh
    }

    /// Banks `delta` and takes out the ticks that are due.
    pub fn drain(&mut self, delta: f64) -> i64 {
        let wanted = delta + self.deficit;
        let banked = self.accumulator + wanted;
        let mut ticks = self.count(banked * self.rate);

        let at_boundary = wanted - (banked - ticks as f64 * self.step);
        let slack = self.slack * self.step;
        let shortest = f64::from(((delta / 8.0) as f32).max(1e-6));
        let mut output = self.usual_deltas.map_or(wanted, |range| confine(wanted, range));
        output = confine(output, (wanted - slack, wanted + slack));
        output = confine(output, (at_boundary, at_boundary + self.step)).max(shortest);

        self.accumulator = output - at_boundary;
        self.deficit = wanted - output;
        if self.accumulator > self.step {
            let extra = floor(self.accumulator * self.rate);
            self.accumulator -= extra as f64 * self.step;
            ticks += extra;
        }
        ticks
    }

    fn count(&mut self, steps: f64) -> i64 {
        let mut low = self.usual[0];
        let mut high = low + 1;
        let mut relearn = false;
        for (usual, recent) in self.usual[1..].iter().zip(&self.recent) {
            let expected = usual - recent;
            if expected > high || expected + 1 < low {
                relearn = true;
                break;
            }
            low = low.max(expected);
            high = high.min(expected + 1);
        }

        let mut ticks = floor(steps);
        if ticks < low {
            ticks = low.min(floor(steps + self.slack));
        } else if ticks > high {
            ticks = high.max(floor(steps - self.slack));
        }
        relearn |= ticks < low || ticks > high;
        ticks = ticks.max(0);

        self.recent = std::array::from_fn(|i| if i == 0 { ticks } else { self.recent[i - 1] + ticks });
        if relearn {
            self.usual = std::array::from_fn(|i| self.usual[i].clamp(self.recent[i] - 1, self.recent[i]));
            self.usual_deltas = self.find_usual_deltas();
        }
        ticks
    }

    fn find_usual_deltas(&self) -> Option<(f64, f64)> {
        let mut low = self.usual[0] as f64;
        let mut high = low + 1.0;
        let mut depth = 1;
        while depth < DEPTH {
            let ticks = self.usual[depth] as f64;
            let frames = depth as f64 + 1.0;
            if ticks / frames > high {
                break;
            }
            low = low.max(ticks / frames);
            if (ticks + 1.0) / frames < low {
                break;
            }
            high = high.min((ticks + 1.0) / frames);
            depth += 1;
        }
        (depth > 3).then_some((low * self.step, high * self.step))
    }
}

fn confine(value: f64, (low, high): (f64, f64)) -> f64 {
    if value < low { low } else { value.min(high) }
}

// Not `f64::floor`, which is a library call on baseline x86-64.
fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated - i64::from(truncated as f64 > value)
}
