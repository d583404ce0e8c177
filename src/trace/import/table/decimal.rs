//! Reads short decimals eight characters at a time. That is nearly every cell, and faster than a general parser.
//!
//! The result is the same, since one division of two exact numbers rounds correctly.

use std::ops::Range;

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// The value of a cell of up to 16 digits and decimal marks, after an optional minus sign.
#[inline(always)]
pub(super) fn short_decimal(text: &[u8], cell: Range<usize>, mark: u8) -> Option<f64> {
    let window: &[u8; 16] = text.get(..cell.end)?.last_chunk()?;
    let is_negative = *text.get(cell.start)? == b'-';
    let length = (cell.end - cell.start).wrapping_sub(usize::from(is_negative));
    let (words, _) = window.as_chunks();
    let [high, low] = [words[0], words[1]].map(u64::from_le_bytes);
    let (digits, decimals) = match length {
        1 => (i64::from(char::from(window[15]).to_digit(10)?), 0),
        2..=8 => {
            let (digits, decimals) = without_mark(low, length, mark)?;
            (value_of(digits), decimals.unwrap_or(0))
        }
        9..=16 => {
            let (high, high_decimals) = without_mark(high, length - 8, mark)?;
            let (low, low_decimals) = without_mark(low, 8, mark)?;
            let (scale, decimals) = match (high_decimals, low_decimals) {
                (None, None) => (100_000_000, 0),
                (Some(count), None) => (100_000_000, count + 8),
                (None, Some(count)) => (10_000_000, count),
                (Some(_), Some(_)) => return None,
            };
            (value_of(high) * scale + value_of(low), decimals)
        }
        _ => return None,
    };
    let size =
        if decimals == 0 { digits as f64 } else { digits as f64 / POWERS_OF_TEN[decimals % POWERS_OF_TEN.len()] };
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The last `length` characters of a word as a digit in each byte, and how many of them follow the mark, if it has one.
#[inline(always)]
fn without_mark(word: u64, length: usize, mark: u8) -> Option<(u64, Option<usize>)> {
    let digits = (word ^ (EACH_BYTE * u64::from(b'0'))) & (u64::MAX << (64 - 8 * length));
    // The top bit of each byte that is over 9.
    let others = (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80);
    if others == 0 {
        return Some((digits, None));
    }
    let shift = others.trailing_zeros() - 7;
    if others & (others - 1) != 0 || (word >> shift) as u8 != mark {
        return None;
    }
    let before_mark = digits & ((others >> 7) - 1);
    let after_mark = digits & (others << 1).wrapping_neg();
    Some((before_mark << 8 | after_mark, Some(7 - shift as usize / 8)))
}

/// Joins eight digits, the first in the lowest byte, into pairs, then fours, then one number.
#[inline(always)]
fn value_of(digits: u64) -> i64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32).cast_signed()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(20_000))]

        #[test]
        fn the_fast_path_reads_what_the_standard_library_reads(cell in "-?[0-9]{0,10}[.x/:é-]?[0-9]{0,9}") {
            let text = format!("99.99999999,9é99{cell},");
            let fast = short_decimal(text.as_bytes(), text.len() - 1 - cell.len()..text.len() - 1, b'.');
            let usual = cell.parse::<f64>().ok().filter(|_| cell.trim_start_matches('-').len() <= 16);
            prop_assert!(fast == usual, "{fast:?} {usual:?}");
        }
    }
}
