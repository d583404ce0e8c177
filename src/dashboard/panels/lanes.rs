//! The compare view's lanes: a name and a trajectory for each, in one frame.

use ratatui::{style::Style, widgets::Borders};

use super::{
    Context,
    charts::{DRAWN, coordinate_name, position_sweep},
};
use crate::{
    dashboard::{canvas::Ink, theme::STRONG},
    scene::Watched,
    timestep::spell_duration,
};

pub fn caption(context: &mut Context) {
    if let Some(scenario) = context.dashboard.view.scenario {
        context.text(context.area.x, context.area.y, scenario.caption, STRONG);
    }
}

pub fn frame(context: &mut Context) {
    let (name, width) = (coordinate_name(context.focused().scene.level()), context.dashboard.view.sweep);
    let chart = format!("{name} as drawn, {}", spell_duration(width));
    let titles = [
        format!("ticks a frame (+ is 10 or more, - a missed frame); {chart}"),
        format!("ticks a frame; {chart}"),
        chart,
    ];
    // With no bottom border, four lanes fit in 24 rows.
    context.framed(Borders::ALL - Borders::BOTTOM, titles);
}

pub fn name(context: &mut Context, index: usize) {
    let (lane, area) = (&context.dashboard.simulation.lanes[index], context.area);
    let is_focused = index == context.dashboard.view.focus;
    let style = context.theme().lane(index).patch(if is_focused { STRONG } else { Style::new() });
    context.text(area.x, area.y, &format!("{} {}", index + 1, lane.policy.short_name()), style);
    if lane.scene.escapes > 0 {
        context.text_before(area.right(), area.y, &format!(" {} through", lane.scene.escapes), context.theme().alert());
    }
}

pub fn trajectory(context: &mut Context, index: usize) {
    let lane = &context.dashboard.simulation.lanes[index];
    let mut sweep = position_sweep(context, context.area);
    if lane.scene.level().watched == Watched::Height {
        // Room below the ground, into which extrapolation dives.
        sweep.range.0 = -0.2 * sweep.range.1;
    }
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.line_of(samples, |sample| sample.position[DRAWN], Ink::Lane(index));
    context.paint_sweep(sweep);
}
