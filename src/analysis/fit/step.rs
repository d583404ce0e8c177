//! How long a game's ticks are: always the same, or as long as the frame.

use std::ops::Range;

use super::sample::Sample;
use crate::{
    rank::{median, quantile},
    timestep::{Nanos, Policy, Rate},
    trace::{Column, Table},
};

/// A step that is a 32-bit float, or is rounded to a microsecond, is still within this share of its rate.
const ROUNDING: f64 = 2e-4;
/// A game may switch between a few tick rates, or scale its step for a while. More lengths than this, in most of
/// its ticks, are a variable step.
const MOST_FIXED_LENGTHS: usize = 8;
const LONGEST_STEP: f64 = 0.5e9;
/// A tick rate has changed if the new step lasts this many ticking frames.
const LEAST_FRAMES_AT_A_RATE: usize = 30;
/// Without the game time of its ticks, a rate this near to the one counted is worth trying.
const NEAR: f64 = 0.05;
const COMMON_RATES: [u16; 20] = [10, 15, 20, 24, 25, 30, 40, 50, 60, 64, 72, 75, 90, 100, 120, 125, 128, 144, 200, 240];

pub struct TickLength {
    /// One, unless it had to be counted; then the likeliest first.
    pub rates: Vec<Rate>,
    /// Whether the trace holds the game time of the ticks.
    pub is_recorded: bool,
    pub is_variable: bool,
}

/// A frame that ticked.
struct Ticked {
    index: usize,
    ticks: u64,
    dt: Nanos,
    simulated: Nanos,
    step: f64,
}

impl TickLength {
    pub fn of(sample: &Sample, declared: Option<&Policy>) -> Option<Self> {
        let frames = sample.frames;
        let ticked = sample.indices().filter_map(|index| {
            let ticks = frames.get(Column::Ticks, index).filter(|&ticks| ticks > 0.0)?;
            let simulated = frames.whole(Column::Simulated, index).filter(|&time| time > 0)?;
            Some(Ticked { index, ticks: ticks as u64, dt: frames.dt(index), simulated, step: simulated as f64 / ticks })
        });
        Self::recorded(&ticked.collect::<Vec<_>>()).or_else(|| Self::counted(sample, declared))
    }

    /// None if there is no step, or one that cannot be in seconds.
    fn recorded(ticked: &[Ticked]) -> Option<Self> {
        let usual = median(ticked.iter().map(|frame| frame.step))?;
        // A first argument of 1, or a step in milliseconds, would have the game run many times too fast.
        if usual > LONGEST_STEP && median(ticked.iter().map(|frame| frame.dt))? < usual as Nanos / 4 {
            return None;
        }
        let odd: Vec<&Ticked> = ticked.iter().filter(|frame| (frame.step / usual - 1.0).abs() > ROUNDING).collect();
        let as_long_as_the_frame = odd.iter().filter(|frame| (frame.simulated - frame.dt).abs() < 1000).count();
        let mut lengths: Vec<i64> = odd.iter().map(|frame| (frame.step.ln() / ROUNDING) as i64).collect();
        lengths.sort_unstable();
        lengths.dedup();
        // At a steady frame rate, a delta that is capped or smoothed varies only a little, or only at hitches. It is
        // still sometimes longer than usual, which slow motion never makes it, and no accumulator varies the ticks.
        let follows_on = |[one, next]: &&[Ticked; 2]| next.index == one.index + 1 && next.ticks == one.ticks;
        let ticks_every_frame = 20 * ticked.array_windows().filter(follows_on).count() >= 19 * (ticked.len() - 1);
        let is_variable = (lengths.len() > MOST_FIXED_LENGTHS && 2 * odd.len() > ticked.len())
            || 2 * as_long_as_the_frame > odd.len()
            || (ticks_every_frame && odd.iter().any(|frame| frame.step > usual));
        let rate =
            if is_variable { Rate::from_hz((1e9 / usual).round().clamp(1.0, 10_000.0)).ok() } else { rate_of(usual) };
        Some(Self { rates: vec![rate?], is_recorded: true, is_variable })
    }

