//! Brings the terminal's screen up to date with a picture, in few bytes and within a budget.

use std::collections::VecDeque;

use ratatui::layout::{Position, Rect, Size};

use super::{
    grid::{Glyph, Grid},
    link::{Allowance, Tag},
    pen::Pen,
};

const BEGIN_SYNC: &[u8] = b"\x1b[?2026h";
const END_SYNC: &[u8] = b"\x1b[?2026l";
const CLEAR: &[u8] = b"\x1b[m\x1b[2J";
const ASK_POSITION: &[u8] = b"\x1b[6n";
/// Up to this many one-byte moves are no longer than one escape sequence.
const SHORT_MOVE: u16 = 3;
/// A high guess at what a changed cell takes with its move, so that a frame seldom overshoots its budget.
const BYTES_A_CELL: usize = 8;
/// Equals no cell of a picture, so that it is painted again.
const UNKNOWN: Glyph = Glyph { symbol: '\0', pen: Pen::PLAIN };

/// A cell that is about to be written.
struct Change {
    at: Position,
    glyph: Glyph,
    pen: Pen,
}

pub struct Screen {
    shown: Grid,
    /// Areas that may differ from the picture and can wait, oldest first.
    backlog: VecDeque<Rect>,
    cursor: Option<Position>,
    pen: Pen,
    must_clear: bool,
    /// The rows and columns of an area's changed cells. It is kept only for its memory.
    differing: Vec<(u16, u16)>,
    changes: Vec<Change>,
    bytes: Vec<u8>,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        Self {
            shown: Grid::new(size),
            backlog: VecDeque::new(),
            cursor: None,
            pen: Pen::PLAIN,
            must_clear: true,
            differing: Vec::new(),
            changes: Vec::new(),
            bytes: Vec::new(),
        }
    }

    pub fn size(&self) -> Size {
        self.shown.area().as_size()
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

    /// Sends every cell again as room allows, without the flash of clearing the screen.
    pub fn forget(&mut self) {
        let whole = self.shown.area();
        self.shown.fill(whole, UNKNOWN);
        self.defer(whole);
    }

    /// Starts a frame with all of `urgent`, then the backlog as far as allowed. Returns whether any cell changed.
    pub fn start_frame(&mut self, picture: &Grid, urgent: &[Rect], allowance: Allowance) -> bool {
        self.bytes.clear();
        self.bytes.extend_from_slice(BEGIN_SYNC);
        if std::mem::take(&mut self.must_clear) {
            self.bytes.extend_from_slice(CLEAR);
        }
        self.cursor = None;
        for &area in urgent {
            self.find_changes(picture, area, usize::MAX);
        }
        self.write_changes();
        let limit = allowance.limit(self.bytes.len());
        while self.bytes.len() < limit
            && let Some(area) = self.backlog.pop_front()
        {
            let most_cells = (limit - self.bytes.len()).div_ceil(BYTES_A_CELL);
            if let Some(rest) = self.find_changes(picture, area, most_cells) {
                self.backlog.push_front(rest);
            }
            self.write_changes();
        }
        self.bytes.len() > BEGIN_SYNC.len()
    }

    /// Ends the frame with the query that acknowledges it, and returns all its bytes.
    pub fn end_frame(&mut self, tag: Tag) -> &[u8] {
        self.bytes.extend_from_slice(END_SYNC);
        // The query goes outside the synchronized block: kitty holds back one that is inside.
        self.jump_to(Position::new(tag.column - 1, tag.row - 1));
        self.bytes.extend_from_slice(ASK_POSITION);
        &self.bytes
    }

    /// Notes the cells that differ, and counts them as shown. Returns the rest of the area if there are too many.
    fn find_changes(&mut self, picture: &Grid, area: Rect, most_cells: usize) -> Option<Rect> {
        let mut differing = std::mem::take(&mut self.differing);
        differing.clear();
        for x in area.left()..area.right() {
            let pairs = picture.column(area, x).iter().zip(self.shown.column(area, x));
            // Most columns have not changed. With no early exit, all their cells are fetched at once.
            if pairs.clone().fold(true, |is_same, (wanted, shown)| is_same & (wanted.bits() == shown.bits())) {
                continue;
            }
            let rows =
                (area.y..).zip(pairs).filter(|(_, (wanted, shown))| wanted.bits() != shown.bits()).map(|(y, _)| y);
            // The cell after a wide character is covered by it.
            differing.extend(rows.filter(|&y| x == 0 || !picture[(x - 1, y)].is_wide()).map(|y| (y, x)));
        }
        differing.sort_unstable();
        for &(y, x) in differing.iter().take(most_cells) {
            self.note_change(Position::new(x, y), picture[(x, y)]);
        }
        let rest = differing.get(most_cells).map(|&(y, _)| Rect { y, height: area.bottom() - y, ..area });
        self.differing = differing;
        rest
    }

    fn note_change(&mut self, at: Position, glyph: Glyph) {
        self.shown[(at.x, at.y)] = glyph;
        if glyph.is_wide() {
            self.shown[(at.x + 1, at.y)] = UNKNOWN;
        }
        let glyph = glyph.as_sent();
        // A blank goes out with the cell before it, which is likely to be near.
        let pen_before = self.changes.last().map_or(self.pen, |change| change.pen);
        let pen = if glyph.suits(pen_before) { pen_before } else { glyph.pen };
        self.changes.push(Change { at, glyph, pen });
    }

    /// Writes one pen's cells after another's, since a change of colour takes more bytes than a move.
    fn write_changes(&mut self) {
        let mut changes = std::mem::take(&mut self.changes);
        loop {
            changes.retain(|change| {
                let is_this_pen = change.pen == self.pen;
                if is_this_pen {
                    self.write(change.glyph, change.at);
                }
                !is_this_pen
            });
            let Some(next) = changes.first() else { break };
            self.pen.write_change(next.pen, &mut self.bytes);
            self.pen = next.pen;
        }
        self.changes = changes;
    }

    fn write(&mut self, glyph: Glyph, at: Position) {
        self.move_to(at);
        self.bytes.extend_from_slice(glyph.symbol.encode_utf8(&mut [0; 4]).as_bytes());
        // Terminals disagree on where the cursor stands after a wide character or the last column.
        let next = Position::new(at.x + 1, at.y);
        self.cursor = (!glyph.is_wide() && next.x < self.size().width).then_some(next);
    }

    fn move_to(&mut self, to: Position) {
        let Some(from) = self.cursor else { return self.jump_to(to) };
        let is_same_columns = from.x.abs_diff(to.x) <= 1;
        match to.y.checked_sub(from.y) {
            // In raw mode a line feed moves straight down, which makes a column of cells cheap.
            Some(rows @ ..=SHORT_MOVE) => self.repeat(b'\n', rows),
            Some(rows) if is_same_columns => self.sequence(rows, b'B'),
            None if is_same_columns => self.sequence(from.y - to.y, b'A'),
            _ => return self.jump_to(to),
        }
        match from.x.checked_sub(to.x) {
            Some(columns @ ..=SHORT_MOVE) => self.repeat(b'\x08', columns),
            Some(_) if to.x == 0 => self.bytes.push(b'\r'),
            Some(columns) => self.sequence(columns, b'D'),
            None => self.move_right(Position::new(from.x, to.y), to.x - from.x),
        }
    }

    /// Writing a few plain characters again is shorter than skipping them.
    fn move_right(&mut self, from: Position, columns: u16) {
        let passed = (from.x..from.x + columns).map(|x| self.shown[(x, from.y)]);
        let is_plain = |glyph: Glyph| (' '..='~').contains(&glyph.symbol) && glyph.suits(self.pen);
        if columns <= SHORT_MOVE && passed.clone().all(is_plain) {
            self.bytes.extend(passed.map(|glyph| glyph.symbol as u8));
        } else {
            self.sequence(columns, b'C');
        }
    }

    fn jump_to(&mut self, to: Position) {
        self.bytes.extend_from_slice(b"\x1b[");
        self.number(to.y + 1);
        self.bytes.push(b';');
        self.number(to.x + 1);
        self.bytes.push(b'H');
    }

    /// A control sequence with one parameter, which is 1 if left out.
    fn sequence(&mut self, count: u16, command: u8) {
        self.bytes.extend_from_slice(b"\x1b[");
        if count > 1 {
            self.number(count);
        }
        self.bytes.push(command);
    }

    fn number(&mut self, number: u16) {
        self.bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    fn repeat(&mut self, byte: u8, count: u16) {
        self.bytes.extend(std::iter::repeat_n(byte, count.into()));
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU8;

    use proptest::{prelude::*, sample::select};
    use ratatui::style::{Color, Modifier, Style};

    use super::*;
    use crate::testing::seeded;

    const AREA: Rect = Rect::new(0, 0, 12, 9);
    const TAG: Tag = Tag { row: 2, column: 1 };

    fn any_style() -> impl Strategy<Value = Style> {
        select(vec![
            Style::new(),
            Style::new().fg(Color::Indexed(1)),
            Style::new().fg(Color::Indexed(9)).underlined(),
            Style::new().fg(Color::Indexed(166)).bold(),
            Style::new().bg(Color::Indexed(236)),
            Style::new().dim(),
            Style::new().reversed(),
        ])
    }

    fn pen_of(cell: &vt100::Cell) -> Pen {
        let index = |colour| if let vt100::Color::Idx(index) = colour { NonZeroU8::new(index) } else { None };
        let mut modifier = Modifier::empty();
        modifier.set(Modifier::BOLD, cell.bold());
        modifier.set(Modifier::DIM, cell.dim());
        modifier.set(Modifier::UNDERLINED, cell.underline());
        modifier.set(Modifier::REVERSED, cell.inverse());
        Pen { foreground: index(cell.fgcolor()), background: index(cell.bgcolor()), modifier }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_terminal_ends_up_showing_the_picture_whatever_the_budget(
            edits in prop::collection::vec(
                (0..AREA.width, 0..AREA.height, select(vec!["a", "  ", "⣿─█", "b c", "語"]), any_style()),
                1..60,
            ),
            edits_a_frame in 1..8_usize,
            bytes in 0..200_usize,
        ) {
            let mut picture = Grid::new(AREA.as_size());
            let mut screen = Screen::new(AREA.as_size());
            let mut terminal = vt100::Parser::new(AREA.height.try_into()?, AREA.width.try_into()?, 0);
            let allowance = Allowance { bytes, is_saturated: true };
            let mut frames = edits.chunks(edits_a_frame);
            while frames.len() > 0 || screen.is_behind() {
                for &(x, y, text, style) in frames.next().unwrap_or_default() {
                    // Panels clear a line before they write it, so a wide character is never half overwritten.
                    let line = Rect { y, height: 1, ..AREA };
                    if (0..AREA.width).any(|x| picture[(x, y)].is_wide()) {
                        picture.fill(line, Glyph::BLANK);
                    }
                    picture.write(x..AREA.width, y, text, style);
                    screen.defer(line);
                }
                screen.start_frame(&picture, &[], allowance);
                terminal.process(screen.end_frame(TAG));
                prop_assert_eq!(terminal.screen().cursor_position(), (1, 0));
            }
            for position in AREA.positions() {
                let wanted = picture[(position.x, position.y)].as_sent();
                let shown = terminal.screen().cell(position.y, position.x).unwrap();
                prop_assert_eq!(shown.contents().chars().next().unwrap_or(' '), wanted.symbol);
                prop_assert!(shown.is_wide_continuation() || wanted.suits(pen_of(shown)));
            }
            prop_assert!(!screen.start_frame(&picture, &[AREA], allowance));
        }
    }
}
