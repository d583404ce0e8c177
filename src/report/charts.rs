//! Charts of a whole trace, thinned so that every spike survives.

use rayon::prelude::*;

use super::document::{Axis, Block, Chart, Series, Sparkline};
use crate::{
    analysis::{
        Analysis,
        comparison::table_name,
        findings::Finding,
        millis,
        work::{Phase, Split},
    },
    lanes::{Cursor, Plan},
    timestep::Nanos,
    trace::{MAX_LANES, Trace},
};

const COLUMNS: Nanos = 600;
/// With its labels, a sparkline fits 80 columns.
const SPARKLINE_COLUMNS: usize = 70;
/// The percentile curve ends at p99.99.
const MOST_NINES: f64 = 4.0;

/// Keeps the least and the greatest value in each column of the chart.
struct Envelope {
    origin: Nanos,
    column: Nanos,
    column_end: Nanos,
    extremes: Vec<[(Nanos, Nanos); 2]>,
}

impl Envelope {
    fn new(trace: &Trace) -> Self {
        let column = trace.frames.duration() / COLUMNS;
        Self { origin: trace.first_time, column, column_end: Nanos::MIN, extremes: Vec::new() }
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

    fn series(self, name: impl Into<String>) -> Series {
        let in_order = self.extremes.into_iter().flat_map(|[a, b]| [a.min(b), a.max(b)]);
        let mut points: Vec<_> = in_order.map(|(time, value)| (seconds(self.origin + time), millis(value))).collect();
        points.dedup();
        Series { name: name.into(), points }
    }
}

fn seconds(time: Nanos) -> f64 {
    time as f64 / 1e9
}

/// The longest frame of each of so many equal parts of the trace, with the time at which that part starts.
fn longest_frames(trace: &Trace, parts: usize) -> Vec<(Nanos, usize)> {
    let frames = &trace.frames;
    let edge = move |part: usize| (i128::from(frames.duration()) * part as i128 / parts as i128) as Nanos;
    let longest = (0..parts).into_par_iter().filter_map(|part| {
        // A long frame covers several parts.
        let covering = frames.started_by(edge(part))..frames.len().min(frames.started_by(edge(part + 1) - 1) + 1);
        let (_, index) = frames.dts(covering.clone()).zip(covering).max_by_key(|&(dt, _)| dt)?;
        Some((edge(part), index))
    });
    longest.collect()
}

/// The greatest value, but with room above the least, so that a calm run is not a solid wall.
fn top(values: &[f64]) -> f64 {
    let least = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
    values.iter().copied().fold(2.0 * least, f64::max)
}

pub fn frame_sparkline(trace: &Trace, title: &str) -> Sparkline {
    let values = longest_frames(trace, SPARKLINE_COLUMNS).into_iter().map(|(_, index)| millis(trace.frames.dt(index)));
    let values: Vec<f64> = values.collect();
    Sparkline {
        title: title.into(),
        top: top(&values),
        values,
        ends: [trace.first_time, trace.first_time + trace.frames.duration()]
            .map(|time| format!("{:.1} s", seconds(time))),
    }
}

pub fn tick_cost_sparkline(analysis: &Analysis) -> Option<Sparkline> {
    let course = &analysis.tick_cost_course;
    let (first, last) = (course.first()?, course.last()?);
    let values: Vec<f64> = course.iter().map(|part| part.mean_ms).collect();
    Some(Sparkline {
        title: "mean cost of a tick".into(),
        top: top(&values),
        values,
        ends: [first, last].map(|part| format!("{:.1} s", part.time_s)),
    })
}

/// Frame times, with a row of marks for each finding.
pub fn frame_times(trace: &Trace, findings: &[Finding], title: &str) -> Chart {
    let mut intervals = Envelope::new(trace);
    (0..trace.frames.len()).for_each(|index| intervals.add(trace.frames.time(index), trace.frames.dt(index)));
    let column = seconds(trace.frames.duration() / COLUMNS);
    let marks = findings.iter().map(|finding| {
        let mut times = finding.marks_s.clone();
        times.dedup_by(|later, earlier| *later - *earlier < column);
        (finding.cause.name().to_owned(), times)
    });
    Chart { marks: marks.collect(), ..Chart::new(title, vec![intervals.series("frames")]) }
}

pub fn percentile_curve(analysis: &Analysis, name: &str) -> Series {
    const POINTS: u32 = 120;
    let intervals = &analysis.frames.intervals;
    let most = (intervals.count().max(10) as f64).log10().min(MOST_NINES);
    let point = |step: u32| {
        let nines = most * f64::from(step) / f64::from(POINTS);
        Some((nines, millis(intervals.quantile(1.0 - 0.1_f64.powf(nines) + 1e-9)?)))
    };
    Series { name: name.into(), points: (0..=POINTS).filter_map(point).collect() }
}

pub fn percentiles(curves: Vec<Series>) -> Chart {
    Chart { axis: Axis::Nines, ..Chart::new("Frame time by percentile", curves) }
}

/// Where the time of the longest frame in each column went.
fn work(trace: &Trace) -> Option<Chart> {
    let columns = longest_frames(trace, COLUMNS as usize / 2).into_iter();
    let splits: Vec<(Nanos, Split)> =
        columns.filter_map(|(time, index)| Some((time, Split::of(&trace.frames, index)?))).collect();
    splits.first()?;
    let is_used = |phase: &Phase| splits.iter().any(|(_, split)| split.time(*phase) > 0);
    let series = Phase::ALL.into_iter().filter(is_used).map(|phase| {
        let point = |(time, split): &(Nanos, Split)| (seconds(trace.first_time + time), millis(split.time(phase)));
        Series { name: phase.name_in(&trace.frames).into(), points: splits.iter().map(point).collect() }
    });
    Some(Chart {
        is_stacked: true,
        ..Chart::new("Each frame's work (the longest frame in each column)", series.collect())
    })
}

fn tick_cost(analysis: &Analysis) -> Option<Chart> {
    let course = &analysis.tick_cost_course;
    course.first()?;
    let mean = Series { name: "mean".into(), points: course.iter().map(|part| (part.time_s, part.mean_ms)).collect() };
    let most = Series { name: "most".into(), points: course.iter().map(|part| (part.time_s, part.max_ms)).collect() };
    Some(Chart::new("Cost of a tick", vec![mean, most]))
}

fn lag(trace: &Trace, plan: &Plan) -> Chart {
    let lanes = plan.segments(trace.frames.len()).into_iter().flat_map(|segment| segment.lanes);
    // More lines than this cannot be told apart.
    let lanes: Vec<_> = lanes.take(2 * MAX_LANES).collect();
    let series = lanes.into_par_iter().map(|spec| {
        let mut lag = Envelope::new(trace);
        for frame in Cursor::new(trace, &spec).frames(trace) {
            lag.add(frame.time, frame.lag + frame.work.unwrap_or(0));
        }
        lag.series(table_name(&spec.subject))
    });
    Chart::new("Lag of the picture behind the wall clock", series.collect())
}

/// The charts of a report, for a format that can draw.
pub fn all(trace: &Trace, plan: &Plan, analysis: &Analysis) -> Vec<Block> {
    let charts = [
        Some(frame_times(trace, &analysis.account.findings, "Frame time")),
        Some(percentiles(vec![percentile_curve(analysis, "frames")])),
        work(trace),
        tick_cost(analysis),
        Some(lag(trace, plan)),
    ];
    charts.into_iter().flatten().map(Block::Chart).collect()
}
