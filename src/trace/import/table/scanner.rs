//! Makes a sheet of a stretch of text. It keeps no state, so any thread can do that for any stretch.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::{
    decimal::{BATCH, Batch},
    row::RowRange,
    sheet::{Fields, Sheet},
    split::{Dialect, Extent, Separator},
};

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
        let mut steady_above = None;
        let is_words = self.dialect.separator == Separator::Words;
        let mut batch = Batch::new();
        for (count, rows) in index.rows.chunks_mut(BATCH).enumerate() {
            if let Some(columns) = &self.fields.steady {
                for row in rows.iter_mut() {
                    let steady = row.raw(text, starts, columns);
                    row.repeats_the_last =
                        steady_above.replace(steady).is_some_and(|above| is_same(simd, above, steady));
                }
            }
            // Most columns lie inside every row, where a cell is found from its offsets alone.
            let narrowest = rows.iter().map(|row| row.width as usize).min().filter(|_| !is_words).unwrap_or(0);
            for (slot, &(column, notation)) in self.fields.numbers.iter().enumerate() {
                let cell = |row: &Extent| self.place_of(text, starts, row, column);
                if column + 1 < narrowest {
                    let starts = &starts[column..];
                    batch.fill(text, rows.iter().map(|row| row.first_span(starts)));
                } else {
                    batch.fill(text, rows.iter().map(cell).map(|cell| cell.start as u32..cell.end as u32));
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
    pub fn rows<'a, 's>(&self, text: &'a [u8], sheet: &'s Sheet) -> RowRange<'a, 's> {
        RowRange::all(text, self.dialect.separator, sheet)
    }

    pub fn line_end(&self) -> u8 {
        self.dialect.line_end
    }
}

/// `==` is a library call, which costs more than comparing so few bytes does.
#[inline(always)]
fn is_same<S: Simd>(simd: S, one: &[u8], other: &[u8]) -> bool {
    let (Some(last), Some(other_last)) = (one.last_chunk(), other.last_chunk()) else { return one == other };
    let is_equal = |(a, b)| u8x32::load_array_ref(simd, a).simd_eq(u8x32::load_array_ref(simd, b)).all_true();
    one.len() == other.len()
        && is_equal((last, other_last))
        && one.as_chunks().0.iter().zip(other.as_chunks().0).all(is_equal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::simd_levels;

    #[test]
    fn texts_that_differ_in_any_one_byte_or_in_length_are_not_the_same() {
        for (level, length) in simd_levels().into_iter().flat_map(|level| (0..100).map(move |length| (level, length))) {
            let text = vec![b'a'; length];
            let is_same_as = |other: &[u8]| dispatch!(level, simd => is_same(simd, &text, other));
            assert!(is_same_as(&text) && !is_same_as(&vec![b'a'; length + 1]));
            for place in 0..length {
                let mut other = text.clone();
                other[place] = b'b';
                assert!(!is_same_as(&other), "byte {place} of {length}");
            }
        }
    }
}
