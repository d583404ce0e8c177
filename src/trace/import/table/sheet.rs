//! A stretch of text split into rows, with the numbers of the wanted columns parsed. Any thread can make one.

use std::ops::RangeInclusive;

use super::{
    cell,
    notation::Notation,
    split::{Dialect, Separator, Starts},
};
use crate::{timestep::Nanos, trace::Unit};

/// The text of this many rows is still in the fastest cache when their numbers are parsed.
const ROWS_AT_ONCE: usize = 64;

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
        sheet.starts.truncate(0);
        sheet.rows.clear();
        let (mut start, mut parsed) = (0, 0);
        while let Some(&first_byte) = text.get(start) {
            let first_cell = sheet.starts.as_slice().len();
            let Some(end) = self.dialect.split(text, start, is_last, &mut sheet.starts) else { break };
            let width = sheet.starts.as_slice().len() - first_cell - 1;
            let [first_cell, width, next, lines] = [first_cell, width, end.next, end.lines].map(|it| it as u32);
            sheet.rows.push(Extent { first_cell, width, next, lines, first_byte });
            start = end.next;
            if sheet.rows.len() == parsed + ROWS_AT_ONCE {
                self.parse_numbers(text, sheet, parsed);
                parsed = sheet.rows.len();
            }
        }
        self.parse_numbers(text, sheet, parsed);
    }

    /// A column at a time, since its cells look alike and the processor then predicts every branch.
    fn parse_numbers(&self, text: &[u8], sheet: &mut Sheet, first_row: usize) {
        let (starts, stride) = (sheet.starts.as_slice(), self.fields.0.len());
        sheet.numbers.resize(sheet.numbers.len().max(sheet.rows.len() * stride), 0.0);
        for (slot, &(column, notation)) in self.fields.0.iter().enumerate() {
            let numbers =
                sheet.numbers[first_row * stride..].chunks_exact_mut(stride).map(|numbers| &mut numbers[slot]);
            let cells = sheet.rows[first_row..].iter().map(|row| {
                let at = row.first_cell as usize + column;
                starts.get(at..at + 2).filter(|_| column < row.width as usize).map_or([0, 1], |it| [it[0], it[1]])
            });
            if self.dialect.separator == Separator::Words {
                notation.parse_all(text, cells.map(|[start, next]| Separator::Words.trim(text, start, next)), numbers);
            } else {
                notation.parse_all(text, cells.map(|[start, next]| start as usize..next as usize - 1), numbers);
            }
        }
    }

    /// A row of a sheet that this scanner made of this text.
    #[inline]
    pub fn row<'a, 's>(&self, text: &'a [u8], sheet: &'s Sheet, index: usize) -> Row<'a, 's> {
        let (row, stride) = (&sheet.rows[index], self.fields.0.len());
        Row {
            text,
            separator: self.dialect.separator,
            starts: &sheet.starts.as_slice()[row.first_cell as usize..][..=row.width as usize],
            numbers: &sheet.numbers[index * stride..][..stride],
            first_byte: row.first_byte,
            next: row.next as usize,
            lines: row.lines as usize,
        }
    }

    pub fn line_end(&self) -> u8 {
        self.dialect.line_end
    }
}

#[derive(Debug)]
struct Extent {
    first_cell: u32,
    width: u32,
    next: u32,
    lines: u32,
    first_byte: u8,
}

/// Reused from one stretch to the next: fresh memory costs more than parsing does.
#[derive(Debug, Default)]
pub struct Sheet {
    starts: Starts,
    rows: Vec<Extent>,
    /// For each row, a number for each field; NaN where the cell holds none.
    numbers: Vec<f64>,
}

impl Sheet {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }
}

/// A row has at least one cell.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a, 's> {
    text: &'a [u8],
    separator: Separator,
    starts: &'s [u32],
    numbers: &'s [f64],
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
            Some(&[start, next, ..]) => cell::trim(&self.text[self.separator.trim(self.text, start, next)]),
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
    pub fn number(&self, field: Field) -> Option<f64> {
        Some(self.numbers[field.slot]).filter(|value| !value.is_nan())
    }

    /// The same, if it lies in a range.
    #[inline]
    pub fn number_in(&self, field: Field, range: &RangeInclusive<f64>) -> Option<f64> {
        Some(self.numbers[field.slot]).filter(|value| range.contains(value))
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
        cell::span(self.numbers[field.slot], unit).ok_or_else(|| self.complain(field, unit, what))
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

    /// Whether the input stopped before the row's line end, as when its writer is killed.
    #[inline]
    pub fn is_unterminated(&self) -> bool {
        self.starts[self.width()] as usize > self.text.len()
    }
}
