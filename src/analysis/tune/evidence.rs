//! Says why a policy was picked.

use super::{Score, is_bounded, score::FULL_SPEED};
use crate::{
    analysis::words::{count, duration, percent, span},
    timestep::{Nanos, Presentation},
    trace::{DisplayBasis, Trace},
};

/// The current policy and the pick, on the whole trace and on the held-out frames.
pub struct Evidence {
    pub now: Score,
    pub pick: Score,
    pub now_held_out: Score,
    pub confirmation: Score,
}

impl Evidence {
    pub fn reason(&self, keep_current: bool, held_out: usize) -> String {
        let Self { now, pick, now_held_out, confirmation } = self;
        let errors = format!("{} against {}", span(pick.error), span(now.error));
        let checked = format!(
            "On the last {}, which the search did not use: {} against {}.",
            count(held_out as u64, "frame"),
            span(confirmation.error),
            span(now_held_out.error)
        );
        if keep_current {
            return format!(
                "The current policy is already as good: the best found, {}, has a mean animation error of {errors}. {checked}",
                pick.policy
            );
        }
        let unbounded = if is_bounded(&now.policy) { "" } else { " The current policy has no such limit." };
        format!(
            "Mean animation error is {errors} now, presentation delay (p99) {} against {}, and the game keeps {} of \
             its time against {}. {checked} Under overload no frame catches up more than {}.{unbounded}",
            span(pick.delay),
            span(now.delay),
            percent(pick.kept),
            percent(now.kept),
            duration((1e9 / pick.policy.lowest_full_speed_fps().unwrap_or(1.0)) as Nanos),
        )
    }

    pub fn notes(&self, trace: &Trace, keep_current: bool) -> Vec<String> {
        let notes = [
            (
                trace.basis.display == DisplayBasis::FrameStart,
                "This trace has no display times, so filters cannot be judged and were not tried: against frame starts, \
                 plain interpolation has no error by construction. If the game ran under vsync, pass --display-hz.",
            ),
            (
                !keep_current && self.pick.policy.presentation != Presentation::Interpolate,
                "Interpolation does not fit --max-delay at this speed.",
            ),
            (
                !keep_current && self.pick.policy.presentation == Presentation::Extrapolate,
                "Extrapolation overshoots at collisions, which these figures do not show.",
            ),
            (
                self.pick.kept < FULL_SPEED,
                "No bounded policy keeps full speed here. If ticks cost too much, try lower rates with --tick-rates; \
                 if the trace has a loading screen, cut it out with --from or --until.",
            ),
        ];
        notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned()).collect()
    }
}
