//! The words that tell one number in a log from the others, as `dt` does in `[INFO] frame 3: dt=16.7 ms`.

use super::name::{self, Meaning, Name};
use crate::trace::import::table::{Line, Row, cell, unit_named};

/// Words with which a game marks a line. They say nothing about what its numbers are.
const MARKS: &[&str] = &[
    "trace", "debug", "info", "warn", "warning", "error", "slow", "long", "late", "hitch", "spike", "stutter", "jank",
];
/// As in `ms per frame`.
const LONGEST_NAME: usize = 3;

#[derive(Debug, Clone, Default)]
pub enum Label {
    /// The column alone says what a number is.
    #[default]
    None,
    /// The cell before the number, in a table whose lines take turns.
    Cell(String),
    Words(Phrase),
}

#[derive(Debug, Clone, Default)]
pub struct Phrase {
    /// See [`key`].
    pub key: String,
    /// How many numbers come earlier in the line.
    pub numbers_before: usize,
    /// The place of the number in a line without its marks.
    pub unmarked_place: usize,
    /// Other places that it keeps for lines on end, as after a scene's longer name.
    pub other_places: Vec<usize>,
    /// All the words back to the previous number in a usual line, the nearest first.
    usual_words: Vec<String>,
    usual_unit: Option<String>,
}

impl Phrase {
    pub fn in_line(line: &Line, column: usize) -> Self {
        let before = &line.cells[..column];
        Self {
            key: key(before),
            numbers_before: before.iter().filter(|word| has_digits(word)).count(),
            unmarked_place: count_unmarked(before),
            other_places: Vec::new(),
            usual_words: before.iter().rev().take_while(|word| !has_digits(word)).map(ToString::to_string).collect(),
            usual_unit: unit_named(line.cell(column + 1)).map(|_| line.cell(column + 1).to_owned()),
        }
    }

    /// Whether a number after these words has this label.
    pub fn labels(&self, before: &[impl AsRef<str>]) -> bool {
        key(before).eq_ignore_ascii_case(&self.key)
    }
}

impl Label {
    pub fn fits(&self, line: &Line, column: usize) -> bool {
        match self {
            Self::None => true,
            Self::Cell(text) => line.cell(column - 1) == text,
            Self::Words(phrase) => line.cells.get(..column).is_some_and(|before| phrase.labels(before)),
        }
    }

    /// Whether the number has the very words of a usual line around it. This is quick, and [`key`] is not.
    #[inline]
    pub fn is_usual(&self, row: &Row, column: usize) -> bool {
        match self {
            Self::None => true,
            Self::Cell(text) => row.cell(column - 1) == text.as_bytes(),
            Self::Words(Phrase { usual_words, usual_unit, .. }) => {
                let before = (0..column).rev().map(|at| row.cell(at));
                let words = before.take_while(|word| !word.iter().any(u8::is_ascii_digit));
                words.eq(usual_words.iter().map(String::as_bytes))
                    && usual_unit.as_ref().is_none_or(|unit| row.cell(column + 1) == unit.as_bytes())
            }
        }
    }

    /// Whether the word right before the number is another than usual, as in `save 3` among `frame 3`.
    #[inline]
    pub fn is_replaced(&self, row: &Row, column: usize) -> bool {
        let Self::Words(phrase) = self else { return false };
        let is_other = |usual: &String| !row.cell(column - 1).eq_ignore_ascii_case(usual.as_bytes());
        !phrase.key.is_empty()
            && phrase.usual_words.first().is_some_and(is_other)
            && !is_mark(&cell::text(row.cell(column - 1)))
    }
}

/// What the words before a number call it: a name for the frame time, or else their last two. A word such as `avg` or
/// `physics` before that is part of it, and a mark or a scene's name is not.
pub fn key(before: &[impl AsRef<str>]) -> String {
    let start = before.iter().rposition(|word| has_digits(word.as_ref())).map_or(0, |number| number + 1);
    // A unit right after a number belongs to that number.
    let has_unit = start > 0 && before.get(start).is_some_and(|word| unit_named(word.as_ref()).is_some());
    let words = before[start + usize::from(has_unit)..].iter().map(AsRef::as_ref);
    let words: Vec<&str> = words.filter(|word| !is_mark(word)).collect();

    let names_frame_time = |&length: &usize| {
        let text = words[words.len() - length..].join(" ");
        // A lone `delta` or `interval` is of whatever the word before it says.
        let is_whole = length > 1 || text.eq_ignore_ascii_case("dt") || text.to_lowercase().contains("time");
        is_whole && Name::is_heading(&text) && Name::of_column(&text).meaning == Meaning::FrameTime
    };
    let length = (1..=LONGEST_NAME.min(words.len())).find(names_frame_time).unwrap_or(words.len().min(2));
    let first = words.len() - length;
    let is_qualified = first > 0 && name::is_other_word(words[first - 1]);
    words[first - usize::from(is_qualified)..].join(" ")
}

/// `WARN`, `slow`, `!!!`, `<--`, or Android's `W/Game`.
pub fn is_mark(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_android_tag = matches!(word.as_bytes(), [b'V' | b'D' | b'I' | b'W' | b'E', b'/', ..]);
    word.is_empty() || is_android_tag || MARKS.iter().any(|mark| word.eq_ignore_ascii_case(mark))
}

pub fn count_unmarked(words: &[impl AsRef<str>]) -> usize {
    words.iter().filter(|word| !is_mark(word.as_ref())).count()
}

pub fn has_digits(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}
