//! The last few seconds of a lane, from which the charts are drawn.

use std::collections::{VecDeque, vec_deque};

use crate::{
    lanes::{LaneFrame, Totals},
    scene::Pose,
    timestep::{Nanos, SECOND},
};

/// The widest chart.
pub const KEPT: Nanos = 16 * SECOND;
/// Enough for every frame that awaits a reply, and for the widest chart at 2,000 fps.
const LEAST_SAMPLES: usize = 2048;
pub const MOST_SAMPLES: usize = 32_768;

/// Where the object is in a frame.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub pose: Pose,
    /// The distance from where it was in the frame before.
    pub moved: f64,
}

impl Spot {
    pub fn after(before: Option<Pose>, pose: Pose) -> Self {
        let before = before.unwrap_or(pose);
        Self { pose, moved: ((pose.x - before.x).powi(2) + (pose.y - before.y).powi(2)).sqrt() }
    }
}

/// A lane at one of its frames, or at one of the source's that it was too busy to take.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Since the segment began.
    pub time: Nanos,
    /// As the latest tick left the object. None where a game did not record it.
    pub raw: Option<Spot>,
    pub drawn: Option<Spot>,
    pub lag: Nanos,
    /// None if the lane was too busy.
    pub frame: Option<LaneFrame>,
    pub totals: Totals,
}

impl Sample {
    pub fn is_trigger(&self) -> bool {
        self.frame.is_some_and(|frame| frame.trigger.is_some())
    }
}

/// One of the source's frames.
#[derive(Debug, Clone, Copy)]
pub struct FrameTime {
    pub time: Nanos,
    pub dt: Nanos,
}

pub trait Timed {
    fn time(&self) -> Nanos;
}

impl Timed for Sample {
    fn time(&self) -> Nanos {
        self.time
    }
}

impl Timed for FrameTime {
    fn time(&self) -> Nanos {
        self.time
    }
}

/// Oldest first.
pub struct History<T>(VecDeque<T>);

impl<T: Timed> History<T> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn push(&mut self, item: T) {
        let is_stale = |next: &T| item.time() - next.time() > KEPT;
        while self.0.len() >= MOST_SAMPLES || (self.0.len() >= LEAST_SAMPLES && is_stale(&self.0[1])) {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    /// The items from `time` on, and the one before them, from which a line enters the picture.
    pub fn since(&self, time: Nanos) -> vec_deque::Iter<'_, T> {
        // Most calls want the last few, and a binary search would fetch a dozen old ones into the cache.
        self.0.range(self.0.iter().rposition(|item| item.time() < time).unwrap_or(0)..)
    }

    /// Counting back from the newest, which is 0.
    pub fn back(&self, count: usize) -> Option<&T> {
        self.0.iter().nth_back(count)
    }

    pub fn back_mut(&mut self, count: usize) -> Option<&mut T> {
        self.0.iter_mut().nth_back(count)
    }
}
