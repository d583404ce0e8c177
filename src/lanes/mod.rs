//! Lanes: what a loop makes of a trace, a frame at a time.
//!
//! A [`Plan`] says which lanes run over which frames, and a [`Cursor`] walks any of them. A lane is `observed` if the
//! trace holds the game's own ticks. Otherwise a policy runs it: `simulated` on the source's frames or, where tick
//! cost is measured, as a `forecast` with frames of its own.

mod checkpoints;
mod cursor;
mod follower;
mod forecast;
mod frame;
mod game;
mod limiter;
pub mod motion;
mod observed;
mod overview;
mod pauses;
mod plan;
mod run;
mod simulated;
mod subject;

pub use checkpoints::{Checkpoints, Outpost, REACH, Stride, frames_before};
pub use cursor::Cursor;
pub use follower::Follower;
pub use forecast::tick_cost;
pub use frame::{LaneFrame, Totals};
pub use game::{Drawing, GameLoop, Pacing, Stepping, Workload};
pub use limiter::{CountsFrom, Limiter};
pub use overview::{BLOCK, Digest, LongestFrames};
pub use pauses::Pauses;
pub use plan::{LaneSpec, Overrides, Plan, Segment};
pub use run::Run;
pub use simulated::{Simulated, SourceFrame};
pub use subject::{Origin, Role, Subject};
