//! Recognises frame generation that a capture does not mark: presents that come in bursts, and are shown evenly.

use std::ops::Range;

use crate::{timestep::Nanos, trace::Table};

/// A present that takes less than the mean interval divided by this came in a burst.
const BURST_RATIO: Nanos = 5;
const FEWEST_BURST_FRAMES: usize = 10;

pub const NOTICE: &str = "presents come in bursts and are shown evenly, as under frame generation; the capture does not \
                          mark generated frames, so the game's loop probably ran less often than these frames suggest";

#[derive(Debug, Default)]
pub struct Bursts {
    frames: usize,
    time: Nanos,
    short_frames: usize,
    shown_evenly: usize,
}

impl Bursts {
    pub fn count(&mut self, frames: &Table, new: Range<usize>) {
        self.frames += new.len();
        self.time += frames.time_of_first(new.end) - frames.time_of_first(new.start);
        let mean = self.time / self.frames.max(1) as Nanos;
        for (index, _) in new.clone().zip(frames.dts(new)).filter(|&(_, dt)| dt * BURST_RATIO < mean) {
            self.short_frames += 1;
            self.shown_evenly += usize::from(is_shown_evenly(frames, index) == Some(true));
        }
    }

    /// Whether a third or more of the presents come hard on the heels of another, yet most of those are shown evenly.
    pub fn are_generated_frames(&self) -> bool {
        let are_many = self.short_frames >= FEWEST_BURST_FRAMES && 3 * self.short_frames >= self.frames;
        are_many && 4 * self.shown_evenly > 3 * self.short_frames
    }
}

/// None unless this frame and the two before it were shown.
fn is_shown_evenly(frames: &Table, index: usize) -> Option<bool> {
    let shown = |index: usize| Some(frames.time(index) + frames.whole(frames.display_column(), index)?);
    let [first, second, third] = [shown(index.checked_sub(2)?)?, shown(index - 1)?, shown(index)?];
    let (earlier, later) = (second - first, third - second);
    Some(earlier.max(later) < 2 * earlier.min(later))
}
