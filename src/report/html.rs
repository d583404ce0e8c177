//! Documents as one HTML page that needs no script and no other file.

use plotters::prelude::*;

use super::document::{Block, Chart, Histogram, Table};
use crate::analysis::words::{number, printable};

const STYLE: &str = include_str!("page.css");
/// Mid-tones, so that they read on a light page and a dark one.
const COLOURS: [RGBColor; 8] = [
    RGBColor(30, 136, 200),
    RGBColor(230, 130, 20),
    RGBColor(40, 160, 100),
    RGBColor(205, 70, 120),
    RGBColor(140, 110, 210),
    RGBColor(170, 150, 30),
    RGBColor(30, 170, 180),
    RGBColor(140, 140, 140),
];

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
        Block::Facts(facts) => {
            wrap("dl", facts.iter().map(|(label, value)| element("dt", label) + &element("dd", value)))
        }
        Block::Table(table) => self::table(table),
        Block::Histograms(histograms) => wrap("div class=\"histograms\"", histograms.iter().map(histogram)),
        Block::Chart(chart) => self::chart(chart),
    }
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
    let mut svg = String::new();
    if let Err(error) = plot(chart, &mut svg) {
        svg = element("p", &format!("The chart could not be drawn: {error}"));
    }
    let keys =
        chart.series.iter().zip(COLOURS.iter().cycle()).map(|((name, _), RGBColor(r, g, b))| {
            element(&format!("span style=\"border-color:rgb({r},{g},{b})\""), name)
        });
    wrap("figure", [element("figcaption", chart.title), svg, wrap("div class=\"legend\"", keys)])
}

fn plot(chart: &Chart, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    let points = || chart.series.iter().flat_map(|(_, points)| points);
    let end = points().map(|point| point.0).fold(1e-3, f64::max);
    let (low, high) = points().fold((0.0_f64, 1.0_f64), |(low, high), point| (low.min(point.1), high.max(point.1)));
    let grey = RGBColor(135, 135, 135);

    let area = SVGBackend::with_string(svg, (900, 230)).into_drawing_area();
    let mut axes = ChartBuilder::on(&area)
        .margin(10)
        .margin_right(30)
        .x_label_area_size(24)
        .y_label_area_size(64)
        .build_cartesian_2d(0.0..end, low..high * 1.05)?;
    let tick = |value: &f64, unit: &str| format!("{} {unit}", number(*value).parse::<f64>().unwrap_or(*value));
    axes.configure_mesh()
        .max_light_lines(0)
        .y_labels(6)
        .bold_line_style(grey.mix(0.2))
        .axis_style(grey)
        .label_style(("sans-serif", 15).into_font().color(&grey))
        .x_label_formatter(&|seconds| tick(seconds, "s"))
        .y_label_formatter(&|millis| tick(millis, "ms"))
        .draw()?;
    for ((_, points), colour) in chart.series.iter().zip(COLOURS.iter().cycle()) {
        axes.draw_series(LineSeries::new(points.iter().copied(), colour))?;
    }
    Ok(area.present()?)
}
