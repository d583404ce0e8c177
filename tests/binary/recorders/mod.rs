//! The recorders, in the real engines. tests/engines/README.md describes the games and how to install the engines.

mod conformance;
mod games;
mod godot_4;
mod harmless;
mod love;
