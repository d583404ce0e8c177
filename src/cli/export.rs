//! `tickscope export`.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, ensure};

use super::{
    args::{ExportArgs, Target},
    output,
};
use crate::report::{
    analysis::source_facts,
    export::{csv, hlog, perfetto, ticks},
};

pub fn run(args: &ExportArgs) -> Result<()> {
    let is_one_lane = args.input.lanes.policy.len() <= 1;
    ensure!(is_one_lane || args.to == Target::Perfetto, "that export holds one lane; give --policy once");
    let (trace, plan) = args.input.load()?;
    if trace.source.unit_from.is_some_and(|from| from != "the format") || trace.source.stream.is_some() {
        let facts =
            source_facts(&trace.source, trace.basis).into_iter().map(|(label, value)| format!("{label}: {value}"));
        output::say(&format!("note: {}", facts.collect::<Vec<_>>().join("; ")));
    }

    // A bar would cut into rows that go to the same terminal.
    let is_on_screen = args.output.is_none() && io::stdout().is_terminal();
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
    match &args.output {
        Some(path) => {
            write(&mut output::create(path, args.force)?).with_context(|| format!("cannot write {}", path.display()))
        }
        None => output::to_stdout(write),
    }
}
