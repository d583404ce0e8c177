//! What tickscope forecasts for another policy, beside what a LÖVE game does when it really runs that policy.

use std::{fs::File, process::Command};

use serde_json::Value;

use crate::{heading, pty::BINARY, row};

/// The game's limit and tick rate.
type Policy = (&'static str, &'static str);

const RECORDED: Policy = ("drop:3", "60");
const TRIED: [Policy; 3] = [("drop:1", "60"), ("drop:8", "60"), ("drop:4", "30")];
/// The cost of a tick and of drawing, in milliseconds, and the limiter's frame rate.
const GAMES: [[&str; 3]; 3] = [["20", "4", "0"], ["10", "8", "0"], ["12", "2", "60"]];

/// Returns the trace's path.
fn play([tick, draw, fps]: [&str; 3], (limit, rate): Policy) -> String {
    let path = format!("{}/forecast-{limit}-{rate}.csv", env!("CARGO_TARGET_TMPDIR"));
    let settings = [("TICK_MS", tick), ("DRAW_MS", draw), ("FPS", fps), ("POLICY", limit), ("RATE", rate)];
    let mut love = Command::new("love");
    love.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/love")).envs(settings);
    love.envs([("DURATION", "5"), ("TICKSCOPE_TRACE", "-")]).stdout(File::create(&path).unwrap());
    assert!(love.output().unwrap().status.success());
    path
}

/// The frame rate and the speed of a report's last lane.
fn figures(arguments: &[&str]) -> [f64; 2] {
    let output = Command::new(BINARY).args(["report", "--format", "json"]).args(arguments).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    ["fps", "speed"].map(|name| report["lanes"].as_array().unwrap().last().unwrap()[name].as_f64().unwrap())
}

pub fn against_real_runs() {
    heading("Tick, draw and limiter; policy", &["forecast", "real", "off by"]);
    for game in GAMES {
        let recorded = play(game, RECORDED);
        let limiter = if game[2] == "0" { "none".into() } else { format!("{} fps", game[2]) };
        for (limit, rate) in TRIED {
            let policy = format!("{limit}@{rate}");
            let forecast = figures(&[&recorded, "--policy", &policy]);
            let real = figures(&[&play(game, (limit, rate))]);
            let error =
                forecast.iter().zip(real).map(|(forecast, real)| (forecast / real - 1.0).abs()).fold(0.0, f64::max);
            let cells = [forecast, real].map(|[fps, speed]| format!("{fps:.1} fps, {:.1}%", 100.0 * speed));
            let name = format!("{} ms, {} ms, {limiter}; `{policy}`", game[0], game[1]);
            row(&name, cells.into_iter().chain([format!("{:.1}%", 100.0 * error)]));
        }
    }
}
