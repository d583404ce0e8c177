//! A column of numbers in the head of a plain file, and the shape of its values.

use super::{
    label::Label,
    name::{Meaning, Name},
};
use crate::{
    rank::{median, quantile},
    trace::{
        Unit,
        import::table::{Head, Line, Notation},
    },
};

/// Rising values are a clock by their shape alone only if there are this many.
pub const VALUES_FOR_A_TREND: usize = 30;

/// A column of numbers.
#[derive(Debug)]
pub struct Series {
    pub column: usize,
    pub name: Name,
    pub label: Label,
    pub notation: Notation,
    /// One for each row of the head.
    pub cells: Vec<Option<f64>>,
}

impl Series {
    pub fn new(head: &Head, first_row: usize, column: usize, name: Name, label: Label) -> Self {
        let notation = head.notation(first_row, column);
        Self { column, name, label, notation, cells: Vec::new() }.in_notation(head, first_row, notation)
    }

    /// The same cells, read in this notation.
    pub fn in_notation(&self, head: &Head, first_row: usize, notation: Notation) -> Self {
        let parser = self.name.unit.filter(|_| notation.unit.is_none()).map_or(notation, |unit| notation.in_unit(unit));
        let cell = |line: &Line| parser.parse(line.cell(self.column)).filter(|_| self.label.fits(line, self.column));
        let cells = head.rows(first_row).map(cell).collect();
        Self { column: self.column, name: self.name.clone(), label: self.label.clone(), notation, cells }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.cells.iter().flatten().copied()
    }

    pub fn count(&self) -> usize {
        self.values().count()
    }

    pub fn steps(&self) -> impl Iterator<Item = f64> + Clone {
        self.values().zip(self.values().skip(1)).map(|(earlier, later)| later - earlier)
    }

    /// Whether it has a value in nearly every row in which `other` has one.
    pub fn accompanies(&self, other: &Self) -> bool {
        let both = self.cells.iter().zip(&other.cells).filter(|(one, other)| one.is_some() && other.is_some()).count();
        both > 0 && 10 * (both + 1) >= 9 * other.count()
    }

    /// The unit in the name or beside the numbers.
    pub fn unit(&self) -> Option<Unit> {
        self.notation.unit.or(self.name.unit)
    }

    pub fn is_whole(&self) -> bool {
        self.values().all(|value| value.fract() == 0.0)
    }

    /// Whether it never changes, in enough rows for that to be no accident.
    pub fn is_constant(&self) -> bool {
        const FEWEST: usize = 5;
        self.count() >= FEWEST && self.steps().all(|step| step == 0.0)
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

    /// Whether every step is the same to the last digit, as between samples and hardly ever between frames.
    pub fn steps_exactly(&self) -> bool {
        let usual = self.usual_step();
        self.steps().all(|step| (step / usual - 1.0).abs() < 1e-6)
    }

    /// What `--column` calls it.
    pub fn flag(&self) -> String {
        if self.name.text.is_empty() { (self.column + 1).to_string() } else { self.name.text.clone() }
    }
}

pub fn with_meaning(all: &[Series], meaning: Meaning) -> impl Iterator<Item = &Series> {
    all.iter().filter(move |series| series.name.meaning == meaning)
}
