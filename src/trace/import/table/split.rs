//! Finds where the rows of a text, and their cells, begin.

use std::{mem::replace, ops::Range};

use fearless_simd::{prelude::*, u8x64};
use memchr::{memchr, memchr_iter};

use super::{
    cell::{ESCAPE, colour_length},
    matches::{STRIDE, write_matches},
};

pub const MAX_LINE: usize = 256 << 10;
/// How many line breaks a quoted cell may hold. Past that, its quote is taken for a stray one.
const MAX_QUOTED_LINES: usize = 16;
/// Offsets that fill a page of memory.
const LEAST_ROOM: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Each line is one cell.
    None,
    /// Runs of spaces and punctuation, as in aligned columns and in `frame=3, dt: 16.7`.
    Words,
}

/// The rows of a text. Its memory is reused for the next: fresh memory costs more than splitting does.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub rows: Vec<Extent>,
    /// Where cells begin. One more offset follows a row's last cell, so each cell ends a byte before the next offset.
    pub starts: Offsets,
    /// For each line end of an unquoted stretch, the place in `starts` of the offset after it.
    line_ends: Offsets,
}

/// Where a row is.
#[derive(Debug)]
pub(super) struct Extent {
    /// A place in [`Index::starts`].
    pub first_cell: u32,
    pub width: u32,
    /// The offsets of its line end, or of the CR before that, and of the next row.
    pub end: u32,
    pub next: u32,
    pub lines: u32,
    /// Whether it is surely no comment, has its line end, and is within [`MAX_LINE`].
    pub is_ordinary: bool,
    /// Whether its steady cells are written just like those of the row above.
    pub repeats_the_last: bool,
}

impl Extent {
    /// Of a row whose cells are at these places in [`Index::starts`], and whose text stops at its line end.
    #[inline(always)]
    fn new(text: &[u8], row: Range<usize>, cells: Range<usize>, lines: usize) -> Self {
        Self {
            first_cell: cells.start as u32,
            width: cells.len() as u32,
            end: (row.end - usize::from(text[row.clone()].ends_with(b"\r"))) as u32,
            next: text.len().min(row.end + 1) as u32,
            lines: lines as u32,
            is_ordinary: text[row.start].is_ascii_alphanumeric() && row.end < text.len() && row.len() < MAX_LINE,
            repeats_the_last: false,
        }
    }

    /// Neighbouring cells as they were written, as far as it has them.
    #[inline(always)]
    pub fn raw<'a>(&self, text: &'a [u8], starts: &[u32], columns: &Range<usize>) -> &'a [u8] {
        let offset = |column: usize| starts[self.first_cell as usize + column.min(self.width as usize)] as usize;
        text.get(offset(columns.start)..offset(columns.end) - 1).unwrap_or_default()
    }

    /// From the start of one of its cells to the separator or line end after it.
    #[inline(always)]
    pub fn span(&self, starts: &[u32], column: usize) -> Range<usize> {
        let span = self.first_span(&starts[column..]);
        span.start as usize..span.end as usize
    }

    /// The same for its first cell, or for a later one if `starts` lacks that many offsets.
    #[inline(always)]
    pub fn first_span(&self, starts: &[u32]) -> Range<u32> {
        let at = self.first_cell as usize;
        let offsets = &starts[at..at + 2];
        offsets[0]..offsets[1] - 1
    }
}

/// A list whose spare room can be written to, so that the hot loop may write more than it keeps.
#[derive(Debug, Default)]
pub(super) struct Offsets {
    slots: Vec<u32>,
    len: usize,
}

impl Offsets {
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    #[inline]
    fn make_room(&mut self) {
        if self.slots.len() < self.len + 2 * STRIDE {
            self.slots.resize(2 * self.len + LEAST_ROOM, 0);
        }
    }

    #[inline]
    fn push(&mut self, offset: usize) {
        self.make_room();
        self.slots[self.len] = offset as u32;
        self.len += 1;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub separator: Separator,
    pub(super) line_end: u8,
}

impl Dialect {
    /// Finds the whole rows of `text`. Unless `is_last`, a row with no line end is left out.
    #[inline(always)]
    pub(super) fn split<S: Simd>(self, simd: S, text: &[u8], is_last: bool, index: &mut Index) {
        index.rows.clear();
        index.starts.len = 0;
        let mut start = Some(0);
        while let Some(mut at) = start {
            if self.separator != Separator::Words {
                at = self.split_unquoted(simd, text, at, index);
            }
            start = self.split_row(text, at, is_last, index);
        }
    }

