//! Results to stdout or a file; notices and progress to stderr.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result, anyhow, ensure};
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

fn cannot_create(path: &Path, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AlreadyExists => {
            anyhow!("{} already exists; choose another name, or pass --force to overwrite it", path.display())
        }
        _ => anyhow!("cannot create {}: {error}", path.display()),
    }
}

/// Writes a file whole or not at all: after a failure, whatever was at `path` is still there.
pub fn to_file(path: &Path, force: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !force || !old.is_file()) {
        // This refuses a file that exists, or opens a device or a pipe, which cannot be replaced.
        return write(&mut create(path, force)?).with_context(cannot_write);
    }

    // Replace what a symbolic link points to, not the link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    // Not `NamedTempFile::new_in`, whose files only their owner can read.
    let temporary = tempfile::Builder::new().prefix(".tickscope-").make_in(folder, |path| File::create_new(path));
    let mut temporary = temporary.map_err(|error| cannot_create(path, &error))?;
    if let Some(old) = &old {
        ensure!(!old.permissions().readonly(), "{} is read-only; choose another name", path.display());
        temporary.as_file().set_permissions(old.permissions()).with_context(cannot_write)?;
    }
    write(temporary.as_file_mut()).with_context(cannot_write)?;
    if old.is_some() {
        // Some file systems report a full disk only now.
        temporary.as_file().sync_all().with_context(cannot_write)?;
    }
    let persisted = if force { temporary.persist(&target) } else { temporary.persist_noclobber(&target) };
    persisted.map(drop).map_err(|failure| cannot_create(path, &failure.error))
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
