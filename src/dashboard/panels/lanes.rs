//! The compare view's lanes: a name and a trajectory for each, in one frame.

use ratatui::{style::Style, widgets::Borders};

use super::{
    Context,
    charts::{coordinate_name, position},
};
use crate::{
    analysis::words,
    dashboard::{canvas::Ink, theme::STRONG},
    scene::Watched,
};

pub fn caption(context: &mut Context) {
    if let Some(scenario) = context.dashboard.view.scenario {
        context.text(context.area.x, context.area.y, scenario.caption, STRONG);
    }
}

pub fn frame(context: &mut Context) {
    let (name, width) =
        (coordinate_name(context.focused().scene.level()), words::duration(context.dashboard.view.sweep));
    context
        .framed(Borders::ALL, [format!("ticks a frame, and {name} as drawn over {width}"), format!("ticks, {name}")]);
    context.label(context.area.bottom() - 1, ["ticks: + is 10 or more, - a missed frame", "+ 10 or more, - missed"]);
}

pub fn name(context: &mut Context, index: usize) {
    let (lane, area) = (&context.dashboard.simulation.lanes[index], context.area);
    let is_focused = index == context.dashboard.view.focus;
    let style = context.theme().lane(index).patch(if is_focused { STRONG } else { Style::new() });
    context.text(area.x, area.y, &format!("{} {}", index + 1, lane.policy.short_name()), style);
    if lane.scene.escapes > 0 {
        let notices = [format!(" {} through", lane.scene.escapes), format!(" {} out", lane.scene.escapes)];
        context.text_before(area.right(), area.y, &notices[usize::from(area.width < 24)], context.theme().alert());
    }
}

pub fn trajectory(context: &mut Context, index: usize) {
    let lane = &context.dashboard.simulation.lanes[index];
    let level = lane.scene.level();
    // Room below the ground, into which extrapolation dives.
    let low = if level.watched == Watched::Height { -0.25 * level.span } else { 0.0 };
    let mut sweep = context.sweep(context.area, context.dashboard.view.sweep, (low, level.span));
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.line_of(samples, position(level, 1), Ink::Lane(index));
    context.paint_sweep(sweep);
}
