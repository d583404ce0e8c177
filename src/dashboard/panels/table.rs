//! The compare view's figures, with the best of each column marked.

use ratatui::style::Style;

use crate::{
    analysis::{
        LaneSummary,
        comparison::{self, HEADINGS},
    },
    dashboard::{
        surface::Surface,
        theme::{FAINT, STRONG},
        view::View,
    },
};

const NARROW: [u16; 8] = [6, 8, 6, 8, 6, 9, 6, 6];
const UNITS: [&str; 8] = ["", " ms", "", " ms", "", "", " ms", " ms"];
const WIDE_HEADINGS: [&str; 8] =
    ["fps", "longest frame", "speed", "dropped", "largest burst", "triggers", "anim. error", "mean delay"];

pub fn draw(surface: &mut Surface, lanes: &[LaneSummary], view: View) {
    let area = surface.area;
    let is_wide = area.width >= 140;
    let heading = |column: usize| {
        if is_wide { format!("{}{}", WIDE_HEADINGS[column], UNITS[column]) } else { HEADINGS[column].into() }
    };
    let widths: [u16; 8] =
        std::array::from_fn(|column| if is_wide { heading(column).len().max(6) as u16 + 2 } else { NARROW[column] });
    let names = (area.width - widths.iter().sum::<u16>()).min(50);
    let ends = widths.iter().scan(area.x + names, |end, width| {
        *end += width;
        Some(*end - 1)
    });

    let window = view.window.name();
    let title = [format!("{window}; * is best"), format!("{window}; in ms; * best"), window.into()];
    let title = title.iter().skip(usize::from(!is_wide)).find(|title| title.len() <= names.into());
    surface.text(area.x, area.y, title.map_or("", String::as_str), FAINT);
    ends.clone().enumerate().for_each(|(column, end)| surface.text_before(end, area.y, &heading(column), FAINT));

    let rows = lanes.iter().zip(comparison::rows(lanes)).zip(area.y + 1..area.bottom());
    for (index, ((lane, cells), y)) in rows.enumerate() {
        let (pointer, weight) = if index == view.focus { ('>', STRONG) } else { (' ', Style::new()) };
        let name = if is_wide { lane.subject.policy.to_string() } else { lane.subject.policy.short_name() };
        let name: String = format!("{pointer}{} {name}", index + 1).chars().take(names.into()).collect();
        surface.text(area.x, y, &name, surface.theme.lane(index).patch(weight));
        for (cell, end) in cells.iter().zip(ends.clone()) {
            let (mark, style) = match (cell.is_best, cell.is_dire) {
                (true, _) => ("*", surface.theme.best()),
                (_, true) => ("!", surface.theme.alert()),
                _ => (" ", Style::new()),
            };
            surface.text_before(end + 1, y, &format!("{}{mark}", cell.text), style);
        }
    }
}
