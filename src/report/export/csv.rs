//! A row for each frame of one lane.

use std::io::{self, Write};

use super::{Sink, only_lane};
use crate::{
    lanes::{Cursor, Plan},
    trace::{OutputBasis, Trace},
};

const HEADER: &str = "frame,dt_ns,ticks,leftover_ns,dropped_ns,segment,time_ns,trigger,state_age_ns,tick_work_ns,\
                      output_delay_ns,animation_error_ns,origin\n";

pub fn write(trace: &Trace, plan: &Plan, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    sink.text(HEADER);
    for segment in plan.segments(trace.frames.len()) {
        let lane = only_lane(&segment);
        for frame in Cursor::new(trace, lane).frames(trace) {
            if !sink.is_open() {
                break;
            }
            progress(frame.index);
            sink.number(trace.first_frame + frame.index).text(",").number(frame.dt).text(",").number(frame.ticks);
            sink.cells([frame.leftover, Some(frame.dropped), Some(segment.number as i64), Some(frame.time)]);
            sink.text(",").text(frame.trigger.map_or("", |trigger| trigger.kind.name()));
            let output = frame.output.filter(|_| trace.basis.output != OutputBasis::Unmeasured);
            sink.cells([frame.state_age, frame.work, output, frame.error])
                .text(",")
                .text(lane.subject.origin.name())
                .text("\n");
        }
    }
    sink.finish()
}
