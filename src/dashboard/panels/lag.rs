//! Every lane's lag behind the wall clock, on one chart.

use ratatui::{
    layout::{Margin, Rect},
    widgets::Borders,
};

use super::{
    axes::{beside_axis, time_axis, value_axis},
    charts::Span,
};
use crate::{
    analysis::millis,
    dashboard::{canvas::Ink, simulation::Lane, surface::Surface},
};

/// The chart, and the key to its right.
pub fn areas(area: Rect, lanes: usize) -> (Rect, Rect) {
    let inside = beside_axis(area.inner(Margin::new(1, 1)), 3);
    let key_width = (lanes as u16).min(4);
    let plot = Rect { width: inside.width - key_width, ..inside };
    (plot, Rect { x: plot.right(), width: key_width, ..plot })
}

pub fn draw(surface: &mut Surface, lanes: &[Lane], top: f64, span: Span) -> [Rect; 2] {
    let (plot, _) = areas(surface.area, lanes.len());
    if span.since.is_none() {
        let (scale, unit) = if top < 1000.0 { (1.0, "ms") } else { (1000.0, "s") };
        surface.framed(Borders::ALL, [format!("lag behind the wall clock, {unit}"), format!("lag, {unit}")]);
        value_axis(surface, plot, (0.0, top / scale));
        time_axis(surface, plot, plot.bottom(), span.width);
    }
    let mut sweep = span.sweep(plot, (0.0, top));
    for (index, lane) in lanes.iter().enumerate() {
        sweep.line_of(sweep.samples(lane), |sample| millis(sample.lag), Ink::Lane(index));
    }
    sweep.paint(surface.buffer, surface.theme)
}

/// Each lane's number stands level with its recent peak, which tells the lines apart without colour.
pub fn key(surface: &mut Surface, lanes: &[Lane], top: f64, span: Span) {
    let key = surface.area;
    let sweep = span.sweep(key, (0.0, top));
    let mut used = vec![0; key.height.into()];
    for (index, lane) in lanes.iter().enumerate() {
        let peak = lane.history.since(span.now - span.width / 16).map(|sample| sample.lag).max().unwrap_or(0);
        let level = (sweep.point(0, millis(peak)).1 / 4) as usize;
        let free = (0..used.len()).filter(|&row| used[row] < key.width).min_by_key(|row| row.abs_diff(level));
        let Some(row) = free else { break };
        surface.text(key.x + used[row], key.y + row as u16, &(index + 1).to_string(), surface.theme.lane(index));
        used[row] += 1;
    }
}
