//! The two sweeps of the single view: where the box is, and how far it moves in each frame.

use ratatui::{layout::Rect, widgets::Borders};

use super::{Context, chrome::beside_axis};
use crate::{
    dashboard::{canvas::Ink, simulation::Sample, theme::FAINT},
    scene::{Level, Watched},
};

const RAW: usize = 0;
const DRAWN: usize = 1;

pub fn coordinate_name(level: &Level) -> &'static str {
    if level.watched == Watched::Height { "height" } else { "x" }
}

/// A series' position on a chart. With nothing to stop it, the box comes round again.
pub fn position(level: &Level, series: usize) -> impl Fn(&Sample) -> f64 {
    move |sample| {
        if level.solids.is_empty() { sample.position[series].rem_euclid(level.span) } else { sample.position[series] }
    }
}

pub fn trajectory(context: &mut Context) {
    let lane = context.focused();
    let (level, name) = (lane.scene.level(), coordinate_name(lane.scene.level()));
    let titles =
        if context.since.is_none() { context.with_legend(&[&format!("{name}, px")], &lane.policy) } else { Vec::new() };
    let plot = beside_axis(context.framed(Borders::ALL - Borders::BOTTOM, titles), 3);
    let range = (0.0, level.span);
    if context.since.is_none() {
        context.value_axis(plot, range);
    }
    let mut sweep = context.sweep(plot, context.dashboard.view.sweep, range);
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.dots_of(samples.clone(), position(level, RAW), Ink::Raw);
    sweep.line_of(samples, position(level, DRAWN), Ink::Drawn);
    context.paint_sweep(sweep);
}

pub fn motion(context: &mut Context) {
    let (lane, area, width) = (context.focused(), context.area, context.dashboard.view.sweep);
    let titles = ["motion per frame, px", "px a frame"];
    let titles = if context.since.is_none() { context.with_legend(&titles, &lane.policy) } else { Vec::new() };
    let inside = context.framed(Borders::ALL, titles);
    let plot = beside_axis(Rect { height: inside.height - 1, ..inside }, 3);
    let range = (0.0, context.dashboard.measures.motion_top.max(0.01));
    if context.since.is_none() {
        for (x, joint) in [area.x, area.right() - 1].into_iter().zip(context.theme().joints()) {
            context.text(x, area.y, joint, FAINT);
        }
        context.value_axis(plot, range);
        context.time_axis(plot, plot.bottom(), width);
        context.label(area.bottom() - 1, ["ticks"]);
    }
    let mut sweep = context.sweep(plot, width, range);
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.dots_of(samples.clone(), |sample| sample.motion[RAW].into(), Ink::Raw);
    sweep.line_of(samples, |sample| sample.motion[DRAWN].into(), Ink::Drawn);
    context.paint_sweep(sweep);
}
