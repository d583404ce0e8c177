//! The compare view's lanes: a name and a trajectory for each, in one frame.

use ratatui::{layout::Rect, style::Style, widgets::Borders};

use super::charts::{Span, coordinate_name, position_sweep, watched};
use crate::{
    dashboard::{canvas::Ink, simulation::Lane, surface::Surface, theme::STRONG},
    scene::{Level, Watched},
    timestep::{Nanos, spell_duration},
};

pub fn frame(surface: &mut Surface, level: &Level, width: Nanos) {
    let name = coordinate_name(level);
    let chart = format!("{name} as drawn, {}", spell_duration(width));
    let titles = [
        format!("ticks a frame (+ is 10 or more, - a missed frame); {chart}"),
        format!("ticks a frame; {chart}"),
        chart,
    ];
    // With no bottom border, four lanes fit in 24 rows.
    surface.framed(Borders::ALL - Borders::BOTTOM, titles);
}

pub fn name(surface: &mut Surface, lane: &Lane, index: usize, is_focused: bool) {
    let area = surface.area;
    let style = surface.theme.lane(index).patch(if is_focused { STRONG } else { Style::new() });
    surface.text(area.x, area.y, &format!("{} {}", index + 1, lane.subject.name()), style);
    if let Some(scene) = lane.scene.as_ref().filter(|scene| scene.escapes > 0) {
        surface.text_before(area.right(), area.y, &format!(" {} through", scene.escapes), surface.theme.alert());
    }
}

pub fn trajectory(surface: &mut Surface, lane: &Lane, index: usize, level: &Level, span: Span) -> [Rect; 2] {
    let mut sweep = position_sweep(level, span, surface.area);
    if level.watched == Watched::Height {
        // Room below the ground, into which extrapolation dives.
        sweep.range.0 = -0.2 * sweep.range.1;
    }
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.line_of(samples, |sample| watched(level, sample.drawn), Ink::Lane(index));
    sweep.paint(surface.buffer, surface.theme)
}
