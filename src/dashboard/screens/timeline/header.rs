//! The top line: what the trace is, and its figures as a whole.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{place, sight::Sight};
use crate::{
    analysis::words,
    dashboard::{
        profile::Profile,
        surface::{Surface, clipped},
        theme::{FAINT, STRONG, Theme},
    },
    timestep::MILLISECOND,
};

/// Items of the highest ranks are left out first.
pub const LEAST_RANK: u8 = 9;

type Item = (u8, Span<'static>);

pub fn figures(run: &Profile, theme: Theme) -> Vec<Item> {
    let table = &run.trace().frames;
    let mut items: Vec<Item> = vec![
        (4, place::moment(table.duration(), 100 * MILLISECOND).into()),
        (7, words::count(table.len() as u64, "frame").into()),
    ];
    let Some(stats) = run.stats() else { return items };
    items.extend(stats.average_fps.map(|fps| (1, format!("{fps:.1} fps").into())));
    items.extend(stats.low_1_percent_fps.map(|fps| (3, format!("1% low {fps:.1}").into())));
    if let Some(times) = stats.interval_ms {
        items.push((8, format!("p99 {}", words::span(times.p99)).into()));
    }
    // Not from the figures, which trail a growing trace.
    let longest = run.longest_within(0..table.len());
    items.extend(longest.map(|index| (5, format!("max {}", words::duration(table.dt(index))).into())));
    let stutters = run.stutters().len() as u64;
    items.push((
        0,
        Span::styled(words::count(stutters, "slow frame"), if stutters > 0 { theme.alert() } else { Style::new() }),
    ));
    items
}

/// The items up to a rank, as one line.
pub fn joined(items: &[Item], rank: u8) -> Line<'static> {
    let kept = items.iter().filter(|(own, _)| *own <= rank);
    kept.flat_map(|(_, span)| ["  ".into(), span.clone()]).skip(1).collect()
}

/// `state` says whether the cursor is moving, and why.
pub fn draw(surface: &mut Surface, sight: &Sight, state: &str) {
    let (row, run) = (sight.layout.header, sight.profile);
    let source = &run.trace().source;
    let name = clipped(&words::printable(&source.name), row.width * 2 / 5);
    let mode = (!sight.is_live).then(|| (4, Span::styled("replay", FAINT)));
    let mut items: Vec<Item> = mode.into_iter().chain([(0, Span::styled(name, STRONG))]).collect();
    let about = [(6, Some(source.format.to_owned())), (LEAST_RANK, source.stream.clone())];
    for (rank, text) in about {
        items.extend(
            text.filter(|text| !text.is_empty()).map(|text| (rank, Span::styled(words::printable(&text), FAINT))),
        );
    }
    items.extend(figures(run, surface.theme));
    match run.findings() {
        Some([]) => {}
        Some(findings) => {
            items.push((2, Span::styled(words::count(findings.len() as u64, "finding"), surface.theme.finding())));
        }
        None if run.is_working() => items.push((2, Span::styled("analysing", FAINT))),
        None => {}
    }

    surface.text_before(row.right(), row.y, state, Style::new().reversed());
    let room = row.width.saturating_sub(state.len() as u16 + 1);
    let mut lines = (0..=LEAST_RANK).rev().map(|rank| joined(&items, rank));
    let line = lines.find(|line| line.width() <= room.into()).unwrap_or_else(|| joined(&items, 0));
    surface.within(Rect { width: room, ..row }).line(row.x, row.y, &line);
}
