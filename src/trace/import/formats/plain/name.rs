//! What a column's name says about it.

use crate::trace::{Unit, import::table::unit_named};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    FrameTime,
    /// `time` or `ms`: a clock if it rises, and otherwise perhaps a frame time.
    Time,
    /// `present_time`: a clock if it rises, and otherwise the time of something unknown.
    SomeTime,
    /// Frames a second.
    Rate,
    /// The frame's number.
    Counter,
    /// A part of a frame, a statistic, or something else that is not the time between frames.
    Other,
    /// A program's name for something, such as `enemies`.
    Unknown,
    /// No name, or words that say nothing about the numbers.
    Nothing,
}

const DELTA_WORDS: &[&str] = &["dt", "dts", "delta", "deltas", "deltatime", "frametime", "frametimes", "framedelta"];
const SPAN_WORDS: &[&str] = &["duration", "durations", "length", "period", "value", "values"];
const CLOCK_WORDS: &[&str] = &[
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
const MOMENT_WORDS: &[&str] = &["timestamp", "timestamps", "stamp", "ts", "start", "end"];
const FRAME_WORDS: &[&str] = &["frame", "frames"];
const INTERVAL_WORDS: &[&str] = &["interval", "intervals", "between"];
const COUNTER_WORDS: &[&str] = &["n", "i", "no", "nr", "num", "number", "index", "id", "count", "counter"];
/// Words that leave the meaning of the others as it is.
const QUALIFIERS: &[&str] = &[
    "in", "per", "of", "the", "raw", "real", "wall", "unscaled", "total", "loop", "last", "current", "since", "start",
    "end", "unix", "epoch", "actual", "measured",
];
/// Words for something that is measured once a frame, and is not the frame's length.
const OTHER_WORDS: &[&str] = &[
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
    "median",
    "target",
    "budget",
    "expected",
    "desired",
    "ideal",
    "limit",
    "cap",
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
        let words = Words::of(text);
        let (meaning, unit) = if words.name_a_rate(text) {
            (Meaning::Rate, None)
        } else if let Some(meaning) = words.meaning() {
            (meaning, words.unit)
        } else if is_identifier(text) {
            (words.meaning_of_identifier(), words.unit)
        } else {
            // A title may speak of frame times, but its `s` or `us` is a unit only in brackets.
            (words.meaning_of_title(), bracketed_unit(text))
        };
        Self { text: text.to_owned(), meaning, unit }
    }

    /// Whether it is a name for times or rates and nothing more, as opposed to a message that speaks of them.
    pub fn is_heading(text: &str) -> bool {
        let name = Self::of_column(text);
        let is_telling = matches!(name.meaning, Meaning::FrameTime | Meaning::Time | Meaning::Rate);
        let is_a_name = is_identifier(text) || Words::of(text).meaning().is_some() || text.eq_ignore_ascii_case("fps");
        is_a_name && (is_telling || name.unit.is_some())
    }

    /// The word that is printed before each number, and the unit that is printed after it.
    pub fn of_label(text: &str, unit: Option<Unit>) -> Self {
        let name = Self::of_column(text);
        // A game prints its delta from its update callback, under any label that comes to mind.
        let says_nothing = matches!(name.meaning, Meaning::Unknown) || text.eq_ignore_ascii_case("update");
        let meaning = if says_nothing { Meaning::Nothing } else { name.meaning };
        Self { meaning, unit: unit.or(name.unit), ..name }
    }
}

/// A name's words in lower case, with its unit taken out.
struct Words {
    stem: Vec<String>,
    unit: Option<Unit>,
}

impl Words {
    fn of(text: &str) -> Self {
        let (units, stem): (Vec<_>, Vec<_>) = split(text).into_iter().partition(|word| unit_named(word).is_some());
        Self { stem, unit: units.last().and_then(|word| unit_named(word)) }
    }

    fn has(&self, any_of: &[&str]) -> bool {
        self.stem.iter().any(|word| any_of.contains(&word.as_str()))
    }

