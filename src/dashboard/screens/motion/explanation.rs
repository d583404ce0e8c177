//! A line of plain words on what the motion screen shows, and on what in it is not the user's own game.

use ratatui::text::{Line, Span};

use crate::{
    analysis::findings::Finding,
    dashboard::{model::Model, replay::Replay, theme::Theme},
    lanes::Origin,
    timestep::Presentation,
    trace::{Column, Trace},
};

/// Below this share of frames without a tick, a count in ten frames would say nothing.
const FEW_IDLE_FRAMES: f64 = 0.05;

fn trace(model: &Model) -> Option<&Trace> {
    model.replay().map(|replay| &**replay.playback.trace())
}

/// Wordings from the longest to one that fits the smallest screen.
pub fn wordings(model: &Model) -> Vec<String> {
    let subject = &model.focused().subject;
    let name = subject.name();
    match trace(model) {
        Some(trace) if subject.is_observed() => {
            of_game(trace, model.replay().and_then(Replay::findings).unwrap_or(&[]))
        }
        _ if subject.origin == Origin::Assumed => vec![
            format!(
                "Only the frame times are the game's. Its policy is assumed to be {name}, and the box is a stand-in."
            ),
            format!("Only frame times are measured: {name} is assumed, and the box is a stand-in."),
            "The policy is assumed, and the box is a stand-in.".into(),
        ],
        _ if subject.is_what_if() => vec![
            format!("A what-if: how {name} would move a stand-in box on your game's frames."),
            "A what-if, with a stand-in box.".into(),
        ],
        _ => of_policy(model),
    }
}

fn of_game(trace: &Trace, findings: &[Finding]) -> Vec<String> {
    let is_love = trace.engine().is_some_and(|engine| engine.starts_with("love") || engine.starts_with("löve"));
    let (watch, drawn) = if is_love { ("tickscope.watch", "tickscope.drawn") } else { ("x, y", "drawn_x, drawn_y") };
    match (trace.frames.has(Column::X), trace.frames.has(Column::DrawnX)) {
        (true, true) if !findings.is_empty() => {
            let causes = findings.iter().map(|finding| finding.cause.name()).collect::<Vec<_>>().join(", ");
            vec![
                format!("Your game's object, raw and as drawn. Found: {causes}. Press i for the evidence and the fix."),
                format!("Your game, raw and as drawn. Found: {causes}; press i for more."),
                format!("Found: {}; press i for all findings.", findings[0].cause.name()),
            ]
        }
        (true, true) => vec![
            "Your game: raw is where its ticks left the object, and drawn is where the player saw it.".into(),
            "Your game: raw is where its ticks left the object, drawn is where it was seen.".into(),
            "Your game's object: raw after its ticks, and as drawn.".into(),
        ],
        (true, false) => vec![
            format!("Your game's raw motion. To see where it was drawn, record {drawn}."),
            format!("Raw only: add {drawn} to the recording."),
        ],
        (false, true) => vec![
            format!("Your game's object as drawn. To see its raw motion too, record {watch}."),
            format!("Drawn only: add {watch} to the recording."),
        ],
        (false, false) => vec![
            format!(
                "No positions were recorded, so the box is a stand-in. To see your own, record {watch} and {drawn}."
            ),
            format!("No positions, so a stand-in box: record {watch} and {drawn}."),
            format!("A stand-in box: record {watch} and {drawn}."),
        ],
    }
}

fn of_policy(model: &Model) -> Vec<String> {
    let policy = &model.focused().subject.policy;
    if !policy.rule().count().is_fixed() {
        return vec!["The step follows the frame, so raw and drawn are the same.".into()];
    }
    let idle = model.measures.rates.map_or(0.0, |rates| rates.idle);
    let raw = if idle < FEW_IDLE_FRAMES {
        "Raw jumps once a tick".to_owned()
    } else {
        format!("Raw stands still in {:.0} of 10 frames, then jumps", (10.0 * idle).clamp(1.0, 9.0))
    };
    let (full, brief) = match policy.presentation() {
        Presentation::Interpolate => {
            ("interpolated moves a little in every frame, one tick behind", "interpolated moves smoothly")
        }
        Presentation::Extrapolate => {
            ("extrapolated guesses ahead, and is wrong at a bounce", "extrapolated guesses ahead")
        }
        Presentation::Raw => ("this policy draws just that (press v to change it)", "it is drawn as it is"),
    };
    vec![format!("{raw}; {full}."), format!("{raw}; {brief}."), format!("Raw jumps once a tick; {brief}.")]
}

/// The names of the two series take their colours.
pub fn coloured(sentence: &str, theme: Theme) -> Line<'_> {
    let span = |word| match str::trim_end_matches(word, [' ', ',', '.', ';']) {
        "Raw" | "raw" => Span::styled(word, theme.raw().bold()),
        "interpolated" | "extrapolated" | "drawn" | "Drawn" => Span::styled(word, theme.drawn().bold()),
        _ => Span::raw(word),
    };
    sentence.split_inclusive(' ').map(span).collect()
}
