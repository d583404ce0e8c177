//! Reads the rows of a plain file, once its column is chosen.

use super::{
    choice::Reading,
    label::{Label, Phrase},
    odd::{self, OddLine, Pattern},
    torn::{self, Cell, Tail},
};
use crate::{
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::{
        MAX_FRAME_TIME, Unit,
        import::{
            capture::{Capture, Disagreement, Skipped},
            formats::layout::{Format, Verdict},
            table::{Field, Head, Notation, Row, cell, plain},
        },
    },
};

const DAY: Nanos = 24 * 3600 * SECOND;
/// A frame this many times as long as the one before has missed a refresh.
const SLOW: f64 = 1.5;

pub struct Rows {
    pub field: Field,
    pub reading: Reading,
    pub unit: Unit,
    pub notation: Notation,
    pub label: Label,
    /// A clock that the frame times must agree with, and the nanoseconds in its unit.
    pub witness: Option<(Field, f64)>,
    pub disagreement: Option<Disagreement>,
    pub anchor: Option<Anchor>,
    /// Failing that, another column of numbers. A frame may leave it blank, but only a footer has words in it.
    pub companion: Option<Field>,
    pub shape: Shape,
    /// In plain form.
    pub header: Option<String>,
    pub recent: Recent,
}

/// A counter or a clock that every frame has.
pub struct Anchor {
    pub field: Field,
    pub label: Label,
    /// Whether it goes up by one with each frame.
    pub is_counted: bool,
}

/// What the next frame is checked against.
#[derive(Debug, Default)]
pub struct Recent {
    previous: Option<Previous>,
    tail: Tail,
    frame_number: Option<f64>,
    /// The latest line with digits that was skipped since the previous frame.
    skipped_line: Option<usize>,
    /// A line since then that names other columns than the header does.
    other_header: Option<usize>,
    /// The latest line that might have been a frame. One is let go, but not two running.
    doubtful_line: Option<usize>,
}

/// How strictly the cells of a row are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A number on each line. Here and in a log, any line may be something else that the game printed.
    List,
    /// Numbers among words.
    Log,
    /// Most rows have this many cells, and none should have more numbers than the header has names.
    Table { width: usize, header_width: Option<usize> },
}

/// The latest row that was read.
#[derive(Debug, Clone, Copy)]
struct Previous {
    /// Its frame time, or its clock.
    time: Nanos,
    place: Place,
}

/// Where in its line a frame's number is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Usual,
    /// After a mark, so the other columns are not where they should be either.
    Marked,
}

impl Rows {
    /// Whether the row is something else, even though it has a number in the right place.
    #[inline]
    fn is_stray(&self, row: &Row) -> bool {
        let is_unanchored = self.anchor.as_ref().is_some_and(|Anchor { field, label, .. }| {
            let is_missing = row.number(*field).is_none() && !cell::is_failed_number(row.cell(field.column));
            is_missing || label.is_replaced(row, field.column)
        });
        let has_words = self.companion.is_some_and(|field| {
            let text = || row.cell(field.column);
            row.number(field).is_none() && !cell::is_absent(text()) && !cell::is_failed_number(text())
        });
        let is_misshapen = match self.shape {
            Shape::List | Shape::Log => false,
            Shape::Table { .. } => row.width() == 1 || (self.anchor.is_none() && (row.is_footer() || has_words)),
        };
        is_unanchored || is_misshapen
    }

    /// A row of the table that lacks its time is an error, since a frame would go missing. Other lines are strays.
    #[cold]
    fn read_untimed(&mut self, row: &Row, capture: &mut Capture, width: usize) -> Result<Verdict, String> {
        let is_row = row.width() == width && (0..width).any(|column| row.has_number(column));
        if !is_row || !self.label.is_usual(row, self.field.column) || self.is_stray(row) || row.is_footer() {
            return Ok(self.skip(row, capture));
        }
        // Nothing comes before the first frame, so a column of differences starts with a blank.
        if self.recent.previous.is_none() && cell::is_absent(row.cell(self.field.column)) {
            capture.skip(Skipped::UntimedRow, row.line());
            return Ok(Verdict::Ignored);
        }
        Err(row.complain(self.field, self.unit, self.what()))
    }

