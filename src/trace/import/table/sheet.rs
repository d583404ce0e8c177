//! A stretch of text split into rows, with the numbers of the wanted columns parsed. Any thread can make one.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, Simd, dispatch};

use super::{
    cell,
    decimal::{BATCH, Batch},
    notation::Notation,
    split::{Dialect, Extent, Index, Separator},
};
use crate::{timestep::Nanos, trace::Unit};

pub const MAX_LINE: usize = 256 << 10;

/// A column whose numbers are parsed ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub column: usize,
    slot: usize,
}

/// The columns that a format wants as numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields(Vec<(usize, Notation)>);

impl Fields {
    pub fn add(&mut self, column: usize, notation: Notation) -> Field {
        let slot = self.0.iter().position(|known| *known == (column, notation)).unwrap_or_else(|| {
            self.0.push((column, notation));
            self.0.len() - 1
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
        let Sheet { index, columns } = sheet;
        columns.resize_with(self.fields.0.len(), Parsed::default);
        for column in columns.iter_mut() {
            column.numbers.resize(index.rows.len().div_ceil(BATCH), [0.0; BATCH]);
            column.has_text = false;
        }
        let starts = index.starts.as_slice();
        let is_words = self.dialect.separator == Separator::Words;
        let mut batch = Batch::new();
        for (count, rows) in index.rows.chunks(BATCH).enumerate() {
            // Most columns lie inside every row, where a cell is found from its offsets alone.
            let narrowest = rows.iter().map(|row| row.width as usize).min().filter(|_| !is_words).unwrap_or(0);
            for (&(column, notation), parsed) in self.fields.0.iter().zip(columns.iter_mut()) {
                let cell = |row: &Extent| self.place_of(text, starts, row, column);
                if column + 1 < narrowest {
                    batch.fill(text, rows.iter().map(|row| row.span(starts, column)));
                } else {
                    batch.fill(text, rows.iter().map(cell));
                }
                let numbers = &mut parsed.numbers[count];
                let mut unread = batch.read(simd, notation.mark_byte(), numbers);
                while unread != 0 {
                    let lane = unread.trailing_zeros() as usize;
                    numbers[lane] = notation.parse_raw(&text[cell(&rows[lane])]);
                    parsed.has_text |= numbers[lane].is_nan();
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
        Rows { text, separator: self.dialect.separator, sheet, range: 0..sheet.index.rows.len() }
    }

    pub fn line_end(&self) -> u8 {
        self.dialect.line_end
    }
}

/// Reused from one stretch to the next: fresh memory costs more than parsing does.
#[derive(Debug, Default)]
pub struct Sheet {
    index: Index,
    /// One for each field.
    columns: Vec<Parsed>,
}

#[derive(Debug, Default)]
struct Parsed {
    /// One for each row; NaN where the cell holds none.
    numbers: Vec<[f64; BATCH]>,
    /// Whether any cell may hold something other than a number.
    has_text: bool,
}

/// Consecutive rows of a sheet.
#[derive(Debug, Clone)]
pub struct Rows<'a, 's> {
    text: &'a [u8],
    separator: Separator,
    sheet: &'s Sheet,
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
        &self.sheet.columns[field.slot].numbers.as_flattened()[self.range.clone()]
    }

    /// False if each of a field's cells is surely a number or empty.
    pub fn may_have_text(&self, field: Field) -> bool {
        self.sheet.columns[field.slot].has_text
    }
}

impl<'a, 's> Iterator for Rows<'a, 's> {
    type Item = Row<'a, 's>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let number = self.range.next()?;
        let Sheet { index, columns } = self.sheet;
        let row = &index.rows[number];
        Some(Row {
            text: self.text,
            separator: self.separator,
            starts: &index.starts.as_slice()[row.first_cell as usize..][..=row.width as usize],
            columns,
            number,
            first_byte: row.first_byte,
            next: row.next as usize,
            lines: row.lines as usize,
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
    starts: &'s [u32],
    columns: &'s [Parsed],
    /// Among the sheet's rows.
    number: usize,
    first_byte: u8,
    /// The offset of the next row.
    pub next: usize,
    /// More than one if a quoted cell holds line breaks.
    pub lines: usize,
}

impl<'a> Row<'a, '_> {
    #[inline]
    pub fn width(&self) -> usize {
        self.starts.len() - 1
    }

    /// A cell without padding and quotes; empty if the row has no such column.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a [u8] {
        match self.starts.get(column..) {
            Some(&[start, next, ..]) => cell::trim(&self.text[self.separator.trim(self.text, start as usize..next as usize - 1)]),
            _ => &[],
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// Neighbouring cells as they were written, as far as the row has them.
    #[inline]
    pub fn raw(&self, columns: RangeInclusive<usize>) -> &'a [u8] {
        let [start, next] = [*columns.start(), columns.end() + 1].map(|column| self.starts[column.min(self.width())]);
        self.text.get(start as usize..next as usize - 1).unwrap_or_default()
    }

    #[inline]
    pub fn line(&self) -> &'a [u8] {
        self.raw(0..=self.width())
    }

    #[inline]
    fn parsed(&self, field: Field) -> f64 {
        self.columns[field.slot].numbers.as_flattened()[self.number]
    }

    #[inline]
    pub fn number(&self, field: Field) -> Option<f64> {
        Some(self.parsed(field)).filter(|value| !value.is_nan())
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

    /// A span of time. `what` names it in the error.
    #[inline]
    pub fn span(&self, field: Field, unit: Unit, what: &str) -> Result<Nanos, String> {
        cell::span(self.parsed(field), unit).ok_or_else(|| self.complain(field, unit, what))
    }

    /// Says why a cell is no span of time.
    #[cold]
    pub fn complain(&self, field: Field, unit: Unit, what: &str) -> String {
        cell::complain(self.cell(field.column), self.number(field), unit, what)
    }

    #[inline]
    pub fn is_comment(&self) -> bool {
        !self.first_byte.is_ascii_alphanumeric() && cell::is_comment(self.cell(0))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(<[u8]>::is_empty)
    }

    #[inline]
    pub fn is_overlong(&self) -> bool {
        self.next - self.starts[0] as usize > MAX_LINE
    }

    /// Whether the input stopped before the row's line end, as when its writer is killed.
    #[inline]
    pub fn is_unterminated(&self) -> bool {
        self.starts[self.width()] as usize > self.text.len()
    }
}
