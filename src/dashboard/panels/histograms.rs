//! The four histograms. Rare events are the subject, so every bin that is not empty shows.

use ratatui::{layout::Rect, style::Style, widgets::Borders};

use super::{
    Context,
    chrome::{flow, short},
};
use crate::{
    analysis::{
        Distribution,
        histograms::{Bins, tick_bins},
        millis, words,
    },
    dashboard::theme::FAINT,
    timestep::{Nanos, Overload},
    trace::OutputBasis,
};

/// Draws the border and the figures under the chart. Returns the area for the bars, with the axis in the row below it.
fn frame(context: &mut Context, titles: &[&str], footers: &[String], figures: &[Vec<String>]) -> Rect {
    let inside = context.framed(Borders::ALL, titles.iter().copied());
    context.label(context.area.bottom() - 1, footers.iter().map(String::as_str));
    let rows = if inside.height >= 6 { 2 } else { 1 };
    let lines = match figures {
        [all] => flow(all, inside.width, rows),
        _ => figures.iter().take(rows.into()).flat_map(|items| flow(items, inside.width, 1)).collect(),
    };
    for (y, line) in (inside.bottom() - rows..).zip(lines) {
        // Names are faint, so that the figures stand apart with a single space between them.
        let mut x = inside.x;
        for word in line.split_inclusive(' ') {
            context.text(x, y, word, if word.trim().parse::<f64>().is_ok() { Style::new() } else { FAINT });
            x += word.len() as u16;
        }
    }
    Rect { height: inside.height - rows - 1, ..inside }
}

fn bars(context: &mut Context, plot: Rect, counts: &[u64], (pitch, thickness): (u16, u16), style: Style) {
    let levels = context.theme().bar_levels();
    let (most, steps) = (counts.iter().copied().max().unwrap_or(0).max(1), levels.len() as u64);
    for (bin, &count) in (0..).zip(counts) {
        let height = (count * steps * u64::from(plot.height)).div_ceil(most);
        for row in 0..height.div_ceil(steps) {
            let symbol = levels[(height - row * steps).min(steps) as usize - 1];
            context.text(
                plot.x + bin * pitch,
                plot.bottom() - 1 - row as u16,
                &symbol.to_string().repeat(thickness.into()),
                style,
            );
        }
    }
}

