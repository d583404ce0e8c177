//! The accumulator: wall time in, ticks out, in exact integers and with no clock of its own.
//!
//! A [`Policy`] is a chain of stages. [`Filter`]s reshape each frame's delta, a [`Count`] turns banked time into
//! ticks, and an [`Overload`] stage decides what happens to the ticks that do not fit. A [`Stepper`] runs one.
//!
//! ```
//! use std::time::Duration;
//! use tickscope::timestep::Stepper;
//!
//! let mut stepper = Stepper::new(&"drop:8@60".parse()?);
//! let (mut previous, mut current) = (0.0, 0.0);
//! let mut drawn = 0.0;
//!
//! // A game would pass the time since its last frame; these are 100 frames of 7 ms.
//! for elapsed in [Duration::from_millis(7); 100] {
//!     for _ in 0..stepper.advance(elapsed).ticks {
//!         previous = current;
//!         current += 120.0 * stepper.tick_seconds();
//!     }
//!     drawn = previous + (current - previous) * stepper.blend();
//! }
//!
//! // 0.7 s at 120 px/s, less the one tick by which interpolation trails.
//! assert!((drawn - 82.0_f64).abs() < 1e-9);
//! # Ok::<(), tickscope::timestep::ParseError>(())
//! ```

mod division;
mod duration;
mod error;
mod filter;
mod hysteresis;
mod outcome;
mod policy;
mod preset;
mod rate;
mod rule;
mod smoother;
mod spelling;
mod stage;
mod stepper;

pub use duration::{parse_duration, spell_duration};
pub use error::ParseError;
pub use outcome::{Advance, Ledger, Trigger, TriggerKind};
pub use policy::{Policy, Presentation};
pub use preset::{PRESETS, Preset};
pub use rate::{MILLISECOND, Nanos, Rate, SECOND};
pub use rule::Rule;
pub use stage::{Count, Filter, Overload, STAGES, StageInfo};
pub use stepper::Stepper;

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
