//! An HdrHistogram interval log of one lane. Each series has a tag that ends in its unit.

use std::{
    io::{self, Write},
    mem::take,
    time::{Duration, SystemTime},
};

use hdrhistogram::serialization::{
    V2DeflateSerializer,
    interval_log::{IntervalLogWriter, IntervalLogWriterBuilder, IntervalLogWriterError, Tag},
};

use super::{describe, only_lane};
use crate::{
    analysis::{Distribution, Record, Tally},
    lanes::{Cursor, Plan},
    timestep::{Nanos, SECOND},
    trace::Trace,
};

/// Intervals last a second, or as many seconds as keep their number near this.
const MOST_INTERVALS: Nanos = 500;

#[derive(Default)]
struct Interval {
    start: Nanos,
    frame_times: Distribution,
    ticks: Distribution,
    tally: Tally,
}

pub fn write(trace: &Trace, plan: &Plan, mut out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let segments = plan.segments(trace.frames.len());
    let lane = segments.first().map_or(String::new(), |segment| describe(&only_lane(segment).subject));
    let mut serializer = V2DeflateSerializer::new();
    let mut log = IntervalLogWriterBuilder::new()
        .add_comment("Written by tickscope. A tag ends in its unit; times count from the start of the trace.")
        .add_comment(&format!("The lane at the start is {lane}."))
        .with_start_time(SystemTime::UNIX_EPOCH)
        .with_base_time(SystemTime::UNIX_EPOCH)
        .begin_log_with(&mut out, &mut serializer)?;
    let length = (trace.frames.duration() / MOST_INTERVALS / SECOND + 1) * SECOND;
    let (mut interval, mut end) = (Interval::default(), 0);
    for segment in &segments {
        for frame in Cursor::new(trace, only_lane(segment)).frames(trace) {
            progress(frame.index);
            end = frame.time;
            interval.frame_times.record(frame.dt);
            interval.ticks.record(frame.ticks as i64);
            interval.tally.record(&frame);
            interval.tally.record_delay(&frame);
            if end - interval.start >= length {
                take(&mut interval).write(&mut log, end)?;
                interval.start = end;
            }
        }
    }
    interval.write(&mut log, end)
}

impl Interval {
    fn write<W: Write>(self, log: &mut IntervalLogWriter<W, V2DeflateSerializer>, end: Nanos) -> io::Result<()> {
        let series = [
            ("interval_ns", &self.frame_times),
            ("ticks_per_frame", &self.ticks),
            ("leftover_ns", &self.tally.leftover),
            ("trigger_ns", &self.tally.triggers),
            ("presentation_delay_ns", &self.tally.delay),
            ("animation_error_ns", &self.tally.error),
        ];
        let [start, length] = [self.start, end - self.start].map(|nanos| Duration::from_nanos(nanos as u64));
        for (name, distribution) in series {
            let (positive, negative) = distribution.sides();
            // The format has no sign.
            let sides = [(name.to_owned(), Some(positive)), (format!("negative_{name}"), negative)];
            for (tag, side) in sides {
                if let Some(side) = side.filter(|side| !side.is_empty()) {
                    log.write_histogram(side, start, length, Tag::new(&tag)).map_err(|error| match error {
                        IntervalLogWriterError::IoError(error) => error,
                        IntervalLogWriterError::SerializeError(error) => io::Error::other(error),
                    })?;
                }
            }
        }
        Ok(())
    }
}
