//! Brings the terminal's screen up to date with a buffer, in few bytes and within a budget.

use std::{collections::VecDeque, io::Write};

use ratatui::{
    buffer::{Buffer, Cell},
    layout::{Rect, Size},
    style::{Color, Modifier},
};
use unicode_width::UnicodeWidthChar;

use super::link::{Allowance, Tag};

const ATTRIBUTES: [(Modifier, &str); 3] = [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Pen {
    colour: Option<u8>,
    modifier: Modifier,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Glyph {
    symbol: char,
    pen: Pen,
}

const PLAIN: Pen = Pen { colour: None, modifier: Modifier::empty() };
const BLANK: Glyph = Glyph { symbol: ' ', pen: PLAIN };
/// Equals no cell, so that it is painted again.
const UNKNOWN: Glyph = Glyph { symbol: '\0', pen: PLAIN };

impl Glyph {
    fn of(cell: &Cell) -> Self {
        let colour = if let Color::Indexed(index) = cell.fg { Some(index) } else { None };
        let glyph =
            Self { symbol: cell.symbol().chars().next().unwrap_or(' '), pen: Pen { colour, modifier: cell.modifier } };
        if glyph.symbol == ' ' && !cell.modifier.contains(Modifier::REVERSED) { BLANK } else { glyph }
    }

    /// Whether it looks right when written with this pen.
    fn suits(self, pen: Pen) -> bool {
        self.pen == pen || (self == BLANK && !pen.modifier.contains(Modifier::REVERSED))
    }
}

pub struct Screen {
    size: Size,
    shown: Vec<Glyph>,
    /// Areas that may differ from the buffer and can wait, oldest first.
    backlog: VecDeque<Rect>,
    cursor: Option<(u16, u16)>,
    pen: Pen,
    must_clear: bool,
    bytes: Vec<u8>,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        let shown = vec![BLANK; usize::from(size.width) * usize::from(size.height)];
        Self { size, shown, backlog: VecDeque::new(), cursor: None, pen: PLAIN, must_clear: true, bytes: Vec::new() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn is_behind(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Notes an area to paint when there is room.
    pub fn defer(&mut self, area: Rect) {
        if !self.backlog.contains(&area) {
            self.backlog.push_back(area);
        }
    }

    /// The bytes of one frame: all of `urgent`, then the backlog as far as allowed, then the query.
    pub fn frame(&mut self, buffer: &Buffer, urgent: &[Rect], allowance: Allowance, tag: Tag) -> &[u8] {
        self.bytes.clear();
        self.bytes.extend(b"\x1b[?2026h");
        if std::mem::take(&mut self.must_clear) {
            self.bytes.extend(b"\x1b[m\x1b[2J");
        }
        self.cursor = None;
        for &area in urgent {
            self.paint(buffer, area, usize::MAX);
        }
        let limit = allowance.limit(self.bytes.len());
        while let Some(area) = self.backlog.pop_front() {
            if let Some(rest) = self.paint(buffer, area, limit) {
                self.backlog.push_front(rest);
                break;
            }
        }
        // The query goes outside the synchronized block: kitty holds back one that is inside.
        write!(self.bytes, "\x1b[?2026l\x1b[{};{}H\x1b[6n", tag.row, tag.column).ok();
        &self.bytes
    }

    /// Returns what is left of the area if the frame reaches `limit` bytes first.
    fn paint(&mut self, buffer: &Buffer, area: Rect, limit: usize) -> Option<Rect> {
        for y in area.top()..area.bottom() {
            let row = usize::from(y) * usize::from(self.size.width);
            let mut is_covered = false;
            for x in area.left()..area.right() {
                let at = row + usize::from(x);
                let glyph = Glyph::of(&buffer.content[at]);
                let is_wide = glyph.symbol >= '\u{1100}' && glyph.symbol.width() == Some(2);
                if std::mem::replace(&mut is_covered, is_wide) {
                    self.shown[at] = UNKNOWN;
                } else if glyph != self.shown[at] {
                    if self.bytes.len() >= limit {
                        return Some(Rect { y, height: area.bottom() - y, ..area });
                    }
                    self.move_to(x, y);
                    self.write(glyph);
                    self.shown[at] = glyph;
                    self.cursor = (!is_wide && x + 1 < self.size.width).then_some((x + 1, y));
                }
            }
        }
        None
    }

    /// In raw mode a line feed moves straight down, which makes a column of cells cheap.
    fn move_to(&mut self, x: u16, y: u16) {
        let Some((from_x, from_y)) = self.cursor.filter(|&(_, from_y)| (from_y..from_y + 3).contains(&y)) else {
            write!(self.bytes, "\x1b[{};{}H", y + 1, x + 1).ok();
            return;
        };
        self.bytes.extend((from_y..y).map(|_| b'\n'));
        let row = &self.shown[usize::from(y) * usize::from(self.size.width)..];
        let passed = || &row[usize::from(from_x)..usize::from(x)];
        match i32::from(x) - i32::from(from_x) {
            back @ -3..=0 => self.bytes.extend((back..0).map(|_| b'\x08')),
            1..=3 if passed().iter().all(|glyph| (' '..='~').contains(&glyph.symbol) && glyph.suits(self.pen)) => {
                self.bytes.extend(passed().iter().map(|glyph| glyph.symbol as u8));
            }
            1 => self.bytes.extend(b"\x1b[C"),
            cells => drop(write!(self.bytes, "\x1b[{}{}", cells.abs(), if cells > 0 { 'C' } else { 'D' })),
        }
    }

    fn write(&mut self, glyph: Glyph) {
        if !glyph.suits(self.pen) {
            let (old, new) = (std::mem::replace(&mut self.pen, glyph.pen), glyph.pen);
            let resets = !new.modifier.contains(old.modifier) || (new.colour.is_none() && old.colour.is_some());
            let old = if resets { PLAIN } else { old };
            let mut codes: Vec<String> = Vec::from_iter((resets && new != PLAIN).then(|| "0".into()));
            let added = ATTRIBUTES.iter().filter(|(attribute, _)| (new.modifier - old.modifier).contains(*attribute));
            codes.extend(added.map(|(_, code)| (*code).into()));
            codes.extend(new.colour.filter(|_| new.colour != old.colour).map(|index| match index {
                0..8 => format!("3{index}"),
                _ => format!("38;5;{index}"),
            }));
            write!(self.bytes, "\x1b[{}m", codes.join(";")).ok();
        }
        self.bytes.extend(glyph.symbol.encode_utf8(&mut [0; 4]).bytes());
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};
    use ratatui::style::Style;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_terminal_ends_up_showing_the_buffer_whatever_the_budget(
            edits in prop::collection::vec((0..12_u16, 0..6_u16, select(vec!["a", "  ", "⣿─", "b c", "語"]), 0..5_usize), 1..60),
            bytes in 0..200_usize,
        ) {
            let styles = [Style::new(), Style::new().fg(Color::Indexed(1)), Style::new().fg(Color::Indexed(166)).bold(), Style::new().dim(), Style::new().reversed()];
            let area = Rect::new(0, 0, 12, 6);
            let (mut buffer, mut screen, mut terminal) = (Buffer::empty(area), Screen::new(area.as_size()), vt100::Parser::new(6.try_into().unwrap(), 12.try_into().unwrap(), 0));
            let (tag, room) = (Tag { row: 2, column: 1 }, Allowance { bytes, is_saturated: true });
            for (x, y, text, style) in edits {
                // Panels clear a line before they write it, so a wide character is never half overwritten.
                if buffer.content[usize::from(y) * 12..][..12].iter().any(|cell| cell.symbol() == "語") {
                    (0..12).for_each(|x| buffer[(x, y)].reset());
                }
                buffer.set_string(x, y, text, Style::reset().patch(styles[style]));
                screen.defer(Rect::new(0, y, 12, 1));
                terminal.process(screen.frame(&buffer, &[], room, tag));
            }
            while screen.is_behind() {
                terminal.process(screen.frame(&buffer, &[], room, tag));
            }
            for position in area.positions() {
                let (wanted, shown) = (Glyph::of(&buffer[position]), terminal.screen().cell(position.y, position.x).unwrap());
                prop_assert_eq!(shown.contents().chars().next().unwrap_or(' '), wanted.symbol);
                if wanted != BLANK {
                    prop_assert_eq!(shown.fgcolor(), wanted.pen.colour.map_or(vt100::Color::Default, vt100::Color::Idx));
                    prop_assert_eq!([shown.bold(), shown.dim(), shown.inverse()], ATTRIBUTES.map(|(it, _)| wanted.pen.modifier.contains(it)));
                }
            }
        }
    }
}
