//! Documents as plain text, for a terminal or a pipe.

use super::document::{Block, Histogram, Table};
use crate::analysis::words::printable;

const WIDTH: usize = 80;

pub fn render(blocks: &[Block]) -> String {
    let lines = |block: &Block| match block {
        Block::Title(text) => vec![printable(text)],
        Block::Heading(text) => vec![text.clone(), "-".repeat(text.chars().count())],
        Block::Paragraph(text) | Block::Note(text) => wrap(text, "", ""),
        Block::Facts(facts) => self::facts(facts),
        Block::Table(table) => self::table(table),
        Block::Histograms(histograms) => side_by_side(histograms),
        Block::Chart(_) => Vec::new(),
    };
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 && !matches!(blocks[index - 1], Block::Heading(_)) {
            text.push('\n');
        }
        text.extend(lines(block).iter().flat_map(|line| [line.trim_end(), "\n"]));
    }
    text
}

fn wrap(text: &str, first: &str, rest: &str) -> Vec<String> {
    // A policy or a path must stay in one piece, to be copied.
    let options = textwrap::Options::new(WIDTH).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options.initial_indent(first).subsequent_indent(rest))
        .into_iter()
        .map(Into::into)
        .collect()
}

fn facts(facts: &[(String, String)]) -> Vec<String> {
    let width = facts.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0) + 2;
    facts.iter().flat_map(|(label, value)| wrap(value, &format!("{label:width$}"), &" ".repeat(width))).collect()
}

fn table(table: &Table) -> Vec<String> {
    let width = |column: usize| table.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
            (0, width) => format!("{cell:width$}"),
            // A figure that ends in a mark or its blank needs less of a gap.
            (_, width) if table.rows[0][column].ends_with(' ') => format!(" {cell:>width$}"),
            (_, width) => format!("  {cell:>width$}"),
        });
        cells.collect()
    };
    table.rows.iter().map(line).collect()
}

fn side_by_side(histograms: &[Histogram]) -> Vec<String> {
    let mut lines = Vec::new();
    for pair in histograms.chunks(2) {
        let columns: Vec<Vec<String>> = pair.iter().map(histogram).collect();
        let cell =
            |column: usize, row: usize| columns.get(column).and_then(|lines| lines.get(row)).map_or("", String::as_str);
        let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
        lines.extend((0..=rows).map(|row| format!("{:1$} {2}", cell(0, row), WIDTH / 2, cell(1, row))));
    }
    lines.pop();
    lines
}

pub(super) fn histogram(histogram: &Histogram) -> Vec<String> {
    const BAR: usize = 14;
    let width = histogram.bins.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let bars = histogram
        .bars(BAR as u64)
        .map(|(label, count, bar)| format!("{label:>width$} |{:BAR$} {count}", "#".repeat(bar)));
    let none = histogram.bins.is_empty().then(|| "none".to_owned());
    [histogram.title.to_owned()].into_iter().chain(bars).chain(none).collect()
}
