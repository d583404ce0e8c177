//! What a stepper reports: the ticks of a frame, the limits that it hit, and where the time went.

use super::Nanos;

/// The stage that gave up or deferred time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant is the stage of that name")]
#[non_exhaustive]
pub enum TriggerKind {
    MaxDt,
    Outlier,
    Clamp,
    Drop,
    Carry,
    Reset,
    Resync,
    Budget,
}

impl TriggerKind {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::MaxDt, Self::Outlier, Self::Clamp, Self::Drop, Self::Carry, Self::Reset, Self::Resync, Self::Budget];

    /// The stage's name.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::MaxDt => "max-dt",
            Self::Outlier => "outlier",
            Self::Clamp => "clamp",
            Self::Drop => "drop",
            Self::Carry => "carry",
            Self::Reset => "reset",
            Self::Resync => "resync",
            Self::Budget => "budget",
        }
    }
}

/// A frame in which the policy gave up or deferred time. Smoothing does not count as a trigger.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trigger {
    /// The first stage that fired.
    pub kind: TriggerKind,
    /// The time given up or deferred by all stages.
    pub amount: Nanos,
}

/// What one frame asks of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Advance {
    /// Ticks to run now.
    pub ticks: u64,
    /// Whether a limit was hit.
    pub trigger: Option<Trigger>,
}

/// Where the time went. `wall` always equals the sum of the rest.
///
/// The unit is a nanosecond divided by [`Rate::cycles`](super::Rate::cycles), in which a step is exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ledger {
    /// All the time passed in.
    pub wall: i128,
    /// Time turned into ticks.
    pub simulated: i128,
    /// The leftover, plus what the stages have yet to release.
    pub pending: i128,
    /// Time given up; negative where a filter invented some.
    pub dropped: i128,
}
