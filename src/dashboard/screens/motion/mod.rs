//! One lane's motion: the object as its ticks left it, against where it was drawn.

mod explanation;
mod layout;
mod scales;

use ratatui::layout::{Margin, Rect};

use self::{
    layout::{Areas, Charts},
    scales::Scales,
};
use super::readings;
use crate::{
    analysis::words,
    dashboard::{
        measures::PERIOD,
        model::Model,
        painter::Painting,
        panels::{
            axes::{time_labels, value_labels, with_legend},
            curves, histograms, loupe,
            position::PositionScale,
            scene,
            status::{self, Topic},
            strips,
        },
        popups::Term,
        simulation::{FrameTime, Lane},
        surface::Surface,
        sweep::TimeAxis,
        theme::FAINT,
    },
    timestep::{MILLISECOND, Nanos},
};

/// Often enough to read as motion, and no more often than rounds come anyway. The scene is the dearest panel.
const SCENE_PERIOD: Nanos = 100 * MILLISECOND;

pub const TERMS: &[Term] = &[
    ("raw", "The object where the latest tick left it. Orange, and dotted or outlined."),
    (
        "drawn",
        "Where the player sees it: interpolated between the last two ticks, unless the policy says otherwise. Blue, and solid.",
    ),
    ("loupe", "The last few ticks, magnified, with each frame's tick count under it."),
    ("shifted up", "At this scale raw would hide the drawn curve, so it is shown above it."),
    (
        "motion",
        "How far the object moved, over the length of the frame. Smooth motion is a thin line; judder is a band, or several lines.",
    ),
    (
        "the gap",
        "Charts are written from left to right, over and over. The newest frame is just left of the gap. Pausing puts it at the right edge.",
    ),
    (
        "max ticks",
        "The most ticks of any frame in the column. + is ten or more, - a frame that the lane was too busy for, and red a trigger.",
    ),
    ("red bar", "A frame nearly twice as long as usual, or longer."),
    ("stand-in", "A built-in box that moves by the lane's ticks. It is not your game's."),
    ("state age", "How far the drawn moment is behind its frame's start. Interpolation makes it a tick."),
    ("terminal", "The time to draw a frame, send it, and get the terminal's reply."),
];

#[derive(Default)]
pub struct Motion {
    scales: Scales,
    /// The run and the lane that the scales are for, and the measurement at which they were fitted.
    subject: (u64, usize),
    fitted_at: Option<Nanos>,
    wordings: Vec<String>,
}

