//! Finds the header of a plain file, and its columns of numbers.

use std::{borrow::Cow, ops::Range};

use super::{
    headless,
    label::Label,
    name::{Meaning, Name},
    series::Series,
};
use crate::{
    rank::median,
    trace::{
        Error, Unit,
        import::table::{Head, Line, Separator, cell::quoted, is_number, plain, unit_named, words},
    },
};

/// A table's header may lie below this many lines of metadata that look like its rows.
const MOST_METADATA_ROWS: usize = 30;

pub struct Columns {
    /// Indices into the head's lines.
    pub header: Option<usize>,
    pub first_row: usize,
    /// How many cells most rows have.
    pub width: usize,
    pub series: Vec<Series>,
}

/// Whether so few lines have a number in a cell of its own that they are better split into words.
pub fn needs_words(head: &Head) -> bool {
    let with_digits = head.rows(0).filter(|line| line.text.contains(|c: char| c.is_ascii_digit()));
    2 * with_digits.clone().filter(|line| count_values(line) > 0).count() <= with_digits.count()
}

/// Whether the commas that seem to part its cells are inside its numbers, as in `dt: 16,37 ms`.
pub fn has_commas_in_numbers(head: &Head, chosen: Option<&str>) -> Result<bool, Error> {
    if head.dialect.separator != Separator::Byte(b',') {
        return Ok(false);
    }
    if 2 * head.rows(0).filter(|line| has_cut_time(line)).count() > head.rows(0).count() {
        return Ok(true);
    }
    let cut: Vec<(&Line, Range<usize>)> = head.rows(0).filter_map(|line| Some((line, cut_number(line)?))).collect();
    let with_values = head.rows(0).filter(|line| count_values(line) > 0).count();
    let Some((line, span)) = cut.get(cut.len() / 2).filter(|_| 2 * cut.len() > with_values) else { return Ok(false) };
    let is_telling = |cell: &Cow<str>| Name::is_heading(cell);
    if head.header(|header| header.cells.len() == line.cells.len() && header.cells.iter().any(is_telling)).is_some() {
        return Ok(false);
    }
    let (before, number, after) =
        (line.text[..span.start].trim_end(), &line.text[span.clone()], &line.text[span.end..]);
    let has_unit =
        number.ends_with('s') || words(after.as_bytes()).take(1).any(|next| unit_named(&after[next]).is_some());
    let is_labelled = before.ends_with(|c: char| !c.is_alphabetic()) || ends_in_heading(before);
    if has_unit || is_labelled {
        return Ok(true);
    }
    if chosen.is_some() {
        return Ok(false);
    }
    let message = format!(
        "{} could be one number or two cells; print a colon before it if it is one, and add a header if they are two",
        quoted(number)
    );
    Err(Error::at(line.number, message))
}

/// Refuses a log whose decimal commas a spreadsheet took for the ends of cells, as in `dt: 16;37 ms`.
pub fn check_parted_numbers(head: &Head, columns: &Columns) -> Result<(), Error> {
    if columns.header.is_some() || head.dialect.separator == Separator::Words {
        return Ok(());
    }
    for series in columns.series.iter().filter(|series| series.column > 0 && series.is_whole()) {
        let first_part = |line| Some((line, labelled_whole_number(Line::cell(line, series.column - 1))?));
        let parted: Vec<(&Line, u64)> = head.rows(columns.first_row).filter_map(first_part).collect();
        let rises = parted.windows(2).filter(|pair| pair[1].1 > pair[0].1).count();
        let counts_frames = 4 * (rises + 1) > 3 * parted.len();
        if 2 * parted.len() > series.count() && !counts_frames {
            let (line, _) = parted[0];
            let message = format!(
                "{} could be one number that a spreadsheet cut at its decimal comma; if so, open the original log, \
                 and if not, pass --column {}",
                quoted(line.text.as_bytes()),
                series.flag()
            );
            return Err(Error::at(line.number, message));
        }
    }
    Ok(())
}

/// The 16 of `dt: 16` or `dt 16`, but not the 3 of `level 3`.
fn labelled_whole_number(cell: &str) -> Option<u64> {
    let before = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let label = before.trim_end();
    let is_labelled = label.ends_with([':', '=']) || ends_in_heading(label);
    cell[before.len()..].parse().ok().filter(|_| is_labelled && label.contains(char::is_alphabetic))
}

fn ends_in_heading(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(Name::is_heading)
}

/// Python's and Java's logs start with `12:00:01,250 INFO`.
fn has_cut_time(line: &Line) -> bool {
    let has_millis = matches!(line.cell(1).as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b' ' | b']', ..]);
    has_millis && line.has_time_of_day() && !line.is_number(1)
}

/// A number with a comma in it, whose first part would end a cell of text, or in a line whose other commas have a space.
fn cut_number(line: &Line) -> Option<Range<usize>> {
    words(line.text.as_bytes()).find(|span| {
        let word = &line.text[span.clone()];
        let cell_start = line.text[..span.start].rsplit(',').next().unwrap_or_default();
        let is_no_cell = cell_start.contains(char::is_alphanumeric) || line.text.contains(", ");
        word.contains(',') && is_number(word) && is_no_cell && !cell_start.contains('"')
    })
}

