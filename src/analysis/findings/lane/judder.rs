//! `rate-mismatch` and `boundary-jitter`: the uneven motion of a game that draws its latest state as it is.

use super::context::Context;
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Basis, Evidence, Finding},
            visible,
        },
        words::{count, duration, fps, grouped, percent},
    },
    engines::Engine,
    lanes::LaneFrame,
    timestep::{Nanos, Presentation},
};

/// A frame rate this close to a divisor or a multiple of the tick rate is meant to match it.
const RATES_AGREE_WITHIN: f64 = 0.03;
/// One odd tick may be the loop settling into its phase.
const LEAST_ODD_FRAMES: u64 = 2;
/// Jumps too small to be seen alone are seen once they are in one frame of this many.
const SMALL_JUMPS_ONE_IN: u64 = 200;

#[derive(Debug)]
pub struct Judder {
    usual_dt: Nanos,
    step: Nanos,
    /// Steps in a usual frame.
    ratio: f64,
    usual_ticks: u64,
    evidence: Evidence,
    /// Of those frames, the ones with more and with fewer ticks than usual.
    extra: u64,
    missing: u64,
}

impl Judder {
    pub fn new(usual_dt: Nanos, step: Nanos) -> Self {
        let ratio = usual_dt as f64 / step as f64;
        Self {
            usual_dt,
            step,
            ratio,
            usual_ticks: ratio.round() as u64,
            evidence: Evidence::default(),
            extra: 0,
            missing: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, frame: &LaneFrame, error: Nanos) {
        self.evidence.add(frame.index, error);
        self.extra += u64::from(frame.ticks > self.usual_ticks);
        self.missing += u64::from(frame.ticks < self.usual_ticks);
    }

    /// `short_deltas` is the number and the length of the trace's lone short frames.
    pub fn finding(&self, context: &Context, short_deltas: Option<(u64, Nanos)>) -> Option<Finding> {
        let (evidence, frames) = (&self.evidence, context.lane.frames);
        let odd = self.extra + self.missing;
        let is_seen = evidence.worst >= visible::JOLT || evidence.count * SMALL_JUMPS_ONE_IN >= frames;
        if odd < LEAST_ODD_FRAMES || !is_seen {
            return None;
        }
        let (cause, why) = self.explain(context, short_deltas);
        let summary = format!(
            "{why} Drawn raw, motion {} off by {} in {} ({}).",
            if context.lane.measures_motion() { "was" } else { "would be" },
            duration(evidence.mean()),
            count(evidence.count, "frame"),
            percent(evidence.share(frames)),
        );
        let basis = if context.lane.measures_motion() { Basis::Measured } else { Basis::Modelled };
        Some(Finding { basis, ..context.finding(cause, evidence, summary, advice(context, cause)) })
    }

    /// A mismatch that shows as `slow_motion`, because the limit cuts every frame to the same ticks.
    pub fn behind_the_limit(&self, context: &Context, slow_motion: &Finding) -> Option<Finding> {
        let most_ticks = context.lane.largest_burst;
        // A limit of one tick ties the ticks to the frames by design.
        let is_cut = most_ticks > 1 && context.lane.triggers > 0 && self.ratio > most_ticks as f64;
        let from_whole_ticks = (self.ratio - self.ratio.round()).abs() * self.step as f64;
        if !is_cut || from_whole_ticks < visible::ERROR as f64 {
            return None;
        }
        let summary = format!(
            "{} fps cannot divide {} ticks a second evenly. The limit of {most_ticks} ticks turns that into slow \
             motion. With a higher limit, frames would run {} and {} ticks, and motion that is drawn raw would judder.",
            fps(self.usual_dt),
            context.policy().rate(),
            self.ratio.floor(),
            self.ratio.ceil(),
        );
        Some(Finding {
            cause: Cause::RateMismatch,
            basis: Basis::Modelled,
            // The slow motion already accounts for the time.
            impact_ms: 0.0,
            summary,
            advice: advice(context, Cause::RateMismatch),
            ..slow_motion.clone()
        })
    }

    fn explain(&self, context: &Context, short_deltas: Option<(u64, Nanos)>) -> (Cause, String) {
        let rate = context.policy().rate();
        let is_near = |value: f64, whole: f64| (value / whole - 1.0).abs() < RATES_AGREE_WITHIN;
        let frames_a_tick = (1.0 / self.ratio).round();
        let rates = format!("{} fps", fps(self.usual_dt));
        if frames_a_tick >= 2.0 && is_near(1.0 / self.ratio, frames_a_tick) {
            let repeats = match frames_a_tick as u64 {
                2 => "every other frame repeats".into(),
                frames => format!("{} frames in {frames} repeat", frames - 1),
            };
            let why = format!("At {rates} and {rate} ticks a second, {repeats} the one before, evenly.");
            return (Cause::RateMismatch, why);
        }
        if self.usual_ticks == 0 || !is_near(self.ratio, self.usual_ticks as f64) {
            return (Cause::RateMismatch, format!("{rates} cannot divide {rate} ticks a second evenly."));
        }

        let agree = format!("The frame rate agrees with {rate} ticks a second");
        let odd = self.extra + self.missing;
        if let Some((deltas, length)) = short_deltas.filter(|&(deltas, _)| 20 * deltas >= odd) {
            let deltas = count(deltas, "delta");
            let why = format!("{agree}, but {deltas} of only {} upset the tick count.", duration(length));
            return (Cause::BoundaryJitter, why);
        }
        // Noise errs both ways; a difference in rate errs one way.
        if 4 * self.extra.min(self.missing) >= odd {
            let (fewer, more) = (self.usual_ticks - 1, self.usual_ticks + 1);
            let why = format!("{agree}, but noise around a step boundary gives {fewer} and {more} ticks.");
            return (Cause::BoundaryJitter, why);
        }
        let slip = match self.usual_ticks {
            _ if self.missing > self.extra => "a missing tick",
            1 => "a double tick",
            _ => "an extra tick",
        };
        let every = context.lane.frames / self.extra.abs_diff(self.missing);
        let why = format!(
            "The frames drift against {rate} ticks a second: {slip} about every {} frames ({}).",
            grouped(every),
            duration(self.usual_dt.saturating_mul(every as Nanos)),
        );
        (Cause::RateMismatch, why)
    }
}

fn advice(context: &Context, cause: Cause) -> String {
    let policy = context.policy();
    let engine = Engine::find(context.trace.recorded_by.as_deref(), Some(policy));
    let in_engine = engine.and_then(|engine| engine.interpolating(policy));
    let blended = in_engine.unwrap_or_else(|| policy.with_presentation(Presentation::Interpolate)).short_name();
    let otherwise = match cause {
        Cause::BoundaryJitter => "Or steady the tick count with a snap, nearest or hysteresis stage.".into(),
        _ => format!("Or match the tick rate to the frame rate ({}).", context.remedies.change_tick_rate),
    };
    format!("Interpolate ({blended}): {}. {otherwise}", context.remedies.interpolate)
}
