//! An HdrHistogram interval log of the first lane. Each series has a tag that ends in its unit.

use std::{
    io::{self, Write},
    mem::take,
    time::{Duration, SystemTime},
};

use hdrhistogram::serialization::{
    V2DeflateSerializer,
    interval_log::{IntervalLogWriter, IntervalLogWriterBuilder, IntervalLogWriterError, Tag},
};

use crate::{
    analysis::{Distribution, Record, Tally, play},
    timestep::{Nanos, SECOND},
    trace::{Script, Trace},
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

pub fn write(trace: &Trace, script: &Script, mut out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut serializer = V2DeflateSerializer::new();
    let mut log = IntervalLogWriterBuilder::new()
        .add_comment("Written by tickscope. A tag ends in its unit; times count from the start of the trace.")
        .with_start_time(SystemTime::UNIX_EPOCH)
        .with_base_time(SystemTime::UNIX_EPOCH)
        .begin_log_with(&mut out, &mut serializer)?;
    let length = (trace.duration() / MOST_INTERVALS / SECOND + 1) * SECOND;
    let (mut interval, mut start, mut clock, mut result) = (Interval::default(), 0, 0, Ok(()));
    for segment in script.segments(trace.frames.len()) {
        clock = start;
        let totals = play(trace, script, segment.frames, &segment.setup.policies[0], |index, step, _| {
            progress(index);
            clock += step.dt;
            interval.frame_times.record(step.dt);
            interval.ticks.record(step.ticks as i64);
            interval.tally.record(step);
            interval.tally.record_delay(step, trace.frames[index].output.get());
            if clock - interval.start >= length && result.is_ok() {
                result = take(&mut interval).write(&mut log, clock);
                interval.start = clock;
            }
        });
        start += totals.wall;
    }
    result?;
    interval.write(&mut log, clock)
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
