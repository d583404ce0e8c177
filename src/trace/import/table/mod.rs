//! Text with rows and cells, as people and programs really save it. Nothing here knows any particular format.
//!
//! A `scanner` has `split` find the cells, and `decimal` or their `notation` read the numbers. That makes a `sheet`,
//! which is read a `row` at a time. The `head` is the first lines, by which a format is recognised.

pub mod cell;
mod decimal;
mod head;
mod matches;
mod notation;
mod row;
mod scanner;
mod sheet;
mod split;

pub use head::{Head, Line, plain};
pub use notation::{Notation, is_number, unit_named};
pub use row::{Row, RowRange};
pub use scanner::Scanner;
pub use sheet::{Field, Fields, Sheet};
pub use split::{MAX_LINE, Separator, words};
