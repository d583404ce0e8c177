//! The last few ticks, magnified until the raw staircase stands apart from the smooth line.

use ratatui::{layout::Rect, widgets::Borders};

use super::{axes::with_legend, charts::watched};
use crate::{
    analysis::words,
    dashboard::{
        canvas::{Canvas, Ink},
        simulation::{Lane, Sample},
        surface::{Surface, short},
        sweep::LONG_FRAME,
        theme::FAINT,
    },
    scene::Level,
    timestep::Nanos,
};

pub fn draw(surface: &mut Surface, lane: &Lane, level: &Level, now: Nanos) {
    let area = surface.area;
    let position = |sample: &Sample| [sample.raw, sample.drawn].map(|spot| watched(level, spot));
    // A stair needs about a dozen dots to read as one.
    let ticks = (u64::from(area.width) / 8).clamp(4, 8);
    let inside = surface.framed(
        Borders::ALL,
        [format!("loupe: the last {ticks} ticks"), format!("loupe: {ticks} ticks"), "loupe".into()],
    );
    let legend = with_legend(surface.theme, &[""], &lane.subject.policy);
    surface.label(area.bottom() - 1, legend);

    let recent_frames = lane.history.back(3).map_or(0, |sample| now - sample.time);
    let width = lane.subject.policy.rate().time_of(ticks).max(recent_frames);
    let samples = lane.history.since(now - width);
    let values = samples.clone().flat_map(position);
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if high - low < 0.01 {
        let reason = if samples.len() > 3 { "at rest: press s" } else { "no frames yet" };
        return surface.text(inside.x + 1, inside.y + inside.height / 2, reason, FAINT);
    }

    let plot = Rect { height: inside.height - 1, ..inside };
    let mut canvas = Canvas::new(plot.width, plot.height);
    let (right, bottom) = ((canvas.width - 1) as f64, (canvas.height - 1) as f64);
    let mut previous = None;
    for sample in samples {
        let x = (right * (1.0 - (now - sample.time) as f64 / width as f64)).round() as i64;
        let [raw, drawn] = position(sample).map(|value| (bottom * (high - value) / (high - low)).round() as i64);
        let here = (sample.time, x, raw, drawn);
        let (time, was_x, was_raw, was_drawn) = previous.replace(here).unwrap_or(here);
        canvas.stair((was_x, was_raw), (x, raw), Ink::Raw);
        let join = if sample.time - time > LONG_FRAME { Canvas::stair } else { Canvas::line };
        join(&mut canvas, (was_x, was_drawn), (x, drawn), Ink::Drawn);
        if sample.is_trigger() {
            canvas.mark(x);
        }
    }
    surface.paint_canvas(&canvas, plot);
    let scale = format!("{} px in {}", short(high - low), words::duration(width));
    surface.text_before(inside.right(), plot.bottom(), &scale, FAINT);
}
