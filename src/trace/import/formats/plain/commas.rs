//! Tells a decimal comma in a log, as in `dt: 16,37 ms`, from the end of a cell.

use super::name::Name;
use crate::trace::{
    Error,
    import::table::{Head, Line, Separator, cell::quoted, is_number, unit_named, words},
};

/// Whether the commas that seem to part the cells are inside numbers.
///
/// Refuses a log that a spreadsheet has parted there and saved again, since that turns `16,05` into 16 and 5.
pub fn are_in_numbers(head: &Head, chosen: Option<&str>) -> Result<bool, Error> {
    let has_commas = head.dialect.separator == Separator::Byte(b',');
    if has_commas && 2 * head.rows(0).filter(|line| has_cut_time(line)).count() > head.rows(0).count() {
        return Ok(true);
    }
    let cuts: Vec<Cut> = head.rows(0).filter_map(Cut::find).collect();
    if 2 * cuts.len() <= head.rows(0).filter(|line| line.count_values() > 0).count() {
        return Ok(false);
    }
    let cut = &cuts[cuts.len() / 2];
    let is_header =
        |line: &Line| line.cells.len() == cut.line.cells.len() && line.cells.iter().any(|cell| Name::is_heading(cell));
    if head.header(is_header).is_some() {
        return Ok(false);
    }

    let is_as_printed = has_commas && cut.line.text.contains(&cut.number);
    if is_as_printed && (cut.has_unit() || cut.is_labelled() || cut.follows_no_word()) {
        return Ok(true);
    }
    let is_resaved = !is_as_printed && cut.is_labelled() && cut.whole_part().is_some() && !count_frames(&cuts);
    if chosen.is_some() || !(is_as_printed || is_resaved) {
        return Ok(false);
    }
    let message = if is_resaved {
        format!(
            "{} could be one number that a spreadsheet cut at its decimal comma; if so, open the original log, and if \
             not, pass --column with the number of the column of frame times",
            quoted(cut.line.text.as_bytes())
        )
    } else {
        format!(
            "{} could be one number or two cells; print a colon before it if it is one, and add a header if they are two",
            quoted(&cut.number)
        )
    };
    Err(Error::at(cut.line.number, message))
}

/// Two cells that would be one number with a comma between them.
struct Cut<'a> {
    line: &'a Line<'a>,
    before: String,
    number: String,
    after: String,
}

impl<'a> Cut<'a> {
    /// The first whose first part ends a cell of text, or whose line has a space after its other commas.
    fn find(line: &'a Line<'a>) -> Option<Self> {
        let text = line.cells.join(",");
        let span = words(text.as_bytes()).find(|span| {
            let word = &text[span.clone()];
            let cell_start = text[..span.start].rsplit(',').next().unwrap_or_default();
            let is_spaced_apart = line.text.contains(", ") && line.text.contains(word);
            let is_no_cell = cell_start.contains(char::is_alphanumeric) || is_spaced_apart;
            word.contains(',') && is_number(word) && is_no_cell && !line.cells.iter().any(|cell| cell.contains(word))
        })?;
        let before = text[..span.start].trim_end().to_owned();
        Some(Self { line, before, number: text[span.clone()].to_owned(), after: text[span.end..].to_owned() })
    }

    fn has_unit(&self) -> bool {
        let next = words(self.after.as_bytes()).next();
        self.number.ends_with('s') || next.is_some_and(|word| unit_named(&self.after[word]).is_some())
    }

    /// `dt: 16,37` and `dt 16,37` are, and `level 3,16` is not.
    fn is_labelled(&self) -> bool {
        let ends_in_heading = self.before.rsplit([' ', ',']).next().is_some_and(Name::is_heading);
        self.before.contains(char::is_alphabetic) && (self.before.ends_with([':', '=']) || ends_in_heading)
    }

    /// As in `3 16,37` and `[INFO] 16,37`, where the first part cannot belong to a name such as `level 3`.
    fn follows_no_word(&self) -> bool {
        self.before.ends_with(|c: char| !c.is_alphabetic())
    }

    /// None if the first cell has decimals of its own.
    fn whole_part(&self) -> Option<u64> {
        self.number.split(',').next()?.parse().ok()
    }
}

/// Whether the first parts keep rising, as in `Frame: 3;16`.
fn count_frames(cuts: &[Cut]) -> bool {
    let rises = cuts.array_windows().filter(|[one, next]| next.whole_part() > one.whole_part()).count();
    4 * (rises + 1) > 3 * cuts.len()
}

/// Python's and Java's logs start with `12:00:01,250 INFO`.
fn has_cut_time(line: &Line) -> bool {
    let has_millis = matches!(line.cell(1).as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b' ' | b']', ..]);
    has_millis && line.has_time_of_day() && !line.is_number(1)
}
