//! Charts of a whole trace, thinned so that every spike survives.

use rayon::prelude::*;

use super::document::{Block, Chart};
use crate::{
    analysis::{millis, play},
    timestep::Nanos,
    trace::{MAX_LANES, Script, Trace},
};

const COLUMNS: Nanos = 600;

/// Keeps the least and the greatest value in each column of the chart.
struct Envelope {
    column: Nanos,
    column_end: Nanos,
    extremes: Vec<[(Nanos, Nanos); 2]>,
}

impl Envelope {
    fn new(duration: Nanos) -> Self {
        Self { column: duration / COLUMNS, column_end: Nanos::MIN, extremes: Vec::new() }
    }

    #[inline]
    fn add(&mut self, time: Nanos, value: Nanos) {
        match self.extremes.last_mut() {
            Some([least, _]) if time <= self.column_end && value < least.1 => *least = (time, value),
            Some([_, most]) if time <= self.column_end && value > most.1 => *most = (time, value),
            _ if time <= self.column_end => {}
            _ => {
                self.column_end = time + self.column;
                self.extremes.push([(time, value); 2]);
            }
        }
    }

    fn points(self) -> Vec<(f64, f64)> {
        let in_order = self.extremes.into_iter().flat_map(|[a, b]| [a.min(b), a.max(b)]);
        let mut points: Vec<_> = in_order.map(|(time, value)| (time as f64 / 1e9, millis(value))).collect();
        points.dedup();
        points
    }
}

pub fn charts(trace: &Trace, script: &Script) -> Vec<Block> {
    let duration = trace.duration();
    let (mut intervals, mut clock, mut lanes) = (Envelope::new(duration), 0, Vec::new());
    for segment in script.segments(trace.frames.len()) {
        lanes.extend(segment.setup.policies.into_iter().map(|policy| (policy, segment.frames.clone(), clock)));
        for frame in &trace.frames[segment.frames] {
            clock += frame.dt;
            intervals.add(clock, frame.dt);
        }
    }
    // More lines than this cannot be told apart; the tables have every lane.
    let lags = lanes.into_par_iter().take(2 * MAX_LANES).map(|(policy, frames, mut clock)| {
        let mut lag = Envelope::new(duration);
        play(trace, script, frames, &policy, |_, step, _| {
            clock += step.dt;
            lag.add(clock, step.lag + step.work);
        });
        (policy.short_name(), lag.points())
    });
    vec![
        Block::Chart(Chart { title: "Frame interval", series: vec![("frames".into(), intervals.points())] }),
        Block::Chart(Chart { title: "Lag of the picture behind the wall clock", series: lags.collect() }),
    ]
}
