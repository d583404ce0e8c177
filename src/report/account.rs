//! The findings and the verdict, as parts of a document.

use super::document::{Block, Callout, Tone, fact};
use crate::analysis::{
    findings::{Account, Basis, Cause, Finding},
    words::span,
};

const LISTED_FRAMES: usize = 6;

pub fn findings(account: &Account) -> Vec<Block> {
    section("Findings", &account.findings, Tone::Bad)
}

pub fn what_ifs(account: &Account) -> Vec<Block> {
    section("What other policies would do (not findings about your game)", &account.what_ifs, Tone::Neutral)
}

fn section(heading: &str, findings: &[Finding], tone: Tone) -> Vec<Block> {
    let heading = (!findings.is_empty()).then(|| Block::Heading(heading.into()));
    heading.into_iter().chain((1..).zip(findings).map(|(rank, found)| finding(rank, found, tone))).collect()
}

fn finding(rank: usize, finding: &Finding, tone: Tone) -> Block {
    let basis = match (finding.basis, &finding.policy) {
        (Basis::Measured, _) => "measured".into(),
        (Basis::Modelled, Some(policy)) => format!("modelled under {policy}"),
        (Basis::Modelled, None) => "modelled".into(),
    };
    let impact =
        if finding.impact_ms > 0.0 { format!("explains {}, ", span(finding.impact_ms)) } else { String::new() };
    let headline = format!("{rank}. {} ({impact}{basis})", finding.cause);
    let mut facts = vec![fact("evidence", &finding.summary), fact("frames", frames(finding))];
    facts.extend(finding.blame.iter().map(|blame| fact("blame", blame)));
    facts.push(fact("remedy", &finding.advice));
    Block::Callout(Callout { tone, headline, facts })
}

fn frames(finding: &Finding) -> String {
    let place = |frame: usize, time: f64| format!("{frame} ({time:.2}s)");
    let worst = place(finding.worst_frame, finding.worst_time_s);
    if finding.frame_count <= 1 {
        return worst;
    }
    let listed = finding.frames.iter().zip(&finding.times_s).take(LISTED_FRAMES);
    let listed: Vec<String> = listed.map(|(&frame, &time)| place(frame, time)).collect();
    let more = match finding.frame_count - listed.len() as u64 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("{}{more}; the worst is {worst}", listed.join(", "))
}

pub fn names(causes: impl Iterator<Item = Cause>) -> String {
    causes.map(Cause::name).collect::<Vec<_>>().join(", ")
}

/// What was checked, and what could not be, with how to record it.
pub fn coverage(account: &Account) -> Vec<(String, String)> {
    let cleared = names(account.cleared());
    let mut facts = Vec::from_iter((!cleared.is_empty()).then(|| fact("not found", cleared)));
    for (graver, causes) in grouped(account.included.iter().map(|&(cause, graver)| (graver, cause))) {
        facts.push(fact("included", format!("{causes}, in the finding {graver}")));
    }
    for (remedy, causes) in grouped(account.unchecked.iter().map(|unchecked| (unchecked.remedy, unchecked.cause))) {
        facts.push(fact("unchecked", format!("{causes}. {remedy}")));
    }
    facts
}

/// Each key in the order in which it first comes, with the names of its causes.
fn grouped<K: PartialEq>(pairs: impl Iterator<Item = (K, Cause)>) -> impl Iterator<Item = (K, String)> {
    let mut groups: Vec<(K, Vec<Cause>)> = Vec::new();
    for (key, cause) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, causes)) => causes.push(cause),
            None => groups.push((key, vec![cause])),
        }
    }
    groups.into_iter().map(|(key, causes)| (key, names(causes.into_iter())))
}

pub fn verdict(account: &Account) -> Block {
    let tone = match account.cleared().next() {
        _ if !account.findings.is_empty() => Tone::Bad,
        Some(_) => Tone::Good,
        None => Tone::Neutral,
    };
    Block::Callout(Callout { tone, headline: account.verdict(), facts: Vec::new() })
}