fn times(context: &mut Context, plot: Rect, distribution: &Distribution, axis: (Nanos, Nanos), style: Style) {
    let bins = Bins::new(distribution, axis, plot.width.into());
    bars(context, plot, &bins.counts, (1, 1), style);
    let (low, high, y) = (millis(axis.0), millis(axis.1), plot.bottom());
    context.text(plot.x, y, &short(low), FAINT);
    if plot.width >= 26 {
        context.text(plot.x + plot.width / 2, y, &short(low.midpoint(high)), FAINT);
    }
    context.text_before(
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

fn explain(context: &mut Context, plot: Rect, reason: &str) {
    let words: Vec<String> = reason.split(' ').map(String::from).collect();
    let lines = flow(&words, plot.width, plot.height + 1);
    for (y, line) in (plot.y + (plot.height + 2 - lines.len() as u16) / 2..).zip(lines) {
        context.text(plot.x + (plot.width - line.len() as u16) / 2, y, &line, FAINT);
    }
}

pub fn ticks(context: &mut Context) {
    let (measures, view) = (&context.dashboard.measures, &context.dashboard.view);
    let tally = &measures.tally;
    let figures = [("p50", 0.5), ("p99", 0.99), ("max", 1.0)]
        .map(|(name, quantile)| format!("{name} {}", tally.ticks_at(quantile)));
    let lane = if view.is_comparing { format!("lane {}, ", view.focus + 1) } else { String::new() };
    let footers = [
        format!("{lane}{} (w)", view.window.name()),
        format!("{lane}{}", view.window.name()),
        format!("lane {}", view.focus + 1),
    ];
    let figures =
        figures.into_iter().chain([format!("frames {}", tally.frames)]).filter(|_| tally.frames > 0).collect();
    let plot = frame(context, &["ticks per frame", "ticks/frame"], &footers, &[figures]);
    let Some(scales) = measures.scales.filter(|_| tally.frames > 0) else {
        return explain(context, plot, "no frames yet");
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
    bars(context, below_counts, &counts, (pitch, pitch - 1), context.theme().drawn());
    for (bin, (label, count)) in (0..).zip(&bins) {
        let centred = |text: &str| plot.x + bin * pitch + (pitch - 1 - text.len() as u16) / 2;
        context.text(centred(label), plot.bottom(), label, FAINT);
        if has_counts && *count > 0 {
            context.text(centred(&count.to_string()), plot.y, &count.to_string(), FAINT);
        }
    }
}

pub fn leftover(context: &mut Context) {
    let measures = &context.dashboard.measures;
    let is_fixed = context.focused().policy.rule.count.is_fixed();
    let figures = if is_fixed { percentiles(&measures.tally.leftover) } else { Vec::new() };
    let plot = frame(context, &["leftover time", "leftover"], &["after the ticks".into()], &[figures]);
    match measures.scales {
        _ if !is_fixed => explain(context, plot, "none: the step is not fixed"),
        Some(scales) if measures.tally.frames > 0 => {
            times(context, plot, &measures.tally.leftover, scales.leftover, context.theme().drawn());
        }
        _ => explain(context, plot, "no frames yet"),
    }
}

pub fn triggers(context: &mut Context) {
    let measures = &context.dashboard.measures;
    let kinds = measures.tally.trigger_kinds.iter().map(|(kind, count)| format!("{} {count}", kind.name()));
    let figures = kinds.chain(percentiles(&measures.tally.triggers)).collect();
    let plot = frame(context, &["policy triggers", "triggers"], &["by time lost".into()], &[figures]);
    let policy = &context.focused().policy;
    let can_fire = policy.lowest_full_speed_fps().is_some() || policy.rule.overload != Overload::Unbounded;
    // The key's stall is 100 ms.
    let fires_on_hitch = policy.lowest_full_speed_fps().is_some_and(|fps| fps >= 10.0);
    match measures.scales.filter(|_| measures.tally.triggers.count() > 0) {
        Some(scales) => times(context, plot, &measures.tally.triggers, scales.lost, context.theme().alert()),
        None if !can_fire => explain(context, plot, "none: this policy has no limit"),
        None if context.dashboard.playback().is_some() => explain(context, plot, "no triggers yet: n finds the next"),
        None if fires_on_hitch => explain(context, plot, "no triggers yet: press h"),
        None => explain(context, plot, "no triggers yet: press h a few times"),
    }
}

pub fn delay(context: &mut Context) {
    let measures = &context.dashboard.measures;
    let tally = &measures.tally;
    let (output, basis) = match context.dashboard.output_basis() {
        OutputBasis::Acknowledgement => ("ack", "to the ack"),
        OutputBasis::WriteTime => ("write", "write time only"),
        OutputBasis::Display => ("display", "to the display"),
        OutputBasis::Unmeasured => ("", "output unknown"),
    };
    let mean = |part: &Distribution| short(part.mean().unwrap_or(0.0) / 1e6);
    let mut parts = vec![format!("age {}", mean(&tally.state_age))];
    let shows_work = context.area.width >= 36 || tally.work.mean().is_some_and(|work| work > 0.0);
    parts.extend(shows_work.then(|| format!("+work {}", mean(&tally.work))));
    parts.extend((!output.is_empty()).then(|| format!("+{output} {}", mean(&tally.output))));
    parts.retain(|_| tally.delay.count() > 0);

    // A short panel has no row for the parts, so they take the border.
    let mut footers = vec![basis.to_owned()];
    if context.area.height < 8 && !parts.is_empty() {
        footers.splice(..0, [parts.join(" "), parts.join("").replace(' ', "")]);
    }
    let plot = frame(context, &["presentation delay", "delay"], &footers, &[percentiles(&tally.delay), parts]);
    match measures.scales.filter(|_| tally.delay.count() > 0) {
        Some(scales) => times(context, plot, &tally.delay, scales.delay, context.theme().drawn()),
        None => explain(context, plot, "no frame has been shown yet"),
    }
}
