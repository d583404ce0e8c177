//! One lane's figures. `metrics` says how each is named and serialized.

use std::{collections::BTreeMap, sync::Arc};

use super::{distribution::Dist, millis, tally::Tally};
use crate::{
    lanes::{Drawing, Subject, Totals},
    timestep::{Filter, Policy, Presentation},
    trace::{DisplayBasis, OutputBasis},
};

/// An error below this is the rounding of nanoseconds.
const ZERO_ERROR_MS: f64 = 0.001;

#[derive(Debug, Clone)]
pub struct LaneSummary {
    pub subject: Subject,
    /// The first of `segments`.
    pub segment: usize,
    /// More than one where a trace has so many that those of one policy are pooled.
    pub segments: usize,
    pub frames: u64,
    pub fps: Option<f64>,
    pub longest_frame_ms: f64,
    pub ticks: u64,
    pub largest_burst: u64,
    pub triggers: u64,
    pub trigger_kinds: BTreeMap<&'static str, u64>,
    pub trigger_ms: Option<Dist>,
    pub dropped_ms: f64,
    pub speed: Option<f64>,
    pub ticks_per_frame: BTreeMap<u64, u64>,
    pub leftover_ms: Option<Dist>,
    pub presentation_delay_ms: Option<Dist>,
    pub state_age_ms: Option<Dist>,
    pub tick_work_ms: Option<Dist>,
    pub output_delay_ms: Option<Dist>,
    pub animation_error_ms: Option<Dist>,
    /// Why `animation_error_ms` is none: without display times, this policy cannot have any.
    pub is_error_zero_by_construction: bool,
    /// Against frame starts, a filter seems to add the very error that it would remove on a display.
    pub is_error_unfair: bool,
    /// The whole distributions, which a report keeps for its histograms and for gates on any percentile.
    pub tally: Option<Arc<Tally>>,
}

/// Whether a filter changes ordinary deltas, and not only the longest.
pub fn smooths(policy: &Policy) -> bool {
    policy.rule().filters().iter().any(|filter| !matches!(filter, Filter::MaxDt(_)))
}

impl LaneSummary {
    pub fn new(subject: &Subject, tally: &Tally, totals: Totals, output: OutputBasis) -> Self {
        Self {
            subject: subject.clone(),
            segment: 0,
            segments: 1,
            frames: tally.frames,
            fps: (totals.wall > 0).then(|| tally.frames as f64 * 1e9 / totals.wall as f64),
            longest_frame_ms: millis(tally.longest_frame),
            ticks: tally.ticks_per_frame().map(|(ticks, frames)| ticks * frames).sum(),
            largest_burst: tally.largest_burst(),
            triggers: tally.triggers.count(),
            trigger_kinds: tally.trigger_kinds.iter().map(|(kind, &count)| (kind.name(), count)).collect(),
            trigger_ms: tally.triggers.brief(),
            dropped_ms: millis(totals.dropped),
            speed: totals.speed(),
            ticks_per_frame: tally.ticks_per_frame().collect(),
            leftover_ms: tally.leftover.brief(),
            presentation_delay_ms: tally.delay.brief(),
            state_age_ms: tally.state_age.brief(),
            // A policy's ticks are free only because nothing says what they cost.
            tick_work_ms: tally.work.brief().filter(|work| work.max > 0.0 || subject.is_observed()),
            output_delay_ms: tally.output.brief().filter(|_| output != OutputBasis::Unmeasured),
            animation_error_ms: tally.error.brief(),
            is_error_zero_by_construction: false,
            is_error_unfair: false,
            tally: None,
        }
    }

    /// Leaves out an animation error that is no measurement: against frame starts, a model that blends has none.
    pub fn against(mut self, display: DisplayBasis) -> Self {
        let follows_the_clock = self.subject.presentation() != Some(Presentation::Raw) || !self.has_fixed_step();
        self.is_error_zero_by_construction = display == DisplayBasis::FrameStart
            && follows_the_clock
            && !self.measures_motion()
            && self.animation_error_ms.is_some_and(|error| error.max < ZERO_ERROR_MS);
        self.is_error_unfair = display == DisplayBasis::FrameStart
            && follows_the_clock
            && !self.measures_motion()
            && smooths(&self.subject.policy);
        self.animation_error_ms.take_if(|_| self.is_error_zero_by_construction);
        self
    }

    /// Whether its animation error comes from where the game really drew.
    pub fn measures_motion(&self) -> bool {
        self.subject.game().is_some_and(|game| matches!(game.drawing, Drawing::Measured(_)))
    }

    pub fn has_fixed_step(&self) -> bool {
        self.subject.policy.rule().count().is_fixed()
    }

    /// False for an observed game that no policy fits: its rate and its triggers are then unknown.
    pub fn has_policy(&self) -> bool {
        self.subject.spelling().is_some()
    }

    /// The mean delay that the policy answers for, which leaves out the display or the link.
    pub fn own_delay_ms(&self) -> Option<f64> {
        Some(self.state_age_ms?.mean + self.tick_work_ms.map_or(0.0, |work| work.mean))
    }
}
