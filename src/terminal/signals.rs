//! Signals as messages.

use std::{io, thread};

use rustix::process;
use signal_hook::{
    consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ},
    iterator::Signals,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    End,
    Suspend,
    Continue,
    Resize,
}

pub fn watch_signals(deliver: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => deliver(Signal::Suspend),
                SIGCONT => deliver(Signal::Continue),
                SIGWINCH => deliver(Signal::Resize),
                // Caught only so that a file size limit is a write error, not a kill.
                SIGXFSZ => {}
                _ => deliver(Signal::End),
            }
        }
    })?;
    Ok(())
}

/// Stops the whole job, as Ctrl-Z does outside raw mode. A shell waits for every process of a pipeline.
pub fn stop_job() -> io::Result<()> {
    Ok(process::kill_current_process_group(process::Signal::STOP)?)
}
