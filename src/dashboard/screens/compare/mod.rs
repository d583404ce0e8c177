//! Several lanes on the same frames: which to choose, their figures, and how they differ from frame to frame.

mod bands;
mod layout;

use ratatui::layout::Rect;
use termina::event::KeyCode::{self, Char, Escape};

use self::{
    bands::Bands,
    layout::{Areas, Priority},
};
use super::{
    readings,
    switch::{Handled, Switch},
};
use crate::{
    analysis::{
        LaneSummary,
        comparison::{self, Cell, Choice, lane_name},
        histograms::round_up,
        millis,
    },
    dashboard::{
        keys::{KeyGroup, bind, next_in_cycle},
        measures::{SETTLING_TIME, Scope},
        model::Model,
        painter::Painting,
        panels::{
            histograms, lane_style,
            position::PositionScale,
            status::{self, Topic},
            strips,
            table::{self, Row},
        },
        popups::Term,
        scenarios::LaneChart,
        surface::{Surface, clipped},
        sweep::ValueAxis,
        theme::STRONG,
    },
    timestep::Nanos,
    trace::DisplayBasis,
};

/// In milliseconds: two steps at 60 Hz, so that a calm lane's lag is not blown up.
const LEAST_LAG_SHOWN: f64 = 35.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Leave,
    NextChart,
    Unfold,
}

#[rustfmt::skip]
pub static KEYS: KeyGroup<Action> = KeyGroup { title: "comparing", bindings: &[
    bind("c", "show the focused lane alone", &[(Char('c'), Action::Leave), (Escape, Action::Leave)]).hint("one lane", 8),
    bind("y", "chart lag or position", &[(Char('y'), Action::NextChart)]).hint("chart", 12),
    bind("u", "if short of room: unfold lanes", &[(Char('u'), Action::Unfold)]).hint("unfold", 13),
]};

pub const TERMS: &[Term] = &[
    ("* !", "A lead that matters, and that most lanes lack; a figure that would spoil a game."),
    (
        ">",
        "The focused lane, which the keys change and the histograms show. A short screen folds the other lanes into a row each; press u to unfold them in place of the histograms.",
    ),
    (
        "lag",
        "How far the picture trails the wall clock. Lost time stays in it; time that a lane catches up on does not.",
    ),
    (
        "ticks",
        "The most ticks of any frame in the column. + is ten or more, - a frame that the lane was too busy for, and red a trigger.",
    ),
    ("longest", "The lane's longest frame."),
    ("speed", "Game time over wall time."),
    ("dropped", "Game time that the policy gave up."),
    ("burst", "The most ticks in one frame."),
    (
        "error",
        "How far a frame's motion is from what its length calls for, on average. (0) is zero by construction, not measured.",
    ),
    ("through", "Times that the box has passed through the wall."),
];

#[derive(Default)]
pub struct Compare {
    chart: LaneChart,
    priority: Priority,
    lag_top: f64,
    recorded: Option<PositionScale>,
    /// The measurement from which the rest was worked out.
    measured: Option<(Option<Scope>, Nanos)>,
    /// Empty until there are enough frames for figures.
    rows: Vec<[Cell; 8]>,
    /// Which lane to choose, and why.
    advice: String,
    sentences: Vec<String>,
}

impl Compare {
    pub fn new(model: &Model) -> Self {
        match model.scenario {
            // Its lesson is in the lanes.
            Some(scenario) => Self { chart: scenario.chart, priority: Priority::WholeLanes, ..Self::default() },
            None => Self::default(),
        }
    }

    pub fn press(&mut self, key: KeyCode) -> Handled {
        match KEYS.action(key) {
            Some(Action::Leave) => return Handled::Yes(Some(Switch::Motion)),
            Some(Action::NextChart) => self.chart = next_in_cycle(&[LaneChart::Lag, LaneChart::Position], self.chart),
            Some(Action::Unfold) => {
                self.priority = next_in_cycle(&[Priority::Histograms, Priority::WholeLanes], self.priority);
            }
            None => return Handled::No,
        }
        Handled::Yes(None)
    }

