//! The two lines at the top and the one at the bottom.

use ratatui::{
    style::Style,
    text::{Line, Span},
    widgets::{Paragraph, Widget, Wrap},
};

use super::Context;
use crate::{
    analysis::words,
    dashboard::{
        Dashboard, Limit, Playback,
        keys::{BINDINGS, Shown},
        layout::SMALLEST,
        theme::{FAINT, STRONG},
    },
    timestep::spell_duration,
};

/// An item of a line, and how much it matters when the line is too short for all.
type Item = (u8, Span<'static>);

fn line(context: &mut Context, row: u16, mut items: Vec<Item>) {
    let width = |items: &[Item]| items.iter().map(|(_, span)| span.width() + 2).sum::<usize>().saturating_sub(2);
    while items.len() > 1 && width(&items) > context.area.width.into() {
        let least = (0..items.len()).rev().min_by_key(|&index| items[index].0).unwrap_or(0);
        items.remove(least);
    }
    let line: Line = items.into_iter().flat_map(|(_, span)| [span, "  ".into()]).collect();
    context.buffer.set_line(context.area.x, context.area.y + row, &line, context.area.width);
}

pub fn status(context: &mut Context) {
    let (dashboard, alert) = (context.dashboard, context.theme().alert());
    let mode = match dashboard.playback() {
        Some(playback) if playback.is_growing => "following",
        Some(_) => "replay",
        None if dashboard.connection.as_ref().is_some_and(|connection| connection.is_ssh) => "live, ssh",
        None => "live",
    };
    let mut top: Vec<Item> = vec![(1, Span::styled("tickscope", STRONG)), (4, mode.into())];
    top.extend(dashboard.measures.rates.map(|rates| (7, format!("{:.1} fps", rates.source_fps).into())));
    if dashboard.view.is_comparing {
        top.push((3, format!("scene: {}", dashboard.setup().scene.name()).into()));
    } else {
        if let Some(rates) = dashboard.measures.rates {
            let taken =
                (rates.fps < 0.99 * rates.source_fps).then(|| Span::styled(format!("{:.1} taken", rates.fps), alert));
            let speed = Span::styled(
                format!("speed {:.0}%", 100.0 * rates.speed),
                if rates.speed < 0.95 { alert } else { Style::new() },
            );
            top.extend(taken.map(|taken| (6, taken)));
            top.extend([(3, format!("{:.1} ticks/s", rates.ticks_per_second).into()), (5, speed)]);
        }
        top.push((6, context.focused().policy.to_string().into()));
    }
    top.extend(load(dashboard).map(|text| (6, Span::styled(text, context.theme().raw()))));
    top.extend(dashboard.is_paused.then(|| (9, Span::styled(" PAUSED ", Style::new().reversed()))));
    let recorded = dashboard.controls().and_then(|controls| controls.recorded);
    top.extend(recorded.map(|time| (9, Span::styled(format!("REC {}", words::clock(time)), alert))));
    line(context, 0, top);

    // In a replay the second line is the trace's, and the connection gets what is left.
    let second = match dashboard.playback() {
        Some(playback) => {
            place(playback).into_iter().chain(connection(context).into_iter().map(|(_, span)| (0, span))).collect()
        }
        None => connection(context),
    };
    line(context, 1, second);
}

fn load(dashboard: &Dashboard) -> Option<String> {
    let load = dashboard.load();
    let parts = [
        (dashboard.tick_cost() > 0).then(|| format!("cost {}", spell_duration(dashboard.tick_cost()))),
        load.hitch.map(|(length, every)| format!("hitch {}/{}", spell_duration(length), spell_duration(every))),
        (load.jitter > 0).then(|| format!("jitter {}", spell_duration(load.jitter))),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn connection(context: &Context) -> Vec<Item> {
    let Some(connection) = &context.dashboard.connection else { return Vec::new() };
    let round_trip = match connection.round_trip {
        Some(time) => format!("rtt {}", words::duration(time)),
        None if connection.answers => "replies have stopped".into(),
        None => "no replies: delay is write time".into(),
    };
    let (limit, style) = match connection.limit {
        Limit::Fps => (format!("--fps {}", context.dashboard.fps), FAINT),
        Limit::PanelsSlowed => (format!("--fps {}, panels slowed", context.dashboard.fps), context.theme().raw()),
        Limit::Link => ("the link".into(), context.theme().alert()),
        Limit::Ack => ("--pace ack".into(), FAINT),
        Limit::Work => ("the CPU".into(), context.theme().alert()),
    };
    let mut items = vec![
        (3, Span::styled(round_trip, FAINT)),
        (1, Span::styled(format!("{:.0} kbit/s", connection.bits_per_second / 1e3), FAINT)),
        (2, Span::styled(format!("limit: {limit}"), style)),
    ];
    items.extend(connection.caveat.clone().map(|caveat| (4, Span::styled(caveat, context.theme().raw()))));
    items
}

fn place(playback: &Playback) -> Vec<Item> {
    const BAR: usize = 12;
    let (trace, (time, duration)) = (playback.trace(), playback.times());
    let state = match playback.seek_progress() {
        Some(progress) => Span::styled(format!(" seeking {:.0}% ", 100.0 * progress), Style::new().reversed()),
        None if playback.is_searching() => Span::styled(" searching ", Style::new().reversed()),
        None if playback.is_at_end() && !playback.is_growing => Span::styled("end", STRONG),
        None => format!("{}x", playback.speed).into(),
    };
    let filled = ((time as f64 / duration.max(1) as f64 * BAR as f64) as usize).min(BAR);
    let source = &trace.source;
    let column = source.column.iter().zip(source.unit).map(|(column, unit)| format!("column {column} ({unit})"));
    let about = [source.name.clone(), source.format.to_owned()].into_iter().chain(source.stream.clone()).chain(column);

    let mut items = vec![
        (9, format!("{} / {}", words::clock(time.min(duration)), words::clock(duration)).into()),
        (5, Span::styled(format!("[{:BAR$}]", "=".repeat(filled)), FAINT)),
        (9, state),
        (6, format!("frame {}", (trace.first_frame + playback.destination()).saturating_sub(1)).into()),
    ];
    items.extend(about.zip([4, 3, 3, 2]).map(|(text, rank)| (rank, Span::styled(words::printable(&text), FAINT))));
    items.push((1, Span::styled(format!("display time: {}", trace.basis.display.describe()), FAINT)));
    items
}

pub fn hints(context: &mut Context) {
    let (dashboard, area) = (context.dashboard, context.area);
    if let Some(notice) = &dashboard.notice {
        let style = if notice.is_warning { context.theme().alert() } else { STRONG };
        return context.text(area.x, area.y, &words::printable(&notice.text), style);
    }
    let hidden = if dashboard.view.is_comparing { Shown::Alone } else { Shown::Comparing };
    let mut x = area.x;
    for binding in BINDINGS.iter().filter(|binding| binding.applies(dashboard.controls().is_some())) {
        let Some((word, _)) = binding.hint.filter(|&(_, shown)| shown != hidden) else { continue };
        let (label, end) = (binding.label, x + (binding.label.len() + 1 + word.len()) as u16);
        if end > area.right() {
            break;
        }
        context.text(x, area.y, label, STRONG);
        context.text_before(end, area.y, word, FAINT);
        x = end + 2;
    }
}

pub fn too_small(context: &mut Context) {
    let message = format!("Too small: tickscope needs {SMALLEST}, and this is {}. q quits.", context.area.as_size());
    Paragraph::new(message).wrap(Wrap { trim: true }).render(context.area, context.buffer);
}
