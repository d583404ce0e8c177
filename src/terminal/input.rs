//! Splits what the terminal sends into keys, mouse events, pasted text and replies.

use termina::{
    Event, Parser,
    escape::csi::{Csi, Cursor, Device},
    event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseEvent},
};

use super::link::Tag;
use crate::timestep::{MILLISECOND, Nanos, SECOND};

const ESCAPE: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// More than any field holds, in bytes. The rest of a paste is discarded.
const LONGEST_PASTE: usize = 1024;

/// How long a lone ESC waits for the rest of a sequence before it counts as the Esc key.
const ESCAPE_WAIT: Nanos = 50 * MILLISECOND;
/// The same while replies are due: the next one settles the matter sooner, and a split one may be slow to finish.
const ESCAPE_WAIT_AMONG_REPLIES: Nanos = 400 * MILLISECOND;
/// A paste whose end was lost must not swallow the keys for good.
const PASTE_WAIT: Nanos = SECOND;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// A key, with Shift, Alt or Ctrl where the terminal tells.
    Key(KeyCode, Modifiers),
    /// Ctrl and a letter, in lower case.
    Control(char),
    Mouse(MouseEvent),
    /// Text with no control characters. It must never be run as commands.
    Paste(String),
    Reply(Tag),
    /// The answer to `CSI c`, which comes after every earlier reply.
    Attributes,
}

impl Input {
    const ESCAPE_KEY: Self = Self::Key(KeyCode::Escape, Modifiers::NONE);

    pub fn from_event(event: Event) -> Option<Self> {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => Some(Self::from_key(key)),
            Event::Mouse(mouse) => Some(Self::Mouse(mouse)),
            Event::Paste(text) => {
                let mut kept = String::new();
                text.chars().for_each(|letter| push_pasted(&mut kept, letter));
                Some(Self::Paste(kept))
            }
            Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, col })) => {
                Some(Self::Reply(Tag { row: line.get(), column: col.get() }))
            }
            Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => Some(Self::Attributes),
            _ => None,
        }
    }

    fn from_key(key: KeyEvent) -> Self {
        match key.code {
            KeyCode::Char(letter) if key.modifiers.contains(Modifiers::CONTROL) => match letter {
                // Some terminals send these for Backspace and Enter.
                'h' => Self::Key(KeyCode::Backspace, Modifiers::NONE),
                'j' => Self::Key(KeyCode::Enter, Modifiers::NONE),
                _ => Self::Control(letter),
            },
            code => Self::Key(code, key.modifiers),
        }
    }
}

fn push_pasted(text: &mut String, letter: char) {
    if !letter.is_control() && text.len() < LONGEST_PASTE {
        text.push(letter);
    }
}

/// Nearly every read is one reply and nothing else, for which the general parser is dear to fetch into the cache.
fn lone_reply(bytes: &[u8]) -> Option<Tag> {
    let mut numbers = bytes.strip_circumfix(b"\x1b[", b"R")?.splitn(2, |&byte| byte == b';');
    let with_digit =
        |number: u16, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)? as u16);
    let mut number = || numbers.next()?.iter().try_fold(0, with_digit);
    Some(Tag { row: number()?, column: number()? })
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

#[derive(Debug)]
struct Paste {
    text: String,
    last_heard: Nanos,
}

