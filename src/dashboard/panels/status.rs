//! The two lines at the top: how the run is going, then the link or the place in a replay.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use crate::{
    analysis::{comparison::lane_name, words},
    dashboard::{
        command::{Connection, Limit},
        live::Load,
        measures::{PERIOD, Rates, Scope},
        painter::Painting,
        replay::Replay,
        surface::Surface,
        theme::{FAINT, STRONG, Theme},
    },
    lanes::{Origin, Subject},
    timestep::{MILLISECOND, Nanos, Rate, spell_duration},
    trace::SceneKind,
};

/// A replay's clock and a seek's progress are worth showing more often than rates.
const PLACE_PERIOD: Nanos = 100 * MILLISECOND;
/// A player notices a game that runs slower than this.
const SLOW_MOTION: f64 = 0.95;
/// A lane that takes less of the source's frames than this is too busy for them.
const NEARLY_ALL: f64 = 0.99;
const PROGRESS_BAR: usize = 12;

/// All that the two lines show.
pub struct Status<'a> {
    pub scope: Option<Scope>,
    /// None in a live run.
    pub replay: Option<&'a Replay>,
    pub connection: Option<&'a Connection>,
    pub fps: Rate,
    pub rates: Option<Rates>,
    pub topic: Topic<'a>,
    pub load: Load,
    pub tick_cost: Nanos,
    pub is_paused: bool,
    /// The length of the recording under way.
    pub recorded: Option<Nanos>,
}

/// What the screen below is about.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Lane(&'a Subject),
    /// With the first lane, and the name of the frames that the table covers.
    Comparison {
        first: &'a Subject,
        scene: SceneKind,
        frames: &'a str,
    },
}

/// An item of a line. When the line is too short for all, the lowest ranks go.
struct Item {
    rank: u8,
    text: Span<'static>,
}

fn item(rank: u8, text: impl Into<String>, style: Style) -> Item {
    Item { rank, text: Span::styled(text.into(), style) }
}

/// Takes two rows.
pub fn paint(status: &Status, area: Rect, painting: &mut Painting) {
    let key = (status.scope, status.is_paused, status.load, status.tick_cost, status.recorded.map(words::clock));
    painting.every(PERIOD, Rect { height: 1, ..area }, key, |surface| write_line(surface, run(status, surface.theme)));
    let period = if status.replay.is_some() { PLACE_PERIOD } else { PERIOD };
    painting.every(period, Rect { y: area.y + 1, height: 1, ..area }, status.scope, |surface| {
        let link = status.connection.iter().flat_map(|connection| link(connection, status.fps, surface.theme));
        // In a replay this line is the trace's, and the link gets what is left.
        let items = match status.replay {
            Some(replay) => place(replay).into_iter().chain(link.map(|it| Item { rank: 0, ..it })).collect(),
            None => link.collect(),
        };
        write_line(surface, items);
    });
}

fn write_line(surface: &mut Surface, mut items: Vec<Item>) {
    let area = surface.area;
    let width = |items: &[Item]| items.iter().map(|item| item.text.width() + 2).sum::<usize>().saturating_sub(2);
    while items.len() > 1 && width(&items) > area.width.into() {
        let least = (0..items.len()).rev().min_by_key(|&index| items[index].rank).unwrap_or(0);
        items.remove(least);
    }
    let line: Line = items.into_iter().flat_map(|item| [item.text, "  ".into()]).collect();
    surface.line(area.x, area.y, &line);
}

fn run(status: &Status, theme: Theme) -> Vec<Item> {
    let mode = match status.replay {
        Some(replay) if replay.playback.is_growing() => "following",
        Some(_) => "replay",
        None if status.connection.is_some_and(|connection| connection.is_ssh) => "live, ssh",
        None => "live",
    };
    let plain = Style::new();
    let mut items = vec![item(1, "tickscope", STRONG), item(6, mode, plain)];
    items.extend(status.rates.map(|rates| item(7, format!("{:.1} fps", rates.source_fps), plain)));
    match status.topic {
        Topic::Lane(subject) => {
            items.extend(status.rates.into_iter().flat_map(|rates| lane_rates(rates, theme)));
            items.extend(policy(subject));
        }
        Topic::Comparison { first, scene, frames } => {
            if first.is_observed() {
                items.extend(policy(first));
            } else {
                items.push(item(3, format!("scene: {}", scene.name()), plain));
            }
            items.push(item(5, format!("{frames}, in ms"), FAINT));
        }
    }
    items.extend(load(status.load, status.tick_cost).map(|text| item(6, text, STRONG)));
    items.extend(status.is_paused.then(|| item(9, " PAUSED ", plain.reversed())));
    items.extend(status.recorded.map(|time| item(9, format!("REC {}", words::clock(time)), theme.alert())));
    items
}

