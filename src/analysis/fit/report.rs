//! What is known of the game's own loop. Serialized, this is `loop` in the JSON report.

use serde::Serialize;

use crate::{
    analysis::distribution::{Dist, Distribution},
    lanes::{Origin, Plan},
    timestep::Nanos,
    trace::{Column, Trace},
};

#[derive(Debug, Clone, Serialize)]
pub struct LoopReport {
    /// As `--policy` takes it. None if nothing says, or if no policy fits the ticks.
    pub policy: Option<String>,
    pub origin: Origin,
    /// The share of frames whose ticks the fitted policy reproduces.
    #[serde(rename = "match")]
    pub matched: Option<f64>,
    pub tick_cost_ms: Option<Dist>,
    /// Tick work over game time: above 1, no policy keeps up.
    pub load: Option<f64>,
    /// The loop in a sentence, such as "Your loop is drop:4@50/interpolate, on 100% of frames."
    pub summary: String,
    /// What the trace cannot determine, a sentence each, with how to record it.
    pub unknown: Vec<String>,
}

impl LoopReport {
    pub fn new(trace: &Trace, plan: &Plan) -> Self {
        let segments = plan.segments(trace.frames.len());
        let subject = segments.last().map(|segment| &segment.lanes[0].subject);
        let origin = subject.map_or(Origin::Assumed, |subject| subject.origin);
        let policy = subject.filter(|_| origin != Origin::Assumed).and_then(|subject| subject.spelling());
        let costs: Distribution = (0..trace.frames.len()).filter_map(|index| tick_cost(trace, index)).collect();
        Self {
            policy,
            origin,
            matched: None,
            tick_cost_ms: costs.brief(),
            load: None,
            summary: String::new(),
            unknown: Vec::new(),
        }
    }
}

fn tick_cost(trace: &Trace, index: usize) -> Option<Nanos> {
    trace.frames.whole(Column::TickWork, index)?.checked_div(trace.frames.whole(Column::Ticks, index)?)
}
