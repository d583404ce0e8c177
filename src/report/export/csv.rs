//! A row for each frame that the first lane took.

use std::io::{self, Write};

use super::Sink;
use crate::{
    analysis::play,
    trace::{OutputBasis, Script, Trace},
};

const HEADER: &str = "frame,dt_ns,ticks,leftover_ns,dropped_ns,segment,time_ns,trigger,state_age_ns,tick_work_ns,\
                      output_delay_ns,animation_error_ns\n";

pub fn write(trace: &Trace, script: &Script, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    sink.text(HEADER);
    let mut start = 0;
    for (number, segment) in script.segments(trace.frames.len()).into_iter().enumerate() {
        let (mut clock, mut dropped) = (start, 0);
        let totals = play(trace, script, segment.frames, &segment.setup.policies[0], |index, step, lane| {
            if !sink.is_open() {
                return;
            }
            progress(index);
            clock += step.dt;
            let dropped_before = std::mem::replace(&mut dropped, lane.stepper().dropped());
            let frame = (trace.first_frame + index) as i64;
            for value in
                [frame, step.dt, step.ticks as i64, step.leftover, dropped - dropped_before, number as i64, clock]
            {
                sink.number(value).text(",");
            }
            sink.text(step.trigger.map_or("", |trigger| trigger.kind.name()));
            let output = trace.frames[index].output.get().filter(|_| trace.basis.output != OutputBasis::Unmeasured);
            for value in [Some(step.state_age), Some(step.work), output, step.error] {
                sink.text(",");
                if let Some(value) = value {
                    sink.number(value);
                }
            }
            sink.text("\n");
        });
        start += totals.wall;
    }
    sink.finish()
}
