//! `spiral`: tick work that makes frames grow, or pins them at the limit.

use std::ops::Range;

use super::{context::Context, episode::Episode};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
            visible,
        },
        words::{count, duration, percent, span},
    },
    engines::Remedies,
    lanes::LaneFrame,
    timestep::{MILLISECOND, Nanos, SECOND},
};

/// Fewer overloaded frames in a row are a hitch.
pub(super) const LEAST_FRAMES: u64 = 4;
/// At this cost for each unit of game time, the rest of a frame's work is enough to close the circle.
const LEAST_LOAD: f64 = 0.85;
/// Tick work that holds frames at this length has the game near 20 fps.
const CRAWLING_WORK: Nanos = 45 * MILLISECOND;

/// The ticks of one frame. Their work shows in the next frame's `dt`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ticks {
    pub count: u64,
    pub work: Nanos,
    pub simulated: Nanos,
}

/// Finds spirals where the cost of ticks is measured or given.
#[derive(Debug, Default)]
pub struct Spirals {
    current: Episode,
    /// The tick count at the start of the current episode, and the latest.
    first_ticks: u64,
    latest_ticks: u64,
    evidence: Evidence,
    length: Nanos,
    work: Nanos,
    simulated: Nanos,
    pub stretches: Vec<Range<usize>>,
}

impl Spirals {
    /// Takes the frame, and says so, if the `ticks` before it overloaded it.
    #[inline]
    pub fn offer(&mut self, frame: &LaneFrame, ticks: Ticks) -> bool {
        let is_overloaded = ticks.count > 1
            && ticks.work as f64 >= LEAST_LOAD * ticks.simulated as f64
            && (ticks.work >= CRAWLING_WORK || frame.trigger.is_some() || ticks.work > ticks.simulated);
        if !is_overloaded {
            return false;
        }
        let time = frame.time - frame.dt..frame.time;
        if self.current.has_ended_by(&time) {
            self.close_episode();
        }
        if self.current.evidence.is_empty() {
            self.first_ticks = ticks.count;
        }
        self.latest_ticks = ticks.count;
        self.work = self.work.saturating_add(ticks.work);
        self.simulated += ticks.simulated;
        self.current.add(frame.index, time, (frame.dt - ticks.simulated / ticks.count as Nanos).max(0));
        true
    }

    /// Whether the frames that it has just taken are already too many for an accident.
    pub fn is_under_way(&self) -> bool {
        // A loop that works off a hitch in a few shrinking bursts has recovered.
        let is_recovering = self.latest_ticks < self.first_ticks && self.current.length() < SECOND;
        self.current.evidence.count >= LEAST_FRAMES && !is_recovering
    }

    pub fn close_episode(&mut self) {
        if self.is_under_way() {
            self.evidence.merge(&self.current.evidence);
            self.length += self.current.length();
            self.stretches.push(self.current.frames.clone());
        }
        self.current = Episode::default();
    }

    pub fn finding(&self, context: &Context) -> Option<Finding> {
        self.stretches.first()?;
        let lane = context.lane;
        let mut summary = format!(
            "Tick work {} the pace for {} ({}), at {} of the game time that it advances. Frames {} {} and {}.",
            context.says("set", "would set"),
            duration(self.length),
            count(self.evidence.count, "frame"),
            percent(self.work as f64 / self.simulated.max(1) as f64),
            context.says("reached", "would reach"),
            span(lane.longest_frame_ms),
            count(lane.largest_burst, "tick"),
        );
        // Without a limit no time is lost, and the speed would be false comfort.
        if let Some(speed) = lane.speed.filter(|&speed| speed < 1.0 - visible::SPEED_ERROR) {
            summary = format!(
                "{summary} {} {} at {} speed.",
                context.the_game(),
                context.says("ran", "would run"),
                percent(speed)
            );
        }
        Some(context.finding(Cause::Spiral, &self.evidence, summary, advice(context.remedies)))
    }
}

pub(super) fn advice(remedies: &Remedies) -> String {
    format!(
        "A tick must cost well under its step: make it cheaper, or lower the tick rate ({}). A higher limit only makes \
         the frames longer; a low one keeps them coming, but slows the game.",
        remedies.change_tick_rate
    )
}
