//! Which coordinate of the object a chart follows, and over what range. A recorded game may use any unit or direction.

use ratatui::layout::Rect;

use crate::{
    analysis::histograms::round_up,
    dashboard::{
        simulation::{Sample, Spot},
        sweep::ValueAxis,
    },
    scene::{Level, Watched},
    timestep::{MILLISECOND, Nanos},
    trace::SceneKind,
};

/// Five stairs at 60 Hz. With fewer, a staircase that wraps does not read as one.
const SHORTEST_LAP: Nanos = 80 * MILLISECOND;
/// A range is kept until the values fill less than this share of it.
const LEAST_FILLED: f64 = 0.25;

/// The coordinate of the object that a chart follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coordinate {
    /// The one that tells a built-in scene's story.
    Scene(SceneKind),
    /// A recorded game's own.
    X,
    Y,
}

impl Coordinate {
    pub fn of(self, spot: Spot) -> f64 {
        match self {
            Self::Scene(kind) => Level::of(kind).watch(spot.pose),
            Self::X => spot.pose.x,
            Self::Y => spot.pose.y,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scene(kind) if Level::of(kind).watched == Watched::Height => "height",
            Self::Scene(_) | Self::X => "x",
            Self::Y => "y",
        }
    }

    /// The least and the greatest value, raw or drawn.
    pub fn extent<'a>(self, samples: impl Iterator<Item = &'a Sample>) -> Option<ValueAxis> {
        let values = samples.flat_map(|sample| [sample.raw, sample.drawn]).flatten().map(|spot| self.of(spot));
        let extents = values.map(|value| ValueAxis::between(value, value));
        extents.reduce(|all, one| ValueAxis::between(all.low.min(one.low), all.high.max(one.high)))
    }

    /// Of a recorded game's two coordinates, the one that changes more, with its extent.
    pub fn busier<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Option<(Self, ValueAxis)> {
        let x = Self::X.extent(samples.clone())?;
        let y = Self::Y.extent(samples)?;
        Some(if y.span() > x.span() { (Self::Y, y) } else { (Self::X, x) })
    }
}

/// What a chart of position shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PositionScale {
    pub coordinate: Coordinate,
    pub axis: ValueAxis,
}

impl PositionScale {
    /// For a chart of this size that shows `sweep` of a built-in scene.
    pub fn of_scene(kind: SceneKind, plot: Rect, sweep: Nanos) -> Self {
        let level = Level::of(kind);
        let axis = level.span.map_or_else(
            || {
                // A box that nothing stops comes round again, often enough for the line to be steep and its stairs to show.
                let steep_laps = plot.width.div_ceil(4 * plot.height.max(1));
                let laps = steep_laps.min((sweep / SHORTEST_LAP) as u16).max(1);
                ValueAxis { low: 0.0, high: level.top_speed * sweep as f64 / 1e9 / f64::from(laps), wraps: true }
            },
            |top| ValueAxis::between(0.0, top),
        );
        Self { coordinate: Coordinate::Scene(kind), axis }
    }

    /// For a recorded game's visible samples: the current scale for as long as it suits them.
    pub fn refitted<'a>(current: Option<Self>, samples: impl Iterator<Item = &'a Sample> + Clone) -> Option<Self> {
        let Some((busier, extent)) = Coordinate::busier(samples.clone()) else { return current };
        let Some(Self { coordinate, axis }) = current else {
            return Some(Self { coordinate: busier, axis: padded(extent, 0.1, 0.1) });
        };
        let own = coordinate.extent(samples)?;
        let is_below = own.low < axis.low;
        let is_above = own.high > axis.high;
        if extent.span() > 2.0 * own.span() {
            Some(Self { coordinate: busier, axis: padded(extent, 0.1, 0.1) })
        } else if is_below || is_above {
            // An object that has left the chart is likely to go on.
            let room = |has_left: bool| if has_left { 0.5 } else { 0.05 };
            Some(Self { coordinate, axis: padded(own, room(is_below), room(is_above)) })
        } else if own.span() > 0.0 && own.span() < LEAST_FILLED * axis.span() {
            Some(Self { coordinate, axis: padded(own, 0.1, 0.1) })
        } else {
            current
        }
    }

    /// The thin wall of a scene that has one.
    pub fn wall(self) -> Option<f64> {
        let Coordinate::Scene(kind) = self.coordinate else { return None };
        let level = Level::of(kind);
        level.escape_x.and(level.solids.last()).map(|wall| wall.x)
    }

    pub fn key(self) -> impl std::hash::Hash + Copy {
        (self.coordinate.name(), self.axis)
    }
}

/// Widened by shares of its span, and out to round numbers.
fn padded(extent: ValueAxis, below: f64, above: f64) -> ValueAxis {
    let span = if extent.span() > 0.0 { extent.span() } else { 10.0 };
    let grain = round_up(span) / 10.0;
    let low = ((extent.low - below * span) / grain).floor() * grain;
    let high = ((extent.high + above * span) / grain).ceil() * grain;
    ValueAxis::between(low.min(extent.low), high.max(extent.high))
}
