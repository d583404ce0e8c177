//! Signs that the rows were sorted, thinned or repeated, and so are not consecutive frames.

use super::{
    advice::RECORD_INSTEAD,
    name::Meaning,
    series::{Series, VALUES_FOR_A_TREND, with_meaning},
};
use crate::trace::import::table::{cell::quoted, plain};

/// Refuses frame times that fall all the way, or that rise all the way while a clock beside them does not.
pub fn check_unsorted(series: &Series, all: &[Series]) -> Result<(), String> {
    let changes = series.steps().filter(|&step| step != 0.0).count();
    let is_shuffled = |other: &Series| !other.rises() && other.column != series.column;
    let is_sorted = series.steps().all(|step| step <= 0.0)
        || (series.steps().all(|step| step >= 0.0) && with_meaning(all, Meaning::Time).any(is_shuffled));
    if changes >= VALUES_FOR_A_TREND && is_sorted {
        return Err("the rows are sorted by size, so they are not consecutive frames; open the log unsorted".into());
    }
    Ok(())
}

/// Refuses rows whose frame numbers go up by more than one, or are out of order.
pub fn check_frame_numbers(series: &Series, all: &[Series]) -> Result<(), String> {
    let is_frame_number = |counter: &&Series| {
        plain(&counter.name.text).starts_with("frame") && counter.column != series.column && counter.accompanies(series)
    };
    let Some(counter) = with_meaning(all, Meaning::Counter).find(is_frame_number) else { return Ok(()) };
    let name = quoted(counter.flag());
    let repeats = counter.steps().filter(|&step| step == 0.0).count();
    if counter.rises() && counter.is_whole() && 4 * repeats > counter.count() {
        return Err(format!("several rows have the same {name}; keep one row for each frame"));
    }
    let is_numbering = counter.count() >= 10 && counter.is_whole() && repeats == 0;
    if is_numbering && !counter.counts() {
        return Err(format!(
            "the rows are not consecutive frames: {name} does not go up by one; open the log unsorted and \
             unfiltered, or {RECORD_INSTEAD}"
        ));
    }
    Ok(())
}

/// A game that drops from one steady rate to another rises too, but in a few steps.
pub fn is_sorted_upwards(series: &Series) -> bool {
    const FEWEST_RISES: usize = 10;
    series.steps().all(|step| step >= 0.0) && series.steps().filter(|&step| step > 0.0).count() >= FEWEST_RISES
}

/// Whether the values come in runs of one length, as when each of several objects prints the frame's delta.
pub fn is_repeated(series: &Series) -> bool {
    const FEWEST_RUNS: usize = 20;
    let values: Vec<f64> = series.values().collect();
    let runs: Vec<usize> = values.chunk_by(|one, next| one.total_cmp(next).is_eq()).map(<[f64]>::len).collect();
    let Some([_, inner @ .., _]) = Some(runs.as_slice()).filter(|runs| runs.len() >= FEWEST_RUNS) else { return false };
    let shortest = inner.iter().copied().min().unwrap_or(1);
    // A game that switches between a few steady rates has runs too.
    let mut distinct = values;
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    shortest > 1 && inner.iter().all(|run| run % shortest == 0) && distinct.len() >= FEWEST_RUNS / 4
}
