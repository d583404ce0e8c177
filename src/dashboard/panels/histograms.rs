//! The four histograms. Rare events are the subject, so every bin that is not empty shows.

use std::hash::Hash;

use ratatui::{
    layout::{Constraint::Fill, Layout, Margin, Rect},
    style::Style,
};
use unicode_width::UnicodeWidthStr;

use crate::{
    analysis::{
        Distribution, Tally,
        comparison::lane_name,
        histograms::{Bins, Scales, round_up, tick_bins},
        millis, words,
    },
    dashboard::{
        painter::Painting,
        surface::{LABEL_MARGINS, Surface, short},
        theme::FAINT,
    },
    lanes::Subject,
    timestep::{Nanos, Overload, SECOND},
    trace::OutputBasis,
};

/// The least height: two borders, the figures, the axis, and three rows of bars.
pub const LEAST_HEIGHT: u16 = 7;
/// With two rows of bars, where they would otherwise have to go.
pub const SQUEEZED_HEIGHT: u16 = 6;
/// Their shapes change slowly, and binning is dear.
const PERIOD: Nanos = SECOND;
const QUANTILES: [(&str, f64); 3] = [("p50", 0.5), ("p99", 0.99), ("max", 1.0)];
/// A policy that keeps full speed at this frame rate or lower takes the hitch key's 100 ms without a trigger.
const HITCH_FPS: f64 = 10.0;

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

