//! `tickscope export`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use same_file::Handle;

use super::{
    args::{ExportArgs, Target},
    output, whole_file,
};
use crate::report::{
    analysis::source_facts,
    export::{csv, hlog, perfetto, ticks},
};

pub fn run(args: &ExportArgs) -> Result<()> {
    let is_one_lane = args.input.lanes.policy.len() <= 1;
    ensure!(is_one_lane || args.to == Target::Perfetto, "that export holds one lane; give --policy once");
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    if let Some(path) = file {
        ensure!(!is_input(path, &args.input.trace), "{} is the trace being read; choose another name", path.display());
    }
    let (trace, plan) = args.input.load()?;
    if trace.source.unit_from.is_some_and(|from| from != crate::trace::UnitFrom::Format)
        || trace.source.stream.is_some()
    {
        let facts =
            source_facts(&trace.source, trace.basis).into_iter().map(|(label, value)| format!("{label}: {value}"));
        output::say(&format!("note: {}", facts.collect::<Vec<_>>().join("; ")));
    }

    // A bar would cut into rows that go to the same terminal.
    let is_on_screen = file.is_none() && io::stdout().is_terminal();
    let bar = (!is_on_screen).then(|| output::progress("exporting", trace.frames.len() as u64));
    let progress = |frame: usize| {
        if let Some(bar) = bar.as_ref().filter(|_| frame.is_multiple_of(8192)) {
            bar.set_position(frame as u64);
        }
    };
    let write = |out: &mut dyn Write| match args.to {
        Target::Csv => csv::write(&trace, &plan, out, &progress),
        Target::Ticks => ticks::write(&trace, &plan, out, &progress),
        Target::Perfetto => perfetto::write(&trace, &plan, out, &progress),
        Target::Hlog => hlog::write(&trace, &plan, out, &progress),
    };
    match file {
        Some(path) => whole_file::write(path, args.force, write),
        None => output::to_stdout(write),
    }
}

/// Whether `path` is the file that a TRACE argument reads, under any name.
fn is_input(path: &Path, trace: &str) -> bool {
    // Only plain files are opened, since opening a pipe would wait for its other end.
    let handle = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
    let input = if trace == "-" { Handle::stdin().ok() } else { handle(Path::new(trace)) };
    input.is_some() && input == handle(path)
}
