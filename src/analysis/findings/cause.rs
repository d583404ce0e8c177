//! The causes among which the account is divided.

use std::fmt;

use serde::Serialize;

macro_rules! causes {
    ($($variant:ident: $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
        pub enum Cause { $(#[serde(rename = $name)] $variant),* }

        impl Cause {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

causes! {
    // Of the frames.
    Hitch: "hitch",
    Slowdown: "slowdown",
    MissedRefresh: "missed-refresh",
    UnevenPacing: "uneven-pacing",
    NoisyClock: "noisy-clock",
    UnevenDisplay: "uneven-display",
    // Of the policy.
    RateMismatch: "rate-mismatch",
    BoundaryJitter: "boundary-jitter",
    SlowMotion: "slow-motion",
    Spiral: "spiral",
    TickBudget: "tick-budget",
    // Of an observed loop.
    VariableStep: "variable-step",
    FrameLocked: "frame-locked",
    LostRemainder: "lost-remainder",
    ReversedBlend: "reversed-blend",
    StalePrevious: "stale-previous",
    UnscaledBlend: "unscaled-blend",
    CameraJudder: "camera-judder",
    MovedOutsideTick: "moved-outside-tick",
    PolicyDiffers: "policy-differs",
    // What none of those claims.
    Unexplained: "unexplained",
}

impl Cause {
    /// Whether it is one of the ways in which frames are too long. Worse frames can turn one into another.
    pub fn is_slow_frames(self) -> bool {
        matches!(self, Self::Hitch | Self::Slowdown | Self::MissedRefresh | Self::UnevenPacing | Self::Spiral)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
