//! The measured cost of a tick over the course of a trace.

use serde::Serialize;

use crate::trace::{Column, Trace};

/// A line of a terminal holds this many.
const PARTS: usize = 60;

/// One stretch of the trace, in which some tick was timed.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct TickCost {
    /// When it starts, on the file's clock.
    pub time_s: f64,
    pub mean_ms: f64,
    /// Of the frame whose ticks cost most.
    pub max_ms: f64,
}

/// Empty unless the game timed its ticks.
pub fn course(trace: &Trace) -> Vec<TickCost> {
    let frames = &trace.frames;
    if !frames.has(Column::TickWork) {
        return Vec::new();
    }
    let edge = |part: usize| frames.started_by((i128::from(frames.duration()) * part as i128 / PARTS as i128) as i64);
    let part = |part: usize| {
        let start = if part == 0 { 0 } else { edge(part) };
        let (mut work, mut ticks, mut most) = (0.0, 0.0, 0.0_f64);
        for index in start..edge(part + 1) {
            let timed = frames.get(Column::TickWork, index).zip(frames.get(Column::Ticks, index));
            if let Some((frame_work, frame_ticks)) = timed.filter(|&(_, ticks)| ticks > 0.0) {
                work += frame_work;
                ticks += frame_ticks;
                most = most.max(frame_work / frame_ticks);
            }
        }
        let time_s = (trace.first_time + frames.time_of_first(start)) as f64 / 1e9;
        (ticks > 0.0).then(|| TickCost { time_s, mean_ms: work / ticks / 1e6, max_ms: most / 1e6 })
    };
    (0..PARTS).filter_map(part).collect()
}
