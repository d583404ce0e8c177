//! C and C++, where the loop is the game's own.

pub const RECORDER: &str = include_str!("tickscope.h");
