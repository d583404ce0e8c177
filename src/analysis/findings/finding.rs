//! A finding, and the evidence from which it is made.

use serde::Serialize;

use super::cause::Cause;
use crate::{analysis::millis, timestep::Nanos, trace::Trace};

const MAX_LISTED_FRAMES: usize = 1000;
/// Fewer small flaws than this are an accident, however short the trace.
const LEAST_FREQUENT: u64 = 4;
/// A small flaw is seen once it is in one frame of this many.
const FREQUENT_ONE_IN: u64 = 20;
/// A bad second or two is seen too, however long the calm around it.
const WINDOW_FRAMES: usize = 128;
const FREQUENT_IN_WINDOW: u32 = 24;

/// Whether a finding's figures come from the trace, or from a policy that was run over it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Measured,
    Modelled,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub cause: Cause,
    /// The policy that it is about; none if it lies in the frames themselves.
    pub policy: Option<String>,
    pub basis: Basis,
    /// The first thousand of `frame_count`, by their numbers in the file.
    pub frames: Vec<usize>,
    /// When each of those starts, on the file's clock.
    pub times_s: Vec<f64>,
    /// Those times, and then one for every few frames, so that a chart can mark all of a long trace.
    #[serde(skip)]
    pub marks_s: Vec<f64>,
    pub frame_count: u64,
    pub worst_frame: usize,
    pub worst_time_s: f64,
    /// The motion error, waiting or lost time that it explains, by which findings are ranked.
    pub impact_ms: f64,
    /// What the recorder saw running in most of that time.
    pub blame: Option<String>,
    pub summary: String,
    pub advice: String,
}

impl Finding {
    /// A measured finding about the frames.
    pub(super) fn new(cause: Cause, evidence: &Evidence, trace: &Trace, summary: String, advice: String) -> Self {
        // A forecast may have several frames during one of the file's.
        let mut listed = evidence.frames.clone();
        listed.dedup();
        let seconds = |index: usize| (trace.first_time + trace.frames.time(index)) as f64 / 1e9;
        Self {
            cause,
            policy: None,
            basis: Basis::Measured,
            frames: listed.iter().map(|index| trace.first_frame + index).collect(),
            times_s: listed.iter().map(|&index| seconds(index)).collect(),
            marks_s: listed.iter().chain(&evidence.later_frames).map(|&index| seconds(index)).collect(),
            frame_count: evidence.count,
            worst_frame: trace.first_frame + evidence.worst_frame,
            worst_time_s: seconds(evidence.worst_frame),
            impact_ms: millis(evidence.total.clamp(0, trace.frames.duration())),
            blame: None,
            summary,
            advice,
        }
    }
}

/// The frames that point to one cause, each with the time that it cost.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The first thousand indices.
    pub frames: Vec<usize>,
    /// After those, the first of each window.
    later_frames: Vec<usize>,
    pub count: u64,
    pub total: Nanos,
    pub worst: Nanos,
    pub worst_frame: usize,
    window: usize,
    in_window: u32,
    most_in_window: u32,
}

impl Evidence {
    #[inline]
    pub fn add(&mut self, index: usize, amount: Nanos) {
        if self.frames.len() < MAX_LISTED_FRAMES {
            self.frames.push(index);
        } else if index / WINDOW_FRAMES != self.window {
            self.later_frames.push(index);
        }
        if self.count == 0 || amount > self.worst {
            self.worst = amount;
            self.worst_frame = index;
        }
        self.count += 1;
        self.total = self.total.saturating_add(amount);

        if index / WINDOW_FRAMES != self.window {
            self.window = index / WINDOW_FRAMES;
            self.in_window = 0;
        }
        self.in_window += 1;
        self.most_in_window = self.most_in_window.max(self.in_window);
    }

    /// Adds frames that all come after its own.
    pub fn merge(&mut self, other: &Self) {
        let room = MAX_LISTED_FRAMES - self.frames.len();
        self.frames.extend(other.frames.iter().take(room));
        self.later_frames.extend(other.frames.iter().skip(room).step_by(WINDOW_FRAMES).chain(&other.later_frames));
        if other.count > 0 && (self.count == 0 || other.worst > self.worst) {
            self.worst = other.worst;
            self.worst_frame = other.worst_frame;
        }
        self.count += other.count;
        self.total = self.total.saturating_add(other.total);
        self.most_in_window = self.most_in_window.max(other.most_in_window);
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether there are enough of them, among so many frames, for small flaws to be seen.
    pub fn is_frequent(&self, among: u64) -> bool {
        self.count >= LEAST_FREQUENT
            && (self.count * FREQUENT_ONE_IN >= among || self.most_in_window >= FREQUENT_IN_WINDOW)
    }

    pub fn mean(&self) -> Nanos {
        self.total / self.count.max(1) as Nanos
    }

    pub fn share(&self, among: u64) -> f64 {
        self.count as f64 / among.max(1) as f64
    }
}

impl FromIterator<(usize, Nanos)> for Evidence {
    fn from_iter<I: IntoIterator<Item = (usize, Nanos)>>(frames: I) -> Self {
        let mut evidence = Self::default();
        frames.into_iter().for_each(|(index, amount)| evidence.add(index, amount));
        evidence
    }
}
