//! The panels. Each draws the dashboard's state into an area, and changes nothing.

mod charts;
mod chrome;
mod histograms;
mod lag;
mod lanes;
mod loupe;
mod overlay;
mod scene;
mod status;
mod strip;
mod table;

pub use overlay::draw as overlay;
use ratatui::{buffer::Buffer, layout::Rect};

use super::Dashboard;
use crate::timestep::{MILLISECOND, Nanos};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    TooSmall,
    Status,
    Hints,
    Trajectory,
    Motion,
    FocusedStrip,
    Loupe,
    Scene,
    Caption,
    Table,
    LaneFrame,
    LaneName(usize),
    Strip(usize),
    LaneTrajectory(usize),
    Lag,
    Ticks,
    Leftover,
    Triggers,
    Delay,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cadence {
    /// Every frame, but only what is new.
    Sweep,
    Every(Nanos),
    /// Only when the whole screen is drawn.
    Still,
}

/// How far the simulation had got at the previous paint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub clock: Nanos,
    pub frames: u64,
}

/// What a panel draws from and into.
struct Context<'a> {
    dashboard: &'a Dashboard,
    area: Rect,
    buffer: &'a mut Buffer,
    /// None when a sweep must be drawn whole, with its border and axes.
    since: Option<Progress>,
    damage: &'a mut Vec<Rect>,
}

impl Panel {
    pub fn cadence(self) -> Cadence {
        let every = |millis: Nanos| Cadence::Every(millis * MILLISECOND);
        match self {
            Self::Trajectory
            | Self::Motion
            | Self::FocusedStrip
            | Self::Strip(_)
            | Self::LaneTrajectory(_)
            | Self::Lag => Cadence::Sweep,
            Self::Scene => every(50),
            Self::Status | Self::Hints => every(100),
            Self::Loupe
            | Self::Table
            | Self::LaneName(_)
            | Self::Ticks
            | Self::Leftover
            | Self::Triggers
            | Self::Delay => every(500),
            Self::TooSmall | Self::Caption | Self::LaneFrame => Cadence::Still,
        }
    }

    /// A sweep adds the areas that it changed to `damage`.
    pub fn draw(
        self,
        dashboard: &Dashboard,
        area: Rect,
        buffer: &mut Buffer,
        since: Option<Progress>,
        damage: &mut Vec<Rect>,
    ) {
        let context = &mut Context { dashboard, area, buffer, since, damage };
        match self {
            Self::TooSmall => status::too_small(context),
            Self::Status => status::status(context),
            Self::Hints => status::hints(context),
            Self::Trajectory => charts::trajectory(context),
            Self::Motion => charts::motion(context),
            Self::FocusedStrip => strip::draw(context, dashboard.view.focus),
            Self::Strip(lane) => strip::draw(context, lane),
            Self::Loupe => loupe::draw(context),
            Self::Scene => scene::draw(context),
            Self::Caption => lanes::caption(context),
            Self::Table => table::draw(context),
            Self::LaneFrame => lanes::frame(context),
            Self::LaneName(lane) => lanes::name(context, lane),
            Self::LaneTrajectory(lane) => lanes::trajectory(context, lane),
            Self::Lag => lag::draw(context),
            Self::Ticks => histograms::ticks(context),
            Self::Leftover => histograms::leftover(context),
            Self::Triggers => histograms::triggers(context),
            Self::Delay => histograms::delay(context),
        }
    }
}