#[derive(Debug, Default)]
pub struct Decoder {
    parser: Parser,
    /// Whether the parser holds bytes of which it has made nothing yet.
    is_mid_sequence: bool,
    escape: Escape,
    /// The latest bytes, to find the marks around a paste. The parser would hold back the replies between them.
    latest: [u8; PASTE_START.len()],
    paste: Option<Paste>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8], now: Nanos) -> Vec<Input> {
        let is_between_sequences = !self.is_mid_sequence && self.escape == Escape::None && self.paste.is_none();
        if let Some(tag) = lone_reply(bytes).filter(|_| is_between_sequences) {
            return vec![Input::Reply(tag)];
        }
        let mut inputs = Vec::new();
        for &byte in bytes {
            match (std::mem::take(&mut self.escape), byte) {
                (Escape::Undecided(_), b'[' | b'O') | (Escape::TimedOut, b'[') => {
                    // A sequence that never ended must not swallow this one.
                    self.abandon_sequence();
                    self.parse(ESCAPE);
                }
                (Escape::Undecided(_), _) => inputs.extend(self.unless_pasted(Input::ESCAPE_KEY, now)),
                _ => {}
            }
            inputs.extend(self.decode(byte, now));
        }
        inputs
    }

    fn decode(&mut self, byte: u8, now: Nanos) -> Option<Input> {
        self.latest.rotate_left(1);
        self.latest[PASTE_START.len() - 1] = byte;
        if byte == ESCAPE {
            self.escape = Escape::Undecided(now);
            None
        } else if self.latest == PASTE_START {
            self.abandon_sequence();
            self.paste = Some(Paste { text: String::new(), last_heard: now });
            None
        } else if self.latest == PASTE_END {
            self.abandon_sequence();
            self.end_paste()
        } else {
            let input = self.parse(byte).and_then(Input::from_event)?;
            self.unless_pasted(input, now)
        }
    }

    fn parse(&mut self, byte: u8) -> Option<Event> {
        self.parser.parse(&[byte], true);
        let event = self.parser.pop();
        self.is_mid_sequence = event.is_none();
        event
    }

    fn abandon_sequence(&mut self) {
        if std::mem::take(&mut self.is_mid_sequence) {
            self.parser = Parser::default();
        }
    }

    /// Inside a paste, letters join its text and other keys are discarded.
    fn unless_pasted(&mut self, input: Input, now: Nanos) -> Option<Input> {
        let (Some(paste), Input::Key(..) | Input::Control(_)) = (&mut self.paste, &input) else { return Some(input) };
        paste.last_heard = now;
        if let Input::Key(KeyCode::Char(letter), _) = input {
            push_pasted(&mut paste.text, letter);
        }
        None
    }

    fn end_paste(&mut self) -> Option<Input> {
        self.paste.take().map(|paste| Input::Paste(paste.text))
    }

    /// The Esc key, or a paste that was cut off, once nothing has followed it for long enough.
    pub fn expire(&mut self, now: Nanos, replies_due: bool) -> Option<Input> {
        if let Some(paste) = &self.paste {
            return if now - paste.last_heard >= PASTE_WAIT { self.end_paste() } else { None };
        }
        let wait = if replies_due { ESCAPE_WAIT_AMONG_REPLIES } else { ESCAPE_WAIT };
        matches!(self.escape, Escape::Undecided(since) if now - since >= wait).then(|| {
            self.escape = Escape::TimedOut;
            Input::ESCAPE_KEY
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};
    use termina::event::{MouseButton, MouseEventKind};

    use super::*;
    use crate::testing::seeded;

    fn pieces() -> Vec<(&'static str, Input)> {
        let key = |code| Input::Key(code, Modifiers::NONE);
        let mouse = |kind, column| Input::Mouse(MouseEvent { kind, column, row: 4, modifiers: Modifiers::NONE });
        vec![
            ("\x1b", key(KeyCode::Escape)),
            ("\x1b[A", key(KeyCode::Up)),
            ("\x1bOD", key(KeyCode::Left)),
            ("\x1b[1;2C", Input::Key(KeyCode::Right, Modifiers::SHIFT)),
            ("q", key(KeyCode::Char('q'))),
            ("\x08", key(KeyCode::Backspace)),
            ("\x15", Input::Control('u')),
            ("\x1b[<0;300;5M", mouse(MouseEventKind::Down(MouseButton::Left), 299)),
            ("\x1b[<32;8;5M", mouse(MouseEventKind::Drag(MouseButton::Left), 7)),
            ("\x1b[<0;8;5m", mouse(MouseEventKind::Up(MouseButton::Left), 7)),
            ("\x1b[<64;1;5M", mouse(MouseEventKind::ScrollUp, 0)),
            ("\x1b[200~drop:8 é\x03\x1b[Aq\r\n\x1b[201~", Input::Paste("drop:8 éq".into())),
            ("\x1b[12;3R", Input::Reply(Tag { row: 12, column: 3 })),
            ("\x1b[?62;22c", Input::Attributes),
        ]
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn no_input_is_lost_or_made_up_however_the_bytes_are_split(
            pieces in prop::collection::vec(select(pieces()), 0..20),
            size in 1..9_usize,
        ) {
            let bytes: Vec<u8> = pieces.iter().flat_map(|(text, _)| text.bytes()).collect();
            let mut decoder = Decoder::default();
            let mut inputs: Vec<Input> = bytes.chunks(size).flat_map(|chunk| decoder.feed(chunk, 0)).collect();
            inputs.extend(decoder.expire(ESCAPE_WAIT, false));
            prop_assert_eq!(inputs, pieces.into_iter().map(|(_, meaning)| meaning).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_reply_that_stalls_after_its_escape_gives_no_digits() {
        let mut decoder = Decoder::default();
        decoder.feed(b"\x1b", 0);
        assert_eq!(decoder.expire(100 * MILLISECOND, true), None);
        assert!(decoder.expire(500 * MILLISECOND, true).is_some());
        assert_eq!(decoder.feed(b"[2;3R", 0), [Input::Reply(Tag { row: 2, column: 3 })]);
    }

    #[test]
    fn a_paste_lets_replies_through_and_ends_by_itself_if_cut_off() {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.feed(b"\x1b[200~a\x1b[2;3Rb", 0), [Input::Reply(Tag { row: 2, column: 3 })]);
        assert_eq!(decoder.expire(PASTE_WAIT, true), Some(Input::Paste("ab".into())));
        assert_eq!(decoder.feed(b"\x03", PASTE_WAIT), [Input::Control('c')]);
    }
}
