//! Runs the dashboard against the real clock and the real terminal.

mod follow;
mod meter;
mod pacer;
mod recorder;
mod session;
mod unacked;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use follow::{Feed, Follower};
pub use recorder::RecordingSummary;
pub use session::run;

use crate::{analysis::Distribution, timestep::Nanos};

#[derive(Default)]
pub struct Options {
    /// Wait for each frame's acknowledgement before the next.
    pub pace_by_ack: bool,
    /// Really spend the focused lane's tick work.
    pub burn: bool,
    pub duration: Option<Nanos>,
    /// A file that is already open, to record to from the start.
    pub record: Option<(PathBuf, std::fs::File)>,
    pub follower: Option<Follower>,
}

/// Why a run ends, in rising order of hurry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Asked,
    Interrupted,
    Signalled,
    HungUp,
}

/// What is left to tell the user after a run.
pub struct Outcome {
    pub ending: Ending,
    pub acks: Distribution,
    pub caveat: Option<String>,
    pub recordings: Vec<RecordingSummary>,
    pub follow_error: Option<String>,
    pub followed_file: Option<PathBuf>,
    /// Whether the program that feeds a followed pipe is still there.
    pub pipe_is_open: bool,
    /// A recording that the user has asked to see.
    pub replay_next: Option<PathBuf>,
}

/// Nanoseconds since the run began.
#[derive(Debug, Clone, Copy)]
struct Clock(Instant);

impl Clock {
    fn now(self) -> Nanos {
        self.0.elapsed().as_nanos() as Nanos
    }

    fn until(self, deadline: Nanos) -> Duration {
        Duration::from_nanos((deadline - self.now()).max(0) as u64)
    }
}
