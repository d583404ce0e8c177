//! What a panel draws on: an area of the screen, with the borders, titles and text that panels share.

use std::ops::Range;

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
    text::Line,
};
use unicode_width::UnicodeWidthStr;

use super::{
    canvas::Canvas,
    theme::{FAINT, Theme},
};
use crate::{
    analysis::words,
    terminal::{Glyph, Grid},
};

/// What a label takes of a border beyond its text: a corner and a space at each end.
pub const LABEL_MARGINS: u16 = 4;

pub struct Surface<'a> {
    pub area: Rect,
    pub grid: &'a mut Grid,
    pub theme: Theme,
}

impl Surface<'_> {
    /// A part of it.
    pub fn within(&mut self, area: Rect) -> Surface<'_> {
        Surface { area, grid: self.grid, theme: self.theme }
    }

    /// Draws a border with the first of the titles that fits, and returns the area inside.
    pub fn framed<'t>(&mut self, titles: impl IntoIterator<Item = impl Into<Line<'t>>>) -> Rect {
        self.border();
        self.label(self.area.y, titles);
        self.area.inner(Margin::new(1, 1))
    }

    pub fn border(&mut self) {
        let (area, lines) = (self.area, self.theme.lines());
        self.upright(area.x, area.top()..area.bottom());
        self.upright(area.right() - 1, area.top()..area.bottom());
        self.level(area.y, lines.top);
        self.level(area.bottom() - 1, lines.bottom);
    }

    /// Draws the top row as a rule between two stacked parts of a frame.
    pub fn divider(&mut self) {
        self.level(self.area.y, self.theme.lines().divider);
    }

    /// Draws a line from side to side, with these two ends.
    pub fn level(&mut self, y: u16, [left, right]: [char; 2]) {
        self.grid.fill(Rect { y, height: 1, ..self.area }, Glyph::new(self.theme.lines().level, FAINT));
        self.put(self.area.x, y, left, FAINT);
        self.put(self.area.right() - 1, y, right, FAINT);
    }

    pub fn upright(&mut self, x: u16, rows: Range<u16>) {
        rows.for_each(|y| self.put(x, y, self.theme.lines().upright, FAINT));
    }

    /// Sets the first text that fits into a border.
    pub fn label<'t>(&mut self, y: u16, texts: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        let room = self.area.width.saturating_sub(LABEL_MARGINS);
        let Some(mut line) = texts.into_iter().map(Into::into).find(|line| line.width() <= room.into()) else { return };
        line.spans.insert(0, " ".into());
        line.spans.push(" ".into());
        self.line(self.area.x + 1, y, &line);
    }

    pub fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        self.grid[(x, y)] = Glyph::new(symbol, style);
    }

    pub fn symbol_at(&self, x: u16, y: u16) -> char {
        self.grid[(x, y)].symbol
    }

    /// Writes at a place, cut off at the panel's edge.
    pub fn text(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if (self.area.top()..self.area.bottom()).contains(&y) {
            self.grid.write(x..self.area.right(), y, text, style);
        }
    }

    /// The same for text in several styles.
    pub fn line(&mut self, mut x: u16, y: u16, line: &Line) {
        for span in &line.spans {
            x = self.grid.write(x..self.area.right(), y, &span.content, line.style.patch(span.style));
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
            let level = steps.saturating_sub(below).min(levels.len()).checked_sub(1);
            let glyph = level.map_or(Glyph::BLANK, |level| Glyph::new(levels[level], style));
            self.grid.fill(Rect { y, height: 1, ..column }, glyph);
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
        for column in 0..area.width {
            canvas.paint(column, self.grid.column_mut(area, area.x + column), self.theme);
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
    let room = usize::from(width).saturating_sub("...".len());
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    let fitting = starts.take_while(|start| start.width() <= room).last().unwrap_or("");
    // Half a word reads worse than none, unless it is most of what there is.
    let words = fitting.rsplit_once(' ').filter(|_| !text[fitting.len()..].starts_with(' '));
    let kept = words.map(|(whole, _)| whole).filter(|whole| 2 * whole.len() > fitting.len()).unwrap_or(fitting);
    format!("{}...", kept.trim_end_matches([' ', '.', ',', ':', ';']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_clipped_between_words_and_by_the_cells_that_it_takes() {
        assert_eq!(clipped("They come about every 2.5 s", 26), "They come about every...");
        assert_eq!(clipped("1 mean:4+drop:12@120", 16), "1 mean:4+drop...");
        assert_eq!(clipped("語語語語語語", 8), "語語...");
    }
}
