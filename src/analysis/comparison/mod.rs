//! Sets lanes side by side, in the compare view, on quitting and in reports.

mod flaw;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

pub use table::{Cell, HEADINGS, LEGEND, rows};
pub use verdict::verdict;
