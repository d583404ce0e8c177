//! An object that moves outside the ticks, frame after frame.

use super::{
    mistake::{Kind, Mistake, Outcome, RECORD_POSITIONS},
    suspect::Suspect,
};
use crate::{
    analysis::words::{count, number},
    lanes::{
        Pauses,
        motion::{CURRENT, Vector},
    },
    timestep::Nanos,
    trace::Column,
};

/// A respawn or a door moves an object outside a tick once. This many strays in a row are a habit.
const LEAST_IN_A_ROW: usize = 8;
/// Strays are in a row if no more than this many steps, or frames, lie between them.
const LONGEST_GAP: i64 = 3;
/// Writing a position back through a 32-bit float moves it by about this share of itself.
const FLOAT_ROUNDING: f64 = 1e-6;

pub fn is_found(suspect: &Suspect) -> bool {
    !habitual_strays(suspect).is_empty()
}

pub fn check(suspect: &Suspect) -> Outcome {
    let table = &suspect.trace.frames;
    if !table.has(Column::Strayed) {
        return Outcome::Unchecked(RECORD_POSITIONS);
    }
    let strays = habitual_strays(suspect);
    if strays.is_empty() {
        return Outcome::Absent;
    }
    let distance: f64 = strays.iter().filter_map(|&index| table.get(Column::Strayed, index)).sum();
    let frames = suspect.frames_with(|frame| strays.binary_search(&frame.index).ok().map(|_| frame.error.unwrap_or(0)));
    Outcome::Found(Mistake {
        kind: Kind::MovedOutsideTick,
        frames,
        evidence: format!(
            "In {} the watched object moved outside any tick, by {} units in all. So its path depends on the frame rate.",
            count(strays.len() as u64, "frame"),
            number(distance)
        ),
        remedy:
            "Move it only inside the tick, by the step. Keep a blend in a variable of its own, `drawn = lerp(previous, \
             current, alpha)`, and never write it back."
                .into(),
    })
}

fn habitual_strays<'a>(suspect: &'a Suspect) -> &'a [usize] {
    suspect.strays.get_or_init(|| find_habitual_strays(suspect))
}

fn find_habitual_strays(suspect: &Suspect) -> Vec<usize> {
    let (table, step) = (&suspect.trace.frames, suspect.game.step());
    // Under a variable step, everything moves with the frame's dt, which is that finding.
    if !suspect.game.stepping.leaves_time_over() {
        return Vec::new();
    }
    let mut pauses = Pauses::new(step);
    let (mut habitual, mut row): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    let mut close_row = |row: &mut Vec<usize>| {
        if row.len() >= LEAST_IN_A_ROW {
            habitual.append(row);
        }
        row.clear();
    };
    for index in suspect.indices() {
        let Some(distance) = table.get(Column::Strayed, index).filter(|&distance| distance > 0.0) else { continue };
        let size = Vector::read(table, CURRENT, index).map_or(0.0, Vector::length);
        // A paused game may let an editor or a cutscene move things.
        if distance <= FLOAT_ROUNDING * size || pauses.ticks(table, index).is_none() {
            continue;
        }
        let is_far = |&last: &usize| {
            (index - last) as Nanos > LONGEST_GAP && table.time(index) - table.time(last) > LONGEST_GAP * step
        };
        if row.last().is_some_and(is_far) {
            close_row(&mut row);
        }
        row.push(index);
    }
    close_row(&mut row);
    habitual
}