    /// Adds the usual rows, up to a quote, the end of the room or nearly that of the text. Returns the
    /// offset of the next row.
    #[inline(always)]
    fn split_unquoted<S: Simd>(self, simd: S, text: &[u8], mut start: usize, index: &mut Index) -> usize {
        let mut first_cell = index.starts.len;
        index.starts.push(start);
        index.line_ends.make_room();
        simd.vectorize(
            #[inline(always)]
            || self.find_ends(simd, text, start, &mut index.starts, &mut index.line_ends),
        );
        let starts = index.starts.as_slice();
        index.rows.extend(index.line_ends.as_slice().iter().map(|&place| {
            let cells = replace(&mut first_cell, place as usize)..place as usize;
            let next = starts[cells.end] as usize;
            Extent::new(text, replace(&mut start, next)..next - 1, cells, 1)
        }));
        index.starts.len = first_cell + 1;
        start
    }

    /// Adds the offset after each separator and line end to `starts`, and lists those after line ends.
    #[inline(always)]
    fn find_ends<S: Simd>(self, simd: S, text: &[u8], start: usize, starts: &mut Offsets, line_ends: &mut Offsets) {
        let separator = self.separator_byte();
        let (cell_slots, row_slots) = (starts.slots.as_mut_slice(), line_ends.slots.as_mut_slice());
        let (mut cells, mut rows) = (starts.len, 0);
        let mut offset = start as u32;
        for stride in text[start..].as_chunks::<STRIDE>().0 {
            let bytes = u8x64::load_array_ref(simd, stride);
            if bytes.simd_eq(b'"').any_true() || cells + STRIDE > cell_slots.len() || rows + STRIDE > row_slots.len() {
                break;
            }
            let ends_row = bytes.simd_eq(self.line_end);
            let ends_cell = bytes.simd_eq(separator) | ends_row;
            // Whether a stride holds a line end cannot be predicted, so the first is written either way.
            let mut rows_left = ends_row.to_bitmask();
            loop {
                let earlier_cells = ends_cell.to_bitmask() & !rows_left & rows_left.wrapping_sub(1);
                row_slots[rows] = cells as u32 + earlier_cells.count_ones();
                rows += usize::from(rows_left != 0);
                rows_left &= rows_left.wrapping_sub(1);
                if rows_left == 0 {
                    break;
                }
            }
            cells += write_matches(simd, offset + 1, ends_cell, &mut cell_slots[cells..]);
            offset += STRIDE as u32;
        }
        (starts.len, line_ends.len) = (cells, rows);
    }

    /// Adds any one row, and returns the offset of the next. None if the text stops before the row does.
    fn split_row(self, text: &[u8], start: usize, is_last: bool, index: &mut Index) -> Option<usize> {
        text.get(start)?;
        let first_cell = index.starts.len;
        let end = match self.separator {
            Separator::Words => self.split_words(text, start, is_last, &mut index.starts),
            Separator::Byte(_) | Separator::None => self.split_quoted(text, start, is_last, &mut index.starts),
        }?;
        let lines = 1 + memchr_iter(self.line_end, &text[start..end]).count();
        let row = Extent::new(text, start..end, first_cell..index.starts.len - 1, lines);
        let next = row.next as usize;
        index.rows.push(row);
        Some(next)
    }

    fn separator_byte(self) -> u8 {
        match self.separator {
            Separator::Byte(byte) => byte,
            Separator::None | Separator::Words => self.line_end,
        }
    }

    fn split_quoted(self, text: &[u8], start: usize, is_last: bool, starts: &mut Offsets) -> Option<usize> {
        let separator = self.separator_byte();
        let mut at = start;
        loop {
            starts.push(at);
            at = self.skip_quoted(text, at, is_last)?;
            match text[at..].iter().position(|&byte| byte == separator || byte == self.line_end) {
                Some(length) if text[at + length] != self.line_end => at += length + 1,
                length => {
                    let end = length.map(|length| at + length).or(is_last.then_some(text.len()))?;
                    starts.push(end + 1);
                    return Some(end);
                }
            }
        }
    }

