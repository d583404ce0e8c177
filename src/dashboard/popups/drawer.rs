//! What the pop-ups share. Each is a drawer as wide as the screen, so that no scraps of panels show beside it.

use ratatui::{layout::Rect, style::Style};

use crate::dashboard::{
    surface::{Surface, clipped},
    theme::{FAINT, STRONG},
};

/// What a pop-up makes of a key.
pub enum Reply<Choice> {
    Stay,
    Close,
    /// It closes, and the key then does its usual work.
    PassOn,
    Chosen(Choice),
}

impl<Choice> Reply<Choice> {
    pub fn map<Other>(self, convert: impl FnOnce(Choice) -> Other) -> Reply<Other> {
        match self {
            Self::Stay => Reply::Stay,
            Self::Close => Reply::Close,
            Self::PassOn => Reply::PassOn,
            Self::Chosen(choice) => Reply::Chosen(convert(choice)),
        }
    }
}

/// Draws the border, and returns the area for text.
pub fn open(surface: &mut Surface, title: &str, footer: &str) -> Rect {
    let inside = surface.framed([title]);
    surface.label(surface.area.bottom() - 1, [footer]);
    Rect { x: inside.x + 1, width: inside.width - 2, ..inside }
}

/// Names with a summary each, scrolled to keep the selected one in view.
pub fn list(surface: &mut Surface, area: Rect, items: &[(String, String)], selected: Option<usize>) {
    let overflows = items.len() > area.height.into();
    let rows = usize::from(area.height.saturating_sub(overflows.into()).max(1));
    let first = selected.map_or(0, |index| (index + 1).saturating_sub(rows));
    let names = items.iter().map(|(name, _)| name.len()).max().unwrap_or(0) + 2;
    let summaries = area.width.saturating_sub(names as u16);
    for (y, (index, (name, summary))) in (area.y..).zip(items.iter().enumerate().skip(first).take(rows)) {
        let is_selected = selected == Some(index);
        let highlighted = |style: Style| if is_selected { style.reversed() } else { style };
        surface.text(area.x, y, &format!("{name:names$}"), highlighted(STRONG));
        let summary = format!("{:1$}", clipped(summary, summaries), usize::from(summaries));
        surface.text(area.x + names as u16, y, &summary, highlighted(Style::new()));
    }
    if overflows {
        let place = format!("{} to {} of {}; up and down show the rest", first + 1, first + rows, items.len());
        surface.text(area.x, area.bottom() - 1, &place, FAINT);
    }
}
