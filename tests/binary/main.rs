//! Tests of the real binary: as a command, in a pty, and among real programs.

#![cfg(unix)]

mod captures;
mod commands;
mod dashboard;
mod faults;
mod findings;
mod follow;
#[path = "../support/pty.rs"]
#[expect(dead_code, reason = "the benchmarks use the rest")]
mod pty;
mod real_parts;
mod recorders;
mod timeline;
#[path = "../support/tools.rs"]
mod tools;
mod user_files;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(arguments: &[&str]) -> Output {
    let output = Command::new(pty::BINARY).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn stdout(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert_eq!(output.code, 0, "{arguments:?}: {}", output.stderr);
    output.stdout
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[arguments, &["--format", "json"]].concat())).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn data(name: &str) -> String {
    format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A folder that goes when the test ends.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, name: &str) -> String {
        self.folder().join(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn traces(&self) -> Vec<PathBuf> {
        let paths = self.folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "csv")).collect()
    }
}

/// One column of a CSV text, by name.
fn column(text: &str, name: &str) -> Vec<String> {
    let mut rows = text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(',').collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|&heading| heading == name).unwrap();
    rows.map(|row| row[index].to_owned()).collect()
}

fn recorded(path: &str, name: &str) -> Vec<String> {
    column(&std::fs::read_to_string(path).unwrap(), name)
}

/// Checks that the first lane ticks in each frame as the trace says it did, and returns the export.
fn assert_replays(path: &str) -> String {
    let (export, live) = (stdout(&["export", path, "--to", "csv"]), recorded(path, "ticks"));
    // A frame that the lane was too busy to take has no row.
    let mut replayed = vec!["0".to_owned(); live.len()];
    for (frame, ticks) in column(&export, "frame").iter().zip(column(&export, "ticks")) {
        replayed[frame.parse::<usize>().unwrap()] = ticks;
    }
    assert_eq!(replayed, live);
    export
}
