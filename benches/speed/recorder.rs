//! What the LÖVE recorder costs a game that never waits, with everything on.

use std::process::Command;

use crate::{heading, quantile, row};

const RUNS: usize = 9;

/// Processor microseconds and bytes of garbage, each a frame.
fn play(mode: &str, frames: &str, bodies: &str) -> (f64, f64) {
    let folder = tempfile::tempdir().unwrap();
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/love-busy");
    let mut love = Command::new("love");
    let output = love.args([game, mode, frames, bodies]).env("TICKSCOPE_TRACE", folder.path()).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let (seconds, bytes) = printed.trim().split_once('\t').unwrap();
    (seconds.parse::<f64>().unwrap() * 1e6, bytes.parse().unwrap())
}

pub fn in_love() {
    heading("Bodies", &["µs a frame", "recorded", "cost", "garbage, bytes a frame"]);
    for (bodies, frames) in [("1", "100000"), ("1000", "600")] {
        let runs: Vec<_> =
            (0..RUNS).map(|_| (play("plain", frames, bodies), play("recorded", frames, bodies))).collect();
        // The fastest run is the one that the rest of the machine disturbed least.
        let plain = quantile(runs.iter().map(|(plain, _)| plain.0), 0.0);
        let recorded = quantile(runs.iter().map(|(_, recorded)| recorded.0), 0.0);
        let garbage = quantile(runs.iter().map(|(plain, recorded)| recorded.1 - plain.1), 0.5);
        let cost = format!("{:+.1}%", (recorded / plain - 1.0) * 100.0);
        row(bodies, [format!("{plain:.1}"), format!("{recorded:.1}"), cost, format!("{garbage:.0}")]);
    }
}
