//! What the environment tells about the way to the user's screen.

use std::env;

use super::platform;
use crate::trace::Route;

pub fn route() -> Route {
    // A multiplexer on the near side of an SSH connection shows only in $TERM.
    let term = env::var("TERM").unwrap_or_default();
    let multiplexer = if is_set("TMUX") || term.starts_with("tmux") {
        Some("tmux")
    } else if is_set("ZELLIJ") {
        Some("zellij")
    } else if is_set("STY") || term.starts_with("screen") {
        Some("screen")
    } else {
        platform::hidden_multiplexer()
    };
    Route { ssh: is_set("SSH_CONNECTION") || is_set("SSH_TTY"), multiplexer: multiplexer.map(str::to_owned) }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}
