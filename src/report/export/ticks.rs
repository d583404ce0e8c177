//! A row for each tick of the first lane's scene. Tick 0 is the start of a segment.

use std::io::{self, Write};

use super::Sink;
use crate::{
    lanes::{Cursor, LaneFrame, Plan},
    scene::Scene,
    trace::{Event, Trace},
};

pub fn write(trace: &Trace, plan: &Plan, out: &mut dyn Write, progress: &dyn Fn(usize)) -> io::Result<()> {
    let mut sink = Sink::new(out);
    sink.text("tick,x,y,angle,bounces,segment\n");
    for segment in plan.segments(trace.frames.len()) {
        let (mut scene, mut tick, mut offered) = (Scene::new(segment.setup.scene), 0_u64, segment.frames.start);
        let mut row = |sink: &mut Sink, scene: &Scene| {
            let pose = scene.raw();
            sink.number(tick);
            for value in [pose.x, pose.y, pose.angle] {
                sink.text(",").decimal::<6>((value * 1e6).round() as i64);
            }
            sink.text(",").number(scene.bounces).text(",").number(segment.number).text("\n");
            tick += 1;
        };
        row(&mut sink, &scene);
        let mut cursor = Cursor::new(trace, &segment.lanes[0]);
        while let Some(LaneFrame { index, ticks, .. }) = cursor.next(trace) {
            progress(index);
            // Keys pressed while the lane was busy count too.
            for event in (offered..=index).flat_map(|frame| plan.events_at(frame)) {
                if let Event::Input(input) = event {
                    scene.press(*input);
                }
            }
            offered = index + 1;
            scene.owe(ticks, cursor.tick_seconds());
            while sink.is_open() && scene.work(1) > 0 {
                row(&mut sink, &scene);
            }
        }
    }
    sink.finish()
}
