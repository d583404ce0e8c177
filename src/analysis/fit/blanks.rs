//! Frames whose `ticks` cell is empty. They are left out, which skews the rest if they ran fewer ticks or more.

use crate::trace::{Column, Table};

/// With fewer blanks than one frame in this many, the rest still shows the loop.
const NEGLIGIBLE_RARITY: usize = 200;
/// If the other frames run this near to full speed, leaving the blanks out has done no harm.
const FULL_SPEED_WITHIN: f64 = 0.003;

pub const TOO_MANY: &str = "The `ticks` column has too many empty cells to show the game's speed, so its ticks are not \
                            used. Print a count in every row, and 0 for a frame without a tick.";

/// Whether blanks are scattered through the trace, and could be why the other frames are not at full speed.
pub fn are_too_many(frames: &Table) -> bool {
    // Counting stretches leaves out a menu, and a recorder that found the tick late.
    let is_known = |index: usize| frames.whole(Column::Ticks, index).is_some();
    let starts = (1..frames.len()).filter(|&index| !is_known(index) && is_known(index - 1));
    let stretches = if frames.has(Column::Ticks) { starts.count() } else { 0 };
    if stretches <= (frames.len() / NEGLIGIBLE_RARITY).max(2) {
        return false;
    }
    let (mut wall, mut simulated, mut ticks) = (0.0, 0.0, 0.0);
    for index in 0..frames.len() {
        if let Some(count) = frames.get(Column::Ticks, index) {
            wall += frames.dt(index) as f64;
            simulated += frames.get(Column::Simulated, index).unwrap_or(0.0);
            ticks += count;
        }
    }
    // Each stretch can shift the balance by a step, and so can each end of the trace. The step may be unknown too.
    let doubt = (stretches + 2) as f64 * simulated / ticks;
    simulated == 0.0 || (FULL_SPEED_WITHIN * wall..doubt).contains(&(simulated - wall).abs())
}
