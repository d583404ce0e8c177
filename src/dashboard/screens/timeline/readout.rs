//! The frame at the cursor, in words: first what was measured, then what each lane made of it.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    frames::swatch,
    place,
    sight::{Sight, faint, numbered_findings},
    work,
};
use crate::{
    analysis::{comparison::lane_name, millis, words},
    dashboard::{
        surface::{Surface, clipped},
        theme::{FAINT, STRONG, Theme},
    },
    lanes::{Checkpoints, Digest, LaneFrame},
    timestep::{MILLISECOND, Nanos, TriggerKind},
    trace::{Column, OutputBasis},
};

/// The frames on each side that a frame is compared with.
const NEIGHBOURS: usize = 15;
/// Less than this is rounding or smoothing, and not worth a word.
const NOTABLE_LOSS: Nanos = MILLISECOND / 10;

/// A clause of a line. Those that do not fit are left out whole.
type Clause = Vec<Span<'static>>;

fn clause(text: String) -> Clause {
    vec![text.into()]
}

fn draw_title(surface: &mut Surface, sight: &Sight) {
    let (table, cursor) = (sight.table(), sight.cursor);
    let time = place::moment(sight.profile.trace().first_time + table.time(cursor), MILLISECOND);
    let title = format!("frame {} at {time} took {}", sight.number(cursor), words::duration(table.dt(cursor)));

    let stutters = sight.profile.stutters();
    let stutter =
        stutters.binary_search(&cursor).ok().map(|rank| format!("slow frame {} of {}", rank + 1, stutters.len()));
    let is_longest = sight.profile.longest_within(0..table.len()) == Some(cursor);
    let alert = |text: String| Line::styled(text, surface.theme.alert());
    let notes = match stutter {
        Some(stutter) if is_longest => vec![alert(format!("the longest; {stutter}")), alert(stutter)],
        Some(stutter) => vec![alert(stutter)],
        None if is_longest => vec![faint("the longest")],
        None => Vec::new(),
    };
    surface.rule(sight.layout.frame, sight.layout.readout.y - 1, Line::styled(title, STRONG), notes);
}

pub fn draw(surface: &mut Surface, sight: &Sight) {
    draw_title(surface, sight);
    let (area, theme) = (sight.layout.readout, surface.theme);
    let lanes: Vec<&Checkpoints> = sight.profile.lanes().at(sight.cursor).collect();
    let mut text = vec![measured(sight, theme)];
    let rows_for_lanes = usize::from(area.height) - 1;
    if lanes.len() <= rows_for_lanes {
        text.extend(lanes.iter().enumerate().map(|(row, lane)| lane_clauses(sight, theme, row, lane)));
    } else {
        // The focused lane has a line to itself if another is left for the rest.
        text.push(lane_clauses(sight, theme, sight.focus, lanes[sight.focus]));
        let others = lanes.iter().enumerate().filter(|&(row, _)| row != sight.focus);
        let briefly: Vec<Clause> =
            others.map(|(row, lane)| lane_clauses(sight, theme, row, lane).swap_remove(0)).collect();
        text.extend(briefly.chunks(briefly.len().div_ceil((rows_for_lanes - 1).max(1))).map(<[Clause]>::to_vec));
    }
    text.extend(finding_here(sight, theme, area.width));
    for (y, clauses) in (area.top()..area.bottom()).zip(text) {
        write_clauses(surface, Rect { y, height: 1, ..area }, clauses);
    }
}

fn write_clauses(surface: &mut Surface, row: Rect, clauses: Vec<Clause>) {
    let mut line = Line::default();
    for clause in clauses {
        let width: usize = clause.iter().map(Span::width).sum();
        if line.spans.is_empty() {
            line.spans = clause;
        } else if line.width() + 2 + width <= row.width.into() {
            line.push_span(Span::styled("; ", FAINT));
            line.spans.extend(clause);
        }
    }
    surface.within(row).line(row.x, row.y, &line);
}

fn measured(sight: &Sight, theme: Theme) -> Vec<Clause> {
    let (trace, table, cursor) = (sight.profile.trace(), sight.table(), sight.cursor);
    let mut clauses = Vec::new();
    if let Some(blame) = work::blame(table, cursor) {
        clauses.push(vec!["blame: ".into(), Span::styled(clipped(&words::printable(blame), 60), theme.finding())]);
    }
    let split = work::split(table, cursor);
    if !split.is_empty() {
        let spans = split.into_iter().flat_map(|(part, time)| {
            let number = words::number(millis(time));
            [" ".into(), swatch(theme, part), format!("{} {number}", part.name_in(table)).into()]
        });
        clauses.push(spans.skip(1).chain([" ms".into()]).collect());
    }
    let around = cursor.saturating_sub(NEIGHBOURS)..table.len().min(cursor + NEIGHBOURS + 1);
    let mut lengths: Vec<Nanos> = around.filter(|&index| index != cursor).map(|index| table.dt(index)).collect();
    lengths.sort_unstable();
    clauses.extend(
        lengths
            .get(lengths.len() / 2)
            .map(|&usual| clause(format!("frames around it take {}", words::duration(usual)))),
    );
    let output = match (trace.basis.output, trace.output(cursor).map(words::duration)) {
        (OutputBasis::Display, Some(time)) => Some(format!("shown {time} after it began")),
        (OutputBasis::Display, None) => Some("never shown".into()),
        (OutputBasis::Acknowledgement, Some(time)) => Some(format!("acknowledged after {time}")),
        (OutputBasis::WriteTime, Some(time)) => Some(format!("written after {time}")),
        _ => None,
    };
    clauses.extend(output.map(clause));
    for (name, column) in [("CPU", Column::CpuBusy), ("GPU", Column::GpuBusy)] {
        clauses
            .extend(table.whole(column, cursor).map(|time| clause(format!("{name} busy {}", words::duration(time)))));
    }
    clauses
}

