//! Splits what the terminal sends into keys and replies.

use termina::{
    Event, Parser,
    escape::csi::{Csi, Cursor, Device},
    event::{KeyCode, Modifiers},
};

use super::link::Tag;
use crate::timestep::{MILLISECOND, Nanos};

const ESCAPE: u8 = 0x1b;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Received {
    Key(KeyCode),
    Control(char),
    Reply(Tag),
    /// The answer to `CSI c`, which comes after every earlier reply.
    Attributes,
}

/// An ESC byte may be the Esc key or the start of a sequence, and only what follows can tell.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum Escape {
    #[default]
    None,
    Undecided(Nanos),
    /// Already taken for the key. If a `[` follows after all, the sequence must still not turn into keys.
    TimedOut,
}

#[derive(Debug, Default)]
pub struct Decoder {
    parser: Parser,
    escape: Escape,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8], now: Nanos) -> Vec<Received> {
        let mut received = Vec::new();
        for &byte in bytes {
            match (std::mem::take(&mut self.escape), byte) {
                (Escape::Undecided(_), b'[' | b'O') | (Escape::TimedOut, b'[') => {
                    // A sequence that never ended must not swallow this one.
                    self.parser = Parser::default();
                    self.parser.parse(&[ESCAPE], true);
                }
                (Escape::Undecided(_), _) => received.push(Received::Key(KeyCode::Escape)),
                _ => {}
            }
            if byte == ESCAPE {
                self.escape = Escape::Undecided(now);
            } else {
                self.parser.parse(&[byte], true);
                received.extend(self.parser.pop().as_ref().and_then(translate));
            }
        }
        received
    }

    /// The Esc key, once nothing has followed it for long enough.
    ///
    /// While replies are due, the next one settles the matter sooner, and a split one may be slow to finish.
    pub fn expire(&mut self, now: Nanos, replies_due: bool) -> Option<Received> {
        let patience = if replies_due { 400 * MILLISECOND } else { 50 * MILLISECOND };
        matches!(self.escape, Escape::Undecided(since) if now - since >= patience).then(|| {
            self.escape = Escape::TimedOut;
            Received::Key(KeyCode::Escape)
        })
    }
}

fn translate(event: &Event) -> Option<Received> {
    match event {
        Event::Key(key) => Some(match key.code {
            KeyCode::Char(letter) if key.modifiers.contains(Modifiers::CONTROL) => Received::Control(letter),
            code => Received::Key(code),
        }),
        Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, col })) => {
            Some(Received::Reply(Tag { row: line.get(), column: col.get() }))
        }
        Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => Some(Received::Attributes),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;
    use crate::testing::seeded;

    const PIECES: [(&str, Received); 7] = [
        ("\x1b", Received::Key(KeyCode::Escape)),
        ("\x1b[A", Received::Key(KeyCode::Up)),
        ("\x1bOD", Received::Key(KeyCode::Left)),
        ("q", Received::Key(KeyCode::Char('q'))),
        ("\x03", Received::Control('c')),
        ("\x1b[12;3R", Received::Reply(Tag { row: 12, column: 3 })),
        ("\x1b[?62;22c", Received::Attributes),
    ];

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn no_key_is_lost_or_made_up_however_the_bytes_are_split(
            pieces in prop::collection::vec(select(PIECES.to_vec()), 0..20),
            size in 1..8_usize,
        ) {
            let bytes: Vec<u8> = pieces.iter().flat_map(|(text, _)| text.bytes()).collect();
            let mut decoder = Decoder::default();
            let mut received: Vec<Received> = bytes.chunks(size).flat_map(|chunk| decoder.feed(chunk, 0)).collect();
            received.extend(decoder.expire(50 * MILLISECOND, false));
            prop_assert_eq!(received, pieces.iter().map(|(_, meaning)| *meaning).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_reply_that_stalls_after_its_escape_gives_no_digits() {
        let mut decoder = Decoder::default();
        decoder.feed(b"\x1b", 0);
        assert_eq!(decoder.expire(100 * MILLISECOND, true), None);
        assert!(decoder.expire(500 * MILLISECOND, true).is_some());
        assert_eq!(decoder.feed(b"[2;3R", 0), [Received::Reply(Tag { row: 2, column: 3 })]);
    }
}
