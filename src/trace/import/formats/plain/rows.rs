//! Reads the rows of a plain file, once its column is chosen.

use super::choice::Reading;
use crate::{
    timestep::{Nanos, SECOND},
    trace::{
        MAX_FRAME_TIME, Unit,
        import::{
            capture::{Capture, Disagreement, Skipped},
            formats::layout::{Format, Verdict},
            table::{Field, Head, Row, cell},
        },
    },
};

const DAY: Nanos = 24 * 3600 * SECOND;

pub struct Rows {
    pub field: Field,
    pub reading: Reading,
    pub unit: Unit,
    pub is_time_of_day: bool,
    /// The word that comes before the number.
    pub label: Option<String>,
    /// A clock that the frame times must agree with, and the nanoseconds in its unit.
    pub witness: Option<(Field, f64)>,
    pub disagreement: Option<Disagreement>,
    /// A counter or a clock that every frame has.
    pub anchor: Option<Field>,
    /// Failing that, another column of numbers. A frame may leave it blank, but only a footer has words in it.
    pub companion: Option<Field>,
    pub shape: Shape,
    pub previous: Option<Previous>,
}

/// How strictly the cells of a row are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A list, or words: any line may be something else that the game printed.
    Loose,
    /// Most rows have this many cells, and none should have more numbers than the header has names.
    Table { width: usize, header_width: Option<usize> },
}

/// The latest row that was read.
#[derive(Debug, Clone, Copy)]
pub struct Previous {
    /// Its frame time, or its clock.
    time: Nanos,
    /// The characters in its cell.
    length: usize,
    /// For how many rows that has been the same.
    steady_rows: usize,
}

impl Rows {
    /// Whether the row is something else, even though it has a number in the right place.
    #[inline]
    fn is_stray(&self, row: &Row) -> bool {
        let is_mislabelled =
            self.label.as_ref().is_some_and(|label| row.cell(self.field.column - 1) != label.as_bytes());
        let is_unanchored = self
            .anchor
            .is_some_and(|anchor| row.number(anchor).is_none() && !cell::is_failed_number(row.cell(anchor.column)));
        let has_words = self.companion.is_some_and(|field| {
            let text = || row.cell(field.column);
            row.number(field).is_none() && !cell::is_absent(text()) && !cell::is_failed_number(text())
        });
        let is_misshapen = match self.shape {
            Shape::Loose => false,
            Shape::Table { .. } => row.width() == 1 || (self.anchor.is_none() && (row.is_footer() || has_words)),
        };
        is_mislabelled || is_unanchored || is_misshapen
    }

    /// A row of the table that lacks its time is an error, since a frame would go missing. Other lines are strays.
    #[cold]
    fn read_untimed(&self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let text = row.cell(self.field.column);
        let is_row = match self.shape {
            Shape::Loose => cell::is_failed_number(text),
            Shape::Table { width, .. } => row.width() == width && (0..width).any(|column| row.parse(column).is_some()),
        };
        if !is_row || self.is_stray(row) || row.is_footer() {
            return Ok(Verdict::Stray);
        }
        // Nothing comes before the first frame, so a column of differences starts with a blank.
        if self.previous.is_none() && cell::is_absent(text) {
            capture.skip(Skipped::UntimedRow, row.line());
            return Ok(Verdict::Ignored);
        }
        Err(row.complain(self.field, self.unit, self.what()))
    }

    fn what(&self) -> &'static str {
        if self.reading == Reading::Clock { "clock" } else { "frame time" }
    }

    fn clock(&self, row: &Row) -> Result<Nanos, String> {
        let nanos = row.number(self.field).map(|reading| reading * self.unit.nanos() + 0.5);
        let reading = nanos.filter(|nanos| (0.0..Nanos::MAX as f64).contains(nanos)).map(|nanos| nanos as Nanos);
        reading.ok_or_else(|| {
            format!("the clock {} is not a time since the start", cell::quoted(row.cell(self.field.column)))
        })
    }

    fn step(&self, from: Nanos, to: Nanos) -> Result<Nanos, String> {
        match to - from {
            step if self.is_time_of_day && step < -DAY / 2 => Ok(step + DAY),
            ..0 => Err("the clock runs backwards; expected one run, with its rows in order".into()),
            step @ ..=MAX_FRAME_TIME => Ok(step),
            _ => Err("the clock jumps by over 24 hours, the limit for a frame".into()),
        }
    }
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        if row.number(self.field).is_none() {
            return self.read_untimed(row, capture);
        }
        if self.is_stray(row) {
            return Ok(Verdict::Stray);
        }
        if let Shape::Table { header_width: Some(width), .. } = self.shape
            && (width..row.width()).any(|column| row.parse(column).is_some())
        {
            return Err(Head::too_wide(row.width(), width));
        }
        if let Some(disagreement) = self.disagreement.take() {
            capture.stream().clock.on_disagreement = Some(disagreement);
        }

        let time = match self.reading {
            Reading::FrameTimes => {
                let dt = row.span(self.field, self.unit, self.what())?;
                capture.push(dt)?;
                if let Some((field, tick)) = self.witness {
                    capture.stream().clock.observe(row.number(field).map(|reading| reading * tick), dt);
                }
                dt
            }
            Reading::Clock => {
                let now = self.clock(row)?;
                // The first reading of a run starts its first frame.
                if let Some(previous) = self.previous.filter(|_| !capture.is_restarting()) {
                    capture.push(self.step(previous.time, now)?)?;
                }
                capture.begin_run();
                now
            }
        };
        let length = row.cell(self.field.column).len();
        let steady_rows = self.previous.filter(|it| it.length == length).map_or(1, |it| it.steady_rows + 1);
        self.previous = Some(Previous { time, length, steady_rows });
        Ok(Verdict::Frame)
    }

    /// A number that was cut short is shorter than the one before. It is also far smaller, or breaks a fixed layout.
    fn may_be_torn(&self, row: &Row) -> bool {
        /// After this many cells of one length, they are surely printed with a fixed number of decimals.
        const ROWS_FOR_A_LAYOUT: usize = 50;
        let text = row.cell(self.field.column);
        let Some(previous) = self.previous.filter(|_| row.width() <= self.field.column + 1) else { return false };
        let Some(nanos) = row.number(self.field).map(|value| value * self.unit.nanos()) else { return text.is_empty() };
        let is_too_small = match self.reading {
            Reading::Clock => nanos < previous.time as f64,
            Reading::FrameTimes => 5.0 * nanos < previous.time as f64 && previous.steady_rows > 1,
        };
        let has_lost_digits = previous.steady_rows >= ROWS_FOR_A_LAYOUT && text.len() + 1 < previous.length;
        text.len() < previous.length && (is_too_small || has_lost_digits)
    }
}
