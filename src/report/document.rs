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
    Callout(Callout),
    Table(Table),
    Histograms(Vec<Histogram>),
    /// Left out by formats that can draw a chart.
    Sparkline(Sparkline),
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

/// Where a document is read, which decides its order and its pictures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Terminal,
    Page,
    IllustratedPage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Neutral,
}

/// A line that stands out, with its details under it.
#[derive(Debug, Clone)]
pub struct Callout {
    pub tone: Tone,
    pub headline: String,
    pub facts: Vec<(String, String)>,
}

/// Milliseconds, a character to a value.
#[derive(Debug, Clone)]
pub struct Sparkline {
    pub title: String,
    pub values: Vec<f64>,
    /// The value of a full bar.
    pub top: f64,
    pub ends: [String; 2],
}

/// Milliseconds against an axis.
#[derive(Debug, Clone)]
pub struct Chart {
    pub title: String,
    pub axis: Axis,
    pub series: Vec<Series>,
    /// Each series lies on the one before. They then share their places on the axis.
    pub is_stacked: bool,
    /// Named places on the axis.
    pub marks: Vec<(String, Vec<f64>)>,
    /// The chart reaches at least this high, so that two can share a scale.
    pub least_top: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Seconds,
    /// Percentiles, with the tail spread out: 1 is p90 and 2 is p99.
    Nines,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

impl Chart {
    /// Lines against seconds.
    pub fn new(title: &str, series: Vec<Series>) -> Self {
        Self { title: title.into(), axis: Axis::Seconds, series, is_stacked: false, marks: Vec::new(), least_top: 0.0 }
    }
}

impl Table {
    pub fn new<const N: usize>(headings: [&str; N]) -> Self {
        Self { rows: vec![headings.map(String::from).to_vec()] }
    }

    pub fn push(&mut self, name: impl Into<String>, figures: impl IntoIterator<Item = String>) {
        self.rows.push(std::iter::once(name.into()).chain(figures).collect());
    }

    pub fn of_distributions(rows: impl IntoIterator<Item = (impl Into<String>, Option<Dist>)>) -> Self {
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
