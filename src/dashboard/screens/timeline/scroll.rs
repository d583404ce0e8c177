//! Keeps the cursor in view, at the zoom that the user chose.
//!
//! The view stays put until the cursor nears its edge, and then turns a page. A chart that slid with every frame would
//! be hard to read, and would send the whole of itself over the link each time.

use super::viewport::{Viewport, Zoom};
use crate::{
    dashboard::{keys::Direction, model::Model},
    timestep::{Nanos, SECOND},
};

/// While the cursor moves by itself, it takes at least this long to cross the view, unless the user zooms.
const LEAST_CROSSING: Nanos = 3 * SECOND;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Choice {
    /// Close at first, and as far out as it must be once the cursor moves by itself.
    #[default]
    Automatic,
    Fit,
    Fixed(Zoom),
}

#[derive(Debug, Default)]
pub struct Scroll {
    /// For when the cursor stands, and for when it moves.
    standing: Choice,
    moving: Choice,
    /// The latest view, with the number of the trace's first frame at the time and the cursor that it was for.
    settled: Option<(Viewport, usize, usize)>,
}

impl Scroll {
    fn choice(&mut self, model: &Model) -> &mut Choice {
        if model.is_cursor_moving() { &mut self.moving } else { &mut self.standing }
    }

    fn zoom(&self, width: u16, model: &Model) -> Zoom {
        let profile = model.profile();
        let settled = self.settled.map(|(viewport, ..)| viewport.zoom);
        match if model.is_cursor_moving() { self.moving } else { self.standing } {
            Choice::Fixed(zoom) => zoom,
            Choice::Fit if profile.is_growing() => Zoom::holding(profile.trace().frames.len(), width),
            Choice::Fit => Zoom::fitting(profile.trace().frames.len(), width),
            Choice::Automatic if model.is_cursor_moving() => {
                let speed = model.replay().map_or(1.0, |replay| replay.playback.speed);
                let wanted = (LEAST_CROSSING as f64 * speed / profile.usual_frame().max(1) as f64) as usize;
                // A frame rate on the edge between two zooms must not flip between them.
                let suits = |zoom: &Zoom| (wanted * 3 / 4..wanted * 3).contains(&zoom.span(width));
                settled.filter(suits).unwrap_or_else(|| Zoom::holding(wanted, width))
            }
            // What was just seen going by stays in view when a run is paused.
            Choice::Automatic => settled.unwrap_or(Zoom::CLOSE),
        }
    }

    pub fn viewport(&self, width: u16, model: &Model) -> Viewport {
        let (trace, cursor) = (model.profile().trace(), model.cursor());
        let (zoom, total) = (self.zoom(width, model), trace.frames.len());
        let is_moving = model.is_cursor_moving();
        if total <= zoom.span(width) {
            return Viewport { zoom, first: 0, width, total };
        }
        let kept = self.settled.filter(|(old, ..)| old.zoom == zoom && old.width == width);
        let kept = kept.and_then(|(old, first_frame, old_cursor)| {
            // A live run drops its oldest frames.
            let first = (first_frame + old.first).checked_sub(trace.first_frame)?;
            let viewport = Viewport { first: first / zoom.frames * zoom.frames, total, ..old };
            let column = viewport.column_of(cursor)?;
            let is_last = column + 1 == zoom.span(width) / zoom.frames && viewport.frames().end < total;
            let is_at_edge = is_last || (column == 0 && viewport.first > 0);
            (!is_at_edge || old_cursor == cursor).then_some(viewport)
        });
        match kept {
            Some(viewport) => viewport,
            None if is_moving && model.profile().is_growing() => {
                Viewport::anchored(zoom, width, total, cursor, width / 2)
            }
            None if is_moving => Viewport::anchored(zoom, width, total, cursor, width / 5).filled(),
            None => Viewport::anchored(zoom, width, total, cursor, width / 2).filled(),
        }
    }

    /// Notes the view, so that it stays as the cursor moves within it.
    pub fn settle(&mut self, viewport: Viewport, model: &Model) {
        self.settled = Some((viewport, model.profile().trace().first_frame, model.cursor()));
    }

    /// Zooms by one step, and keeps the cursor's frame `offset` cells from the left.
    pub fn zoom_by(&mut self, direction: Direction, viewport: Viewport, offset: u16, model: &Model) {
        let Viewport { zoom, width, total, .. } = viewport;
        let zoom = if direction == Direction::Less { zoom.closer() } else { zoom.farther() };
        if direction == Direction::More && zoom.span(width) >= total {
            return self.fit(model);
        }
        *self.choice(model) = Choice::Fixed(zoom);
        self.settle(Viewport::anchored(zoom, width, total, model.cursor(), offset).filled(), model);
    }

    /// Keeps a view just as it is, now that the cursor stands in it.
    pub fn hold(&mut self, viewport: Viewport, model: &Model) {
        if self.zoom(viewport.width, model) != viewport.zoom {
            self.standing = Choice::Fixed(viewport.zoom);
        }
        self.settle(viewport, model);
    }

    pub fn fit(&mut self, model: &Model) {
        *self.choice(model) = Choice::Fit;
    }

    /// Shows some frames, as large as they fit.
    pub fn show(&mut self, frames: std::ops::Range<usize>, viewport: Viewport, model: &Model) {
        let Viewport { width, total, .. } = viewport;
        let zoom = Zoom::fitting(frames.len() + frames.len() / 8, width);
        *self.choice(model) = Choice::Fixed(zoom);
        let middle = frames.start.midpoint(frames.end);
        self.settle(Viewport::anchored(zoom, width, total, middle, width / 2).filled(), model);
    }
}
