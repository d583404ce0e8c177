//! The ticks strip: a digit for each frame, written round and round.

use ratatui::style::Style;

use crate::dashboard::{
    simulation::{Lane, Sample},
    surface::Surface,
};

pub fn draw(surface: &mut Surface, lane: &Lane, frames: u64) {
    let area = surface.area;
    let width = u64::from(area.width);
    // The next frame's place stays blank, to show where the head is.
    for back in 1..width {
        let Some(sample) = lane.history.back(back as usize - 1) else { break };
        let style = if sample.is_trigger() { surface.theme.alert() } else { Style::new() };
        let x = area.x + ((frames + width - back) % width) as u16;
        surface.buffer[(x, area.y)].set_char(symbol(sample)).set_style(style);
    }
}

/// `+` is ten or more, and `-` a frame that the lane was too busy to take.
fn symbol(sample: &Sample) -> char {
    sample.frame.map_or('-', |frame| char::from_digit(frame.ticks.min(10) as u32, 10).unwrap_or('+'))
}
