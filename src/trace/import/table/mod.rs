//! Text with rows and cells, as people and programs really save it. Nothing here knows any particular format.

pub mod cell;
mod decimal;
mod head;
mod notation;
mod sheet;
mod split;

pub use head::{Head, Line, plain};
pub use notation::{Notation, is_number, unit_named};
pub use sheet::{Field, Fields, Row, Rows, Scanner, Sheet};
pub use split::{MAX_LINE, Separator, words};
