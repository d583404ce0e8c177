//! The compare view's figures, with the leads that matter marked.

use ratatui::{style::Style, text::Span};
use unicode_width::UnicodeWidthStr;

use crate::{
    analysis::{
        comparison::{Cell, Heading, headings},
        words,
    },
    dashboard::{
        surface::{Surface, clipped},
        theme::{FAINT, STRONG},
    },
};

/// From this width on, the headings are spelt out.
const WIDE: u16 = 130;
/// The columns that go, in this order, when the names need their room.
const EXPENDABLE: [&str; 3] = ["triggers", "burst", "longest"];
const WIDEST_FIGURE: usize = 4;
const LONGEST_NAME: u16 = 30;
/// The key to the marks, which stands above the names.
const LEGEND_WIDTH: u16 = "* best  ! harmful".len() as u16;

pub struct Row<'a> {
    pub name: String,
    pub style: Style,
    pub is_focused: bool,
    /// None until there are enough frames for figures.
    pub cells: Option<&'a [Cell; 8]>,
}

struct Column {
    index: usize,
    heading: &'static str,
    /// With a space before it, and the mark after.
    width: u16,
}

fn columns(width: u16, names: u16) -> Vec<Column> {
    let headings = headings();
    let spelt = |heading: Heading| if width >= WIDE { heading.long } else { heading.short };
    let column = |(index, heading): (usize, &'static str)| Column {
        index,
        heading,
        width: heading.len().max(WIDEST_FIGURE) as u16 + 2,
    };
    let mut columns: Vec<Column> = headings.into_iter().map(spelt).enumerate().map(column).collect();
    for expendable in EXPENDABLE {
        if names + columns.iter().map(|column| column.width).sum::<u16>() > width {
            columns.retain(|column| headings[column.index].short != expendable);
        }
    }
    columns
}

pub fn draw(surface: &mut Surface, rows: &[Row]) {
    let area = surface.area;
    let longest_name = rows.iter().map(|row| row.name.width() as u16 + 3).fold(LEGEND_WIDTH, u16::max);
    let columns = columns(area.width, longest_name.min(LONGEST_NAME));
    let figures = columns.iter().map(|column| column.width).sum::<u16>();
    let names = (area.width - figures).min(longest_name.max(LONGEST_NAME + 8));

    let best = [Span::styled("*", surface.theme.best()), Span::styled(" best  ", FAINT)];
    let harmful = [Span::styled("!", surface.theme.alert()), Span::styled(" harmful", FAINT)];
    surface.line(area.x, area.y, &best.into_iter().chain(harmful).collect());
    for (index, (row, y)) in rows.iter().zip(area.y + 1..).enumerate() {
        let (pointer, weight) = if row.is_focused { ('>', STRONG) } else { (' ', Style::new()) };
        surface.text(
            area.x,
            y,
            &clipped(&format!("{pointer}{} {}", index + 1, row.name), names),
            row.style.patch(weight),
        );
    }
    let mut end = area.x + names;
    for column in columns {
        end += column.width;
        surface.text_before(end - 1, area.y, column.heading, FAINT);
        for (row, y) in rows.iter().zip(area.y + 1..) {
            let (text, style) = match row.cells.map(|cells| &cells[column.index]) {
                None => (format!("{} ", words::UNMEASURED), FAINT),
                Some(cell) if cell.is_best => (format!("{}*", cell.text), surface.theme.best()),
                Some(cell) if cell.is_alarming => (format!("{}!", cell.text), surface.theme.alert()),
                Some(cell) => (format!("{} ", cell.text), Style::new()),
            };
            surface.text_before(end, y, &text, style);
        }
    }
}
