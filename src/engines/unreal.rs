//! Unreal's physics. The names are those of `[/Script/Engine.PhysicsSettings]`.

use super::engine::{Choice, Engine, GameLoop, Remedies, seconds, step_seconds, tick_limits};
use crate::timestep::{Policy, Rate, SECOND};

pub static ENGINE: Engine = Engine {
    name: "Unreal",
    source: "unreal",
    presets: &["unreal", "unreal-substep"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "turn on bTickPhysicsAsync, whose fixed ticks are drawn interpolated",
        change_tick_rate: "turn on bSubstepping and change MaxSubstepDeltaTime",
        change_limit: Some("change MaxPhysicsDeltaTime, or MaxSubsteps under bSubstepping"),
    },
};

/// The most that the editor accepts.
const MAX_SUBSTEPS: i64 = 16;

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let one_step = [("bSubstepping", "False".into()), ("MaxPhysicsDeltaTime", seconds(SECOND / 30))];
    let mut choices = Vec::from_iter(Choice::new("unreal", rate, one_step));
    for substeps in tick_limits(rate, 6).into_iter().filter(|&substeps| substeps <= MAX_SUBSTEPS) {
        let limit = rate.time_of(substeps as u64);
        let settings = [
            ("bSubstepping", "True".into()),
            ("MaxSubstepDeltaTime", step_seconds(rate)),
            ("MaxSubsteps", substeps.to_string()),
            ("MaxPhysicsDeltaTime", seconds(limit)),
        ];
        choices.extend(Choice::new(&format!("max-dt:{limit}ns+semi-fixed/raw"), rate, settings));
    }
    choices
}
