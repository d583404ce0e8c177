//! LÖVE, where the loop is the game's own.

mod game_loop;

pub use game_loop::game_loop;

use super::engine::{Engine, GameLoop, Remedies};

pub const RECORDER: &str = include_str!("tickscope.lua");

pub static ENGINE: Engine = Engine {
    name: "LÖVE",
    source: "love",
    presets: &[],
    game_loop: GameLoop::TheGames,
    remedies: Remedies {
        interpolate: "in love.draw, use previous + (current - previous) * accumulator / step",
        change_tick_rate: "change the fixed step in love.update",
        change_limit: Some("change the most ticks that love.update may run"),
    },
};
