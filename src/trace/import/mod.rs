//! Opens any supported file by its content.
//!
//! `chunks` cuts the text into whole rows, `head` looks at the first ones, and a `Format` recognises them. `table`
//! then parses chunks independently, and `assemble` joins their readings into a trace.

mod assemble;
mod capframex;
mod cell;
mod chunks;
mod fraps;
mod generic;
mod head;
mod mangohud;
mod native;
mod presentmon;
mod refusal;
mod table;

use std::io::Read;

pub use super::Unit;
use rayon::prelude::*;

use self::{
    assemble::Assembler,
    chunks::{Chunk, Chunks},
    head::Head,
    table::Table,
};
use super::{Error, Trace};
use crate::timestep::Rate;

/// Enough chunks to keep the cores busy while the next ones are read.
const CHUNKS_AT_ONCE: usize = 8;

/// What the user said about the file.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub stream: Option<String>,
    pub column: Option<String>,
    pub unit: Option<Unit>,
    pub display_hz: Option<Rate>,
}

/// Reads a whole file.
pub fn read(input: impl Read + Send, options: &Options) -> Result<Trace, Error> {
    let mut chunks = Chunks::new(input);
    let first = chunks.next_full()?.unwrap_or_default();
    if capframex::is_json(&first.text) {
        return capframex::read(first.text.as_slice().chain(chunks.into_rest()), options);
    }
    let (table, mut assembler) = open(first, options)?;
    let (mut waiting, mut parsed): (Vec<Chunk>, _) = (Vec::new(), Vec::new());
    loop {
        let parse = |chunk: Chunk| (table.parse(&chunk), chunk);
        let (next, batches) = rayon::join(
            || -> Result<Vec<Chunk>, Error> {
                for (batch, chunk) in parsed {
                    assembler.add(batch?, &chunk)?;
                    chunks.recycle(chunk);
                }
                (0..CHUNKS_AT_ONCE).map_while(|_| chunks.next_full().transpose()).collect()
            },
            || waiting.into_par_iter().with_max_len(1).map(parse).collect::<Vec<_>>(),
        );
        (waiting, parsed) = (next?, batches);
        if waiting.is_empty() && parsed.is_empty() {
            return assembler.finish();
        }
    }
}

/// Reads input that is still being written, and hands over each piece as it arrives until `deliver` says no.
pub fn follow(input: impl Read, options: &Options, mut deliver: impl FnMut(Trace) -> bool) -> Result<(), Error> {
    let mut chunks = Chunks::new(input);
    let first = chunks.next_when(head::shows_data)?.unwrap_or_default();
    if capframex::is_json(&first.text) {
        deliver(capframex::read(first.text.as_slice().chain(chunks.into_rest()), options)?);
        return Ok(());
    }
    let (table, mut assembler) = open(first, options)?;
    while assembler.piece()?.is_none_or(&mut deliver) {
        let Some(chunk) = chunks.next_when(|rows| !rows.is_empty())? else {
            deliver(assembler.finish()?);
            break;
        };
        assembler.add(table.parse(&chunk)?, &chunk)?;
        chunks.recycle(chunk);
    }
    Ok(())
}

fn open(mut first: Chunk, options: &Options) -> Result<(Table, Assembler), Error> {
    let head = Head::new(&first.text)?;
    let recognisers = [native::recognise, presentmon::recognise, mangohud::recognise, fraps::recognise];
    let known = recognisers.iter().find_map(|recognise| recognise(&head, options).transpose());
    let layout =
        known.unwrap_or_else(|| refusal::check(&head, options).and_then(|()| generic::guess(&head, options)))?;

    head.check_widths(layout.first_row)?;

    let table = Table::new(layout.format, head.delimiter);
    let mut assembler = Assembler::new(layout.trace, layout.timing, options);
    first.skip(head.offset_of(layout.first_row));
    assembler.add(table.parse(&first)?, &first)?;
    Ok((table, assembler))
}

#[cfg(test)]
mod tests;
