//! The causes that depend on the policy: uneven raw motion, slow motion and the spiral.

use std::{mem::take, ops::Range};

use super::{Cause, Evidence, Finding, Survey};
use crate::{
    analysis::{
        LaneSummary,
        words::{count, duration, number, percent, span},
    },
    lanes::LaneFrame,
    timestep::{MILLISECOND, Nanos, Policy, Presentation},
};

/// A raw frame that is off by less than this goes unseen, which is why a very high tick rate needs no blending.
const VISIBLE_JUMP: Nanos = 3 * MILLISECOND;
/// Tick work that holds frames at this length has the game below 20 fps.
const CRAWLING_FRAME: Nanos = 50 * MILLISECOND;

/// Overloaded frames that come close together. A few of them are an accident; a run is a cause.
#[derive(Debug, Default)]
struct Episodes {
    confirmed: Evidence,
    confirmed_time: Nanos,
    current: Evidence,
    started: Nanos,
    latest: Nanos,
}

impl Episodes {
    const GAP: Nanos = 500 * MILLISECOND;
    const LEAST_FRAMES: u64 = 4;
    const LEAST_LOSS: Nanos = 50 * MILLISECOND;

    fn add(&mut self, index: usize, frame: Range<Nanos>, lost: Nanos) {
        if self.current.count == 0 || frame.start - self.latest > Self::GAP {
            self.close();
            self.started = frame.start;
        }
        self.latest = frame.end;
        self.current.add(index, lost);
    }

    fn close(&mut self) {
        let (episode, length) = (take(&mut self.current), self.latest - self.started);
        if episode.count >= Self::LEAST_FRAMES && episode.total >= Self::LEAST_LOSS.max(length / 25) {
            self.confirmed.merge(episode);
            self.confirmed_time += length;
        }
    }
}

pub struct Symptoms<'a> {
    survey: &'a Survey<'a>,
    explained: Range<usize>,
    /// Steps in a typical frame, if the lane draws raw.
    raw_ratio: Option<f64>,
    usual_ticks: u64,
    clock: Nanos,
    previous_lag: Nanos,
    previous_dt: Nanos,
    uneven: Evidence,
    /// The length of the uneven frames, and how many of them ran too few ticks.
    uneven_time: Nanos,
    short_of_usual: u64,
    slow: Episodes,
    spiral: Episodes,
}

impl<'a> Symptoms<'a> {
    pub fn new(survey: &'a Survey, policy: &Policy, frames: Range<usize>) -> Self {
        let is_raw = policy.presentation == Presentation::Raw && policy.rule.count.is_fixed();
        let raw_ratio = is_raw.then(|| survey.typical_dt(frames) as f64 / policy.rate.period() as f64);
        Self {
            survey,
            explained: 0..0,
            raw_ratio,
            usual_ticks: raw_ratio.map_or(0, |ratio| ratio.round() as u64),
            clock: 0,
            previous_lag: 0,
            previous_dt: 0,
            uneven: Evidence::default(),
            uneven_time: 0,
            short_of_usual: 0,
            slow: Episodes::default(),
            spiral: Episodes::default(),
        }
    }

    /// `source_dt` is the frame's own length, which is the step's too unless tick work stretched it.
    #[inline]
    pub fn observe(&mut self, index: usize, source_dt: Nanos, step: &LaneFrame) {
        let fell_behind = step.lag - self.previous_lag;
        let frame = self.clock..self.clock + step.dt;
        if index >= self.explained.end {
            self.explained = self.survey.next_explained(index);
        }
        if step.dt > source_dt {
            let stuck = step.dt >= CRAWLING_FRAME && step.ticks > 1 && step.dt >= self.previous_dt / 20 * 19;
            if stuck || step.trigger.is_some() {
                self.spiral.add(index, frame.clone(), step.dt - source_dt);
            }
        } else if index < self.explained.start {
            if step.trigger.is_some() {
                // A `carry` stage fires while it pays its debt off, too.
                if fell_behind > 0 {
                    self.slow.add(index, frame.clone(), fell_behind);
                }
            } else if self.raw_ratio.is_some() && step.ticks != self.usual_ticks && fell_behind.abs() >= VISIBLE_JUMP {
                self.uneven.add(index, fell_behind.abs());
                self.uneven_time += step.dt;
                self.short_of_usual += u64::from(step.ticks < self.usual_ticks);
            }
        }
        (self.clock, self.previous_lag, self.previous_dt) = (frame.end, step.lag, step.dt);
    }

