//! `slow-motion`: game time that is lost outside hitches and spirals, however the game draws.

use super::{context::Context, episode::Episode};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
            visible,
        },
        words::{count, duration, number, percent, span},
    },
    lanes::LaneFrame,
    timestep::{MILLISECOND, Nanos},
};

/// A filter's rounding stays below this in a frame. It counts in the total, but starts no episode.
const LEAST_LOSS: Nanos = MILLISECOND;
/// A stretch that loses this share of its time is seen, however well the rest runs.
const EPISODE_LOSS: f64 = 0.04;

#[derive(Debug, Default)]
pub struct LostTime {
    /// Less what was gained.
    net: Nanos,
    in_start_up: Nanos,
    losses: Evidence,
    gains: Evidence,
    episode: Episode,
    worst_episode: Option<Episode>,
}

impl LostTime {
    #[inline]
    pub fn add(&mut self, frame: &LaneFrame, lost: Nanos) {
        self.net += lost;
        if lost > 0 { &mut self.losses } else { &mut self.gains }.add(frame.index, lost.abs());
        if lost.abs() >= LEAST_LOSS {
            let time = frame.time - frame.dt..frame.time;
            if self.episode.has_ended_by(&time) {
                self.close_episode();
            }
            self.episode.add(frame.index, time, lost);
        }
    }

    /// Start-up alone gives no finding, but it is part of the figures of one.
    pub fn add_start_up(&mut self, lost: Nanos) {
        self.in_start_up += lost;
    }

    pub fn close_episode(&mut self) {
        let episode = std::mem::take(&mut self.episode);
        let lost = episode.evidence.total;
        let is_visible = lost >= visible::LOST_TIME && lost as f64 >= EPISODE_LOSS * episode.length() as f64;
        if is_visible && self.worst_episode.as_ref().is_none_or(|worst| lost > worst.evidence.total) {
            self.worst_episode = Some(episode);
        }
    }

    /// `running` is the wall time in which the game was not paused.
    pub fn finding(&self, context: &Context, running: Nanos) -> Option<Finding> {
        let is_steady =
            self.net.abs() >= visible::LOST_TIME && self.net.abs() as f64 >= visible::SPEED_ERROR * running as f64;
        if is_steady && self.net < 0 {
            // A filter that pays back a hitch gains no time overall.
            return context.lane.speed.is_some_and(|speed| speed > 1.0).then(|| self.gain(context));
        }
        if !is_steady && self.worst_episode.is_none() {
            return None;
        }
        let (lane, mut evidence) = (context.lane, self.losses.clone());
        let worst = self.worst_episode.as_ref();
        evidence.total = (self.net + self.in_start_up).max(worst.map_or(0, |episode| episode.evidence.total));

        let ran = format!("{} {} at {} speed", context.the_game(), context.says("ran", "would run"), context.speed());
        let lost = duration(evidence.total);
        let frames = count(evidence.count, "frame");
        let mut sentences = vec![if lane.dropped_ms > 0.0 && span(lane.dropped_ms) != lost {
            let all = span(lane.dropped_ms);
            format!("{ran} and {} {all}. Of that, {lost} is in {frames}.", context.says("lost", "lose"))
        } else {
            format!("{ran} and {} {lost} behind, in {frames}.", context.says("fell", "fall"))
        }];
        if let Some(episode) = worst.filter(|episode| 2 * episode.length() < running) {
            let speed = percent((1.0 - episode.evidence.total as f64 / episode.length() as f64).max(0.0));
            let from = duration(context.trace.first_time + episode.time.start);
            sentences.push(format!("The worst stretch, {} from {from} on, is at {speed}.", duration(episode.length())));
        }
        sentences.extend(limit(context));
        Some(context.finding(Cause::SlowMotion, &evidence, sentences.join(" "), advice(context)))
    }

    fn gain(&self, context: &Context) -> Finding {
        let mut evidence = self.gains.clone();
        evidence.total = -self.net;
        let summary = format!(
            "{} {} at {} speed and {} {}: frames count for more game time than they take.",
            context.the_game(),
            context.says("ran", "would run"),
            context.speed(),
            context.says("gained", "gain"),
            duration(evidence.total),
        );
        if context.is_observed() {
            let advice =
                "Unless the game is meant to run fast here, look for a delta that is scaled, snapped or added twice.";
            return context.finding(Cause::Unexplained, &evidence, summary, advice.into());
        }
        let advice = "Snap the delta only to the display's true refresh rate, and pay back what the snapping invents.";
        context.finding(Cause::RateMismatch, &evidence, summary, advice.into())
    }
}

fn limit(context: &Context) -> Option<String> {
    let fps = context.policy().lowest_full_speed_fps().filter(|_| context.lane.triggers > 0)?;
    Some(if fps.is_finite() {
        format!("Its limit needs {} fps for full speed.", number(fps))
    } else {
        "Its limit discards the leftover time at any frame rate.".into()
    })
}

fn advice(context: &Context) -> String {
    let lower_rate = format!("lower the tick rate ({}) or make these frames faster", context.remedies.change_tick_rate);
    match context.remedies.change_limit {
        _ if context.lane.triggers == 0 => {
            "No limit fired. Look for a delta that is capped, scaled or snapped before it reaches the \
             accumulator. A time scale that you set on purpose looks the same."
                .into()
        }
        Some(how) => format!("If ticks are cheap, raise the limit ({how}). Otherwise {lower_rate}."),
        None => format!("The engine's limit is fixed, so {lower_rate}."),
    }
}
