//! Bevy. Its recorder is [`crate::record`].

use super::engine::{Choice, Engine, GameLoop, Remedies, time_limits};
use crate::timestep::{MILLISECOND, Policy, Rate};

pub static ENGINE: Engine = Engine {
    name: "Bevy",
    source: "bevy",
    presets: &["bevy"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "draw previous.lerp(current, alpha), with alpha from Time<Fixed>::overstep_fraction",
        change_tick_rate: "insert Time::<Fixed>::from_hz with another rate",
        change_limit: Some("call Time<Virtual>::set_max_delta"),
    },
};

/// Bevy blends nothing itself, so each way of drawing is a line of the game's.
const DRAWING: [(&str, &str); 3] = [
    ("interpolate", "previous.lerp(current, fixed_time.overstep_fraction())"),
    ("raw", "current"),
    ("extrapolate", "previous.lerp(current, 1.0 + fixed_time.overstep_fraction())"),
];

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let mut choices = Vec::new();
    for limit in time_limits(rate, 250 * MILLISECOND) {
        for (presentation, translation) in DRAWING {
            let settings = [
                ("Time::<Fixed>::from_hz", format!("{:?}", rate.as_hz())),
                ("Time<Virtual>::set_max_delta", format!("Duration::from_millis({})", limit / MILLISECOND)),
                ("Transform::translation", translation.into()),
            ];
            choices.extend(Choice::new(&format!("max-dt:{limit}ns/{presentation}"), rate, settings));
        }
    }
    choices
}
