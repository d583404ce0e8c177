//! The parts of the dashboard's state that are plain values.

use super::{Playback, scenarios::Scenario};
use crate::{
    analysis::findings::Finding,
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::Event,
};

pub enum Mode {
    Live(Controls),
    Replay(Box<Playback>),
}

/// What only a live run has.
#[derive(Debug, Default)]
pub struct Controls {
    pub(super) load: Load,
    /// What has happened since the last frame.
    pub(super) events: Vec<Event>,
    /// The length of the recording under way.
    pub(super) recorded: Option<Nanos>,
}

impl From<Load> for Controls {
    fn from(load: Load) -> Self {
        Self { load, ..Self::default() }
    }
}

/// Real disturbances of the cadence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Load {
    /// The length of a stall, and how often one comes.
    pub hitch: Option<(Nanos, Nanos)>,
    /// A frame starts up to this far either side of its deadline.
    pub jitter: Nanos,
}

#[derive(Debug, Clone)]
pub struct Connection {
    pub answers: bool,
    pub is_ssh: bool,
    /// The median of the last second's.
    pub round_trip: Option<Nanos>,
    pub bits_per_second: f64,
    pub limit: Limit,
    pub caveat: Option<String>,
}

/// What sets the cadence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Fps,
    /// Still `--fps`, but only because the slow panels are waiting for the link.
    PanelsSlowed,
    Link,
    Ack,
    Work,
}

pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    pub shown_at: Option<Nanos>,
}

/// The widths of the sweep.
pub const ZOOMS: [Nanos; 7] =
    [250 * MILLISECOND, 500 * MILLISECOND, SECOND, 2 * SECOND, 4 * SECOND, 8 * SECOND, 16 * SECOND];

/// Settings that change only what is shown.
pub struct View {
    pub is_comparing: bool,
    pub focus: usize,
    pub sweep: Nanos,
    pub window: Window,
    pub overlay: Option<Overlay>,
    pub scenario: Option<&'static Scenario>,
}

impl View {
    pub fn new(is_comparing: bool) -> Self {
        Self { is_comparing, focus: 0, sweep: 2 * SECOND, window: Window::WholeRun, overlay: None, scenario: None }
    }

    /// Lag builds up over seconds, so its chart is wider in time than the others.
    pub fn lag_sweep(&self) -> Nanos {
        (4 * self.sweep).min(ZOOMS[ZOOMS.len() - 1])
    }
}

/// The frames that histograms and figures cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Window {
    WholeRun,
    Recent,
}

impl Window {
    pub const RECENT: Nanos = 5 * SECOND;

    pub fn name(self) -> &'static str {
        match self {
            Self::WholeRun => "whole run",
            Self::Recent => "last 5 s",
        }
    }
}

pub enum Overlay {
    Help,
    /// The list of policies, to add a lane or to change the focused one.
    Policies {
        selected: usize,
        adds: bool,
    },
    Findings {
        selected: usize,
        findings: Vec<Finding>,
    },
}
