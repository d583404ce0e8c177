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
    /// Draws a border with the first of the titles that fits, and returns the area inside.
    pub fn framed<'t>(&mut self, borders: Borders, titles: impl IntoIterator<Item = impl Into<Line<'t>>>) -> Rect {
        let block = Block::new().borders(borders).border_set(self.theme.border()).border_style(FAINT);
        let inside = block.inner(self.area);
        block.render(self.area, self.buffer);
        self.label(self.area.y, titles);
        inside
    }

    /// Sets the first text that fits into a border.
    pub fn label<'t>(&mut self, y: u16, texts: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        let room = self.area.width.saturating_sub(2);
        let Some(mut line) = texts.into_iter().map(Into::into).find(|line| line.width() <= room.into()) else { return };
        if line.width() + 2 <= room.into() {
            line.spans.insert(0, " ".into());
            line.spans.push(" ".into());
        }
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
