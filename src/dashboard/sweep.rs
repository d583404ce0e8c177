//! Charts that sweep like an oscilloscope. A write head crosses a still picture, so a frame changes only a few cells.

use std::ops::Range;

use ratatui::layout::Rect;

use super::{
    canvas::{Canvas, Ink},
    simulation::Sample,
    surface::Surface,
};
use crate::timestep::{MILLISECOND, Nanos};

/// Blank columns ahead of a curve's head.
const GAP: i64 = 2;
/// Across a frame this long the old value holds, as it does on a screen; shorter ones read as motion.
pub const LONG_FRAME: Nanos = 45 * MILLISECOND;

/// The time that a chart shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TimeAxis {
    pub width: Nanos,
    /// A chart that stands still is unwrapped, with this moment at its right edge.
    pub ends_at: Option<Nanos>,
}

/// The time to draw: all that shows, or only what has passed `since` the previous frame.
#[derive(Debug, Clone, Copy)]
pub struct Interval {
    pub axis: TimeAxis,
    pub since: Option<Nanos>,
    pub now: Nanos,
}

/// The columns of a chart that an interval touches.
pub struct Columns {
    area: Rect,
    width: Nanos,
    /// Columns count on from the start of the segment, and the screen shows them modulo its width from `leftmost`.
    range: Range<i64>,
    leftmost: i64,
}

impl Columns {
    /// With no gap at the head, a row that looks as it did on the last lap costs no bytes.
    pub fn without_gap(area: Rect, interval: Interval) -> Self {
        Self::new(area, interval, 0)
    }

    pub fn with_gap(area: Rect, interval: Interval) -> Self {
        Self::new(area, interval, if interval.axis.ends_at.is_some() { 0 } else { GAP })
    }

    fn new(area: Rect, Interval { axis, since, now }: Interval, gap: i64) -> Self {
        let mut columns = Self { area, width: axis.width, range: 0..0, leftmost: 0 };
        let end = columns.containing(now) + gap + 1;
        let oldest = end - i64::from(area.width);
        columns.range = since.map_or(oldest, |since| columns.containing(since).max(oldest))..end;
        if axis.ends_at.is_some() {
            columns.leftmost = oldest;
        }
        columns
    }

    fn dots(&self, time: Nanos) -> i64 {
        (time as f64 / self.width as f64 * f64::from(2 * self.area.width)) as i64
    }

    fn containing(&self, time: Nanos) -> i64 {
        self.dots(time) / 2
    }

    fn x(&self, column: i64) -> u16 {
        self.area.x + (column - self.leftmost).rem_euclid(self.area.width.into()) as u16
    }

    /// Nothing before this time is in these columns.
    pub fn start(&self) -> Nanos {
        (self.range.start as f64 / f64::from(self.area.width) * self.width as f64) as Nanos - 1
    }

    /// Each column's place on the screen, with the greatest of the values whose stretch of time touches it.
    pub fn peaks<T: Ord + Copy>(
        &self,
        values: impl Iterator<Item = (Nanos, Nanos, T)>,
    ) -> impl Iterator<Item = (Rect, Option<T>)> {
        let mut peaks = vec![None; self.range.clone().count()];
        for (from, until, value) in values {
            let first = self.containing(from).max(self.range.start);
            for column in first..self.range.end.min(self.containing(until) + 1) {
                let peak = &mut peaks[(column - self.range.start) as usize];
                *peak = Some(value).max(*peak);
            }
        }
        self.range.clone().map(|column| Rect { x: self.x(column), width: 1, ..self.area }).zip(peaks)
    }

    /// The two areas that they cover, either side of the chart's edge.
    pub fn areas(&self) -> [Rect; 2] {
        let x = self.x(self.range.start);
        let count = self.range.clone().count() as u16;
        let before_edge = count.min(self.area.right() - x);
        [Rect { x, width: before_edge, ..self.area }, Rect { width: count - before_edge, ..self.area }]
    }
}

/// The values that a chart's height stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ValueAxis {
    pub low: f64,
    pub high: f64,
    /// Whether a value beyond the range comes round again, instead of sticking to the edge.
    pub wraps: bool,
}

impl ValueAxis {
    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high, wraps: false }
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    fn share(self, value: f64) -> f64 {
        let share = (value - self.low) / self.span();
        if self.wraps { share.rem_euclid(1.0) } else { share.clamp(0.0, 1.0) }
    }
}

impl std::hash::Hash for ValueAxis {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.low.to_bits(), self.high.to_bits(), self.wraps).hash(state);
    }
}

/// Curves in some columns, as a canvas that takes times and values.
pub struct Sweep {
    pub columns: Columns,
    axis: ValueAxis,
    /// The rows of dots that the axis is spread over.
    rows: Range<i64>,
    canvas: Canvas,
}

impl Sweep {
    pub fn new(area: Rect, interval: Interval, axis: ValueAxis) -> Self {
        let columns = Columns::with_gap(area, interval);
        let canvas = Canvas::new(columns.range.clone().count() as u16, area.height);
        Self { columns, axis, rows: 0..canvas.height, canvas }
    }

    /// What is drawn next keeps this many dots clear of the top and of the bottom.
    pub fn set_margins(&mut self, top: i64, bottom: i64) {
        self.rows = top..self.canvas.height - bottom;
    }

    fn point(&self, time: Nanos, value: f64) -> (i64, i64) {
        let down = (1.0 - self.axis.share(value)) * (self.rows.end - self.rows.start - 1) as f64;
        (self.columns.dots(time) - 2 * self.columns.range.start, self.rows.start + (down + 0.5) as i64)
    }

    pub fn dots_of<'a>(
        &mut self,
        samples: impl Iterator<Item = &'a Sample>,
        value: impl Fn(&Sample) -> Option<f64>,
        ink: Ink,
    ) {
        for (time, value) in samples.filter_map(|sample| Some((sample.time, value(sample)?))) {
            let (x, y) = self.point(time, value);
            self.canvas.dot(x, y, ink);
        }
    }

    /// The line breaks where a value is unknown.
    pub fn line_of<'a>(
        &mut self,
        samples: impl Iterator<Item = &'a Sample>,
        value: impl Fn(&Sample) -> Option<f64>,
        ink: Ink,
    ) {
        let mut previous = None;
        for sample in samples {
            let here = value(sample).map(|value| (sample.time, self.point(sample.time, value)));
            let before = std::mem::replace(&mut previous, here);
            let Some((time, point)) = here else { continue };
            let (earlier, from) = before.unwrap_or((time, point));
            let has_wrapped = self.axis.wraps && (point.1 - from.1).abs() > (self.rows.end - self.rows.start) / 2;
            let join = if time - earlier > LONG_FRAME { Canvas::stair } else { Canvas::line };
            join(&mut self.canvas, if has_wrapped { point } else { from }, point, ink);
        }
    }

    /// A dotted rule across the chart, gap included.
    pub fn rule_at(&mut self, value: f64) {
        let (_, y) = self.point(0, value);
        (0..self.canvas.width).step_by(2).for_each(|x| self.canvas.dot(x, y, Ink::Guide));
    }

    /// Puts the columns on the screen, and returns the areas that they cover.
    pub fn paint(mut self, surface: &mut Surface) -> [Rect; 2] {
        self.canvas.give_way_to_drawn();
        for (index, column) in (0..).zip(self.columns.range.clone()) {
            let glyphs = surface.grid.column_mut(self.columns.area, self.columns.x(column));
            self.canvas.paint(index, glyphs, surface.theme);
        }
        self.columns.areas()
    }
}
