//! A row of tick counts for each lane, and the focused lane's delay and animation error.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bars::{self, Scale},
    marks::Marks,
    sight::{Sight, faint},
};
use crate::{
    analysis::{
        comparison::{lane_name, margin_name},
        words,
    },
    dashboard::{
        surface::{Surface, clipped},
        theme::{FAINT, STRONG},
    },
    lanes::{Digest, Origin, Role},
    timestep::{MILLISECOND, Nanos},
    trace::{Column, OutputBasis, Table},
};

/// An error chart that ended lower would make mountains of what nobody can see.
const LEAST_FIGURE_TOP: Nanos = 10 * MILLISECOND;

pub fn draw(surface: &mut Surface, sight: &Sight) {
    let (layout, viewport) = (sight.layout, sight.viewport);
    draw_title(surface, sight);
    let rows = layout.first_lane(sight.focus)..sight.segment().lanes.len();
    for (y, row) in (layout.lanes.top()..layout.lanes.bottom()).zip(rows) {
        let trace = sight.profile.trace();
        let columns =
            sight.profile.lanes().columns(trace, row, viewport.first, viewport.zoom.frames, viewport.columns());
        draw_row(surface, sight, row, y, &columns);
        if row == sight.focus && !layout.delay.is_empty() {
            draw_figures(surface, sight, &columns);
        }
    }
}

fn draw_title(surface: &mut Surface, sight: &Sight) {
    let (layout, lanes) = (sight.layout, &sight.segment().lanes);
    let mut title =
        Line::from(if sight.viewport.zoom.frames > 1 { "most ticks in a frame" } else { "ticks in each frame" });
    if sight.viewport.zoom.pitch == 1 {
        title.push_span(Span::styled(format!("  {} is 1", surface.theme.marks().one_tick), FAINT));
    }
    let (first, shown) = (layout.first_lane(sight.focus), usize::from(layout.lanes.height));
    if shown < lanes.len() {
        title.push_span(Span::styled(
            format!(", lanes {}-{} of {} (tab)", first + 1, first + shown, lanes.len()),
            STRONG,
        ));
    }
    let caveats: &[&str] = match (lanes[0].subject.origin, &lanes[0].subject.role) {
        (_, Role::Observed(_)) if lanes.len() > 1 => {
            &["your game is measured, and each \"if\" is modelled", "\"if\" is modelled"]
        }
        (_, Role::Observed(_)) => &["measured; press a to try another policy", "measured"],
        (Origin::Assumed, _) => {
            &["assumed, as the trace has no usable ticks: --policy names yours", "the policy is assumed", "assumed"]
        }
        _ if sight.is_live => &[],
        _ => &["modelled"],
    };
    let limit = [Span::styled("!", surface.theme.alert()), Span::styled(" limit hit", FAINT)];
    let with_limit =
        |caveat: &&str| [Span::styled(format!("{caveat}  "), FAINT)].into_iter().chain(limit.clone()).collect();
    let notes = caveats
        .iter()
        .map(with_limit)
        .chain(caveats.iter().map(|&it| faint(it)))
        .chain([limit.iter().cloned().collect()]);
    surface.rule(layout.frame, layout.lanes.y - 1, title, notes);
}

fn draw_row(surface: &mut Surface, sight: &Sight, row: usize, y: u16, columns: &[Digest]) {
    let (theme, layout, viewport) = (surface.theme, sight.layout, sight.viewport);
    let subject = &sight.segment().lanes[row].subject;
    let colour = sight.lane_style(theme, row);
    let label = clipped(&words::printable(&margin_name(subject)), layout.lanes.x - layout.frame.x - 3);
    let is_marked = row == sight.focus && sight.segment().lanes.len() > 1;
    surface.text(layout.frame.x + 1, y, if is_marked { ">" } else { " " }, STRONG);
    surface.text(layout.frame.x + 2, y, &label, if is_marked { colour.bold() } else { colour });

    let usual = usual_ticks(columns);
    for (column, digest) in columns.iter().enumerate() {
        let text = tick_count(digest, viewport.zoom.pitch, theme.marks());
        let style = match digest {
            Digest { triggers: 1.., .. } => theme.alert(),
            _ if digest.most_ticks == usual || digest.paused_frames == digest.frames => FAINT,
            _ => colour.bold(),
        };
        let style = if sight.cursor_column() == Some(column) {
            style.remove_modifier(FAINT.add_modifier).reversed()
        } else {
            style
        };
        surface.text(layout.lanes.x + viewport.offset_of(column), y, &text, style);
    }
    if columns.len() < viewport.columns() {
        let row = Rect { y, height: 1, ..layout.lanes };
        surface.text_if_free(row, row.x + viewport.offset_of(columns.len()) + 1, "working", FAINT);
    }
}

