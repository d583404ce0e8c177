//! Tells whether the last number of a file was cut short, as when the game was killed in the middle of a write.

use crate::{rank::median, timestep::Nanos};

/// After this many rows, the way in which they are written is no accident.
const ROWS_FOR_A_LAYOUT: usize = 50;
const FEWEST_ROWS: usize = 5;
/// A number that loses a digit of its whole part is left with a tenth at most, and usual frames vary by less than 2.
const SHRINKAGE: Nanos = 5;
/// As in `e-002`.
const LONGEST_EXPONENT: usize = 5;

/// Whether a cell that is no number may be the start of one.
pub fn is_start_of_number(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_digit() || b"\".,eE+-".contains(byte))
}

/// A number as it was read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cell {
    pub time: Nanos,
    /// In bytes.
    pub length: usize,
    /// The bytes after its decimal mark.
    pub decimals: usize,
    /// The bytes of its exponent, with the `e`.
    pub exponent: usize,
}

impl Cell {
    #[inline]
    pub fn new(time: Nanos, text: &[u8]) -> Self {
        // The mark is near the start, while the decimals may be many.
        let mark = text.iter().position(|byte| matches!(byte, b'.' | b','));
        let before_digits = text.iter().rev().take(LONGEST_EXPONENT).position(|byte| matches!(byte, b'e' | b'E'));
        Self {
            time,
            length: text.len(),
            decimals: mark.map_or(0, |at| text.len() - at - 1),
            exponent: before_digits.map_or(0, |at| at + 1),
        }
    }
}

/// The latest cells, in no order.
#[derive(Debug)]
pub struct Tail {
    cells: [Cell; Self::KEPT],
    count: usize,
}

impl Default for Tail {
    fn default() -> Self {
        Self { cells: [Cell::default(); Self::KEPT], count: 0 }
    }
}

impl Tail {
    const KEPT: usize = ROWS_FOR_A_LAYOUT.next_power_of_two();

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.cells[self.count % Self::KEPT] = cell;
        self.count += 1;
    }

    /// Without times of 0, which a first frame often has and which are printed short.
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.time > 0)
    }

    fn is_shortest(&self, length: usize) -> bool {
        self.cells().all(|cell| cell.length > length)
    }

    /// Without its exponent a number may be of any size.
    pub fn has_lost_exponent(&self, last: Cell) -> bool {
        self.cells().map(|cell| cell.exponent).min().is_some_and(|shortest| last.exponent < shortest)
    }

    /// Whether the others all have one number of decimals, and this has fewer. A program that leaves out trailing zeros
    /// may do that by chance among a few rows, but seldom by two decimals.
    fn lacks_decimals(&self, last: Cell) -> bool {
        let usual = self.cells().next().map_or(0, |cell| cell.decimals);
        let least_lack = if self.count >= ROWS_FOR_A_LAYOUT { 1 } else { 2 };
        self.count >= FEWEST_ROWS
            && last.decimals + least_lack <= usual
            && self.cells().all(|cell| cell.decimals == usual)
    }

    /// Whether it is written shorter than the many before it. Where their decimals vary, one less may be a trailing zero.
    pub fn has_lost_digits(&self, last: Cell) -> bool {
        let is_short = self.is_shortest(last.length + 1) || (last.length == 1 && self.is_shortest(1));
        self.lacks_decimals(last) || (self.count >= ROWS_FOR_A_LAYOUT && is_short)
    }

    /// Whether it is too small to be one of these frames, and short enough to be the start of one.
    pub fn has_shrunk(&self, last: Cell) -> bool {
        let usual = median(self.cells().map(|cell| cell.time)).unwrap_or(0);
        let is_least = self.count > 1 && self.cells().all(|cell| cell.time > last.time);
        is_least && last.time < usual / SHRINKAGE && (last.length == 1 || self.is_shortest(last.length))
    }
}
