//! What a game's ticks cost, and whether its frames wait for a limiter or a refresh.

use super::sample::Sample;
use crate::{
    analysis::refresh,
    lanes::{CountsFrom, Limiter, Pacing, Workload, tick_cost},
    rank::{median, quantile},
    timestep::{MILLISECOND, Nanos, Rate},
    trace::Column,
};

/// Sleeps are this uneven, so smaller differences in tick work say nothing about a limiter.
const SLEEP_NOISE: Nanos = 3 * MILLISECOND / 2;
const COMMON_FRAME_RATES: [u16; 11] = [20, 30, 50, 60, 64, 75, 90, 120, 144, 165, 240];
/// A limiter that sleeps in whole milliseconds misses its rate by up to this share.
const RATE_TOLERANCE: f64 = 0.04;
/// A limiter that keeps its deadlines has its rate to within this share.
const PERIOD_TOLERANCE: f64 = 0.005;
/// The lengths of successive frames correlate by -0.5 where a late frame shortens the next, and otherwise by 0.
const DEADLINE_CORRELATION: f64 = -0.25;
/// Fewer frames than this that seem to wait may have been slow for another reason.
const LEAST_FRAMES: usize = 4;

/// One frame's time, taken apart.
#[derive(Debug, Clone, Copy)]
struct Split {
    length: Nanos,
    tick_work: Nanos,
    /// Update and draw, without the ticks.
    callbacks: Nanos,
}

impl Split {
    fn rest(&self) -> Nanos {
        self.length - self.tick_work
    }
}

/// None unless the ticks were timed.
pub fn fit(sample: &Sample, step: Nanos, knows_step: bool) -> Option<Workload> {
    let frames = sample.frames;
    let tick_cost = median(sample.indices().filter_map(|index| tick_cost(frames, index)))?;
    let splits: Vec<Split> = (sample.indices().filter(|&index| index + 1 < frames.len()))
        .filter_map(|index| {
            let tick_work = frames.whole(Column::TickWork, index)?;
            let callback = |column| frames.whole(column, index).unwrap_or(0);
            let callbacks = (callback(Column::Update) - tick_work).max(0) + callback(Column::Draw);
            Some(Split { length: frames.dt(index + 1), tick_work, callbacks })
        })
        .collect();
    let pacing = match sample.trace.basis.display.refresh() {
        Some(refresh) => Pacing::Vsync { period: refresh.period() },
        None => vsync(&splits).or_else(|| limiter(&splits, step).map(Pacing::Limiter)).unwrap_or(Pacing::Nothing),
    };
    let usual_frame = median(splits.iter().map(|split| split.length)).unwrap_or(MILLISECOND);
    Some(Workload {
        tick_cost,
        load: load(sample, step, knows_step),
        pacing,
        shortest_frame: usual_frame.clamp(2000, 2 * MILLISECOND) / 2,
    })
}

/// Of the whole run, since a sample leans toward its longest frames.
fn load(sample: &Sample, step: Nanos, knows_step: bool) -> f64 {
    let (mut work, mut simulated) = (0.0, 0.0);
    for index in sample.run.clone() {
        let cell = |column| sample.frames.get(column, index);
        if let (Some(tick_work), Some(ticks)) = (cell(Column::TickWork), cell(Column::Ticks)) {
            work += tick_work;
            simulated += cell(Column::Simulated).filter(|_| knows_step).unwrap_or(ticks * step as f64);
        }
    }
    work / f64::max(simulated, 1.0)
}

/// Vsync that the trace does not declare shows as long frames that last whole refreshes.
fn vsync(splits: &[Split]) -> Option<Pacing> {
    let period = refresh::common_rates().map(Rate::period).find(|&period| waits_for_refreshes(splits, period))?;
    Some(Pacing::Vsync { period })
}

fn waits_for_refreshes(splits: &[Split], period: Nanos) -> bool {
    // On a fast display, a wider tolerance would take in any length.
    let tolerance = (SLEEP_NOISE / 3).min(period / 12);
    let is_on_grid = |split: &&Split| refresh::distance_from_grid(split.length, period) < tolerance;
    let mostly = |on_grid: usize, all: usize| all >= LEAST_FRAMES && 10 * on_grid >= 9 * all;
    if !mostly(splits.iter().filter(is_on_grid).count(), splits.len()) {
        return false;
    }
    // A limiter, or a steady overload, gives one length that may be a multiple by chance. The others must be too.
    let refreshes = |split: &Split| refresh::nearest_count(split.length, period);
    let usual = median(splits.iter().map(refreshes));
    let unusual = || splits.iter().filter(|split| refreshes(split) > 1 && Some(refreshes(split)) != usual);
    // Ticks that happen to cost whole refreshes give such lengths too, but leave the rest of each frame the same.
    let usual_rest = median(splits.iter().map(Split::rest)).unwrap_or(0);
    let has_waited = unusual().any(|split| (split.rest() - usual_rest).abs() > tolerance);
    has_waited && mostly(unusual().filter(is_on_grid).count(), unusual().count())
}

