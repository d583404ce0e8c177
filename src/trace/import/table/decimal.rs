//! Reads short decimals eight at a time. That is nearly every cell, and far faster than a general parser.
//!
//! The result is the same, since one division of two exact numbers rounds correctly.

use std::ops::Range;

use fearless_simd::{f64x8, mask8x64, prelude::*, u8x64, u16x32, u32x16, u64x8};

/// Few enough to have a bit each in a word, and enough to keep the processor busy.
pub(super) const BATCH: usize = 64;
/// The most characters that a short decimal has, with its sign and its mark.
const WINDOW: usize = 16;
const LANES: usize = 8;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Cells to be read together, each as the text that ends where it does.
pub(super) struct Batch {
    windows: [[u8; WINDOW]; BATCH],
    lengths: [u64; BATCH],
}

impl Batch {
    pub fn new() -> Self {
        Self { windows: [[0; WINDOW]; BATCH], lengths: [0; BATCH] }
    }

    /// Offsets of 32 bits cannot overflow, which halves the checks on them.
    #[inline(always)]
    pub fn fill(&mut self, text: &[u8], cells: impl ExactSizeIterator<Item = Range<u32>>) {
        self.lengths[cells.len()..].fill(0);
        for ((window, length), cell) in self.windows.iter_mut().zip(&mut self.lengths).zip(cells) {
            *length = (cell.end - cell.start).into();
            let start = cell.end.wrapping_sub(WINDOW as u32) as usize;
            match text.get(start..start + WINDOW) {
                Some(bytes) => window.copy_from_slice(bytes),
                None => *length = u64::MAX,
            }
        }
    }

    /// Writes the value of each short decimal, and NaN for an empty cell. It returns a bit for each other cell.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, mark: u8, numbers: &mut [f64; BATCH]) -> u64 {
        let mut unread = 0;
        for first in (0..BATCH).step_by(LANES) {
            let lanes = first..first + LANES;
            let lengths = u64x8::from_slice(simd, &self.lengths[lanes.clone()]);
            let (values, others) = read_eight(self.windows[lanes.clone()].as_flattened(), lengths, mark);
            values.store_slice(&mut numbers[lanes]);
            unread |= others << first;
        }
        unread
    }
}

/// Eight characters of each cell, a byte each, with the first in the lowest byte.
struct Half<S: Simd> {
    /// The value of each digit, and 0 for anything else.
    digits: u64x8<S>,
    /// 1 at each decimal mark.
    marks: u64x8<S>,
    /// Not 0 if the cell starts here with a minus sign.
    sign: u64x8<S>,
    /// Not 0 if there is any other character.
    others: u64x8<S>,
    is_digit: u64x8<S>,
}

impl<S: Simd> Half<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        let none = u64x8::splat(simd, 0);
        Self { digits: none, marks: none, sign: none, others: none, is_digit: none }
    }

    /// Of a cell that starts `reach` characters before the end of this half.
    #[inline(always)]
    fn new(text: u64x8<S>, reach: u64x8<S>, mark: u8) -> Self {
        let all = u64x8::splat(text.simd, u64::MAX);
        let in_cell = reach.simd_ge(8).select(all, !(all >> (reach << 3)));
        let first = reach.simd_gt(8).select(!all, in_cell & !(in_cell << 8));
        let text: u8x64<S> = (text & in_cell).bitcast();
        let digits = text - b'0';
        let is_digit = as_words(digits.simd_le(9));
        let is_mark = as_words(text.simd_eq(mark));
        let sign = as_words(text.simd_eq(b'-')) & first;
        Self {
            digits: digits.bitcast::<u64x8<S>>() & is_digit,
            marks: is_mark & EACH_BYTE,
            sign,
            others: in_cell & !(is_digit | is_mark | sign),
            is_digit,
        }
    }
}

#[inline(always)]
fn as_words<S: Simd>(mask: mask8x64<S>) -> u64x8<S> {
    mask.to_vector().bitcast()
}

/// The values of eight cells, and a bit for each that is neither empty nor a short decimal.
#[inline(always)]
fn read_eight<S: Simd>(windows: &[u8], lengths: u64x8<S>, mark: u8) -> (f64x8<S>, u64) {
    let simd = lengths.simd;
    let first_four: u64x8<S> = u8x64::from_slice(simd, &windows[..4 * WINDOW]).bitcast();
    let last_four: u64x8<S> = u8x64::from_slice(simd, &windows[4 * WINDOW..]).bitcast();
    let (high, low) = first_four.deinterleave(last_four);
    let low = Half::new(low, lengths, mark);
    if lengths.simd_le(8).all_true() {
        // The compiler drops all the work on a half that it knows to be empty.
        join(&Half::empty(simd), &low, lengths)
    } else {
        join(&Half::new(high, lengths.saturating_sub(8), mark), &low, lengths)
    }
}