    /// A line of a list or a log that is unlike the others. If skipping it could hide a slow frame, it is an error.
    #[cold]
    fn read_odd(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        if row.is_blank() {
            return Ok(self.skip(row, capture));
        }
        let column = self.field.column;
        if cell::is_failed_number(row.cell(column)) && self.label.is_usual(row, column) && !self.is_stray(row) {
            return Err(row.complain(self.field, self.unit, self.what()));
        }
        let unlabelled = Phrase::default();
        let phrase = if let Label::Words(phrase) = &self.label { phrase } else { &unlabelled };
        let is_list = self.shape == Shape::List;
        let line = cell::text(cell::trim(row.line()));
        match (Pattern { phrase, column, notation: self.notation, unit: self.unit, is_list }).judge(&line) {
            OddLine::InPlace(value) if !self.is_stray(row) => self.add(row, value, Place::Usual, capture),
            OddLine::Marked(value) => self.add(row, value, Place::Marked, capture),
            OddLine::Garbled(text) if self.recent.previous.is_some() => {
                Err(cell::complain(text.as_bytes(), None, self.unit, self.what()))
            }
            OddLine::Doubtful(value) => {
                let is_second = self.recent.doubtful_line.replace(capture.line) == Some(capture.line - 1);
                if is_second || self.is_slow(value) { Err(two_readings(&line)) } else { Ok(self.skip(row, capture)) }
            }
            OddLine::Followed(number) if self.is_like_a_slow_frame(number) => Err(two_readings(&line)),
            _ => Ok(self.skip(row, capture)),
        }
    }

    /// Whether it would be a frame that is noticeably longer than the one before.
    fn is_slow(&self, value: f64) -> bool {
        let is_longer = |previous: Previous| value * self.unit.nanos() > SLOW * previous.time as f64;
        self.reading == Reading::FrameTimes && self.recent.previous.is_some_and(is_longer)
    }

    /// `120.5 level load` could be a frame among `16.7`, while `120 enemies` could not.
    fn is_like_a_slow_frame(&self, number: &str) -> bool {
        let has_fractions = self.recent.previous.is_some_and(|it| it.time % self.unit.nanos() as Nanos != 0);
        let is_bare_and_whole = number.bytes().all(|byte| byte.is_ascii_digit());
        let value = self.notation.in_unit(self.unit).parse(number);
        !(has_fractions && is_bare_and_whole) && value.is_some_and(|value| self.is_slow(value))
    }

    /// Leaves a line out, and remembers what it may mean for the next frame.
    #[cold]
    fn skip(&mut self, row: &Row, capture: &mut Capture) -> Verdict {
        let can_be_header = match self.shape {
            Shape::List | Shape::Log => row.width() == 1,
            Shape::Table { width, header_width } => header_width.is_some() || row.width() >= width,
        };
        if row.is_blank() {
            if self.recent.previous.is_some() && self.reading == Reading::FrameTimes {
                capture.stream().set_apart(self.unit);
            }
        } else if (0..row.width()).any(|column| row.has_number(column)) {
            self.recent.skipped_line = Some(capture.line);
        } else if self.header.as_ref().is_some_and(|header| *header == plain(&cell::text(row.line()))) {
            self.recent.other_header = None;
        } else if can_be_header && self.recent.previous.is_some() && odd::is_header(row.cells()) {
            self.recent.other_header = Some(capture.line);
        }
        Verdict::Stray
    }

    /// Refuses a frame if the lines that were skipped above it turn out to matter.
    #[inline]
    fn check_skipped(&mut self, row: &Row, place: Place) -> Result<(), String> {
        if let Some(line) = self.recent.other_header {
            return Err(format!("this row is under a different header, on line {line}; split the file there"));
        }
        let counter = self.anchor.as_ref().filter(|anchor| anchor.is_counted && place == Place::Usual);
        let number = counter.and_then(|counter| row.number(counter.field));
        let earlier = std::mem::replace(&mut self.recent.frame_number, number);
        match (self.recent.skipped_line.take(), earlier.zip(number)) {
            (Some(line), Some((earlier, number))) if number > earlier + 1.0 => Err(format!(
                "frame {} is missing, and line {line} is not laid out like the other frames; mend that line",
                earlier + 1.0
            )),
            _ => Ok(()),
        }
    }

    /// Whether one frame was printed twice, once as usual and once as a warning that may round it.
    fn is_repeat(&self, dt: Nanos, place: Place) -> bool {
        /// Shorter frames are often within half a millisecond of each other by chance.
        const SHORTEST_ROUNDED: Nanos = 25 * MILLISECOND;
        self.recent.previous.filter(|previous| previous.place != place).is_some_and(|previous| {
            let is_rounded = dt >= SHORTEST_ROUNDED && (dt % MILLISECOND == 0 || previous.time % MILLISECOND == 0);
            dt == previous.time || (is_rounded && (dt - previous.time).abs() <= MILLISECOND / 2)
        })
    }

