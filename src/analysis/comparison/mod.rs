//! Sets lanes side by side, in the compare view, on quitting and in reports.

mod flaw;
mod naming;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

pub use naming::{lane_name, margin_name, table_name};
pub use table::{Cell, Heading, LEGEND, headings, rows};
pub use verdict::{Choice, verdict};
