//! A raster of 2x4 dots a cell. Unlike ratatui's, it can merge series that share a cell.

use ratatui::style::Style;

use super::theme::{FAINT, Glyphs, Theme};
use crate::terminal::Glyph;

/// What a dot belongs to. A cell takes the colour of the ink with most dots in it; the later wins a tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Guide,
    Raw,
    Drawn,
    Lane(usize),
}

impl Ink {
    pub fn style(self, theme: Theme) -> Style {
        match self {
            Self::Guide => FAINT,
            Self::Raw => theme.raw(),
            Self::Drawn => theme.drawn(),
            Self::Lane(lane) => theme.lane(lane),
        }
    }
}

/// The layers of a cell's dots.
const GUIDE: usize = 0;
const RAW: usize = 1;
const DRAWN: usize = 2;

/// Braille's bit for each dot, by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const UPPER_HALF: u8 = 0x1b;

#[derive(Debug, Clone, Copy, Default)]
struct Dots {
    by_ink: [u8; 3],
    lane: Option<u8>,
}

pub struct Canvas {
    rows: usize,
    /// Column by column, as the screen's are.
    cells: Vec<Dots>,
    pub width: i64,
    pub height: i64,
}

impl Canvas {
    pub fn new(columns: u16, rows: u16) -> Self {
        let cells = vec![Dots::default(); usize::from(columns) * usize::from(rows)];
        Self { rows: rows.into(), cells, width: 2 * i64::from(columns), height: 4 * i64::from(rows) }
    }

    #[inline]
    pub fn dot(&mut self, x: i64, y: i64, ink: Ink) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let (x, y) = (x as usize, y as usize);
            let dots = &mut self.cells[x / 2 * self.rows + y / 4];
            let layer = match ink {
                Ink::Guide => GUIDE,
                Ink::Raw => RAW,
                Ink::Drawn => DRAWN,
                Ink::Lane(lane) => {
                    dots.lane = Some(lane as u8);
                    DRAWN
                }
            };
            dots.by_ink[layer] |= BITS[y % 4][x % 2];
        }
    }

    /// A line's dots do not depend on how much of it is on the canvas, so a sweep can be drawn a piece at a time.
    pub fn line(&mut self, from: (i64, i64), to: (i64, i64), ink: Ink) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let along = |start: i64, length: i64, at: i64, of: i64| start + rounded_quotient(length * at, of);
        if across.abs() > down.abs() {
            for x in from.0.min(to.0).max(0)..=from.0.max(to.0).min(self.width) {
                self.dot(x, along(from.1, down, x - from.0, across), ink);
            }
        } else {
            for y in from.1.min(to.1).max(0)..=from.1.max(to.1).min(self.height) {
                self.dot(along(from.0, across, y - from.1, if down == 0 { 1 } else { down }), y, ink);
            }
        }
    }

    /// Holds the old level, then jumps to the new one.
    pub fn stair(&mut self, from: (i64, i64), to: (i64, i64), ink: Ink) {
        self.line(from, (to.0, from.1), ink);
        self.line((to.0, from.1), to, ink);
    }

    /// Leaves each cell that the drawn line passes through to that line. A cell has one colour, so where series run
    /// close together for long, merging them would speckle both.
    pub fn give_way_to_drawn(&mut self) {
        for dots in self.cells.iter_mut().filter(|dots| dots.by_ink[DRAWN] != 0) {
            dots.by_ink[..DRAWN].fill(0);
        }
    }

    /// Writes one of its columns into the screen's.
    pub fn paint(&self, column: u16, glyphs: &mut [Glyph], theme: Theme) {
        for (glyph, dots) in glyphs.iter_mut().zip(&self.cells[usize::from(column) * self.rows..]) {
            *glyph = if dots.by_ink == [0; 3] { Glyph::BLANK } else { dots.glyph(theme) };
        }
    }
}

/// Halves go away from zero.
fn rounded_quotient(dividend: i64, divisor: i64) -> i64 {
    (2 * dividend + dividend.signum() * divisor.abs()) / (2 * divisor)
}

impl Dots {
    fn glyph(self, theme: Theme) -> Glyph {
        let Self { by_ink, lane } = self;
        let all = by_ink[GUIDE] | by_ink[RAW] | by_ink[DRAWN];
        // A guide never colours a cell that holds data. Without braille a cell has one symbol, and the line needs it most.
        let weight = |layer: usize| match (layer, theme.glyphs) {
            (GUIDE, _) => 0,
            (_, Glyphs::Braille) => by_ink[layer].count_ones(),
            _ => 1,
        };
        let layer =
            (GUIDE..=DRAWN).filter(|&layer| by_ink[layer] != 0).max_by_key(|&layer| weight(layer)).unwrap_or(GUIDE);
        let ink = [Ink::Guide, Ink::Raw, lane.map_or(Ink::Drawn, |lane| Ink::Lane(lane.into()))][layer];
        let halves = (by_ink[layer] & UPPER_HALF != 0, by_ink[layer] & !UPPER_HALF != 0);
        let by_half = |upper, lower, both| match halves {
            (true, false) => upper,
            (false, _) => lower,
            (true, true) => both,
        };
        let symbol = match (theme.glyphs, layer) {
            (Glyphs::Braille, _) => char::from_u32(0x2800 + u32::from(all)).unwrap_or(' '),
            (Glyphs::Block, DRAWN) => by_half('▀', '▄', '█'),
            (Glyphs::Ascii, DRAWN) if all == 0xff => '#',
            (Glyphs::Ascii, DRAWN) => '*',
            (Glyphs::Block, RAW) => by_half('·', '.', ':'),
            _ => by_half('\'', '.', ':'),
        };
        Glyph::new(symbol, ink.style(theme))
    }
}
