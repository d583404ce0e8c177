//! The ticks strip: a digit for each frame, written round and round.

use ratatui::{layout::Rect, style::Style};

use super::Context;
use crate::dashboard::simulation::Sample;

pub fn draw(context: &mut Context, lane: usize) {
    let (simulation, area) = (&context.dashboard.simulation, context.area);
    let (history, width) = (&simulation.lanes[lane].history, u64::from(area.width));
    // Counted back from the next frame, whose place stays blank to show where the head is.
    let oldest = context.since.map_or(width - 1, |since| (simulation.frames - since.frames).min(width - 1));
    for back in (0..=oldest).rev() {
        let sample = history.len().checked_sub(back as usize).and_then(|index| history.get(index));
        let is_trigger = sample.and_then(|sample| sample.step).is_some_and(|step| step.trigger.is_some());
        let style = if is_trigger { context.theme().alert() } else { Style::new() };
        let x = area.x + ((simulation.frames + width - back) % width) as u16;
        let cell = &mut context.buffer[(x, area.y)];
        cell.reset();
        cell.set_char(sample.map_or(' ', symbol)).set_style(style);
        context.damage.push(Rect::new(x, area.y, 1, 1));
    }
}

/// `+` is ten or more, and `-` a frame that the lane was too busy to take.
fn symbol(sample: &Sample) -> char {
    sample.step.map_or('-', |step| char::from_digit(step.ticks.min(10) as u32, 10).unwrap_or('+'))
}
