//! The mouse: a click moves the cursor or the focus, a drag selects, and the wheel zooms at the pointer.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use termina::event::{MouseButton, MouseEvent, MouseEventKind};

use super::{Timeline, lists, sight::Sight, strip::TimeAxis, viewport::Viewport};
use crate::dashboard::{
    keys::Direction::{self, Less, More},
    model::Model,
};

/// A part of the screen whose columns stand for frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Chart {
    /// A run's strip, by the run's number.
    Strip(usize),
    /// The bars, and all below them on the same axis.
    Frames,
}

/// A button that is being held.
#[derive(Debug, Clone, Copy)]
pub struct Drag {
    chart: Chart,
    column: u16,
    /// The frames under the pointer when the button went down.
    start: usize,
    end: usize,
    had_selection: bool,
}

impl Drag {
    /// The histograms wait for the button's release, so that the chart does not move from under the pointer.
    pub fn is_first_selection(self) -> bool {
        !self.had_selection
    }
}

impl Sight<'_> {
    fn chart_at(&self, position: Position) -> Option<Chart> {
        let layout = self.layout;
        let between = |top: u16, bottom: u16| Rect { y: top, height: bottom - top, ..layout.bars }.contains(position);
        let strip = (0..self.runs.len()).find(|&run| between(layout.strips[run].y, layout.strips[run].bottom() + 1));
        strip.map(Chart::Strip).or_else(|| between(layout.bars.y - 1, layout.axis.bottom()).then_some(Chart::Frames))
    }

    /// The cells from the left of the charts to a column of the screen, or to their nearer edge.
    fn offset_at(&self, x: u16) -> u16 {
        x.saturating_sub(self.layout.bars.x).min(self.layout.bars.width - 1)
    }

    /// Never empty: past the end of the run it is the last frame.
    fn frames_at(&self, chart: Chart, x: u16) -> Range<usize> {
        let offset = self.offset_at(x);
        let frames = match chart {
            Chart::Strip(_) => TimeAxis::new(&self.runs, self.layout.bars.width).frames_in(self.table(), offset),
            Chart::Frames => self.viewport.frames_in(self.viewport.column_at(offset)),
        };
        if frames.is_empty() { self.table().len() - 1..self.table().len() } else { frames }
    }

    fn lane_at(&self, position: Position) -> Option<usize> {
        let rows = Rect { y: self.layout.lanes.y, height: self.layout.lanes.height, ..self.layout.frame };
        rows.contains(position).then(|| self.layout.first_lane(self.focus) + usize::from(position.y - rows.y))
    }
}

impl Timeline {
    pub fn point(&mut self, mouse: MouseEvent, model: &mut Model) {
        let position = Position::new(mouse.column, mouse.row);
        if mouse.kind == MouseEventKind::Moved {
            return;
        }
        self.inputs += 1;
        self.refresh(model);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.click(position, model),
            MouseEventKind::Down(MouseButton::Right) => model.profile_mut().select(None),
            MouseEventKind::Drag(MouseButton::Left) => self.drag_to(position.x, model),
            MouseEventKind::Up(_) => self.drag = None,
            MouseEventKind::ScrollUp => self.wheel(Less, position, model),
            MouseEventKind::ScrollDown => self.wheel(More, position, model),
            _ => {}
        }
    }

    fn click(&mut self, position: Position, model: &mut Model) {
        self.go_to = None;
        self.drag = None;
        let Some(sight) = self.sight(model) else { return };
        let (chart, lane, listed) =
            (sight.chart_at(position), sight.lane_at(position), lists::frame_at(&sight, position));
        model.view.focus = lane.unwrap_or(model.view.focus);
        if let Some(index) = listed {
            model.move_cursor(index);
        }
        let Some(chart) = chart else { return };
        if let Some(Range { start, end }) = self.move_to_pointer(chart, position.x, model) {
            let had_selection = model.profile().selection().is_some();
            self.drag = Some(Drag { chart, column: position.x, start, end, had_selection });
        }
    }

    /// Puts the cursor on the longest of the frames under the pointer, and returns them.
    fn move_to_pointer(&mut self, chart: Chart, x: u16, model: &mut Model) -> Option<Range<usize>> {
        if let (Chart::Strip(run), Some((replay, simulation))) = (chart, model.replay_mut()) {
            replay.switch_to(simulation, run);
        }
        let sight = self.sight(model)?;
        let (viewport, frames) = (sight.viewport, sight.frames_at(chart, x));
        model.move_cursor(model.profile().longest_within(frames.clone())?);
        if chart == Chart::Frames {
            self.scroll.hold(viewport, model);
        }
        Some(frames)
    }

    fn drag_to(&mut self, x: u16, model: &mut Model) {
        let Some((drag, sight)) = self.drag.zip(self.sight(model)) else { return };
        let here = sight.frames_at(drag.chart, x);
        let frames = drag.start.min(here.start)..drag.end.max(here.end).min(sight.table().len());
        // A hand that slips within a bar meant a click.
        let has_moved = x != drag.column && frames != (drag.start..drag.end);
        if has_moved || !drag.had_selection {
            model.profile_mut().select(has_moved.then_some(frames));
        }
    }

    fn wheel(&mut self, direction: Direction, position: Position, model: &mut Model) {
        let Some(sight) = self.sight(model) else { return };
        let (viewport, chart) = (sight.viewport, sight.chart_at(position));
        let at_cursor = viewport.offset_of(sight.cursor_column().unwrap_or(0));
        let is_on_cursor = sight.frames_at(Chart::Frames, position.x).contains(&sight.cursor);
        let offset = match chart {
            _ if model.is_cursor_moving() => at_cursor,
            Some(Chart::Frames) => sight.offset_at(position.x),
            Some(Chart::Strip(_)) => viewport.width / 2,
            None => at_cursor,
        };
        // The cursor is always in view, so it goes to where the view closes in.
        if let Some(chart) =
            chart.filter(|&chart| !model.is_cursor_moving() && (chart != Chart::Frames || !is_on_cursor))
        {
            self.move_to_pointer(chart, position.x, model);
        }
        self.scroll.zoom_by(
            direction,
            Viewport { total: model.profile().trace().frames.len(), ..viewport },
            offset,
            model,
        );
    }
}
