//! `tickscope` and `tickscope replay`.

use std::{
    env,
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, FromArgMatches};

use super::{
    args::{LiveArgs, ReplayArgs},
    follow, input,
    options::{LaneOptions, Pace, ScreenOptions},
    output, summary,
};
use crate::{
    dashboard::{Dashboard, Glyphs, Load, Opening, Playback, Theme},
    lanes::Overrides,
    live::{self, Ending, Outcome},
    trace::{MAX_LANES, Setup},
};

const NO_TERMINAL: &str =
    "the dashboard needs a terminal; over SSH use `ssh -t`, or run `tickscope report TRACE`, which needs none";

pub fn live(args: &LiveArgs) -> Result<()> {
    let overrides = overrides(&args.lanes)?;
    require_terminal()?;
    let setup = overrides.apply(&Setup::default(), None);
    let load = Load { hitch: args.hitch, jitter: args.jitter.unwrap_or(0) };
    let mut dashboard = Dashboard::live(&setup, overrides.tick_cost.unwrap_or(0), load, args.fps, theme(&args.screen));
    let record = args.record.as_ref().map(|path| output::create(path, args.force).map(|file| (path.clone(), file)));
    let options = live::Options { burn: args.burn, record: record.transpose()?, ..options(&args.screen) };
    let outcome = live::run(&mut dashboard, options).context(NO_TERMINAL)?;
    finish(&outcome, || summary::of_live(&dashboard, &outcome, args))?;
    outcome.replay_next.map_or(Ok(()), |path| replay_recording(&path, &args.screen))
}

pub fn replay(args: &ReplayArgs) -> Result<()> {
    let overrides = overrides(&args.input.lanes)?;
    let is_followed = args.follow || (args.input.trace == "-" && !args.input.file.cuts());
    let (trace, follower) = if is_followed {
        require_terminal()?;
        follow::start(&args.input, args.screen.duration).map(|(trace, follower)| (trace, Some(follower)))?
    } else {
        (input::read(&args.input.trace, &args.input.lanes, &args.input.file)?, None)
    };
    require_terminal()?;
    let mut playback = Playback::new(trace, overrides, args.speed.unwrap_or(1.0), is_followed);
    if let Some(other) = &args.other {
        ensure!(other != "-", "only the first trace can be standard input; swap the two");
        playback.compare_with(input::read(other, &args.input.lanes, &args.input.file)?);
    }
    let mut dashboard = Dashboard::replay(playback, args.fps, theme(&args.screen));
    let plays = is_followed || args.speed.is_some();
    dashboard.open_timeline(if plays { Opening::Playing } else { Opening::PausedOnLongestFrame });
    let outcome =
        live::run(&mut dashboard, live::Options { follower, ..options(&args.screen) }).context(NO_TERMINAL)?;
    dashboard.return_to_first_run();
    // Ctrl-C has a second to exit in, and this summary analyses the whole trace.
    let playback = dashboard.playback().filter(|_| outcome.ending == Ending::Asked);
    finish(&outcome, || playback.map_or(String::new(), |playback| summary::of_replay(playback, &outcome, &args.input)))
}

/// Opens a recording as `tickscope replay PATH` would.
fn replay_recording(path: &Path, screen: &ScreenOptions) -> Result<()> {
    let command = ReplayArgs::augment_args(clap::Command::new("replay").no_binary_name(true));
    let mut args = ReplayArgs::from_arg_matches(&command.try_get_matches_from([Path::new("--"), path])?)?;
    args.screen.glyphs = screen.glyphs;
    replay(&args)
}

fn require_terminal() -> Result<()> {
    ensure!(io::stdout().is_terminal() && variable("TERM") != "dumb", NO_TERMINAL);
    Ok(())
}

fn overrides(lanes: &LaneOptions) -> Result<Overrides> {
    ensure!(
        lanes.policy.len() <= MAX_LANES,
        "the dashboard shows {MAX_LANES} lanes at most; `tickscope report` takes more"
    );
    lanes.overrides()
}

fn options(screen: &ScreenOptions) -> live::Options {
    live::Options { pace_by_ack: screen.pace == Pace::Ack, duration: screen.duration, ..live::Options::default() }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn theme(screen: &ScreenOptions) -> Theme {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].map(variable).into_iter().find(|value| !value.is_empty());
    let suited = Glyphs::suited_to(&variable("TERM"), &locale.unwrap_or_default());
    Theme { glyphs: screen.glyphs.unwrap_or(suited), has_colour: variable("NO_COLOR").is_empty() }
}

fn finish(outcome: &Outcome, summary: impl FnOnce() -> String) -> Result<()> {
    // After a signal the terminal may have stopped reading, and printing would hold up the exit.
    if outcome.ending <= Ending::Interrupted {
        output::print(&summary()).ok();
        if outcome.pipe_is_open {
            // A shell waits for the whole pipeline, which would look like a hang.
            output::say("note: the game is still running, and the rest of its output is discarded");
        }
    }
    for recording in &outcome.recordings {
        if let Some(failure) = &recording.failure {
            bail!(
                "the recording to {} stopped early: {failure}; what was written before that is kept",
                recording.path.display()
            );
        }
    }
    outcome.follow_error.clone().map_or(Ok(()), |message| bail!(message))
}
