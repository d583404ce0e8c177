//! Results to stdout or a file; notices and progress to stderr.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::args::Format;
use crate::{
    analysis::words::printable,
    report::{Block, html, json, markdown, text},
};

/// Not `eprintln!`, which panics once the terminal is gone.
pub fn say(message: &str) {
    writeln!(io::stderr(), "{}", printable(message)).ok();
}

/// A reader that has gone away, as `head` does, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn print(text: &str) -> Result<()> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

/// Prints a result as JSON, or its document in one of the other formats.
pub fn print_as(format: Format, result: &impl Serialize, document: impl FnOnce() -> Vec<Block>) -> Result<()> {
    print(&match format {
        Format::Json => json::pretty(result)? + "\n",
        Format::Text => {
            let styled = text::styled(&document());
            return to_stdout(|_| anstream::stdout().lock().write_all(styled.as_bytes()));
        }
        Format::Markdown => markdown::render(&document()),
        Format::Html => html::render(&document()),
    })
}

/// Opens a file that is written as the program goes, such as a recording.
pub fn create(path: &Path, force: bool) -> Result<File> {
    if force { File::create(path) } else { File::create_new(path) }.map_err(|error| cannot_create(path, &error))
}

pub fn cannot_create(path: &Path, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AlreadyExists => {
            anyhow!("{} already exists; choose another name, or pass --force to overwrite it", path.display())
        }
        _ => anyhow!("cannot create {}: {error}", path.display()),
    }
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub fn progress(task: &'static str, length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{bar:40}] {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length)
        .with_style(style.progress_chars("=> "))
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}
