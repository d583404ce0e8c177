//! `tickscope policies`: every preset and stage.

use super::document::{Block, fact};
use crate::{
    analysis::words::number,
    timestep::{PRESETS, Policy, STAGES},
};

fn full_speed(spelling: &str) -> Option<String> {
    let fps = spelling.parse::<Policy>().ok()?.lowest_full_speed_fps()?;
    Some(format!("Full speed down to {} fps.", number(fps)))
}

pub fn document() -> Vec<Block> {
    let presets = PRESETS.iter().flat_map(|preset| {
        let speed = full_speed(preset.name).unwrap_or_default();
        [
            fact(preset.name, format!("{}@{}/{}", preset.stages, preset.rate, preset.presentation.name())),
            fact("", preset.summary),
            fact("", format!("{speed} Checked against {}.", preset.checked_against)),
        ]
    });
    let stages = STAGES.iter().map(|stage| {
        fact(stage.example, format!("{} {}", stage.summary, full_speed(stage.example).unwrap_or_default()).trim_end())
    });
    vec![
        Block::Title("POLICY = (PRESET | STAGE[+STAGE...]) [@TICK_RATE] [/interpolate | /raw | /extrapolate]".into()),
        Block::Paragraph("For example: clamp:5, drop:8@120, mean:4+drop:8/extrapolate, godot, bevy@60".into()),
        Block::Heading("Presets".into()),
        Block::Facts(presets.collect()),
        Block::Heading("Stages".into()),
        Block::Facts(stages.collect()),
        Block::Note(
            "Frame rates are for 60 ticks a second. A stage that names none keeps full speed at any frame rate.".into(),
        ),
    ]
}
