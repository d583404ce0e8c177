//! Words that several of the refusals share.

use super::series::Series;
use crate::trace::import::table::cell::quoted;

pub const RECORD_INSTEAD: &str = "record the time of every frame instead";

pub fn holds_fps(series: &Series) -> String {
    format!(
        "{} holds frames a second (fps), which are averages and not consecutive frames; {RECORD_INSTEAD} \
         (in Fraps, frametimes.csv)",
        quoted(series.flag())
    )
}

/// The columns as `--column` takes them.
pub fn flags<'a>(series: impl IntoIterator<Item = &'a Series>) -> String {
    let flag = |series: &Series| if series.name.text.is_empty() { series.flag() } else { quoted(series.flag()) };
    series.into_iter().take(60).map(flag).collect::<Vec<_>>().join(", ")
}

pub fn ask(candidates: Vec<&Series>) -> String {
    format!("cannot tell which column is the frame time; pass --column with one of {}", flags(candidates))
}
