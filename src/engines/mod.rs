//! What tickscope knows about each engine.

pub mod love;