fn count_values(line: &Line) -> usize {
    line.count_numbers().max(usize::from(line.has_time_of_day()))
}

pub fn find(head: &Head, chosen: Option<&str>) -> Result<Columns, Error> {
    let rows = UsualRow::of(head).ok_or_else(|| {
        let message =
            "no row holds a number; expected frame times, one a line, or a capture (see `tickscope help report`)";
        Error::at(head.lines[0].number, message)
    })?;
    let first_data = head.lines.iter().position(|line| rows.matches(line)).unwrap_or(0);
    let header = find_header(head, rows, first_data, chosen);
    let (header, names) = header.and_then(|index| Some((index, names(head, index, rows.width)?))).unzip();
    let first_row = header.map_or(first_data, |index| index + 1);

    let series_of =
        |(column, name): (usize, &String)| Series::new(head, first_row, column, Name::of_column(name), Label::None);
    let mut series = match names {
        Some(names) => names.iter().enumerate().map(series_of).collect(),
        None => headless::series(head, first_row, rows.width),
    };
    series.retain(|series| series.count() > 0 || series.name.meaning == Meaning::FrameTime);
    Ok(Columns { header, first_row, width: rows.width, series })
}

/// What most lines with numbers look like. Metadata above a table may hold a number, but it does not look like that.
#[derive(Clone, Copy)]
struct UsualRow {
    values: usize,
    width: usize,
    /// Lines of words vary in width.
    is_in_words: bool,
}

impl UsualRow {
    fn of(head: &Head) -> Option<Self> {
        let shapes = head.rows(0).map(|line| (count_values(line), line.cells.len())).filter(|shape| shape.0 > 0);
        let (values, widths): (Vec<usize>, Vec<usize>) = shapes.unzip();
        let is_in_words = head.dialect.separator == Separator::Words;
        Some(Self { values: median(values)?, width: median(widths)?, is_in_words })
    }

    fn fits_under(self, line: &Line) -> bool {
        self.is_in_words || line.cells.len() >= self.width
    }

    fn matches(self, line: &Line) -> bool {
        !line.is_comment() && count_values(line) >= self.values && self.fits_under(line)
    }
}

/// The line that names the frame time or the chosen column, or else the last line of words above the numbers.
fn find_header(head: &Head, rows: UsualRow, first_data: usize, chosen: Option<&str>) -> Option<usize> {
    let line = |index: usize| &head.lines[index];
    let could_be = |&index: &usize| {
        let is_units = rows.width > 1 && line(index).cells.iter().all(|it| it.is_empty() || unit_cell(it).is_some());
        let is_words = !line(index).is_comment() && count_values(line(index)) == 0;
        is_words && rows.fits_under(line(index)) && (!is_units || index == 0)
    };
    let has_cell = |index: usize, test: &dyn Fn(&str) -> bool| line(index).cells.iter().any(|cell| test(cell));
    let names_it = |&index: &usize| match chosen {
        Some(name) => has_cell(index, &|cell| plain(cell) == plain(name)),
        None => has_cell(index, &|cell| Name::of_column(cell).meaning == Meaning::FrameTime),
    };
    let is_understood = |&index: &usize| has_cell(index, &|cell| Name::of_column(cell).meaning != Meaning::Nothing);

    let above = (0..first_data).rev().filter(could_be);
    let nearest = above.clone().next();
    // In a list, numbers are never metadata.
    let reach = if rows.width > 1 { MOST_METADATA_ROWS.min(head.lines.len() / 2) } else { 0 };
    let below_metadata = (first_data..head.lines.len()).take(reach + 1).filter(could_be).find(names_it);
    // A title may speak of frame times, while the header below it names them otherwise.
    let named = above.clone().find(names_it).map(|named| nearest.filter(is_understood).unwrap_or(named));
    named.or(below_metadata).or(nearest)
}

fn unit_cell(cell: &str) -> Option<Unit> {
    unit_named(cell.trim_matches(['(', ')', '[', ']']))
}

/// The header's names, with the units of a row below it. None if the line turns out to be a title.
fn names(head: &Head, header: usize, width: usize) -> Option<Vec<String>> {
    let line = &head.lines[header];
    if head.dialect.separator == Separator::Words {
        return aligned_names(&line.text, width);
    }
    let units = head.lines.get(header + 1).filter(|below| !below.has_numbers());
    let name = |(column, name): (usize, &str)| match units.and_then(|units| unit_cell(units.cell(column))) {
        Some(unit) if Name::of_column(name).unit.is_none() => format!("{name} ({unit})"),
        _ => name.to_owned(),
    };
    Some(line.cells.iter().map(AsRef::as_ref).enumerate().map(name).collect())
}

/// Names above aligned columns are parted by several spaces, or by one if none of them holds a space.
fn aligned_names(header: &str, width: usize) -> Option<Vec<String>> {
    let header = header.replace(" (", "(");
    let split = |gap: &str| -> Vec<String> {
        let names = header.split(gap).map(|name| name.trim_matches([' ', '|']));
        names.filter(|name| !name.is_empty()).map(String::from).collect()
    };
    let is_telling = |name: &String| !matches!(Name::of_column(name).meaning, Meaning::Nothing | Meaning::Unknown);
    ["  ", " "].into_iter().map(split).find(|names| names.len() == width && names.iter().any(is_telling))
}
