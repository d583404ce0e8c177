//! A row for each tick of one lane: of the watched object in an observed game, and otherwise of the built-in scene.

use std::io::{self, Write};

use super::{Sink, only_lane};
use crate::{
    lanes::{
        Cursor, LaneFrame, Plan, Segment,
        motion::{CURRENT, PREVIOUS},
    },
    scene::Scene,
    trace::{Event, Trace},
};

pub fn write(trace: &Trace, plan: &Plan, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    sink.text("tick,x,y,angle,bounces,segment\n");
    for segment in plan.segments(trace.frames.len()) {
        if only_lane(&segment).subject.is_observed() {
            write_game(trace, &segment, &mut sink, progress);
        } else {
            write_scene(trace, plan, &segment, &mut sink, progress);
        }
    }
    sink.finish()
}

/// A recorder keeps the positions after a frame's last two ticks, so those of a longer burst stay empty.
fn write_game(trace: &Trace, segment: &Segment, sink: &mut Sink, progress: &dyn Fn(usize)) {
    let mut tick = 0_u64;
    for LaneFrame { index, ticks, .. } in Cursor::new(trace, only_lane(segment)).frames(trace) {
        progress(index);
        for later_ticks in (0..ticks).rev() {
            if !sink.is_open() {
                return;
            }
            tick += 1;
            sink.number(tick);
            let columns = [CURRENT, PREVIOUS].get(later_ticks as usize).copied();
            for axis in 0..2 {
                match columns.and_then(|columns| trace.frames.get(columns[axis], index)) {
                    Some(coordinate) => write_decimals(sink, [coordinate]),
                    None => _ = sink.text(","),
                }
            }
            sink.text(",,,").number(segment.number).text("\n");
        }
    }
}

/// Tick 0 is the scene as it starts.
fn write_scene(trace: &Trace, plan: &Plan, segment: &Segment, sink: &mut Sink, progress: &dyn Fn(usize)) {
    let mut scene = Scene::new(segment.setup.scene);
    let mut tick = 0_u64;
    let mut write_row = |sink: &mut Sink, scene: &Scene| {
        let pose = scene.raw();
        write_decimals(sink.number(tick), [pose.x, pose.y, pose.angle]);
        sink.text(",").number(scene.bounces).text(",").number(segment.number).text("\n");
        tick += 1;
    };
    write_row(sink, &scene);
    let mut cursor = Cursor::new(trace, only_lane(segment));
    let mut unread = segment.frames.start;
    while let Some(LaneFrame { index, ticks, .. }) = cursor.next(trace) {
        progress(index);
        // Keys pressed while the lane was busy count too.
        for event in (unread..=index).flat_map(|frame| plan.events_at(frame)) {
            if let Event::Input(input) = event {
                scene.press(*input);
            }
        }
        unread = index + 1;
        scene.queue_ticks(ticks, cursor.tick_seconds());
        while sink.is_open() && scene.run_queued(1) > 0 {
            write_row(sink, &scene);
        }
    }
}

fn write_decimals<const N: usize>(sink: &mut Sink, values: [f64; N]) {
    for value in values {
        sink.text(",").decimal::<6>((value * 1e6).round() as i64);
    }
}