fn lane_rates(rates: Rates, theme: Theme) -> Vec<Item> {
    let mut items = Vec::new();
    if rates.fps < NEARLY_ALL * rates.source_fps {
        items.push(item(6, format!("{:.1} taken", rates.fps), theme.alert()));
    }
    items.push(item(2, format!("{:.1} ticks/s", rates.ticks_per_second), Style::new()));
    items.push(match rates.speed {
        Some(speed) if speed < SLOW_MOTION => item(7, format!("speed {:.0}%", 100.0 * speed), theme.alert()),
        Some(speed) => item(3, format!("speed {:.0}%", 100.0 * speed), Style::new()),
        None => item(5, "not ticking", Style::new()),
    });
    items
}

fn policy(subject: &Subject) -> Vec<Item> {
    let plain = Style::new();
    match (subject.game(), subject.spelling()) {
        (Some(game), Some(spelling)) => {
            let description = game.describe();
            let share = description.trim_start_matches(&spelling).trim_start_matches([',', ' ']);
            vec![item(8, format!("your loop is {spelling}"), plain), item(4, share, FAINT)]
        }
        (Some(_), None) => vec![item(8, "no policy fits your loop", plain)],
        (None, _) if subject.origin == Origin::Assumed || subject.is_what_if() => {
            vec![item(8, lane_name(subject), plain)]
        }
        (None, _) => vec![item(6, subject.policy.to_string(), plain)],
    }
}

fn load(load: Load, cost: Nanos) -> Option<String> {
    let parts = [
        (cost > 0).then(|| format!("cost {}", spell_duration(cost))),
        load.hitch.map(|(length, every)| format!("hitch {}/{}", spell_duration(length), spell_duration(every))),
        (load.jitter > 0).then(|| format!("jitter {}", spell_duration(load.jitter))),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn link(connection: &Connection, fps: Rate, theme: Theme) -> Vec<Item> {
    let round_trip = match connection.round_trip {
        Some(time) => format!("rtt {}", words::duration(time)),
        None if connection.answers => "replies have stopped".into(),
        None => "no replies: delay is write time".into(),
    };
    let (limit, style) = match connection.limit {
        Limit::Fps => (format!("--fps {fps}"), FAINT),
        Limit::PanelsSlowed => (format!("--fps {fps}, panels slowed"), STRONG),
        Limit::Link => ("the link".into(), theme.alert()),
        Limit::Ack => ("--pace ack".into(), FAINT),
        Limit::Work => ("the CPU".into(), theme.alert()),
    };
    let mut items = vec![
        item(3, round_trip, FAINT),
        item(1, format!("{:.0} kbit/s", connection.bits_per_second / 1e3), FAINT),
        item(2, format!("limit: {limit}"), style),
    ];
    items.extend(connection.caveat.clone().map(|caveat| item(4, caveat, STRONG)));
    items
}

fn place(replay: &Replay) -> Vec<Item> {
    let playback = &replay.playback;
    let trace = playback.trace();
    let (time, duration) = playback.times();
    let plain = Style::new();
    let state = match replay.activity() {
        Some(activity) => item(9, format!(" {activity} "), plain.reversed()),
        None if playback.is_at_end() && !playback.is_growing() => item(9, "end", STRONG),
        None => item(9, format!("{}x", playback.speed), plain),
    };
    let filled = ((time as f64 / duration.max(1) as f64 * PROGRESS_BAR as f64) as usize).min(PROGRESS_BAR);
    let source = &trace.source;
    let column = source.column.iter().zip(source.unit).map(|(column, unit)| format!("column {column} ({unit})"));
    let about = [source.name.clone(), source.format.to_owned()].into_iter().chain(source.stream.clone()).chain(column);

    let mut items = vec![
        item(9, format!("{} / {}", words::clock(time.min(duration)), words::clock(duration)), plain),
        item(5, format!("[{:PROGRESS_BAR$}]", "=".repeat(filled)), FAINT),
        state,
        item(6, format!("frame {}", (trace.first_frame + playback.position()).saturating_sub(1)), plain),
    ];
    items.extend(about.zip([4, 3, 3, 2]).map(|(text, rank)| item(rank, words::printable(&text), FAINT)));
    items.push(item(1, format!("display time: {}", trace.basis.display.describe()), FAINT));
    items
}
