//! What the process can tell about where it runs.

use std::{env, fs};

use rustix::process::{getpgrp, getppid, getsid};

use crate::trace::Route;

pub fn route() -> Route {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    // A multiplexer on the near side of an SSH connection shows only in $TERM.
    let term = env::var("TERM").unwrap_or_default();
    let multiplexers = [
        ("tmux", is_set("TMUX") || term.starts_with("tmux")),
        ("zellij", is_set("ZELLIJ")),
        ("screen", is_set("STY") || term.starts_with("screen")),
        ("mosh", ancestors().any(|name| name == "mosh-server")),
    ];
    Route {
        ssh: is_set("SSH_CONNECTION") || is_set("SSH_TTY"),
        multiplexer: multiplexers.into_iter().find(|&(_, found)| found).map(|(name, _)| name.to_owned()),
    }
}

/// The names of the parent processes, where there is a `/proc`. mosh sets no variable of its own.
fn ancestors() -> impl Iterator<Item = String> {
    let read = |pid: &str| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let field = |name| Some(status.lines().find_map(|line| line.strip_prefix(name))?.trim().to_owned());
        Some((field("Name:")?, field("PPid:")?))
    };
    let parent = getppid().and_then(|pid| read(&pid.as_raw_nonzero().to_string()));
    std::iter::successors(parent, move |(_, parent)| read(parent)).map(|(name, _)| name)
}

/// Whether a shell is there to say `fg`. Under `ssh -t host tickscope` none is.
pub fn has_job_control() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}
