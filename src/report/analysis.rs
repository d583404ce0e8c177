//! The report: the frames, the game's loop, each lane, the findings and the verdict.

use super::{
    account, charts,
    document::{Block, Medium, Table, fact, figure},
    lanes,
};
use crate::{
    analysis::{
        Analysis, FrameStats, TerminalStats,
        findings::SlowCounts,
        metrics::{frames::INTERVAL, game_loop::TICK_COST, terminal::ACK},
        words::{count, number},
    },
    lanes::Plan,
    trace::{Basis, Source, Trace},
};

const LISTED: usize = 8;

/// A terminal scrolls, so there the verdict comes last, where the eye is. A page is read from the top.
pub fn document(trace: &Trace, plan: &Plan, analysis: &Analysis, medium: Medium) -> Vec<Block> {
    let title = vec![Block::Title(format!("tickscope report: {}", analysis.source.name))];
    let verdict = vec![account::verdict(&analysis.account)];
    let findings = account::findings(&analysis.account);
    let coverage = vec![Block::Heading("What was checked".into()), Block::Facts(account::coverage(&analysis.account))];
    let figures = [frames(analysis), all_lanes(analysis), account::what_ifs(&analysis.account)].concat();
    let (game, notices) = (game_loop(analysis), notices(analysis));
    let sparkline = || vec![Block::Sparkline(charts::frame_sparkline(trace, "frame time, the longest in each column"))];
    match medium {
        Medium::Terminal => {
            let verdict_heading = vec![Block::Heading("Verdict".into())];
            [title, figures, game, notices, coverage, findings, verdict_heading, sparkline(), verdict].concat()
        }
        Medium::Page => [title, verdict, sparkline(), findings, game, notices, coverage, figures].concat(),
        Medium::IllustratedPage => {
            [title, verdict, findings, charts::all(trace, plan, analysis), game, notices, coverage, figures].concat()
        }
    }
}

fn notices(analysis: &Analysis) -> Vec<Block> {
    let facts: Vec<_> = analysis.notices.iter().map(|notice| fact("note", notice)).collect();
    if facts.is_empty() { Vec::new() } else { vec![Block::Heading("Notices".into()), Block::Facts(facts)] }
}

fn game_loop(analysis: &Analysis) -> Vec<Block> {
    let game = &analysis.game_loop;
    let mut facts = vec![fact("policy", &game.summary)];
    let load = |load| format!("{} (tick work over game time; above 1, no policy keeps up)", number(load));
    facts.extend(game.load.map(|value| fact("load", load(value))));
    facts.extend(game.unknown.iter().map(|unknown| fact("unknown", unknown)));

    let mut blocks = vec![Block::Heading("The game's loop".into()), Block::Facts(facts)];
    if game.tick_cost_ms.is_some() {
        blocks.push(Block::Table(Table::of_distributions([(TICK_COST.name, game.tick_cost_ms)])));
    }
    blocks.extend(charts::tick_cost_sparkline(analysis).map(Block::Sparkline));
    blocks
}

fn all_lanes(analysis: &Analysis) -> Vec<Block> {
    let is_segmented = analysis.segments().count() > 1;
    let sections = analysis.segments().flat_map(|lanes| {
        let is_one_of_several = is_segmented && lanes[0].segments == 1;
        let place = if is_one_of_several { format!(", segment {}", lanes[0].segment) } else { String::new() };
        lanes::sections(lanes, &analysis.account.findings, &place)
    });
    sections.collect()
}

/// The format, stream, column and unit that were read, and what the times in the output mean.
pub fn source_facts(source: &Source, basis: Basis) -> Vec<(String, String)> {
    let mut facts = vec![fact("format", source.format)];
    facts.extend(source.stream.iter().map(|stream| fact("stream", stream)));
    if !source.other_streams.is_empty() {
        let others = &source.other_streams[..source.other_streams.len().min(2 * LISTED)];
        let more = if others.len() < source.other_streams.len() { " and more" } else { "" };
        facts.push(fact("other streams", format!("{}{more} (choose with --stream)", others.join(", "))));
    }
    if let (Some(column), Some(unit), Some(from)) = (&source.column, source.unit, source.unit_from) {
        facts.push(fact("column", format!("{column}, in {unit} (unit from {from})")));
    }
    facts.extend([fact("display time", basis.display.describe()), fact("output delay", basis.output.describe())]);
    facts
}

fn frames(analysis: &Analysis) -> Vec<Block> {
    let stats = &analysis.frames;
    let mut facts = source_facts(&analysis.source, analysis.basis);
    let lows = format!("{} fps, {} fps", figure(stats.low_1_percent_fps), figure(stats.low_0_1_percent_fps));
    facts.extend([
        fact("frames", format!("{} in {:.3} s", stats.count, stats.total_ms / 1e3)),
        fact("average", format!("{} fps (frames over time)", figure(stats.average_fps))),
        fact("1%, 0.1% low", format!("{lows} ({})", FrameStats::LOW_DEFINITION)),
        fact("slow frames", slow_frames(analysis.account.slow_frames)),
        fact("stutters", format!("{} (as CapFrameX counts: {})", stats.stutters, FrameStats::STUTTER_DEFINITION)),
    ]);
    let mut rows = vec![(INTERVAL.name, stats.interval_ms)];
    if let Some(terminal) = &analysis.terminal {
        facts.extend(terminal_facts(terminal, stats.count));
        rows.push((ACK.name, terminal.ack_ms));
    }
    vec![Block::Heading("Frames".into()), Block::Facts(facts), Block::Table(Table::of_distributions(rows))]
}

fn slow_frames(counts: SlowCounts) -> String {
    let kinds = [
        (counts.hitches, "in hitches"),
        (counts.missed_refreshes, "missed a refresh"),
        (counts.others, "in slow or uneven stretches"),
    ];
    let found = kinds.iter().filter(|(frames, _)| *frames > 0).map(|(frames, kind)| format!("{frames} {kind}"));
    match counts.total() {
        0 => "0".into(),
        total => format!("{total} ({})", found.collect::<Vec<_>>().join(", ")),
    }
}

fn terminal_facts(terminal: &TerminalStats, frames: usize) -> Vec<(String, String)> {
    let unanswered = count(terminal.lost_acks as u64, "frame");
    let summary = format!("{} bytes a frame; {unanswered} without a reply", terminal.bytes / frames as u64);
    [fact("terminal", summary)].into_iter().chain(terminal.caveat.iter().map(|caveat| fact("note", caveat))).collect()
}
