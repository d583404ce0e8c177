//! Finds the columns of numbers in a plain file, under its header or after their labels.

use std::collections::BTreeMap;

use super::name::{Meaning, Name};
use crate::trace::{
    Error, Unit,
    import::table::{Head, Line, Notation, Separator, median, plain, quantile, unit_named},
};

/// Rising values are a clock by their shape alone only if there are this many.
pub const VALUES_FOR_A_TREND: usize = 30;
/// A header may lie below this many lines of metadata that hold numbers.
const MOST_METADATA_ROWS: usize = 30;

/// A column of numbers.
#[derive(Debug)]
pub struct Series {
    pub column: usize,
    pub name: Name,
    /// The word that must come before the number, in a file with labels.
    pub label: Option<String>,
    pub notation: Notation,
    /// One for each row of the head.
    pub cells: Vec<Option<f64>>,
}

impl Series {
    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.cells.iter().flatten().copied()
    }

    pub fn count(&self) -> usize {
        self.values().count()
    }

    pub fn steps(&self) -> impl Iterator<Item = f64> + Clone {
        self.values().zip(self.values().skip(1)).map(|(earlier, later)| later - earlier)
    }

    /// The unit in the name or beside the numbers.
    pub fn unit(&self) -> Option<Unit> {
        self.notation.unit.or(self.name.unit)
    }

    /// Whether it keeps going up, as a clock or a counter does. It may stand still, and now and then start again.
    pub fn rises(&self) -> bool {
        let rises = self.steps().filter(|&step| step > 0.0).count();
        let falls = self.steps().filter(|&step| step < 0.0).count();
        let starts_at_zero = self.values().next() == Some(0.0);
        let needed = if starts_at_zero || self.notation.is_time_of_day { 1 } else { 3 };
        rises >= needed && (10 * falls <= rises || (starts_at_zero && falls <= 1))
    }

    /// Whether it goes up by one from row to row.
    pub fn counts(&self) -> bool {
        let ones = self.steps().filter(|step| (step - 1.0).abs() < f64::EPSILON).count();
        ones > 0 && 10 * ones >= 8 * (self.count() - 1)
    }

    /// The usual step from row to row. A coarse clock often stands still, so its steps are averaged.
    pub fn usual_step(&self) -> f64 {
        let forward = self.steps().filter(|&step| step >= 0.0);
        let mean = forward.clone().sum::<f64>() / forward.count().max(1) as f64;
        median(self.steps()).filter(|&step| step > 0.0).unwrap_or(mean)
    }

    /// Whether its steps are all much alike, as those of a clock are and those of sorted values are not.
    pub fn steps_evenly(&self) -> bool {
        let [low, high] = [0.25, 0.75].map(|share| quantile(self.steps(), share).unwrap_or(0.0));
        low > 0.0 && high <= 2.0 * low
    }

    /// What `--column` calls it.
    pub fn flag(&self) -> String {
        if self.name.text.is_empty() { (self.column + 1).to_string() } else { self.name.text.clone() }
    }
}

/// Where the rows are, and their columns of numbers.
pub struct Columns {
    pub header: Option<usize>,
    pub first_row: usize,
    /// How many cells most rows have.
    pub width: usize,
    pub series: Vec<Series>,
}

/// Whether too few lines have a number in a cell of its own, so that they may be worth splitting into words.
pub fn needs_words(head: &Head) -> bool {
    let with_digits = head.rows(0).filter(|line| line.text.contains(|c: char| c.is_ascii_digit()));
    let with_numbers = with_digits.clone().filter(|line| line.has_numbers() || is_time_of_day(line)).count();
    2 * with_numbers <= with_digits.count()
}

fn is_time_of_day(line: &Line) -> bool {
    let notation = Notation { is_time_of_day: true, ..Notation::default() };
    line.cells.iter().any(|cell| {
        !cell.contains(|c: char| c.is_alphabetic() && !"TZ".contains(c))
            && cell.split(' ').count() <= 2
            && cell.ends_with(|c: char| c.is_ascii_digit() || c == 'Z')
            && notation.parse(cell).is_some()
    })
}

