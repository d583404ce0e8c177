//! Charts of a whole trace, thinned so that every spike survives.

use rayon::prelude::*;

use super::document::{Block, Chart};
use crate::{
    analysis::millis,
    lanes::{Cursor, Plan},
    timestep::Nanos,
    trace::{MAX_LANES, Trace},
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

pub fn charts(trace: &Trace, plan: &Plan) -> Vec<Block> {
    let duration = trace.frames.duration();
    let mut intervals = Envelope::new(duration);
    (0..trace.frames.len()).for_each(|index| intervals.add(trace.frames.time(index), trace.frames.dt(index)));
    let lanes: Vec<_> = plan.segments(trace.frames.len()).into_iter().flat_map(|segment| segment.lanes).collect();
    // More lines than this cannot be told apart; the tables have every lane.
    let lags = lanes.into_par_iter().take(2 * MAX_LANES).map(|spec| {
        let mut lag = Envelope::new(duration);
        for frame in Cursor::new(trace, &spec).frames(trace) {
            lag.add(frame.time, frame.lag + frame.work.unwrap_or(0));
        }
        (spec.subject.name(), lag.points())
    });
    vec![
        Block::Chart(Chart { title: "Frame interval", series: vec![("frames".into(), intervals.points())] }),
        Block::Chart(Chart { title: "Lag of the picture behind the wall clock", series: lags.collect() }),
    ]
}
