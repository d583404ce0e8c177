//! The comparison table. A star marks only a lead that matters, and that the lane has earned.

use super::flaw::{self, Flaw, ROUGH_ERROR_MS};
use crate::{
    analysis::{
        findings::visible,
        lane_summary::LaneSummary,
        metrics::{Metric, Statistic, Unit, lane},
        words,
    },
    timestep::MILLISECOND,
};

pub const LEGEND: &str = "Times are ms. burst: most ticks in a frame; error: mean animation error, (0) if zero by \
                          construction; delay: mean state age and tick work; *: best, by enough to matter.";

struct Column {
    heading: Heading,
    metric: &'static Metric<LaneSummary>,
    /// The least difference that matters. It must also be a tenth of the better figure.
    matters: f64,
    /// The figure beyond which a game is spoilt.
    alarming: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Heading {
    pub short: &'static str,
    /// For a wide screen.
    pub long: &'static str,
}

const fn column(
    [short, long]: [&'static str; 2],
    metric: &'static Metric<LaneSummary>,
    matters: f64,
    alarming: Option<f64>,
) -> Column {
    Column { heading: Heading { short, long }, metric, matters, alarming }
}

static COLUMNS: [Column; 8] = [
    column(["fps", "fps"], &lane::FPS, 2.0, Some(20.0)),
    column(["longest", "longest frame"], &lane::LONGEST_FRAME, (visible::JOLT / MILLISECOND) as f64, Some(250.0)),
    column(["speed", "speed"], &lane::SPEED, visible::SPEED_ERROR, Some(0.9)),
    column(["dropped", "time dropped"], &lane::DROPPED, (visible::LOST_TIME / MILLISECOND) as f64, Some(1000.0)),
    column(["burst", "largest burst"], &lane::LARGEST_BURST, 3.0, Some(16.0)),
    column(["triggers", "triggers"], &lane::TRIGGERS, 3.0, None),
    column(["error", "anim. error"], &lane::ANIMATION_ERROR, ROUGH_ERROR_MS, Some(20.0)),
    column(["delay", "mean delay"], &lane::OWN_DELAY, (visible::DELAY / MILLISECOND) as f64, Some(100.0)),
];

pub fn headings() -> [Heading; 8] {
    COLUMNS.each_ref().map(|column| column.heading)
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    pub is_best: bool,
    /// Bad enough to spoil a game, and worse than in another lane.
    pub is_alarming: bool,
}

impl Column {
    fn is_error(&self) -> bool {
        self.metric.key == lane::ANIMATION_ERROR.key
    }

    fn value(&self, lane: &LaneSummary) -> Option<f64> {
        if self.metric.key == lane::SPEED.key { flaw::speed(lane) } else { self.metric.value(lane, Statistic::Mean) }
    }

    fn badness(&self, lane: &LaneSummary) -> Option<f64> {
        let value = if self.is_error() { flaw::error_ms(lane) } else { self.value(lane) };
        value.map(|value| self.metric.better.badness(value))
    }

    fn is_clearly_worse(&self, badness: f64, than: f64) -> bool {
        badness - than >= self.matters.max(than.abs() / 10.0)
    }

    fn text(&self, lane: &LaneSummary) -> String {
        let Some(value) = self.value(lane) else {
            return if self.is_error() && lane.is_error_zero_by_construction { "(0)" } else { words::UNMEASURED }
                .into();
        };
        match self.metric.unit {
            Unit::Millis if value.abs() >= 9999.5 => words::number(value / 1e3) + "s",
            Unit::Millis => words::number(value),
            Unit::PerSecond if value < 20.0 => words::number(value),
            Unit::PerSecond | Unit::Count => format!("{value:.0}"),
            Unit::Share => format!("{:.0}%", 100.0 * value),
        }
    }
}

/// A row for each lane.
pub fn rows(lanes: &[LaneSummary]) -> Vec<[Cell; 8]> {
    // A variable step has nothing to drop, delay or blend, and a spiral has no limit to trigger: neither earns its zeros.
    let competes =
        |lane: &LaneSummary| lane.has_fixed_step() && !matches!(flaw::gravest(lane, lanes), Some((Flaw::Spiral, _)));
    let rivals: Vec<&LaneSummary> = lanes.iter().filter(|lane| competes(lane)).collect();
    let cell = |lane: &LaneSummary, column: &Column| {
        let others = || rivals.iter().filter_map(|rival| column.badness(rival));
        let badness = column.badness(lane);
        let trails = badness.is_some_and(|own| others().any(|other| column.is_clearly_worse(own, other)));
        let leads = badness.is_some_and(|own| others().any(|other| column.is_clearly_worse(other, own)));
        let alarming = column.alarming.map(|value| column.metric.better.badness(value));
        Cell {
            text: column.text(lane),
            is_best: leads && !trails && competes(lane),
            is_alarming: trails && badness.zip(alarming).is_some_and(|(own, alarming)| own > alarming),
        }
    };
    let mut rows: Vec<[Cell; 8]> =
        lanes.iter().map(|lane| COLUMNS.each_ref().map(|column| cell(lane, column))).collect();
    // What most lanes share is no lead.
    for column in 0..COLUMNS.len() {
        if rows.iter().filter(|row| row[column].is_best).count() > lanes.len().div_ceil(2) {
            for row in &mut rows {
                row[column].is_best = false;
            }
        }
    }
    rows
}
