//! Colours and glyphs. The background and ordinary text are always the terminal's own.

use ratatui::style::{Color, Style};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Glyphs {
    /// 2x4 dots a cell
    Braille,
    /// Half blocks, which the Linux console has
    Block,
    /// Nothing but ASCII
    Ascii,
}

impl Glyphs {
    /// The best that a terminal of this type is likely to show in this locale.
    pub fn suited_to(term: &str, locale: &str) -> Self {
        let locale = locale.to_lowercase();
        // With no locale at all, as is common over SSH and in containers, the terminal is still likely to be modern.
        let is_unicode = locale.is_empty() || locale.contains("utf-8") || locale.contains("utf8");
        match term {
            _ if !is_unicode || term.starts_with("vt1") || term.starts_with("vt2") => Self::Ascii,
            "linux" | "linux-16color" | "cons25" => Self::Block,
            _ => Self::Braille,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Theme {
    pub glyphs: Glyphs,
    pub has_colour: bool,
}

/// Mid-tones of the 256-colour palette, which read on white and on black, each with its nearest basic colour.
const BLUE: (u8, u8) = (32, 6);
const ORANGE: (u8, u8) = (166, 3);
const RED: (u8, u8) = (161, 1);
const GREEN: (u8, u8) = (28, 2);
/// No red, which is for alarms, and no orange, which is for raw motion.
const LANES: [(u8, u8); 9] = [BLUE, (35, 2), (134, 5), (136, 4), (30, 7), (99, 2), (64, 5), (244, 4), (95, 7)];

/// What borders are drawn with.
pub struct Lines {
    pub level: char,
    pub upright: char,
    /// The left and right ends of three level lines.
    pub top: [char; 2],
    pub divider: [char; 2],
    pub bottom: [char; 2],
    /// Where an upright between two panels meets their top and their bottom.
    pub column_joints: [char; 2],
}

const BOX_LINES: Lines = Lines {
    level: '─',
    upright: '│',
    top: ['┌', '┐'],
    divider: ['├', '┤'],
    bottom: ['└', '┘'],
    column_joints: ['┬', '┴'],
};
const ASCII_LINES: Lines =
    Lines { level: '-', upright: '|', top: ['+'; 2], divider: ['+'; 2], bottom: ['+'; 2], column_joints: ['+'; 2] };

impl Theme {
    pub fn colour(self, (rich, basic): (u8, u8), without: Style) -> Style {
        let index = if self.glyphs == Glyphs::Braille { rich } else { basic };
        if self.has_colour { Style::new().fg(Color::Indexed(index)) } else { without }
    }

    pub fn raw(self) -> Style {
        self.colour(ORANGE, Style::new())
    }

    pub fn drawn(self) -> Style {
        self.colour(BLUE, Style::new().bold())
    }

    pub fn alert(self) -> Style {
        self.colour(RED, Style::new().bold())
    }

    pub fn best(self) -> Style {
        self.colour(GREEN, Style::new()).bold()
    }

    pub fn lane(self, index: usize) -> Style {
        self.colour(LANES[index % LANES.len()], Style::new())
    }

    pub fn lines(self) -> &'static Lines {
        if self.glyphs == Glyphs::Ascii { &ASCII_LINES } else { &BOX_LINES }
    }

    /// Samples of a dotted series and a solid one.
    pub fn legend(self) -> [&'static str; 2] {
        match self.glyphs {
            Glyphs::Braille => ["⠂⠂", "⠶⠶"],
            Glyphs::Block => ["··", "▄▄"],
            Glyphs::Ascii => ["..", "**"],
        }
    }

    /// The top cell of a bar, from just above empty to full.
    pub fn bar_levels(self) -> &'static [char] {
        match self.glyphs {
            Glyphs::Braille => &['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'],
            Glyphs::Block => &['▄', '█'],
            Glyphs::Ascii => &['_', '=', '#'],
        }
    }
}

pub const FAINT: Style = Style::new().dim();
pub const STRONG: Style = Style::new().bold();