    /// The offset after the cell's closing quote, or `start` if it is not quoted. None if more text must tell.
    fn skip_quoted(self, text: &[u8], start: usize, is_last: bool) -> Option<usize> {
        let after_padding = |at: usize| at + text[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\r')).count();
        let open = after_padding(start);
        if text.get(open) != Some(&b'"') || text[start..open].contains(&self.line_end) {
            return Some(start);
        }
        let (mut at, mut lines) = (open + 1, 0);
        while lines <= MAX_QUOTED_LINES {
            match text[at..] {
                [] => return is_last.then_some(start),
                [b'"', b'"', ..] => at += 1,
                [b'"', next, ..] if next == self.line_end => return Some(at + 1),
                [b'"', ..] => {
                    let ends_cell = |&next: &u8| next == self.separator_byte() || next == self.line_end;
                    return Some(if text.get(after_padding(at + 1)).is_none_or(ends_cell) { at + 1 } else { start });
                }
                [byte, ..] => lines += usize::from(byte == self.line_end),
            }
            at += 1;
        }
        Some(start)
    }

    /// Each cell holds a word and the gap after it, which [`Separator::trim`] removes.
    fn split_words(self, text: &[u8], start: usize, is_last: bool, starts: &mut Offsets) -> Option<usize> {
        let length = memchr(self.line_end, &text[start..]).or(is_last.then_some(text.len() - start))?;
        let line = &text[start..start + length];
        let mut words = words(line).map(|word| word.start);
        starts.push(start + words.next().unwrap_or(0));
        words.for_each(|at| starts.push(start + at));
        starts.push(start + length + 1);
        Some(start + length)
    }
}

impl Separator {
    /// The part of a cell's span that is the cell.
    #[inline]
    pub(super) fn trim(self, text: &[u8], mut cell: Range<usize>) -> Range<usize> {
        if self == Self::Words {
            cell.end =
                text[cell.clone()].iter().position(|&byte| byte == ESCAPE).map_or(cell.end, |at| cell.start + at);
            cell.end -= text[cell.clone()].iter().rev().take_while(|&&byte| is_gap(byte)).count();
        }
        cell
    }
}

/// The words of a line, without the punctuation and the colours between them.
pub fn words(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_digit = |at: usize| line.get(at).is_some_and(u8::is_ascii_digit);
    let is_in_number = move |at: usize| b":,".contains(&line[at]) && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
    let mut at = 0;
    std::iter::from_fn(move || {
        while is_gap(*line.get(at)?) {
            at += colour_length(&line[at..]).unwrap_or(1);
        }
        let start = at;
        while at < line.len() && (!is_gap(line[at]) || is_in_number(at)) {
            at += 1;
        }
        Some(start..at)
    })
}

fn is_gap(byte: u8) -> bool {
    b"\x1b \t\r=:,;|()[]{}\"".contains(&byte)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, simd_levels};

    fn rows_of(index: &Index) -> Vec<(Vec<Range<usize>>, u32, u32)> {
        let cells = |row: &Extent| (0..row.width as usize).map(|at| row.span(index.starts.as_slice(), at)).collect();
        index.rows.iter().map(|row| (cells(row), row.end, row.next)).collect()
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn rows_that_are_split_in_bulk_are_those_that_are_split_one_by_one(
            text in prop_oneof!["[1,\n]{0,4000}", "([0-9,]{0,200}\r?\n){0,40}1?", "([0-9,]{0,90}(,\"[a,\n]{0,3}\")?\n){0,40}"],
            is_last: bool,
        ) {
            let dialect = Dialect { separator: Separator::Byte(b','), line_end: b'\n' };
            let (mut singly, mut in_bulk) = (Index::default(), Index::default());
            let mut start = Some(0);
            while let Some(at) = start {
                start = dialect.split_row(text.as_bytes(), at, is_last, &mut singly);
            }
            for level in simd_levels() {
                dispatch!(level, simd => dialect.split(simd, text.as_bytes(), is_last, &mut in_bulk));
                prop_assert_eq!(rows_of(&in_bulk), rows_of(&singly));
            }
        }
    }
}
