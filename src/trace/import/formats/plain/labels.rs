//! Names the numbers of a file with no header by the words around them, as in `frame 3: dt=16.7 ms`.

use std::collections::BTreeMap;

use super::{name::Name, series::Series};
use crate::trace::import::table::{Head, Line, Separator, unit_named};

/// A label counts if it is on more than one line in this many, compared with the most common label.
const RARITY: usize = 4;

/// A series for each place and label that many lines share.
pub fn series(head: &Head, first_row: usize, width: usize) -> Vec<Series> {
    let mut counts: BTreeMap<(usize, Option<&str>), usize> = BTreeMap::new();
    let is_in_words = head.dialect.separator == Separator::Words;
    let are_labels: Vec<bool> = (0..width).map(|column| holds_labels(head, first_row, column)).collect();
    for line in head.rows(first_row) {
        for column in (0..line.cells.len()).filter(|&column| has_digits(line.cell(column))) {
            let label = word_before(line, column).filter(|_| is_in_words || are_labels.get(column) == Some(&true));
            *counts.entry((column, label)).or_default() += 1;
        }
    }
    let most = counts.values().copied().max().unwrap_or(0);
    let common = counts.into_iter().filter(|&(_, count)| RARITY * count > most);
    let series = common.map(|((column, label), _)| {
        let is_example = |line: &&Line| line.is_number(column) && word_before(line, column) == label;
        let example = head.rows(first_row).find(is_example);
        let name = example.map_or_else(|| Name::of_column(""), |line| name_in(line, column));
        Series::new(head, first_row, column, name, label)
    });
    series.collect()
}

/// In a table, the text before a column is a label if it never changes, or if the lines take turns. Text that changes
/// now and then is a scene's name or the like.
fn holds_labels(head: &Head, first_row: usize, column: usize) -> bool {
    let numbered = head.rows(first_row).filter(|line| line.is_number(column));
    let words: Vec<Option<&str>> = numbered.map(|line| word_before(line, column)).collect();
    let changes = words.windows(2).filter(|pair| pair[0] != pair[1]).count();
    changes == 0 || 2 * changes >= words.len()
}

fn has_digits(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
}

fn word_before<'a>(line: &'a Line, column: usize) -> Option<&'a str> {
    Some(line.cell(column.checked_sub(1)?)).filter(|word| !word.is_empty() && !has_digits(word))
}

/// Up to two words before the number, as in `Frame time: 16.7`, and the unit after it.
fn name_in(line: &Line, column: usize) -> Name {
    let after = line.cell(column + 1);
    // In `16.7 fps 60`, the word belongs to the next number.
    if after.eq_ignore_ascii_case("fps") && !line.is_number(column + 2) {
        return Name::of_column(after);
    }
    let before = (1..=column).rev().map_while(|at| word_before(line, at)).take(2);
    // A unit there belongs to the number before, unless it starts the line.
    let mut words: Vec<&str> = before.filter(|word| column == 1 || unit_named(word).is_none()).collect();
    words.reverse();
    Name::of_label(&words.join(" "), unit_named(after))
}
