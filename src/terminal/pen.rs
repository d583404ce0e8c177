//! Colours and attributes, and the shortest sequence that changes them.

use std::num::NonZeroU8;

use ratatui::style::{Color, Modifier, Style};

const ATTRIBUTES: [(Modifier, u8); 4] =
    [(Modifier::BOLD, 1), (Modifier::DIM, 2), (Modifier::UNDERLINED, 4), (Modifier::REVERSED, 7)];
/// The first parameter of each range of colours. The ranges are laid out alike.
const FOREGROUND: u8 = 30;
const BACKGROUND: u8 = 40;

/// Colours are palette indexes; `None` is the terminal's own. Black is not among them: many backgrounds would hide it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pen {
    pub foreground: Option<NonZeroU8>,
    pub background: Option<NonZeroU8>,
    pub modifier: Modifier,
}

impl Pen {
    pub const PLAIN: Self = Self { foreground: None, background: None, modifier: Modifier::empty() };

    pub fn of(style: Style) -> Self {
        let index = |colour| if let Some(Color::Indexed(index)) = colour { NonZeroU8::new(index) } else { None };
        Self { foreground: index(style.fg), background: index(style.bg), modifier: style.add_modifier }
    }

    /// Whether a space written with it leaves no mark.
    pub fn hides_spaces(self) -> bool {
        self.background.is_none() && !self.modifier.intersects(Modifier::REVERSED | Modifier::UNDERLINED)
    }

    pub fn write_change(self, to: Self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(b"\x1b[");
        let must_reset = !to.modifier.contains(self.modifier)
            || (to.foreground.is_none() && self.foreground.is_some())
            || (to.background.is_none() && self.background.is_some());
        let from = if must_reset { Self::PLAIN } else { self };
        if must_reset && to != Self::PLAIN {
            push_parameter(0, bytes);
        }
        for (attribute, parameter) in ATTRIBUTES {
            if (to.modifier - from.modifier).contains(attribute) {
                push_parameter(parameter, bytes);
            }
        }
        if let Some(index) = to.foreground.filter(|_| to.foreground != from.foreground) {
            push_colour(FOREGROUND, index.get(), bytes);
        }
        if let Some(index) = to.background.filter(|_| to.background != from.background) {
            push_colour(BACKGROUND, index.get(), bytes);
        }
        bytes.pop_if(|last| *last == b';');
        bytes.push(b'm');
    }
}

fn push_colour(range: u8, index: u8, bytes: &mut Vec<u8>) {
    match index {
        0..8 => push_parameter(range + index, bytes),
        8..16 => push_parameter(range + 60 + index - 8, bytes),
        _ => {
            for parameter in [range + 8, 5, index] {
                push_parameter(parameter, bytes);
            }
        }
    }
}

fn push_parameter(parameter: u8, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(itoa::Buffer::new().format(parameter).as_bytes());
    bytes.push(b';');
}
