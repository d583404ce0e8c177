//! The longest frames and the findings, where there is room for them. A click on either goes to its frame.

use ratatui::{
    layout::{Position, Rect},
    style::Style,
    text::Line,
};

use super::{
    place,
    sight::{Sight, faint, numbered_findings},
};
use crate::{
    analysis::{findings, words},
    dashboard::{
        surface::{Surface, clipped},
        theme::{FAINT, STRONG},
    },
    timestep::MILLISECOND,
};

pub fn draw(surface: &mut Surface, sight: &Sight) {
    let (frame, area) = (sight.layout.frame, sight.layout.findings);
    if area.is_empty() {
        return;
    }
    let title = if sight.profile.selection().is_some() { "longest in the selection" } else { "longest frames" };
    surface.rule(frame, area.y - 1, title, [faint(if sight.is_live { "" } else { "press i for more" })]);
    surface.inset(Rect::new(area.x, area.y - 1, 8, 1), &Line::from("findings"));
    surface.upright(area.x - 2, area.top()..area.bottom());
    draw_longest(surface, sight);
    draw_findings(surface, sight);
}

fn longest(sight: &Sight) -> Vec<usize> {
    let frames = sight.profile.selection().unwrap_or(0..sight.table().len());
    sight.profile.ranked(frames, sight.layout.longest.height.into())
}

fn draw_longest(surface: &mut Surface, sight: &Sight) {
    let area = sight.layout.longest;
    for (y, index) in (area.y..).zip(longest(sight)) {
        let style = if index == sight.cursor { STRONG } else { Style::new() };
        let time = place::moment(sight.profile.trace().first_time + sight.table().time(index), MILLISECOND);
        let length_style = if sight.profile.has_stutter(index..index + 1) { surface.theme.alert() } else { style };
        surface.text(area.x - 1, y, if index == sight.cursor { ">" } else { "" }, STRONG);
        surface.text_before(area.x + 8, y, &sight.number(index).to_string(), style);
        surface.text_before(area.right() - 9, y, &time, FAINT);
        surface.text_before(area.right(), y, &words::duration(sight.table().dt(index)), length_style);
    }
}

/// The rows that each finding gets: as many as there are to share.
fn rows_per_finding(sight: &Sight) -> usize {
    (usize::from(sight.layout.findings.height) / numbered_findings(sight.profile).count().max(1)).max(1)
}

fn draw_findings(surface: &mut Surface, sight: &Sight) {
    let area = sight.layout.findings;
    match sight.profile.findings() {
        None if sight.is_live => return surface.explain(area, "findings need a trace: press r to record one"),
        None => return surface.explain(area, "analysing"),
        Some([]) => return surface.explain(area, findings::NONE),
        Some(_) => {}
    }
    let rows = rows_per_finding(sight);
    for (top, (number, _, finding)) in (area.top()..area.bottom()).step_by(rows).zip(numbered_findings(sight.profile)) {
        let name = format!("{}{number} {}", surface.theme.marks().finding, finding.cause.name());
        let options = textwrap::Options::new(area.width.into()).subsequent_indent("   ");
        let summary = format!("{name} {}", words::printable(&finding.summary));
        let advice = format!("   {}", words::printable(&finding.advice));
        let styled = |text, style| textwrap::wrap(text, &options).into_iter().map(move |line| (line, style));
        let lines: Vec<_> = styled(&summary, Style::new()).chain(styled(&advice, FAINT)).collect();
        for (row, (line, style)) in lines.iter().enumerate().take(rows) {
            let is_cut = row + 1 == rows && lines.get(rows).is_some_and(|(_, next)| next == style);
            let line = if is_cut {
                clipped(&format!("{line} {}", lines[rows].0.trim()), area.width)
            } else {
                line.to_string()
            };
            surface.text(area.x, top + row as u16, &line, *style);
        }
        surface.text(area.x, top, &clipped(&name, area.width), surface.theme.finding());
    }
}

/// The frame that the row of a list at a position stands for.
pub fn frame_at(sight: &Sight, position: Position) -> Option<usize> {
    let layout = sight.layout;
    let row = usize::from(position.y.checked_sub(layout.longest.y)?);
    if layout.longest.contains(position) {
        longest(sight).get(row).copied()
    } else {
        let finding = numbered_findings(sight.profile).nth(row / rows_per_finding(sight));
        finding.filter(|_| layout.findings.contains(position)).map(|(_, worst, _)| worst)
    }
}
