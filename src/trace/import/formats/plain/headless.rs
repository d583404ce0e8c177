//! Names the numbers of a file with no header by the words around them, as in `frame 3: dt=16.7 ms`.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    label::{self, Label, Phrase, has_digits},
    name::{Meaning, Name},
    series::Series,
};
use crate::trace::import::table::{Head, Line, Separator, unit_named};

/// A label counts if it is on more than one line in this many, compared with the most common label.
const RARITY: usize = 4;

/// The lines that have a number in a column, after a label.
type Places<'a, 't> = BTreeMap<(usize, String), Vec<&'a Line<'t>>>;

/// A series for each place and label that many lines share.
pub fn series(head: &Head, first_row: usize, width: usize) -> Vec<Series> {
    let is_in_words = head.dialect.separator == Separator::Words;
    let are_labels: Vec<bool> = (0..width).map(|column| holds_labels(head, first_row, column)).collect();
    let mut places: Places = BTreeMap::new();
    for line in head.rows(first_row) {
        for column in (0..line.cells.len()).filter(|&column| has_digits(line.cell(column))) {
            let key = match word_before(line, column) {
                _ if is_in_words => label::key(&line.cells[..column]).to_ascii_lowercase(),
                Some(word) if are_labels.get(column) == Some(&true) => word.to_owned(),
                _ => String::new(),
            };
            places.entry((column, key)).or_default().push(line);
        }
    }
    let runs = places_of_runs(&places);
    let most = places.values().map(Vec::len).max().unwrap_or(0);
    places.retain(|_, lines| RARITY * lines.len() > most);
    if is_in_words {
        keep_usual_places(&mut places);
    }

    let series = places.into_iter().map(|((column, key), lines)| {
        let example = lines[lines.len() / 2];
        let (name, label) = if is_in_words {
            let mut phrase = Phrase::in_line(example, column);
            phrase.other_places = runs.iter().filter(|run| run.1 == key).map(|run| run.0).collect();
            (name_in(example, column, &phrase.key), Label::Words(phrase))
        } else {
            (name_in(example, column, &key), if key.is_empty() { Label::None } else { Label::Cell(key) })
        };
        let series = Series::new(head, first_row, column, name, label);
        (is_in_words && is_decoration(&series, example), series)
    });
    let series: Vec<(bool, Series)> = series.collect();
    let has_measures = series.iter().any(|(is_decoration, it)| !is_decoration && it.count() > 0 && !it.rises());
    series.into_iter().filter(|(is_decoration, _)| !(*is_decoration && has_measures)).map(|(_, it)| it).collect()
}

/// The places that have a number in two lines running. A message between the frames seldom does.
fn places_of_runs(places: &Places) -> Vec<(usize, String)> {
    let has_run = |lines: &[&Line]| lines.array_windows().any(|[line, next]| line.number + 1 == next.number);
    places.iter().filter(|(_, lines)| has_run(lines)).map(|(place, _)| place.clone()).collect()
}

/// Marks move a number along its line. That does not make it another series.
fn keep_usual_places(places: &mut Places) {
    let mut usual: BTreeMap<(String, usize), (usize, usize)> = BTreeMap::new();
    for ((column, key), lines) in places.iter() {
        let numbers_before = Phrase::in_line(lines[0], *column).numbers_before;
        let best = usual.entry((key.clone(), numbers_before)).or_default();
        *best = (lines.len(), *column).max(*best);
    }
    let kept: BTreeSet<(usize, String)> = usual.into_iter().map(|((key, _), (_, column))| (column, key)).collect();
    places.retain(|place, _| kept.contains(place));
}

/// Whether it is a part of the text, as the numbers in `main.js:42` and `[1]` are.
fn is_decoration(series: &Series, example: &Line) -> bool {
    let number = example.cell(series.column);
    let is_attached = [format!(":{number}"), format!("[{number}]")].iter().any(|text| example.text.contains(text));
    let says_nothing = series.name.meaning == Meaning::Nothing && series.unit().is_none();
    is_attached && says_nothing && series.is_constant() && series.is_whole()
}

/// In a table, the text before a column is a label if it never changes, or if the lines take turns. Text that changes
/// now and then is a scene's name or the like.
fn holds_labels(head: &Head, first_row: usize, column: usize) -> bool {
    let numbered = head.rows(first_row).filter(|line| line.is_number(column));
    let words: Vec<Option<&str>> = numbered.map(|line| word_before(line, column)).collect();
    let changes = words.array_windows().filter(|[word, next]| word != next).count();
    changes == 0 || 2 * changes >= words.len()
}

fn word_before<'a>(line: &'a Line, column: usize) -> Option<&'a str> {
    Some(line.cell(column.checked_sub(1)?)).filter(|word| !word.is_empty() && !has_digits(word))
}

/// The label before the number, and the unit after it.
fn name_in(line: &Line, column: usize, key: &str) -> Name {
    let after = line.cell(column + 1);
    // In `16.7 fps 60`, the word belongs to the next number.
    if after.eq_ignore_ascii_case("fps") && !line.is_number(column + 2) {
        return Name::of_column(after);
    }
    Name::of_label(key, unit_named(after))
}
