//! The last few ticks, magnified until the raw staircase stands apart from the line that was drawn.

use ratatui::{layout::Rect, style::Style};

use super::{axes::number, naming::drawn_name, position::Coordinate, strips::Digit};
use crate::{
    analysis::words,
    dashboard::{
        canvas::{Canvas, Ink},
        simulation::{Lane, Sample, Spot},
        surface::Surface,
        sweep::{LONG_FRAME, ValueAxis},
    },
    timestep::Nanos,
    trace::SceneKind,
};

/// A stair needs about this many columns to read as one.
const COLUMNS_A_TICK: u64 = 8;
/// In pixels: a built-in box that moves less is only settling.
const RESTING: f64 = 0.01;

/// Maps times and positions to dots.
struct Lens {
    coordinate: Coordinate,
    axis: ValueAxis,
    end: Nanos,
    width: Nanos,
    right: f64,
    bottom: f64,
}

impl Lens {
    fn x(&self, time: Nanos) -> i64 {
        (self.right * (1.0 - (self.end - time) as f64 / self.width as f64)).round() as i64
    }

    fn point(&self, time: Nanos, spot: Option<Spot>) -> Option<(i64, i64)> {
        let down = (self.axis.high - self.coordinate.of(spot?)) / self.axis.span();
        Some((self.x(time), (self.bottom * down).round() as i64))
    }
}

pub fn draw(surface: &mut Surface, lane: &Lane, scene: SceneKind) {
    let area = surface.area;
    let ticks = (u64::from(area.width) / COLUMNS_A_TICK).clamp(4, 6);
    let end = lane.history.back(0).map_or(0, |sample| sample.time);
    let four_frames = lane.history.back(3).map_or(0, |sample| end - sample.time);
    let width = lane.subject.policy.rate().time_of(ticks).max(four_frames);
    let samples = lane.history.since(end - width);
    let subject = match lane.scene {
        Some(_) => {
            let coordinate = Coordinate::Scene(scene);
            coordinate.extent(samples.clone()).filter(|axis| axis.span() >= RESTING).map(|axis| (coordinate, axis))
        }
        None => Coordinate::busier(samples.clone()).filter(|(_, axis)| axis.span() > 0.0),
    };
    let Some((coordinate, axis)) = subject else {
        let inside = surface.framed(["loupe"]);
        return surface.explain(inside, why_empty(lane));
    };

    let time = words::duration(width);
    let travel = number(axis.span(), axis.span()) + if lane.scene.is_some() { " px" } else { " units" };
    let name = coordinate.name();
    let titles =
        [format!("loupe: {name} in the last {time}, over {travel}"), format!("loupe: the last {time}"), "loupe".into()];
    let inside = surface.framed(titles);
    surface.label(area.bottom() - 1, ["ticks run in each frame", "ticks a frame"]);
    let plot = Rect { height: inside.height - 1, ..inside };
    let mut canvas = Canvas::new(plot.width, plot.height);
    let lens =
        Lens { coordinate, axis, end, width, right: (canvas.width - 1) as f64, bottom: (canvas.height - 1) as f64 };
    for (was, now) in samples.clone().zip(samples.clone().skip(1)) {
        join(&mut canvas, &lens, was, now);
    }
    surface.paint_canvas(&canvas, plot);
    draw_digits(surface, plot, &lens, samples.clone());

    let mut values = samples.filter_map(|sample| sample.raw.or(sample.drawn)).map(|spot| coordinate.of(spot));
    let is_rising = values.next() < values.next_back();
    name_series(surface, plot, lane, is_rising);
}

fn why_empty(lane: &Lane) -> &'static str {
    match lane.history.back(0) {
        Some(Sample { raw: None, drawn: None, .. }) if lane.scene.is_some() => "the physics are catching up",
        Some(Sample { raw: None, drawn: None, .. }) => "no position was recorded in these frames",
        Some(_) if lane.scene.is_none() => "the object is at rest",
        Some(_) if lane.history.back(3).is_some() => "at rest: press s for another scene",
        _ => "no frames yet",
    }
}

fn join(canvas: &mut Canvas, lens: &Lens, was: &Sample, now: &Sample) {
    if let Some((from, to)) = lens.point(was.time, was.raw).zip(lens.point(now.time, now.raw)) {
        canvas.stair(from, to, Ink::Raw);
    }
    if let Some((from, to)) = lens.point(was.time, was.drawn).zip(lens.point(now.time, now.drawn)) {
        let join = if now.time - was.time > LONG_FRAME { Canvas::stair } else { Canvas::line };
        join(canvas, from, to, Ink::Drawn);
    }
}

/// Each frame's count stands under the stair that it made. Two never touch, or 1 and 0 would read as 10.
fn draw_digits<'a>(surface: &mut Surface, plot: Rect, lens: &Lens, samples: impl Iterator<Item = &'a Sample>) {
    let mut digits: Vec<(u16, Digit)> = Vec::new();
    for sample in samples {
        let Ok(dot) = u16::try_from(lens.x(sample.time)) else { continue };
        let (column, digit) = (dot / 2, Digit::of(sample));
        let first_free = digits.last().map_or(0, |&(last, _)| last + 2);
        match digits.last_mut() {
            Some((_, last)) if first_free > column + 1 || first_free >= plot.width => *last = digit.max(*last),
            _ => digits.push((column.max(first_free), digit)),
        }
    }
    for (column, digit) in digits {
        let style = digit.style_under_stairs(surface.theme);
        surface.put(plot.x + column, plot.bottom(), digit.symbol(), style);
    }
}

/// The names go in the two corners that the curves leave empty, each on its own side: raw leads.
fn name_series(surface: &mut Surface, plot: Rect, lane: &Lane, is_rising: bool) {
    let (top, bottom) = (plot.y, plot.bottom() - 1);
    let (raw_row, drawn_row) = if is_rising { (top, bottom) } else { (bottom, top) };
    let [drawn, _] = drawn_name(&lane.subject);
    if lane.picture.raw.is_some() {
        write_if_clear(surface, plot.x + 1, raw_row, "raw", surface.theme.raw());
    }
    if lane.picture.drawn.is_some() {
        let x = plot.right().saturating_sub(drawn.len() as u16 + 1).max(plot.x);
        write_if_clear(surface, x, drawn_row, drawn, surface.theme.drawn());
    }
}

fn write_if_clear(surface: &mut Surface, x: u16, y: u16, text: &str, style: Style) {
    let place = Rect::new(x, y, text.len() as u16, 1).intersection(surface.area);
    if place.positions().all(|at| surface.symbol_at(at.x, at.y) == ' ') {
        surface.text(x, y, text, style);
    }
}
