//! Starts following a running game for `tickscope replay`.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};

use super::{input, options::TraceArgs, output};
use crate::{
    live::{Feed, Follower},
    timestep::Nanos,
    trace::{Trace, synth},
};

/// A game that is already running delivers its first frames sooner than this, and needs no message.
const SILENT_WAIT: Duration = Duration::from_millis(300);

/// Waits for the first frames before taking the screen, so that a file that cannot be read is an ordinary error.
pub fn start(args: &TraceArgs, give_up_after: Option<Nanos>) -> Result<(Trace, Follower)> {
    let argument = args.trace.as_str();
    let name = input::display_name(argument);
    input::refuse_typed_input(argument)?;
    ensure!(!argument.starts_with(synth::PREFIX), "a generator cannot be followed; leave out --follow");
    let folder = Path::new(argument).parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "{argument}: its folder does not exist; check the path");

    let path = (argument != "-").then(|| PathBuf::from(argument));
    let follower = Follower::start(name.to_owned(), path, args.file.import(args.lanes.display_hz))?;
    let started = Instant::now();
    let limit = give_up_after.map_or(Duration::MAX, |time| Duration::from_nanos(time as u64));
    let wait = || follower.next(limit.saturating_sub(started.elapsed()));
    let mut feed = follower.next(SILENT_WAIT).or_else(|| {
        output::say(&format!("waiting for frames from {name}; Ctrl-C gives up"));
        wait()
    });
    while let Some(Feed::Notice(notice)) = feed {
        output::say(&format!("note: {notice}"));
        feed = wait();
    }
    match feed {
        Some(Feed::Begin(trace)) => Ok((trace, follower)),
        Some(Feed::Failed(message)) => bail!(message),
        _ => bail!("{name}: no frames came; check that the game is writing there"),
    }
}
