//! The field in which the user types a place. It takes the read-out's rows, and every key.

use ratatui::{layout::Rect, text::Line};
use termina::event::KeyCode;

use super::{
    place,
    sight::{Sight, faint},
};
use crate::{
    dashboard::{
        surface::Surface,
        text_field::TextField,
        theme::{FAINT, STRONG},
    },
    trace::Trace,
};

#[derive(Debug, Default, Hash)]
pub struct GoTo {
    pub field: TextField,
    error: Option<String>,
}

pub enum Outcome {
    Typing,
    Cancelled,
    Chosen(usize),
}

impl GoTo {
    pub fn press(&mut self, key: KeyCode, trace: &Trace) -> Outcome {
        self.error = None;
        match key {
            KeyCode::Escape => return Outcome::Cancelled,
            KeyCode::Enter if self.field.text().is_empty() => return Outcome::Cancelled,
            KeyCode::Enter => match place::parse(self.field.text(), trace) {
                Ok(index) => return Outcome::Chosen(index),
                Err(error) => self.error = Some(error),
            },
            _ => self.field.press(key),
        }
        Outcome::Typing
    }

    pub fn draw(&self, surface: &mut Surface, sight: &Sight) {
        let area = sight.layout.readout;
        surface.rule(
            sight.layout.frame,
            area.y - 1,
            Line::styled("go to", STRONG),
            [faint("enter goes there, esc closes")],
        );
        self.field.draw(surface, Rect { height: 1, ..area });
        let (text, style) =
            self.error.as_deref().map_or((place::EXAMPLES, FAINT), |error| (error, surface.theme.alert()));
        surface.within(area).text(area.x, area.y + 1, text, style);
    }
}