struct Histogram {
    titles: [&'static str; 3],
    width: u16,
    draw: fn(&mut Surface, &Figures),
}

const HISTOGRAMS: [Histogram; 4] = [
    Histogram { titles: ["ticks per frame", "ticks per frame", "ticks/frame"], width: 19, draw: ticks },
    Histogram { titles: ["leftover time after the ticks", "leftover time", "leftover"], width: 19, draw: leftover },
    Histogram { titles: ["policy triggers, by time lost", "policy triggers", "triggers"], width: 19, draw: triggers },
    Histogram { titles: ["presentation delay", "presentation delay", "delay"], width: 22, draw: delay },
];

/// Draws the four in one frame: at once when `key` changes, and otherwise in turn.
pub fn paint(figures: &Figures, key: impl Hash, area: Rect, painting: &mut Painting) {
    // A first trigger, a wider axis or twice the frames should not wait for a turn.
    let Scales { ticks, lost, delay, .. } = figures.scales;
    let counts = [figures.tally.frames, figures.tally.triggers.count()];
    let key = (key, ticks, lost, delay, counts.map(u64::checked_ilog2));
    let columns = Layout::horizontal(HISTOGRAMS.each_ref().map(|histogram| Fill(histogram.width))).spacing(1);
    let insides: [Rect; 4] = columns.areas(area.inner(Margin::new(1, 1)));
    painting.still(area, (), |surface| frame(surface, insides));
    for (inside, histogram) in insides.into_iter().zip(&HISTOGRAMS) {
        // A wide one can spare a margin.
        let inside = inside.inner(Margin::new((inside.width >= 26).into(), 0));
        painting.every(PERIOD, inside, &key, |surface| (histogram.draw)(surface, figures));
    }
    let bottom = Rect { y: area.bottom() - 1, height: 1, ..area };
    painting.every(PERIOD, bottom, &key, |surface| captions(surface, figures, insides));
}

fn frame(surface: &mut Surface, insides: [Rect; 4]) {
    surface.border();
    let [top_joint, _] = surface.theme.lines().column_joints;
    for (index, (inside, histogram)) in insides.into_iter().zip(&HISTOGRAMS).enumerate() {
        if index > 0 {
            surface.put(inside.x - 1, inside.y - 1, top_joint, FAINT);
            surface.upright(inside.x - 1, inside.top()..inside.bottom());
        }
        surface.within(inside.outer(Margin::new(1, 1))).label(inside.y - 1, histogram.titles);
    }
}

/// The bottom border says whose frames these are, and how far the delay is measured.
fn captions(surface: &mut Surface, figures: &Figures, insides: [Rect; 4]) {
    let row = surface.area;
    let lines = surface.theme.lines();
    let [_, bottom_joint] = lines.column_joints;
    surface.level(row.y, lines.bottom);
    insides[1..].iter().for_each(|inside| surface.put(inside.x - 1, row.y, bottom_joint, FAINT));

    let name = lane_name(figures.subject);
    let lane = figures.lane.map_or(name.clone(), |lane| format!("lane {}, {name}", lane + 1));
    let count = words::count(figures.tally.frames, "frame");
    let whose = [format!("{lane}: {}, {count}", figures.frames), format!("{lane}: {}", figures.frames), name];
    // The delay's caption ends under its histogram, and may reach left as far as the other leaves room.
    let least_left = (whose[1].width() as u16 + LABEL_MARGINS).min(row.width / 2);
    let widths = |caption: String| (caption.width() as u16 + LABEL_MARGINS, caption);
    let delay = delay_captions(figures).into_iter().map(widths).find(|(width, _)| least_left + width <= row.width + 1);
    let (width, caption) = delay.unwrap_or_default();
    let start = (row.right() - width).min(insides[3].x - 1);
    surface.within(Rect { x: start, width, ..row }).label(row.y, [caption]);
    surface.within(Rect { width: start + 1 - row.x, ..row }).label(row.y, whose);
}

/// The mean of each part of the delay where they fit, and else where it ends.
fn delay_captions(figures: &Figures) -> Vec<String> {
    let tally = figures.tally;
    let mean = |part: &Distribution| short(part.mean().unwrap_or(0.0) / 1e6);
    let (output, basis) = match figures.output {
        OutputBasis::Acknowledgement => ("terminal", "delay until the terminal replies"),
        OutputBasis::Display => ("display", "delay until displayed"),
        OutputBasis::WriteTime => return vec!["write time only".into()],
        OutputBasis::Unmeasured => return vec!["display time not measured".into(), "display unknown".into()],
    };
    let mut parts = vec![format!("state age {}", mean(&tally.state_age))];
    parts.extend(tally.work.mean().filter(|&work| work > 0.0).map(|_| format!("ticks {}", mean(&tally.work))));
    parts.push(format!("{output} {}", mean(&tally.output)));
    let sum = parts.join(" + ");
    let sums = [format!("mean delay: {sum} ms"), format!("delay: {sum} ms"), format!("delay: {sum}"), sum];
    sums.into_iter().filter(|_| tally.delay.count() > 0).chain([basis.to_owned()]).collect()
}

/// Writes as many figures as fit in the bottom row, and returns the area for the bars, with the axis in the row below.
fn write_figures(surface: &mut Surface, figures: impl IntoIterator<Item = (&'static str, String)>) -> Rect {
    let area = surface.area;
    let gap = if area.width >= 30 { 2 } else { 1 };
    let mut x = area.x;
    for (name, value) in figures {
        let end = x + (name.len() + 1 + value.len()) as u16;
        if end <= area.right() {
            surface.text(x, area.bottom() - 1, name, FAINT);
            surface.text_before(end, area.bottom() - 1, &value, Style::new());
            x = end + gap;
        }
    }
    Rect { height: area.height - 2, ..area }
}

fn percentiles(distribution: &Distribution) -> impl Iterator<Item = (&'static str, String)> {
    let figure = |(name, quantile)| Some((name, words::number(millis(distribution.quantile(quantile)?))));
    QUANTILES.into_iter().filter_map(figure)
}

fn bars(surface: &mut Surface, plot: Rect, counts: &[u64], pitch: u16, style: Style) {
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    for (bin, &count) in (0..).zip(counts).filter(|&(_, &count)| count > 0) {
        let column = Rect { x: plot.x + bin * pitch, width: (pitch - 1).max(1), ..plot };
        surface.bar(column, count as f64 / most as f64, style);
    }
}

fn times(surface: &mut Surface, plot: Rect, distribution: &Distribution, axis: (Nanos, Nanos), style: Style) {
    let bins = Bins::new(distribution, axis, plot.width.into());
    bars(surface, plot, &bins.counts, 1, style);
    let (low, high) = (millis(axis.0), millis(axis.1));
    let y = plot.bottom();
    surface.text(plot.x, y, &short(low), FAINT);
    if plot.width >= 26 {
        surface.text_around(plot.x + plot.width / 2, y, &short(low.midpoint(high)), FAINT);
    }
    surface.text_before(
        plot.right(),
        y,
        &format!("{}{} ms", short(high), if bins.overflows { "+" } else { "" }),
        FAINT,
    );
}

fn ticks(surface: &mut Surface, figures: &Figures) {
    let tally = figures.tally;
    if tally.frames == 0 {
        return surface.explain(surface.area, "no frames yet");
    }
    let plot = write_figures(surface, QUANTILES.map(|(name, quantile)| (name, tally.ticks_at(quantile).to_string())));
    let fits = |bins: &Vec<(String, u64)>| {
        let pitch = usize::from(plot.width + 1) / bins.len();
        bins.iter().all(|(label, _)| label.len() < pitch)
    };
    let options = (1..=usize::from(plot.width / 2)).rev().map(|slots| tick_bins(tally, figures.scales.ticks, slots));
    let Some(bins) = options.into_iter().find(fits) else { return };
    let pitch = ((plot.width + 1) / bins.len() as u16).min(9);
    let counts: Vec<u64> = bins.iter().map(|(_, frames)| *frames).collect();
    // Where there is room, the top row says how many frames each bar stands for.
    let has_counts = plot.height > 3 && counts.iter().all(|count| count.to_string().len() < pitch.into());
    let below_counts = Rect { y: plot.y + u16::from(has_counts), height: plot.height - u16::from(has_counts), ..plot };
    bars(surface, below_counts, &counts, pitch, surface.theme.drawn());
    for (bin, (label, count)) in (0..).zip(&bins) {
        let centred = |text: &str| plot.x + bin * pitch + (pitch - 1 - text.len() as u16) / 2;
        surface.text(centred(label), plot.bottom(), label, FAINT);
        if has_counts && *count > 0 {
            surface.text(centred(&count.to_string()), plot.y, &count.to_string(), FAINT);
        }
    }
}

fn leftover(surface: &mut Surface, figures: &Figures) {
    let leftover = &figures.tally.leftover;
    let reason = match leftover.range() {
        _ if !figures.subject.policy.rule().count().is_fixed() => "none: the step is not fixed",
        None if figures.tally.frames == 0 => "no frames yet",
        None => "unknown: the ticks follow no accumulator",
        Some(range) => {
            let plot = write_figures(surface, percentiles(leftover));
            let axis = leftover_axis(leftover, range, figures.subject.policy.exact_rate().period());
            return times(surface, plot, leftover, axis, surface.theme.drawn());
        }
    };
    surface.explain(surface.area, reason);
}

/// One step, unless the lane is mostly in debt. A debt after a hitch, or another lane's, would squash it into a bin.
fn leftover_axis(leftover: &Distribution, (least, most): (Nanos, Nanos), step: Nanos) -> (Nanos, Nanos) {
    // A float stage can overshoot by a nanosecond, and quantiles are rounded.
    let slack = step / 100;
    let low = if least < -slack { -round_up(-least as f64) as Nanos } else { 0 };
    let is_mostly_in_debt = leftover.quantile(0.5).is_some_and(|median| median > step + slack);
    (low, if is_mostly_in_debt { round_up(most as f64) as Nanos } else { step })
}

fn triggers(surface: &mut Surface, figures: &Figures) {
    let tally = figures.tally;
    if tally.triggers.count() > 0 {
        let kinds = tally.trigger_kinds.iter().map(|(kind, count)| (kind.name(), count.to_string()));
        let plot = write_figures(surface, kinds.chain(percentiles(&tally.triggers)));
        return times(surface, plot, &tally.triggers, figures.scales.lost, surface.theme.alert());
    }
    let policy = &figures.subject.policy;
    let lowest_fps = policy.lowest_full_speed_fps();
    let reason = match figures.subject.spelling() {
        None => "unknown: no policy fits the ticks",
        Some(_) if figures.subject.is_observed() => "none: no frame has reached a limit",
        Some(_) if lowest_fps.is_none() && policy.rule().overload() == Overload::Unbounded => {
            "none: this policy has no limit"
        }
        Some(_) if !figures.is_live => "none in these frames",
        Some(_) if lowest_fps.is_some_and(|fps| fps >= HITCH_FPS) => "no triggers yet: press h for a hitch",
        Some(_) => "no triggers yet: press h a few times",
    };
    surface.explain(surface.area, reason);
}

fn delay(surface: &mut Surface, figures: &Figures) {
    let tally = figures.tally;
    if tally.delay.count() > 0 {
        let plot = write_figures(surface, percentiles(&tally.delay));
        times(surface, plot, &tally.delay, figures.scales.delay, surface.theme.drawn());
    } else if figures.subject.is_observed() && tally.frames > 0 {
        surface.explain(surface.area, "unknown: record where the game draws a moving object");
    } else {
        surface.explain(surface.area, "no frame has been shown yet");
    }
}
