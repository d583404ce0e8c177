//! One lane's motion: the object as its ticks left it, against where it was drawn.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};

use crate::{
    analysis::histograms::round_up,
    dashboard::{
        measures::{Coverage, PERIOD},
        model::Model,
        painter::Painting,
        panels::{
            charts::{self, Span},
            histograms::{self, Figures},
            loupe, scene, status, strip,
        },
        popups::Term,
    },
    scene::Level,
    timestep::MILLISECOND,
};

pub const TERMS: &[Term] = &[
    ("raw", "The object where the latest tick left it."),
    ("interpolated", "The object where it was drawn, between its last two ticks."),
    ("loupe", "The last few ticks, magnified."),
];

#[derive(Default)]
pub struct Motion {
    /// The top of the chart of motion per frame, and the run of the lanes that it is for.
    motion_top: f64,
    run: u64,
}

impl Motion {
    pub fn refresh(&mut self, model: &Model) {
        if std::mem::replace(&mut self.run, model.simulation.runs) != self.run {
            self.motion_top = 0.0;
        }
        let step = 1.0 / model.focused().subject.policy.rate().as_hz();
        let frame = model.measures.rates.map_or(0.0, |rates| 1.0 / rates.fps.max(1.0));
        // Room for a frame with one tick more than usual.
        let longest_move =
            Level::of(model.simulation.setup.scene).top_speed * if frame < 0.8 * step { step } else { frame + step };
        if !(self.motion_top / 3.0..=self.motion_top * 1.1).contains(&longest_move) {
            self.motion_top = if longest_move > 2.0 { longest_move.ceil() } else { round_up(longest_move) };
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let histogram_height = ((area.height + 1) / 3).clamp(7, 14);
        let [top, middle, bottom] = Layout::vertical([Length(2), Fill(1), Length(histogram_height)]).areas(area);
        status::paint(model, Coverage::FocusedLane, top, painting);
        painting.frozen_while(model.is_seeking(), |painting| {
            self.paint_charts(model, middle, painting);
            if let Some(figures) = Figures::of(model) {
                histograms::paint(&figures, model.measures.scope, bottom, painting);
            }
        });
    }

    fn paint_charts(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let (charts, loupe, scene);
        if area.height >= 24 {
            let side;
            [charts, side] = Layout::horizontal([Fill(5), Fill(3)]).areas(area);
            [loupe, scene] = Layout::vertical([Fill(1), Fill(1)]).areas(side);
        } else {
            [charts, loupe, scene] = Layout::horizontal([Fill(19), Fill(12), Fill(9)]).areas(area);
        }
        let [trajectory, motion] = Layout::vertical([Length(charts.height / 2), Fill(1)]).areas(charts);
        let strip = Rect::new(motion.x + 8, motion.bottom() - 1, motion.width - 10, 1);

        let simulation = &model.simulation;
        let lane = model.focused();
        let level = Level::of(simulation.setup.scene);
        let now = simulation.clock;
        let span = |since| Span { width: model.view.sweep, since, now };
        let key = (simulation.runs, model.view);
        painting.sweep(now, trajectory, key, |surface, since| charts::trajectory(surface, lane, level, span(since)));
        painting.sweep(now, motion, (key, self.motion_top.to_bits()), |surface, since| {
            charts::motion(surface, lane, self.motion_top, span(since))
        });
        painting.still(strip, simulation.frames, |surface| strip::draw(surface, lane, simulation.frames));
        let key = model.measures.scope;
        painting.every(PERIOD, loupe, key, |surface| loupe::draw(surface, lane, level, now));
        painting
            .every(50 * MILLISECOND, scene, key, |surface| scene::draw(surface, lane, simulation.setup.scene.name()));
    }
}
