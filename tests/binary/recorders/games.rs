//! How to start the conformance game in each engine. `None` means that the engine is not installed.

use std::{fs, process::Command};

use crate::{Scratch, stdout, tools::installed};

pub type Game = fn(&Scratch) -> Option<Command>;

pub fn source(name: &str) -> String {
    format!("{}/tests/engines/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A program that keeps its saved files in the scratch folder.
pub fn command(scratch: &Scratch, program: &str) -> Option<Command> {
    let mut command = Command::new(installed(program)?);
    command.current_dir(scratch.folder()).env_remove("TICKSCOPE_TRACE");
    command.env("XDG_DATA_HOME", scratch.folder()).env("XDG_RUNTIME_DIR", scratch.folder());
    Some(command)
}

pub fn love(scratch: &Scratch) -> Option<Command> {
    let mut love = command(scratch, "love")?;
    love.arg(source("love")).envs([("HITCH_MS", "210"), ("HITCH_EVERY", "0.9")]);
    Some(love)
}

pub fn godot_server(scratch: &Scratch) -> Option<Command> {
    let mut godot = command(scratch, "godot3-server")?;
    godot.args(["--path", &godot_project(scratch)]);
    Some(godot)
}

pub fn godot_in_a_window(scratch: &Scratch) -> Option<Command> {
    let mut godot = command(scratch, "xvfb-run")?;
    godot.arg("-a").arg(installed("godot3-runner")?);
    godot.args(["--audio-driver", "Dummy", "--path", &godot_project(scratch)]);
    Some(godot)
}

fn godot_project(scratch: &Scratch) -> String {
    for name in ["project.godot", "main.tscn", "main.gd"] {
        fs::copy(source(&format!("godot/{name}")), scratch.path(name)).unwrap();
    }
    scratch.write("tickscope.gd", &stdout(&["recorder", "godot"]));
    scratch.path("")
}

pub fn c(scratch: &Scratch) -> Option<Command> {
    compile(scratch, "gcc", &["-std=c99"])
}

pub fn cpp(scratch: &Scratch) -> Option<Command> {
    compile(scratch, "g++", &["-x", "c++"])
}

fn compile(scratch: &Scratch, compiler: &str, language: &[&str]) -> Option<Command> {
    scratch.write("tickscope.h", &stdout(&["recorder", "c"]));
    let sdl = command(scratch, "sdl2-config")?.args(["--cflags", "--libs"]).output().unwrap();
    let mut compiler = command(scratch, compiler)?;
    compiler.args(language).args(["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-I.", "-o", "game"]);
    compiler.arg(source("c/game.c")).args(String::from_utf8(sdl.stdout).unwrap().split_whitespace()).arg("-lm");
    assert!(compiler.status().unwrap().success());
    let mut game = Command::new(scratch.path("game"));
    game.current_dir(scratch.folder()).env("SDL_VIDEODRIVER", "dummy");
    Some(game)
}

pub fn node(scratch: &Scratch) -> Option<Command> {
    let mut node = command(scratch, "node")?;
    node.arg(source("js/server.mjs"));
    Some(node)
}

pub fn chromium(scratch: &Scratch) -> Option<Command> {
    browser(scratch, "own")
}

pub fn phaser(scratch: &Scratch) -> Option<Command> {
    browser(scratch, "phaser")
}

fn browser(scratch: &Scratch, game_loop: &str) -> Option<Command> {
    installed("playwright-core")?;
    let mut node = command(scratch, "node")?;
    node.arg(source("js/browser.mjs")).arg(installed("chromium")?).arg(game_loop);
    Some(node)
}

pub fn bevy(scratch: &Scratch) -> Option<Command> {
    command(scratch, "tickscope-bevy-example")
}
