//! Whether a file may be what feeds a pipe. The system cannot tell, and `zcat`, `awk` or `tail -c` leave no likeness.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufRead, BufReader, Read},
};

use crate::report::export;

/// Enough rows to tell what a file or a pipe holds.
const SAMPLE_BYTES: usize = 64 << 10;

pub fn read_sample(input: impl Read) -> io::Result<Vec<u8>> {
    let mut sample = Vec::new();
    input.take(SAMPLE_BYTES as u64).read_to_end(&mut sample)?;
    Ok(sample)
}

/// Any file that could hold frames may be, except an earlier export of which the pipe has no row.
pub fn may_feed(mut file: File, pipe_sample: &[u8]) -> io::Result<bool> {
    let sample = read_sample(&mut file)?;
    if !export::is_export(&sample) {
        let numbers = sample.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        return Ok(numbers.count() > 1 || sample.contains(&0) || sample.len() == SAMPLE_BYTES);
    }
    let is_row = |line: &&[u8]| line.first().is_some_and(u8::is_ascii_digit);
    let piped_rows: HashSet<&[u8]> = pipe_sample.split(|&byte| byte == b'\n').filter(is_row).collect();
    let mut lines = BufReader::new(sample.as_slice().chain(file)).split(b'\n').map_while(Result::ok);
    Ok(lines.any(|line| piped_rows.contains(line.as_slice())))
}
