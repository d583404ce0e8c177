//! Unity.

use super::engine::{Choice, Engine, GameLoop, Remedies, seconds, step_seconds, time_limits};
use crate::timestep::{Policy, Rate, SECOND};

pub static ENGINE: Engine = Engine {
    name: "Unity",
    source: "unity",
    presets: &["unity"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "set Rigidbody.interpolation to Interpolate, and move the camera in LateUpdate",
        change_tick_rate: "change Time.fixedDeltaTime",
        change_limit: Some("change Time.maximumDeltaTime"),
    },
};

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let mut choices = Vec::new();
    for limit in time_limits(rate, SECOND / 3) {
        for (presentation, mode) in [("interpolate", "Interpolate"), ("raw", "None"), ("extrapolate", "Extrapolate")] {
            let settings = [
                ("Time.fixedDeltaTime", step_seconds(rate)),
                ("Time.maximumDeltaTime", seconds(limit)),
                ("Rigidbody.interpolation", format!("RigidbodyInterpolation.{mode}")),
            ];
            choices.extend(Choice::new(&format!("max-dt:{limit}ns/{presentation}"), rate, settings));
        }
    }
    choices
}
