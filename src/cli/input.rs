//! Turns a TRACE argument into a trace.

use std::{
    fs::File,
    io::{self, ErrorKind, IsTerminal, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use same_file::Handle;

use super::{
    options::{FileOptions, LaneOptions, TraceArgs},
    output,
    piped_source::{may_feed, read_sample},
};
use crate::{
    analysis,
    lanes::Plan,
    trace::{self, Trace, bundled, import, synth},
};

impl TraceArgs {
    pub fn load(&self) -> Result<(Trace, Plan)> {
        load(&self.trace, &self.lanes, &self.file)
    }
}

pub fn display_name(argument: &str) -> &str {
    if argument == "-" { "standard input" } else { argument }
}

pub fn load(argument: &str, lanes: &LaneOptions, file: &FileOptions) -> Result<(Trace, Plan)> {
    let overrides = lanes.overrides()?;
    let trace = read(argument, lanes, file)?;
    let plan = analysis::plan(&trace, &overrides);
    Ok((trace, plan))
}

pub fn read(argument: &str, lanes: &LaneOptions, file: &FileOptions) -> Result<Trace> {
    Input::open(argument)?.read(lanes, file)
}

pub fn refuse_typed_input(argument: &str) -> Result<()> {
    if argument == "-" && io::stdin().is_terminal() {
        bail!("standard input is the terminal; pipe a trace in, or name a file");
    }
    Ok(())
}

/// A TRACE argument that is ready to be read.
pub struct Input<'a> {
    name: &'a str,
    content: Content<'a>,
}

enum Content<'a> {
    File(File),
    /// Standard input or a named pipe, whose first bytes have been taken from it.
    Pipe {
        start: Vec<u8>,
        rest: Box<dyn Read + Send>,
    },
    Bundled(&'static [u8]),
    Generator(&'a str),
}

impl<'a> Input<'a> {
    pub fn open(argument: &'a str) -> Result<Self> {
        refuse_typed_input(argument)?;
        let name = display_name(argument);
        let content = if let Some(recipe) = argument.strip_prefix(synth::PREFIX) {
            Content::Generator(recipe)
        } else if argument == "-" {
            Content::of_pipe(io::stdin()).context("cannot read standard input")?
        } else {
            Content::of_path(argument)?
        };
        Ok(Self { name, content })
    }

    /// Refuses the path of the file that it comes from, under any name or through a pipe.
    pub fn refuse_to_replace(&self, path: &Path) -> Result<()> {
        // Only a plain file is opened, since opening a pipe would wait for its other end.
        let Some(other) = path.is_file().then(|| File::open(path).ok()).flatten() else { return Ok(()) };
        let name = path.display();
        match &self.content {
            Content::File(file) => {
                let is_same = file.try_clone().and_then(Handle::from_file).ok() == Handle::from_file(other).ok();
                ensure!(!is_same, "{name} is the trace being read; choose another name");
            }
            Content::Pipe { start, .. } => ensure!(
                !may_feed(other, start).with_context(|| format!("cannot read {name}"))?,
                "{name} may be the trace being read through the pipe; choose another name, or remove it first"
            ),
            Content::Bundled(_) | Content::Generator(_) => {}
        }
        Ok(())
    }

    pub fn read(self, lanes: &LaneOptions, file: &FileOptions) -> Result<Trace> {
        let name = self.name;
        let in_this_file = |error: trace::Error| anyhow!("{name}{error}");
        let mut trace = self.content.read(&file.import(lanes.display_hz)).map_err(in_this_file)?;
        if file.cuts() {
            trace.cut(file.from.unwrap_or(0), file.until.unwrap_or(i64::MAX)).map_err(in_this_file)?;
        }
        trace.source.set_name(name);
        trace.notices.iter().for_each(|notice| output::say(&format!("note: {name}: {notice}")));
        Ok(trace)
    }
}

impl Content<'_> {
    fn of_path(path: &str) -> Result<Self> {
        ensure!(
            !Path::new(path).is_dir(),
            "{path} is a folder; name a file in it, or use `replay --follow` for its newest"
        );
        match (File::open(path), bundled::find(path)) {
            (Ok(file), _) if Path::new(path).is_file() => Ok(Self::File(file)),
            (Ok(pipe), _) => Self::of_pipe(pipe).with_context(|| format!("cannot read {path}")),
            (Err(error), Some(bytes)) if error.kind() == ErrorKind::NotFound => Ok(Self::Bundled(bytes)),
            (Err(error), _) => {
                bail!("{path}: {error}; expected a file, -, a synth: generator or one of {}", bundled::names())
            }
        }
    }

    fn of_pipe(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        Ok(Self::Pipe { start: read_sample(&mut pipe)?, rest: Box::new(pipe) })
    }

    fn read(self, options: &import::Options) -> Result<Trace, trace::Error> {
        match self {
            Self::File(file) => {
                let progress = output::progress("reading", file.metadata()?.len());
                import::read_file(&file, options, &|bytes| progress.inc(bytes as u64))
            }
            Self::Pipe { start, rest } => import::read(start.as_slice().chain(rest), options),
            Self::Bundled(bytes) => import::read(bytes, options),
            Self::Generator(recipe) => synth::generate(recipe),
        }
    }
}
