//! The two lines at the top.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use crate::{
    analysis::words,
    dashboard::{
        command::Limit,
        measures::Coverage,
        model::Model,
        painter::Painting,
        replay::Replay,
        surface::Surface,
        theme::{FAINT, STRONG, Theme},
    },
    timestep::{MILLISECOND, spell_duration},
};

pub fn paint(model: &Model, coverage: Coverage, area: Rect, painting: &mut Painting) {
    let key = (model.measures.scope, model.is_paused(), model.load());
    painting.every(100 * MILLISECOND, area, key, |surface| status(surface, model, coverage));
}

/// An item of a line, and how much it matters when the line is too short for all.
type Item = (u8, Span<'static>);

fn line(surface: &mut Surface, row: u16, mut items: Vec<Item>) {
    let width = |items: &[Item]| items.iter().map(|(_, span)| span.width() + 2).sum::<usize>().saturating_sub(2);
    while items.len() > 1 && width(&items) > surface.area.width.into() {
        let least = (0..items.len()).rev().min_by_key(|&index| items[index].0).unwrap_or(0);
        items.remove(least);
    }
    let line: Line = items.into_iter().flat_map(|(_, span)| [span, "  ".into()]).collect();
    surface.buffer.set_line(surface.area.x, surface.area.y + row, &line, surface.area.width);
}

fn status(surface: &mut Surface, model: &Model, coverage: Coverage) {
    let alert = surface.theme.alert();
    let mode = match model.replay() {
        Some(replay) if replay.playback.is_growing() => "following",
        Some(_) => "replay",
        None if model.connection.as_ref().is_some_and(|connection| connection.is_ssh) => "live, ssh",
        None => "live",
    };
    let mut top: Vec<Item> = vec![(1, Span::styled("tickscope", STRONG)), (4, mode.into())];
    top.extend(model.measures.rates.map(|rates| (7, format!("{:.1} fps", rates.source_fps).into())));
    if coverage == Coverage::AllLanes {
        top.push((3, format!("scene: {}", model.simulation.setup.scene.name()).into()));
    } else {
        if let Some(rates) = model.measures.rates {
            let taken =
                (rates.fps < 0.99 * rates.source_fps).then(|| Span::styled(format!("{:.1} taken", rates.fps), alert));
            let speed = Span::styled(
                format!("speed {:.0}%", 100.0 * rates.speed),
                if rates.speed < 0.95 { alert } else { Style::new() },
            );
            top.extend(taken.map(|taken| (6, taken)));
            top.extend([(3, format!("{:.1} ticks/s", rates.ticks_per_second).into()), (5, speed)]);
        }
        top.push((6, model.focused().subject.policy.to_string().into()));
    }
    top.extend(load(model).map(|text| (6, Span::styled(text, surface.theme.raw()))));
    top.extend(model.is_paused().then(|| (9, Span::styled(" PAUSED ", Style::new().reversed()))));
    let recorded = model.live().and_then(|controls| controls.recorded);
    top.extend(recorded.map(|time| (9, Span::styled(format!("REC {}", words::clock(time)), alert))));
    line(surface, 0, top);

    // In a replay the second line is the trace's, and the connection gets what is left.
    let second = match model.replay() {
        Some(playback) => place(playback)
            .into_iter()
            .chain(connection(model, surface.theme).into_iter().map(|(_, span)| (0, span)))
            .collect(),
        None => connection(model, surface.theme),
    };
    line(surface, 1, second);
}

fn load(model: &Model) -> Option<String> {
    let load = model.load();
    let parts = [
        (model.simulation.tick_cost > 0).then(|| format!("cost {}", spell_duration(model.simulation.tick_cost))),
        load.hitch.map(|(length, every)| format!("hitch {}/{}", spell_duration(length), spell_duration(every))),
        (load.jitter > 0).then(|| format!("jitter {}", spell_duration(load.jitter))),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn connection(model: &Model, theme: Theme) -> Vec<Item> {
    let Some(connection) = &model.connection else { return Vec::new() };
    let round_trip = match connection.round_trip {
        Some(time) => format!("rtt {}", words::duration(time)),
        None if connection.answers => "replies have stopped".into(),
        None => "no replies: delay is write time".into(),
    };
    let (limit, style) = match connection.limit {
        Limit::Fps => (format!("--fps {}", model.fps()), FAINT),
        Limit::PanelsSlowed => (format!("--fps {}, panels slowed", model.fps()), theme.raw()),
        Limit::Link => ("the link".into(), theme.alert()),
        Limit::Ack => ("--pace ack".into(), FAINT),
        Limit::Work => ("the CPU".into(), theme.alert()),
    };
    let mut items = vec![
        (3, Span::styled(round_trip, FAINT)),
        (1, Span::styled(format!("{:.0} kbit/s", connection.bits_per_second / 1e3), FAINT)),
        (2, Span::styled(format!("limit: {limit}"), style)),
    ];
    items.extend(connection.caveat.clone().map(|caveat| (4, Span::styled(caveat, theme.raw()))));
    items
}

fn place(replay: &Replay) -> Vec<Item> {
    const BAR: usize = 12;
    let playback = &replay.playback;
    let (trace, (time, duration)) = (playback.trace(), playback.times());
    let state = match replay.activity() {
        Some(activity) => Span::styled(format!(" {activity} "), Style::new().reversed()),
        None if playback.is_at_end() && !playback.is_growing() => Span::styled("end", STRONG),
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
        (6, format!("frame {}", (trace.first_frame + playback.position()).saturating_sub(1)).into()),
    ];
    items.extend(about.zip([4, 3, 3, 2]).map(|(text, rank)| (rank, Span::styled(words::printable(&text), FAINT))));
    items.push((1, Span::styled(format!("display time: {}", trace.basis.display.describe()), FAINT)));
    items
}
