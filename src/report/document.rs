//! What documents are made of. All text in them is plain; each format escapes it in its own way.

use crate::analysis::{Dist, words};

#[derive(Debug, Clone)]
pub enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    /// Small print.
    Note(String),
    /// Labelled values.
    Facts(Vec<(String, String)>),
    Table(Table),
    Histograms(Vec<Histogram>),
    /// Left out by formats that cannot draw.
    Chart(Chart),
}

#[derive(Debug, Clone)]
pub struct Table {
    /// The headings first. A row is a name followed by figures.
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct Histogram {
    pub title: &'static str,
    pub bins: Vec<(String, u64)>,
}

impl Histogram {
    /// Each bin with the length of its bar. Rare events are the subject, so only an empty bin gets none.
    pub fn bars(&self, full: u64) -> impl Iterator<Item = (&str, u64, usize)> {
        let most = self.bins.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
        self.bins.iter().map(move |(label, count)| (label.as_str(), *count, (count * full).div_ceil(most) as usize))
    }
}

/// Milliseconds against seconds.
#[derive(Debug, Clone)]
pub struct Chart {
    pub title: &'static str,
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Table {
    pub fn new<const N: usize>(headings: [&str; N]) -> Self {
        Self { rows: vec![headings.map(String::from).to_vec()] }
    }

    pub fn push(&mut self, name: impl Into<String>, figures: impl IntoIterator<Item = String>) {
        self.rows.push(std::iter::once(name.into()).chain(figures).collect());
    }

    pub fn of_distributions<'a>(rows: impl IntoIterator<Item = (&'a str, Option<Dist>)>) -> Self {
        let mut table = Self::new(["ms", "mean", "p50", "p90", "p99", "max"]);
        for (name, dist) in rows {
            let values = dist.map(|dist| [dist.mean, dist.p50, dist.p90, dist.p99, dist.max]);
            table.push(name, (0..5).map(|column| figure(values.map(|values| values[column]))));
        }
        table
    }
}

/// A figure with two decimals, or the mark for one that was not measured.
pub fn figure(value: Option<f64>) -> String {
    value.map_or(words::UNMEASURED.into(), |value| format!("{:.2}", if value.abs() < 0.005 { 0.0 } else { value }))
}

pub fn fact(label: &str, value: impl Into<String>) -> (String, String) {
    (label.to_owned(), value.into())
}
