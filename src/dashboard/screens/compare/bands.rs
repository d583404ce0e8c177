//! The compare view's frame: the frame times, and under them a band for each lane, all on one time axis.

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use super::layout::{Areas, Band};
use crate::{
    analysis::{comparison::lane_name, words},
    dashboard::{
        measures::PERIOD,
        model::Model,
        painter::Painting,
        panels::{
            axes::{time_labels, value_labels},
            curves, lane_ink, lane_style,
            position::{Coordinate, PositionScale},
            strips,
        },
        scenarios::LaneChart,
        surface::{Surface, clipped},
        sweep::{TimeAxis, ValueAxis},
        theme::{FAINT, STRONG},
    },
    timestep::{MILLISECOND, Nanos, spell_duration},
};

/// Less of a sentence than this says nothing.
const SHORTEST_SENTENCE: u16 = 16;
/// From this width on, a title has room for the lane's lag as well as its sentence.
const WIDE: u16 = 110;

pub struct Bands<'a> {
    pub model: &'a Model,
    pub areas: &'a Areas,
    pub chart: LaneChart,
    /// In milliseconds, shared by all lanes.
    pub lag: ValueAxis,
    /// Of a recorded game's object, if a lane has one.
    pub recorded: Option<PositionScale>,
    pub sentences: &'a [String],
}

