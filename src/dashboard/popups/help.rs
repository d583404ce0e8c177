//! The help: the keys by group, what the screen shows, and the scenarios. It has pages where they do not fit together.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};
use termina::event::KeyCode;

use super::drawer::{self, Reply};
use crate::dashboard::{
    keys::GroupHelp,
    scenarios::SCENARIOS,
    surface::{Surface, clipped},
    theme::STRONG,
};

/// The least that holds a key and its line of help.
const KEY_COLUMN: u16 = 38;
/// Longer lines are hard to read.
const WIDEST_TEXT: u16 = 110;

/// A word or mark on a screen, and what it means.
pub type Term = (&'static str, &'static str);

const COMMON_TERMS: [Term; 8] = [
    ("tick", "One fixed step of the game's physics. A frame runs none, one or several."),
    ("policy", "The rule that turns a frame's length into ticks, such as clamp:5."),
    ("lane", "One loop on these frames: the game itself, or a policy tried as a what-if."),
    ("assumed", "The trace does not say what the game's policy is, so this one is a guess."),
    ("leftover", "Time that is still in the accumulator after a frame's ticks."),
    ("trigger", "A frame in which the policy's limit fired, and lost or put off time."),
    ("delay", "From the moment that a frame shows until it is on the screen."),
    ("p50 p99", "Half of the frames, and 99 in 100, are at or below this."),
];

pub struct Help {
    groups: Vec<GroupHelp>,
    terms: &'static [Term],
    /// It counts on without end; the number of pages depends on the screen.
    pub page: isize,
}

impl Help {
    pub fn new(groups: Vec<GroupHelp>, terms: &'static [Term]) -> Self {
        Self { groups, terms, page: 0 }
    }

    pub fn press<Never>(&mut self, key: KeyCode) -> Reply<Never> {
        match key {
            KeyCode::Tab | KeyCode::Down | KeyCode::PageDown | KeyCode::Right => self.page += 1,
            KeyCode::BackTab | KeyCode::Up | KeyCode::PageUp | KeyCode::Left => self.page -= 1,
            KeyCode::Escape | KeyCode::Enter | KeyCode::Char('?') => return Reply::Close,
            _ => return Reply::PassOn,
        }
        Reply::Stay
    }

    pub fn draw(&self, surface: &mut Surface) {
        let width = surface.area.width - 4;
        let rows = usize::from(surface.area.height - 2);
        let scenarios = ('1'..).zip(&SCENARIOS).map(|(key, scenario)| (key.to_string(), scenario.name));
        let named = |terms: &'static [Term]| terms.iter().map(|&(term, meaning)| (term.to_owned(), meaning));
        let sections = [
            self.key_lines(width),
            glossary("on this screen", named(self.terms), width),
            glossary("words", named(&COMMON_TERMS), width),
            glossary("scenarios", scenarios, width),
        ];
        let pages = paginate(sections, rows);
        let page = self.page.rem_euclid(pages.len() as isize) as usize;
        let footer = match pages.len() {
            1 => "any key closes this".to_owned(),
            count => format!("page {} of {count}: press tab to turn; any other key closes this", page + 1),
        };
        let inside: Rect = drawer::open(surface, "help", &footer);
        for (y, line) in (inside.y..).zip(&pages[page]) {
            surface.within(inside).line(inside.x, y, line);
        }
    }

    /// The groups in columns. Each goes under the shortest column so far, the longest group first.
    fn key_lines(&self, width: u16) -> Vec<Line<'static>> {
        let count = (width / KEY_COLUMN).clamp(1, self.groups.len() as u16);
        let column_width = (width / count).min(KEY_COLUMN + 8);
        let mut columns: Vec<Vec<Line>> = vec![Vec::new(); count.into()];
        let mut groups: Vec<&GroupHelp> = self.groups.iter().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.lines.len()));
        for group in groups {
            if let Some(column) = columns.iter_mut().min_by_key(|column| column.len()) {
                column.extend(group_lines(group, column_width));
            }
        }
        let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
        let cell = |column: &Vec<Line<'static>>, row: usize| {
            let mut line = column.get(row).cloned().unwrap_or_default();
            line.push_span(" ".repeat(usize::from(column_width).saturating_sub(line.width())));
            line.spans
        };
        (0..rows).map(|row| columns.iter().flat_map(|column| cell(column, row)).collect()).collect()
    }
}

fn heading(title: &str) -> Line<'static> {
    Span::styled(format!(" {title} "), STRONG.reversed()).into()
}

fn group_lines(group: &GroupHelp, width: u16) -> Vec<Line<'static>> {
    let labels = group.lines.iter().map(|line| line.label.len()).max().unwrap_or(0);
    let lines = group.lines.iter().map(|line| {
        let help = clipped(line.help, width - labels as u16 - 2);
        Line::from_iter([Span::styled(format!("{:>labels$} ", line.label), STRONG), help.into()])
    });
    [heading(group.title)].into_iter().chain(lines).collect()
}

fn glossary(title: &str, terms: impl Iterator<Item = (String, &'static str)>, width: u16) -> Vec<Line<'static>> {
    let terms: Vec<_> = terms.collect();
    let names = terms.iter().map(|(term, _)| term.len()).max().unwrap_or(0);
    let mut lines = vec![heading(title)];
    for (mut term, meaning) in terms {
        for part in textwrap::wrap(meaning, usize::from(width.min(WIDEST_TEXT)) - names - 1) {
            let name = Span::styled(format!("{:>names$} ", std::mem::take(&mut term)), STRONG);
            lines.push(Line::from_iter([name, part.into_owned().into()]));
        }
    }
    lines
}

/// A section starts a new page unless all of it fits on the last one.
fn paginate<const N: usize>(sections: [Vec<Line<'static>>; N], rows: usize) -> Vec<Vec<Line<'static>>> {
    let mut pages: Vec<Vec<Line>> = Vec::new();
    for section in sections {
        match pages.last_mut().filter(|page| page.len() + 1 + section.len() <= rows) {
            Some(page) => page.extend([Line::default()].into_iter().chain(section)),
            None => pages.extend(section.chunks(rows).map(<[Line]>::to_vec)),
        }
    }
    pages
}
