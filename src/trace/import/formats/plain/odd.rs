//! Judges a line that is unlike the others. A game often marks its slow frames, so those are the ones at stake.

use super::{
    label::{Phrase, has_digits, is_mark},
    name::Name,
};
use crate::trace::{
    Unit,
    import::table::{Notation, cell, unit_named, words},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OddLine<'a> {
    /// Something else that the game printed.
    Stray,
    /// A frame in the usual place, with other words around it.
    InPlace(f64),
    /// A frame that a mark such as `SLOW` has pushed along the line, or that lacks the usual mark.
    Marked(f64),
    /// A number with the frames' label, but after words that are no known mark, or with a unit where they have none.
    Doubtful(f64),
    /// A number in a list, with words after it that are no known mark.
    Followed(&'a str),
    /// The frame's place holds this, which is no number.
    Garbled(&'a str),
}

/// Where the frames are in the usual lines, and how they are written.
pub struct Pattern<'a> {
    pub phrase: &'a Phrase,
    pub column: usize,
    pub notation: Notation,
    pub unit: Unit,
    pub is_list: bool,
}

impl Pattern<'_> {
    pub fn judge<'a>(&self, line: &'a str) -> OddLine<'a> {
        let spans: Vec<_> = words(line.as_bytes()).collect();
        let words: Vec<&str> = spans.iter().map(|span| &line[span.clone()]).collect();
        let Some(at) = self.place_in(&words) else { return OddLine::Stray };
        let unit = words.get(at + 1).and_then(|word| unit_named(word));
        let end = at + 1 + usize::from(unit.is_some());
        let (before, after) = (&words[..at], &words[end..]);
        let is_summary = |word: &&str| cell::is_statistic(word.as_bytes());
        let is_rate = after.first().is_some_and(|word| word.eq_ignore_ascii_case("fps")) && unit.is_none();
        let is_in_place = at == self.column;
        if is_rate || (!is_in_place && before.iter().any(is_summary)) || (self.is_list && after.iter().any(is_summary))
        {
            return OddLine::Stray;
        }

        let numeral = words[at].trim_matches(['*', '!']);
        let Some(value) = self.notation.in_unit(self.unit).parse(numeral) else {
            let is_a_time = numeral.starts_with(|c: char| c.is_ascii_digit()) && numeral.ends_with('s');
            return if is_a_time || !self.phrase.key.is_empty() { OddLine::Garbled(numeral) } else { OddLine::Stray };
        };
        let value = unit.map_or(value, |unit| value * unit.nanos() / self.unit.nanos());
        let is_in_brackets = line[spans[end - 1].end..].trim_start().starts_with(['(', '[']);
        let is_plain_after = after.first().is_some_and(|word| !is_mark(word) && !word.starts_with('#'));
        let is_known_place = at == self.phrase.unmarked_place || self.phrase.other_places.contains(&at);
        if self.is_list && is_plain_after && !is_in_brackets {
            OddLine::Followed(&line[spans[at].start..spans[end - 1].end])
        } else if self.notation.parse(numeral).is_none() {
            OddLine::Doubtful(value)
        } else if is_in_place {
            OddLine::InPlace(value)
        } else if is_known_place || before.iter().any(|word| is_mark(word)) {
            OddLine::Marked(value)
        } else {
            OddLine::Doubtful(value)
        }
    }

    /// The number with the frames' label, or if they have none, the one with as many numbers before it.
    fn place_in(&self, words: &[&str]) -> Option<usize> {
        let last_word = self.phrase.key.rsplit(' ').next().filter(|word| !word.is_empty());
        let mut numbers = (0..words.len()).filter(|&at| has_digits(words[at]));
        let is_labelled = |&at: &usize| self.phrase.labels(&words[..at]);
        match last_word {
            Some(word) if words.iter().any(|it| it.eq_ignore_ascii_case(word)) => numbers.find(is_labelled),
            Some(_) => None,
            None => numbers.nth(self.phrase.numbers_before).filter(is_labelled),
        }
    }
}

/// Whether a line with these cells names columns.
pub fn is_header<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> bool {
    cells.any(|text| Name::is_heading(&cell::text(text)))
}
