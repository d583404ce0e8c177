//! The four histograms. Rare events are the subject, so every bin that is not empty shows.

use std::hash::Hash;

use ratatui::{
    layout::{Constraint::Fill, Layout, Rect},
    style::Style,
    widgets::Borders,
};

use crate::{
    analysis::{
        Distribution, Tally,
        histograms::{Bins, Scales, tick_bins},
        millis, words,
    },
    dashboard::{
        measures::PERIOD,
        model::Model,
        painter::Painting,
        surface::{Surface, short},
        theme::FAINT,
    },
    lanes::Subject,
    timestep::{Nanos, Overload},
    trace::OutputBasis,
};

/// All that the histograms show.
pub struct Figures<'a> {
    pub tally: &'a Tally,
    pub scales: Scales,
    pub subject: &'a Subject,
    pub output: OutputBasis,
    /// Which frames these are, such as "whole run".
    pub frames: &'a str,
    /// The lane's index, where there are several.
    pub lane: Option<usize>,
    pub is_live: bool,
}

impl<'a> Figures<'a> {
    /// The focused lane's, once they have been measured.
    pub fn of(model: &'a Model) -> Option<Self> {
        Some(Self {
            tally: &model.measures.tally,
            scales: model.measures.scales?,
            subject: &model.focused().subject,
            output: model.output_basis(),
            frames: model.view.window.name(),
            lane: (model.simulation.lanes.len() > 1).then(|| model.focus()),
            is_live: model.live().is_some(),
        })
    }
}

/// Draws the four in a row of at least 6 lines: at once when `key` changes, and otherwise in turn, twice a second.
pub fn paint(figures: &Figures, key: impl Hash, area: Rect, painting: &mut Painting) {
    let areas: [Rect; 4] = Layout::horizontal([19, 19, 19, 23].map(Fill)).areas(area);
    for (area, draw) in areas.into_iter().zip([ticks, leftover, triggers, delay]) {
        painting.every(PERIOD, area, &key, |surface| draw(surface, figures));
    }
}

/// Packs items into at most `rows` lines. An item that does not fit is left out, not cut.
fn flow(items: &[String], width: u16, rows: u16) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().filter(|item| item.len() <= width.into()) {
        let has_room = lines.len() < rows.into();
        match lines.last_mut() {
            Some(line) if line.len() + 1 + item.len() <= width.into() => *line = format!("{line} {item}"),
            _ if has_room => lines.push(item.clone()),
            _ => {}
        }
    }
    lines
}

/// Draws the border and the figures under the chart. Returns the area for the bars, with the axis in the row below it.
fn frame(surface: &mut Surface, titles: &[&str], footers: &[String], figures: &[Vec<String>]) -> Rect {
    let inside = surface.framed(Borders::ALL, titles.iter().copied());
    surface.label(surface.area.bottom() - 1, footers.iter().map(String::as_str));
    let rows = if inside.height >= 6 { 2 } else { 1 };
    let lines = match figures {
        [all] => flow(all, inside.width, rows),
        _ => figures.iter().take(rows.into()).flat_map(|items| flow(items, inside.width, 1)).collect(),
    };
    for (y, line) in (inside.bottom() - rows..).zip(lines) {
        // Names are faint, so that the figures stand apart with a single space between them.
        let mut x = inside.x;
        for word in line.split_inclusive(' ') {
            surface.text(x, y, word, if word.trim().parse::<f64>().is_ok() { Style::new() } else { FAINT });
            x += word.len() as u16;
        }
    }
    Rect { height: inside.height - rows - 1, ..inside }
}