fn is_frame_time(name: &str) -> bool {
    Name::of_column(name).meaning == Meaning::FrameTime
}

pub fn find(head: &Head, chosen: Option<&str>) -> Result<Columns, Error> {
    let is_in_words = head.dialect.separator == Separator::Words;
    let numbers = |line: &Line| line.count_numbers().max(usize::from(is_time_of_day(line)));
    let data = || head.rows(0).filter(|line| numbers(line) > 0);
    let usual =
        |measure: &dyn Fn(&Line) -> usize| median(data().map(|line| measure(line) as f64)).map(|it| it as usize);
    let (Some(usual_numbers), Some(width)) = (usual(&numbers), usual(&|line| line.cells.len())) else {
        let message =
            "no row holds a number; expected frame times, one a line, or a capture (see `tickscope help report`)";
        return Err(Error::at(head.lines[0].number, message));
    };
    // Metadata above a table may hold a number, but it does not look like the usual row.
    let is_data = |line: &Line| {
        !line.is_comment() && numbers(line) >= usual_numbers && (is_in_words || line.cells.len() >= width)
    };
    let first_data = head.lines.iter().position(is_data).unwrap_or(0);
    let header =
        find_header(head, first_data, chosen, &is_data).and_then(|index| Some((index, names(head, index, width)?)));
    let first_row = header.as_ref().map_or(first_data, |(index, _)| index + 1);

    let mut series = match &header {
        None if is_in_words => labelled(head, first_row),
        None => (0..width).map(|column| series(head, first_row, column, Name::of_column(""), None)).collect(),
        Some((_, names)) => {
            let named = names.iter().enumerate();
            named.map(|(column, name)| series(head, first_row, column, Name::of_column(name), None)).collect()
        }
    };
    series.retain(|series: &Series| series.count() > 0 || series.name.meaning == Meaning::FrameTime);
    Ok(Columns { header: header.map(|(index, _)| index), first_row, width, series })
}

/// The line that names the frame time or the chosen column, or else the last line of words above the numbers.
fn find_header(head: &Head, first_data: usize, chosen: Option<&str>, is_data: &dyn Fn(&Line) -> bool) -> Option<usize> {
    let names_it = |cell: &str| chosen.map_or_else(|| is_frame_time(cell), |name| plain(name) == plain(cell));
    let is_words = |line: &Line| !line.is_comment() && !line.has_numbers() && !is_data(line);
    let mut preamble = Vec::new();
    let mut data_rows = 0;
    for (index, line) in head.lines.iter().enumerate() {
        data_rows += usize::from(is_data(line));
        // In a list, numbers are never metadata.
        if data_rows > if line.cells.len() > 1 { MOST_METADATA_ROWS.min(head.lines.len() / 2) } else { 0 }
            && index >= first_data
        {
            break;
        }
        if is_words(line) {
            preamble.push((index, line));
        }
    }
    let width = head.lines[first_data].cells.len();
    let is_as_wide = |line: &Line| head.dialect.separator == Separator::Words || line.cells.len() >= width;
    let is_units =
        |line: &Line| width > 1 && line.cells.iter().all(|cell| cell.is_empty() || unit_row_cell(cell).is_some());
    let named = preamble.iter().filter(|(_, line)| line.cells.iter().any(|cell| names_it(cell)));
    let named = named
        .clone()
        .rfind(|(index, line)| *index < first_data && is_as_wide(line))
        .or(named.clone().find(|(index, _)| *index > first_data));
    let above = preamble.iter().filter(|(index, line)| *index < first_data && is_as_wide(line));
    let above = above.clone().rfind(|(_, line)| !is_units(line)).or(above.clone().next_back());
    // A title may speak of frame times, while the header below it names them otherwise.
    let is_understood = |line: &Line| line.cells.iter().any(|cell| Name::of_column(cell).meaning != Meaning::Nothing);
    let nearer = above.filter(|(index, line)| is_understood(line) && named.is_some_and(|named| named.0 < *index));
    nearer.or(named).or(above).map(|(index, _)| *index)
}