    /// From how often the ticks came, in frames that were neither paused nor long enough to meet a limit.
    fn counted(sample: &Sample, declared: Option<&Policy>) -> Option<Self> {
        let frames = sample.frames;
        let ticking = sample.indices().filter(|&index| frames.whole(Column::Ticks, index) > Some(0));
        let times: Vec<Nanos> = ticking.map(|index| frames.time(index)).collect();
        let usual_gap = median(times.array_windows().map(|[start, end]| end - start)).or(times.first().copied())?;
        let ordinary = quantile(sample.running(usual_gap).map(|(dt, _)| dt), 0.5)?.saturating_mul(5) / 2;
        let calm = sample.running(usual_gap).filter(|&(dt, _)| dt <= ordinary);
        let (time, ticks) =
            calm.fold((0.0, 0.0), |(time, count), (dt, ticks)| (time + dt as f64, count + ticks as f64));
        let hz = (ticks * 1e9 / time.max(1.0)).clamp(1.0, 10_000.0);

        let distance = |rate: &Rate| (rate.as_hz() / hz - 1.0).abs();
        let mut near: Vec<Rate> = COMMON_RATES.map(Rate::hz).into_iter().filter(|rate| distance(rate) < NEAR).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let counted = [Rate::from_hz(hz.round()), Rate::from_hz((hz * 2.0).round() / 2.0)].into_iter().flatten();
        let rates = declared.map(Policy::rate).into_iter().chain(near).chain(counted).collect();
        Some(Self { rates, is_recorded: false, is_variable: false })
    }
}

/// Frames whose ticks all have one length.
struct Stretch {
    frames: Range<usize>,
    step: f64,
    ticking_frames: usize,
    simulated: f64,
}

/// Cuts a run where the game changed its tick rate for good, so that each part has one step.
pub fn at_each_rate(frames: &Table, run: Range<usize>) -> Vec<Range<usize>> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut after_latest_tick = run.start;
    for index in run.clone() {
        let Some(simulated) = frames.get(Column::Simulated, index).filter(|&time| time > 0.0) else { continue };
        let ticks = frames.get(Column::Ticks, index).unwrap_or(1.0);
        let is_full = stretches.len() > MOST_FIXED_LENGTHS;
        match stretches.last_mut() {
            Some(latest) if (simulated - latest.step * ticks).abs() <= ROUNDING * simulated => {
                latest.ticking_frames += 1;
                latest.simulated += simulated;
            }
            _ if is_full => return vec![run],
            latest => {
                // The frames since the last tick at the old rate already waited for one at the new.
                let start = latest.map_or(run.start, |latest| {
                    latest.frames.end = after_latest_tick;
                    after_latest_tick
                });
                stretches.push(Stretch {
                    frames: start..run.end,
                    step: simulated / ticks,
                    ticking_frames: 1,
                    simulated,
                });
            }
        }
        after_latest_tick = index + 1;
    }
    // A step that is scaled for slow motion leaves the rate as it was.
    let is_a_rate = |stretch: &Stretch| {
        let wall = frames.time_of_first(stretch.frames.end) - frames.time_of_first(stretch.frames.start);
        stretch.ticking_frames >= LEAST_FRAMES_AT_A_RATE && stretch.simulated > 0.7 * wall as f64
    };
    if stretches.len() > 1 && stretches.iter().all(is_a_rate) {
        stretches.into_iter().map(|stretch| stretch.frames).collect()
    } else {
        vec![run]
    }
}

/// The simplest rate that a step stands for.
fn rate_of(step: f64) -> Option<Rate> {
    let hz = 1e9 / step;
    let rounded = [1.0, 10.0, 100.0].map(|scale| (hz * scale).round() / scale);
    let simple = rounded.into_iter().find(|rounded| (rounded / hz - 1.0).abs() < 1e-5);
    Rate::from_hz(simple.unwrap_or((hz * 1e3).round() / 1e3)).ok()
}
