//! Why a game stutters. A finding needs an effect that a player could see.
//!
//! `survey` looks at the frames alone; `symptoms` watches what one lane makes of them.

mod survey;
mod symptoms;

use serde::Serialize;
pub use survey::Survey;
pub use symptoms::Symptoms;

use super::millis;
use crate::timestep::Nanos;

/// What to say when there are none. A low or changing frame rate is no finding, and a player may still see it.
pub const NONE: &str = "no hitch, judder, slow motion, spiral or uneven display stands out";

/// A game's first frames hold its loading, which is nobody's stutter.
const START_UP_FRAMES: usize = 5;
const MAX_LISTED_FRAMES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Cause {
    Hitch,
    RateMismatch,
    BoundaryJitter,
    SlowMotion,
    Spiral,
    UnevenDisplay,
}

impl Cause {
    pub const ALL: [Self; 6] =
        [Self::Hitch, Self::RateMismatch, Self::BoundaryJitter, Self::SlowMotion, Self::Spiral, Self::UnevenDisplay];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hitch => "hitch",
            Self::RateMismatch => "rate-mismatch",
            Self::BoundaryJitter => "boundary-jitter",
            Self::SlowMotion => "slow-motion",
            Self::Spiral => "spiral",
            Self::UnevenDisplay => "uneven-display",
        }
    }
}

impl From<Cause> for &str {
    fn from(cause: Cause) -> Self {
        cause.name()
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub cause: Cause,
    /// The lane that it is about; none if it lies in the frames themselves.
    pub policy: Option<String>,
    /// The first thousand of `frame_count`.
    pub frames: Vec<usize>,
    pub frame_count: u64,
    pub worst_frame: usize,
    /// The motion error or lost time that it explains, by which findings are ranked.
    pub impact_ms: f64,
    pub summary: String,
    pub advice: String,
}

/// The frames that point to one cause.
#[derive(Debug, Clone, Default)]
struct Evidence {
    frames: Vec<usize>,
    count: u64,
    total: Nanos,
    /// The largest amount, and its frame.
    worst: (Nanos, usize),
}

impl Evidence {
    #[inline]
    fn add(&mut self, index: usize, amount: Nanos) {
        if self.frames.len() < MAX_LISTED_FRAMES {
            self.frames.push(index);
        }
        if self.count == 0 || amount > self.worst.0 {
            self.worst = (amount, index);
        }
        self.count += 1;
        self.total = self.total.saturating_add(amount);
    }

    fn merge(&mut self, other: Self) {
        let room = MAX_LISTED_FRAMES - self.frames.len();
        self.frames.extend(other.frames.into_iter().take(room));
        self.count += other.count;
        self.total = self.total.saturating_add(other.total);
        self.worst = self.worst.max(other.worst);
    }

    fn mean(&self) -> Nanos {
        self.total / self.count.max(1) as Nanos
    }

    /// `first_frame` turns indices into the file's own frame numbers.
    fn into_finding(self, cause: Cause, first_frame: usize, summary: String, advice: String) -> Finding {
        Finding {
            cause,
            policy: None,
            frames: self.frames.into_iter().map(|index| first_frame + index).collect(),
            frame_count: self.count,
            worst_frame: first_frame + self.worst.1,
            impact_ms: millis(self.total),
            summary,
            advice,
        }
    }
}
