//! `tickscope export`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use anyhow::{Result, ensure};

use super::{
    args::{ExportArgs, Target},
    input::Input,
    options::TraceArgs,
    output, whole_file,
};
use crate::{
    analysis,
    report::{
        analysis::source_facts,
        export::{csv, hlog, perfetto, ticks},
    },
    trace::{Trace, UnitFrom},
};

pub fn run(args: &ExportArgs) -> Result<()> {
    let is_one_lane = args.input.lanes.policy.len() <= 1;
    ensure!(is_one_lane || args.to == Target::Perfetto, "that export holds one lane; give --policy once");
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let TraceArgs { trace: argument, lanes, file: reading } = &args.input;
    let overrides = lanes.overrides()?;
    let input = Input::open(argument)?;
    if let Some(path) = file {
        input.refuse_to_replace(path)?;
    }
    let trace = input.read(lanes, reading)?;
    let plan = analysis::plan(&trace, &overrides);
    note_what_was_chosen(&trace);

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

/// An export has no room to say which stream, column and unit were read.
fn note_what_was_chosen(trace: &Trace) {
    let source = &trace.source;
    if source.stream.is_some() || source.unit_from.is_some_and(|from| from != UnitFrom::Format) {
        let facts = source_facts(source, trace.basis).into_iter().map(|(label, value)| format!("{label}: {value}"));
        output::say(&format!("note: {}", facts.collect::<Vec<_>>().join("; ")));
    }
}
