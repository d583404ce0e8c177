//! The ranges of the motion screen's charts. They change seldom, since each change draws a chart anew.

use ratatui::layout::Rect;

use crate::{
    analysis::histograms::round_up,
    dashboard::{
        model::Model,
        panels::{
            curves::speed,
            position::{Coordinate, PositionScale},
        },
        simulation::Sample,
        sweep::ValueAxis,
    },
    scene::Level,
    timestep::Nanos,
};

/// Speeds beyond this share of the frames are teleports and hitches, and stick to the chart's top.
const USUAL_SPEEDS: f64 = 0.98;

#[derive(Debug, Default)]
pub struct Scales {
    /// Of a recorded game's object, once it has been seen.
    recorded: Option<PositionScale>,
    top_speed: f64,
}

impl Scales {
    pub fn position(&self, model: &Model, plot: Rect) -> PositionScale {
        let unseen = PositionScale { coordinate: Coordinate::X, axis: ValueAxis::between(0.0, 1.0) };
        match model.focused().scene {
            Some(_) => PositionScale::of_scene(model.simulation.setup.scene, plot, model.view.sweep),
            None => self.recorded.unwrap_or(unseen),
        }
    }

    pub fn motion(&self) -> ValueAxis {
        ValueAxis::between(0.0, if self.top_speed > 0.0 { self.top_speed } else { 1.0 })
    }

    /// Whether a recorded object has left its chart, which cannot wait for the next measurement.
    pub fn is_outgrown(&self, model: &Model) -> bool {
        let lane = model.focused();
        let latest = lane.history.back(0).filter(|_| lane.scene.is_none());
        let Some(spot) = latest.and_then(|sample| sample.drawn.or(sample.raw)) else { return false };
        self.recorded.is_none_or(|scale| !(scale.axis.low..=scale.axis.high).contains(&scale.coordinate.of(spot)))
    }

    pub fn fit(&mut self, model: &Model) {
        let lane = model.focused();
        let visible = lane.history.since(model.simulation.clock - model.view.sweep);
        let top_speed = if lane.scene.is_some() {
            top_speed_in_scene(model)
        } else {
            self.recorded = PositionScale::refitted(self.recorded, visible.clone());
            top_recorded_speed(visible, model.measures.usual_frame)
        };
        if top_speed > 0.0 && !(self.top_speed / 2.0..=self.top_speed * 1.1).contains(&top_speed) {
            let grain = round_up(top_speed) / 10.0;
            self.top_speed = (top_speed / grain).ceil() * grain;
        }
    }
}

/// A frame may run one tick more than its length calls for, and the raw box then moves that much faster.
fn top_speed_in_scene(model: &Model) -> f64 {
    let step = model.focused().subject.policy.rate().period() as f64;
    let usual = Some(model.measures.usual_frame).filter(|&usual| usual > 0);
    let frame = usual.unwrap_or(model.fps().period()) as f64;
    let longest_time = if frame < 0.8 * step { step } else { frame + step };
    Level::of(model.simulation.setup.scene).top_speed * longest_time / frame
}

fn top_recorded_speed<'a>(samples: impl Iterator<Item = &'a Sample>, usual_frame: Nanos) -> f64 {
    let both = samples.flat_map(|sample| [sample.raw, sample.drawn].map(|spot| speed(sample, spot, usual_frame)));
    let mut speeds: Vec<f64> = both.flatten().filter(|&speed| speed > 0.0).collect();
    if speeds.is_empty() {
        return 0.0;
    }
    let rank = (speeds.len() as f64 * USUAL_SPEEDS) as usize;
    1.2 * *speeds.select_nth_unstable_by(rank, f64::total_cmp).1
}
