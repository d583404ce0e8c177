//! What `tune` found.

use super::{
    analysis::source_facts,
    document::{Block, fact},
    lanes::comparison_table,
};
use crate::{analysis::tune::Tuning, trace::Trace};

pub fn document(trace: &Trace, tuning: &Tuning) -> Vec<Block> {
    let verdict = if tuning.keep_current { "keep" } else { "recommended" };
    let mut facts = vec![fact(verdict, tuning.recommended.subject.policy.to_string())];
    if let Some(current) = tuning.current.as_ref().filter(|_| !tuning.keep_current) {
        facts.push(fact("current", current.subject.spelling().unwrap_or_else(|| "a loop that no policy fits".into())));
    }
    let engine = format!("in {}", tuning.engine.unwrap_or_default());
    for (line, setting) in tuning.settings.iter().enumerate() {
        facts.push(fact(if line == 0 { &engine } else { "" }, setting.to_string()));
    }
    facts.push(fact("why", &tuning.reason));
    facts.extend(tuning.notes.iter().map(|note| fact("note", note)));
    facts.extend(next_step(tuning).map(|step| fact("next", step)));

    let mut lanes = tuning.candidates.clone();
    // An observed game stands in for the forecast of its own policy.
    if let Some(game) = tuning.current.as_ref().filter(|current| current.subject.is_observed()) {
        lanes.retain(|lane| Some(lane.subject.policy.to_string()) != game.subject.spelling());
        lanes.insert(0, game.clone());
    }
    let mut blocks = vec![
        Block::Title(format!("tickscope tune: {}", trace.source.name)),
        Block::Facts(facts),
        Block::Heading(format!("The trade-off: what the best of {} candidates would do", tuning.searched)),
    ];
    blocks.extend(comparison_table(&lanes));
    let passed_over = "Extrapolation is chosen only when --max-delay needs it, since it overshoots at collisions.";
    blocks.push(Block::Note(passed_over.into()));
    blocks.extend([Block::Heading("Source".into()), Block::Facts(source_facts(&trace.source, trace.basis))]);
    blocks
}

fn next_step(tuning: &Tuning) -> Option<&'static str> {
    match tuning.engine {
        _ if tuning.keep_current => None,
        Some(engine) if engine == crate::engines::love::ENGINE.name => Some("add --emit lua for a loop that runs it"),
        None if tuning.current.is_none() => {
            Some("name the game's engine or policy, as in --policy unity, for advice in its own terms")
        }
        _ => None,
    }
}
