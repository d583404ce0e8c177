//! The axes and legends that charts share.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    dashboard::{
        surface::{Surface, short},
        theme::{FAINT, Theme},
    },
    timestep::{Nanos, Policy, Presentation, SECOND},
};

/// Labels a chart's value axis in the columns to its left.
pub fn value_axis(surface: &mut Surface, plot: Rect, (low, high): (f64, f64)) {
    let middle = (plot.height >= 7).then_some(plot.height / 2);
    for row in [0, plot.height.saturating_sub(1)].into_iter().chain(middle).filter(|_| !plot.is_empty()) {
        let share = if Some(row) == middle { 0.5 } else { f64::from(u8::from(row == 0)) };
        surface.text_before(plot.x - 1, plot.y + row, &short(low + (high - low) * share), FAINT);
    }
}

/// Labels a sweep's time axis in the row `y`.
pub fn time_axis(surface: &mut Surface, plot: Rect, y: u16, width: Nanos) {
    let (scale, unit) = if width < SECOND { (1e6, "ms") } else { (1e9, "s") };
    let parts = if plot.width >= 60 { 4 } else { 2 };
    for part in 0..parts {
        let time = width as f64 / scale * f64::from(part) / f64::from(parts);
        surface.text(plot.x + plot.width * part / parts, y, &short(time), FAINT);
    }
    surface.text_before(plot.right(), y, &format!("{} {unit}", short(width as f64 / scale)), FAINT);
}

/// A title followed by the key to the two series, at each length down to the title alone.
pub fn with_legend(theme: Theme, titles: &[&str], policy: &Policy) -> Vec<Line<'static>> {
    let [dotted, solid] = theme.legend();
    let (long, brief) = match policy.presentation() {
        _ if !policy.rule().count().is_fixed() => ("drawn", "drawn"),
        Presentation::Interpolate => ("interpolated", "interp."),
        Presentation::Extrapolate => ("extrapolated", "extrap."),
        Presentation::Raw => ("drawn raw", "drawn"),
    };
    let line = |title: &str, drawn: &str| {
        let title = if title.is_empty() { String::new() } else { format!("{title} ") };
        let series = [
            Span::styled(format!("{dotted}raw "), theme.raw()),
            Span::styled(format!("{solid}{drawn}"), theme.drawn()),
        ];
        [title.into()].into_iter().chain(series).collect::<Line>()
    };
    let keyed = titles.iter().flat_map(|title| [line(title, long), line(title, brief)]);
    keyed.chain(titles.iter().map(|title| Line::from((*title).to_owned()))).collect()
}

/// The part of an area to the right of a value axis.
pub fn beside_axis(area: Rect, label_width: u16) -> Rect {
    let width = area.width.saturating_sub(label_width + 1);
    Rect { x: area.right() - width, width, ..area }
}
