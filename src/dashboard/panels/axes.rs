//! The axes and legends that charts share.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::naming::drawn_name;
use crate::{
    dashboard::{
        surface::{Surface, short},
        sweep::{TimeAxis, ValueAxis},
        theme::{FAINT, Theme},
    },
    lanes::Subject,
    timestep::SECOND,
};

/// The columns to the left of a chart: a label and a space.
pub const GUTTER: u16 = 6;

/// Labels the top and bottom rows of a chart, and the middle one if there is one.
pub fn value_labels(surface: &mut Surface, plot: Rect, axis: ValueAxis) {
    let mut label = |row: u16, value: f64| surface.text_before(plot.x - 1, row, &number(value, axis.span()), FAINT);
    label(plot.bottom() - 1, axis.low);
    label(plot.y, axis.high);
    if plot.height >= 7 && plot.height % 2 == 1 {
        label(plot.y + plot.height / 2, axis.low.midpoint(axis.high));
    }
}

/// A value on an axis that covers `span`, in as few digits as tell it from the other end. Games use any unit.
pub fn number(value: f64, span: f64) -> String {
    let decimals = (1.0 - span.log10().floor()).clamp(0.0, 9.0) as usize;
    let rounded = format!("{value:.decimals$}").parse::<f64>().unwrap_or(value) + 0.0;
    let plain = rounded.to_string();
    match value.abs() {
        _ if plain.len() < GUTTER.into() => plain,
        1.0..1e4 => format!("{value:.0}"),
        1e4..1e6 => format!("{:.0}k", value / 1e3),
        _ => format!("{value:.0e}"),
    }
}

/// Labels the time along the row `y`, which is a border.
pub fn time_labels(surface: &mut Surface, plot: Rect, y: u16, axis: TimeAxis) {
    let (per_unit, unit) = if axis.width < SECOND { (1e6, "ms") } else { (1e9, "s") };
    let width = axis.width as f64 / per_unit;
    let (start, last) = match axis.ends_at {
        Some(_) => (-width, " now ".to_owned()),
        None => (0.0, format!(" {} {unit} ", short(width))),
    };
    let first = if axis.ends_at.is_some() { format!(" {} {unit} ", short(start)) } else { " 0 ".to_owned() };
    surface.text(plot.x - 1, y, &first, FAINT);
    let parts = if plot.width >= 60 { 4 } else { 2 };
    for part in 1..parts {
        let time = start + width * f64::from(part) / f64::from(parts);
        surface.text_around(plot.x + plot.width * part / parts, y, &format!(" {} ", short(time)), FAINT);
    }
    surface.text_before(plot.right(), y, &last, FAINT);
}

/// Each title followed by the key to the two series, at each length down to the title alone.
pub fn with_legend(theme: Theme, titles: &[&str], raw_names: [&str; 2], subject: &Subject) -> Vec<Line<'static>> {
    let [dotted, solid] = theme.legend();
    let line = |title: &str, raw: &str, drawn: &str| {
        Line::from_iter([
            format!("{title} ").into(),
            Span::styled(format!("{dotted}{raw} "), theme.raw()),
            Span::styled(format!("{solid}{drawn}"), theme.drawn()),
        ])
    };
    let [full, brief] = drawn_name(subject);
    let with_raw = |raw| titles.iter().flat_map(move |title| [full, brief].map(|drawn| line(title, raw, drawn)));
    let keyed = raw_names.into_iter().flat_map(with_raw);
    keyed.chain(titles.iter().map(|title| Line::from((*title).to_owned()))).collect()
}
