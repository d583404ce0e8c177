//! What display times add: `noisy-clock`, `uneven-display`, and refreshes that were missed after the game's work.

use super::{
    grid::{Grid, vsync},
    held::shown_intervals,
    pacing::{TIMER_ADVICE, timer_sentence},
    slow::{Late, QUEUE_FRAMES, SlowFrames},
};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Basis, Evidence, Finding},
            nearby::Nearby,
            visible,
        },
        words::{count, duration, fps, number, percent},
    },
    timestep::{MILLISECOND, Nanos},
    trace::{DisplayBasis, Trace, Vsync},
};

/// Less than other errors: noise errs both ways in turn, so the change in speed is twice this.
const VISIBLE_NOISE: Nanos = 2 * MILLISECOND;
/// Two frames that are on the display for times this close look the same.
const STEADY_WITHIN: Nanos = MILLISECOND;
/// A loop whose rate is this close to the display's is locked to it.
const LOCKED_WITHIN: f64 = 0.015;
/// Lone jolts that add up to less than two refreshes are an accident.
const LEAST_JOLTS: Nanos = 30 * MILLISECOND;

/// A frame's shift is the change in the time from its start to the display: the error of a perfect loop.
#[derive(Debug, Default)]
pub struct Display {
    shown: u64,
    pub grid: Option<Grid>,
    pub misses: Vec<Late>,
    /// Shifts among frames that were all shown, at a steady pace.
    noise: Evidence,
    uneven: Evidence,
    /// Those of `uneven` that are seen on their own.
    jolts: Evidence,
}

impl Display {
    pub fn new(trace: &Trace, slow: &SlowFrames, accounted_for: &[usize]) -> Self {
        if trace.basis.display == DisplayBasis::FrameStart || slow.judged.len() < 2 {
            return Self::default();
        }
        let mut display = Self { grid: refresh_grid(trace, slow), ..Self::default() };
        let locked = display.grid.filter(|&grid| trace.basis.display == DisplayBasis::Capture && is_locked(slow, grid));
        // No filter mends a loop that runs at another rate than the display.
        let beats = display.grid.is_some_and(|grid| !is_locked(slow, grid));
        let mut explained = Nearby::new(accounted_for, QUEUE_FRAMES, QUEUE_FRAMES);
        let mut shown = slow.judged.clone().filter_map(|index| Some((index, trace.display(index)?)));
        let Some((mut previous, mut previous_delay)) = shown.next() else { return display };
        let mut previous_interval = slow.median;
        // The queue refills or drains in the frames after a miss.
        let mut recovered = 0;
        for (index, delay) in shown {
            let shift = delay - previous_delay;
            let interval = trace.frames.time(index) - trace.frames.time(previous) + shift;
            if shift.abs() >= VISIBLE_NOISE && index >= recovered && !explained.covers(index) {
                let is_next = index == previous + 1;
                let missed = locked.and_then(|grid| Some(grid.missed(interval)? * grid.interval));
                if let Some(excess) = missed.filter(|&excess| excess <= 2 * slow.median && shift > 0) {
                    display.misses.push(Late { index, excess });
                    recovered = index + QUEUE_FRAMES + 1;
                } else if is_next && !beats && (interval - previous_interval).abs() <= STEADY_WITHIN {
                    display.noise.add(index, shift.abs());
                } else if shift.abs() >= visible::ERROR {
                    display.add_uneven(index, shift.abs());
                }
            }
            display.shown += 1;
            previous = index;
            previous_delay = delay;
            previous_interval = interval;
        }
        display
    }

    fn add_uneven(&mut self, index: usize, shift: Nanos) {
        self.uneven.add(index, shift);
        if shift >= visible::JOLT {
            self.jolts.add(index, shift);
        }
    }