    /// `Game FPS` does, while the titles `FPS test` and `Run at 60 fps` do not.
    fn name_a_rate(&self, text: &str) -> bool {
        let is_rate = |word: &String| word.ends_with("fps") || word.ends_with("rate") || word == "hz";
        let is_number = |word: &String| word.starts_with(|c: char| c.is_ascii_digit());
        let lower = text.to_lowercase();
        let is_per_second =
            self.has(FRAME_WORDS) && (lower.contains("/s") || lower.contains("per s") || lower.contains("per_s"));
        let is_only_rate = |word: &String| is_rate(word) || is_known(word) || OTHER_WORDS.contains(&word.as_str());
        let is_a_name = is_identifier(text)
            || self.stem.iter().all(is_only_rate)
            || (self.stem.last().is_some_and(is_rate) && self.stem.len() <= 3);
        let is_a_setting = self.stem.array_windows().any(|[word, next]| is_number(word) && is_rate(next));
        let has_rate = self.stem.iter().any(|word| is_rate(word) && !is_number(word));
        is_per_second || (has_rate && is_a_name && !is_a_setting && !self.has(DELTA_WORDS))
    }

    /// None unless the words are understood.
    fn meaning(&self) -> Option<Meaning> {
        let is_timed = self.unit.is_some() || self.has(CLOCK_WORDS);
        if self.has(OTHER_WORDS) {
            let is_a_name = self.stem.len() == 1 || (self.stem.len() <= 3 && (is_timed || self.has(DELTA_WORDS)));
            return is_a_name.then_some(Meaning::Other);
        }
        if !self.stem.iter().all(|word| is_known(word)) {
            return None;
        }
        let is_span_of_frame = self.has(FRAME_WORDS) && !self.has(MOMENT_WORDS) && (is_timed || self.has(SPAN_WORDS));
        Some(if self.has(DELTA_WORDS) || self.has(INTERVAL_WORDS) || is_span_of_frame {
            Meaning::FrameTime
        } else if is_timed {
            Meaning::Time
        } else if self.has(FRAME_WORDS) || self.has(COUNTER_WORDS) {
            Meaning::Counter
        } else {
            Meaning::Nothing
        })
    }

    fn meaning_of_identifier(&self) -> Meaning {
        let joined = self.stem.concat();
        let ends_in_delta = self.stem.last().is_some_and(|word| word == "dt")
            || joined.ends_with("frametime")
            || joined.ends_with("deltatime");
        match (self.has(OTHER_WORDS), ends_in_delta) {
            (true, _) => Meaning::Other,
            (false, true) => Meaning::FrameTime,
            (false, false) if self.unit.is_some() || self.has(CLOCK_WORDS) => Meaning::SomeTime,
            (false, false) => Meaning::Unknown,
        }
    }

    fn meaning_of_title(&self) -> Meaning {
        let joined = self.stem.concat();
        let mentions_frame_times = ["frametime", "deltatime", "framedelta"].iter().any(|name| joined.contains(name));
        if mentions_frame_times { Meaning::FrameTime } else { Meaning::Nothing }
    }
}

/// Whether it makes a name mean something other than the frame's length, as `avg` and `physics` do.
pub fn is_other_word(word: &str) -> bool {
    OTHER_WORDS.iter().any(|other| word.trim_end_matches('.').eq_ignore_ascii_case(other))
}

fn is_known(word: &str) -> bool {
    let lists = [DELTA_WORDS, SPAN_WORDS, CLOCK_WORDS, FRAME_WORDS, INTERVAL_WORDS, COUNTER_WORDS, QUALIFIERS];
    lists.iter().any(|words| words.contains(&word))
}

/// Whether a program would use it as a name, as opposed to a person as a title.
fn is_identifier(text: &str) -> bool {
    let is_one_word = text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_camel_case = text.chars().zip(text.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    is_one_word && (text.contains('_') || text.starts_with(char::is_lowercase) || is_camel_case)
}

fn bracketed_unit(text: &str) -> Option<Unit> {
    text.split(['(', '[']).skip(1).find_map(|rest| unit_named(rest.split([')', ']']).next()?.trim()))
}

/// Splits `frame_time_ms`, `Frame time (ms)` and `frameTimeMs` alike into lower-case words.
fn split(name: &str) -> Vec<String> {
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
            ("delta_x", Meaning::Unknown, None),
            ("ticks_msec", Meaning::SomeTime, Some(Unit::Ms)),
            ("game_dt", Meaning::FrameTime, None),
            ("avg_fps_1s", Meaning::Rate, None),
            ("FPS test", Meaning::Nothing, None),
            ("Wizard's Tower 3", Meaning::Nothing, None),
            ("Among Us, 30 s at 60 fps", Meaning::Nothing, None),
        ] {
            let name = Name::of_column(text);
            assert_eq!((name.meaning, name.unit), (meaning, unit), "{text}");
        }
    }
}
