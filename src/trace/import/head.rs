//! The first lines of a table, split into cells so that a format can recognise them.

use super::{cell, table};
use crate::trace::Error;

/// Titles and metadata above a header are far shorter than this.
const HEAD_LINES: usize = 1000;

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    offset: usize,
    pub text: String,
    pub cells: Vec<String>,
}

impl Line {
    /// The index of a column, whatever its case, spaces and punctuation. `name` is in [`plain`] form.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| plain_chars(cell).eq(name.chars()))
    }

    /// The column that the user named, or numbered from 1.
    pub fn chosen_column(&self, choice: &str) -> Result<usize, Error> {
        let numbered = || choice.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.cells.len());
        let exact = self.cells.iter().position(|cell| cell == choice);
        exact.or_else(|| self.column(&plain(choice))).or_else(numbered).ok_or_else(|| {
            Error::at(self.number, format!("there is no column {choice:?}; the columns are {}", self.list(|_| true)))
        })
    }

    pub fn list(&self, include: impl Fn(usize) -> bool) -> String {
        let cells = self.cells.iter().enumerate().filter(|&(index, _)| include(index));
        cells.take(60).map(|(_, name)| cell::quoted(name.as_bytes())).collect::<Vec<_>>().join(", ")
    }

    pub fn number_in(&self, column: usize) -> Option<f64> {
        cell::number(self.cells.get(column)?.as_bytes())
    }

    pub fn is_comment(&self) -> bool {
        table::is_comment(self.cells[0].as_bytes())
    }
}

/// A name in lower-case letters and digits alone.
pub fn plain(name: &str) -> String {
    plain_chars(name).collect()
}

fn plain_chars(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

#[derive(Debug)]
pub struct Head {
    pub delimiter: u8,
    /// The lines that have any content.
    pub lines: Vec<Line>,
    length: usize,
}

impl Head {
    pub fn new(text: &[u8]) -> Result<Self, Error> {
        let (mut lines, mut offset) = (Vec::new(), 0);
        for (index, raw) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
            let text = String::from_utf8_lossy(raw).trim_end_matches(['\r', '\n']).to_owned();
            if !text.trim_matches([' ', '\t', ',', ';', '"']).is_empty() {
                lines.push(Line { number: index + 1, offset, text, cells: Vec::new() });
            }
            offset += raw.len();
            if lines.len() == HEAD_LINES {
                break;
            }
        }
        match lines.first() {
            None => return Err(Error::new("it is empty; expected a row for each frame")),
            Some(first) if first.text.contains('\0') => {
                return Err(Error::new(
                    "it is not text; if it is a spreadsheet or an archive, save or unpack it as CSV",
                ));
            }
            Some(_) => {}
        }
        let delimiter = find_delimiter(&lines);
        for line in &mut lines {
            line.cells = table::split(&line.text, delimiter);
        }
        Ok(Self { delimiter, lines, length: offset })
    }

    /// The first line that passes for a header, and the lines after it.
    pub fn header(&self, is_header: impl Fn(&Line) -> bool) -> Option<(usize, &Line)> {
        // Rows of data start within the first few lines; looking further only costs time.
        self.lines.iter().take(200).enumerate().find(|(_, line)| !line.is_comment() && is_header(line))
    }

    /// Refuses rows whose cells have slipped against the header. One wide row is let be: OCAT's first describes the
    /// machine in unquoted text.
    pub fn check_widths(&self, first_row: usize) -> Result<(), Error> {
        let (above, rows) = self.lines.split_at(first_row);
        let Some(header) = above.last().filter(|header| header.cells.len() > 1 && !header.is_comment()) else {
            return Ok(());
        };
        let is_value = |cell: &String| cell == "NA" || cell::number(cell.as_bytes()).is_some();
        let wide: Vec<&Line> = rows
            .iter()
            .filter(|row| !row.is_comment() && row.cells.iter().skip(header.cells.len()).any(is_value))
            .collect();
        if wide.len() < 2 || 10 * wide.len() < rows.len() {
            return Ok(());
        }
        let message = format!(
            "the row has {} cells under a header of {}; put quotes around names and decimals that hold a comma",
            wide[0].cells.len(),
            header.cells.len()
        );
        Err(Error::at(wide[0].number, message))
    }

    pub fn offset_of(&self, index: usize) -> usize {
        self.lines.get(index).map_or(self.length, |line| line.offset)
    }
}

/// Whether the start of a growing file has got past any title and header, far enough to tell its unit.
pub fn shows_data(text: &[u8]) -> bool {
    let is_data = |line: &&[u8]| !table::is_comment(line) && line.iter().any(u8::is_ascii_digit);
    let lines = text.rsplit(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    lines.take_while(is_data).nth(4).is_some()
}

/// Stands for the delimiter of a file with one column.
const NO_DELIMITER: u8 = 0x1f;

fn find_delimiter(lines: &[Line]) -> u8 {
    let texts = lines.iter().map(|line| line.text.trim());
    let rows: Vec<&str> = texts.filter(|text| !table::is_comment(text.as_bytes())).collect();
    let in_most = |test: &dyn Fn(&str) -> bool| 2 * rows.iter().filter(|row| test(row)).count() > rows.len();
    let found = [b'\t', b';', b',', b'|'].into_iter().find(|&mark| in_most(&|row| row.contains(char::from(mark))));
    match found {
        Some(b',') if is_decimal_comma_list(&rows) => NO_DELIMITER,
        Some(delimiter) => delimiter,
        None if in_most(&|row| row.contains(' ') && row.split(' ').all(|word| word.parse::<f64>().is_ok())) => b' ',
        None => NO_DELIMITER,
    }
}

/// Whether `16,6` is one number. It is two under a header with two names, or when the first counts the rows.
fn is_decimal_comma_list(rows: &[&str]) -> bool {
    let is_number = |row: &&str| cell::number(cell::trim(row.as_bytes())).is_some();
    let first = rows.iter().position(is_number).unwrap_or(rows.len());
    let whole = |row: &str| row.split(',').next().and_then(|digits| digits.parse::<u32>().ok()).map(u64::from);
    let counts = |pair: &[&str]| whole(pair[0]).is_some_and(|count| whole(pair[1]) == Some(count + 1));
    let (above, numbers) = rows.split_at(first);
    2 * numbers.iter().filter(|row| is_number(row)).count() > numbers.len()
        && above.last().is_none_or(|header| !header.contains(','))
        && !(above.is_empty() && numbers.len() > 2 && numbers.windows(2).all(counts))
}
