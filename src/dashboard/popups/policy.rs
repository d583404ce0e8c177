//! The field in which a policy is typed, with the stages and presets that could complete it.

use ratatui::{layout::Rect, style::Style};
use termina::event::KeyCode;

use super::drawer::{self, Reply};
use crate::{
    dashboard::{
        surface::{Surface, clipped},
        text_field::TextField,
        theme::{FAINT, STRONG},
    },
    timestep::{PRESETS, Policy, STAGES},
};

pub const HEIGHT: u16 = 14;
const PROMPT: &str = "policy: ";
/// What separates the stages, the tick rate and the presentation.
const SEPARATORS: [char; 3] = ['+', '@', '/'];
const RATES: [Completion; 4] = [
    Completion { text: "30", summary: "Ticks a second. Any rate from 1 to 10000 will do." },
    Completion { text: "50", summary: "Ticks a second, as in Unity." },
    Completion { text: "60", summary: "Ticks a second. The default." },
    Completion { text: "120", summary: "Ticks a second." },
];
const PRESENTATIONS: [Completion; 3] = [
    Completion { text: "interpolate", summary: "Draws between the last two states: smooth, but one step late." },
    Completion { text: "raw", summary: "Draws the latest state as it is." },
    Completion { text: "extrapolate", summary: "Draws ahead of the latest state: on time, but wrong at a bounce." },
];

#[derive(Debug, Clone, Copy)]
struct Completion {
    text: &'static str,
    summary: &'static str,
}

/// Where the policy goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Destination {
    NewLane,
    Lane(usize),
}

pub struct PolicyField {
    pub destination: Destination,
    field: TextField,
    /// The focused lane's, which lends its tick rate and presentation to text that leaves them out.
    neighbour: Policy,
    /// While Tab and the arrows go through the completions: the text that they complete, and the one reached.
    browsing: Option<(String, usize)>,
    /// Whether Enter has been pressed on the text as it stands.
    was_refused: bool,
}

impl PolicyField {
    pub fn new(destination: Destination, focused: &Policy) -> Self {
        let field = TextField::prefilled(&focused.short_name());
        Self { destination, field, neighbour: focused.clone(), browsing: None, was_refused: false }
    }

    /// Takes every key.
    pub fn press(&mut self, key: KeyCode) -> Reply<Policy> {
        self.was_refused = false;
        match key {
            KeyCode::Escape => return Reply::Close,
            KeyCode::Enter => match self.policy() {
                Ok(policy) => return Reply::Chosen(policy),
                Err(_) => self.was_refused = true,
            },
            KeyCode::Tab | KeyCode::Down => self.browse(1),
            KeyCode::BackTab | KeyCode::Up => self.browse(-1),
            KeyCode::PageDown => self.browse(10),
            KeyCode::PageUp => self.browse(-10),
            _ => {
                // No policy begins with a separator, so one adds to the text that the field came with.
                if matches!(key, KeyCode::Char(letter) if SEPARATORS.contains(&letter)) {
                    self.field.deselect();
                }
                self.browsing = None;
                self.field.press(key);
            }
        }
        Reply::Stay
    }

    pub fn press_control(&mut self, letter: char) {
        self.browsing = None;
        self.was_refused = false;
        self.field.press_control(letter);
    }

    fn policy(&self) -> Result<Policy, String> {
        let text = self.field.text().trim();
        if text.is_empty() {
            return Err("type a policy, or press Tab to go through the list".into());
        }
        let mut policy = Policy::parse(text, None).map_err(|error| error.to_string())?;
        if policy.preset().is_none() && self.neighbour.preset().is_none() {
            if !text.contains('@') {
                policy = policy.with_rate(self.neighbour.rate());
            }
            if !text.contains('/') {
                policy = policy.with_presentation(self.neighbour.presentation());
            }
        }
        Ok(policy)
    }

    fn typed(&self) -> &str {
        match &self.browsing {
            Some((typed, _)) => typed,
            None if self.field.is_selected() => "",
            None => self.field.text(),
        }
    }

    /// The finished part of what was typed, and what could follow it.
    fn completions(&self) -> (&str, Vec<Completion>) {
        let typed = self.typed();
        let (finished, last) = typed.split_at(typed.rfind(SEPARATORS).map_or(0, |at| at + 1));
        let stages = STAGES.iter().map(|stage| Completion { text: stage.example, summary: stage.summary });
        let presets = PRESETS.iter().map(|preset| Completion { text: preset.name, summary: preset.summary });
        let mut completions: Vec<Completion> = match finished.chars().last() {
            Some('@') => RATES.to_vec(),
            Some('/') => PRESENTATIONS.to_vec(),
            Some(_) => stages.collect(),
            None => stages.chain(presets).collect(),
        };
        let name = last.trim().split(':').next().unwrap_or("").to_ascii_lowercase();
        completions.retain(|completion| completion.text.starts_with(&name));
        (finished, completions)
    }

    fn browse(&mut self, places: isize) {
        let (finished, completions) = self.completions();
        if completions.is_empty() {
            return;
        }
        let before_first = if places > 0 { -1 } else { 0 };
        let from = self.browsing.as_ref().map_or(before_first, |(_, index)| *index as isize);
        let index = (from + places).rem_euclid(completions.len() as isize) as usize;
        let text = format!("{finished}{}", completions[index].text);
        self.browsing = Some((self.typed().to_owned(), index));
        self.field.set(text);
    }

    pub fn key(&self) -> impl std::hash::Hash {
        (&self.field, &self.browsing, self.destination, self.was_refused)
    }

    pub fn draw(&self, surface: &mut Surface) {
        let title = match self.destination {
            Destination::NewLane => "add a lane".to_owned(),
            Destination::Lane(index) => format!("the policy of lane {}", index + 1),
        };
        let inside = drawer::open(surface, &title, "enter applies  tab completes  ctrl-u clears  esc closes");
        surface.text(inside.x, inside.y, PROMPT, STRONG);
        let indent = PROMPT.len() as u16;
        self.field.draw(surface, Rect::new(inside.x + indent, inside.y, inside.width - indent, 1));

        let (_, completions) = self.completions();
        let (remark, style) = match self.policy() {
            Ok(policy) => (format!("reads as {policy}"), FAINT),
            // Half a word is not yet a mistake.
            Err(_) if !self.was_refused && !completions.is_empty() => {
                ("stages joined by +, then @rate and /presentation: mean:4+drop:12@120/raw".to_owned(), FAINT)
            }
            Err(error) => (error, surface.theme.alert()),
        };
        for (y, line) in (inside.y + 1..inside.y + 3).zip(textwrap::wrap(&remark, usize::from(inside.width))) {
            surface.text(inside.x, y, &line, style);
        }

        let selected = self.browsing.as_ref().map(|(_, index)| *index);
        let rows: Vec<_> = completions.iter().map(|it| (it.text.to_owned(), it.summary.to_owned())).collect();
        let list = Rect { y: inside.y + 3, height: inside.height - 5, ..inside };
        drawer::list(surface, list, &rows, selected);
        // The list cuts a long summary short.
        if let Some(index) = selected {
            let lines = textwrap::wrap(completions[index].summary, usize::from(inside.width));
            for (y, line) in (list.bottom()..inside.bottom()).zip(lines) {
                surface.text(inside.x, y, &clipped(&line, inside.width), Style::new());
            }
        }
    }
}
