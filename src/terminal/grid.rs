//! A picture of the whole screen.
//!
//! Not ratatui's `Buffer`, whose cells are six times the size. A program that sleeps between frames wakes with cold
//! caches, so a frame costs about what it touches. For the same reason the cells lie column by column: most frames
//! change a few columns at the head of a sweep.

use std::{
    num::NonZeroU8,
    ops::{Index, IndexMut, Range},
};

use ratatui::{
    layout::{Rect, Size},
    style::{Modifier, Style},
};
use unicode_width::UnicodeWidthChar;

use super::pen::Pen;

/// No character below this is two cells wide.
const FIRST_WIDE: char = '\u{1100}';

/// What a cell shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Glyph {
    pub symbol: char,
    pub pen: Pen,
}

impl Glyph {
    pub const BLANK: Self = Self { symbol: ' ', pen: Pen::PLAIN };

    pub fn new(symbol: char, style: Style) -> Self {
        let pen = Pen::of(style);
        if symbol == ' ' && pen.hides_spaces() { Self::BLANK } else { Self { symbol, pen } }
    }

    /// Equal glyphs have equal bits, and these are compared in one step.
    #[inline]
    pub(super) fn bits(self) -> u64 {
        let Pen { foreground, background, modifier } = self.pen;
        let [foreground, background] = [foreground, background].map(|colour| colour.map_or(0, NonZeroU8::get));
        u64::from(self.symbol)
            | u64::from(modifier.bits()) << 32
            | u64::from(foreground) << 48
            | u64::from(background) << 56
    }

    pub(super) fn is_wide(self) -> bool {
        // Box drawing, blocks and braille fill most cells, and need no look-up.
        let is_drawing = matches!(self.symbol, '\u{2500}'..='\u{259f}' | '\u{2800}'..='\u{28ff}');
        self.symbol >= FIRST_WIDE && !is_drawing && self.symbol.width() == Some(2)
    }

    /// What is sent for it. In many fonts a full block is a little short of its cell, and leaves seams in a bar.
    pub(super) fn as_sent(self) -> Self {
        if self.symbol == '█' && self.pen.modifier.is_empty() {
            Self { symbol: ' ', pen: Pen { modifier: Modifier::REVERSED, ..self.pen } }
        } else {
            self
        }
    }

    /// Whether it looks right when written with this pen.
    pub(super) fn suits(self, pen: Pen) -> bool {
        self.pen == pen || (self == Self::BLANK && pen.hides_spaces())
    }
}

/// Indexed by column and row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    size: Size,
    glyphs: Vec<Glyph>,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        Self { size, glyphs: vec![Glyph::BLANK; usize::from(size.width) * usize::from(size.height)] }
    }

    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.size.width, self.size.height)
    }

    /// The cells of column `x` in the rows of `area`.
    pub fn column(&self, area: Rect, x: u16) -> &[Glyph] {
        &self.glyphs[self.indexes(area, x)]
    }

    pub fn column_mut(&mut self, area: Rect, x: u16) -> &mut [Glyph] {
        let indexes = self.indexes(area, x);
        &mut self.glyphs[indexes]
    }

    pub fn fill(&mut self, area: Rect, glyph: Glyph) {
        for x in area.left()..area.right() {
            self.column_mut(area, x).fill(glyph);
        }
    }

    /// Writes as much text as fits in some columns of a row, and returns the column after it.
    ///
    /// Characters that take no cell of their own are left out, control characters among them.
    pub fn write(&mut self, columns: Range<u16>, y: u16, text: &str, style: Style) -> u16 {
        let mut x = columns.start;
        for symbol in text.chars().filter(|symbol| symbol.width().is_some_and(|width| width > 0)) {
            let glyph = Glyph::new(symbol, style);
            let end = x + 1 + u16::from(glyph.is_wide());
            if end > columns.end {
                break;
            }
            self[(end - 1, y)] = Glyph::BLANK;
            self[(x, y)] = glyph;
            x = end;
        }
        x
    }

    fn index_of(&self, x: u16, y: u16) -> usize {
        debug_assert!(y < self.size.height);
        usize::from(x) * usize::from(self.size.height) + usize::from(y)
    }

    fn indexes(&self, area: Rect, x: u16) -> Range<usize> {
        debug_assert!(area.bottom() <= self.size.height);
        let start = self.index_of(x, area.y);
        start..start + usize::from(area.height)
    }

    #[cfg(test)]
    pub fn glyphs(&self) -> &[Glyph] {
        &self.glyphs
    }

    /// A line for each row.
    #[cfg(test)]
    pub fn text(&self) -> String {
        let line = |y| (0..self.size.width).map(|x| self[(x, y)].symbol).collect::<String>();
        (0..self.size.height).map(|y| line(y).trim_end().to_owned() + "\n").collect()
    }
}

impl Index<(u16, u16)> for Grid {
    type Output = Glyph;

    fn index(&self, (x, y): (u16, u16)) -> &Glyph {
        &self.glyphs[self.index_of(x, y)]
    }
}

impl IndexMut<(u16, u16)> for Grid {
    fn index_mut(&mut self, (x, y): (u16, u16)) -> &mut Glyph {
        let index = self.index_of(x, y);
        &mut self.glyphs[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stops_at_the_edge_and_never_brings_a_control_character() {
        let mut grid = Grid::new(Size::new(8, 1));
        assert_eq!(grid.write(1..7, 0, "a\x1b\n語e\u{301}f語", Style::new()), 6);
        assert_eq!(grid.text(), " a語 ef\n");
    }
}
