//! Turns a TRACE argument into a trace.

use std::{
    fs::File,
    io::{self, ErrorKind, IsTerminal},
    path::Path,
};

use anyhow::{Result, anyhow, bail};

use super::{
    options::{FileOptions, LaneOptions, TraceArgs},
    output,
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
    let name = display_name(argument);
    let in_this_file = |error: trace::Error| anyhow!("{name}{error}");
    let mut trace = match argument.strip_prefix(synth::PREFIX) {
        Some(recipe) => synth::generate(recipe),
        None => open(argument)?.read(&file.import(lanes.display_hz)),
    }
    .map_err(in_this_file)?;
    if file.cuts() {
        trace.cut(file.from.unwrap_or(0), file.until.unwrap_or(i64::MAX)).map_err(in_this_file)?;
    }
    trace.source.set_name(name);
    trace.notices.iter().for_each(|notice| output::say(&format!("note: {name}: {notice}")));
    Ok(trace)
}

pub fn refuse_typed_input(argument: &str) -> Result<()> {
    if argument == "-" && io::stdin().is_terminal() {
        bail!("standard input is the terminal; pipe a trace in, or name a file");
    }
    Ok(())
}

enum Input {
    Standard,
    File(File),
    Bundled(&'static [u8]),
}

impl Input {
    fn read(self, options: &import::Options) -> Result<Trace, trace::Error> {
        match self {
            Self::Standard => import::read(io::stdin(), options),
            Self::Bundled(bytes) => import::read(bytes, options),
            Self::File(file) => {
                let progress = output::progress("reading", file.metadata()?.len());
                import::read_file(&file, options, &|bytes| progress.inc(bytes as u64))
            }
        }
    }
}

fn open(argument: &str) -> Result<Input> {
    refuse_typed_input(argument)?;
    if argument == "-" {
        return Ok(Input::Standard);
    }
    if Path::new(argument).is_dir() {
        bail!("{argument} is a folder; name a file in it, or use `replay --follow` for its newest");
    }
    match (File::open(argument), bundled::find(argument)) {
        (Ok(file), _) => Ok(Input::File(file)),
        (Err(error), Some(bytes)) if error.kind() == ErrorKind::NotFound => Ok(Input::Bundled(bytes)),
        (Err(error), _) => {
            bail!("{argument}: {error}; expected a file, -, a synth: generator or one of {}", bundled::names())
        }
    }
}
