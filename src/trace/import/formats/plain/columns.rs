//! Finds the header of a plain file, and its columns of numbers.

use super::{
    headless,
    label::Label,
    name::{Meaning, Name},
    series::Series,
    title::{self, Title},
};
use crate::{
    rank::median,
    trace::{
        Error, Unit,
        import::table::{Head, Line, Separator, plain, unit_named},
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
    /// What was assumed about the first numbers of a list.
    pub notice: Option<String>,
}

/// Whether so few lines have a number in a cell of its own that they are better split into words.
pub fn needs_words(head: &Head) -> bool {
    let with_digits = head.rows(0).filter(|line| line.text.contains(|c: char| c.is_ascii_digit()));
    2 * with_digits.clone().filter(|line| line.count_values() > 0).count() <= with_digits.count()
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
    let below_header = header.map_or(first_data, |index| index + 1);
    let is_headed = header.is_some_and(|index| Name::is_heading(head.lines[index].cell(0)));
    let title = if rows.width == 1 { title::find(head, below_header, is_headed) } else { Title::default() };
    let first_row = below_header + title.rows;

    let series_of =
        |(column, name): (usize, &String)| Series::new(head, first_row, column, Name::of_column(name), Label::None);
    let mut series = match names {
        Some(names) => names.iter().enumerate().map(series_of).collect(),
        None => headless::series(head, first_row, rows.width),
    };
    series.retain(|series| series.count() > 0 || series.name.meaning == Meaning::FrameTime);
    let notice = title.notice.or_else(|| title::notice_of_mangled_frame(head, first_row).filter(|_| rows.width == 1));
    Ok(Columns { header, first_row, width: rows.width, series, notice })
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
        let shapes = head.rows(0).map(|line| (line.count_values(), line.cells.len())).filter(|shape| shape.0 > 0);
        let (values, widths): (Vec<usize>, Vec<usize>) = shapes.unzip();
        let is_in_words = head.dialect.separator == Separator::Words;
        Some(Self { values: median(values)?, width: median(widths)?, is_in_words })
    }

    fn fits_under(self, line: &Line) -> bool {
        self.is_in_words || line.cells.len() >= self.width
    }

    fn matches(self, line: &Line) -> bool {
        !line.is_comment() && line.count_values() >= self.values && self.fits_under(line)
    }
}

/// The line that names the frame time or the chosen column, or else the last line of words above the numbers.
fn find_header(head: &Head, rows: UsualRow, first_data: usize, chosen: Option<&str>) -> Option<usize> {
    let line = |index: usize| &head.lines[index];
    let could_be = |&index: &usize| {
        let is_units = rows.width > 1 && line(index).cells.iter().all(|it| it.is_empty() || unit_cell(it).is_some());
        let is_words = !line(index).is_comment() && line(index).count_values() == 0;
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
    let is_list = rows.width == 1;
    let reach = (if is_list { title::MOST_NUMBERS } else { MOST_METADATA_ROWS }).min(head.lines.len() / 2);
    // Any line of words fits above a list, so there only a name counts, and not a message that speaks of frames.
    let heads_rows = |index: &usize| if is_list { Name::is_heading(line(*index).cell(0)) } else { names_it(index) };
    let below_metadata = (first_data..head.lines.len()).take(reach + 1).filter(could_be).find(heads_rows);
    // A title may speak of frame times, while the header below it names them otherwise.
    let lower_header = nearest.filter(|index| is_understood(index) && !title::may_be_a_mangled_frame(line(*index)));
    let named = above.clone().find(names_it).map(|named| lower_header.unwrap_or(named));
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
