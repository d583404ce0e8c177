//! The report: findings first, then the frames, then each lane.

use super::document::{Block, Histogram, Table, fact, figure};
use crate::{
    analysis::{
        Analysis, FrameStats, LaneSummary, TerminalStats, comparison,
        findings::{Finding, NONE},
        words::{UNMEASURED, count, percent, span},
    },
    trace::{Basis, Source},
};

const LISTED: usize = 8;

/// `charts` go between the findings and the figures.
pub fn document(analysis: &Analysis, charts: Vec<Block>) -> Vec<Block> {
    let mut blocks = vec![Block::Title(format!("tickscope report: {}", analysis.source.name))];
    blocks.extend(findings(&analysis.findings));
    blocks.extend(charts);
    blocks.extend(frames(analysis));
    let is_segmented = analysis.segments().count() > 1;
    for lanes in analysis.segments() {
        let segment = if is_segmented { format!(", segment {}", lanes[0].segment) } else { String::new() };
        if lanes.len() > 1 {
            blocks.push(Block::Heading(format!("Comparison{segment}")));
            blocks.extend(comparison_table(lanes));
        }
        for summary in lanes {
            blocks.push(Block::Heading(format!("Policy {}{segment}", summary.subject.policy)));
            blocks.extend(lane(summary));
        }
    }
    blocks
}

fn findings(findings: &[Finding]) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("Findings".into())];
    if findings.is_empty() {
        blocks.push(Block::Paragraph(format!("None: {NONE}.")));
    }
    for (rank, finding) in (1..).zip(findings) {
        let under = finding.policy.as_ref().map_or(String::new(), |policy| format!(" under {policy}"));
        let listed: Vec<String> = finding.frames.iter().take(LISTED).map(ToString::to_string).collect();
        let more = match finding.frame_count - listed.len() as u64 {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let explains = format!("{} of motion error or lost time{under}", span(finding.impact_ms));
        blocks.push(Block::Facts(vec![
            (format!("{rank}. {}", finding.cause.name()), explains),
            fact("evidence", &finding.summary),
            fact("frames", format!("{}{more}; worst {}", listed.join(", "), finding.worst_frame)),
            fact("remedy", &finding.advice),
        ]));
    }
    blocks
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
        fact("stutters", format!("{} ({})", stats.stutters, FrameStats::STUTTER_DEFINITION)),
    ]);
    let mut rows = vec![("frame interval", stats.interval_ms)];
    if let Some(terminal) = &analysis.terminal {
        facts.extend(terminal_facts(terminal, stats.count));
        rows.push(("acknowledgement", terminal.ack_ms));
    }
    vec![Block::Heading("Frames".into()), Block::Facts(facts), Block::Table(Table::of_distributions(rows))]
}

fn terminal_facts(terminal: &TerminalStats, frames: usize) -> Vec<(String, String)> {
    let unanswered = count(terminal.lost_acks as u64, "frame");
    let summary = format!("{} bytes a frame; {unanswered} without a reply", terminal.bytes / frames as u64);
    [fact("terminal", summary)].into_iter().chain(terminal.caveat.iter().map(|caveat| fact("note", caveat))).collect()
}

pub fn comparison_table(lanes: &[LaneSummary]) -> [Block; 2] {
    let mut table = Table::new(["policy"]);
    table.rows[0].extend(comparison::HEADINGS.map(|heading| format!("{heading} ")));
    for (lane, cells) in lanes.iter().zip(comparison::rows(lanes)) {
        table
            .push(lane.subject.policy.short_name(), cells.map(|cell| cell.text + if cell.is_best { "*" } else { " " }));
    }
    [Block::Table(table), Block::Note(comparison::LEGEND.into())]
}

fn lane(lane: &LaneSummary) -> [Block; 3] {
    let kinds: Vec<String> = lane.trigger_kinds.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    let triggers = if kinds.is_empty() { "0".into() } else { format!("{} ({})", lane.triggers, kinds.join(", ")) };
    let longest = span(lane.longest_frame_ms);
    let facts = vec![
        fact("frames taken", format!("{} at {} fps, the longest {longest}", lane.frames, figure(lane.fps))),
        fact("ticks", format!("{}, at most {} in a frame", lane.ticks, lane.largest_burst)),
        fact("speed", lane.speed.map_or(UNMEASURED.into(), percent)),
        fact("triggers", triggers),
        fact("dropped", format!("{:.3} ms", lane.dropped_ms)),
    ];
    let table = Table::of_distributions([
        ("leftover time", lane.leftover_ms),
        ("animation error", lane.animation_error_ms),
        ("presentation delay", lane.presentation_delay_ms),
        ("= state age", lane.state_age_ms),
        ("+ tick work", lane.tick_work_ms),
        ("+ output delay", lane.output_delay_ms),
    ]);
    let bins = &lane.histograms;
    let mut histograms = vec![
        Histogram { title: "ticks per frame", bins: bins.ticks.clone() },
        Histogram { title: "leftover time, ms", bins: bins.leftover.labelled() },
        Histogram { title: "policy triggers, by ms lost or deferred", bins: bins.lost.labelled() },
        Histogram { title: "presentation delay, ms", bins: bins.delay.labelled() },
    ];
    for Histogram { bins, .. } in &mut histograms {
        bins.truncate(bins.iter().rposition(|(_, count)| *count > 0).map_or(0, |last| last + 1));
        bins.drain(..bins.iter().position(|(_, count)| *count > 0).unwrap_or(0));
    }
    [Block::Facts(facts), Block::Table(table), Block::Histograms(histograms)]
}
