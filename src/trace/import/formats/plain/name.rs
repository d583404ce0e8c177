//! What a column's name says about it.

use crate::trace::{Unit, import::table::unit_named};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    FrameTime,
    /// `time` or `ms`: a clock if it rises, and otherwise perhaps a frame time.
    Time,
    /// Frames a second.
    Rate,
    /// The frame's number.
    Counter,
    /// A part of a frame, a statistic, or something else that is not the time between frames.
    Other,
    /// No name, or words that say nothing about the numbers.
    Nothing,
}

const DELTA_WORDS: [&str; 8] = ["dt", "dts", "delta", "deltas", "deltatime", "frametime", "frametimes", "framedelta"];
const SPAN_WORDS: [&str; 6] = ["duration", "durations", "length", "period", "value", "values"];
const CLOCK_WORDS: [&str; 14] = [
    "t",
    "ts",
    "time",
    "times",
    "timestamp",
    "timestamps",
    "stamp",
    "clock",
    "elapsed",
    "now",
    "date",
    "datetime",
    "uptime",
    "realtime",
];
const FRAME_WORDS: [&str; 2] = ["frame", "frames"];
const INTERVAL_WORDS: [&str; 3] = ["interval", "intervals", "between"];
const COUNTER_WORDS: [&str; 10] = ["n", "i", "no", "nr", "num", "number", "index", "id", "count", "counter"];
/// Words that leave the meaning of the others as it is.
const QUALIFIERS: [&str; 16] = [
    "in", "per", "of", "the", "raw", "real", "wall", "unscaled", "total", "loop", "last", "current", "since", "start",
    "unix", "epoch",
];
/// Words for something that is measured once a frame, and is not the frame's length.
const OTHER_WORDS: [&str; 30] = [
    "update",
    "draw",
    "render",
    "rendering",
    "gpu",
    "cpu",
    "physics",
    "sim",
    "script",
    "gc",
    "work",
    "busy",
    "wait",
    "sleep",
    "latency",
    "lag",
    "ping",
    "temp",
    "temperature",
    "load",
    "memory",
    "score",
    "avg",
    "average",
    "mean",
    "min",
    "max",
    "smooth",
    "smoothed",
    "fixed",
];

#[derive(Debug, Clone)]
pub struct Name {
    pub text: String,
    pub meaning: Meaning,
    pub unit: Option<Unit>,
}

impl Name {
    /// A header's cell, or the title above a list.
    pub fn of_column(text: &str) -> Self {
        let all = words(text);
        let stem: Vec<&str> = all.iter().map(String::as_str).filter(|word| unit_named(word).is_none()).collect();
        let unit = all.iter().rev().find_map(|word| unit_named(word));
        let is_per_second = text.to_lowercase().contains("/s")
            || all.windows(2).any(|pair| pair[0] == "per" && unit_named(&pair[1]) == Some(Unit::S));
        let (meaning, unit) = match meaning_of(&stem, unit.is_some()) {
            _ if is_per_second && stem.iter().any(|word| FRAME_WORDS.contains(word)) => (Meaning::Rate, None),
            Some(meaning) => (meaning, unit),
            None if is_identifier(text) => (Meaning::Other, unit),
            // A title may speak of frame times, but its `s` or `us` is a unit only in brackets.
            None => (meaning_of_title(&all), bracketed_unit(text)),
        };
        Self { text: text.to_owned(), meaning, unit }
    }

    /// The word that is printed before each number, and the unit that is printed after it.
    pub fn of_label(text: &str, unit: Option<Unit>) -> Self {
        let name = Self::of_column(text);
        // A game prints its delta from its update callback, under any label that comes to mind.
        let is_known = words(text).iter().any(|word| word != "update" && OTHER_WORDS.contains(&word.as_str()));
        let meaning = if name.meaning == Meaning::Other && !is_known { Meaning::Nothing } else { name.meaning };
        Self { meaning, unit: unit.or(name.unit), ..name }
    }
}

