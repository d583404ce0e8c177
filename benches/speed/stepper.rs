//! The library's stepper, as a game would call it.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use tickscope::timestep::{PRESETS, Stepper};

use crate::{heading, inputs, quantile, row};

/// Nanoseconds a frame to step and to read all that a lane reads, with no statistics kept.
pub fn cost(policy: &str) -> f64 {
    let frames: Vec<_> = inputs::frames(1_000_000).map(|frame| Duration::from_secs_f64(frame.dt_ms / 1e3)).collect();
    let runs = (0..7).map(|_| {
        let (mut stepper, start) = (Stepper::new(&policy.parse().unwrap()), Instant::now());
        for &dt in &frames {
            black_box((stepper.advance(dt), stepper.leftover(), stepper.state_age(), stepper.lag()));
        }
        start.elapsed().as_nanos() as f64 / frames.len() as f64
    });
    quantile(runs, 0.5)
}

pub fn each_policy() {
    heading("Policy", &["ns a frame"]);
    for policy in ["clamp:5", "mean:4+drop:8", "variable"].into_iter().chain(PRESETS.iter().map(|preset| preset.name)) {
        row(policy, [format!("{:.1}", cost(policy))]);
    }
}
