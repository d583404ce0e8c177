//! Whether frame lengths are multiples of one interval: a display's refresh, or the tick of a coarse timer.

use crate::{
    timestep::{MILLISECOND, Nanos},
    trace::{Trace, Vsync},
};

/// Windows' default timer, and the usual kernel ticks.
const TIMERS: [Nanos; 4] = [15_625_000, 10 * MILLISECOND, 5 * MILLISECOND, 4 * MILLISECOND];
/// No display is slower than this, so longer frames are held for two refreshes or more.
const LONGEST_REFRESH: Nanos = 25 * MILLISECOND;
/// The share of frames that must fit. The rest may be hitches.
const FITTING_SHARE: f64 = 0.85;

/// A refresh rate from the user or the trace's header says that the game ran under vsync.
pub fn vsync(trace: &Trace) -> Vsync {
    if trace.basis.display.refresh().is_some() { Vsync::On } else { trace.vsync }
}

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub interval: Nanos,
    /// The least number of intervals that a good share of the frames take.
    pub usual_count: i64,
}

impl Grid {
    /// The grid of a display whose refresh is `known`, or else is read from the shorter of the sorted lengths.
    pub fn of_display(sorted: &[Nanos], known: Option<Nanos>) -> Option<Self> {
        let low = *sorted.get(sorted.len() * 3 / 10)?;
        let from = sorted.partition_point(|&length| length < low - low / 8);
        let until = sorted.partition_point(|&length| length <= low + low / 4);
        let usual = sorted[from.midpoint(until)];
        let interval = known.unwrap_or(if usual > LONGEST_REFRESH { usual / 2 } else { usual }).max(1);
        let grid = Self { interval, usual_count: (usual + interval / 2) / interval };
        let fitting = sorted.iter().filter(|&&length| grid.count(length).is_some()).count();
        let is_plausible = grid.usual_count > 0 && interval <= LONGEST_REFRESH;
        (is_plausible && fitting as f64 >= FITTING_SHARE * sorted.len() as f64).then_some(grid)
    }

    /// The whole number of intervals in a length, if it is one, give or take an eighth.
    #[inline]
    pub fn count(self, length: Nanos) -> Option<i64> {
        let count = (length + self.interval / 2) / self.interval;
        ((length - count * self.interval).abs() <= self.interval / 8).then_some(count)
    }

    /// How many refreshes more than usual a frame lasts.
    #[inline]
    pub fn missed(self, length: Nanos) -> Option<i64> {
        self.count(length).map(|count| count - self.usual_count).filter(|&missed| missed > 0)
    }

    pub fn hz(self) -> f64 {
        1e9 / self.interval as f64
    }
}

/// The tick of the coarse timer whose multiples the sorted lengths are, if there is one.
pub fn coarse_timer(sorted: &[Nanos]) -> Option<Nanos> {
    let median = *sorted.get(sorted.len() / 2)?;
    TIMERS.into_iter().find(|&tick| {
        let count = |length: Nanos| (length + tick / 2) / tick;
        // Lengths that were logged in whole milliseconds are off by up to one.
        let offsets = sorted.iter().map(|&length| (length - count(length) * tick).abs());
        let fitting = offsets.clone().filter(|&offset| offset <= tick / 11).count();
        let mean_offset = offsets.map(|offset| offset.min(tick / 8)).sum::<Nanos>() / sorted.len() as Nanos;
        // A steady rate is a multiple of many things. A timer shows in lengths that are one tick apart.
        let one_apart = sorted.iter().filter(|&&length| (count(length) - count(median)).abs() == 1).count();
        // 100, 200 and 250 Hz are also the rates of displays and of frame limiters.
        let is_distinct = tick == TIMERS[0] || count(median) > 1;
        is_distinct && 20 * fitting >= 19 * sorted.len() && mean_offset <= tick / 22 && 100 * one_apart >= sorted.len()
    })
}
