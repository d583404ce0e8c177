//! What is wrong with a lane, judged beside the others.

use crate::{
    analysis::{findings::visible, lane_summary::LaneSummary, millis},
    timestep::Presentation,
};

/// Frames this long, at this rate or below, are a slide show.
const CRAWLING_FPS: f64 = 20.0;
/// A mean error from which motion looks rough: a visible one in every fourth frame or so.
pub const ROUGH_ERROR_MS: f64 = 0.75;

/// A speed that is off by this much looks wrong at once.
const PLAIN_SPEED_ERROR: f64 = 0.05;

/// From the mildest to the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Its speed is off by enough to drift, but not to look slow.
    Drift,
    /// Nothing limits the catch-up after a stall.
    Unlimited,
    Judder,
    WrongSpeed,
    /// Its physics depend on the frame rate.
    UnfixedStep,
    /// Tick work holds it far below another lane's frame rate.
    Crawl,
    /// It crawls, and nothing stops its frames from growing.
    Spiral,
}

/// The mean animation error, where it can be compared. One that is zero by construction still beats one that is not.
pub fn error_ms(lane: &LaneSummary) -> Option<f64> {
    let error = lane.animation_error_ms.filter(|_| !lane.is_error_unfair);
    error.map(|error| error.mean).or(lane.is_error_zero_by_construction.then_some(0.0))
}

/// Whether a stall can leave it with any number of ticks to run, at once or as a debt.
pub fn is_unlimited(lane: &LaneSummary) -> bool {
    let policy = &lane.subject.policy;
    // An observed game may have a limit that no frame met.
    let is_unknown = lane.subject.is_observed() && policy.limit_in_ticks().is_none();
    !policy.limits_catch_up() && !is_unknown
}

fn wall_ms(lane: &LaneSummary) -> Option<f64> {
    Some(lane.frames as f64 * 1e3 / lane.fps.filter(|&fps| fps > 0.0)?)
}

/// The speed, without the part of a step that happens to be pending at the end: that is not lost.
pub fn speed(lane: &LaneSummary) -> Option<f64> {
    let speed = lane.speed?;
    let Some(wall_ms) = wall_ms(lane) else { return Some(speed) };
    let pending_ms = (1.0 - speed) * wall_ms - lane.dropped_ms.max(0.0);
    Some(speed + pending_ms.clamp(0.0, millis(lane.subject.policy.rate().period())) / wall_ms)
}

pub fn speed_error(lane: &LaneSummary) -> f64 {
    (speed(lane).unwrap_or(1.0) - 1.0).abs()
}

fn judders(lane: &LaneSummary, all: &[LaneSummary]) -> bool {
    let least_error = all.iter().filter_map(error_ms).fold(f64::MAX, f64::min);
    let error = error_ms(lane).unwrap_or(0.0);
    let is_rougher = error >= least_error + ROUGH_ERROR_MS;
    match lane.subject.presentation() {
        // A lane that blends has the error that the frames force on every lane, and a jolt at each hitch.
        Some(Presentation::Interpolate | Presentation::Extrapolate) => {
            is_rougher && lane.animation_error_ms.is_some_and(|error| error.p90 >= ROUGH_ERROR_MS)
        }
        Some(Presentation::Raw) | None => is_rougher || error >= millis(visible::ERROR),
    }
}

/// A lane's gravest flaw, with a measure of it by which less is better.
pub fn gravest(lane: &LaneSummary, all: &[LaneSummary]) -> Option<(Flaw, f64)> {
    let is_unlimited = is_unlimited(lane);
    let fps = lane.fps.unwrap_or(f64::MAX);
    let best_fps = all.iter().filter_map(|other| other.fps).fold(0.0, f64::max);
    let least_longest = all.iter().map(|other| other.longest_frame_ms).fold(f64::MAX, f64::min);
    let has_grown = lane.longest_frame_ms > (2.0 * least_longest).max(2e3 / CRAWLING_FPS);
    let crawls = fps < CRAWLING_FPS && fps < 0.7 * best_fps;
    let error = error_ms(lane).unwrap_or(0.0);
    let speed_error = speed_error(lane);
    let lost_ms = speed_error * wall_ms(lane).unwrap_or(0.0);
    let is_off_speed = speed_error >= visible::SPEED_ERROR && lost_ms >= millis(visible::LOST_TIME);
    let speed_steps = (speed_error / visible::SPEED_ERROR).round();

    let flaws = [
        (Flaw::Spiral, (crawls || has_grown) && is_unlimited && lane.triggers == 0, -fps),
        (Flaw::Crawl, crawls, -fps),
        (Flaw::UnfixedStep, !lane.has_fixed_step(), 0.0),
        (Flaw::WrongSpeed, is_off_speed && speed_error >= PLAIN_SPEED_ERROR, speed_steps),
        (Flaw::Judder, judders(lane, all), (error / ROUGH_ERROR_MS).round()),
        (Flaw::Unlimited, is_unlimited, 0.0),
        (Flaw::Drift, is_off_speed, speed_steps),
    ];
    flaws.into_iter().find(|&(_, applies, _)| applies).map(|(flaw, _, measure)| (flaw, measure))
}