/// Never empty: the first clause names the lane and gives its ticks and the time lost.
fn lane_clauses(sight: &Sight, theme: Theme, row: usize, lane: &Checkpoints) -> Vec<Clause> {
    let subject = &lane.spec().subject;
    let name = Span::styled(words::printable(&lane_name(subject)), sight.lane_style(theme, row).patch(STRONG));
    if !lane.reaches(sight.cursor..sight.cursor + 1) {
        return vec![vec![name, Span::styled(" working", FAINT)]];
    }
    if subject.is_observed() && sight.table().get(Column::Ticks, sight.cursor).is_none() {
        return vec![vec![name, " did not record its ticks".into()]];
    }
    let mut digest = Digest::default();
    let frames = lane.frames(sight.profile.trace(), sight.cursor..sight.cursor + 1);
    let last = frames.inspect(|frame| digest.add(frame)).last();
    let tense = if subject.is_observed() || sight.is_live { Tense::Past } else { Tense::Conditional };
    let style = if digest.triggers > 0 { STRONG } else { Style::new() };
    // The ticks in the bar are the ones before these, which answer it.
    let then = if subject.is_observed() && sight.table().has(Column::TickWork) { " then" } else { "" };
    let mut clauses = vec![vec![name, Span::styled(format!("{then} {}", what_it_did(&digest, last, tense)), style)]];

    let own_length = last.map(|frame| frame.dt).filter(|&dt| dt != sight.table().dt(sight.cursor));
    let figures = [
        ("its own frame", own_length),
        ("delay", digest.longest_delay()),
        ("error", digest.largest_error()),
        ("leftover", last.and_then(|frame| frame.leftover)),
    ];
    let known = figures.into_iter().filter_map(|(name, time)| Some((name, words::duration(time?))));
    clauses.extend(known.map(|(name, time)| vec![Span::styled(format!("{name} "), FAINT), time.into()]));
    clauses
}

/// What happened, or what a model says would.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Tense {
    Past,
    Conditional,
}

fn what_it_did(digest: &Digest, last: Option<LaneFrame>, tense: Tense) -> String {
    let verb = |past: &'static str, conditional: &'static str| if tense == Tense::Past { past } else { conditional };
    let Some(last) = last else {
        return format!("{} with an earlier frame", verb("was still busy", "would still be busy"));
    };
    if digest.paused_frames == digest.frames {
        return format!("{} paused", verb("was", "would be"));
    }
    let mut text = format!("{} {}", verb("ran", "would run"), words::count(digest.ticks, "tick"));
    if digest.frames > 1 {
        text = format!("{text} in {} frames", digest.frames);
    }
    let deferred = last.trigger.filter(|trigger| matches!(trigger.kind, TriggerKind::Carry | TriggerKind::Budget));
    match (digest.dropped, deferred) {
        (NOTABLE_LOSS.., _) => format!("{text} and {} {}", verb("lost", "lose"), words::duration(digest.dropped)),
        (_, Some(trigger)) => format!("{text} and put off {}", words::duration(trigger.amount)),
        (dropped, None) if dropped <= -NOTABLE_LOSS => {
            format!("{text} and {} {}", verb("gained", "gain"), words::duration(-dropped))
        }
        _ => text,
    }
}

fn finding_here(sight: &Sight, theme: Theme, width: u16) -> Option<Vec<Clause>> {
    let number = sight.number(sight.cursor);
    let findings = || numbered_findings(sight.profile);
    let worst_here = findings().find(|&(_, worst, _)| worst == sight.cursor);
    let (rank, _, finding) =
        worst_here.or_else(|| findings().find(|(_, _, finding)| finding.frames.contains(&number)))?;
    let name = format!("{}{rank} {}", theme.marks().finding, finding.cause.name());
    let summary = clipped(&words::printable(&finding.summary), width.saturating_sub(name.chars().count() as u16 + 1));
    Some(vec![vec![Span::styled(name, theme.finding()), format!(" {summary}").into()]])
}
