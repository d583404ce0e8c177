//! Why a game stutters, as an account of what a player could see.
//!
//! `frames` sorts the frames that are longer than their norm, or uneven. `lane` gives each lane's lost time and motion
//! error to a cause, and what none claims is `unexplained`. `coverage` says what is unchecked, and `account` joins them.

mod account;
mod cause;
mod coverage;
mod finding;
mod frames;
mod lane;
mod nearby;
#[cfg(test)]
mod tests;
pub mod visible;

pub use account::{Account, Survey};
pub use cause::Cause;
pub use finding::{Basis, Finding};
pub use frames::{SlowCounts, slow_frames};
pub use lane::{Watch, update_spirals};

/// What to say when there are none, where the verdict does not fit.
pub const NONE: &str = "nothing found in what this trace can show";
