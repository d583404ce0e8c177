//! What every format of table provides.

use crate::trace::{
    Trace,
    import::{
        capture::Capture,
        table::{Fields, Row, RowRange, Scanner},
    },
};

/// A kind of table, with its columns already found. It sees the rows in order.
pub trait Format: Send {
    /// Adds the row's frame to the capture, if it holds one. An error gives the cause and the remedy.
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String>;

    /// Follows each run of rows that held frames. Copying a column at once is faster than a cell at a time.
    fn read_columns(&mut self, _rows: &RowRange, _capture: &mut Capture) {}

    /// A second look at a row that [`Self::read`] took for a stray, once the run above it is complete.
    fn read_stray(&mut self, _row: &Row, _capture: &mut Capture) -> Result<Verdict, String> {
        Ok(Verdict::Stray)
    }

    fn read_comment(&mut self, _row: &Row, _capture: &mut Capture) {}

    /// Whether a last line with no line end cannot be trusted, even though it is as wide as the one before.
    fn may_be_torn(&self, _row: &Row) -> bool {
        false
    }

    /// Reads the first row, and goes on while rows are ordinary and hold frames. It is here, and not in the reader, so
    /// that each format is compiled into a loop of its own.
    fn read_run(&mut self, mut rows: RowRange, capture: &mut Capture) -> Run {
        let mut run = Run { frame_rows: 0, ending: None };
        for row in rows.clone() {
            if run.frame_rows > 0 && !row.is_ordinary() {
                break;
            }
            match self.read(&row, capture) {
                Ok(Verdict::Frame) => run.frame_rows += 1,
                other => {
                    run.ending = Some(other);
                    break;
                }
            }
            capture.line += row.lines();
        }
        if run.frame_rows > 0 {
            self.read_columns(&rows.take_first(run.frame_rows), capture);
        }
        run
    }
}

/// Consecutive rows that held frames.
pub struct Run {
    pub frame_rows: usize,
    /// What the row after them turned out to be, if it was read.
    pub ending: Option<Result<Verdict, String>>,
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
