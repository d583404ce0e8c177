//! A stretch of text split into rows, with the numbers of the wanted columns parsed. Any thread can make one.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::{
    cell,
    decimal::{BATCH, Batch},
    notation::Notation,
    split::{Dialect, Extent, Index, MAX_LINE, Separator},
};
use crate::{timestep::Nanos, trace::Unit};

/// A column whose numbers are parsed ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub column: usize,
    slot: usize,
}

/// What a format wants worked out ahead.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields {
    numbers: Vec<(usize, Notation)>,
    /// Neighbouring columns whose text seldom changes from row to row.
    pub steady: Option<Range<usize>>,
}

impl Fields {
    pub fn add(&mut self, column: usize, notation: Notation) -> Field {
        let slot = self.numbers.iter().position(|known| *known == (column, notation)).unwrap_or_else(|| {
            self.numbers.push((column, notation));
            self.numbers.len() - 1
        });
        Field { column, slot }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scanner {
    pub dialect: Dialect,
    pub fields: Fields,
}

impl Scanner {
    /// Fills a sheet with the whole rows of `text`. Unless `is_last`, a row with no line end is left for later.
    pub fn scan(&self, text: &[u8], is_last: bool, sheet: &mut Sheet) {
        let level = Level::new();
        dispatch!(level, simd => self.dialect.split(simd, text, is_last, &mut sheet.index));
        dispatch!(level, simd => self.parse_numbers(simd, text, sheet));
    }

    /// Every field of a batch of rows before the next batch, while its text is in the fastest cache.
    #[inline(always)]
    fn parse_numbers<S: Simd>(&self, simd: S, text: &[u8], sheet: &mut Sheet) {
        let Sheet { index, numbers, has_text } = sheet;
        let batches = index.rows.len().div_ceil(BATCH);
        numbers.resize(numbers.len().max(batches * self.fields.numbers.len()), [0.0; BATCH]);
        *has_text = vec![false; self.fields.numbers.len()];
        let starts = index.starts.as_slice();
        let is_words = self.dialect.separator == Separator::Words;
        let mut batch = Batch::new();
        let mut last_steady = None;
        for (count, rows) in index.rows.chunks_mut(BATCH).enumerate() {
            if let Some(columns) = self.fields.steady.clone() {
                for row in &mut *rows {
                    let steady = row.raw(text, starts, &columns);
                    row.repeats_the_last = last_steady.replace(steady) == Some(steady);
                }
            }
            // Most columns lie inside every row, where a cell is found from its offsets alone.
            let narrowest = rows.iter().map(|row| row.width as usize).min().filter(|_| !is_words).unwrap_or(0);
            for (slot, &(column, notation)) in self.fields.numbers.iter().enumerate() {
                let cell = |row: &Extent| self.place_of(text, starts, row, column);
                if column + 1 < narrowest {
                    batch.fill(text, rows.iter().map(|row| row.span(starts, column)));
                } else {
                    batch.fill(text, rows.iter().map(cell));
                }
                let numbers = &mut numbers[slot * batches + count];
                let mut unread = batch.read(simd, notation.mark_byte(), numbers);
                while unread != 0 {
                    let lane = unread.trailing_zeros() as usize;
                    numbers[lane] = notation.parse_raw(&text[cell(&rows[lane])]);
                    has_text[slot] |= numbers[lane].is_nan();
                    unread &= unread - 1;
                }
            }
        }
    }

    /// Where a cell is in the text; nowhere if its row is too narrow.
    #[inline(always)]
    fn place_of(&self, text: &[u8], starts: &[u32], row: &Extent, column: usize) -> Range<usize> {
        let end = row.end as usize;
        if column >= row.width as usize {
            return end..end;
        }
        let cell = self.dialect.separator.trim(text, row.span(starts, column));
        cell.start..cell.end.min(end)
    }

    /// The rows of a sheet that this scanner made of this text.
    pub fn rows<'a, 's>(&self, text: &'a [u8], sheet: &'s Sheet) -> Rows<'a, 's> {
        let count = sheet.index.rows.len();
        Rows { text, separator: self.dialect.separator, sheet, stride: count.next_multiple_of(BATCH), range: 0..count }
    }

    pub fn line_end(&self) -> u8 {
        self.dialect.line_end
    }
}

/// Reused from one stretch to the next: fresh memory costs more than parsing does.
#[derive(Debug, Default)]
pub struct Sheet {
    index: Index,
    /// Field after field, a number for each row; NaN where the cell holds none.
    numbers: Vec<[f64; BATCH]>,
    /// For each field, whether any cell is neither a number nor empty.
    has_text: Vec<bool>,
}

/// Consecutive rows of a sheet.
#[derive(Debug, Clone)]
pub struct Rows<'a, 's> {
    text: &'a [u8],
    separator: Separator,
    sheet: &'s Sheet,
    /// From one field's numbers to the next's.
    stride: usize,
    range: Range<usize>,
}

impl<'a, 's> Rows<'a, 's> {
    pub fn first(&self) -> Option<Row<'a, 's>> {
        self.clone().next()
    }

    /// Takes the first so many away, as rows of their own.
    #[must_use]
    pub fn take_first(&mut self, count: usize) -> Self {
        let range = self.range.start..self.range.start + count;
        self.range.start = range.end;
        Self { range, ..*self }
    }

    /// The offset of the first, or of the text after them if there are none.
    pub fn offset(&self) -> usize {
        self.sheet.index.rows[..self.range.start].last().map_or(0, |row| row.next as usize)
    }

    /// A field's number in each; NaN where the cell holds none.
    pub fn numbers(&self, field: Field) -> &'s [f64] {
        &self.sheet.numbers.as_flattened()[field.slot * self.stride..][self.range.clone()]
    }

    /// False if each of a field's cells is surely a number or empty.
    pub fn may_have_text(&self, field: Field) -> bool {
        self.sheet.has_text[field.slot]
    }
}

impl<'a, 's> Iterator for Rows<'a, 's> {
    type Item = Row<'a, 's>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let number = self.range.next()?;
        let Sheet { index, numbers, .. } = self.sheet;
        Some(Row {
            text: self.text,
            separator: self.separator,
            extent: &index.rows[number],
            index,
            numbers: numbers.as_flattened().get(number..).unwrap_or_default(),
            stride: self.stride,
        })
    }

