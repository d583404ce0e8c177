//! One line of text that the user edits.

use ratatui::{layout::Rect, style::Style};
use termina::event::KeyCode;

use super::surface::Surface;

/// Far more than any policy needs, so that a stray paste stays small.
const LONGEST: usize = 200;

/// It holds printable ASCII only, so a byte is a column.
#[derive(Debug, Clone, Default, Hash)]
pub struct TextField {
    text: String,
    cursor: usize,
    /// Text that the field came with is selected, so that typing replaces it.
    is_selected: bool,
}

impl TextField {
    pub fn prefilled(text: &str) -> Self {
        Self { text: text.to_owned(), cursor: text.len(), is_selected: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_selected(&self) -> bool {
        self.is_selected
    }

    pub fn set(&mut self, text: String) {
        *self = Self { cursor: text.len(), text, is_selected: false };
    }

    pub fn deselect(&mut self) {
        self.is_selected = false;
    }

    /// Does nothing with a key that is not for editing.
    pub fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(letter @ ' '..='~') if self.text.len() < LONGEST => {
                if self.is_selected {
                    self.set(String::new());
                }
                self.text.insert(self.cursor, letter);
                self.cursor += 1;
            }
            KeyCode::Backspace if self.cursor > 0 => self.delete_back_to(self.cursor - 1),
            KeyCode::Delete if self.cursor < self.text.len() => _ = self.text.remove(self.cursor),
            KeyCode::Left => self.cursor = self.cursor.saturating_sub(1),
            KeyCode::Right => self.cursor = self.text.len().min(self.cursor + 1),
            KeyCode::Home => self.cursor = 0,
            KeyCode::End => self.cursor = self.text.len(),
            _ => return,
        }
        self.is_selected = false;
    }

    /// The shell's editing keys.
    pub fn press_control(&mut self, letter: char) {
        match letter {
            'u' => self.set(String::new()),
            'w' => {
                let is_in_word = |letter: char| letter.is_ascii_alphanumeric();
                let start =
                    self.text[..self.cursor].trim_end_matches(|it| !is_in_word(it)).trim_end_matches(is_in_word);
                self.delete_back_to(start.len());
            }
            'a' => self.press(KeyCode::Home),
            'e' => self.press(KeyCode::End),
            'h' => self.press(KeyCode::Backspace),
            _ => {}
        }
    }

    fn delete_back_to(&mut self, start: usize) {
        self.text.replace_range(start..self.cursor, "");
        self.cursor = start;
        self.is_selected = false;
    }

    /// Draws into one row, scrolled to keep the cursor in view.
    pub fn draw(&self, surface: &mut Surface, row: Rect) {
        let first = (self.cursor + 1).saturating_sub(row.width.max(1).into());
        let shown = &self.text[first..self.text.len().min(first + usize::from(row.width))];
        let style = if self.is_selected { Style::new().reversed() } else { Style::new().bold() };
        surface.text(row.x, row.y, shown, style);
        let under_cursor = self.text.get(self.cursor..=self.cursor).unwrap_or(" ");
        surface.text(row.x + (self.cursor - first) as u16, row.y, under_cursor, Style::new().reversed());
    }
}