/// The commonest count is drawn faint, so that the rest stand out.
fn usual_ticks(columns: &[Digest]) -> u64 {
    let counts = || columns.iter().map(|digest| digest.most_ticks);
    counts().max_by_key(|&count| counts().filter(|&other| other == count).count()).unwrap_or(0)
}

/// A column's text, in `pitch` cells at most.
fn tick_count(digest: &Digest, pitch: u16, marks: &Marks) -> String {
    let room = usize::from(pitch.max(2) - 1);
    let count = match digest.most_ticks.to_string() {
        _ if digest.frames == 0 => "-".into(),
        _ if digest.paused_frames == digest.frames => "p".into(),
        _ if digest.most_ticks == 1 && pitch == 1 => marks.one_tick.into(),
        count if count.len() > room => "+".into(),
        count => count,
    };
    match (digest.triggers, pitch) {
        (0, _) => count,
        (_, 1) => "!".into(),
        _ => count + "!",
    }
}

fn draw_figures(surface: &mut Surface, sight: &Sight, columns: &[Digest]) {
    let until = match sight.profile.trace().basis.output {
        OutputBasis::Unmeasured => "the display's part is not in the trace",
        basis => basis.describe(),
    };
    let about_delay = format!("how old the picture is; {until}");
    let delay = Figure { word: "delay", name: "presentation delay", about: &about_delay, value: Digest::longest_delay };
    let about = "how far motion is out of step with the display";
    let error = Figure { word: "error", name: "animation error", about, value: Digest::largest_error };
    draw_figure(surface, sight, sight.layout.delay, delay, columns);
    draw_figure(surface, sight, sight.layout.error, error, columns);
}

#[derive(Clone, Copy)]
struct Figure<'a> {
    word: &'a str,
    name: &'a str,
    about: &'a str,
    value: fn(&Digest) -> Option<Nanos>,
}

/// Why an observed game has no delay or error in these frames.
fn why_unknown(table: &Table, columns: &[Digest]) -> &'static str {
    if columns.iter().all(|digest| digest.paused_frames == digest.frames) {
        "none: the game is paused, or did not record its ticks"
    } else if table.has(Column::DrawnX) || table.has(Column::DrawnY) {
        "unknown: the object is not seen to move in these frames"
    } else {
        "unknown: the trace does not say where the game drew"
    }
}

fn draw_figure(surface: &mut Surface, sight: &Sight, chart: Rect, figure: Figure, columns: &[Digest]) {
    let Figure { word, name, about, value } = figure;
    let values: Vec<_> = columns.iter().map(value).collect();
    let (frame, subject) = (sight.layout.frame, sight.focused());
    let known = || values.iter().flatten().copied();
    let scale = Scale::covering(known(), sight.profile.usual_frame()).at_least(LEAST_FIGURE_TOP);
    let has_values = known().next().is_some();
    if chart.height > 1 {
        surface.rule(frame, chart.y - 1, format!("{name} of {}", lane_name(subject)), [faint(about)]);
        surface.text_before(chart.x - 1, chart.y, &if has_values { scale.label() } else { String::new() }, FAINT);
    } else {
        surface.text(frame.x + 2, chart.y, word, FAINT);
        let top = scale.label().replace(' ', "");
        surface.text_before(chart.x - 1, chart.y, if has_values { &top } else { "" }, FAINT);
    }
    if !has_values && !values.is_empty() && subject.is_observed() {
        surface.text(chart.x, chart.bottom() - 1, why_unknown(sight.table(), columns), FAINT);
    }
    if known().max() == Some(0) {
        surface.text(chart.x, chart.bottom() - 1, "none in these frames", FAINT);
    }
    let colour = sight.lane_style(surface.theme, sight.focus).remove_modifier(STRONG.add_modifier);
    for (column, value) in values.iter().enumerate() {
        let style = if sight.cursor_column() == Some(column) { Style::new() } else { colour };
        bars::draw(surface, sight.bar_area(chart, column), scale, &[(style.into(), value.unwrap_or(0))]);
    }
}
