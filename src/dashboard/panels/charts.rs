//! The two sweeps of the single view: where the box is, and how far it moves in each frame.

use ratatui::{layout::Rect, widgets::Borders};

use super::axes::{beside_axis, time_axis, value_axis, with_legend};
use crate::{
    dashboard::{
        canvas::Ink,
        simulation::{Lane, Spot},
        surface::Surface,
        sweep::Sweep,
        theme::FAINT,
    },
    scene::{Level, Watched},
    timestep::Nanos,
};

/// The time that a chart shows, and how much of it is already drawn.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub width: Nanos,
    pub since: Option<Nanos>,
    pub now: Nanos,
}

impl Span {
    pub fn sweep(self, plot: Rect, range: (f64, f64)) -> Sweep {
        Sweep::new(plot, self.width, range, self.since, self.now)
    }
}

pub fn coordinate_name(level: &Level) -> &'static str {
    if level.watched == Watched::Height { "height" } else { "x" }
}

pub fn watched(level: &Level, spot: Option<Spot>) -> f64 {
    spot.map_or(0.0, |spot| level.watch(spot.pose))
}

/// A sweep for the scene's watched coordinate.
pub fn position_sweep(level: &Level, span: Span, plot: Rect) -> Sweep {
    if let Some(top) = level.span {
        return span.sweep(plot, (0.0, top));
    }
    // A box that nothing stops comes round again, often enough for the line to be steep and its stairs to show.
    let laps = plot.width.div_ceil(4 * plot.height.max(1)).max(1);
    let mut sweep = span.sweep(plot, (0.0, level.top_speed * span.width as f64 / 1e9 / f64::from(laps)));
    sweep.wraps = true;
    sweep
}

pub fn trajectory(surface: &mut Surface, lane: &Lane, level: &Level, span: Span) -> [Rect; 2] {
    let area = surface.area;
    let plot = beside_axis(Rect::new(area.x + 1, area.y + 1, area.width - 2, area.height - 1), 3);
    let mut sweep = position_sweep(level, span, plot);
    if span.since.is_none() {
        let titles = with_legend(surface.theme, &[&format!("{}, px", coordinate_name(level))], &lane.subject.policy);
        surface.framed(Borders::ALL - Borders::BOTTOM, titles);
        value_axis(surface, plot, sweep.range);
    }
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.dots_of(samples.clone(), |sample| watched(level, sample.raw), Ink::Raw);
    sweep.line_of(samples, |sample| watched(level, sample.drawn), Ink::Drawn);
    sweep.paint(surface.buffer, surface.theme)
}

pub fn motion(surface: &mut Surface, lane: &Lane, top: f64, span: Span) -> [Rect; 2] {
    let area = surface.area;
    let plot = beside_axis(Rect::new(area.x + 1, area.y + 1, area.width - 2, area.height - 3), 3);
    let range = (0.0, top.max(0.01));
    if span.since.is_none() {
        let titles = with_legend(surface.theme, &["motion per frame, px", "px a frame"], &lane.subject.policy);
        surface.framed(Borders::ALL, titles);
        for (x, joint) in [area.x, area.right() - 1].into_iter().zip(surface.theme.joints()) {
            surface.text(x, area.y, joint, FAINT);
        }
        value_axis(surface, plot, range);
        time_axis(surface, plot, plot.bottom(), span.width);
        surface.label(area.bottom() - 1, ["ticks"]);
    }
    let mut sweep = span.sweep(plot, range);
    let samples = sweep.samples(lane);
    sweep.mark_triggers(samples.clone());
    sweep.dots_of(samples.clone(), |sample| sample.raw.map_or(0.0, |spot| spot.moved), Ink::Raw);
    sweep.line_of(samples, |sample| sample.drawn.map_or(0.0, |spot| spot.moved), Ink::Drawn);
    sweep.paint(surface.buffer, surface.theme)
}
