//! Documents as one HTML page that needs no script and no other file.

use super::{
    document::{Block, Callout, Chart, Histogram, Table, Tone},
    plot,
};
use crate::analysis::words::printable;

const STYLE: &str = include_str!("page.css");

pub fn render(blocks: &[Block]) -> String {
    let title = match blocks.first() {
        Some(Block::Title(title)) => escape(title),
        _ => String::new(),
    };
    let body: Vec<String> = blocks.iter().map(block).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
        body.join("\n")
    )
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn element(tag: &str, text: &str) -> String {
    wrap(tag, [escape(text)])
}

fn wrap(tag: &str, children: impl IntoIterator<Item = String>) -> String {
    let name = tag.split(' ').next().unwrap_or(tag);
    format!("<{tag}>{}</{name}>", children.into_iter().collect::<String>())
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(text) => element("h1", text),
        Block::Heading(text) => element("h2", text),
        Block::Paragraph(text) => element("p", text),
        Block::Note(text) => element("p class=\"note\"", text),
        Block::Facts(facts) => self::facts(facts),
        Block::Callout(callout) => self::callout(callout),
        Block::Sparkline(_) => String::new(),
        Block::Table(table) => self::table(table),
        Block::Histograms(histograms) => wrap("div class=\"histograms\"", histograms.iter().map(histogram)),
        Block::Chart(chart) => self::chart(chart),
    }
}

fn facts(facts: &[(String, String)]) -> String {
    wrap("dl", facts.iter().map(|(label, value)| element("dt", label) + &element("dd", value)))
}

fn callout(callout: &Callout) -> String {
    let tag = match callout.tone {
        Tone::Good => "section class=\"good\"",
        Tone::Bad => "section class=\"bad\"",
        Tone::Neutral => "section",
    };
    let details = (!callout.facts.is_empty()).then(|| facts(&callout.facts));
    wrap(tag, [element("h3", &callout.headline)].into_iter().chain(details))
}

fn table(table: &Table) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        wrap("tr", cells.iter().map(|cell| element(if index == 0 { "th" } else { "td" }, cell)))
    };
    wrap("table", table.rows.iter().enumerate().map(row))
}

fn histogram(histogram: &Histogram) -> String {
    let bars = histogram.bars(100).map(|(label, count, percent)| {
        let bar = format!("<span><i style=\"width:{percent}%\"></i></span>");
        element("span", label) + &bar + &element("span", &count.to_string())
    });
    let body =
        if histogram.bins.is_empty() { element("p class=\"note\"", "none") } else { wrap("div class=\"bars\"", bars) };
    wrap("figure", [element("figcaption", histogram.title), body])
}

fn chart(chart: &Chart) -> String {
    let svg = plot::svg(chart).unwrap_or_else(|error| element("p", &format!("The chart could not be drawn: {error}")));
    let keys =
        plot::legend(chart).map(|(name, colour)| element(&format!("span style=\"border-color:{colour}\""), name));
    wrap("figure", [element("figcaption", &chart.title), svg, wrap("div class=\"legend\"", keys)])
}
