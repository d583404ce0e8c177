//! Documents as text, within 80 columns.

use anstyle::{AnsiColor, Style};

use super::document::{Block, Callout, Histogram, Sparkline, Table, Tone};
use crate::{
    analysis::words::{printable, span},
    rank::quantile,
};

const WIDTH: usize = 80;
/// A longer label gets a line of its own.
const WIDEST_LABEL: usize = 26;
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

pub fn render(blocks: &[Block]) -> String {
    plain(&styled(blocks))
}

/// With colours, for a stream that strips them where they are not wanted.
pub fn styled(blocks: &[Block]) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        let lines = lines(block);
        if index > 0 && !lines.is_empty() && !matches!(blocks[index - 1], Block::Heading(_)) {
            text.push('\n');
        }
        text.extend(lines.iter().flat_map(|line| [line.trim_end(), "\n"]));
    }
    text
}

fn plain(styled: &str) -> String {
    let stripped = anstream::adapter::strip_str(styled).to_string();
    stripped.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn lines(block: &Block) -> Vec<String> {
    match block {
        Block::Title(text) => paragraph(text, STRONG),
        Block::Heading(text) => {
            let rule = paint(FAINT, &"-".repeat(text.chars().count().min(WIDTH)));
            [paragraph(text, STRONG), vec![rule]].concat()
        }
        Block::Paragraph(text) => paragraph(text, Style::new()),
        Block::Note(text) => paragraph(text, FAINT),
        Block::Facts(facts) => self::facts(facts),
        Block::Callout(callout) => self::callout(callout),
        Block::Table(table) => self::table(table),
        Block::Histograms(histograms) => side_by_side(histograms),
        Block::Sparkline(sparkline) => self::sparkline(sparkline),
        Block::Chart(_) => Vec::new(),
    }
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    // A policy or a path must stay in one piece, to be copied.
    let options = textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(Into::into).collect()
}

fn paragraph(text: &str, style: Style) -> Vec<String> {
    wrap(text, WIDTH).iter().map(|line| paint(style, line)).collect()
}

fn facts(facts: &[(String, String)]) -> Vec<String> {
    let lengths = facts.iter().map(|(label, _)| label.chars().count());
    let width = lengths.filter(|&length| length <= WIDEST_LABEL).max().unwrap_or(0) + 2;
    let mut lines = Vec::new();
    for (label, value) in facts {
        let mut label = label.as_str();
        if label.chars().count() > WIDEST_LABEL {
            lines.push(paint(FAINT, std::mem::take(&mut label)));
        }
        for line in wrap(value, WIDTH - width) {
            let padding = width - label.chars().count();
            lines.push(format!("{}{:padding$}{line}", paint(FAINT, std::mem::take(&mut label)), ""));
        }
    }
    lines
}

fn callout(callout: &Callout) -> Vec<String> {
    let style = match callout.tone {
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
        Tone::Neutral => STRONG,
    };
    [paragraph(&callout.headline, style), facts(&callout.facts)].concat()
}

fn table(table: &Table) -> Vec<String> {
    let headings = &table.rows[0];
    let widest = |column: usize| table.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    // A figure that ends in a mark or its blank needs less of a gap.
    let gap = |column: usize| if headings[column].ends_with(' ') { 1 } else { 2 };
    let widths: Vec<usize> = (1..headings.len()).map(|column| gap(column) + widest(column)).collect();
    let names = widest(0).min(WIDTH.saturating_sub(widths.iter().sum()));

    let mut lines = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let mut name = row[0].as_str();
        if name.chars().count() > names {
            lines.push(std::mem::take(&mut name).to_owned());
        }
        let figures = row[1..].iter().zip(&widths).map(|(cell, &width)| {
            let style = if cell.ends_with('*') { AnsiColor::Green.on_default() } else { Style::new() };
            paint(style, &format!("{cell:>width$}"))
        });
        let line = format!("{name:names$}{}", figures.collect::<String>());
        lines.push(if index == 0 { paint(FAINT, line.trim_end()) } else { line });
    }
    lines
}

/// Two rows high. Values well above the usual one are coloured.
fn sparkline(sparkline: &Sparkline) -> Vec<String> {
    const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
    const ROWS: usize = 2;
    /// More than jitter adds to a frame, and less than a missed refresh does.
    const WELL_ABOVE: f64 = 1.4;
    let Sparkline { title, values, top, ends: [start, end] } = sparkline;
    let high = WELL_ABOVE * quantile(values.iter().copied(), 0.25).unwrap_or(*top);
    let row = |below: usize, label: String| {
        let bars = values.iter().map(|&value| {
            let eighths = ((value / top * (8 * ROWS) as f64).round() as usize).max(1);
            let colour = if value > high { AnsiColor::Red } else { AnsiColor::Cyan };
            (colour, EIGHTHS[eighths.saturating_sub(8 * below).min(8)])
        });
        let bars: Vec<_> = bars.collect();
        let runs = bars
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| paint(run[0].0.on_default(), &run.iter().map(|&(_, bar)| bar).collect::<String>()));
        paint(FAINT, &format!("{label:>8} ")) + &runs.collect::<String>()
    };
    let rest = values.len().saturating_sub(start.len()).max(end.len() + 1);
    vec![
        paint(FAINT, title),
        row(1, span(*top)),
        row(0, "0".into()),
        paint(FAINT, &format!("{:9}{start}{end:>rest$}", "")),
    ]
}

pub(super) fn plain_sparkline(line: &Sparkline) -> String {
    plain(&sparkline(line).join("\n"))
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
