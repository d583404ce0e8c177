//! The two sweeps of the single view: where the box is, and how far it moves in each frame.

use ratatui::{layout::Rect, widgets::Borders};

use super::{Context, chrome::beside_axis};
use crate::{
    dashboard::{canvas::Ink, sweep::Sweep, theme::FAINT},
    scene::{Level, Watched},
};

const RAW: usize = 0;
pub const DRAWN: usize = 1;

pub fn coordinate_name(level: &Level) -> &'static str {
    if level.watched == Watched::Height { "height" } else { "x" }
}

/// A sweep for the scene's watched coordinate.
pub fn position_sweep(context: &Context, plot: Rect) -> Sweep {
    let (level, width) = (context.focused().scene.level(), context.dashboard.view.sweep);
    if let Some(span) = level.span {
        return context.sweep(plot, width, (0.0, span));
    }
    // A box that nothing stops comes round again, often enough for the line to be steep and its stairs to show.
    let laps = plot.width.div_ceil(4 * plot.height.max(1)).max(1);
    let mut sweep = context.sweep(plot, width, (0.0, level.top_speed * width as f64 / 1e9 / f64::from(laps)));
    sweep.wraps = true;
    sweep
}

pub fn trajectory(context: &mut Context) {
    let lane = context.focused();
    let name = coordinate_name(lane.scene.level());
    let titles =
        if context.since.is_none() { context.with_legend(&[&format!("{name}, px")], &lane.policy) } else { Vec::new() };
    let plot = beside_axis(context.framed(Borders::ALL - Borders::BOTTOM, titles), 3);
    let mut sweep = position_sweep(context, plot);
    if context.since.is_none() {
        context.value_axis(plot, sweep.range);
    }
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.dots_of(samples.clone(), |sample| sample.position[RAW], Ink::Raw);
    sweep.line_of(samples, |sample| sample.position[DRAWN], Ink::Drawn);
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
