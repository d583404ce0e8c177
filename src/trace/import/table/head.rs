//! The first lines of a table, split into cells so that a format can recognise them.

use std::borrow::Cow;

use super::{
    cell,
    notation::{Mark, Notation, is_number, time_of_day},
    scanner::Scanner,
    sheet::{Fields, Sheet},
    split::{Dialect, Separator},
};
use crate::trace::Error;

/// Enough rows to judge a column by.
const HEAD_LINES: usize = 1000;
/// A wide table is judged by fewer, or a small file would take longer to recognise than to read.
const FEWEST_HEAD_LINES: usize = 250;
const HEAD_CELLS: usize = 10_000;
/// How many lines, spread over the head, vote on its separator and its decimal mark.
const VOTERS: usize = 64;

#[derive(Debug)]
pub struct Line<'a> {
    pub number: usize,
    /// Where it starts in the text.
    pub offset: usize,
    pub text: Cow<'a, str>,
    /// At least one.
    pub cells: Vec<Cow<'a, str>>,
}

impl Line<'_> {
    /// The index of a column, whatever its case, spaces and punctuation. `name` is in [`plain`] form.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| plain_chars(cell).eq(name.chars()))
    }

    /// The column that the user named, or numbered from 1.
    pub fn chosen_column(&self, choice: &str) -> Result<usize, Error> {
        let numbered = || choice.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.cells.len());
        let exact = self.cells.iter().position(|cell| cell == choice);
        exact.or_else(|| self.column(&plain(choice))).or_else(numbered).ok_or_else(|| {
            let names: Vec<String> = self.cells.iter().take(60).map(|name| cell::quoted(name.as_bytes())).collect();
            Error::at(self.number, format!("there is no column {choice:?}; the columns are {}", names.join(", ")))
        })
    }

    /// Empty if the line has no such column.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", AsRef::as_ref)
    }

    pub fn is_number(&self, column: usize) -> bool {
        is_number(self.cell(column))
    }

    pub fn count_numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }

    /// How many numbers it has, or 1 if it has none but has a time of day.
    pub fn count_values(&self) -> usize {
        self.count_numbers().max(usize::from(self.has_time_of_day()))
    }

    pub fn has_time_of_day(&self) -> bool {
        self.cells.iter().any(|cell| time_of_day(cell).is_some())
    }

    pub fn is_comment(&self) -> bool {
        cell::is_comment(self.cells[0].as_bytes())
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
pub struct Head<'a> {
    pub dialect: Dialect,
    /// The lines that have any content; at least one.
    pub lines: Vec<Line<'a>>,
    /// Whether more lines may yet come, and overturn a judgement made from these.
    pub is_growing: bool,
    text: &'a [u8],
    mark: Mark,
    /// The indices of the lines that hold no number and are not comments.
    wordy_lines: Vec<usize>,
}

impl<'a> Head<'a> {
    pub fn new(text: &'a [u8], is_growing: bool) -> Result<Self, Error> {
        // Spreadsheets on a Mac can still end lines with a bare CR.
        let count = |byte| memchr::memchr_iter(byte, text).count();
        let line_end = if count(b'\n') == 0 && count(b'\r') > 0 { b'\r' } else { b'\n' };
        let lines = split(text, Dialect { separator: Separator::None, line_end });
        match lines.first() {
            None => Err(Error::new("it is empty; expected a row for each frame")),
            Some(first) if first.text.contains('\0') => {
                Err(Error::new("it is not text; if it is a spreadsheet or an archive, save or unpack it as CSV"))
            }
            Some(_) => Ok(Self::in_dialect(text, Dialect { separator: find_separator(&lines), line_end }, is_growing)),
        }
    }

    fn in_dialect(text: &'a [u8], dialect: Dialect, is_growing: bool) -> Self {
        let lines = split(text, dialect);
        let cells = voters(&lines).flat_map(|line| line.cells.iter().map(AsRef::as_ref));
        let mark = Mark::shown_by(cells).unwrap_or_default();
        let wordy_lines = (0..lines.len()).filter(|&at| !lines[at].is_comment() && !lines[at].has_numbers()).collect();
        Self { dialect, lines, is_growing, text, mark, wordy_lines }
    }

    /// The same lines, split into words.
    pub fn in_words(&self) -> Self {
        Self::in_dialect(self.text, Dialect { separator: Separator::Words, ..self.dialect }, self.is_growing)
    }

    /// The first line that holds no number and passes for a header, with its index.
    pub fn header(&self, is_header: impl Fn(&Line) -> bool) -> Option<(usize, &Line<'a>)> {
        let mut candidates = self.wordy_lines.iter().map(|&index| (index, &self.lines[index]));
        candidates.find(|(_, line)| is_header(line))
    }

    /// The lines from this index on, without comments.
    pub fn rows(&self, first_row: usize) -> impl Iterator<Item = &Line<'a>> + Clone {
        self.lines[first_row..].iter().filter(|line| !line.is_comment())
    }

    pub fn notation(&self, first_row: usize, column: usize) -> Notation {
        let cells = self.rows(first_row).map(|row| row.cell(column));
        let numeric: Vec<&str> = cells.filter(|cell| cell.bytes().any(|byte| byte.is_ascii_digit())).collect();
        Notation::of(&numeric, self.mark, self.dialect.separator)
    }

    /// Refuses rows whose cells have slipped against the header above them. One wide row is let be: some tools
    /// describe the machine in unquoted text at the end of their first.
    pub fn check_widths(&self, header: &Line, first_row: usize) -> Result<(), Error> {
        let width = header.cells.len();
        let is_value = |cell: &Cow<str>| cell == "NA" || is_number(cell);
        let wide: Vec<&Line> = self.rows(first_row).filter(|row| row.cells.iter().skip(width).any(is_value)).collect();
        if wide.len() < 2 || 10 * wide.len() < self.rows(first_row).count() {
            return Ok(());
        }
        Err(Error::at(wide[0].number, Self::too_wide(wide[0].cells.len(), width)))
    }

    pub fn too_wide(cells: usize, header: usize) -> String {
        format!(
            "the row has {cells} cells under a header of {header}; put quotes around names and numbers that hold a comma"
        )
    }

    /// The offset and the number of the line at this index, or of the line after the last.
    pub fn position_of(&self, index: usize) -> (usize, usize) {
        let end = || (self.text.len(), 1 + memchr::memchr_iter(self.dialect.line_end, self.text).count());
        self.lines.get(index).map_or_else(end, |line| (line.offset, line.number))
    }
}

