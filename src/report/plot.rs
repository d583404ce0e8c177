//! Charts as SVG.

use std::error::Error;

use plotters::prelude::*;

use super::document::{Axis, Chart};
use crate::analysis::words::number;

/// Mid-tones, so that they read on a light page and a dark one.
const COLOURS: [RGBColor; 8] = [
    RGBColor(30, 136, 200),
    RGBColor(230, 130, 20),
    RGBColor(40, 160, 100),
    RGBColor(205, 70, 120),
    RGBColor(140, 110, 210),
    RGBColor(170, 150, 30),
    RGBColor(30, 170, 180),
    GREY,
];
const GREY: RGBColor = RGBColor(140, 140, 140);
/// Of the data's height, for each row of marks above it.
const MARK_ROW: f64 = 0.07;

/// The series first, and then the marks. The top of a stack is what is left over, so it stays in the background.
fn colour(chart: &Chart, index: usize) -> RGBColor {
    if chart.is_stacked && index + 1 == chart.series.len() { GREY } else { COLOURS[index % COLOURS.len()] }
}

/// Each name with its CSS colour.
pub fn legend(chart: &Chart) -> impl Iterator<Item = (&str, String)> {
    let names = chart.series.iter().map(|series| &series.name).chain(chart.marks.iter().map(|(name, _)| name));
    names.enumerate().map(|(index, name)| {
        let RGBColor(red, green, blue) = colour(chart, index);
        (name.as_str(), format!("rgb({red},{green},{blue})"))
    })
}

/// Each series' points, raised onto the series before if they are stacked.
fn lines(chart: &Chart) -> Vec<Vec<(f64, f64)>> {
    let mut lines: Vec<Vec<(f64, f64)>> = Vec::new();
    for series in &chart.series {
        let mut points = series.points.clone();
        if let Some(below) = lines.last().filter(|_| chart.is_stacked) {
            points.iter_mut().zip(below).for_each(|(point, below)| point.1 += below.1);
        }
        lines.push(points);
    }
    lines
}

fn label(value: f64, unit: &str) -> String {
    format!("{} {unit}", number(value).parse::<f64>().unwrap_or(value))
}

fn axis_label(axis: Axis, value: f64) -> String {
    match axis {
        Axis::Seconds => format!("{} s", (value * 1e3).round() / 1e3),
        Axis::Nines => {
            format!("p{:.*}", (value.ceil() as usize).saturating_sub(2), 100.0 - 100.0 * 0.1_f64.powf(value))
        }
    }
}

pub fn svg(chart: &Chart) -> Result<String, Box<dyn Error>> {
    let lines = lines(chart);
    let points = || lines.iter().flatten();
    let start = points().map(|point| point.0).reduce(f64::min).unwrap_or(0.0);
    let end = points().map(|point| point.0).fold(start + 1e-3, f64::max);
    let low = points().map(|point| point.1).fold(0.0, f64::min);
    let high = points().map(|point| point.1).fold(chart.least_top.max(0.01), f64::max);
    let mark_row = |row: usize| high + (high - low) * MARK_ROW * (row as f64 + 0.6);

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (900, 230)).into_drawing_area();
        let mut axes = ChartBuilder::on(&area)
            .margin(10)
            .margin_right(30)
            .x_label_area_size(24)
            .y_label_area_size(64)
            .build_cartesian_2d(start..end, low..mark_row(chart.marks.len()))?;
        axes.configure_mesh()
            .max_light_lines(0)
            .x_labels(if chart.axis == Axis::Nines { end as usize + 2 } else { 10 })
            .y_labels(6)
            .bold_line_style(GREY.mix(0.2))
            .axis_style(GREY)
            .label_style(("sans-serif", 15).into_font().color(&GREY))
            .x_label_formatter(&|&value| axis_label(chart.axis, value))
            .y_label_formatter(&|&millis| label(millis, "ms"))
            .draw()?;
        // From the top down, so that each layer of a stack covers the foot of the one above.
        for (index, points) in lines.iter().enumerate().rev() {
            let colour = colour(chart, index);
            if chart.is_stacked {
                let outline: Vec<_> = points.iter().copied().chain([(end, 0.0), (start, 0.0)]).collect();
                let opacity = if colour == GREY { 0.35 } else { 1.0 };
                axes.draw_series([Polygon::new(outline, colour.mix(opacity))])?;
            } else {
                axes.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            }
        }
        for (row, (_, places)) in chart.marks.iter().enumerate() {
            let style = colour(chart, lines.len() + row).filled();
            axes.draw_series(places.iter().map(|&place| Circle::new((place, mark_row(row)), 3, style)))?;
        }
        area.present()?;
    }
    Ok(svg)
}