    pub fn diagnose(mut self, lane: &LaneSummary) -> Vec<Finding> {
        self.slow.close();
        self.spiral.close();
        let texts = [self.describe_uneven(lane), self.describe_slow(lane), self.describe_spiral(lane)];
        let found = texts.into_iter().zip([self.uneven, self.slow.confirmed, self.spiral.confirmed]);
        let finding = |(text, evidence): (Option<(Cause, String, String)>, Evidence)| {
            let (cause, summary, advice) = text?;
            let finding = evidence.into_finding(cause, self.survey.trace.first_frame, summary, advice);
            Some(Finding { policy: Some(lane.subject.policy.to_string()), ..finding })
        };
        found.filter_map(finding).collect()
    }

    fn describe_uneven(&self, lane: &LaneSummary) -> Option<(Cause, String, String)> {
        let (ratio, uneven) = (self.raw_ratio?, &self.uneven);
        let share = uneven.count as f64 / lane.frames as f64;
        // Frames that are not drawn show no judder; what is left is in the error between those that are.
        let is_seen = lane.animation_error_ms.is_some_and(|error| error.max >= 3.0 && error.mean >= 0.05);
        if uneven.count < 4 || share < 0.005 || !is_seen {
            return None;
        }
        let rates_agree = self.usual_ticks > 0 && (ratio / self.usual_ticks as f64 - 1.0).abs() < 0.03;
        // Noise errs both ways; a difference in rate errs one way.
        let both_ways = (uneven.count / 4..=uneven.count * 3 / 4).contains(&self.short_of_usual);
        let (fps, rate) =
            (number(uneven.count as f64 * 1e9 / self.uneven_time.max(1) as f64), lane.subject.policy.rate);
        let effect =
            format!("Drawn raw, motion is off by {} in {} of the frames", duration(uneven.mean()), percent(share));
        let blended = Policy { presentation: Presentation::Interpolate, ..lane.subject.policy.clone() }.short_name();
        let interpolate = format!("Draw a blend of the last two states (--policy {blended})");
        Some(if rates_agree && both_ways {
            let summary = format!(
                "{effect}: the frame rate agrees with {rate} Hz, but noise around a step boundary gives {} and {} ticks.",
                self.usual_ticks - 1,
                self.usual_ticks + 1
            );
            (
                Cause::BoundaryJitter,
                summary,
                format!("{interpolate}, or steady the count with snap, nearest or hysteresis."),
            )
        } else {
            let summary = format!("{effect}: {fps} fps cannot divide {rate} ticks a second evenly.");
            (Cause::RateMismatch, summary, format!("{interpolate}, or tick at a multiple of the frame rate."))
        })
    }

    fn describe_slow(&self, lane: &LaneSummary) -> Option<(Cause, String, String)> {
        let (slow, time) = (&self.slow.confirmed, self.slow.confirmed_time);
        slow.frames.first()?;
        let limit = lane.subject.policy.lowest_full_speed_fps();
        let summary = format!(
            "For {} the game runs at {} speed and falls {} behind: {} too long for the policy's limit{}.",
            duration(time),
            percent((1.0 - slow.total as f64 / time as f64).max(0.0)),
            duration(slow.total),
            count(slow.count, "frame"),
            limit.map_or(String::new(), |fps| format!(", which needs {} fps", number(fps))),
        );
        let advice = "If ticks are cheap, raise the limit; otherwise lower the tick rate or make these frames faster.";
        Some((Cause::SlowMotion, summary, advice.into()))
    }

    fn describe_spiral(&self, lane: &LaneSummary) -> Option<(Cause, String, String)> {
        let spiral = &self.spiral.confirmed;
        spiral.frames.first()?;
        let summary = format!(
            "Tick work sets the pace for {}: {} reach up to {} and {}, and the game runs at {} speed.",
            duration(self.spiral.confirmed_time),
            count(spiral.count, "frame"),
            span(lane.longest_frame_ms),
            count(lane.largest_burst, "tick"),
            percent(lane.speed.unwrap_or(0.0)),
        );
        let step = duration(lane.subject.policy.rate.period());
        let mut advice =
            format!("A tick must cost well under its step of {step}: make it cheaper or lower the tick rate.");
        if lane.largest_burst > 2 {
            advice += " A low limit such as drop:2, or a budget stage, keeps frames coming but slows the game.";
        }
        Some((Cause::Spiral, summary, advice))
    }
}