/// A limiter shows as frames that wait the longer, the less their ticks cost.
fn limiter(splits: &[Split], step: Nanos) -> Option<Limiter> {
    let heavy_work = quantile(splits.iter().map(|split| split.tick_work), 0.9)?;
    let heavy = || splits.iter().filter(|split| split.tick_work >= heavy_work);
    let heavy_rest = median(heavy().map(Split::rest))?;
    let lighter = || splits.iter().filter(|split| split.tick_work + SLEEP_NOISE < heavy_work);
    let has_waited = |split: &&Split| split.rest() > heavy_rest + SLEEP_NOISE / 2;
    let period = if let Some(light_work) = quantile(lighter().map(|split| split.tick_work), 0.25) {
        let light = || lighter().filter(|split| split.tick_work <= light_work + SLEEP_NOISE / 2);
        let mostly_waited = 2 * light().filter(has_waited).count() > light().count() && light().count() >= LEAST_FRAMES;
        // An overloaded game may have waited only in its first frame or two, which could as well be its loading.
        let early = lighter()
            .take(LEAST_FRAMES)
            .filter(has_waited)
            .map(|split| split.length)
            .find(|&length| is_common_period(length));
        median(light().map(|split| split.length)).filter(|_| mostly_waited).or(early)?
    } else {
        // With the same tick work in every frame, only the frame rate itself can give a limiter away.
        median(splits.iter().map(|split| split.length))
            .filter(|&length| heavy_rest > SLEEP_NOISE && is_common_period(length))?
    };

    // Frames that overran the period did not wait, and show the rest of the work. Failing those, the callbacks do.
    let overran = heavy().filter(|split| split.length > period + SLEEP_NOISE).count() * 2 > heavy().count();
    let callbacks = median(heavy().map(|split| split.callbacks))?;
    let waits_in_a_callback = callbacks + SLEEP_NOISE > heavy_rest;
    let other_work = match (overran, waits_in_a_callback) {
        (true, _) => heavy_rest,
        (false, true) => heavy_rest.min(SLEEP_NOISE),
        (false, false) => callbacks,
    };
    Some(refined(Limiter { period, counts_from: CountsFrom::FrameStart, other_work }, splits, step))
}

/// Tells how a limiter keeps time from the frames that had time to spare. `rough` has the length of a typical one.
fn refined(rough: Limiter, splits: &[Split], step: Nanos) -> Limiter {
    let paced_length = |split: &Split| {
        let had_time_to_spare = split.tick_work + rough.other_work + SLEEP_NOISE < rough.period;
        (had_time_to_spare && rough.may_have_paced(split.length)).then_some(split.length as f64)
    };
    let lengths: Vec<f64> = splits.iter().filter_map(paced_length).collect();
    if lengths.len() < LEAST_FRAMES {
        return rough;
    }
    let mean = lengths.iter().sum::<f64>() / lengths.len() as f64;
    let pairs = splits.array_windows().filter_map(|[one, next]| paced_length(one).zip(paced_length(next)));
    let covariance: f64 = pairs.clone().map(|(first, second)| (first - mean) * (second - mean)).sum();
    let variance: f64 = pairs.map(|(first, _)| (first - mean).powi(2)).sum();
    if covariance > DEADLINE_CORRELATION * variance {
        return Limiter { period: mean as Nanos, ..rough };
    }
    // Against the ticks, an error of microseconds in the period soon adds up to another phase.
    let mut round_periods = std::iter::once(step).chain(COMMON_FRAME_RATES.map(|hz| Rate::hz(hz).period()));
    let intended = round_periods.find(|&period| (mean / period as f64 - 1.0).abs() < PERIOD_TOLERANCE);
    Limiter { period: intended.unwrap_or(mean as Nanos), counts_from: CountsFrom::Deadline, ..rough }
}

fn is_common_period(length: Nanos) -> bool {
    COMMON_FRAME_RATES.into_iter().any(|hz| (length as f64 / Rate::hz(hz).period() as f64 - 1.0).abs() < RATE_TOLERANCE)
}
