//! Statistics of the frames themselves, whatever the policy.

use super::{Dist, Distribution, millis};
use crate::{
    timestep::Nanos,
    trace::{Table, Trace},
};

/// `CapFrameX`'s definition, so that the counts can be compared.
const STUTTER_RATIO: f64 = 2.5;

#[derive(Debug, Clone)]
pub struct FrameStats {
    pub count: usize,
    pub total_ms: f64,
    pub intervals: Distribution,
    pub interval_ms: Option<Dist>,
    pub average_fps: Option<f64>,
    pub low_1_percent_fps: Option<f64>,
    pub low_0_1_percent_fps: Option<f64>,
    pub stutters: usize,
}

impl FrameStats {
    pub const LOW_DEFINITION: &str = "from the mean time of that share of the slowest frames";
    pub const STUTTER_DEFINITION: &str = "frames over 2.5 times the average";

    /// Generated frames are presented in bursts, so their stutters are counted as they were shown.
    pub fn of(trace: &Trace) -> Self {
        let mut stats = Self::new(&trace.frames);
        if trace.has_generated_frames {
            let shown = (0..stats.count).filter_map(|index| trace.shown_at(index));
            let stutter = (STUTTER_RATIO * stats.intervals.mean().unwrap_or(0.0)) as Nanos;
            stats.stutters =
                shown.clone().zip(shown.skip(1)).filter(|(before, after)| after - before > stutter).count();
        }
        stats
    }

    pub fn new(frames: &Table) -> Self {
        let intervals: Distribution = frames.dts(0..frames.len()).collect();
        let mean = intervals.mean().unwrap_or(0.0);
        let fps = |frame_time: f64| (frame_time > 0.0).then(|| 1e9 / frame_time);
        let rising: Vec<(Nanos, u64)> = intervals.values().collect();
        let low = |one_in: u64| fps(mean_of_last(&rising, intervals.count().div_ceil(one_in)));
        let stutter = (STUTTER_RATIO * mean) as Nanos;
        let stutters = frames.dts(0..frames.len()).filter(|&dt| dt > stutter).count();
        Self {
            count: frames.len(),
            total_ms: millis(frames.duration()),
            interval_ms: intervals.brief(),
            average_fps: fps(mean),
            low_1_percent_fps: low(100),
            low_0_1_percent_fps: low(1000),
            stutters,
            intervals,
        }
    }
}

fn mean_of_last(values: &[(Nanos, u64)], wanted: u64) -> f64 {
    let mut left = wanted;
    let taken = values.iter().rev().map(|&(value, count)| {
        let count = count.min(left);
        left -= count;
        value as f64 * count as f64
    });
    taken.sum::<f64>() / wanted as f64
}
