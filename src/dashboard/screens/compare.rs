//! Several lanes side by side, on the same frames.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};
use termina::event::KeyCode::Char;

use crate::{
    analysis::{histograms::round_up, millis},
    dashboard::{
        keys::{KeyGroup, bind},
        measures::{Coverage, PERIOD},
        model::Model,
        painter::Painting,
        panels::{
            charts::Span,
            histograms::{self, Figures},
            lag, lanes, status, strip, table,
        },
        popups::Term,
        scenarios::Scenario,
        simulation::KEPT,
        theme::STRONG,
    },
    scene::Level,
    timestep::Nanos,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Leave,
}

pub static KEYS: KeyGroup<Action> = KeyGroup {
    title: "comparing",
    bindings: &[bind("c", "show the focused lane alone", &[(Char('c'), Action::Leave)])],
};

pub const TERMS: &[Term] = &[("*", "The best figure of a column."), ("!", "A figure that would spoil a game.")];

pub struct Compare {
    /// The top of the chart of lag, in milliseconds, and when that was measured.
    lag_top: f64,
    measured_at: Option<(u64, Nanos)>,
}

/// Lag builds up over seconds, so its chart is wider in time than the others.
fn lag_sweep(model: &Model) -> Nanos {
    KEPT.min(4 * model.view.sweep)
}

impl Compare {
    pub fn new(_model: &Model) -> Self {
        Self { lag_top: 1.0, measured_at: None }
    }

    pub fn refresh(&mut self, model: &Model) {
        let simulation = &model.simulation;
        let measured_at = (simulation.runs, model.measures.taken_at);
        if self.measured_at.replace(measured_at) == Some(measured_at) {
            return;
        }
        let visible = simulation.lanes.iter().flat_map(|lane| lane.history.since(simulation.clock - lag_sweep(model)));
        let most = millis(visible.map(|sample| sample.lag).max().unwrap_or(0)).max(40.0);
        if !(self.lag_top / 5.0..=self.lag_top).contains(&most) {
            self.lag_top = round_up(1.2 * most);
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let simulation = &model.simulation;
        let caption = model.scenario.map(|scenario: &Scenario| scenario.caption);
        let heights = [
            Length(2),
            Length(caption.is_some().into()),
            Length(simulation.lanes.len() as u16 + 1),
            Fill(1),
            Length(((area.height + 1) / 4).clamp(6, 12)),
        ];
        let [top, caption_row, table, charts, bottom] = Layout::vertical(heights).areas(area);
        let [lanes, lag] = Layout::horizontal([Fill(3), Fill(2)]).areas(charts);
        status::paint(model, Coverage::AllLanes, top, painting);
        painting.frozen_while(model.is_seeking(), |painting| {
            let scope = model.measures.scope;
            painting.still(caption_row, caption, |surface| {
                surface.text(area.x, caption_row.y, caption.unwrap_or(""), STRONG)
            });
            painting.every(PERIOD, table, scope, |surface| table::draw(surface, &model.measures.summaries, model.view));
            paint_lanes(model, lanes, painting);

            let span = |since| Span { width: lag_sweep(model), since, now: simulation.clock };
            let key = (simulation.runs, model.view, self.lag_top.to_bits());
            painting.sweep(simulation.clock, lag, key, |surface, since| {
                lag::draw(surface, &simulation.lanes, self.lag_top, span(since))
            });
            let (_, numbers) = lag::areas(lag, simulation.lanes.len());
            painting
                .every(PERIOD, numbers, key, |surface| lag::key(surface, &simulation.lanes, self.lag_top, span(None)));
            if let Some(figures) = Figures::of(model) {
                histograms::paint(&figures, scope, bottom, painting);
            }
        });
    }
}

fn paint_lanes(model: &Model, area: Rect, painting: &mut Painting) {
    let simulation = &model.simulation;
    let level = Level::of(simulation.setup.scene);
    let key = (simulation.runs, model.view);
    painting.still(area, key, |surface| lanes::frame(surface, level, model.view.sweep));

    // If not all fit at two rows each, show those around the focus; the table still has them all.
    let inside = Rect::new(area.x + 1, area.y + 1, area.width - 2, area.height.saturating_sub(1));
    let shown = (simulation.lanes.len() as u16).min(inside.height / 2);
    let first = (model.focus() as u16 + 1).saturating_sub(shown);
    for slot in 0..shown {
        let index = usize::from(first + slot);
        let lane = &simulation.lanes[index];
        let height = inside.height / shown;
        let row = Rect { y: inside.y + slot * height, height, ..inside };
        let [side, _, trajectory] =
            Layout::horizontal([Length((row.width * 2 / 5).min(28)), Length(1), Fill(1)]).areas(row);
        let name = Rect::new(side.x, side.y + (side.height - 2) / 2, side.width, 1);
        painting.every(PERIOD, name, key, |surface| lanes::name(surface, lane, index, index == model.focus()));
        let digits = Rect::new(side.x + 2, name.y + 1, side.width - 2, 1);
        painting.still(digits, simulation.frames, |surface| strip::draw(surface, lane, simulation.frames));
        painting.sweep(simulation.clock, trajectory, key, |surface, since| {
            lanes::trajectory(
                surface,
                lane,
                index,
                level,
                Span { width: model.view.sweep, since, now: simulation.clock },
            )
        });
    }
}
