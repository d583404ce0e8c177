//! Settings that change only what is shown, and that all screens share.

use super::simulation::KEPT;
use crate::timestep::{MILLISECOND, Nanos, SECOND};

/// The widths of the sweep.
pub const ZOOMS: [Nanos; 7] = [250 * MILLISECOND, 500 * MILLISECOND, SECOND, 2 * SECOND, 4 * SECOND, 8 * SECOND, KEPT];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub focus: usize,
    /// How much time the charts show.
    pub sweep: Nanos,
    pub window: Window,
}

impl Default for View {
    fn default() -> Self {
        Self { focus: 0, sweep: 2 * SECOND, window: Window::WholeRun }
    }
}

/// The frames that histograms and figures cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