/// None unless every word is understood.
fn meaning_of(stem: &[&str], has_unit: bool) -> Option<Meaning> {
    let has = |words: &[&str]| stem.iter().any(|word| words.contains(word));
    let known: [&[&str]; 7] =
        [&DELTA_WORDS, &SPAN_WORDS, &CLOCK_WORDS, &FRAME_WORDS, &INTERVAL_WORDS, &COUNTER_WORDS, &QUALIFIERS];
    let is_rate = stem.iter().any(|word| is_rate_word(word)) || stem.windows(2).any(|pair| pair == ["frame", "rate"]);
    let is_short =
        stem.len() <= 3 && !stem.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.len() > 1);
    let is_stamp = has(&["timestamp", "timestamps", "stamp", "start", "ts"]);
    if is_rate && is_short && !has(&DELTA_WORDS) {
        Some(Meaning::Rate)
    } else if has(&OTHER_WORDS)
        && stem.len() <= 3
        && (stem.len() == 1 || has_unit || has(&CLOCK_WORDS) || has(&DELTA_WORDS))
    {
        Some(Meaning::Other)
    } else if !stem.iter().all(|word| known.iter().any(|words| words.contains(word))) {
        None
    } else if has(&DELTA_WORDS) || has(&INTERVAL_WORDS) {
        Some(Meaning::FrameTime)
    } else if has(&FRAME_WORDS) && !is_stamp && (has_unit || has(&CLOCK_WORDS) || has(&SPAN_WORDS)) {
        Some(Meaning::FrameTime)
    } else if has_unit || has(&CLOCK_WORDS) {
        Some(Meaning::Time)
    } else if has(&FRAME_WORDS) || has(&COUNTER_WORDS) {
        Some(Meaning::Counter)
    } else {
        Some(Meaning::Nothing)
    }
}

fn is_rate_word(word: &str) -> bool {
    word.ends_with("fps") || word.ends_with("framerate") || word == "hz"
}

fn meaning_of_title(words: &[String]) -> Meaning {
    let joined = words.concat();
    let mentions_frame_times = ["frametime", "deltatime", "framedelta"].iter().any(|name| joined.contains(name));
    if mentions_frame_times { Meaning::FrameTime } else { Meaning::Nothing }
}

/// Whether a program would use it as a name, as opposed to a person as a title.
fn is_identifier(text: &str) -> bool {
    let is_one_word = text.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_one_word && (text.contains('_') || text.starts_with(char::is_lowercase))
}

fn bracketed_unit(text: &str) -> Option<Unit> {
    text.split(['(', '[']).skip(1).find_map(|rest| unit_named(rest.split([')', ']']).next()?.trim()))
}

/// Splits `frame_time_ms`, `Frame time (ms)` and `frameTimeMs` alike into lower-case words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    let is_in_word = |c: char| c.is_alphanumeric() || "'’".contains(c);
    spaced.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_a_meaning_and_a_unit_only_where_it_plainly_does() {
        for (text, meaning, unit) in [
            ("frameTimeMs", Meaning::FrameTime, Some(Unit::Ms)),
            ("ms per frame", Meaning::FrameTime, Some(Unit::Ms)),
            ("Frame times of level 3 (µs)", Meaning::FrameTime, Some(Unit::Us)),
            ("Time (sec)", Meaning::Time, Some(Unit::S)),
            ("frame_start_ns", Meaning::Time, Some(Unit::Ns)),
            ("CurrentFPS", Meaning::Rate, None),
            ("frames/s", Meaning::Rate, None),
            ("Frame no.", Meaning::Counter, None),
            ("gpu_frame_time_ms", Meaning::Other, Some(Unit::Ms)),
            ("delta_x", Meaning::Other, None),
            ("Wizard's Tower 3", Meaning::Nothing, None),
            ("Among Us, 30 s at 60 fps", Meaning::Nothing, None),
        ] {
            let name = Name::of_column(text);
            assert_eq!((name.meaning, name.unit), (meaning, unit), "{text}");
        }
    }
}
