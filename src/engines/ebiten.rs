//! Ebitengine.

use super::engine::{Choice, Engine, GameLoop, Remedies, is_whole};
use crate::timestep::{Policy, Rate};

pub static ENGINE: Engine = Engine {
    name: "Ebitengine",
    source: "ebiten",
    presets: &["ebiten"],
    game_loop: GameLoop::TheEngines(choices),
    remedies: Remedies {
        interpolate: "call ebiten.SetTPS(ebiten.SyncWithFPS), run your own accumulator in Update, and blend in Draw",
        change_tick_rate: "call ebiten.SetTPS",
        change_limit: None,
    },
};

fn choices(_: &Policy, rate: Rate) -> Vec<Choice> {
    let choice = Choice::new("ebiten", rate, [("ebiten.SetTPS", rate.to_string())]);
    choice.into_iter().filter(|_| is_whole(rate)).collect()
}