fn bars(surface: &mut Surface, plot: Rect, counts: &[u64], (pitch, thickness): (u16, u16), style: Style) {
    let levels = surface.theme.bar_levels();
    let (most, steps) = (counts.iter().copied().max().unwrap_or(0).max(1), levels.len() as u64);
    for (bin, &count) in (0..).zip(counts) {
        let height = (count * steps * u64::from(plot.height)).div_ceil(most);
        for row in 0..height.div_ceil(steps) {
            let symbol = levels[(height - row * steps).min(steps) as usize - 1];
            surface.text(
                plot.x + bin * pitch,
                plot.bottom() - 1 - row as u16,
                &symbol.to_string().repeat(thickness.into()),
                style,
            );
        }
    }
}

fn times(surface: &mut Surface, plot: Rect, distribution: &Distribution, axis: (Nanos, Nanos), style: Style) {
    let bins = Bins::new(distribution, axis, plot.width.into());
    bars(surface, plot, &bins.counts, (1, 1), style);
    let (low, high, y) = (millis(axis.0), millis(axis.1), plot.bottom());
    surface.text(plot.x, y, &short(low), FAINT);
    if plot.width >= 26 {
        surface.text(plot.x + plot.width / 2, y, &short(low.midpoint(high)), FAINT);
    }
    surface.text_before(
        plot.right(),
        y,
        &format!("{}{} ms", short(high), if bins.overflows { "+" } else { "" }),
        FAINT,
    );
}

fn percentiles(distribution: &Distribution) -> Vec<String> {
    let named = [("p50", 0.5), ("p99", 0.99), ("max", 1.0)].into_iter();
    named
        .filter_map(|(name, quantile)| {
            Some(format!("{name} {}", words::number(millis(distribution.quantile(quantile)?))))
        })
        .collect()
}

fn explain(surface: &mut Surface, plot: Rect, reason: &str) {
    let words: Vec<String> = reason.split(' ').map(String::from).collect();
    let lines = flow(&words, plot.width, plot.height + 1);
    for (y, line) in (plot.y + (plot.height + 2 - lines.len() as u16) / 2..).zip(lines) {
        surface.text(plot.x + (plot.width - line.len() as u16) / 2, y, &line, FAINT);
    }
}

fn ticks(surface: &mut Surface, measures: &Figures) {
    let tally = measures.tally;
    let figures = [("p50", 0.5), ("p99", 0.99), ("max", 1.0)]
        .map(|(name, quantile)| format!("{name} {}", tally.ticks_at(quantile)));
    let lane = measures.lane.map_or(String::new(), |lane| format!("lane {}, ", lane + 1));
    let footers = [
        format!("{lane}{} (w)", measures.frames),
        format!("{lane}{}", measures.frames),
        format!("lane {}", measures.lane.unwrap_or(0) + 1),
    ];
    let figures =
        figures.into_iter().chain([format!("frames {}", tally.frames)]).filter(|_| tally.frames > 0).collect();
    let plot = frame(surface, &["ticks per frame", "ticks/frame"], &footers, &[figures]);
    let Some(scales) = Some(measures.scales).filter(|_| tally.frames > 0) else {
        return explain(surface, plot, "no frames yet");
    };

    let fits = |bins: &Vec<(String, u64)>| {
        let pitch = usize::from(plot.width + 1) / bins.len();
        bins.iter().all(|(label, _)| label.len() < pitch)
    };
    let options = (1..=usize::from(plot.width / 2)).rev().map(|slots| tick_bins(tally, scales.ticks, slots));
    let Some(bins) = options.into_iter().find(fits) else { return };
    let pitch = ((plot.width + 1) / bins.len() as u16).min(9);
    let counts: Vec<u64> = bins.iter().map(|(_, frames)| *frames).collect();
    // Where there is room, the top row says how many frames each bar stands for.
    let has_counts = plot.height > 3 && counts.iter().all(|count| count.to_string().len() < pitch.into());
    let below_counts = Rect { y: plot.y + u16::from(has_counts), height: plot.height - u16::from(has_counts), ..plot };
    bars(surface, below_counts, &counts, (pitch, pitch - 1), surface.theme.drawn());
    for (bin, (label, count)) in (0..).zip(&bins) {
        let centred = |text: &str| plot.x + bin * pitch + (pitch - 1 - text.len() as u16) / 2;
        surface.text(centred(label), plot.bottom(), label, FAINT);
        if has_counts && *count > 0 {
            surface.text(centred(&count.to_string()), plot.y, &count.to_string(), FAINT);
        }
    }
}

