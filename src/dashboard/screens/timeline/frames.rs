//! The frame bars. A column that covers several frames shows the longest, so zooming out never hides a spike.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bars::{self, Scale},
    marks::Fill,
    place,
    sight::{Sight, evidence, faint, numbered_findings},
    strip::{frames_during, run_letter},
    work,
};
use crate::{
    analysis::{millis, words, work::Phase},
    dashboard::{
        profile::Profile,
        surface::Surface,
        theme::{FAINT, STRONG, Theme},
    },
    timestep::{MILLISECOND, Nanos},
};

/// The frame that a column shows, and whether any that it covers is a stutter.
#[derive(Debug, Clone, Copy)]
struct Shown {
    index: usize,
    has_stutter: bool,
}

pub fn draw(surface: &mut Surface, sight: &Sight) {
    let (layout, viewport) = (sight.layout, sight.viewport);
    let shown_of = |run: &Profile, frames: std::ops::Range<usize>| {
        Some(Shown { index: run.longest_within(frames.clone())?, has_stutter: run.has_stutter(frames) })
    };
    let scale_of = |run: &Profile, columns: &[Shown]| {
        Scale::covering(columns.iter().map(|shown| run.trace().frames.dt(shown.index)), run.usual_frame())
    };
    let own: Vec<Shown> =
        (0..viewport.columns()).map_while(|column| shown_of(sight.profile, viewport.frames_in(column))).collect();
    let mut scale = scale_of(sight.profile, &own);

    if let Some(other) = sight.other_run().filter(|_| !layout.other_bars.is_empty()) {
        let meanwhile = |column| frames_during(&other.trace().frames, sight.times(viewport.frames_in(column)));
        let theirs: Vec<Shown> =
            (0..viewport.columns()).map_while(|column| shown_of(other, meanwhile(column))).collect();
        scale = scale.shared_with(scale_of(other, &theirs));
        let letter = run_letter(1 - sight.run_number());
        let title = with_legend(format!("frame time of {letter} meanwhile"), other, surface.theme);
        surface.rule(layout.frame, layout.other_bars.y - 1, title, [faint("press o to move the cursor there")]);
        draw_bars(surface, sight, other, layout.other_bars, scale, &theirs);
        if theirs.len() < own.len() {
            let end = place::moment(other.trace().first_time + other.trace().frames.duration(), 100 * MILLISECOND);
            let row = Rect { y: layout.other_bars.bottom() - 1, height: 1, ..layout.other_bars };
            let x = row.x + viewport.offset_of(theirs.len()) + 1;
            surface.text_if_free(row, x, &format!("{letter} ended at {end}"), FAINT);
        }
    }
    draw_title(surface, sight);
    draw_step(surface, sight, scale);
    draw_bars(surface, sight, sight.profile, layout.bars, scale, &own);
    draw_lines(surface, sight);
    draw_marks(surface, sight, &own);
}

/// A title, and the colours of the parts that the run's bars are made of.
fn with_legend(title: String, run: &Profile, theme: Theme) -> Line<'static> {
    let mut title = Line::from(title);
    for part in work::measured_in(&run.trace().frames) {
        title.push_span("  ");
        title.push_span(swatch(theme, part));
        title.push_span(Span::styled(format!(" {}", part.name_in(&run.trace().frames)), FAINT));
    }
    title
}

fn draw_title(surface: &mut Surface, sight: &Sight) {
    let whose = if sight.runs.len() > 1 { format!(" of {}", run_letter(sight.run_number())) } else { String::new() };
    let title = with_legend(format!("frame time{whose}"), sight.profile, surface.theme);
    let times = sight.times(sight.viewport.frames());
    let [from, to] = [times.start, times.end]
        .map(|time| place::moment(sight.profile.trace().first_time + time, (times.end - times.start) / 20));
    let range = format!("{} to {to}", if to.ends_with(" s") { from.trim_end_matches(" s") } else { &from });
    let notes = match sight.viewport.zoom.frames {
        1 => vec![range],
        frames => vec![format!("the longest of each {frames}, {range}"), format!("longest of {frames}"), range],
    };
    surface.rule(sight.layout.frame, sight.layout.bars.y - 2, title, notes.into_iter().map(faint));
}

pub fn swatch(theme: Theme, part: Phase) -> Span<'static> {
    let fill = theme.fill(part);
    Span::styled(fill.shade.unwrap_or(theme.marks().swatch).to_string(), fill.style)
}

/// A line at the focused lane's step. A frame above it owes more than one tick.
fn draw_step(surface: &mut Surface, sight: &Sight, scale: Scale) {
    let (chart, subject) = (sight.layout.bars, sight.focused());
    let step = subject.policy.rate().period();
    let is_known = subject.policy.rule().count().is_fixed() && subject.spelling().is_some();
    if let Some(y) = scale.row_of(step, chart).filter(|&y| is_known && y > chart.y) {
        (chart.left()..chart.right()).for_each(|x| surface.put(x, y, surface.theme.marks().step_line, FAINT));
        surface.text_before(chart.x - 1, y, &format!("step {}", words::number(millis(step))), FAINT);
    }
}