fn unit_row_cell(cell: &str) -> Option<Unit> {
    unit_named(cell.trim_matches(['(', ')', '[', ']']))
}

/// The header's names, with the units of a row below it. None if the line turns out to be a title.
fn names(head: &Head, header: usize, width: usize) -> Option<Vec<String>> {
    let line = &head.lines[header];
    if head.dialect.separator == Separator::Words {
        return aligned_names(&line.text, width);
    }
    let units = head.lines.get(header + 1).filter(|below| !below.has_numbers());
    let name = |(column, name): (usize, &str)| match units.and_then(|units| unit_row_cell(units.cell(column))) {
        Some(unit) if Name::of_column(name).unit.is_none() => format!("{name} ({unit})"),
        _ => name.to_owned(),
    };
    Some(line.cells.iter().map(AsRef::as_ref).enumerate().map(name).collect())
}

/// Names above aligned columns are parted by several spaces, or by one if none of them holds a space.
fn aligned_names(header: &str, width: usize) -> Option<Vec<String>> {
    let header = header.replace(" (", "(");
    let split = |gap| {
        header
            .split(gap)
            .map(|name| name.trim_matches([' ', '|']))
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect()
    };
    let is_header = |names: &Vec<String>| {
        names.len() == width
            && names.iter().any(|name| !matches!(Name::of_column(name).meaning, Meaning::Nothing | Meaning::Other))
    };
    ["  ", " "].into_iter().map(split).find(is_header)
}

/// The word before a number, unless that is a number or a unit too.
fn label_before<'a>(line: &'a Line, column: usize) -> Option<&'a str> {
    let word = line.cell(column.checked_sub(1)?);
    (!word.contains(|c: char| c.is_ascii_digit()) && !word.is_empty()).then_some(word)
}

/// A series for each place and label that many lines share, as in `frame 3: dt=16.7 ms`.
fn labelled(head: &Head, first_row: usize) -> Vec<Series> {
    let mut counts: BTreeMap<(usize, Option<&str>), usize> = BTreeMap::new();
    for line in head.rows(first_row) {
        for column in (0..line.cells.len()).filter(|&column| line.cell(column).contains(|c: char| c.is_ascii_digit())) {
            *counts.entry((column, label_before(line, column))).or_default() += 1;
        }
    }
    let most = counts.values().copied().max().unwrap_or(0);
    let common = counts.into_iter().filter(|&(_, count)| 4 * count > most);
    let labelled = common.map(|((column, label), _)| {
        let example = head.rows(first_row).find(|line| label_before(line, column) == label && line.is_number(column));
        let after = example.map_or("", |line| line.cell(column + 1));
        let is_last = example.is_some_and(|line| !line.is_number(column + 2));
        let words = example.map_or(Vec::new(), |line| {
            (1..=column)
                .rev()
                .map_while(|at| label_before(line, at))
                .take(2)
                .filter(|word| unit_named(word).is_none() || is_last && column == 1)
                .collect()
        });
        let text = if is_last && after.eq_ignore_ascii_case("fps") {
            after.to_owned()
        } else {
            words.into_iter().rev().collect::<Vec<_>>().join(" ")
        };
        series(head, first_row, column, Name::of_label(&text, unit_named(after)), label)
    });
    labelled.collect()
}

fn series(head: &Head, first_row: usize, column: usize, name: Name, label: Option<&str>) -> Series {
    let notation = head.notation(first_row, column);
    let is_labelled = |line: &Line| label.is_none_or(|label| line.cell(column - 1) == label);
    let parser = name.unit.filter(|_| notation.unit.is_none()).map_or(notation, |unit| notation.in_unit(unit));
    let cells =
        head.rows(first_row).map(|line| parser.parse(line.cell(column)).filter(|_| is_labelled(line))).collect();
    Series { column, name, label: label.map(String::from), notation, cells }
}
