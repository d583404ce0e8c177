//! The one table reader: rows in, readings out. What the cells mean is up to a [`Format`].

use memchr::{memchr, memrchr};
use simd_csv::{ZeroCopyByteRecord, ZeroCopyReader, ZeroCopyReaderBuilder};

use super::{cell, chunks::Chunk};
use crate::{
    timestep::Nanos,
    trace::{Column, Error, Event, Measured, Phases, Reply, Trace},
};

pub const MAX_STREAMS: usize = 1000;
const FOOTERS: [&[u8]; 7] = [b"total", b"sum", b"average", b"mean", b"median", b"min", b"max"];

/// A kind of table, with its columns already found.
pub trait Format: Send + Sync {
    /// Reads a row, if it holds a frame. An error gives the cause and the remedy.
    fn read(&self, row: &Row, batch: &mut Batch) -> Result<Option<Reading>, String>;

    /// Whether a last line with no line end cannot be trusted, even if it is as wide as the one before.
    fn may_be_torn(&self, _row: &Row) -> bool {
        false
    }
}

/// What a format made of a file's first lines.
pub struct Layout {
    pub format: Box<dyn Format>,
    /// Everything but the frames.
    pub trace: Trace,
    pub timing: Timing,
    /// An index into the head's lines.
    pub first_row: usize,
}

/// What a row's time stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// The interval that ends at the row.
    Ending,
    /// The interval that starts at the row, so it belongs with the next row's delay.
    Starting,
    /// A running clock.
    Clock,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub time: Nanos,
    pub output: Measured,
    pub detail: Detail,
    /// An index into the batch's streams.
    pub stream: u16,
    /// Where the row starts in its chunk.
    pub offset: u32,
}

impl Reading {
    pub fn new(time: Nanos) -> Self {
        Self { time, output: Measured::ZERO, detail: Detail::None, stream: 0, offset: 0 }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Detail {
    None,
    Reply(Reply),
    Phases(Phases),
    /// A second clock, against which the frame times can be checked.
    Elapsed(Nanos),
    /// A frame that the driver generated: time passed, but the game's loop did not run.
    Generated,
}

/// The process, its id and its swap chain.
pub type StreamKey = [Vec<u8>; 3];

/// What a chunk held.
#[derive(Debug, Default)]
pub struct Batch {
    pub readings: Vec<Reading>,
    pub streams: Vec<StreamKey>,
    /// Each with the index of its reading.
    pub events: Vec<(usize, Event)>,
    pub cells: Vec<(usize, Column, Result<f64, String>)>,
    pub torn_line: Option<usize>,
    /// Rows for which the capture tool itself had no frame time.
    pub untimed_rows: usize,
}

impl Batch {
    #[inline]
    pub fn stream(&mut self, key: [&[u8]; 3]) -> Result<u16, String> {
        let known = self.streams.iter().position(|known| known.iter().zip(key).all(|(known, part)| known == part));
        let index = known.unwrap_or_else(|| {
            self.streams.push(key.map(<[u8]>::to_vec));
            self.streams.len() - 1
        });
        if index < MAX_STREAMS { Ok(index as u16) } else { Err(too_many_streams()) }
    }
}

pub fn too_many_streams() -> String {
    format!("there are over {MAX_STREAMS} streams, the limit; capture one process")
}

pub struct Row<'a>(ZeroCopyByteRecord<'a>);

impl Row<'_> {
    /// A cell without padding and quotes; empty if the row or the file has no such column.
    #[inline]
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &[u8] {
        column.into().filter(|&column| column < self.0.len()).map_or(&[], |column| cell::trim(&self.0[column]))
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// Whether it is blank, a comment, or a total that a spreadsheet added.
    #[inline]
    fn is_filler(&self) -> bool {
        match self.cell(0) {
            [] => self.0.iter().all(|cell| cell::trim(cell).is_empty()),
            [b'0'..=b'9', ..] => false,
            first => {
                is_comment(first) || FOOTERS.iter().any(|word| first.eq_ignore_ascii_case(word)) || first == b"```"
            }
        }
    }

    /// A quote that never closes swallows the rows after it.
    fn has_open_quote(&self) -> bool {
        let is_open = |cell: &[u8]| !matches!(cell.trim_ascii(), [b'"', .., b'"']) && memchr(b'\n', cell).is_some();
        memchr(b'\n', self.0.as_slice()).is_some() && self.0.iter().any(is_open)
    }
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is a bad value, not a comment.
pub fn is_comment(text: &[u8]) -> bool {
    let is_error_value = text.get(1).is_some_and(u8::is_ascii_uppercase) && !text.contains(&b' ');
    text.starts_with(b"//") || (text.starts_with(b"#") && !is_error_value)
}

fn reader(text: &[u8], delimiter: u8) -> ZeroCopyReader<&[u8]> {
    let mut builder = ZeroCopyReaderBuilder::with_capacity(text.len().clamp(16, 32 << 10));
    builder.delimiter(delimiter).flexible(true).has_headers(false).from_reader(text)
}

/// The cells of one line; at least one.
pub fn split(line: &str, delimiter: u8) -> Vec<String> {
    match reader(line.as_bytes(), delimiter).read_byte_record() {
        Ok(Some(record)) => record.iter().map(|raw| String::from_utf8_lossy(cell::trim(raw)).into_owned()).collect(),
        _ => vec![String::new()],
    }
}

pub struct Table {
    format: Box<dyn Format>,
    delimiter: u8,
}

impl Table {
    pub fn new(format: Box<dyn Format>, delimiter: u8) -> Self {
        Self { format, delimiter }
    }

    pub fn parse(&self, chunk: &Chunk) -> Result<Batch, Error> {
        let text = chunk.text.as_slice();
        let has_quotes = memchr(b'"', text).is_some();
        let unterminated = memrchr(b'\n', text).map_or(0, |at| at + 1);
        let mut batch = Batch::default();
        batch.readings.reserve(chunk.line_ends + 1);
        let mut rows = reader(text, self.delimiter);
        let mut usual_width = 0;
        loop {
            let before = rows.position() as usize;
            let Some(record) = rows.read_byte_record().map_err(|error| Error::new(error.to_string()))? else {
                return Ok(batch);
            };
            let start = before + text[before..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let row = Row(record);
            if has_quotes && row.has_open_quote() {
                return Err(Error::at(chunk.line_at(start), "a quote opens here and does not close; remove it"));
            }
            if row.is_filler() {
                continue;
            }
            // A writer that was killed leaves a last line with no end.
            if start >= unterminated && (row.0.len() < usual_width || self.format.may_be_torn(&row)) {
                batch.torn_line = Some(chunk.line_at(start));
                continue;
            }
            usual_width = row.0.len();
            let reading = self.format.read(&row, &mut batch);
            if let Some(reading) = reading.map_err(|message| Error::at(chunk.line_at(start), message))? {
                batch.readings.push(Reading { offset: start as u32, ..reading });
            }
        }
    }
}