impl Motion {
    pub fn refresh(&mut self, model: &Model) {
        let subject = (model.simulation.runs, model.focus());
        if subject != self.subject {
            *self = Self { subject, ..Self::default() };
        }
        let is_measured_anew = self.fitted_at != Some(model.measures.taken_at);
        if !model.is_seeking() && (is_measured_anew || self.scales.is_outgrown(model)) {
            self.fitted_at = Some(model.measures.taken_at);
            self.scales.fit(model);
            self.wordings = explanation::wordings(model);
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let areas = Areas::new(area);
        status::paint(&readings::status(model, Topic::Lane(&model.focused().subject)), areas.status, painting);
        painting.frozen_while(model.is_seeking(), |painting| {
            let sentence =
                self.wordings.iter().find(|it| it.chars().count() <= area.width.into()).or(self.wordings.last());
            painting.still(areas.explanation, sentence, |surface| {
                let line = explanation::coloured(sentence.map_or("", String::as_str), surface.theme);
                surface.line(area.x, areas.explanation.y, &line);
            });
            self.paint_charts(model, &areas.charts, painting);
            self.paint_scene(model, areas.scene, painting);
            let scope = model.measures.scope;
            let scene = model.simulation.setup.scene;
            painting.every(PERIOD, areas.loupe, scope, |surface| loupe::draw(surface, model.focused(), scene));
            if let Some(figures) = readings::figures(model) {
                histograms::paint(&figures, scope, areas.histograms, painting);
            }
        });
    }

    fn paint_scene(&self, model: &Model, area: Rect, painting: &mut Painting) {
        let lane = model.focused();
        let name = model.simulation.setup.scene.name();
        painting.still(area, (self.subject, scene::footer(lane)), |surface| {
            scene::frame(surface, lane, name, model.scene_is_stand_in());
        });
        painting.every(SCENE_PERIOD, area.inner(Margin::new(1, 1)), model.measures.scope, |surface| {
            let longest_move = self.scales.motion().high * model.measures.usual_frame.max(1) as f64 / 1e9;
            scene::picture(surface, lane, longest_move);
        });
    }

    fn paint_charts(&self, model: &Model, charts: &Charts, painting: &mut Painting) {
        let lane = model.focused();
        let now = model.simulation.clock;
        let axis = TimeAxis { width: model.view.sweep, ends_at: model.is_still().then_some(now) };
        let focus = model.focus();
        let position = self.scales.position(model, charts.position);
        let motion = self.scales.motion();
        let usual = model.measures.usual_frame;

        let key = (self.subject, axis, position.key(), motion);
        painting.still(charts.frame, key, |surface| self.draw_frame(surface, model, charts, position, axis));
        painting.sweep(axis, charts.position, (), move |surface, simulation, interval| {
            curves::positions(surface, &simulation.lanes[focus], position, interval)
        });
        painting.sweep(axis, charts.motion, usual, move |surface, simulation, interval| {
            curves::motion(surface, &simulation.lanes[focus], motion, usual, interval)
        });
        painting.strip(axis, charts.frame_time, usual, move |surface, simulation, interval| {
            strips::frame_times(surface, |start| own_frames(&simulation.lanes[focus], start), usual, interval)
        });
        painting.strip(axis, charts.ticks, (), move |surface, simulation, interval| {
            strips::ticks(surface, &simulation.lanes[focus], interval)
        });
        painting.every(PERIOD, charts.title_of(charts.frame_time), model.measures.scope, |surface| {
            draw_frame_time_title(surface, own_frames(lane, now - axis.width));
        });
    }

    fn draw_frame(
        &self,
        surface: &mut Surface,
        model: &Model,
        charts: &Charts,
        position: PositionScale,
        axis: TimeAxis,
    ) {
        let lane = model.focused();
        let unit = if lane.scene.is_some() { ", px" } else { "" };
        let rate = if lane.scene.is_some() { ", px/s" } else { ", units/s" };
        let name = position.coordinate.name();
        let whose = if lane.scene.is_some() && model.scene_is_stand_in() { "stand-in " } else { "" };
        let lift = curves::lift(charts.position);
        let raw_names = [if lift > 0 { "raw (shifted up)" } else { "raw" }, "raw"];
        let titles = [&format!("{whose}{name}{unit}")[..], name];
        surface.framed(with_legend(surface.theme, &titles, raw_names, &lane.subject));
        let drawn_rows = Rect { y: charts.position.y + lift, height: charts.position.height - lift, ..charts.position };
        value_labels(surface, drawn_rows, position.axis);

        let mut title = surface.within(charts.title_of(charts.motion));
        title.divider();
        let titles = [
            format!("motion per frame{rate}; smooth motion is a thin line"),
            format!("motion per frame{rate}"),
            "motion".into(),
        ];
        title.label(title.area.y, titles);
        value_labels(surface, charts.motion, self.scales.motion());
        // A column covers several frames, so the ticks can be all 1s while most frames run none.
        surface.text(charts.frame.x + 1, charts.ticks.y - 1, "max", FAINT);
        surface.text(charts.frame.x + 1, charts.ticks.y, "ticks", FAINT);
        time_labels(surface, charts.ticks, charts.frame.bottom() - 1, axis);
    }
}

/// A lane that is busy with its ticks has longer frames than its source.
fn own_frames(lane: &Lane, start: Nanos) -> impl Iterator<Item = FrameTime> {
    lane.history.since(start).filter_map(|sample| Some(FrameTime { time: sample.time, dt: sample.frame?.dt }))
}

fn draw_frame_time_title(surface: &mut Surface, frames: impl Iterator<Item = FrameTime>) {
    surface.divider();
    let mut lengths: Vec<Nanos> = frames.map(|frame| frame.dt).collect();
    let mut titles = Vec::new();
    if let Some(longest) = lengths.iter().copied().max().map(words::duration) {
        let middle = lengths.len() / 2;
        let median = words::duration(*lengths.select_nth_unstable(middle).1);
        titles.push(format!("frame time: usually {median}, longest {longest}"));
        titles.push(format!("frame time {median}, max {longest}"));
    }
    titles.push("frame time".into());
    surface.label(surface.area.y, titles);
}