#[inline(always)]
fn join<S: Simd>(high: &Half<S>, low: &Half<S>, lengths: u64x8<S>) -> (f64x8<S>, u64) {
    let simd = lengths.simd;
    let is_mark_high = high.marks.simd_ne(0);
    let is_mark_low = low.marks.simd_ne(0);
    let size = if (is_mark_high | is_mark_low).all_false() {
        value_of(high.digits, low.digits)
    } else {
        // The digits before the mark move up a place, over it.
        let none = u64x8::splat(simd, 0);
        let moves_high = (is_mark_high | is_mark_low).select((high.marks << 8) - 1, none);
        let moves_low = is_mark_low.select((low.marks << 8) - 1, none);
        let high_digits = (high.digits << 8) & moves_high | high.digits & !moves_high;
        let low_digits = (low.digits << 8 | high.digits >> 56) & moves_low | low.digits & !moves_low;
        // Read as a number, a 1 in the mark's place is the power of ten to divide by.
        value_of(high_digits, low_digits) / value_of(high.marks, low.marks).max(1.0)
    };
    let value = (high.sign | low.sign).simd_ne(0).select(-size, size);

    let is_empty = lengths.simd_eq(0);
    let second_marks = high.marks & (high.marks - 1) | low.marks & (low.marks - 1);
    let is_other = (high.others | low.others | second_marks).simd_ne(0)
        | (is_mark_high & is_mark_low)
        | lengths.simd_gt(WINDOW as u64)
        | (low.is_digit.simd_eq(0) & !is_empty);
    (is_empty.select(f64x8::splat(simd, f64::NAN), value), is_other.to_bitmask())
}

/// Sixteen digits as a number. Only the sum can round, and it cannot where a mark took the place of one of them.
#[inline(always)]
fn value_of<S: Simd>(high: u64x8<S>, low: u64x8<S>) -> f64x8<S> {
    value_of_eight(high) * 1e8 + value_of_eight(low)
}

/// Joins digits into pairs, then fours, then one number.
#[inline(always)]
fn value_of_eight<S: Simd>(digits: u64x8<S>) -> f64x8<S> {
    let pairs = (digits.bitcast::<u16x32<S>>() * (10 << 8 | 1)) >> 8;
    let fours = (pairs.bitcast::<u32x16<S>>() * (100 << 16 | 1)) >> 16;
    let first_four = (fours * 10_000).bitcast::<u64x8<S>>() & u64::from(u32::MAX);
    (first_four + (fours.bitcast::<u64x8<S>>() >> 32)).to_float()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::testing::{seeded, simd_levels};

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn the_fast_path_reads_what_the_standard_library_reads(
            cells in prop_oneof![
                vec("-?[0-9]{0,10}[.x/:é-]?[0-9]{0,9}|[-.0-9]{0,17}", 0..=BATCH),
                vec("-?[0-9]{0,8}[.][0-9]{0,8}", 0..=BATCH),
                vec("-?[0-9]{0,17}", 0..=BATCH),
                vec("-?[0-9]{0,4}[.x]?[0-9]{0,2}|[-.0-9]{0,8}", 0..=BATCH),
            ],
        ) {
            let mut text = String::from("99.99999999,9é-9");
            let mut places = Vec::new();
            for cell in &cells {
                places.push(text.len() as u32..(text.len() + cell.len()) as u32);
                text.push_str(cell);
            }
            let mut batch = Batch::new();
            batch.fill(text.as_bytes(), places.into_iter());
            for level in simd_levels() {
                let mut numbers = [0.0; BATCH];
                let unread = dispatch!(level, simd => batch.read(simd, b'.', &mut numbers));
                prop_assert_eq!(unread.unbounded_shr(cells.len() as u32), 0);
                for (index, cell) in cells.iter().enumerate() {
                    let fast = (unread & 1 << index == 0).then_some(numbers[index].to_bits());
                    let usual = if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
                    prop_assert_eq!(fast, usual.filter(|_| cell.len() <= WINDOW).map(f64::to_bits), "{}", cell);
                }
            }
        }
    }
}
