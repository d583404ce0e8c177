//! Signs that the figures in a file are not what really happened.

use crate::{
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::{Column, Table},
};

/// No frame waits this long for the display, besides its own work.
pub(super) const LONGEST_DELAY: Nanos = 10 * SECOND;
/// A frame that is shown this long after a later one has a wild delay, and is not merely out of order.
const WILD_LATENESS: Nanos = SECOND / 2;
/// Times that were rounded to be written can be this far out of order.
const ROUNDING: Nanos = MILLISECOND;
/// If more than one display time in this many is out of order, there is no telling which ones are right.
const CONDEMNING_RARITY: usize = 10;

/// Engines clamp a delta at 30 fps or slower.
const SHORTEST_CLAMP: Nanos = 33 * MILLISECOND;
const FEWEST_CLAMPED: usize = 5;
const FRAMES_TO_JUDGE_A_CLOCK: usize = 10_000;

#[derive(Debug, Default)]
pub(super) struct Doubts {
    shown: usize,
    out_of_order: usize,
    wild: usize,
    wildest: Nanos,
    is_display_condemned: bool,
    longest_dt: Nanos,
    longest_count: usize,
    /// Among the shorter frames: how many there are, and how many equal the one before.
    shorter: usize,
    shorter_repeats: usize,
    previous_shorter: Nanos,
}

impl Doubts {
    /// Forgets display times that come after a later frame's. The first `seen` frames have been counted before.
    pub fn weed_display_times(&mut self, frames: &mut Table, seen: usize) {
        let column = frames.display_column();
        let mut next_shown = Nanos::MAX;
        let mut shown_count = 0;
        let mut doubtful = Vec::new();
        for index in (0..frames.len()).rev() {
            let Some(delay) = frames.whole(column, index) else { continue };
            shown_count += usize::from(index >= seen);
            let shown = frames.time(index) + delay;
            let lateness = shown - next_shown;
            if (lateness > ROUNDING || delay > LONGEST_DELAY) && self.count_if_wrong(frames, index, delay, lateness) {
                doubtful.push(index);
            } else {
                next_shown = shown;
            }
        }
        self.shown += shown_count;
        for index in doubtful {
            frames.unset(Column::Output, index);
            frames.unset(Column::Refresh, index);
        }
    }

    /// `lateness` is how long after a later frame this one was shown.
    #[cold]
    fn count_if_wrong(&mut self, frames: &Table, index: usize, delay: Nanos, lateness: Nanos) -> bool {
        let own_work = if index + 1 < frames.len() { frames.dt(index + 1) } else { 0 };
        let is_wild = lateness > WILD_LATENESS || delay - own_work > LONGEST_DELAY;
        if is_wild {
            self.wild += 1;
            self.wildest = self.wildest.max(delay);
        } else if lateness > ROUNDING {
            self.out_of_order += 1;
        }
        is_wild || lateness > ROUNDING
    }

    /// Whether so many display times were out of order that none should be used.
    pub fn condemn_display_times(&mut self) -> bool {
        self.is_display_condemned = self.out_of_order * CONDEMNING_RARITY > self.shown;
        self.is_display_condemned
    }

    pub fn look_for_a_clamp(&mut self, frames: &Table) {
        for dt in frames.dts(0..frames.len()) {
            if dt >= self.longest_dt {
                self.note_longest(dt);
            }
        }
        let longest = self.longest_dt;

        let wanted = FRAMES_TO_JUDGE_A_CLOCK - self.shorter;
        for dt in frames.dts(0..frames.len()).filter(|&dt| dt < longest).take(wanted) {
            self.shorter += 1;
            self.shorter_repeats += usize::from(dt == self.previous_shorter);
            self.previous_shorter = dt;
        }
    }

    #[cold]
    #[inline(never)]
    fn note_longest(&mut self, dt: Nanos) {
        self.longest_count = if dt == self.longest_dt { self.longest_count + 1 } else { 1 };
        self.longest_dt = dt;
    }

    /// The longest frame repeats to the digit, though the clock is fine enough that others seldom do.
    fn is_clamped(&self) -> bool {
        let is_clock_fine = self.shorter >= FEWEST_CLAMPED && 20 * self.shorter_repeats < self.shorter;
        self.longest_dt >= SHORTEST_CLAMP && self.longest_count >= FEWEST_CLAMPED && is_clock_fine
    }

    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if self.is_clamped() {
            notices.push(format!(
                "{} deltas are exactly {:.3} ms and none is longer, so they were probably clamped before logging; \
                 record a wall clock to see the real frame times",
                self.longest_count,
                self.longest_dt as f64 / 1e6
            ));
        }
        if self.out_of_order > 0 {
            let unused = if self.is_display_condemned { "none of its display times are" } else { "they are not" };
            notices.push(format!("{} of the capture's display times run backwards; {unused} used", self.out_of_order));
        }
        if self.wild > 0 {
            let (count, seconds) = (self.wild, self.wildest as f64 / 1e9);
            let delays = if count == 1 { "display delay of" } else { "display delays of up to" };
            notices.push(format!("set aside {count} {delays} {seconds:.1} s, which cannot be right"));
        }
        notices
    }
}