    fn last(mut self) -> Option<Self::Item> {
        self.range.start = self.range.clone().last()?;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl ExactSizeIterator for Rows<'_, '_> {}

/// A row has at least one cell.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a, 's> {
    text: &'a [u8],
    separator: Separator,
    extent: &'s Extent,
    index: &'s Index,
    /// From its first field's on.
    numbers: &'s [f64],
    stride: usize,
}

impl<'a> Row<'a, '_> {
    #[inline]
    pub fn width(&self) -> usize {
        self.extent.width as usize
    }

    /// The offset of the next row.
    pub fn next(&self) -> usize {
        self.extent.next as usize
    }

    /// More than one if a quoted cell holds line breaks.
    #[inline]
    pub fn lines(&self) -> usize {
        self.extent.lines as usize
    }

    /// True only if its [`Fields::steady`] cells are written just like those of the row above.
    #[inline]
    pub fn repeats_the_last(&self) -> bool {
        self.extent.repeats_the_last
    }

    /// A cell without padding and quotes; empty if the row has no such column.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &'a [u8] {
        if column >= self.width() {
            return &[];
        }
        cell::trim(&self.text[self.separator.trim(self.text, self.extent.span(self.index.starts.as_slice(), column))])
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// Neighbouring cells as they were written, as far as the row has them.
    #[inline]
    pub fn raw(&self, columns: &Range<usize>) -> &'a [u8] {
        self.extent.raw(self.text, self.index.starts.as_slice(), columns)
    }

    #[inline]
    pub fn line(&self) -> &'a [u8] {
        self.raw(&(0..self.width()))
    }

    #[inline]
    pub fn number_or_nan(&self, field: Field) -> f64 {
        self.numbers[field.slot * self.stride]
    }

    #[inline]
    pub fn number(&self, field: Field) -> Option<f64> {
        Some(self.number_or_nan(field)).filter(|value| !value.is_nan())
    }

    /// The number in a column that is no field, in the usual notations.
    #[inline]
    pub fn parse(&self, column: usize) -> Option<f64> {
        match self.cell(column) {
            &[digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
            cell => Notation::default().parse(str::from_utf8(cell).ok()?),
        }
    }

    /// Whether it is labelled as a statistic of the rows above, as a spreadsheet's last rows are.
    pub fn is_footer(&self) -> bool {
        self.cells().filter(|cell| cell.first().is_some_and(u8::is_ascii_alphabetic)).any(cell::is_statistic)
    }

    /// A span of time, if the cell holds one.
    #[inline(always)]
    pub fn time(&self, field: Field, unit: Unit) -> Option<Nanos> {
        cell::span(self.number_or_nan(field), unit)
    }

    /// A span of time. `what` names it in the error.
    #[inline]
    pub fn span(&self, field: Field, unit: Unit, what: &str) -> Result<Nanos, String> {
        self.time(field, unit).ok_or_else(|| self.complain(field, unit, what))
    }

    /// Says why a cell is no span of time.
    #[cold]
    pub fn complain(self, field: Field, unit: Unit, what: &str) -> String {
        cell::complain(self.cell(field.column), self.number(field), unit, what)
    }

    /// Whether it is a whole line, within the limit, and no comment.
    #[inline(always)]
    pub fn is_ordinary(&self) -> bool {
        self.extent.is_ordinary || !self.is_special()
    }

    /// It takes a copy, so that a loop need not keep its row in memory for a call that is seldom made.
    #[inline(never)]
    fn is_special(self) -> bool {
        self.is_comment() || self.is_unterminated() || self.is_overlong()
    }

    #[inline]
    pub fn is_comment(&self) -> bool {
        cell::is_comment(self.cell(0))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(<[u8]>::is_empty)
    }

    #[inline]
    pub fn is_overlong(&self) -> bool {
        self.line().len() >= MAX_LINE
    }

    /// Whether the input stopped before the row's line end, as when its writer is killed.
    #[inline]
    pub fn is_unterminated(&self) -> bool {
        self.extent.span(self.index.starts.as_slice(), self.width() - 1).end == self.text.len()
    }
}
