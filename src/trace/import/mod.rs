//! Opens any supported file by its content.
//!
//! `blocks` reads the input, and `table` splits it into rows and numbers on every core. One of the `formats`
//! recognises the first lines, and then turns each row into a frame of a `capture`, which checks the frames and makes
//! the trace. `reader` joins these up, in the same way for a file, a pipe and a game that is still running.

mod blocks;
mod capture;
mod formats;
mod options;
mod reader;
mod table;

use std::{
    fs::File,
    io::{self, Read},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use options::Options;

use self::{
    blocks::{BLOCK, Blocks, Positioned, Sequential},
    formats::json::{self, Json},
    reader::Reader,
};
pub use super::Unit;
use super::{Error, Trace};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// A first line that is longer than this is a whole JSON document, and not a row of a log.
const LONGEST_JSON_ROW: usize = 1000;

/// Reads all of an input.
pub fn read(input: impl Read + Send, options: &Options) -> Result<Trace, Error> {
    let mut input = decode(input);
    let start = blocks::read_first(&mut input)?;
    if json::is_json(&start) {
        return read_json(start.as_slice().chain(input), options);
    }
    read_table(&start, &Sequential::new(input), None, options)
}

/// Reads a file, and tells `progress` of each run of bytes. A regular file is read by all cores at once.
pub fn read_file(file: &File, options: &Options, progress: &(dyn Fn(usize) + Sync)) -> Result<Trace, Error> {
    let mut input = blocks::Counted { input: file, progress };
    let start = blocks::read_first(&mut input)?;
    let text = start.trim_prefix(BYTE_ORDER_MARK);
    let is_utf16 = matches!(text, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let metadata = file.metadata()?;
    if is_utf16 || json::is_json(text) || !metadata.is_file() {
        return read(start.as_slice().chain(input), options);
    }
    read_table(text, &Positioned::new(file, start.len(), progress), Some(metadata.len()), options)
}

/// Reads input that is still being written, and hands over each piece as it arrives until `deliver` says no.
pub fn follow(input: impl Read, options: &Options, mut deliver: impl FnMut(Trace) -> bool) -> Result<(), Error> {
    let mut input = decode(input);
    let mut reader = Reader::new(options);
    let mut buffer = vec![0; BLOCK];
    loop {
        let count = match input.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            count => count?,
        };
        if let Some(start) = reader.unopened().map(|earlier| [earlier, &buffer[..count]].concat()) {
            // Half a line cannot show whether it starts a document, or is the first of many rows.
            let can_tell = count == 0 || start.contains(&b'\n') || start.len() > LONGEST_JSON_ROW;
            if can_tell && json::is_json(&start) {
                deliver(read_json(start.as_slice().chain(input), options)?);
                return Ok(());
            }
        }
        if count == 0 {
            deliver(reader.finish()?);
            return Ok(());
        }
        let result = reader.feed(&buffer[..count]);
        // The frames above a bad line are still worth seeing.
        if reader.piece()?.is_some_and(|piece| !deliver(piece)) {
            return Ok(());
        }
        result?;
    }
}

/// UTF-8 passes through untouched, and UTF-16 is converted.
fn decode<R: Read>(input: R) -> encoding_rs_io::DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

fn read_table(start: &[u8], rest: &impl Blocks, length: Option<u64>, options: &Options) -> Result<Trace, Error> {
    let mut reader = Reader::new(options);
    // With or without its byte-order mark, a full block may have more after it.
    if start.len() + BYTE_ORDER_MARK.len() < BLOCK {
        return reader.finish_with(start);
    }
    reader.feed(start)?;
    if let Some(length) = length {
        reader.expect_growth(length as f64 / start.len() as f64);
    }
    blocks::feed_in_order(rest, &mut reader)?;
    reader.finish()
}

fn read_json(input: impl Read, options: &Options) -> Result<Trace, Error> {
    match json::read(input, options)? {
        Json::Capture(capture) => capture.finish(),
        Json::Table(text) => {
            let mut trace =
                read(&mut text.as_slice() as &mut (dyn Read + Send), options).map_err(Error::without_line)?;
            trace.source.format = "JSON array";
            Ok(trace)
        }
    }
}

#[cfg(test)]
mod tests;
