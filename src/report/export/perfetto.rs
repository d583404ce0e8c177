//! Chrome trace JSON, which Perfetto opens: a process for each lane.

use std::io::{self, Write};

use super::Sink;
use crate::{
    analysis::{Step, play},
    timestep::Nanos,
    trace::{Script, Trace},
};

pub fn write(trace: &Trace, script: &Script, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    let source = serde_json::to_string(&trace.source)?;
    sink.text("{\"displayTimeUnit\":\"ms\",\"otherData\":").text(&source).text(",\"traceEvents\":[");
    let (mut start, mut pid) = (0, 0);
    for (number, segment) in script.segments(trace.frames.len()).into_iter().enumerate() {
        let mut length = 0;
        for policy in &segment.setup.policies {
            pid += 1;
            let name = serde_json::json!({"name": format!("{policy}, segment {number}")});
            sink.text(if pid == 1 { "\n" } else { ",\n" });
            sink.text(&format!(r#"{{"ph":"M","name":"process_name","pid":{pid},"tid":{pid},"args":{name}}}"#));
            let mut lane = Track { sink: &mut sink, pid, clock: start };
            let totals = play(trace, script, segment.frames.clone(), policy, |index, step, _| {
                if lane.sink.is_open() {
                    progress(index);
                    lane.frame(trace.first_frame + index, step, trace.frames[index].output.get());
                }
            });
            length = totals.wall;
        }
        start += length;
    }
    sink.text("\n]}\n");
    sink.finish()
}

struct Track<'a, 'out> {
    sink: &'a mut Sink<'out>,
    pid: u32,
    clock: Nanos,
}

impl<'out> Track<'_, 'out> {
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

    fn frame(&mut self, frame: usize, step: &Step, output: Option<Nanos>) {
        // The slice is the interval that the frame's dt measures, so it ends where the frame's ticks run.
        let slice = self.event("X", "frame", self.clock).text(",\"dur\":").decimal::<3>(step.dt);
        slice.text(",\"args\":{\"frame\":").number(frame).text("}}");
        self.clock += step.dt;
        let counter = self.event("C", "accumulator", self.clock).text(",\"args\":{\"ticks\":").number(step.ticks);
        counter
            .text(",\"leftover_ms\":")
            .decimal::<6>(step.leftover)
            .text(",\"lag_ms\":")
            .decimal::<6>(step.lag)
            .text("}}");
        if let Some(trigger) = step.trigger {
            let instant = self.event("i", trigger.kind.name(), self.clock);
            instant.text(",\"s\":\"t\",\"args\":{\"ms\":").decimal::<6>(trigger.amount).text("}}");
        }
        // Several frames can be on their way to the display at once, which only async events allow.
        if let Some(delay) = output.map(|output| step.work + output).filter(|&delay| delay > 0) {
            for (phase, at) in [("b", self.clock), ("e", self.clock + delay)] {
                self.event(phase, "work and output", at)
                    .text(",\"cat\":\"output\",\"id2\":{\"local\":\"")
                    .number(frame)
                    .text("\"}}");
            }
        }
    }
}
