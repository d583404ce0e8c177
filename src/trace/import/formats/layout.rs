//! What every format of table provides.

use crate::trace::{
    Trace,
    import::{
        capture::Capture,
        table::{Fields, Row, Scanner},
    },
};

/// A kind of table, with its columns already found. It sees the rows in order.
pub trait Format: Send {
    /// Adds the row's frame to the capture, if it holds one. An error gives the cause and the remedy.
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String>;

    fn read_comment(&mut self, _row: &Row, _capture: &mut Capture) {}

    /// Whether a last line with no line end cannot be trusted, even though it is as wide as the one before.
    fn may_be_torn(&self, _row: &Row) -> bool {
        false
    }
}

/// What a row turned out to be.
pub enum Verdict {
    Frame,
    /// A part of the format that holds no frame.
    Ignored,
    /// No part of the format, or its header again.
    Stray,
    /// A header, after which these are the columns to parse.
    NewColumns(Box<Fields>),
}

/// What a format made of a file's first lines.
pub struct Layout {
    pub format: Box<dyn Format>,
    pub scanner: Scanner,
    /// Everything but the frames.
    pub trace: Trace,
    /// Indices into the head's lines.
    pub header: Option<usize>,
    pub first_row: usize,
}

impl Layout {
    /// A table whose rows start right below the header at this index.
    pub(super) fn below(header: usize, format: impl Format + 'static, scanner: Scanner, trace: Trace) -> Self {
        Self { format: Box::new(format), scanner, trace, header: Some(header), first_row: header + 1 }
    }
}
