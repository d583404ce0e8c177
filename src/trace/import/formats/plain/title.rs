//! Tells bare numbers in the title of a list, such as a year or a screen's size, from its first frames.

use crate::{
    rank::median,
    trace::import::table::{Head, Line, cell::quoted},
};

/// A title has at most this many lines with a bare number.
pub const MOST_NUMBERS: usize = 5;
/// With fewer frames below it, how they are written may be chance.
const FEWEST_FRAMES: usize = 20;
/// Frames of one game differ by less than this factor, hitches apart.
const USUAL_SPREAD: f64 = 1.5;
/// A way of writing is unusual if no more than one frame in this many has it.
const RARITY: usize = 50;

#[derive(Default)]
pub struct Title {
    /// How many of the rows, from the first on, belong to it.
    pub rows: usize,
    /// What was assumed, if the first number could be read in two ways.
    pub notice: Option<String>,
}

struct Number<'a> {
    line: &'a Line<'a>,
    /// Among the head's lines from the first row on.
    row: usize,
    value: f64,
}

impl Number<'_> {
    fn is_bare_and_whole(&self) -> bool {
        self.line.cell(0).bytes().all(|byte| byte.is_ascii_digit())
    }

    fn decimals(&self) -> usize {
        let fraction = self.line.cell(0).rsplit_once(['.', ',']).map_or("", |(_, fraction)| fraction);
        fraction.bytes().take_while(u8::is_ascii_digit).count()
    }

    /// Many engines give their first frame a time of 0.
    fn is_far_from(&self, usual: f64) -> bool {
        self.value > 0.0 && self.value.max(usual) > USUAL_SPREAD * self.value.min(usual)
    }

    fn has_empty_line_before(&self, next: &Self) -> bool {
        next.line.number - self.line.number > next.row - self.row
    }

    fn place(&self) -> String {
        format!("{} on line {}", quoted(self.line.cell(0)), self.line.number)
    }
}

/// `is_headed` says that the line above names the frames, so that a number right below it is one of them.
pub fn find(head: &Head, first_row: usize, is_headed: bool) -> Title {
    let notation = head.notation(first_row, 0);
    let number = |(row, line)| Some(Number { line, row, value: notation.parse(Line::cell(line, 0))? });
    let numbers: Vec<Number> = head.lines[first_row..].iter().enumerate().filter_map(number).collect();
    let (first, frames) = numbers.split_at(MOST_NUMBERS.min(numbers.len() / 2));
    let is_a_clock = numbers.is_sorted_by(|one, next| one.value < next.value);
    let Some(usual) = median(frames.iter().take(FEWEST_FRAMES).map(|it| it.value)).filter(|_| !is_a_clock) else {
        return Title::default();
    };
    let is_rare = |count: usize| frames.len() >= FEWEST_FRAMES && RARITY * count <= frames.len();
    let are_wholes_rare = is_rare(frames.iter().filter(|it| it.is_bare_and_whole()).count());
    let are_gaps_rare = is_rare(frames.array_windows().filter(|[one, next]| one.has_empty_line_before(next)).count());
    let fewest_decimals = frames.iter().map(Number::decimals).min().unwrap_or(0);
    // A program that prints two decimals or more in every line would not leave them out of one.
    let lacks_decimals = |number: &Number| fewest_decimals >= 2 && number.decimals() < fewest_decimals;
    let stands_out = |number: &&Number| {
        let is_unlike = number.is_far_from(usual) || (lacks_decimals(number) && number.value > 0.0);
        is_unlike && (number.is_bare_and_whole() || lacks_decimals(number))
    };

    let odd = &first[..first.iter().take_while(stands_out).count()];
    let above_a_gap = (1..=odd.len()).rfind(|&count| numbers[count - 1].has_empty_line_before(&numbers[count]));
    let wholes = odd.iter().take_while(|it| it.is_bare_and_whole()).count();
    let (count, reason) = match above_a_gap {
        Some(count) if are_gaps_rare => (count, "an empty line parts it from the frames"),
        _ if wholes > 0 && are_wholes_rare && !is_headed => (wholes, "the frames are not written as whole numbers"),
        _ => return Title { rows: 0, notice: odd.first().filter(|_| !is_headed).map(doubt) },
    };
    let more = if count > 1 { format!(" and the {} after it", count - 1) } else { String::new() };
    let notice = format!("took the number {}{more} for a title, since {reason}", odd[0].place());
    Title { rows: numbers[count].row, notice: Some(notice) }
}

pub fn notice_of_mangled_frame(head: &Head, first_row: usize) -> Option<String> {
    let above = head.lines[..first_row].last().filter(|line| may_be_a_mangled_frame(line))?;
    let text = quoted(above.text.trim());
    Some(format!("took {text} on line {} for a title; if it is the first frame, mend that line", above.number))
}

/// Whether it is mostly digits, as a frame with a stray character is.
pub fn may_be_a_mangled_frame(line: &Line) -> bool {
    let text = line.text.trim();
    let is_date_or_time = text.matches(['-', '/', ':']).count() > 1;
    let digits = text.chars().filter(char::is_ascii_digit).count();
    2 * digits >= text.chars().count() && !is_date_or_time && !line.is_comment()
}

fn doubt(number: &Number) -> String {
    let place = number.place();
    format!("read {place} as a frame, though it is unlike the next ones; if it belongs to a title, put # before it")
}
