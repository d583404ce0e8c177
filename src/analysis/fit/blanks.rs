//! Frames whose `ticks` cell is empty. They are left out, which is fair unless they are the frames that ran no tick.

use crate::{
    rank::median,
    trace::{Column, Table},
};

/// Fewer blanks than one frame in this many change no figure by more than that share.
const NEGLIGIBLE_RARITY: usize = 100;
/// A frame that is shorter than this share of a step may have had no tick due.
const SHORT_OF_A_STEP: f64 = 0.995;

pub const MAY_MEAN_NO_TICK: &str = "The `ticks` column has many empty cells and no 0, so an empty cell may mean \
                                    that no tick ran, or that the count is unknown. The game's ticks are therefore \
                                    not used. Print 0 for a frame without a tick.";

pub fn may_mean_no_tick(frames: &Table) -> bool {
    let ticks = |index: usize| frames.whole(Column::Ticks, index);
    if !frames.has(Column::Ticks) || (0..frames.len()).any(|index| ticks(index) == Some(0)) {
        return false;
    }
    // One long stretch is a menu, or a recorder that found the tick late.
    let first_blanks = || (1..frames.len()).filter(|&index| ticks(index).is_none() && ticks(index - 1).is_some());
    if first_blanks().count() <= (frames.len() / NEGLIGIBLE_RARITY).max(2) {
        return false;
    }
    let step = |index: usize| Some(frames.get(Column::Simulated, index)? / frames.get(Column::Ticks, index)?);
    let usual_step = median((0..frames.len()).filter_map(step));
    let usual_blank = median(first_blanks().map(|index| frames.dt(index))).unwrap_or(0);
    usual_step.is_none_or(|step| (usual_blank as f64) < SHORT_OF_A_STEP * step)
}