    pub fn refresh(&mut self, model: &Model) {
        let measured = Some((model.measures.scope, model.measures.taken_at));
        if model.is_seeking() || std::mem::replace(&mut self.measured, measured) == measured {
            return;
        }
        self.rescale(model);
        let least_seconds = if model.is_still() || model.replay().is_some() { 0.0 } else { SETTLING_TIME as f64 / 1e9 };
        let is_settled = |lane: &LaneSummary| lane.fps.is_some_and(|fps| lane.frames as f64 > least_seconds * fps);
        if !model.measures.summaries.iter().any(is_settled) {
            self.rows.clear();
            self.sentences.clear();
            self.advice = "Measuring...".into();
            return;
        }
        let display = model.replay().map_or(DisplayBasis::FrameStart, |replay| replay.playback.trace().basis.display);
        let lanes: Vec<_> = model.measures.summaries.iter().map(|lane| lane.clone().against(display)).collect();
        let findings = model.replay().and_then(|replay| replay.profile().findings());
        let verdict = comparison::verdict(&lanes, findings.unwrap_or_default());
        self.rows = comparison::rows(&lanes);
        self.sentences = verdict.sentences;
        self.advice = match verdict.choice {
            _ if findings.is_none() && lanes[0].subject.is_observed() => "Checking your loop for mistakes...".into(),
            Choice::Lane(index) if lanes[index].subject.is_observed() => format!("Keep your loop. {}", verdict.reason),
            Choice::Lane(index) => format!("Choose {}, {}. {}", index + 1, lanes[index].subject.name(), verdict.reason),
            Choice::Any if model.live().is_some() => format!("{} Press h for a hitch.", verdict.reason),
            Choice::Any | Choice::NoneOfThem => verdict.reason,
        };
    }

    fn rescale(&mut self, model: &Model) {
        let lanes = &model.simulation.lanes;
        let from = model.simulation.clock - model.view.sweep;
        let lags = lanes.iter().flat_map(|lane| lane.history.since(from).map(|sample| strips::lag_of(lane, sample)));
        let most = millis(lags.max().unwrap_or(0)).max(LEAST_LAG_SHOWN);
        if !(self.lag_top / 5.0..=self.lag_top).contains(&most) {
            self.lag_top = round_up(1.2 * most);
        }
        if lanes[0].scene.is_none() && self.chart == LaneChart::Position {
            self.recorded = PositionScale::refitted(self.recorded, lanes[0].history.since(from));
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let areas = Areas::new(area, model.simulation.lanes.len(), model.focus(), self.chart, self.priority);
        let first = &model.simulation.lanes[0].subject;
        let topic = Topic::Comparison { first, scene: model.simulation.setup.scene, frames: model.window_name() };
        status::paint(&readings::status(model, topic), areas.status, painting);
        painting.frozen_while(model.is_seeking(), |painting| {
            let scope = model.measures.scope;
            painting.still(areas.verdict, &self.advice, |surface| {
                surface.text(area.x, areas.verdict.y, &clipped(&self.advice, area.width), STRONG);
            });
            painting.still(areas.table, self.measured, |surface| self.draw_table(surface, model));
            let bands = Bands {
                model,
                areas: &areas,
                chart: self.chart,
                lag: ValueAxis::between(0.0, self.lag_top.max(LEAST_LAG_SHOWN)),
                recorded: self.recorded,
                sentences: &self.sentences,
            };
            bands.paint(painting);
            if let Some(figures) = readings::figures(model).filter(|_| !areas.histograms.is_empty()) {
                histograms::paint(&figures, scope, areas.histograms, painting);
            }
        });
    }

    fn draw_table(&self, surface: &mut Surface, model: &Model) {
        let lanes = &model.simulation.lanes;
        let row = |index: usize| Row {
            name: lane_name(&lanes[index].subject),
            style: lane_style(surface.theme, lanes, index),
            is_focused: index == model.focus(),
            cells: self.rows.get(index),
        };
        let rows: Vec<Row> = (0..lanes.len()).map(row).collect();
        table::draw(surface, &rows);
    }
}
