//! The list of a replay's findings.

use ratatui::{layout::Rect, style::Style};
use termina::event::KeyCode;

use super::drawer::{self, Reply};
use crate::{
    analysis::{findings::Finding, words},
    dashboard::surface::Surface,
};

/// The list scrolls beyond this, which leaves room for the selected finding's text.
const MOST_ROWS: usize = 7;

pub struct FindingList {
    /// Never empty.
    findings: Vec<Finding>,
    pub selected: usize,
}

impl FindingList {
    pub fn new(findings: Vec<Finding>) -> Self {
        Self { findings, selected: 0 }
    }

    pub fn press(&mut self, key: KeyCode) -> Reply<Finding> {
        let count = self.findings.len();
        self.selected = match key {
            KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => (self.selected + 1) % count,
            KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => (self.selected + count - 1) % count,
            KeyCode::PageDown => (self.selected + MOST_ROWS).min(count - 1),
            KeyCode::PageUp => self.selected.saturating_sub(MOST_ROWS),
            KeyCode::Enter => return Reply::Chosen(self.findings[self.selected].clone()),
            KeyCode::Escape | KeyCode::Char('i') => return Reply::Close,
            _ => return Reply::PassOn,
        };
        Reply::Stay
    }

    fn rows(&self) -> u16 {
        self.findings.len().min(MOST_ROWS) as u16
    }

    fn details(&self, screen_width: u16) -> Vec<String> {
        let finding = &self.findings[self.selected];
        let paragraphs = finding.summary.lines().chain([""]).chain(finding.advice.lines()).map(words::printable);
        let text = paragraphs.collect::<Vec<_>>().join("\n");
        textwrap::wrap(&text, usize::from(screen_width - 4)).into_iter().map(Into::into).collect()
    }

    pub fn height(&self, screen_width: u16) -> u16 {
        self.rows() + self.details(screen_width).len() as u16 + 3
    }

    pub fn draw(&self, surface: &mut Surface) {
        let inside = drawer::open(surface, "findings", "enter jumps to its worst frame  esc closes");
        let row = |finding: &Finding| {
            let under = finding.policy.as_ref().map_or(String::new(), |policy| format!(" under {policy}"));
            let frames = words::count(finding.frame_count, "frame");
            (finding.cause.name().to_owned(), format!("{} in {frames}{under}", words::span(finding.impact_ms)))
        };
        let rows: Vec<_> = self.findings.iter().map(row).collect();
        let list = Rect { height: self.rows(), ..inside };
        drawer::list(surface, list, &rows, Some(self.selected));
        for (y, line) in (list.bottom() + 1..inside.bottom()).zip(self.details(surface.area.width)) {
            surface.text(inside.x, y, &line, Style::new());
        }
    }
}
