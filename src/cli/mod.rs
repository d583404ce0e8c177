//! The command line: arguments, and a thin file for each command.

mod args;
mod check;
mod dashboard;
mod diff;
mod export;
mod follow;
mod input;
mod man;
mod options;
mod output;
mod pick;
mod piped_source;
mod report;
mod summary;
mod tune;
mod whole_file;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, Engine};
use crate::{
    engines,
    report::{catalogue, text},
};

/// How a command that ran to its end turned out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Done,
    /// A gate or a check failed.
    Failed,
}

/// Runs the `tickscope` command: exit status 0 when done, 1 if a gate or check failed, 2 on bad usage or input.
pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Verdict::Done) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::say(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Verdict> {
    match cli.command {
        None => dashboard::live(&cli.live)?,
        Some(Command::Replay(mut args)) => {
            if args.input.trace.is_empty() {
                args.input.trace = pick::ask()?;
            }
            dashboard::replay(&args)?;
        }
        Some(Command::Report(args)) => return report::run(&args),
        Some(Command::Export(args)) => export::run(&args)?,
        Some(Command::Tune(args)) => return tune::run(&args),
        Some(Command::Diff(args)) => return diff::run(&args),
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Policies) => output::print(&text::render(&catalogue::document()))?,
        Some(Command::Recorder { engine }) => output::print(match engine {
            Engine::Love => engines::love::RECORDER,
            Engine::Godot => engines::godot::RECORDER,
            Engine::Js => engines::js::RECORDER,
            Engine::C => engines::c::RECORDER,
        })?,
        Some(Command::Completions { shell }) => {
            // Not straight to stdout: the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tickscope", &mut script);
            output::to_stdout(|out| out.write_all(&script))?;
        }
        Some(Command::Man) => output::to_stdout(man::write)?,
    }
    Ok(Verdict::Done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn replay_takes_its_traces_in_order_or_none() {
        let traces = |words: &[&str]| match Cli::parse_from([&["tickscope", "replay"], words].concat()).command {
            Some(Command::Replay(args)) => (args.input.trace, args.other),
            _ => unreachable!(),
        };
        assert_eq!(traces(&[]), (String::new(), None));
        assert_eq!(traces(&["a"]), ("a".into(), None));
        assert_eq!(traces(&["a", "b"]), ("a".into(), Some("b".into())));
    }
}