fn draw_bars(surface: &mut Surface, sight: &Sight, run: &Profile, chart: Rect, scale: Scale, columns: &[Shown]) {
    let (theme, table) = (surface.theme, &run.trace().frames);
    surface.text_before(chart.x - 1, chart.y, &scale.label(), FAINT);
    for (column, shown) in columns.iter().enumerate() {
        let split = work::split(table, shown.index);
        let mut parts: Vec<(Fill, Nanos)> = split.into_iter().map(|(part, time)| (theme.fill(part), time)).collect();
        if parts.is_empty() {
            let style = match shown.has_stutter {
                true => theme.alert(),
                false if sight.cursor_column() == Some(column) => Style::new(),
                false => theme.frame_bar(),
            };
            parts.push((style.into(), table.dt(shown.index)));
        }
        bars::draw(surface, sight.bar_area(chart, column), scale, &parts);
    }
}

/// The cursor's line, and one wherever the lanes start afresh, in the cells that no bar fills.
fn draw_lines(surface: &mut Surface, sight: &Sight) {
    let (chart, marks, frames) = (sight.layout.bars, surface.theme.marks(), sight.viewport.frames());
    let restarts = sight.profile.lanes().restarts(frames.start, frames.end).map(|frame| (frame, marks.restart_line));
    for (frame, symbol) in [(sight.cursor, marks.cursor_line)].into_iter().chain(restarts) {
        let Some(column) = sight.viewport.column_of(frame) else { continue };
        let x = chart.x + sight.viewport.offset_of(column);
        for y in chart.top()..chart.bottom() {
            if [' ', marks.step_line].contains(&surface.symbol_at(x, y)) {
                surface.text(x, y, symbol, FAINT);
            }
        }
    }
}

/// The row above the bars: the selection, stutters, findings, and the cursor with its frame's time.
fn draw_marks(surface: &mut Surface, sight: &Sight, columns: &[Shown]) {
    let (theme, viewport) = (surface.theme, sight.viewport);
    let row = Rect { y: sight.layout.bars.y - 1, height: 1, ..sight.layout.bars };
    let x_of = |column: usize| row.x + viewport.offset_of(column);
    let mut has_evidence = vec![false; columns.len()];
    evidence(sight.profile)
        .filter_map(|index| viewport.column_of(index))
        .for_each(|column| has_evidence[column] = true);
    for (column, shown) in columns.iter().enumerate() {
        let frames = viewport.frames_in(column);
        if sight.profile.selection().is_some_and(|selected| selected.start < frames.end && frames.start < selected.end)
        {
            surface.text(
                x_of(column),
                row.y,
                &theme.marks().selection.repeat(viewport.zoom.pitch.into()),
                Style::new(),
            );
        }
        if shown.has_stutter {
            surface.text(x_of(column), row.y, theme.marks().stutter, theme.alert());
        } else if has_evidence[column] {
            surface.text(x_of(column), row.y, theme.marks().evidence, theme.finding());
        }
    }
    let findings = numbered_findings(sight.profile).rev();
    for (number, column) in findings.filter_map(|(number, index, _)| Some((number, viewport.column_of(index)?))) {
        if Some(column) != sight.cursor_column() {
            let x = x_of(column).min(row.right() - 2);
            surface.text(x, row.y, &format!("{}{number}", theme.marks().finding), theme.finding());
        }
    }
    if let Some(column) = sight.cursor_column() {
        draw_cursor(surface, sight, row, column);
    }
}

/// The cursor's mark, and beside it its frame's time and the finding whose mark it covers.
fn draw_cursor(surface: &mut Surface, sight: &Sight, row: Rect, column: usize) {
    let (theme, x) = (surface.theme, row.x + sight.viewport.offset_of(column));
    surface.text(x, row.y, theme.marks().cursor, STRONG);
    let mut label = Line::from(Span::styled(words::duration(sight.table().dt(sight.cursor)), STRONG));
    let mut findings = numbered_findings(sight.profile);
    if let Some((number, ..)) = findings.find(|&(_, index, _)| sight.viewport.column_of(index) == Some(column)) {
        label.push_span(Span::styled(format!(" {}{number}", theme.marks().finding), theme.finding()));
    }
    let width = label.width() as u16;
    let sides = [x + 2, x.saturating_sub(width + 1)];
    if let Some(x) = sides.into_iter().find(|&x| surface.is_free(row, x, width)) {
        surface.line(x, row.y, &label);
    }
}
