//! Each lane's figures and the comparison of lanes, as parts of a document.

use super::document::{Block, Histogram, Table, fact, figure};
use crate::{
    analysis::{
        LaneSummary,
        comparison::{self, Choice, table_name},
        findings::Finding,
        histograms::Histograms,
        metrics::lane as metric,
        words::{UNMEASURED, count, percent, span},
    },
    lanes::{Origin, Subject},
};

pub fn comparison_table(lanes: &[LaneSummary]) -> [Block; 2] {
    let mut table = Table::new(["policy"]);
    table.rows[0].extend(comparison::headings().map(|heading| format!("{} ", heading.short)));
    for (lane, cells) in lanes.iter().zip(comparison::rows(lanes)) {
        table.push(table_name(&lane.subject), cells.map(|cell| cell.text + if cell.is_best { "*" } else { " " }));
    }
    [Block::Table(table), Block::Note(comparison::LEGEND.into())]
}

/// Which lane to choose, and a sentence on each.
pub fn choice(lanes: &[LaneSummary], findings: &[Finding]) -> Block {
    let verdict = comparison::verdict(lanes, findings);
    let chosen = match verdict.choice {
        Choice::Lane(index) => table_name(&lanes[index].subject),
        Choice::Any => "any".into(),
        Choice::NoneOfThem => "none".into(),
    };
    let sentences = lanes.iter().zip(verdict.sentences).map(|(lane, sentence)| (table_name(&lane.subject), sentence));
    Block::Facts(sentences.chain([fact("choose", format!("{chosen}. {}", verdict.reason))]).collect())
}

/// The sections for lanes that ran side by side. `place` names their segment, where there are several.
pub fn sections(lanes: &[LaneSummary], findings: &[Finding], place: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for lane in lanes {
        blocks.push(Block::Heading(format!("{}{place}", heading(&lane.subject))));
        blocks.extend([facts(lane), distributions(lane)]);
        if lane.is_error_zero_by_construction {
            blocks.push(Block::Note(
                "Without display times, this policy's animation error is zero by construction.".into(),
            ));
        }
        blocks.extend(histograms(lane));
    }
    if lanes.len() > 1 {
        blocks.push(Block::Heading(format!("Comparison{place}")));
        blocks.extend(comparison_table(lanes));
        blocks.push(choice(lanes, findings));
    }
    blocks
}

fn heading(subject: &Subject) -> String {
    let policy = &subject.policy;
    match subject.origin {
        _ if subject.is_observed() => "Your game, measured".into(),
        Origin::Assumed => format!("What if it ran {policy} (assumed)"),
        _ if subject.is_what_if() => format!("What if it ran {policy}"),
        Origin::Declared => format!("Policy {policy} (declared), modelled"),
        Origin::Given | Origin::Fitted => format!("Policy {policy} (given), modelled"),
    }
}

fn facts(lane: &LaneSummary) -> Block {
    let kinds: Vec<String> = lane.trigger_kinds.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    let triggers = match lane.triggers {
        _ if !lane.has_policy() => UNMEASURED.into(),
        0 => "0".into(),
        triggers => format!("{triggers} ({})", kinds.join(", ")),
    };
    let longest = span(lane.longest_frame_ms);
    let mut facts = vec![
        fact(metric::FRAMES.name, format!("{} at {} fps, the longest {longest}", lane.frames, figure(lane.fps))),
        fact(metric::TICKS.name, format!("{}, at most {} in a frame", lane.ticks, lane.largest_burst)),
        fact(metric::SPEED.name, lane.speed.map_or(UNMEASURED.into(), percent)),
        fact(metric::TRIGGERS.name, triggers),
        fact(metric::DROPPED.name, format!("{:.3} ms", lane.dropped_ms)),
    ];
    facts.extend((lane.segments > 1).then(|| fact("pooled", count(lane.segments as u64, "segment"))));
    Block::Facts(facts)
}

fn distributions(lane: &LaneSummary) -> Block {
    let rows = [
        ("", &metric::LEFTOVER),
        ("", &metric::ANIMATION_ERROR),
        ("", &metric::PRESENTATION_DELAY),
        ("= ", &metric::STATE_AGE),
        ("+ ", &metric::TICK_WORK),
        ("+ ", &metric::OUTPUT_DELAY),
    ];
    Block::Table(Table::of_distributions(
        rows.map(|(sign, metric)| (format!("{sign}{}", metric.name), metric.brief(lane))),
    ))
}

fn histograms(lane: &LaneSummary) -> Option<Block> {
    let bins = Histograms::new(&lane.subject.policy, lane.tally.as_deref()?);
    let mut histograms = vec![
        Histogram { title: "ticks per frame", bins: bins.ticks },
        Histogram { title: "leftover time, ms", bins: bins.leftover.labelled() },
        Histogram { title: "policy triggers, by ms lost or deferred", bins: bins.lost.labelled() },
        Histogram { title: "presentation delay, ms", bins: bins.delay.labelled() },
    ];
    for Histogram { bins, .. } in &mut histograms {
        bins.truncate(bins.iter().rposition(|(_, count)| *count > 0).map_or(0, |last| last + 1));
        bins.drain(..bins.iter().position(|(_, count)| *count > 0).unwrap_or(0));
    }
    Some(Block::Histograms(histograms))
}
