//! `tick-budget`: ticks that take most of their step, or overrun it.

use super::{context::Context, spiral::Ticks};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Basis, Evidence, Finding},
        },
        words::{count, duration, percent},
    },
    timestep::Nanos,
};

/// Above this share of its step, a tick leaves too little for drawing, and a slower machine spirals.
const TIGHT_SHARE: f64 = 2.0 / 3.0;
/// Overruns matter from this many, if they are also in one frame of a hundred.
const LEAST_OVERRUNS: u64 = 5;

/// Where the cost of ticks is read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    /// The lane's own tick work, measured or given.
    Ticks,
    /// The game's whole update, in a trace that times no more than that.
    Update,
}

#[derive(Debug, Default)]
pub struct TickBudget {
    ticking_frames: u64,
    /// Each frame with the time by which its ticks passed the tight share.
    tight: Evidence,
    tight_ticks: u64,
    tight_work: Nanos,
    tight_simulated: Nanos,
    overruns: u64,
    /// Those that are not already a hitch.
    quiet_overruns: u64,
}

impl TickBudget {
    #[inline(always)]
    pub fn add(&mut self, index: usize, ticks: Ticks, made_a_hitch: bool) {
        self.ticking_frames += 1;
        let over = ticks.work - (TIGHT_SHARE * ticks.simulated as f64) as Nanos;
        if over > 0 {
            self.tight.add(index, over);
            self.tight_ticks += ticks.count;
            self.tight_work = self.tight_work.saturating_add(ticks.work);
            self.tight_simulated += ticks.simulated;
            self.overruns += u64::from(ticks.work > ticks.simulated);
            self.quiet_overruns += u64::from(ticks.work > ticks.simulated && !made_a_hitch);
        }
    }

    pub fn finding(&self, context: &Context, cost: Cost) -> Option<Finding> {
        let overruns_often = self.quiet_overruns >= LEAST_OVERRUNS && 100 * self.quiet_overruns >= self.ticking_frames;
        if !self.tight.is_frequent(self.ticking_frames) && !overruns_often {
            return None;
        }
        let subject = match cost {
            Cost::Ticks => context.says("a tick took", "a tick would take"),
            Cost::Update => "update took, for each tick that was due,",
        };
        let mut summary = format!(
            "In {} ({} of those that tick), {subject} {}: {} of its step of {}.",
            count(self.tight.count, "frame"),
            percent(self.tight.share(self.ticking_frames)),
            duration(self.tight_work / self.tight_ticks as Nanos),
            percent(self.tight_work as f64 / self.tight_simulated.max(1) as f64),
            duration(self.tight_simulated / self.tight_ticks as Nanos),
        );
        if self.overruns > 0 {
            summary =
                format!("{summary} In {} it {} the step.", self.overruns, context.says("overran", "would overrun"));
        }
        let advice = format!(
            "Little is left for the rest of the frame, and a slower machine will spiral. Make the tick cheaper, or lower \
             the tick rate ({}).",
            context.remedies.change_tick_rate
        );
        let finding = context.finding(Cause::TickBudget, &self.tight, summary, advice);
        Some(if cost == Cost::Update { Finding { basis: Basis::Modelled, ..finding } } else { finding })
    }
}