fn split(text: &[u8], dialect: Dialect) -> Vec<Line<'_>> {
    let last_end = memchr::memchr_iter(dialect.line_end, text).nth(4 * HEAD_LINES);
    let text = last_end.map_or(text, |end| &text[..=end]);
    let scanner = Scanner { dialect, fields: Fields::default() };
    let mut sheet = Sheet::default();
    scanner.scan(text, true, &mut sheet);
    let (mut lines, mut number, mut offset) = (Vec::new(), 1, 0);
    let mut cell_count = 0;
    for row in scanner.rows(text, &sheet) {
        if lines.len() == HEAD_LINES || (lines.len() >= FEWEST_HEAD_LINES && cell_count >= HEAD_CELLS) {
            break;
        }
        let whole = text[offset..row.next()].trim_ascii_end();
        if !whole.iter().all(|byte| b" \t,;\"".contains(byte)) {
            cell_count += row.width();
            let cells = row.cells().map(cell::text).collect();
            lines.push(Line { number, offset, text: cell::text(whole), cells });
        }
        number += row.lines();
        offset = row.next();
    }
    lines
}

fn voters<'a, 'b>(lines: &'a [Line<'b>]) -> impl Iterator<Item = &'a Line<'b>> {
    let can_vote =
        |line: &&Line| !line.is_comment() && (line.text.contains([',', ';', '\t', '|']) || line.has_numbers());
    let rows: Vec<&Line> = lines.iter().filter(can_vote).collect();
    // The header is among the first or, in a file that has just begun, the last. An odd step keeps in touch with
    // lines that alternate.
    let (count, step) = (rows.len(), (rows.len() / VOTERS) | 1);
    let is_voter = move |index: usize| index < VOTERS / 2 || index + VOTERS / 2 >= count || index.is_multiple_of(step);
    rows.into_iter().enumerate().filter_map(move |(index, line)| is_voter(index).then_some(line))
}

/// The separator that yields the most numbers in rows of one width. A header of that width counts for much.
fn find_separator(lines: &[Line]) -> Separator {
    let sample: Vec<&str> = voters(lines).map(|line| line.text.as_ref()).collect();
    let text = sample.join("\n");
    let score = |separator: Separator| {
        let rows = split(text.as_bytes(), Dialect { separator, line_end: b'\n' });
        let shapes: Vec<(usize, usize)> = rows.iter().map(|row| (row.cells.len(), row.count_numbers())).collect();
        let of_width = |width: usize| {
            let numbers: usize = shapes.iter().filter(|shape| shape.0 == width).map(|shape| shape.1).sum();
            if width > 1 && shapes.contains(&(width, 0)) { 4 * numbers } else { numbers }
        };
        let widths = shapes.iter().map(|shape| shape.0).filter(|&width| width > 1 || separator == Separator::None);
        widths
            .map(|width| (of_width(width), width))
            .max_by_key(|&(score, width)| (score, width * usize::from(score == 0)))
    };
    // Of equals, the last wins.
    let present = b"|,;\t".iter().copied().filter(|&byte| text.contains(char::from(byte)));
    let candidates = present.map(Separator::Byte).chain([Separator::None]);
    let best =
        candidates.max_by_key(|&separator| score(separator).map(|(score, width)| (score, score == 0 && width > 1)));
    match best {
        Some(Separator::Byte(b',')) if is_decimal_comma_list(lines) => Separator::None,
        best => best.unwrap_or(Separator::None),
    }
}

/// Whether `16,6` is one number. It is two under a header with two names, or when the first counts the rows.
fn is_decimal_comma_list(lines: &[Line]) -> bool {
    let rows: Vec<&Line> = lines.iter().filter(|line| !line.is_comment()).collect();
    let first = rows.iter().position(|row| row.is_number(0)).unwrap_or(rows.len());
    let (above, below) = rows.split_at(first);
    let numbers: Vec<&str> = below.iter().filter(|row| row.is_number(0)).map(|row| row.cell(0)).collect();
    let whole = |row: &str| row.split(',').next()?.parse::<u64>().ok();
    let counting =
        numbers.array_windows().filter(|[one, next]| whole(one).zip(whole(next)).is_some_and(|(a, b)| b > a));
    let is_counted = numbers.len() > 2 && 10 * counting.count() >= 9 * (numbers.len() - 1);
    // A row whose second cell is empty is no number either.
    let header = above.iter().rfind(|line| !is_number(line.text.trim_end_matches(',')));
    let has_two_names = header.is_some_and(|header| header.text.trim_matches(',').contains(','));
    // `1,234.5` and `12,345.6` can be either, but a list would not have a comma in every line.
    let is_mixed = numbers.iter().all(|number| number.contains(',') && number.contains('.'));
    2 * numbers.len() > below.len() && !has_two_names && !is_counted && !is_mixed
}
