//! Godot 3 and 4.

use super::engine::{Choice, Engine, GameLoop, Remedies, is_whole, tick_limits};
use crate::timestep::{Filter, Policy, Rate};

pub const RECORDER: &str = include_str!("tickscope.gd");

pub static GODOT_3: Engine = Engine {
    name: "Godot 3",
    source: "godot 3",
    presets: &[],
    game_loop: GameLoop::TheEngines(choices_in_3),
    remedies: Remedies {
        interpolate: "in _process, draw previous.linear_interpolate(current, \
                      Engine.get_physics_interpolation_fraction()), and set physics/common/physics_jitter_fix to 0",
        change_tick_rate: "change physics/common/physics_fps",
        change_limit: None,
    },
};

pub static GODOT_4: Engine = Engine {
    name: "Godot 4",
    source: "godot",
    presets: &["godot", "godot-interp"],
    game_loop: GameLoop::TheEngines(choices_in_4),
    remedies: Remedies {
        interpolate: "turn on physics/common/physics_interpolation",
        change_tick_rate: "change physics/common/physics_ticks_per_second",
        change_limit: Some("change physics/common/max_physics_steps_per_frame"),
    },
};

/// Godot smooths deltas only under vsync, which no choice changes.
fn smoothing(current: &Policy) -> &'static str {
    if current.rule().filters().contains(&Filter::Smooth) { "smooth+" } else { "" }
}

fn choices_in_3(current: &Policy, rate: Rate) -> Vec<Choice> {
    let blended = "previous.linear_interpolate(current, Engine.get_physics_interpolation_fraction())";
    let choice = |(rest, jitter_fix, position): (&str, &str, &str)| {
        let settings = [
            ("physics/common/physics_fps", rate.to_string()),
            ("physics/common/physics_jitter_fix", jitter_fix.into()),
            ("the sprite's position in _process", position.into()),
        ];
        Choice::new(&format!("{}{rest}", smoothing(current)), rate, settings)
    };
    let ways = [("hysteresis:0.5+drop:8/raw", "0.5", "current"), ("drop:8/interpolate", "0", blended)];
    ways.into_iter().filter(|_| is_whole(rate)).filter_map(choice).collect()
}

fn choices_in_4(current: &Policy, rate: Rate) -> Vec<Choice> {
    let smoothing = smoothing(current);
    let mut choices = Vec::new();
    for limit in tick_limits(rate, 8).into_iter().filter(|_| is_whole(rate)) {
        // Turning interpolation on turns the jitter fix off.
        let raw = format!("{smoothing}hysteresis:0.5+drop:{limit}/raw");
        let interpolated = format!("{smoothing}drop:{limit}/interpolate");
        for (spelling, interpolates) in [(raw, false), (interpolated, true)] {
            let settings = [
                ("physics/common/physics_ticks_per_second", rate.to_string()),
                ("physics/common/max_physics_steps_per_frame", limit.to_string()),
                ("physics/common/physics_interpolation", interpolates.to_string()),
            ];
            choices.extend(Choice::new(&spelling, rate, settings));
        }
    }
    choices
}
