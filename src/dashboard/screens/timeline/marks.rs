//! The timeline's own glyphs and colours.

use ratatui::style::Style;

use crate::{
    analysis::work::Phase,
    dashboard::theme::{FAINT, Glyphs, Theme},
};

pub struct Marks {
    pub cursor: &'static str,
    pub cursor_line: &'static str,
    /// Under the strip: the frames in view, and the cursor among them.
    pub view: &'static str,
    pub cursor_in_view: &'static str,
    pub selection: &'static str,
    pub stutter: &'static str,
    /// A finding's worst frame, and its others.
    pub finding: &'static str,
    pub evidence: &'static str,
    /// A single tick, where a row of ones would hide the other counts.
    pub one_tick: &'static str,
    pub swatch: char,
    pub step_line: char,
    pub restart_line: &'static str,
    /// Tops a bar that is higher than the scale.
    pub overflow: char,
}

const UNICODE: Marks = Marks {
    cursor: "▼",
    cursor_line: "│",
    view: "━",
    cursor_in_view: "▲",
    selection: "═",
    stutter: "•",
    finding: "◆",
    evidence: "◇",
    one_tick: "·",
    swatch: '■',
    step_line: '┄',
    restart_line: "┊",
    overflow: '▲',
};

/// What the Linux console's font has.
const CONSOLE: Marks =
    Marks { view: "─", finding: "♦", evidence: "°", step_line: '·', restart_line: ":", ..UNICODE };

const ASCII: Marks = Marks {
    cursor: "v",
    cursor_line: "|",
    view: "-",
    cursor_in_view: "^",
    selection: "=",
    stutter: "*",
    finding: "#",
    evidence: "o",
    one_tick: ".",
    swatch: '#',
    step_line: '.',
    restart_line: ":",
    overflow: '^',
};

/// Each a mid-tone of the 256-colour palette, and its nearest basic colour.
const FRAME: (u8, u8) = (66, 6);
const FINDING: (u8, u8) = (172, 3);
const TICKS: (u8, u8) = (35, 2);
const UPDATE: (u8, u8) = (134, 5);
const DRAW: (u8, u8) = (178, 3);
const WAITING: (u8, u8) = (243, 7);

/// How a bar, or a part of one, is filled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fill {
    pub style: Style,
    /// Takes the place of a full block where there is no colour to tell parts apart.
    pub shade: Option<char>,
}

impl From<Style> for Fill {
    fn from(style: Style) -> Self {
        Self { style, shade: None }
    }
}

impl Theme {
    pub(super) fn marks(self) -> &'static Marks {
        match self.glyphs {
            Glyphs::Braille => &UNICODE,
            Glyphs::Block => &CONSOLE,
            Glyphs::Ascii => &ASCII,
        }
    }

    pub(super) fn frame_bar(self) -> Style {
        self.colour(FRAME, FAINT)
    }

    pub(super) fn finding(self) -> Style {
        self.colour(FINDING, Style::new()).bold()
    }

    pub(super) fn fill(self, part: Phase) -> Fill {
        let (colour, shade, ascii) = match part {
            Phase::Ticks => (TICKS, '█', '#'),
            Phase::Update => (UPDATE, '▓', 'u'),
            Phase::Draw => (DRAW, '▒', 'd'),
            Phase::Waiting => (WAITING, '░', ':'),
        };
        let shade = if self.glyphs == Glyphs::Ascii { ascii } else { shade };
        Fill { style: self.colour(colour, Style::new()), shade: (!self.has_colour).then_some(shade) }
    }

    /// A whole cell of a fill.
    pub(super) fn solid(self, fill: Fill) -> char {
        let levels = self.bar_levels();
        fill.shade.unwrap_or(levels[levels.len() - 1])
    }
}
