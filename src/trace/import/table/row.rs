//! The rows of a sheet, as a format reads them.

use std::ops::Range;

use super::{
    cell,
    decimal::BATCH,
    notation::Notation,
    sheet::{Field, Sheet},
    split::{Extent, Index, MAX_LINE, Separator},
};
use crate::{timestep::Nanos, trace::Unit};

/// Consecutive rows of a sheet.
#[derive(Debug, Clone)]
pub struct RowRange<'a, 's> {
    text: &'a [u8],
    separator: Separator,
    sheet: &'s Sheet,
    /// From one field's numbers to the next's.
    stride: usize,
    range: Range<usize>,
}

impl<'a, 's> RowRange<'a, 's> {
    pub(super) fn all(text: &'a [u8], separator: Separator, sheet: &'s Sheet) -> Self {
        let count = sheet.index.rows.len();
        Self { text, separator, sheet, stride: count.next_multiple_of(BATCH), range: 0..count }
    }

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

impl<'a, 's> Iterator for RowRange<'a, 's> {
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

impl ExactSizeIterator for RowRange<'_, '_> {}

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

    /// True only if its [steady](super::Fields::steady) cells are written just like those of the row above.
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

    /// Whether a cell has nothing in it, not even padding.
    #[inline(always)]
    pub fn is_empty(&self, column: usize) -> bool {
        column >= self.width() || {
            let cell = self.extent.span(self.index.starts.as_slice(), column);
            cell.is_empty() || cell.start == self.extent.end as usize
        }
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

    /// The number in a column that is no field.
    pub fn parse(&self, column: usize, notation: Notation) -> Option<f64> {
        notation.parse(str::from_utf8(self.cell(column)).ok()?)
    }

    /// In any of the usual notations.
    pub fn has_number(&self, column: usize) -> bool {
        self.parse(column, Notation::default()).is_some()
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