impl Bands<'_> {
    pub fn paint(&self, painting: &mut Painting) {
        let simulation = &self.model.simulation;
        let now = simulation.clock;
        let axis = TimeAxis { width: self.model.view.sweep, ends_at: self.model.is_still().then_some(now) };
        let lanes = (simulation.runs, simulation.lanes[0].baseline.wall, &self.areas.shown);
        let scales = (self.lag, self.recorded.map(PositionScale::key));
        let key = (lanes, axis, self.chart, scales, self.caption());
        painting.still(self.areas.frame, key, |surface| self.draw_frame(surface, axis));

        let usual = self.model.measures.usual_frame;
        painting.strip(axis, self.areas.frame_time, usual, move |surface, simulation, interval| {
            strips::frame_times(surface, |start| simulation.frame_times.since(start).copied(), usual, interval)
        });
        for (index, band) in self.areas.shown.clone().zip(&self.areas.bands) {
            self.paint_band(index, band, axis, painting);
        }
    }

    fn paint_band(&self, index: usize, band: &Band, axis: TimeAxis, painting: &mut Painting) {
        let key = (self.model.measures.scope, self.sentences.get(index));
        painting.every(PERIOD, band.title, key, |surface| self.draw_title(surface, index));
        painting.strip(axis, band.ticks, (), move |surface, simulation, interval| {
            strips::ticks(surface, &simulation.lanes[index], interval)
        });
        let Self { chart, lag, .. } = *self;
        let ink = lane_ink(&self.model.simulation.lanes, index);
        let position = self.position(index, band);
        painting.sweep(axis, band.chart, (), move |surface, simulation, interval| {
            let lane = &simulation.lanes[index];
            match chart {
                LaneChart::Position => curves::drawn(surface, lane, ink, position, interval),
                LaneChart::Lag => strips::lag(surface, lane, ink.style(surface.theme), lag, interval),
            }
        });
    }

    fn caption(&self) -> Option<&'static str> {
        self.model.scenario.map(|scenario| scenario.caption)
    }

    fn position(&self, index: usize, band: &Band) -> PositionScale {
        let simulation = &self.model.simulation;
        if let Some(recorded) = self.recorded.filter(|_| simulation.lanes[index].scene.is_none()) {
            return recorded;
        }
        let mut scale = PositionScale::of_scene(simulation.setup.scene, band.chart, self.model.view.sweep);
        if scale.coordinate.name() == "height" {
            // Room below the ground, into which extrapolation dives.
            scale.axis.low = -0.2 * scale.axis.high;
        }
        scale
    }

    fn lag_top(&self) -> String {
        spell_duration(self.lag.high as Nanos * MILLISECOND)
    }

    fn titles(&self) -> Vec<Line<'static>> {
        let top = self.lag_top();
        let coordinate = Coordinate::Scene(self.model.simulation.setup.scene).name();
        let whose = if self.model.scene_is_stand_in() { "stand-in box" } else { "box" };
        let general = match self.chart {
            LaneChart::Lag => [
                format!("frame time; then how far each lane lags behind the clock, up to {top}"),
                format!("frame time; each lane's lag, up to {top}"),
            ],
            LaneChart::Position => [
                format!("frame time; then the {coordinate} at which each lane draws its {whose}"),
                format!("frame time; each lane's {whose}"),
            ],
        };
        let caption = self.caption().map(|caption| Line::from(Span::styled(caption, STRONG)));
        caption.into_iter().chain(general.map(Line::from)).collect()
    }

    fn draw_frame(&self, surface: &mut Surface, axis: TimeAxis) {
        let areas = self.areas;
        let left = areas.frame.x + 1;
        surface.framed(self.titles());
        surface.text(left, areas.frame_time.bottom() - 1, "frame", FAINT);
        for (index, band) in areas.shown.clone().zip(&areas.bands) {
            if !band.ticks.is_empty() {
                surface.text(left, band.ticks.y, "ticks", FAINT);
            }
            let position = self.position(index, band);
            match (self.chart, position.wall()) {
                (LaneChart::Position, Some(wall)) => {
                    let down = (1.0 - wall / position.axis.high) * f64::from(band.chart.height);
                    surface.text_before(band.chart.x - 1, band.chart.y + down as u16, "wall", STRONG);
                }
                (LaneChart::Position, None) if band.chart.height > 1 => {
                    value_labels(surface, band.chart, position.axis);
                }
                (LaneChart::Position, None) => {}
                (LaneChart::Lag, _) if band.title.is_empty() => {
                    let style = lane_style(surface.theme, &self.model.simulation.lanes, index);
                    surface.text(left, band.chart.y, &format!("{} lag", index + 1), style);
                }
                (LaneChart::Lag, _) => {
                    if band.chart.height > 1 {
                        surface.text_before(band.chart.x - 1, band.chart.y, &self.lag_top(), FAINT);
                    }
                    surface.text_before(band.chart.x - 1, band.chart.bottom() - 1, "lag", FAINT);
                }
            }
        }
        time_labels(surface, areas.frame_time, areas.frame.bottom() - 1, axis);
    }

    /// The lane's name and the sentence on it, and at the right what is happening in it now.
    fn draw_title(&self, surface: &mut Surface, index: usize) {
        let area = surface.area;
        let lanes = &self.model.simulation.lanes;
        surface.divider();
        let (remark, style) = self.remark(surface, index);
        if !remark.is_empty() {
            surface.text_before(area.right() - 1, area.y, &format!(" {remark} "), style);
        }
        let room = area.width - 4 - if remark.is_empty() { 0 } else { remark.len() as u16 + 3 };
        let name = clipped(&format!("{} {}", index + 1, lane_name(&lanes[index].subject)), room);
        let weight = if index == self.model.focus() { STRONG } else { Style::new() };
        let mut line = Line::from(Span::styled(name, lane_style(surface.theme, lanes, index).patch(weight)));
        let room = room.saturating_sub(line.width() as u16 + 2);
        if let Some(sentence) = self.sentences.get(index).filter(|_| room >= SHORTEST_SENTENCE) {
            line.push_span(format!("  {}", shortened(sentence, room)));
        }
        surface.label(area.y, [line]);
    }

    fn remark(&self, surface: &Surface, index: usize) -> (String, Style) {
        let lanes = &self.model.simulation.lanes;
        let shown = &self.areas.shown;
        let above = if index == shown.start { shown.start } else { 0 };
        let below = if index + 1 == shown.end { lanes.len() - shown.end } else { 0 };
        let escapes = lanes[index].scene.as_ref().map_or(0, |scene| scene.escapes);
        match (above, below) {
            (0, 0) if escapes > 0 => (format!("{escapes} through"), surface.theme.alert()),
            (0, 0) if self.chart == LaneChart::Lag && surface.area.width >= WIDE => {
                let latest = lanes[index].history.back(0).map(|sample| strips::lag_of(&lanes[index], sample));
                (latest.map_or(String::new(), |lag| format!("lag {}", words::duration(lag))), FAINT)
            }
            (0, 0) => (String::new(), FAINT),
            (_, 0) => (format!("{above} above"), STRONG),
            (0, _) => (format!("{below} below: press tab"), STRONG),
            _ => (format!("{above} above, {below} below"), STRONG),
        }
    }
}

/// A sentence that does not fit loses its last clause before it loses half a word.
fn shortened(sentence: &str, width: u16) -> String {
    match sentence.rsplit_once([';', ',']).filter(|_| sentence.len() > width.into()) {
        Some((start, _)) => shortened(&format!("{start}."), width),
        None => clipped(sentence, width),
    }
}
