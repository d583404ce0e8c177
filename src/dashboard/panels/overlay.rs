//! What opens over the panels: the help, the list of policies, and the findings.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint::Length, Rect},
    style::Style,
    widgets::{Borders, Clear, Widget},
};

use super::Context;
use crate::{
    analysis::{findings::Finding, words},
    dashboard::{
        Dashboard,
        keys::BINDINGS,
        scenarios::choices,
        state::Overlay,
        theme::{FAINT, STRONG},
    },
};

const WIDEST: u16 = 112;

/// Returns the area that it covers, if one is open.
pub fn draw(dashboard: &Dashboard, buffer: &mut Buffer) -> Option<Rect> {
    let overlay = dashboard.view.overlay.as_ref()?;
    let context = &mut Context { dashboard, area: buffer.area, buffer, since: None, damage: &mut Vec::new() };
    match overlay {
        Overlay::Help => help(context),
        Overlay::Policies { selected, adds } => policies(context, *selected, *adds),
        Overlay::Findings { selected, findings } => self::findings(context, *selected, findings),
    }
    Some(context.area)
}

/// Narrows the context to a box in the middle of the screen, and returns its inside.
fn open(context: &mut Context, (width, rows): (u16, usize), title: &str, footer: &str) -> Rect {
    context.area = context.area.centered(Length(width), Length(rows as u16 + 2));
    Clear.render(context.area, context.buffer);
    let inside = context.framed(Borders::ALL, [title]);
    context.label(context.area.bottom() - 1, [footer]);
    Rect { x: inside.x + 1, width: inside.width - 2, ..inside }
}

fn clipped(text: &str, width: u16) -> String {
    if text.len() <= width.into() {
        text.to_owned()
    } else {
        format!("{:.1$}...", text, usize::from(width).saturating_sub(3))
    }
}

fn help(context: &mut Context) {
    let is_live = context.dashboard.controls().is_some();
    let bindings: Vec<_> = BINDINGS.iter().filter(|binding| binding.applies(is_live)).collect();
    let rows = bindings.len().div_ceil(2);
    let inside = open(context, (80, rows + 2), "keys", "any key closes this");
    for (column, bindings) in (0..).zip(bindings.chunks(rows)) {
        let (x, width) = (inside.x + column * (inside.width / 2 - 2), inside.width / 2 + column * 4 - 2);
        let labels = bindings.iter().map(|binding| binding.label.len()).max().unwrap_or(0) as u16;
        for (y, binding) in (inside.y..).zip(bindings) {
            context.text_before(x + labels, y, binding.label, STRONG);
            context.text(x + labels + 1, y, &clipped(binding.help, width - labels - 1), Style::new());
        }
    }
    let note = clipped("A change of policy, tick rate, lanes or scene restarts every lane.", inside.width);
    context.text(inside.x, inside.bottom() - 1, &note, FAINT);
}

/// A list that scrolls to keep the selection in view, above the details of what is selected.
fn list(context: &mut Context, inside: Rect, items: &[(String, String)], selected: usize, details: &[String]) {
    let rows = usize::from(inside.height).saturating_sub(details.len() + 1).max(1);
    let first = (selected + 1).saturating_sub(rows);
    let names = items.iter().map(|(name, _)| name.len()).max().unwrap_or(0) + 2;
    for (y, (index, (name, summary))) in (inside.y..).zip(items.iter().enumerate().skip(first).take(rows)) {
        let (line, width) = (clipped(&format!("{name:names$}{summary}"), inside.width), usize::from(inside.width));
        context.text(
            inside.x,
            y,
            &format!("{line:width$}"),
            if index == selected { Style::new().reversed() } else { Style::new() },
        );
    }
    for (y, line) in (inside.y + rows as u16 + 1..inside.bottom()).zip(details) {
        context.text(inside.x, y, line, Style::new());
    }
}

fn wrapped(context: &Context, text: &str) -> Vec<String> {
    textwrap::wrap(text, usize::from(context.area.width.min(WIDEST) - 4)).into_iter().map(Into::into).collect()
}

fn policies(context: &mut Context, selected: usize, adds: bool) {
    let items: Vec<_> = choices().into_iter().map(|(name, summary)| (name.to_owned(), summary.to_owned())).collect();
    let mut details = wrapped(context, &items[selected].1);
    details.resize(2, String::new());
    let title = if adds { "add a lane".into() } else { format!("policy of lane {}", context.dashboard.view.focus + 1) };
    let footer = format!("{} of {}: up, down, enter; esc closes", selected + 1, items.len());
    let inside = open(context, (WIDEST, items.len() + 3), &title, &footer);
    list(context, inside, &items, selected, &details);
}

fn findings(context: &mut Context, selected: usize, findings: &[Finding]) {
    let item = |finding: &Finding| {
        let under = finding.policy.as_ref().map_or(String::new(), |policy| format!(" under {policy}"));
        let summary =
            format!("{} in {}{under}", words::span(finding.impact_ms), words::count(finding.frame_count, "frame"));
        (finding.cause.name().to_owned(), summary)
    };
    let items: Vec<_> = findings.iter().map(item).collect();
    let details = wrapped(context, &format!("{}\n\n{}", findings[selected].summary, findings[selected].advice));
    let inside = open(
        context,
        (WIDEST, items.len() + details.len() + 1),
        "findings",
        "enter jumps to its worst frame; esc closes",
    );
    list(context, inside, &items, selected, &details);
}