    /// `suffered` is the most animation error that a known policy shows in all. One that smooths may hide the noise.
    pub fn noisy_clock(&self, trace: &Trace, slow: &SlowFrames, suffered: Option<Nanos>) -> Option<Finding> {
        let noise = &self.noise;
        let has_jolts = noise.worst >= visible::JOLT && noise.total >= LEAST_JOLTS;
        let is_hidden = suffered.is_some_and(|error| error < noise.total / 2);
        // Generated frames are presented in bursts, which say nothing of the game's clock.
        if !(noise.is_frequent(self.shown) || has_jolts) || is_hidden || trace.has_generated_frames {
            return None;
        }
        let summary = format!(
            "Frames are shown evenly but start unevenly. A game that moves by its measured delta is off by {} on \
             average in {} of them.{}",
            duration(noise.mean()),
            percent(noise.share(self.shown)),
            slow.timer.map_or(String::new(), timer_sentence),
        );
        let smooth = "The display is steady, so smooth the delta: snap it to the refresh interval, or average the last \
                      few. `tickscope tune` finds the best filter.";
        let advice = if slow.timer.is_some() { format!("{TIMER_ADVICE} {smooth}") } else { smooth.into() };
        Some(finding(Cause::NoisyClock, noise, trace, summary, advice))
    }

    pub fn uneven_display(&self, trace: &Trace, slow: &SlowFrames) -> Option<Finding> {
        let evidence = match &self.jolts {
            _ if self.uneven.is_frequent(self.shown) => &self.uneven,
            jolts if jolts.total >= LEAST_JOLTS => jolts,
            _ => return None,
        };
        let effect = format!(
            "Motion is off by {} on average in {} ({} of those shown)",
            duration(evidence.mean()),
            count(evidence.count, "frame"),
            percent(evidence.share(self.shown)),
        );
        let (summary, advice) = match self.grid.filter(|&grid| !is_locked(slow, grid)) {
            Some(grid) => beat(trace, slow, grid, &effect),
            None => (format!("{effect}, because the time from a frame's start to the display varies."), advice(trace)),
        };
        Some(finding(Cause::UnevenDisplay, evidence, trace, summary, advice))
    }
}

fn finding(cause: Cause, evidence: &Evidence, trace: &Trace, summary: String, advice: String) -> Finding {
    let basis =
        if matches!(trace.basis.display, DisplayBasis::FittedGrid(_)) { Basis::Modelled } else { Basis::Measured };
    let summary = if basis == Basis::Modelled {
        summary + " Display times come from a vsync grid fitted to the frames."
    } else {
        summary
    };
    Finding { basis, ..Finding::new(cause, evidence, trace, summary, advice) }
}

/// The display's refreshes, if it has a fixed rate.
fn refresh_grid(trace: &Trace, slow: &SlowFrames) -> Option<Grid> {
    if let Some(refresh) = trace.basis.display.refresh() {
        let interval = refresh.period();
        return Some(Grid { interval, usual_count: ((slow.median + interval / 2) / interval).max(1) });
    }
    Grid::of_display(&shown_intervals(trace, slow), None)
}

fn is_locked(slow: &SlowFrames, grid: Grid) -> bool {
    let is_near =
        |length: Nanos| (length as f64 / (grid.usual_count * grid.interval) as f64 - 1.0).abs() < LOCKED_WITHIN;
    [slow.median, slow.mean, slow.usual].into_iter().any(is_near)
}

/// A loop that keeps its own time beats against the display.
fn beat(trace: &Trace, slow: &SlowFrames, grid: Grid, effect: &str) -> (String, String) {
    let mean = slow.mean;
    let outcome =
        if mean > grid.interval { "some frames stay an extra refresh" } else { "some frames are never shown" };
    let summary = format!(
        "The loop runs at {} fps on a {} Hz display, so {outcome}. {effect}.",
        fps(mean),
        number(grid.hz()).trim_end_matches(".0")
    );
    let advice = match vsync(trace) {
        Vsync::On if mean > grid.interval => {
            "Something other than the display sets the pace: a sleep or a limiter that overshoots, or work that does \
             not fit a refresh. Remove the limiter, or trim the work."
        }
        Vsync::On => {
            "The loop does not wait for the display. Check that the driver or compositor honours the swap interval."
        }
        _ => "Lock the loop to the display: turn on vsync, or use variable refresh with a frame cap inside its range.",
    };
    (summary, advice.into())
}

fn advice(trace: &Trace) -> String {
    let remedy = match vsync(trace) {
        Vsync::On => "Vsync is already on, so keep fewer frames queued, and leave the GPU some headroom.",
        Vsync::Off => "Vsync is off: turn it on, or use variable refresh with a frame cap that the game holds.",
        Vsync::Unknown => "Cap the frame rate at one that the game holds and the display can show evenly.",
    };
    format!("Interpolation cannot mend this. {remedy}")
}
