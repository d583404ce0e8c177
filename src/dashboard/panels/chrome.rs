//! Borders, titles, axes and text that the panels share.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::{Block, Borders, Widget},
};

use super::Context;
use crate::{
    analysis::words,
    dashboard::{Theme, canvas::Canvas, simulation::LaneState, sweep::Sweep, theme::FAINT},
    timestep::{Nanos, Policy, Presentation, SECOND},
};

impl<'a> Context<'a> {
    pub fn theme(&self) -> Theme {
        self.dashboard.theme
    }

    pub fn focused(&self) -> &'a LaneState {
        &self.dashboard.simulation.lanes[self.dashboard.view.focus]
    }

    /// Draws a border with the first of the titles that fits, and returns the area inside.
    pub fn framed<'t>(&mut self, borders: Borders, titles: impl IntoIterator<Item = impl Into<Line<'t>>>) -> Rect {
        let block = Block::new().borders(borders).border_set(self.theme().border()).border_style(FAINT);
        let inside = block.inner(self.area);
        if self.since.is_none() {
            block.render(self.area, self.buffer);
            self.label(self.area.y, titles);
        }
        inside
    }

    /// Sets the first text that fits into a border.
    pub fn label<'t>(&mut self, y: u16, texts: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        let room = self.area.width.saturating_sub(2);
        let Some(mut line) = texts.into_iter().map(Into::into).find(|line| line.width() <= room.into()) else { return };
        if line.width() + 2 <= room.into() {
            line.spans.insert(0, " ".into());
            line.spans.push(" ".into());
        }
        let area = Rect::new(self.area.x + 1, y, line.width() as u16, 1);
        self.buffer.set_style(area, Style::reset());
        line.render(area, self.buffer);
    }

    /// Writes at a place, cut off at the panel's edge.
    pub fn text(&mut self, x: u16, y: u16, text: &str, style: Style) {
        self.buffer.set_stringn(x, y, text, self.area.right().saturating_sub(x).into(), Style::reset().patch(style));
    }

    /// Writes so that the text ends just before `right`.
    pub fn text_before(&mut self, right: u16, y: u16, text: &str, style: Style) {
        self.text(right.saturating_sub(text.len() as u16).max(self.area.x), y, text, style);
    }

    /// Labels a chart's value axis in the columns to its left.
    pub fn value_axis(&mut self, plot: Rect, (low, high): (f64, f64)) {
        let middle = (plot.height >= 7).then_some(plot.height / 2);
        for row in [0, plot.height.saturating_sub(1)].into_iter().chain(middle).filter(|_| !plot.is_empty()) {
            let share = if Some(row) == middle { 0.5 } else { f64::from(u8::from(row == 0)) };
            self.text_before(plot.x - 1, plot.y + row, &short(low + (high - low) * share), FAINT);
        }
    }

    /// Labels a sweep's time axis in the row `y`.
    pub fn time_axis(&mut self, plot: Rect, y: u16, width: Nanos) {
        let (scale, unit) = if width < SECOND { (1e6, "ms") } else { (1e9, "s") };
        let parts = if plot.width >= 60 { 4 } else { 2 };
        for part in 0..parts {
            let time = width as f64 / scale * f64::from(part) / f64::from(parts);
            self.text(plot.x + plot.width * part / parts, y, &short(time), FAINT);
        }
        self.text_before(plot.right(), y, &format!("{} {unit}", short(width as f64 / scale)), FAINT);
    }

    pub fn sweep(&self, plot: Rect, width: Nanos, range: (f64, f64)) -> Sweep {
        Sweep::new(plot, width, range, self.since.map(|since| since.clock), self.dashboard.simulation.clock)
    }

    pub fn paint_sweep(&mut self, sweep: Sweep) {
        sweep.paint(self.buffer, self.dashboard.theme, self.damage);
    }

    pub fn paint_canvas(&mut self, canvas: &Canvas, area: Rect) {
        for position in area.positions() {
            canvas.paint(position.x - area.x, position.y - area.y, &mut self.buffer[position], self.dashboard.theme);
        }
    }

    /// A title followed by the key to the two series, at each length down to the title alone.
    pub fn with_legend(&self, titles: &[&str], policy: &Policy) -> Vec<Line<'static>> {
        let (theme, [dotted, solid]) = (self.theme(), self.theme().legend());
        let (long, brief) = match policy.presentation {
            _ if !policy.rule.count.is_fixed() => ("drawn", "drawn"),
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
}

/// A number for an axis, with no trailing zeros.
pub fn short(value: f64) -> String {
    words::number(value).parse::<f64>().unwrap_or(value).to_string()
}

/// The part of an area to the right of a value axis.
pub fn beside_axis(area: Rect, label_width: u16) -> Rect {
    let width = area.width.saturating_sub(label_width + 1);
    Rect { x: area.right() - width, width, ..area }
}

/// Packs items into at most `rows` lines. An item that does not fit is left out, not cut.
pub fn flow(items: &[String], width: u16, rows: u16) -> Vec<String> {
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
