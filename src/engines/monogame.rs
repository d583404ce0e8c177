//! MonoGame, with `IsFixedTimeStep`.

use super::engine::{Choice, Engine, GameLoop, Remedies, time_limits};
use crate::timestep::{MILLISECOND, Nanos, Policy, Rate};

pub static ENGINE: Engine = Engine {
    name: "MonoGame",
    source: "monogame",
    presets: &["monogame"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "set IsFixedTimeStep to false, run your own accumulator in Update, and blend in Draw",
        change_tick_rate: "change Game.TargetElapsedTime",
        change_limit: Some("change Game.MaxElapsedTime"),
    },
};

/// In .NET's ticks of 100 ns, since `FromSeconds` rounds to a millisecond in older runtimes.
fn time_span(time: Nanos) -> String {
    format!("TimeSpan.FromTicks({})", (time + 50) / 100)
}

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let choice = |limit| {
        let settings = [("TargetElapsedTime", time_span(rate.period())), ("MaxElapsedTime", time_span(limit))];
        Choice::new(&format!("clamp:{limit}ns+skip-idle/raw"), rate, settings)
    };
    time_limits(rate, 500 * MILLISECOND).into_iter().filter_map(choice).collect()
}
