//! Takes a table's text in stretches of any size: recognises its format, and passes that format each whole row.

use super::{
    capture::{Capture, Skipped},
    formats::{self, Format, Verdict},
    options::Options,
    table::{Head, MAX_LINE, Row, RowRange, Scanner, Sheet, cell, plain},
};
use crate::trace::{Error, Trace};

/// Input that goes on this long without a frame is not a trace.
const MAX_FRAMELESS_BYTES: usize = 16 << 20;
/// With this much text, more would not change what the format is.
const ENOUGH_TO_JUDGE: usize = 128 << 10;
/// Input that is still growing is refused only once it has this many rows.
const ROWS_TO_REFUSE: usize = 30;
/// After this many rows, a last line with no line end has no say in how the file is read, since it may be torn.
const ROWS_TO_SPARE_THE_LAST: usize = 10;

pub struct Reader {
    options: Options,
    /// Text that has not been read yet: all of it until the format is known, then the start of a row.
    pending: Vec<u8>,
    sheet: Sheet,
    table: Option<OpenTable>,
}

impl Reader {
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), pending: Vec::new(), sheet: Sheet::default(), table: None }
    }

    /// The text so far, while its format is unknown.
    pub fn unopened(&self) -> Option<&[u8]> {
        self.table.is_none().then_some(&self.pending)
    }

    /// What scans the coming rows, once the format is known.
    pub fn scanner(&self) -> Option<&Scanner> {
        self.table.as_ref().map(|table| &table.scanner)
    }

    pub fn feed(&mut self, text: &[u8]) -> Result<(), Error> {
        self.feed_scanned(text, None)
    }

    /// Takes more text, perhaps with the sheet that the current scanner made of it.
    pub fn feed_scanned(&mut self, mut text: &[u8], sheet: Option<&Sheet>) -> Result<(), Error> {
        // The sheet is of no use if a quoted cell runs on into this text.
        if let Some((table, sheet)) = self.table.as_mut().zip(sheet).filter(|_| self.pending.is_empty()) {
            text = &text[table.read(text, sheet)?..];
        }
        self.pending.extend_from_slice(text);
        self.read_pending(false)
    }

    /// Says that the whole input is about this many times the text so far.
    pub fn expect_growth(&mut self, factor: f64) {
        /// Later rows may be shorter. Room that stays unused is never touched, so it costs no memory.
        const MARGIN: f64 = 1.25;
        if let Some(table) = &mut self.table {
            table.capture.expect_growth(factor * MARGIN);
        }
    }

    /// The frames read since the last piece, if there are any.
    pub fn piece(&mut self) -> Result<Option<Trace>, Error> {
        self.table.as_mut().map_or(Ok(None), |table| table.capture.piece())
    }

    pub fn finish(self) -> Result<Trace, Error> {
        self.finish_with(&[])
    }

    /// Takes the last of the text, and returns all frames that no piece has held.
    pub fn finish_with(mut self, text: &[u8]) -> Result<Trace, Error> {
        self.pending.extend_from_slice(text);
        self.read_pending(true)?;
        self.table.ok_or_else(Capture::no_frames)?.capture.finish()
    }

    fn read_pending(&mut self, is_last: bool) -> Result<(), Error> {
        if self.table.is_none() {
            self.open(is_last)?;
        }
        while let Some(table) = &mut self.table {
            table.scanner.scan(&self.pending, is_last, &mut self.sheet);
            let length = table.read(&self.pending, &self.sheet)?;
            self.pending.drain(..length);
            if length == 0 {
                break;
            }
        }
        if self.pending.len() >= MAX_LINE {
            return Err(Error::at(self.table.as_ref().map_or(1, |table| table.capture.line), LONG_LINE));
        }
        Ok(())
    }

    /// Recognises the format, unless the text is too short to tell yet.
    fn open(&mut self, is_last: bool) -> Result<(), Error> {
        // A CR at the very end may be half of a CRLF.
        let ended = self.pending.trim_suffix(b"\r");
        let whole_lines = memchr::memrchr2(b'\n', b'\r', ended).map(|at| &self.pending[..=at]);
        let lines = whole_lines.unwrap_or_default().split(|byte| b"\r\n".contains(byte));
        let rows = lines.filter(|line| looks_like_data(line)).take(ROWS_TO_REFUSE).count();
        let needs_last_line = is_last && rows < ROWS_TO_SPARE_THE_LAST;
        let Some(text) = needs_last_line.then_some(self.pending.as_slice()).or(whole_lines) else { return Ok(()) };
        let is_growing = !is_last && self.pending.len() < ENOUGH_TO_JUDGE && rows < ROWS_TO_REFUSE;
        match Head::new(text, is_growing).and_then(|head| OpenTable::open(&head, &self.options)) {
            Ok((table, offset)) => {
                self.table = Some(table);
                self.pending.drain(..offset);
            }
            Err(_) if is_growing => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Whether a fifth of it is digits. What a game prints as it starts up seldom is.
fn looks_like_data(line: &[u8]) -> bool {
    let digits = line.iter().filter(|byte| byte.is_ascii_digit()).count();
    let printed = line.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    digits > 0 && 5 * digits >= printed && !cell::is_comment(line)
}

const LONG_LINE: &str = "the line is over 256 KiB long, the limit; expected a text file with a row for each frame";

/// A table whose format is known.
struct OpenTable {
    format: Box<dyn Format>,
    scanner: Scanner,
    capture: Capture,
    /// The header's text in plain form. Another run begins where it comes again.
    header: Option<String>,
    /// Of the latest row that held a frame.
    width: usize,
    frameless_bytes: usize,
}

impl OpenTable {
    /// Also gives the offset of the first row.
    fn open(head: &Head, options: &Options) -> Result<(Self, usize), Error> {
        let layout = formats::recognise(head, options)?;
        let (offset, line) = head.position_of(layout.first_row);
        let mut capture = Capture::new(layout.trace, options);
        capture.line = line;
        let rows = Self {
            format: layout.format,
            scanner: layout.scanner,
            capture,
            header: layout.header.map(|index| plain(&head.lines[index].text)),
            width: 0,
            frameless_bytes: 0,
        };
        Ok((rows, offset))
    }

    /// Reads the rows of a sheet, and returns how much text they took. It stops early where the columns change.
    fn read(&mut self, text: &[u8], sheet: &Sheet) -> Result<usize, Error> {
        let mut rows = self.scanner.rows(text, sheet);
        while let Some(verdict) = self.read_frames(&mut rows)
            && let Some(row) = rows.next()
        {
            let verdict = verdict.and_then(|verdict| self.settle(&row, verdict));
            let verdict = verdict.map_err(|message| Error::at(self.capture.line, message))?;
            self.capture.line += row.lines();
            if let Verdict::NewColumns(fields) = verdict {
                self.scanner.fields = *fields;
                break;
            }
        }
        Ok(rows.offset())
    }

    /// Takes rows for as long as they hold frames. Returns what the next is, unless none is left.
    fn read_frames(&mut self, rows: &mut RowRange) -> Option<Result<Verdict, String>> {
        loop {
            let first = rows.first()?;
            if let Some(verdict) = self.set_aside(&first, first.next() - rows.offset()).transpose() {
                return Some(verdict);
            }
            let run = self.format.read_run(rows.clone(), &mut self.capture);
            if let Some(latest) = rows.take_first(run.frame_rows).last() {
                self.width = latest.width();
                self.frameless_bytes = 0;
            }
            if run.ending.is_some() {
                return run.ending;
            }
        }
    }

    /// Deals with a row that the format must not read as a frame, if this is one.
    fn set_aside(&mut self, row: &Row, bytes: usize) -> Result<Option<Verdict>, String> {
        self.frameless_bytes += bytes;
        if row.is_overlong() {
            return Err(LONG_LINE.into());
        }
        if self.frameless_bytes > MAX_FRAMELESS_BYTES {
            return Err("16 MiB have passed without a frame; expected a row for each frame".into());
        }
        if row.is_comment() {
            self.format.read_comment(row, &mut self.capture);
            return Ok(Some(Verdict::Ignored));
        }
        if row.is_unterminated() && !row.is_blank() && (row.width() < self.width || self.format.may_be_torn(row)) {
            self.capture.skip(Skipped::TornLine, row.line());
            return Ok(Some(Verdict::Ignored));
        }
        Ok(None)
    }

    /// Finds out what a stray row is.
    fn settle(&mut self, row: &Row, mut verdict: Verdict) -> Result<Verdict, String> {
        if matches!(verdict, Verdict::Stray) {
            verdict = self.format.read_stray(row, &mut self.capture)?;
        }
        match verdict {
            Verdict::Stray if row.is_blank() => {}
            Verdict::Stray if self.is_header(row) => self.capture.restart(Vec::new()),
            Verdict::Stray => self.capture.skip(Skipped::StrayLine, row.line()),
            _ => {}
        }
        Ok(verdict)
    }

    fn is_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| *header == plain(&String::from_utf8_lossy(row.line())))
    }
}
