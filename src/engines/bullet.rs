//! Bullet's `stepSimulation`.

use super::engine::{Choice, Engine, GameLoop, Remedies, step_seconds, tick_limits};
use crate::timestep::{Policy, Rate};

pub static ENGINE: Engine = Engine {
    name: "Bullet",
    source: "bullet",
    presets: &["bullet"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "draw the transform of each body's btMotionState",
        change_tick_rate: "change stepSimulation's fixedTimeStep",
        change_limit: Some("change stepSimulation's maxSubSteps"),
    },
};

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let mut choices = Vec::new();
    for limit in tick_limits(rate, 1) {
        for (presentation, trails) in [("interpolate", true), ("extrapolate", false)] {
            let settings = [
                ("fixedTimeStep", step_seconds(rate)),
                ("maxSubSteps", limit.to_string()),
                ("setLatencyMotionStateInterpolation", trails.to_string()),
            ];
            choices.extend(Choice::new(&format!("drop:{limit}/{presentation}"), rate, settings));
        }
    }
    choices
}
