//! JavaScript: the recorder, Phaser's Arcade physics, and MainLoop.js.

use super::engine::{Choice, Engine, GameLoop, Remedies, time_limits};
use crate::timestep::{MILLISECOND, Policy, Rate, SECOND};

pub const RECORDER: &str = include_str!("tickscope.mjs");

pub static PHASER: Engine = Engine {
    name: "Phaser",
    source: "phaser",
    presets: &["phaser"],
    game_loop: GameLoop::TheEngines(phaser_choices),
    remedies: Remedies {
        interpolate: "keep each body's last two positions on 'worldstep', and draw a sprite of your own between them",
        change_tick_rate: "change physics.arcade.fps in the game's config",
        change_limit: Some("change fps.min in the game's config"),
    },
};

pub static MAINLOOP: Engine = Engine {
    name: "MainLoop.js",
    source: "mainloop",
    presets: &["mainloop"],
    game_loop: GameLoop::TheEngines(mainloop_choices),
    remedies: Remedies {
        interpolate: "draw previous + (current - previous) * alpha, where alpha is the argument of your draw function",
        change_tick_rate: "call MainLoop.setSimulationTimestep",
        change_limit: None,
    },
};

/// Phaser blends nothing itself, so interpolation is the game's own code.
const PHASER_DRAWING: [(&str, &str); 2] =
    [("raw", "the body's"), ("interpolate", "between the body's positions at the last two 'worldstep' events")];

fn phaser_choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let mut choices = Vec::new();
    for limit in time_limits(rate, 200 * MILLISECOND) {
        for history in [2, 4, 10] {
            for (presentation, position) in PHASER_DRAWING {
                let settings = [
                    ("physics.arcade.fps", rate.to_string()),
                    ("fps.min", ((SECOND as f64 / limit as f64) as f32).to_string()),
                    ("fps.deltaHistory", history.to_string()),
                    ("the drawn position", position.into()),
                ];
                choices.extend(Choice::new(&format!("mean:{history}:{limit}ns/{presentation}"), rate, settings));
            }
        }
    }
    choices
}

fn mainloop_choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let choice = |(presentation, position): (&str, &str)| {
        let settings = [
            ("MainLoop.setSimulationTimestep", format!("1000 / {rate}")),
            ("the position in draw(alpha)", position.into()),
        ];
        Choice::new(&format!("mainloop/{presentation}"), rate, settings)
    };
    let ways = [("interpolate", "previous + (current - previous) * alpha"), ("raw", "current")];
    ways.into_iter().filter_map(choice).collect()
}
