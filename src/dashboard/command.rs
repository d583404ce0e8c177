//! What the dashboard and the run loop tell each other.

use std::path::PathBuf;

use crate::timestep::Nanos;

/// What a key asks for that only the run loop can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    Quit,
    Hitch,
    Step,
    /// Start the cadence afresh, so that the new segment's steps line up with its frames.
    Realign,
    ToggleRecording,
    /// End the run, and open the recording that it has made.
    Replay(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Connection {
    pub answers: bool,
    pub is_ssh: bool,
    /// The median of the last second's.
    pub round_trip: Option<Nanos>,
    pub bits_per_second: f64,
    pub limit: Limit,
    pub caveat: Option<String>,
}

/// What sets the cadence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Fps,
    /// Still `--fps`, but only because the slow panels are waiting for the link.
    PanelsSlowed,
    Link,
    Ack,
    Work,
}
