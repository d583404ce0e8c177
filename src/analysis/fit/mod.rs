//! Works out a game's loop from its recorded ticks and positions.

mod report;

pub use report::LoopReport;

use crate::{
    lanes::{Overrides, Plan},
    trace::Trace,
};

/// The lanes to run over a trace. If it holds a game's own ticks, that game leads.
pub fn plan(trace: &Trace, overrides: &Overrides) -> Plan {
    Plan::new(trace, overrides, None)
}
