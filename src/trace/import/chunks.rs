//! Cuts input into runs of whole rows, so that they can be parsed in parallel or as they arrive.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr, memchr_iter, memrchr2};

use super::capframex::is_json;
use crate::trace::Error;

/// Also the size of a chunk, which so stays in the processor's cache.
pub const MAX_LINE: usize = 256 << 10;

#[derive(Debug, Default)]
pub struct Chunk {
    pub text: Vec<u8>,
    pub first_line: usize,
    pub line_ends: usize,
}

impl Chunk {
    pub fn line_at(&self, offset: usize) -> usize {
        self.first_line + memchr_iter(b'\n', &self.text[..offset]).count()
    }

    pub fn skip(&mut self, bytes: usize) {
        self.first_line = self.line_at(bytes);
        self.text.drain(..bytes);
    }
}

pub struct Chunks<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    unfinished_row: Vec<u8>,
    line: usize,
    ended: bool,
    spare: Vec<Vec<u8>>,
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input, unfinished_row: Vec::new(), line: 1, ended: false, spare: Vec::new() }
    }

    pub fn next_full(&mut self) -> Result<Option<Chunk>, Error> {
        self.next(|_| false)
    }

    /// Returns as soon as it has enough whole rows, for input that trickles in.
    pub fn next_when(&mut self, is_enough: fn(&[u8]) -> bool) -> Result<Option<Chunk>, Error> {
        self.next(|text| is_enough(&text[..end_of_rows(text)]))
    }

    fn next(&mut self, is_enough: impl Fn(&[u8]) -> bool) -> Result<Option<Chunk>, Error> {
        let mut text = self.spare.pop().unwrap_or_default();
        let mut filled = self.unfinished_row.len();
        text.resize(MAX_LINE, 0);
        text[..filled].copy_from_slice(&self.unfinished_row);
        while !self.ended && filled < MAX_LINE && !is_enough(&text[..filled]) {
            let count = self.input.read(&mut text[filled..])?;
            (self.ended, filled) = (count == 0, filled + count);
        }

        let whole = self.ended || (self.line == 1 && is_json(&text[..filled]));
        let end = if whole { filled } else { end_of_rows(&text[..filled]) };
        if end == 0 && !self.ended {
            let message = "the line is over 256 KiB long, the limit; expected a text file with a row for each frame";
            return Err(Error::at(self.line, message));
        }
        self.unfinished_row = text[end..filled].to_vec();
        text.truncate(end);
        if memchr(b'\n', &text).is_none() {
            // Spreadsheets on a Mac can still end lines with a bare CR.
            text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        let chunk = Chunk { line_ends: memchr_iter(b'\n', &text).count(), text, first_line: self.line };
        self.line += chunk.line_ends;
        Ok((end > 0).then_some(chunk))
    }

    /// Takes a buffer back: fresh memory costs more than parsing it does.
    pub fn recycle(&mut self, chunk: Chunk) {
        self.spare.push(chunk.text);
    }

    pub fn into_rest(self) -> impl Read {
        io::Cursor::new(self.unfinished_row).chain(self.input)
    }
}

/// The end of the last complete row. A quoted cell may hold a line break.
fn end_of_rows(text: &[u8]) -> usize {
    let line_end = |text| memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
    // A CR at the very end may be half of a CRLF.
    let last = line_end(text.strip_suffix(b"\r").unwrap_or(text));
    let (mut end, mut quotes) = (last, memchr_iter(b'"', &text[..last]).count());
    for _ in 0..16 {
        if quotes % 2 == 0 && end > 0 {
            return end;
        }
        let earlier = line_end(&text[..end.saturating_sub(1)]);
        quotes -= memchr_iter(b'"', &text[earlier..end]).count();
        end = earlier;
    }
    // A stray quote, in a title perhaps.
    last
}