fn leftover(surface: &mut Surface, measures: &Figures) {
    let is_fixed = measures.subject.policy.rule().count().is_fixed();
    let figures = if is_fixed { percentiles(&measures.tally.leftover) } else { Vec::new() };
    let plot = frame(surface, &["leftover time", "leftover"], &["after the ticks".into()], &[figures]);
    match Some(measures.scales) {
        _ if !is_fixed => explain(surface, plot, "none: the step is not fixed"),
        Some(scales) if measures.tally.frames > 0 => {
            times(surface, plot, &measures.tally.leftover, scales.leftover, surface.theme.drawn());
        }
        _ => explain(surface, plot, "no frames yet"),
    }
}

fn triggers(surface: &mut Surface, measures: &Figures) {
    let kinds = measures.tally.trigger_kinds.iter().map(|(kind, count)| format!("{} {count}", kind.name()));
    let figures = kinds.chain(percentiles(&measures.tally.triggers)).collect();
    let plot = frame(surface, &["policy triggers", "triggers"], &["by time lost".into()], &[figures]);
    let policy = &measures.subject.policy;
    let can_fire = policy.lowest_full_speed_fps().is_some() || policy.rule().overload() != Overload::Unbounded;
    // The key's stall is 100 ms.
    let fires_on_hitch = policy.lowest_full_speed_fps().is_some_and(|fps| fps >= 10.0);
    match Some(measures.scales).filter(|_| measures.tally.triggers.count() > 0) {
        Some(scales) => times(surface, plot, &measures.tally.triggers, scales.lost, surface.theme.alert()),
        None if !can_fire => explain(surface, plot, "none: this policy has no limit"),
        None if !measures.is_live => explain(surface, plot, "no triggers yet: n finds the next"),
        None if fires_on_hitch => explain(surface, plot, "no triggers yet: press h"),
        None => explain(surface, plot, "no triggers yet: press h a few times"),
    }
}

fn delay(surface: &mut Surface, measures: &Figures) {
    let tally = measures.tally;
    let (output, basis) = match measures.output {
        OutputBasis::Acknowledgement => ("ack", "to the ack"),
        OutputBasis::WriteTime => ("write", "write time only"),
        OutputBasis::Display => ("display", "to the display"),
        OutputBasis::Unmeasured => ("", "output unknown"),
    };
    let mean = |part: &Distribution| short(part.mean().unwrap_or(0.0) / 1e6);
    let mut parts = vec![format!("age {}", mean(&tally.state_age))];
    let shows_work = surface.area.width >= 36 || tally.work.mean().is_some_and(|work| work > 0.0);
    parts.extend(shows_work.then(|| format!("+work {}", mean(&tally.work))));
    parts.extend((!output.is_empty()).then(|| format!("+{output} {}", mean(&tally.output))));
    parts.retain(|_| tally.delay.count() > 0);

    // A short panel has no row for the parts, so they take the border.
    let mut footers = vec![basis.to_owned()];
    if surface.area.height < 8 && !parts.is_empty() {
        footers.splice(..0, [parts.join(" "), parts.join("").replace(' ', "")]);
    }
    let plot = frame(surface, &["presentation delay", "delay"], &footers, &[percentiles(&tally.delay), parts]);
    match Some(measures.scales).filter(|_| tally.delay.count() > 0) {
        Some(scales) => times(surface, plot, &tally.delay, scales.delay, surface.theme.drawn()),
        None => explain(surface, plot, "no frame has been shown yet"),
    }
}
