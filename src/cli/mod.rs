//! The command line: arguments, and a thin file for each command.

mod args;
mod check;
#[cfg(unix)]
mod dashboard;
mod diff;
mod export;
mod input;
mod options;
mod output;
mod report;
#[cfg(unix)]
mod summary;
mod tune;

use std::{io, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, Engine};
use crate::report::{catalogue, lua, text};

/// How a command that ran to its end turned out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Done,
    /// A gate or a check failed.
    Failed,
}

/// Runs the `tickscope` command: exit status 0 when done, 1 if a gate or check failed, 2 on bad usage or input.
#[must_use]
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
        #[cfg(unix)]
        None => dashboard::live(&cli.live)?,
        #[cfg(unix)]
        Some(Command::Replay(args)) => dashboard::replay(&args)?,
        #[cfg(not(unix))]
        None | Some(Command::Replay(_)) => {
            anyhow::bail!("the dashboard needs a Unix terminal; `tickscope report` works here")
        }
        Some(Command::Report(args)) => return report::run(&args),
        Some(Command::Export(args)) => export::run(&args)?,
        Some(Command::Tune(args)) => return tune::run(&args),
        Some(Command::Diff(args)) => return diff::run(&args),
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Policies) => output::print(&text::render(&catalogue::document()))?,
        Some(Command::Recorder { engine: Engine::Love }) => output::print(lua::RECORDER)?,
        Some(Command::Completions { shell }) => {
            // Not straight to stdout: the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tickscope", &mut script);
            output::to_stdout(|out| out.write_all(&script))?;
        }
        Some(Command::Man) => output::to_stdout(man)?,
    }
    Ok(Verdict::Done)
}

/// One page for the command and all its subcommands.
fn man(out: &mut dyn io::Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        let (page, mut text) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let heading = format!(".SH \"TICKSCOPE {}\"", subcommand.get_name().to_uppercase());
        let text = String::from_utf8_lossy(&text).replace(".SH DESCRIPTION", ".PP").replace(".SH OPTIONS", ".PP");
        out.write_all(text.replace(".SH SYNOPSIS", &heading).as_bytes())?;
    }
    let mut examples = Vec::new();
    page.render_extra_section(&mut examples)?;
    out.write_all(String::from_utf8_lossy(&examples).replace(".SH EXTRA", ".SH EXAMPLES\n.nf").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }
}
