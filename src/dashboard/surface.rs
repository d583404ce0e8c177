//! What a panel draws on: an area of the screen, with the borders, titles and text that panels share.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::Line,
    widgets::{Block, Borders, Widget},
};
use unicode_width::UnicodeWidthStr;

use super::{
    canvas::Canvas,
    theme::{FAINT, Theme},
};
use crate::analysis::words;

pub struct Surface<'a> {
    pub area: Rect,
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
}

impl Surface<'_> {
    /// A part of it.
    pub fn within(&mut self, area: Rect) -> Surface<'_> {
        Surface { area, buffer: self.buffer, theme: self.theme }
    }

    /// Draws a border with the first of the titles that fits, and returns the area inside.
    pub fn framed<'t>(&mut self, borders: Borders, titles: impl IntoIterator<Item = impl Into<Line<'t>>>) -> Rect {
        let block = Block::new().borders(borders).border_set(self.theme.border()).border_style(FAINT);
        let inside = block.inner(self.area);
        block.render(self.area, self.buffer);
        self.label(self.area.y, titles);
        inside
    }

    /// Draws the top row as a rule between two stacked parts of a frame.
    pub fn divider(&mut self) {
        let [left, right] = self.theme.joints();
        let rule = self.theme.border().horizontal_top.repeat(usize::from(self.area.width.saturating_sub(2)));
        self.text(self.area.x, self.area.y, &format!("{left}{rule}{right}"), FAINT);
    }

    /// Sets the first text that fits into a border.
    pub fn label<'t>(&mut self, y: u16, texts: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        // A corner and a space at each end.
        let room = self.area.width.saturating_sub(4);
        let Some(mut line) = texts.into_iter().map(Into::into).find(|line| line.width() <= room.into()) else { return };
        line.spans.insert(0, " ".into());
        line.spans.push(" ".into());
        let area = Rect::new(self.area.x + 1, y, line.width() as u16, 1);
        self.buffer.set_style(area, Style::reset());
        line.render(area, self.buffer);
    }

    /// Writes at a place, cut off at the panel's edge.
    pub fn text(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if (self.area.top()..self.area.bottom()).contains(&y) {
            let room = self.area.right().saturating_sub(x);
            self.buffer.set_stringn(x, y, text, room.into(), Style::reset().patch(style));
        }
    }

    /// Writes so that the text ends just before `right`.
    pub fn text_before(&mut self, right: u16, y: u16, text: &str, style: Style) {
        self.text(right.saturating_sub(text.width() as u16).max(self.area.x), y, text, style);
    }

    /// Writes so that the middle of the text is at `middle`.
    pub fn text_around(&mut self, middle: u16, y: u16, text: &str, style: Style) {
        self.text(middle.saturating_sub(text.width() as u16 / 2).max(self.area.x), y, text, style);
    }

    /// Draws a bar up from the bottom of `column`, for a share of its height. Any share above 0 shows.
    pub fn bar(&mut self, column: Rect, share: f64, style: Style) {
        let levels = self.theme.bar_levels();
        let steps = (share.min(1.0) * (levels.len() * usize::from(column.height)) as f64).ceil() as usize;
        for (below, y) in (0..).step_by(levels.len()).zip((column.top()..column.bottom()).rev()) {
            for x in column.left()..column.right() {
                let cell = &mut self.buffer[(x, y)];
                cell.reset();
                if steps > below {
                    cell.set_char(levels[(steps - below).min(levels.len()) - 1]).set_style(style);
                }
            }
        }
    }

    /// Writes a few words in the middle of an area that has nothing to show.
    pub fn explain(&mut self, area: Rect, reason: &str) {
        let lines = textwrap::wrap(reason, usize::from(area.width.max(1)));
        let shown = lines.len().min(area.height.into());
        let top = area.y + (area.height - shown as u16) / 2;
        for (y, line) in (top..).zip(&lines[..shown]) {
            self.text(area.x + area.width.saturating_sub(line.width() as u16) / 2, y, line, FAINT);
        }
    }

    pub fn paint_canvas(&mut self, canvas: &Canvas, area: Rect) {
        for position in area.positions() {
            canvas.paint(position.x - area.x, position.y - area.y, &mut self.buffer[position], self.theme);
        }
    }
}

/// A number for an axis, with no trailing zeros.
pub fn short(value: f64) -> String {
    words::number(value).parse::<f64>().unwrap_or(value).to_string()
}

/// Text cut to a width, with dots to say so.
pub fn clipped(text: &str, width: u16) -> String {
    if text.width() <= width.into() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(usize::from(width).saturating_sub(3)).collect();
    format!("{}...", kept.trim_end())
}
