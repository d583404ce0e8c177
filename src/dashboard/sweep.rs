//! A chart that sweeps like an oscilloscope. A write head crosses a still picture, so a frame changes only a few cells.

use std::collections::vec_deque;

use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    canvas::{Canvas, Ink},
    simulation::{Lane, Sample},
    theme::Theme,
};
use crate::timestep::{MILLISECOND, Nanos};

/// Blank columns ahead of the head.
const GAP: i64 = 2;
/// Across a frame this long the old value holds, as it does on a screen; shorter ones read as motion.
pub const LONG_FRAME: Nanos = 45 * MILLISECOND;

/// The columns that need drawing, as a canvas that takes times and values.
pub struct Sweep {
    area: Rect,
    width: Nanos,
    pub range: (f64, f64),
    /// Whether a value beyond the range comes round again, instead of sticking to the edge.
    pub wraps: bool,
    /// Columns count on from the start of the segment; the screen shows them modulo its width.
    first: i64,
    columns: u16,
    canvas: Canvas,
}

impl Sweep {
    /// Covers what has changed between `since` and `now`, or everything if there is no `since`.
    pub fn new(area: Rect, width: Nanos, range: (f64, f64), since: Option<Nanos>, now: Nanos) -> Self {
        let mut sweep = Self { area, width, range, wraps: false, first: 0, columns: 0, canvas: Canvas::new(0, 0) };
        let last = sweep.dots(now) / 2 + GAP;
        let oldest = last + 1 - i64::from(area.width);
        sweep.first = since.map_or(oldest, |since| (sweep.dots(since) / 2).max(oldest));
        sweep.columns = (last + 1 - sweep.first) as u16;
        sweep.canvas = Canvas::new(sweep.columns, area.height);
        sweep
    }

    fn dots(&self, time: Nanos) -> i64 {
        (time as f64 / self.width as f64 * f64::from(2 * self.area.width)) as i64
    }

    /// The samples that reach into these columns.
    pub fn samples<'a>(&self, lane: &'a Lane) -> vec_deque::Iter<'a, Sample> {
        lane.history.since((self.first as f64 / f64::from(self.area.width) * self.width as f64) as Nanos - 1)
    }

    pub fn point(&self, time: Nanos, value: f64) -> (i64, i64) {
        let share = (value - self.range.0) / (self.range.1 - self.range.0);
        let share = if self.wraps { share.rem_euclid(1.0) } else { share.clamp(0.0, 1.0) };
        (self.dots(time) - 2 * self.first, ((1.0 - share) * (self.canvas.height - 1) as f64 + 0.5) as i64)
    }

    pub fn dots_of<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>, value: impl Fn(&Sample) -> f64, ink: Ink) {
        for sample in samples {
            let (x, y) = self.point(sample.time, value(sample));
            self.canvas.dot(x, y, ink);
        }
    }

    pub fn line_of<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>, value: impl Fn(&Sample) -> f64, ink: Ink) {
        let mut previous: Option<(Nanos, (i64, i64))> = None;
        for sample in samples {
            let point = self.point(sample.time, value(sample));
            let (time, from) = previous.replace((sample.time, point)).unwrap_or((sample.time, point));
            let has_wrapped = self.wraps && (point.1 - from.1).abs() > self.canvas.height / 2;
            let join = if sample.time - time > LONG_FRAME { Canvas::stair } else { Canvas::line };
            join(&mut self.canvas, if has_wrapped { point } else { from }, point, ink);
        }
    }

    pub fn mark_triggers<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>) {
        for sample in samples.filter(|sample| sample.is_trigger()) {
            let (x, _) = self.point(sample.time, 0.0);
            // A notch, not a rule: under overload every frame has one.
            (0..(self.canvas.height / 12).min(2) * 2).for_each(|y| self.canvas.dot(x, y, Ink::Mark));
        }
    }

    /// Puts the columns on the screen, and returns the areas that they cover.
    pub fn paint(self, buffer: &mut Buffer, theme: Theme) -> [Rect; 2] {
        let Rect { x, y, width, height } = self.area;
        if self.area.is_empty() {
            return [Rect::ZERO; 2];
        }
        let start = self.first.rem_euclid(width.into()) as u16;
        for row in 0..height {
            for column in 0..self.columns {
                self.canvas.paint(column, row, &mut buffer[(x + (start + column) % width, y + row)], theme);
            }
        }
        let before_edge = self.columns.min(width - start);
        [Rect::new(x + start, y, before_edge, height), Rect::new(x, y, self.columns - before_edge, height)]
    }
}
