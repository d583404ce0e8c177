//! A trace under a policy, in formats that other tools read.

pub mod csv;
pub mod hlog;
pub mod perfetto;
pub mod ticks;

use std::io::{self, Write};

use crate::lanes::{LaneSpec, Origin, Segment, Subject};

/// Whether a file that starts with this text is an export, of this version or an earlier one.
pub fn is_export(start: &[u8]) -> bool {
    const STARTS: [&str; 4] = [
        "frame,dt_ns,ticks,leftover_ns,",
        "tick,x,y,angle,",
        r#"{"displayTimeUnit":"ms","otherData""#,
        "#Written by tickscope",
    ];
    STARTS.iter().any(|known| start.starts_with(known.as_bytes()))
}

/// The lane of an export that holds one: the first, unless a policy was given beside an observed game.
fn only_lane(segment: &Segment) -> &LaneSpec {
    match segment.lanes.as_slice() {
        [game, given] if game.subject.is_observed() => given,
        lanes => &lanes[0],
    }
}

/// Says whether a lane is measured or modelled.
fn describe(subject: &Subject) -> String {
    let policy = &subject.policy;
    match subject.origin {
        _ if subject.is_observed() => "your game (measured)".into(),
        Origin::Assumed => format!("{policy} (assumed)"),
        _ if subject.is_what_if() => format!("{policy} (what-if)"),
        _ => policy.to_string(),
    }
}

/// Gathers text and writes it in large pieces. It keeps the first error, so that a row's many small writes need return none.
struct Sink<'a> {
    out: &'a mut dyn Write,
    text: Vec<u8>,
    result: io::Result<()>,
}

impl<'a> Sink<'a> {
    const PIECE: usize = 64 << 10;

    fn new(out: &'a mut dyn Write) -> Self {
        Self { out, text: Vec::with_capacity(2 * Self::PIECE), result: Ok(()) }
    }

    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.text.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// Further cells of a CSV row. What was not measured stays empty.
    #[inline]
    fn cells<const N: usize>(&mut self, values: [Option<i64>; N]) -> &mut Self {
        for value in values {
            self.text(",");
            if let Some(value) = value {
                self.number(value);
            }
        }
        self
    }

    /// Writes `scaled / 10^DIGITS` exactly, and far faster than a float would be.
    #[inline]
    fn decimal<const DIGITS: u32>(&mut self, scaled: i64) -> &mut Self {
        let (one, size) = (10_u64.pow(DIGITS), scaled.unsigned_abs());
        self.text(if scaled < 0 { "-" } else { "" }).number(size / one).text(".");
        self.text(&itoa::Buffer::new().format(one + size % one)[1..])
    }

    /// Whether it is still worth formatting rows.
    #[inline]
    fn is_open(&mut self) -> bool {
        if self.text.len() >= Self::PIECE && self.result.is_ok() {
            self.result = self.out.write_all(&self.text);
            self.text.clear();
        }
        self.result.is_ok()
    }

    fn finish(self) -> io::Result<()> {
        self.result?;
        self.out.write_all(&self.text)
    }
}