    #[inline]
    fn add(&mut self, row: &Row, value: f64, place: Place, capture: &mut Capture) -> Result<Verdict, String> {
        self.check_skipped(row, place)?;
        if let Some(disagreement) = self.disagreement.take() {
            capture.stream().clock.on_disagreement = Some(disagreement);
        }
        let previous = self.recent.previous;
        let time = match self.reading {
            Reading::FrameTimes => {
                let complain = || cell::complain(row.cell(self.field.column), Some(value), self.unit, self.what());
                let dt = cell::span(value, self.unit).ok_or_else(complain)?;
                if self.is_repeat(dt, place) {
                    self.recent.previous = previous.map(|previous| Previous { place: Place::Usual, ..previous });
                    capture.stream().clock.restart();
                    return Ok(Verdict::Stray);
                }
                capture.push(dt)?;
                if let Some((field, tick)) = self.witness {
                    let reading = row.number(field).filter(|_| place == Place::Usual);
                    capture.stream().clock.observe(reading.map(|reading| reading * tick), dt);
                }
                dt
            }
            Reading::Clock => {
                let now = self.clock(row, value)?;
                // The first reading of a run starts its first frame.
                if let Some(previous) = previous.filter(|_| !capture.is_restarting()) {
                    capture.push(self.step(previous.time, now)?)?;
                }
                capture.begin_run();
                now
            }
        };
        self.recent.tail.push(Cell::new(time, row.cell(self.field.column)));
        self.recent.previous = Some(Previous { time, place });
        Ok(Verdict::Frame)
    }

    fn what(&self) -> &'static str {
        if self.reading == Reading::Clock { "clock" } else { "frame time" }
    }

    fn clock(&self, row: &Row, value: f64) -> Result<Nanos, String> {
        /// A float that is any larger has lost nanoseconds. It is 13 days, and a clock may count from 1970.
        const LARGEST_EXACT: f64 = (1_u64 << 50) as f64;
        if value * self.unit.nanos() > LARGEST_EXACT
            && let Some(reading) = self.notation.exact_nanos(row.cell(self.field.column), self.unit)
        {
            return Ok(reading);
        }
        let nanos = Some(value * self.unit.nanos() + 0.5);
        let reading = nanos.filter(|nanos| (0.0..Nanos::MAX as f64).contains(nanos)).map(|nanos| nanos as Nanos);
        reading.ok_or_else(|| {
            format!("the clock {} is not a time since the start", cell::quoted(row.cell(self.field.column)))
        })
    }

    fn step(&self, from: Nanos, to: Nanos) -> Result<Nanos, String> {
        match to - from {
            step if self.notation.is_time_of_day && step < -DAY / 2 => Ok(step + DAY),
            ..0 => Err("the clock runs backwards; expected one run, with its rows in order".into()),
            step @ ..=MAX_FRAME_TIME => Ok(step),
            _ => Err("the clock jumps by over 24 hours, the limit for a frame".into()),
        }
    }
}

fn two_readings(line: &str) -> String {
    format!(
        "{} could be a frame or something else; print it like the other frames, or put # before it to skip it",
        cell::quoted(line)
    )
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let Some(value) = row.number(self.field).filter(|_| self.label.is_usual(row, self.field.column)) else {
            return match self.shape {
                Shape::List | Shape::Log => self.read_odd(row, capture),
                Shape::Table { width, .. } => self.read_untimed(row, capture, width),
            };
        };
        if self.is_stray(row) {
            return Ok(self.skip(row, capture));
        }
        if let Shape::Table { header_width: Some(width), .. } = self.shape
            && (width..row.width()).any(|column| row.has_number(column))
        {
            return Err(Head::too_wide(row.width(), width));
        }
        self.add(row, value, Place::Usual, capture)
    }

    fn may_be_torn(&self, row: &Row) -> bool {
        let text = row.cell(self.field.column);
        let Some(previous) = self.recent.previous.filter(|_| row.width() <= self.field.column + 1) else {
            return false;
        };
        let Some(value) = row.number(self.field).filter(|_| !matches!(text, [.., b'.' | b','])) else {
            return torn::is_start_of_number(text);
        };
        // A unit or a closing quote shows that the number before it is whole.
        if row.line().last().is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'"') {
            return false;
        }
        let last = Cell::new((value * self.unit.nanos()) as Nanos, text);
        let tail = &self.recent.tail;
        match self.reading {
            _ if tail.has_lost_exponent(last) => true,
            Reading::Clock => last.time < previous.time || tail.has_lost_digits(last),
            // Any other cut only makes a number smaller, so a slow frame was one in any case.
            Reading::FrameTimes => tail.has_shrunk(last) || (tail.has_lost_digits(last) && !self.is_slow(value)),
        }
    }
}
