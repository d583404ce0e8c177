//! Display times for a game that ran under vsync but logged only its frame starts.

use std::f64::consts::TAU;

use super::{Column, Table};
use crate::timestep::{Nanos, Rate};

/// A display that calls itself 59 or 60 Hz may run at 59.94.
const RATE_TOLERANCE: f64 = 0.02;
/// Slow enough that a frame's jitter stays out of the grid; the second gain damps the loop critically.
const PHASE_GAIN: f64 = 1.0 / 64.0;
const PERIOD_GAIN: f64 = PHASE_GAIN * PHASE_GAIN / 4.0;
const FRAMES_FOR_PERIOD: usize = 2048;
const FRAMES_FOR_PHASE: usize = 64;

/// A phase-locked loop on the frame starts.
#[derive(Debug, Clone)]
pub(super) struct Grid {
    nominal: f64,
    period: f64,
    /// The latest frame's start, measured from its refresh.
    offset: f64,
}

impl Grid {
    /// Locks on to the first frames of a trace.
    pub fn fit(refresh: Rate, frames: &Table) -> Self {
        let nominal = 1e9 / refresh.as_hz();
        let (mut time, mut refreshes) = (0.0, 0.0);
        for dt in frames.dts(0..frames.len()).take(FRAMES_FOR_PERIOD).map(|dt| dt as f64) {
            let whole = (dt / nominal).round();
            if whole >= 1.0 && (dt / nominal - whole).abs() < 0.3 {
                (time, refreshes) = (time + dt, refreshes + whole);
            }
        }
        let measured = time / refreshes;
        let period = if (measured / nominal - 1.0).abs() < RATE_TOLERANCE { measured } else { nominal };

        let (mut clock, mut sine, mut cosine) = (0.0, 0.0, 0.0);
        for dt in frames.dts(0..frames.len()).take(FRAMES_FOR_PHASE) {
            clock += dt as f64;
            let (sin, cos) = (TAU * clock / period).sin_cos();
            (sine, cosine) = (sine + sin, cosine + cos);
        }
        Self { nominal, period, offset: -sine.atan2(cosine) / TAU * period }
    }

    /// Gives each of the frames from `from` on its nearest refresh. Of two frames on one refresh, the later is shown.
    pub fn place(&mut self, frames: &mut Table, from: usize) {
        let drift = self.nominal * RATE_TOLERANCE;
        for index in from..frames.len() {
            let since_refresh = self.offset + frames.dt(index) as f64;
            let refreshes = (since_refresh / self.period + 0.5) as i64;
            let error = since_refresh - refreshes as f64 * self.period;
            frames.set_whole(Column::Refresh, index, -error as Nanos);
            if refreshes == 0 && index > 0 {
                frames.unset(Column::Refresh, index - 1);
            }
            // Frames that come faster than the display say nothing about its phase.
            let on_the_grid = frames.dt(index) as f64 > self.period * 0.7;
            let pull = if on_the_grid { error } else { 0.0 };
            self.offset = error - pull * PHASE_GAIN;
            self.period = (self.period + pull * PERIOD_GAIN).clamp(self.nominal - drift, self.nominal + drift);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::synth;

    #[test]
    fn the_fit_finds_a_drifting_grid_under_jitter() {
        let truth = synth::generate("59.94hz,jitter=1ms,for=60s").unwrap();
        let mut frames: Table = truth.frames.dts(0..truth.frames.len()).collect();
        Grid::fit(Rate::hz(60), &frames).place(&mut frames, 0);
        for index in 0..frames.len() {
            assert!((frames.whole(Column::Refresh, index).unwrap() - truth.display(index).unwrap()).abs() < 300_000);
        }
    }

    #[test]
    fn frames_faster_than_the_display_show_once_a_refresh() {
        let mut frames: Table = [4_100_000; 2000].into_iter().collect();
        Grid::fit(Rate::hz(60), &frames).place(&mut frames, 0);
        let shown = frames.values(Column::Refresh).count();
        assert!((491..=494).contains(&shown), "{shown} of 8.2 s");
    }
}
