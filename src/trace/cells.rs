//! One column of a table. Fresh memory is the dearest part of reading a trace, so cells are as narrow as they can be.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

const UNKNOWN: i32 = i32::MIN;

/// A cell is unknown if it lies past the end.
#[derive(Debug, Clone)]
pub(super) enum Cells {
    /// While every value is whole and fits, as counts and times of up to two seconds do.
    Narrow(Vec<i32>),
    /// NaN is unknown. An `f64` holds any frame's nanoseconds exactly.
    Wide(Vec<f64>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

/// The nearest whole number, several times faster than `as`, which saturates. For NaN, or a value of over 2^51 in size,
/// it gives some number of at least that size.
#[inline(always)]
pub(super) fn nearest(value: f64) -> i64 {
    /// A sum with this has no bits for a fraction, so its lowest bits are the whole number.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()).cast_signed()
}

/// Meaningless unless the value `fits`.
#[inline(always)]
fn narrow(value: f64) -> i32 {
    if value.is_nan() { UNKNOWN } else { nearest(value) as i32 }
}

#[inline(always)]
#[expect(clippy::float_cmp, reason = "narrowing must lose nothing")]
fn fits(value: f64) -> bool {
    value.is_nan() | (widen(narrow(value)) == value)
}

#[inline(always)]
fn widen(cell: i32) -> f64 {
    if cell == UNKNOWN { f64::NAN } else { cell.into() }
}

impl Cells {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<f64> {
        Some(self.get_or_nan(index)).filter(|value| !value.is_nan())
    }

    #[inline(always)]
    pub fn get_or_nan(&self, index: usize) -> f64 {
        match self {
            Self::Narrow(cells) => cells.get(index).map_or(f64::NAN, |&cell| widen(cell)),
            Self::Wide(cells) => cells.get(index).copied().unwrap_or(f64::NAN),
        }
    }

    #[inline(always)]
    pub fn whole(&self, index: usize) -> Option<i64> {
        match self {
            Self::Narrow(cells) => cells.get(index).filter(|&&cell| cell != UNKNOWN).map(|&cell| cell.into()),
            Self::Wide(_) => self.get(index).map(nearest),
        }
    }

    #[inline(always)]
    pub fn set_whole(&mut self, index: usize, value: i64) {
        match self {
            Self::Narrow(cells) if index == cells.len() && (0..=i32::MAX.into()).contains(&value) => {
                cells.push(value as i32);
            }
            _ => self.set(index, value as f64),
        }
    }

    /// NaN makes the cell unknown.
    pub fn set(&mut self, index: usize, value: f64) {
        self.pad_to(index + 1);
        match self {
            Self::Narrow(cells) if fits(value) => cells[index] = narrow(value),
            _ => self.widened()[index] = value,
        }
    }

    /// Adds cells from an index at or past the end.
    pub fn extend_from(&mut self, index: usize, values: &[f64]) {
        self.pad_to(index);
        dispatch!(Level::new(), _ => match self {
            // With no early exit, the test takes many values at once.
            Self::Narrow(cells) if values.iter().fold(true, |all, &value| all & fits(value)) => {
                cells.extend(values.iter().map(|&value| narrow(value)));
            }
            _ => self.widened().extend_from_slice(values),
        });
    }

    /// Makes room for this many cells in all.
    pub fn reserve(&mut self, count: usize) {
        let more = count.saturating_sub(self.len());
        match self {
            Self::Narrow(cells) => cells.reserve(more),
            Self::Wide(cells) => cells.reserve(more),
        }
    }

    /// Drops the cells outside a range, and all of them if none is known.
    pub fn keep(&mut self, range: Range<usize>) {
        fn keep<T>(cells: &mut Vec<T>, range: Range<usize>) {
            cells.truncate(range.end);
            cells.drain(..range.start.min(cells.len()));
        }
        match self {
            Self::Narrow(cells) => keep(cells, range),
            Self::Wide(cells) => keep(cells, range),
        }
        if (0..self.len()).all(|index| self.get(index).is_none()) {
            *self = Self::default();
        }
    }

    fn pad_to(&mut self, count: usize) {
        let count = count.max(self.len());
        match self {
            Self::Narrow(cells) => cells.resize(count, UNKNOWN),
            Self::Wide(cells) => cells.resize(count, f64::NAN),
        }
    }

    fn widened(&mut self) -> &mut Vec<f64> {
        match self {
            Self::Wide(cells) => cells,
            Self::Narrow(cells) => {
                let mut wide = Vec::with_capacity(cells.capacity());
                wide.extend(cells.iter().map(|&cell| widen(cell)));
                *self = Self::Wide(wide);
                self.widened()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::testing::seeded;

    fn value() -> impl Strategy<Value = f64> {
        let edges = vec![f64::NAN, 0.5, 2_147_483_647.0, 2_147_483_648.0, -2_147_483_648.0, 4_294_967_297.0, 8.64e13];
        prop_oneof![8 => (-9..9).prop_map(f64::from), 1 => select(edges)]
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn every_value_comes_back_however_it_went_in(
            pieces in vec((0..3_usize, 0..3_u8, vec(value(), 0..20)), 0..5),
        ) {
            let (mut cells, mut expected) = (Cells::default(), Vec::new());
            for (gap, way, values) in pieces {
                expected.resize(expected.len() + gap, None);
                if way == 0 {
                    cells.extend_from(expected.len(), &values);
                }
                for value in values {
                    match way {
                        1 if value.fract() == 0.0 => cells.set_whole(expected.len(), value as i64),
                        1 | 2 => cells.set(expected.len(), value),
                        _ => {}
                    }
                    expected.push(Some(value).filter(|value| !value.is_nan()));
                }
            }
            for (index, value) in expected.into_iter().enumerate() {
                prop_assert_eq!(cells.get(index), value);
                prop_assert_eq!(cells.whole(index), value.map(|value| value as i64));
            }
        }
    }
}
