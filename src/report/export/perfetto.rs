//! Chrome trace JSON, which Perfetto opens: a process for each lane.

use std::io::{self, Write};

use super::{Sink, describe};
use crate::{
    lanes::{Cursor, LaneFrame, Plan},
    report::json,
    timestep::Nanos,
    trace::{Column, Trace},
};

pub fn write(trace: &Trace, plan: &Plan, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    let source = json::compact(&trace.source)?;
    sink.text("{\"displayTimeUnit\":\"ms\",\"otherData\":").text(&source).text(",\"traceEvents\":[");
    let segments = plan.segments(trace.frames.len());
    for (pid, spec) in (1..).zip(segments.iter().flat_map(|segment| &segment.lanes)) {
        let name = serde_json::json!({"name": format!("{}, segment {}", describe(&spec.subject), spec.segment)});
        sink.text(if pid == 1 { "\n" } else { ",\n" });
        sink.text(&format!(r#"{{"ph":"M","name":"process_name","pid":{pid},"tid":{pid},"args":{name}}}"#));
        let mut process = Process { sink: &mut sink, pid };
        for frame in Cursor::new(trace, spec).frames(trace) {
            if !process.sink.is_open() {
                break;
            }
            progress(frame.index);
            // A row's blame is for the work that makes the next row long.
            let blamed = frame.index.checked_sub(1).filter(|_| !spec.subject.is_what_if());
            let blame =
                blamed.and_then(|index| trace.frames.label(Column::Blame, index)).map(|text| json::compact(&text));
            process.frame(trace.first_frame + frame.index, &frame, blame.transpose()?);
        }
    }
    sink.text("\n]}\n");
    sink.finish()
}

struct Process<'a, 'out> {
    sink: &'a mut Sink<'out>,
    pid: u32,
}

impl<'out> Process<'_, 'out> {
    /// Opens an event; the caller closes it. Times are microseconds.
    #[inline]
    fn event(&mut self, phase: &str, name: &str, at: Nanos) -> &mut Sink<'out> {
        self.sink.text(",\n{\"ph\":\"").text(phase).text("\",\"name\":\"").text(name);
        self.sink
            .text("\",\"pid\":")
            .number(self.pid)
            .text(",\"tid\":")
            .number(self.pid)
            .text(",\"ts\":")
            .decimal::<3>(at)
    }

    fn frame(&mut self, number: usize, frame: &LaneFrame, quoted_blame: Option<String>) {
        // The slice is the interval that the frame's dt measures, so it ends where the frame's ticks run.
        let slice = self.event("X", "frame", frame.time - frame.dt).text(",\"dur\":").decimal::<3>(frame.dt);
        slice.text(",\"args\":{\"frame\":").number(number);
        if let Some(blame) = quoted_blame {
            slice.text(",\"blame\":").text(&blame);
        }
        slice.text("}}");
        let counter = self.event("C", "accumulator", frame.time).text(",\"args\":{\"ticks\":").number(frame.ticks);
        if let Some(leftover) = frame.leftover {
            counter.text(",\"leftover_ms\":").decimal::<6>(leftover);
        }
        counter.text(",\"lag_ms\":").decimal::<6>(frame.lag).text("}}");
        if let Some(trigger) = frame.trigger {
            let instant = self.event("i", trigger.kind.name(), frame.time);
            instant.text(",\"s\":\"t\",\"args\":{\"ms\":").decimal::<6>(trigger.amount).text("}}");
        }
        // Several frames can be on their way to the display at once, which only async events allow.
        if let Some(delay) = frame.output.map(|output| frame.work.unwrap_or(0) + output).filter(|&delay| delay > 0) {
            for (phase, at) in [("b", frame.time), ("e", frame.time + delay)] {
                let span = self.event(phase, "work and output", at);
                span.text(",\"cat\":\"output\",\"id2\":{\"local\":\"").number(number).text("\"}}");
            }
        }
    }
}
