//! Which frames the charts show, and in which columns.

use std::ops::Range;

use crate::lanes::BLOCK;

/// The cells that a frame can take when each has a bar of its own. From two up, one of them is a gap.
const PITCHES: [u16; 5] = [1, 2, 3, 4, 6];
/// Columns wider than this are whole blocks of the overview, which spares walking the lanes.
const WIDEST_WALKED: usize = 4 * BLOCK;

/// A column is `pitch` cells wide and covers `frames` frames. At least one of the two is 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Zoom {
    pub pitch: u16,
    pub frames: usize,
}

impl Zoom {
    /// Wide enough for a tick count, its `!`, and a gap.
    pub const CLOSE: Self = Self { pitch: 3, frames: 1 };

    /// The closest at which `count` frames fit into `width` cells.
    pub fn fitting(count: usize, width: u16) -> Self {
        if let Some(&pitch) = PITCHES.iter().rfind(|&&pitch| count <= usize::from(width / pitch)) {
            return Self { pitch, frames: 1 };
        }
        let frames = count.div_ceil(width.max(1).into());
        Self { pitch: 1, frames: if frames > WIDEST_WALKED { frames.next_multiple_of(BLOCK) } else { frames } }
    }

    /// The same, but among the steps of the zoom keys, so that it seldom changes as `count` grows.
    pub fn holding(count: usize, width: u16) -> Self {
        let fitting = Self::fitting(count, width);
        Self { pitch: fitting.pitch.min(Self::CLOSE.pitch), frames: fitting.frames.next_power_of_two() }
    }

    pub fn closer(self) -> Self {
        match PITCHES.iter().find(|&&pitch| pitch > self.pitch) {
            _ if self.frames > 1 => Self { pitch: 1, frames: self.frames.next_power_of_two() / 2 },
            Some(&pitch) => Self { pitch, frames: 1 },
            None => self,
        }
    }

    pub fn farther(self) -> Self {
        match PITCHES.iter().rfind(|&&pitch| pitch < self.pitch) {
            Some(&pitch) => Self { pitch, frames: 1 },
            None => Self { pitch: 1, frames: (self.frames + 1).next_power_of_two() },
        }
    }

    /// How many frames it shows in `width` cells.
    pub fn span(self, width: u16) -> usize {
        usize::from((width / self.pitch).max(1)) * self.frames
    }
}

/// The frames in view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Viewport {
    pub zoom: Zoom,
    /// A multiple of the frames in a column, so that scrolling never regroups them.
    pub first: usize,
    /// In cells.
    pub width: u16,
    /// The frames in the trace.
    pub total: usize,
}

impl Viewport {
    /// Shows `frame` about `offset` cells from the left, or as near that as the start of the trace allows.
    pub fn anchored(zoom: Zoom, width: u16, total: usize, frame: usize, offset: u16) -> Self {
        let columns_before = usize::from(offset / zoom.pitch).min(zoom.span(width) / zoom.frames - 1);
        Self { zoom, first: (frame / zoom.frames).saturating_sub(columns_before) * zoom.frames, width, total }
    }

    /// Scrolls back so that no room is left empty after the last frame.
    pub fn filled(self) -> Self {
        let last_start = self.total.next_multiple_of(self.zoom.frames).saturating_sub(self.zoom.span(self.width));
        Self { first: self.first.min(last_start), ..self }
    }

    pub fn frames(self) -> Range<usize> {
        self.first..self.total.min(self.first + self.zoom.span(self.width)).max(self.first)
    }

    /// How many columns hold frames.
    pub fn columns(self) -> usize {
        self.frames().len().div_ceil(self.zoom.frames)
    }

    pub fn frames_in(self, column: usize) -> Range<usize> {
        let start = self.first + column * self.zoom.frames;
        start..self.total.min(start + self.zoom.frames)
    }

    pub fn column_of(self, frame: usize) -> Option<usize> {
        self.frames().contains(&frame).then(|| (frame - self.first) / self.zoom.frames)
    }

    /// The column under a cell, or the last if that lies beyond it.
    pub fn column_at(self, offset: u16) -> usize {
        usize::from(offset / self.zoom.pitch).min(self.columns().saturating_sub(1))
    }

    /// A column's first cell.
    pub fn offset_of(self, column: usize) -> u16 {
        column as u16 * self.zoom.pitch
    }

    /// The cells of a column that its bar fills.
    pub fn thickness(self) -> u16 {
        (self.zoom.pitch - 1).max(1)
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    #[test]
    fn every_zoom_shows_the_frame_that_it_is_anchored_on() {
        let zooms = successors(Some(Zoom { pitch: 6, frames: 1 }), |zoom| Some(zoom.farther())).take(25);
        for zoom in zooms {
            assert_eq!(zoom.farther().closer(), zoom);
            for (frame, offset) in [(0, 30), (5_000_001, 0), (5_000_001, 66), (9_999_999, 10)] {
                let viewport = Viewport::anchored(zoom, 67, 10_000_000, frame, offset).filled();
                let column = viewport.column_of(frame).unwrap();
                assert!(viewport.frames_in(column).contains(&frame));
                assert!(viewport.offset_of(column) + viewport.thickness() <= 67);
            }
        }
    }

    #[test]
    fn a_fitted_trace_is_all_in_view() {
        for total in [1, 11, 12, 67, 68, 1171, 17_153, 10_000_000] {
            let viewport = Viewport::anchored(Zoom::fitting(total, 67), 67, total, total - 1, 0).filled();
            assert_eq!(viewport.frames(), 0..total);
        }
    }
}
