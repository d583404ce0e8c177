//! Lanes: what a loop makes of a trace, a frame at a time.
//!
//! A [`Plan`] says which lanes run over which frames, and a [`Cursor`] walks any of them. A lane is `observed` if the
//! trace holds the game's own ticks. Otherwise a policy runs it: `simulated` on the source's frames or, where tick
//! cost is measured, as a `forecast` with frames of its own.

mod cursor;
mod frame;
mod game;
mod plan;
mod simulated;
mod subject;

pub use cursor::Cursor;
pub use frame::{LaneFrame, Totals};
pub use game::GameLoop;
pub use plan::{LaneSpec, Overrides, Plan, Segment};
pub use simulated::{Simulated, SourceFrame};
pub use subject::{Origin, Role, Subject};
