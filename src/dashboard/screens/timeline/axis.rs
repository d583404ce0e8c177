//! The frame numbers under the charts.

use super::sight::Sight;
use crate::dashboard::{
    surface::Surface,
    theme::{FAINT, STRONG},
};

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_interval(least: u64) -> u64 {
    let decade = 10_u64.pow(least.max(1).ilog10());
    [1, 2, 5].into_iter().map(|factor| factor * decade).find(|&interval| interval >= least).unwrap_or(10 * decade)
}

pub fn draw(surface: &mut Surface, sight: &Sight) {
    /// Empty cells between two numbers, at least.
    const GAP: usize = 8;
    let (row, viewport) = (sight.layout.axis, sight.viewport);
    surface.text_before(row.x - 1, row.y, "frame", FAINT);

    let frames = viewport.frames();
    let numbers = sight.number(frames.start)..sight.number(frames.end);
    let cells = numbers.end.to_string().len() + GAP;
    let interval = round_interval((cells * viewport.zoom.frames).div_ceil(viewport.zoom.pitch.into()) as u64) as usize;
    let x_of = |index: usize| viewport.column_of(index).map(|column| row.x + viewport.offset_of(column));
    if let Some(x) = x_of(sight.cursor) {
        let number = sight.number(sight.cursor).to_string();
        surface.text(x.min(row.right() + 1 - number.len() as u16), row.y, &number, STRONG);
    }
    for number in (numbers.start.next_multiple_of(interval)..numbers.end).step_by(interval) {
        if let Some(x) = x_of(number - sight.number(0)) {
            surface.text_if_free(row, x, &number.to_string(), FAINT);
        }
    }
}
