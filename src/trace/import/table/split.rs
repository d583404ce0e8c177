//! Finds where the cells of a row begin.

use std::ops::Range;

use memchr::{memchr, memchr_iter};
use wide::u8x16;

use super::cell::{ESCAPE, colour_length};

/// How many line breaks a quoted cell may hold. Past that, its quote is taken for a stray one.
const MAX_QUOTED_LINES: usize = 16;
/// Bytes that are compared at once, a bit for each.
const STRIDE: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Each line is one cell.
    None,
    /// Runs of spaces and punctuation, as in aligned columns and in `frame=3, dt: 16.7`.
    Words,
}

/// Offsets at which cells begin. One more follows a row's last cell, so each cell ends a byte before the next offset.
#[derive(Debug, Default)]
pub(super) struct Starts {
    /// Longer than `len`, so that the hot loop has no capacity to check.
    offsets: Vec<u32>,
    len: usize,
}

impl Starts {
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.offsets[..self.len]
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline]
    fn room(&mut self) -> &mut [u32] {
        if self.offsets.len() < self.len + STRIDE {
            self.grow();
        }
        &mut self.offsets[self.len..][..STRIDE]
    }

    #[cold]
    fn grow(&mut self) {
        self.offsets.resize(2 * self.len + STRIDE, 0);
    }

    #[inline]
    fn push(&mut self, offset: usize) {
        self.room()[0] = offset as u32;
        self.len += 1;
    }

    /// Adds `first` plus the place of each set bit.
    #[inline]
    fn push_bits(&mut self, first: usize, mut bits: u64) {
        let mut count = 0;
        for slot in self.room() {
            if bits == 0 {
                break;
            }
            *slot = first as u32 + bits.trailing_zeros();
            bits &= bits - 1;
            count += 1;
        }
        self.len += count;
    }
}

/// Where a row ends.
pub(super) struct RowEnd {
    /// The offset of the next row.
    pub next: usize,
    pub lines: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub separator: Separator,
    pub(super) line_end: u8,
}

impl Dialect {
    /// Adds the cells of the row that begins at `start`. None if the text stops before the row does.
    #[inline]
    pub(super) fn split(self, text: &[u8], start: usize, is_last: bool, starts: &mut Starts) -> Option<RowEnd> {
        let before = starts.len;
        if let Some(end) = self.split_unquoted(text, start, starts) {
            return Some(RowEnd { next: end + 1, lines: 1 });
        }
        starts.truncate(before);
        let end = match self.separator {
            Separator::Words => self.split_words(text, start, is_last, starts),
            Separator::Byte(_) | Separator::None => self.split_quoted(text, start, is_last, starts),
        }?;
        let lines = 1 + memchr_iter(self.line_end, &text[start..end]).count();
        Some(RowEnd { next: text.len().min(end + 1), lines })
    }

    fn separator_byte(self) -> u8 {
        match self.separator {
            Separator::Byte(byte) => byte,
            Separator::None | Separator::Words => self.line_end,
        }
    }

    /// The usual row. It gives up at a quote, and near the end of the text.
    #[inline]
    fn split_unquoted(self, text: &[u8], start: usize, starts: &mut Starts) -> Option<usize> {
        if self.separator == Separator::Words {
            return None;
        }
        let separator = u8x16::splat(self.separator_byte());
        let line_end = u8x16::splat(self.line_end);
        let quote = u8x16::splat(b'"');
        starts.push(start);
        let mut at = start;
        loop {
            let (vectors, _) = text.get(at..)?.first_chunk::<STRIDE>()?.as_chunks::<16>();
            let vectors: [u8x16; 4] = std::array::from_fn(|index| u8x16::new(vectors[index]));
            let separators = bits(vectors.map(|bytes| bytes.cmp_eq(separator)));
            let stops = vectors.map(|bytes| bytes.cmp_eq(line_end) | bytes.cmp_eq(quote));
            if (stops[0] | stops[1] | stops[2] | stops[3]).move_mask() == 0 {
                starts.push_bits(at + 1, separators);
                at += STRIDE;
                continue;
            }
            let stop = bits(stops).trailing_zeros();
            let end = at + stop as usize;
            starts.push_bits(at + 1, separators & ((1 << stop) - 1));
            starts.push(end + 1 - usize::from(end > start && text[end - 1] == b'\r'));
            return (text[end] == self.line_end).then_some(end);
        }
    }

    fn split_quoted(self, text: &[u8], start: usize, is_last: bool, starts: &mut Starts) -> Option<usize> {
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
    fn split_words(self, text: &[u8], start: usize, is_last: bool, starts: &mut Starts) -> Option<usize> {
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
    pub(super) fn trim(self, text: &[u8], start: u32, next: u32) -> Range<usize> {
        let mut cell = start as usize..next as usize - 1;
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

#[inline]
fn bits(matches: [u8x16; 4]) -> u64 {
    matches.iter().rev().fold(0, |bits, vector| bits << 16 | u64::from(vector.move_mask() as u16))
}
