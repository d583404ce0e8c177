//! The table that sets lanes side by side, in the compare view, on quitting and in reports.

use super::{LaneSummary, words};

pub const HEADINGS: [&str; 8] = ["fps", "longest", "speed", "dropped", "burst", "triggers", "error", "delay"];
pub const LEGEND: &str =
    "Times are ms. error: mean animation error; delay: mean presentation delay; burst: most ticks in a frame; *: best.";

/// The badness, for each column, beyond which a figure is dire.
const DIRE: [f64; 8] = [-20.0, 250.0, 0.1, 1000.0, 16.0, f64::MAX, 20.0, 100.0];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    pub is_best: bool,
    /// Bad enough to spoil a game, and worse than in another lane.
    pub is_dire: bool,
}

/// Each column's text, and a badness by which the best is the least.
fn figures(lane: &LaneSummary) -> [Option<(String, f64)>; 8] {
    let time = |millis: f64| {
        let text = if millis.abs() < 9999.5 { words::number(millis) } else { words::number(millis / 1e3) + "s" };
        (text, millis.abs())
    };
    let count = |count: u64| (count.to_string(), count as f64);
    [
        lane.fps.map(|fps| (if fps < 20.0 { words::number(fps) } else { format!("{fps:.0}") }, -fps)),
        (lane.frames > 0).then(|| time(lane.longest_frame_ms)),
        // Whole percent: the part of a step that happens to be pending should not pick a winner.
        lane.speed.map(|speed| (format!("{:.0}%", 100.0 * speed), (speed - 1.0).abs())),
        Some(time(lane.dropped_ms)),
        Some(count(lane.largest_burst)),
        Some(count(lane.triggers)),
        lane.animation_error_ms.map(|error| time(error.mean)),
        lane.presentation_delay_ms.map(|delay| time(delay.mean)),
    ]
}

/// A row for each lane. Figures that read the same tie, and a column in which all tie has no best.
pub fn rows(lanes: &[LaneSummary]) -> Vec<[Cell; 8]> {
    let figures: Vec<_> = lanes.iter().map(figures).collect();
    let cell = |row: usize, column: usize| {
        let all = || figures.iter().filter_map(|figures| figures[column].as_ref());
        let best = all().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(text, _)| text);
        let text = figures[row][column].as_ref().map_or(words::UNMEASURED.to_owned(), |(text, _)| text.clone());
        let is_dire =
            best != Some(&text) && figures[row][column].as_ref().is_some_and(|figure| figure.1 > DIRE[column]);
        Cell { is_dire, is_best: best == Some(&text) && all().any(|(other, _)| *other != text), text }
    };
    (0..lanes.len()).map(|row| std::array::from_fn(|column| cell(row, column))).collect()
}
