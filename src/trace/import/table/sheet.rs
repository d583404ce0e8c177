//! A stretch of text split into rows, with the numbers of the wanted columns parsed.

use std::ops::Range;

use super::{decimal::BATCH, notation::Notation, split::Index};

/// A column whose numbers are parsed ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub column: usize,
    pub(super) slot: usize,
}

/// What a format wants worked out ahead.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields {
    pub(super) numbers: Vec<(usize, Notation)>,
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

/// Reused from one stretch to the next: fresh memory costs more than parsing does.
#[derive(Debug, Default)]
pub struct Sheet {
    pub(super) index: Index,
    /// Field after field, a number for each row; NaN where the cell holds none.
    pub(super) numbers: Vec<[f64; BATCH]>,
    /// For each field, whether any cell is neither a number nor empty.
    pub(super) has_text: Vec<bool>,
}
