//! What the search keeps of a candidate's run.

use std::ops::Range;

use crate::{
    analysis::{
        distribution::{Bulk, Record},
        lane_summary::LaneSummary,
        millis,
        tally::Tally,
    },
    lanes::{Cursor, LaneFrame, LaneSpec, Plan},
    timestep::{Nanos, Policy},
    trace::Trace,
};

/// A long trace is sampled in this many stretches, each long enough for filters to settle and a spiral to start.
const STRETCHES: usize = 12;
const STRETCH_FRAMES: usize = 1000;
const PROGRESS_FRAMES: usize = 1 << 17;

/// Times are milliseconds.
#[derive(Debug, Clone)]
pub struct Score {
    pub policy: Policy,
    /// The mean animation error, leaving out the frames that met a limit: `speed` accounts for those.
    pub error: f64,
    /// The mean delay that the policy answers for, without the display's or the link's.
    pub own_delay: f64,
    pub delay_p99: f64,
    pub frame_time: f64,
    /// Blind to the time that is pending at the end, and to the history that a mean starts with.
    pub speed: f64,
}

#[derive(Default)]
struct Sums {
    frames: u64,
    wall: Nanos,
    error: Nanos,
    errors: u64,
    own_delay: f64,
    lost: Nanos,
}

impl Sums {
    #[inline]
    fn add(&mut self, frame: &LaneFrame) {
        self.frames += 1;
        self.wall += frame.dt;
        self.own_delay += (frame.state_age.unwrap_or(0) + frame.work.unwrap_or(0)) as f64;
        match (frame.trigger, frame.error) {
            (Some(_), _) => self.lost += frame.dropped,
            (None, Some(error)) => {
                self.error += error;
                self.errors += 1;
            }
            (None, None) => {}
        }
    }

    fn score(&self, policy: &Policy, delay_p99: Option<Nanos>) -> Score {
        let frames = self.frames.max(1) as f64;
        Score {
            policy: policy.clone(),
            error: millis(self.error) / self.errors.max(1) as f64,
            own_delay: self.own_delay / 1e6 / frames,
            delay_p99: millis(delay_p99.unwrap_or(0)),
            frame_time: millis(self.wall) / frames,
            speed: 1.0 - self.lost as f64 / self.wall.max(1) as f64,
        }
    }
}

impl Score {
    pub fn of_sample(trace: &Trace, plan: &Plan, policy: &Policy, frames: &Range<usize>) -> Self {
        let is_short = frames.len() <= STRETCHES * STRETCH_FRAMES;
        let spacing = if is_short { frames.len() } else { frames.len().div_ceil(STRETCHES) };
        let length = if is_short { frames.len() } else { STRETCH_FRAMES };
        let (mut sums, mut delays) = (Sums::default(), Bulk::default());
        for start in frames.clone().step_by(spacing) {
            let lane = plan.what_if(policy, start..frames.end.min(start + length));
            for frame in Cursor::new(trace, &lane).frames(trace) {
                sums.add(&frame);
                frame.delay().inspect(|&delay| delays.record(delay));
            }
        }
        sums.score(policy, delays.finish().quantile(0.99))
    }

    /// `progress` is told each further share of the lane that has run.
    pub fn of_whole(trace: &Trace, lane: &LaneSpec, progress: impl Fn(f64)) -> (Self, LaneSummary) {
        let mut sums = Sums::default();
        let mut told = lane.frames.start;
        let (tally, totals) = Tally::of(trace, lane, |frame| {
            sums.add(frame);
            if frame.index >= told + PROGRESS_FRAMES {
                progress((frame.index - std::mem::replace(&mut told, frame.index)) as f64 / lane.frames.len() as f64);
            }
        });
        let summary = LaneSummary::new(&lane.subject, &tally, totals, trace.basis.output).against(trace.basis.display);
        (sums.score(&lane.subject.policy, tally.delay.quantile(0.99)), summary)
    }
}
