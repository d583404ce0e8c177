//! Bars, and the scales that they stand on.

use ratatui::{layout::Rect, style::Style};

use super::marks::Fill;
use crate::{
    analysis::millis,
    dashboard::{
        surface::{Surface, short},
        theme::{Glyphs, Theme},
    },
    terminal::Glyph,
    timestep::{MILLISECOND, Nanos, SECOND},
};

/// A scale ends at this many times the usual value. One freeze would otherwise flatten every other stutter.
const HEADROOM: Nanos = 10;
/// It has room for an ordinary hitch however fast the frames are.
const ORDINARY_HITCH: Nanos = 120 * MILLISECOND;
/// Tenths of a power of ten at which a scale may end.
const ROUND_TOPS: [Nanos; 11] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale {
    pub top: Nanos,
    overflows: bool,
}

impl Scale {
    /// A scale on which usual values leave room above them, and which always has room for values up to `ordinary`.
    pub fn covering(values: impl IntoIterator<Item = Nanos>, ordinary: Nanos) -> Self {
        let mut values: Vec<Nanos> = values.into_iter().collect();
        values.sort_unstable();
        let usual = values.get(values.len() / 2).copied().unwrap_or(0);
        let highest = values.last().copied().unwrap_or(0);
        let ceiling = usual.max(ordinary).saturating_mul(HEADROOM).max(ORDINARY_HITCH);
        // Cutting a bar short is worth it only if the others gain much.
        let shown = if highest / 2 > ceiling { ceiling } else { highest };
        let top = round_up(shown.max(usual.saturating_mul(5) / 4));
        Self { top, overflows: highest > top }
    }

    pub fn at_least(self, top: Nanos) -> Self {
        Self { top: self.top.max(round_up(top)), ..self }
    }

    /// One scale for two charts.
    pub fn shared_with(self, other: Self) -> Self {
        self.max(other)
    }

    pub fn label(self) -> String {
        let (number, unit) = if self.top < SECOND { (millis(self.top), "ms") } else { (millis(self.top) / 1e3, "s") };
        format!("{}{} {unit}", short(number), if self.overflows { "+" } else { "" })
    }

    /// The row of a chart in which a value ends, if it is on the scale.
    pub fn row_of(self, value: Nanos, chart: Rect) -> Option<u16> {
        let rows = (value as f64 / self.top as f64 * f64::from(chart.height)).ceil() as u16;
        (1..=chart.height).contains(&rows).then(|| chart.bottom() - rows)
    }
}

pub fn round_up(value: Nanos) -> Nanos {
    let value = value.clamp(MILLISECOND / 10, Nanos::MAX / 100);
    let tenth = 10_i64.pow(value.ilog10() - 1);
    ROUND_TOPS.iter().map(|top| top * tenth).find(|&top| top >= value).unwrap_or(value)
}

/// Draws a bar of stacked parts that fills the width of `area`.
pub fn draw(surface: &mut Surface, area: Rect, scale: Scale, parts: &[(Fill, Nanos)]) {
    let value: Nanos = parts.iter().map(|(_, time)| time).sum();
    let per_row = scale.top as f64 / f64::from(area.height.max(1));
    for row in 0..area.height {
        let Some((mut symbol, mut style)) = cell(surface.theme, parts, row, per_row) else { return };
        if value > scale.top && row + 1 == area.height {
            symbol = surface.theme.marks().overflow;
            style.bg = None;
        }
        surface.grid.fill(Rect { y: area.bottom() - 1 - row, height: 1, ..area }, Glyph::new(symbol, style));
    }
}

/// What a bar shows in one of its rows, if it gets that high. A full cell has room for its two largest parts.
fn cell(theme: Theme, parts: &[(Fill, Nanos)], row: u16, per_row: f64) -> Option<(char, Style)> {
    let levels = theme.bar_levels();
    let steps = |share: f64| (share * levels.len() as f64).round() as usize;
    let mut end = -f64::from(row);
    let shares = parts.iter().enumerate().map(|(position, &(fill, time))| {
        let start = end;
        end += time as f64 / per_row;
        (end.min(1.0) - start.max(0.0), position, fill)
    });
    let mut shares: Vec<_> = shares.filter(|&(share, ..)| share > 0.0).collect();
    shares.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(_, _, largest) = shares.first()?;
    // Nothing above zero is drawn as nothing.
    let filled = steps(end.min(1.0)).max(usize::from(row == 0));
    if filled < levels.len() {
        return Some((levels[filled.checked_sub(1)?], largest.style));
    }
    if let [first, second, ..] = shares[..]
        && theme.has_colour
        && theme.glyphs != Glyphs::Ascii
    {
        let [lower, upper] = if first.1 < second.1 { [first, second] } else { [second, first] };
        if let height @ 1.. = steps(lower.0 / (lower.0 + upper.0)) {
            return Some((levels[height - 1], Style { bg: upper.2.style.fg, ..lower.2.style }));
        }
    }
    Some((theme.solid(largest), largest.style))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_freeze_does_not_flatten_the_other_frames() {
        let label = |millis: &[Nanos]| Scale::covering(millis.iter().map(|it| it * MILLISECOND), 0).label();
        assert_eq!(label(&[16, 16, 16, 17, 81]), "100 ms");
        assert_eq!(label(&[16, 16, 16, 50, 5000]), "200+ ms");
        assert_eq!(label(&[16, 16, 16]), "20 ms");
    }
}
