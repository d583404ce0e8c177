//! The braille charts: where the object is, and how fast it moves in each frame.

use ratatui::layout::Rect;

use super::position::PositionScale;
use crate::{
    dashboard::{
        canvas::Ink,
        simulation::{Lane, Sample, Spot},
        surface::Surface,
        sweep::{Interval, Sweep, ValueAxis},
    },
    timestep::Nanos,
};

/// The rows by which the raw curve is lifted. At this scale it would lie on the drawn one, and both would be a blur.
pub fn lift(plot: Rect) -> u16 {
    match plot.height {
        ..3 => 0,
        3..6 => 1,
        _ => 2,
    }
}

/// Raw against drawn.
pub fn positions(surface: &mut Surface, lane: &Lane, scale: PositionScale, interval: Interval) -> [Rect; 2] {
    let lift = 4 * i64::from(lift(surface.area));
    let mut sweep = Sweep::new(surface.area, interval, scale.axis);
    let samples = lane.history.since(sweep.columns.start());
    sweep.set_margins(0, lift);
    sweep.dots_of(samples.clone(), |sample| Some(scale.coordinate.of(sample.raw?)), Ink::Raw);
    sweep.set_margins(lift, 0);
    sweep.line_of(samples, |sample| Some(scale.coordinate.of(sample.drawn?)), Ink::Drawn);
    sweep.paint(surface)
}

/// In units a second, so that frames of uneven length do not look like judder.
pub fn speed(sample: &Sample, spot: Option<Spot>, usual_frame: Nanos) -> Option<f64> {
    let dt = sample.frame.map_or(usual_frame, |frame| frame.dt);
    spot.filter(|_| dt > 0).map(|spot| spot.moved * 1e9 / dt as f64)
}

pub fn motion(surface: &mut Surface, lane: &Lane, axis: ValueAxis, usual: Nanos, interval: Interval) -> [Rect; 2] {
    let mut sweep = Sweep::new(surface.area, interval, axis);
    let samples = lane.history.since(sweep.columns.start());
    sweep.dots_of(samples.clone(), |sample| speed(sample, sample.raw, usual), Ink::Raw);
    sweep.line_of(samples, |sample| speed(sample, sample.drawn, usual), Ink::Drawn);
    sweep.paint(surface)
}

/// One lane among several, as its player would see it.
pub fn drawn(surface: &mut Surface, lane: &Lane, ink: Ink, scale: PositionScale, interval: Interval) -> [Rect; 2] {
    let mut sweep = Sweep::new(surface.area, interval, scale.axis);
    if let Some(wall) = scale.wall() {
        sweep.rule_at(wall);
    }
    let samples = lane.history.since(sweep.columns.start());
    sweep.line_of(samples, |sample| Some(scale.coordinate.of(sample.drawn.or(sample.raw)?)), ink);
    sweep.paint(surface)
}
