//! Every lane's lag behind the wall clock, on one chart.

use ratatui::{layout::Rect, style::Style, widgets::Borders};

use super::{Context, chrome::beside_axis};
use crate::{analysis::millis, dashboard::canvas::Ink};

pub fn draw(context: &mut Context) {
    let dashboard = context.dashboard;
    let (lanes, top, width) =
        (&dashboard.simulation.lanes, dashboard.measures.lag_top.max(1.0), dashboard.view.lag_sweep());
    let (scale, unit) = if top < 1000.0 { (1.0, "ms") } else { (1000.0, "s") };
    let titles = [format!("lag behind the wall clock, {unit}"), format!("lag, {unit}")];
    let inside = beside_axis(context.framed(Borders::ALL, titles), 3);
    let key_width = (lanes.len() as u16).min(4);
    let plot = Rect { width: inside.width - key_width, ..inside };
    if plot.is_empty() {
        return;
    }
    if context.since.is_none() {
        context.value_axis(plot, (0.0, top / scale));
        context.time_axis(plot, plot.bottom(), width);
    }

    let mut sweep = context.sweep(plot, width, (0.0, top));
    for (index, lane) in lanes.iter().enumerate() {
        sweep.line_of(sweep.samples(lane), |sample| millis(sample.lag), Ink::Lane(index));
    }

    // Each lane's number stands level with its recent peak, which tells the lines apart without colour.
    let period = |clock| clock / (width / 16);
    if context.since.is_none_or(|since| period(since.clock) != period(dashboard.simulation.clock)) {
        let key = Rect { x: plot.right(), width: key_width, ..plot };
        key.rows().for_each(|row| context.text(row.x, row.y, &" ".repeat(key_width.into()), Style::new()));
        let mut used = vec![0; plot.height.into()];
        for (index, lane) in lanes.iter().enumerate() {
            let peak = lane.since(dashboard.simulation.clock - width / 16).map(|sample| sample.lag).max().unwrap_or(0);
            let level = (sweep.point(0, millis(peak)).1 / 4) as usize;
            let free = (0..used.len()).filter(|&row| used[row] < key_width).min_by_key(|row| row.abs_diff(level));
            let Some(row) = free else { break };
            context.text(key.x + used[row], key.y + row as u16, &(index + 1).to_string(), context.theme().lane(index));
            used[row] += 1;
        }
        context.damage.push(key);
    }
    context.paint_sweep(sweep);
}
