//! What `tune` found.

use super::{
    analysis::{comparison_table, source_facts},
    document::{Block, fact},
};
use crate::{analysis::tune::Tuning, trace::Trace};

pub fn document(trace: &Trace, tuning: &Tuning) -> Vec<Block> {
    let verdict = if tuning.keep_current { "keep" } else { "recommended" };
    let mut facts = vec![fact(verdict, tuning.recommended.subject.policy.to_string())];
    if !tuning.keep_current {
        facts.push(fact("current", tuning.current.subject.policy.to_string()));
    }
    facts.push(fact("why", &tuning.reason));
    facts.extend(tuning.notes.iter().map(|note| fact("note", note)));
    facts.push(fact("next", "add --emit lua for a LÖVE loop that runs it"));

    let mut lanes = tuning.candidates.clone();
    if lanes.iter().all(|lane| lane.subject.policy != tuning.current.subject.policy) {
        lanes.push(tuning.current.clone());
    }
    let mut blocks = vec![
        Block::Title(format!("tickscope tune: {}", trace.source.name)),
        Block::Facts(facts),
        Block::Heading(format!("The trade-off, from {} candidates", tuning.searched)),
    ];
    blocks.extend(comparison_table(&lanes));
    let passed_over = "Extrapolation is chosen only when --max-delay needs it, since it overshoots at collisions; \
                       carry never is, since its debt has no limit.";
    blocks.push(Block::Note(passed_over.into()));
    blocks.extend([Block::Heading("Source".into()), Block::Facts(source_facts(&trace.source, trace.basis))]);
    blocks
}
