//! Why a policy is refused, and what to write instead.

use std::fmt;

use super::{PRESETS, STAGES};

/// Why a policy, rate or duration is not valid.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum ParseError {
    Rate(String),
    Duration(String),
    Unknown { name: String, nearest: &'static str },
    Argument { stage: String, example: &'static str },
    Presentation(String),
    PresetInChain { name: &'static str, stages: &'static str },
    Conflict(&'static str),
}

impl ParseError {
    /// Works out what is wrong with a stage that could not be read or is out of range.
    pub(super) fn invalid_stage(text: &str) -> Self {
        let name = text.split(':').next().unwrap_or(text).trim();
        if let Some(known) = STAGES.iter().find(|stage| stage.name() == name) {
            return Self::Argument { stage: text.to_owned(), example: known.example };
        }
        if let Some(preset) = PRESETS.iter().find(|preset| preset.name == name) {
            return Self::PresetInChain { name: preset.name, stages: preset.stages };
        }
        let stages = STAGES.iter().map(|stage| (stage.name(), stage.example));
        let presets = PRESETS.iter().map(|preset| (preset.name, preset.name));
        let nearest = stages
            .chain(presets)
            .min_by(|(a, _), (b, _)| similarity(b, name).total_cmp(&similarity(a, name)))
            .map_or(STAGES[0].example, |(_, example)| example);
        Self::Unknown { name: name.to_owned(), nearest }
    }
}

/// The share of both words' letters that are in their longest common subsequence.
fn similarity(known: &str, typed: &str) -> f64 {
    let mut longest = vec![0; known.len() + 1];
    for typed_letter in typed.bytes() {
        let mut diagonal = 0;
        for (i, known_letter) in known.bytes().enumerate() {
            let above = longest[i + 1];
            longest[i + 1] = if known_letter == typed_letter { diagonal + 1 } else { above.max(longest[i]) };
            diagonal = above;
        }
    }
    f64::from(2 * longest[known.len()]) / (known.len() + typed.len()) as f64
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rate(text) => write!(
                f,
                "{text:?} is not a rate; expected 1 to 10000 Hz with at most three decimals, such as 60 or 59.94"
            ),
            Self::Duration(text) => write!(
                f,
                "{text:?} is not a duration; expected a number with a unit, up to a year, such as 250ms or 10s"
            ),
            Self::Unknown { name, nearest } => write!(f, "unknown policy or stage {name:?}; did you mean `{nearest}`?"),
            Self::Argument { stage, example } => {
                write!(f, "{stage:?} is not a valid stage; expected something like `{example}`")
            }
            Self::Presentation(text) => {
                write!(f, "unknown presentation {text:?}; expected interpolate, raw or extrapolate")
            }
            Self::PresetInChain { name, stages } => {
                write!(f, "the preset `{name}` cannot be combined with stages; start from its own, `{stages}`")
            }
            Self::Conflict(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for ParseError {}
