//! Enforces the limits on JSON, which `serde_json` does not apply to the values that it skips.

use std::io::{self, Read};

use crate::trace::MAX_FRAMES;

const MAX_SIZE: usize = 512 << 20;
const MAX_DEPTH: usize = 64;
const MAX_TOKEN: usize = 1 << 20;

pub struct Limited<R> {
    input: R,
    size: usize,
    depth: usize,
    /// Bytes since the last comma or bracket.
    token: usize,
    /// Commas since the last bracket.
    values: usize,
    in_string: bool,
    escaped: bool,
}

impl<R> Limited<R> {
    pub fn new(input: R) -> Self {
        Self { input, size: 0, depth: 0, token: 0, values: 0, in_string: false, escaped: false }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.size += count;
        for &byte in &buffer[..count] {
            self.token += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = byte == b'\\',
                b',' => (self.token, self.values) = (0, self.values + 1),
                b'[' | b'{' if self.depth == MAX_DEPTH => {
                    return Err(io::Error::other("it nests over 64 deep, the limit"));
                }
                b'[' | b'{' => (self.token, self.values, self.depth) = (0, 0, self.depth + 1),
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
        let limits = [
            (self.size > MAX_SIZE, "it is over 512 MiB, the limit for JSON"),
            (self.token > MAX_TOKEN, "a value is over 1 MiB, the limit"),
            (self.values > MAX_FRAMES, "an array is longer than the limit on frames"),
        ];
        limits.into_iter().find(|&(passed, _)| passed).map_or(Ok(count), |(_, message)| Err(io::Error::other(message)))
    }
}
