//! Policies as text: `(PRESET | STAGE[+STAGE...]) [@TICK_RATE] [/PRESENTATION]`.

use std::{fmt, str::FromStr};

use super::{Count, Filter, MILLISECOND, Nanos, Overload, PRESETS, Policy, Presentation, Rate, Rule, SECOND};

const MAX_FILTERS: usize = 8;
const MAX_STEPS: u32 = 1_000_000;
const MAX_MEAN: u32 = 1000;
const MAX_DURATION: Nanos = 365 * 24 * 3600 * SECOND;

/// Why a policy, rate or duration could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum ParseError {
    #[error("{0:?} is not a rate; expected 1 to 10000 Hz with at most three decimals, such as 60 or 59.94")]
    Rate(String),
    #[error("{0:?} is not a duration; expected a number with a unit, up to a year, such as 250ms or 10s")]
    Duration(String),
    #[error("unknown policy or stage {name:?}; did you mean `{nearest}`? `tickscope policies` lists them all")]
    Unknown { name: String, nearest: &'static str },
    #[error("{stage:?} is not a valid stage; expected something like `{example}`")]
    Argument { stage: String, example: &'static str },
    #[error("unknown presentation {0:?}; expected interpolate, raw or extrapolate")]
    Presentation(String),
    #[error("the preset `{name}` cannot be combined with stages; start from its own, `{stages}`")]
    PresetInChain { name: &'static str, stages: &'static str },
    #[error("{0}")]
    Conflict(&'static str),
}

/// A stage as the user meets it.
#[derive(Debug)]
pub struct StageInfo {
    /// A valid spelling.
    pub example: &'static str,
    /// The rule in a sentence.
    pub summary: &'static str,
}

impl StageInfo {
    pub(crate) fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }
}

const fn stage(example: &'static str, summary: &'static str) -> StageInfo {
    StageInfo { example, summary }
}

/// Every stage.
pub static STAGES: [StageInfo; 19] = [
    stage("clamp:5", "Limits the accumulator to 5 steps (or a time), losing its phase. The default."),
    stage("drop:8", "Runs at most 8 ticks, discards the other whole steps and keeps the phase."),
    stage("carry:4", "Runs at most 4 ticks and keeps the debt."),
    stage("unbounded", "Runs every tick that is due."),
    stage("reset:8", "Empties the accumulator when it holds more than 8 steps."),
    stage("resync:80ms", "Runs one tick and empties the accumulator when it holds more than 80 ms."),
    stage("budget:8ms", "Stops ticking once tick work passes 8 ms and discards the other whole steps."),
    stage("max-dt:250ms", "Limits the delta to 250 ms."),
    stage("outlier:8", "Counts a delta over 8 steps as one step."),
    stage("snap:60", "Snaps a delta within 0.2 ms of 1 to 8 refreshes at 60 Hz to that multiple."),
    stage("mean:4", "Averages the last 4 deltas; mean:4:200ms also ignores any over 200 ms."),
    stage("smooth", "Estimates the refresh rate and emits whole refreshes, as Godot does."),
    stage("nearest", "Rounds the tick count to the nearest step."),
    stage("eager", "Runs a tick early once half a step is banked."),
    stage("hysteresis:0.5", "Keeps the usual tick count while within half a step, as Godot's jitter fix does."),
    stage("variable", "Runs one tick as long as the frame."),
    stage("semi-fixed", "Splits the frame into equal ticks no longer than the step."),
    stage("sync-start", "Makes the first frame fire the reset or resync stage."),
    stage("skip-idle", "Draws only frames that tick."),
];

/// Reads a duration such as `250ms`, `0.3ms` or `1m30s`.
///
/// # Errors
/// If it has no unit, is negative, or is longer than a year.
pub fn parse_duration(text: &str) -> Result<Nanos, ParseError> {
    humantime::parse_duration(text)
        .ok()
        .and_then(|duration| Nanos::try_from(duration.as_nanos()).ok())
        .filter(|&nanos| nanos <= MAX_DURATION)
        .ok_or_else(|| ParseError::Duration(text.to_owned()))
}

/// Spells a duration in the largest unit that keeps it exact.
#[must_use]
pub fn spell_duration(nanos: Nanos) -> String {
    let units = [(SECOND, "s"), (MILLISECOND, "ms"), (1000, "us")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanos % size == 0).unwrap_or((1, "ns"));
    format!("{}{unit}", nanos / size)
}

enum Stage {
    Filter(Filter),
    Count(Count),
    Overload(Overload),
    SyncStart,
    SkipIdle,
}

impl Stage {
    fn from_parts(parts: &[&str]) -> Option<Self> {
        let up_to = |most, text: &str| text.parse().ok().filter(|count| (1..=most).contains(count));
        let steps = |text| up_to(MAX_STEPS, text);
        let time = |text| parse_duration(text).ok().filter(|&nanos| nanos > 0);
        Some(match *parts {
            ["max-dt", limit] => Self::Filter(Filter::MaxDt(time(limit)?)),
            ["outlier", limit] => Self::Filter(Filter::Outlier(steps(limit)?)),
            ["snap", rate] => Self::Filter(Filter::Snap(rate.parse().ok()?)),
            ["mean", frames] => Self::Filter(Filter::Mean { frames: up_to(MAX_MEAN, frames)?, guard: None }),
            ["mean", frames, guard] => {
                Self::Filter(Filter::Mean { frames: up_to(MAX_MEAN, frames)?, guard: Some(time(guard)?) })
            }
            ["smooth"] => Self::Filter(Filter::Smooth),
            ["nearest"] => Self::Count(Count::Nearest),
            ["eager"] => Self::Count(Count::Eager),
            ["hysteresis", slack] => {
                Self::Count(Count::Hysteresis(slack.parse().ok().filter(|slack| (0.0..=2.0).contains(slack))?))
            }
            ["variable"] => Self::Count(Count::Variable),
            ["semi-fixed"] => Self::Count(Count::SemiFixed),
            ["unbounded"] => Self::Overload(Overload::Unbounded),
            ["clamp", limit] => {
                Self::Overload(steps(limit).map(Overload::Clamp).or_else(|| time(limit).map(Overload::ClampTime))?)
            }
            ["drop", limit] => Self::Overload(Overload::Drop(steps(limit)?)),
            ["carry", limit] => Self::Overload(Overload::Carry(steps(limit)?)),
            ["reset", limit] => Self::Overload(Overload::Reset(steps(limit)?)),
            ["resync", limit] => Self::Overload(Overload::Resync(time(limit)?)),
            ["budget", limit] => Self::Overload(Overload::Budget(time(limit)?)),
            ["sync-start"] => Self::SyncStart,
            ["skip-idle"] => Self::SkipIdle,
            _ => return None,
        })
    }

    fn parse(text: &str) -> Result<Self, ParseError> {
        let parts: Vec<&str> = text.split(':').map(str::trim).collect();
        Self::from_parts(&parts).ok_or_else(|| {
            let name = parts[0];
            if let Some(known) = STAGES.iter().find(|stage| stage.name() == name) {
                return ParseError::Argument { stage: text.to_owned(), example: known.example };
            }
            if let Some(preset) = PRESETS.iter().find(|preset| preset.name == name) {
                return ParseError::PresetInChain { name: preset.name, stages: preset.stages };
            }
            let stages = STAGES.iter().map(|stage| (stage.name(), stage.example));
            let nearest = stages
                .chain(PRESETS.iter().map(|preset| (preset.name, preset.name)))
                .max_by_key(|(known, _)| (strsim::jaro_winkler(known, name) * 1e6) as u32)
                .map_or("clamp:5", |(_, example)| example);
            ParseError::Unknown { name: name.to_owned(), nearest }
        })
    }
}

impl FromStr for Rule {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut rule = Self::default();
        let (mut counts, mut overloads) = (0, 0);
        for stage in text.split('+') {
            match Stage::parse(stage)? {
                Stage::Filter(filter) => rule.filters.push(filter),
                Stage::Count(count) => (rule.count, counts) = (count, counts + 1),
                Stage::Overload(overload) => (rule.overload, overloads) = (overload, overloads + 1),
                Stage::SyncStart => rule.sync_start = true,
                Stage::SkipIdle => rule.skip_idle = true,
            }
        }
        let conflicts = [
            (rule.filters.len() > MAX_FILTERS, "a policy takes at most 8 filters"),
            (counts > 1, "a policy takes one of nearest, eager, hysteresis, variable and semi-fixed"),
            (overloads > 1, "a policy takes one overload stage; to compare two, give --policy twice"),
            (
                !rule.count.is_fixed() && rule.overload != Overload::Unbounded,
                "variable and semi-fixed have no accumulator to limit; use max-dt, as in max-dt:100ms+variable",
            ),
            (
                rule.sync_start && !matches!(rule.overload, Overload::Reset(_) | Overload::Resync(_)),
                "sync-start needs a reset or resync stage",
            ),
        ];
        match conflicts.into_iter().find(|&(found, _)| found) {
            Some((_, message)) => Err(ParseError::Conflict(message)),
            None => Ok(rule),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filters = self.filters.iter().map(|filter| match *filter {
            Filter::MaxDt(limit) => format!("max-dt:{}", spell_duration(limit)),
            Filter::Outlier(steps) => format!("outlier:{steps}"),
            Filter::Snap(rate) => format!("snap:{rate}"),
            Filter::Mean { frames, guard: None } => format!("mean:{frames}"),
            Filter::Mean { frames, guard: Some(guard) } => format!("mean:{frames}:{}", spell_duration(guard)),
            Filter::Smooth => "smooth".into(),
        });
        let count = match self.count {
            Count::Floor => None,
            Count::Nearest => Some("nearest".into()),
            Count::Eager => Some("eager".into()),
            Count::Hysteresis(slack) => Some(format!("hysteresis:{slack}")),
            Count::Variable => Some("variable".into()),
            Count::SemiFixed => Some("semi-fixed".into()),
        };
        let overload = match self.overload {
            Overload::Unbounded => (self.filters.is_empty() && count.is_none()).then(|| "unbounded".into()),
            Overload::Clamp(steps) => Some(format!("clamp:{steps}")),
            Overload::ClampTime(limit) => Some(format!("clamp:{}", spell_duration(limit))),
            Overload::Drop(steps) => Some(format!("drop:{steps}")),
            Overload::Carry(steps) => Some(format!("carry:{steps}")),
            Overload::Reset(steps) => Some(format!("reset:{steps}")),
            Overload::Resync(limit) => Some(format!("resync:{}", spell_duration(limit))),
            Overload::Budget(limit) => Some(format!("budget:{}", spell_duration(limit))),
        };
        let flags = [self.sync_start.then(|| "sync-start".into()), self.skip_idle.then(|| "skip-idle".into())];
        let stages: Vec<String> = filters.chain(count).chain(overload).chain(flags.into_iter().flatten()).collect();
        f.write_str(&stages.join("+"))
    }
}

impl Policy {
    /// Reads a policy. Its rate is its `@RATE`, else `tick_rate`, else the preset's own, else 60 Hz.
    ///
    /// # Errors
    /// If a part is unknown or out of range, or two stages cannot work together.
    pub fn parse(text: &str, tick_rate: Option<Rate>) -> Result<Self, ParseError> {
        let text = text.trim().to_ascii_lowercase();
        let (text, presentation) = split_suffix(&text, '/');
        let (text, rate) = split_suffix(text, '@');
        let preset = PRESETS.iter().find(|preset| preset.name == text);
        let named = |name: &str| {
            let known = Presentation::ALL.into_iter().find(|presentation| presentation.name() == name);
            known.ok_or_else(|| ParseError::Presentation(name.to_owned()))
        };
        let (stages, own_rate, own_presentation) = match preset {
            Some(preset) => (preset.stages, preset.rate, preset.presentation),
            None => (text, Rate::DEFAULT, Presentation::Interpolate),
        };
        Ok(Self {
            rule: stages.parse()?,
            rate: rate.map(str::parse).transpose()?.or(tick_rate).unwrap_or(own_rate),
            presentation: presentation.map(named).transpose()?.unwrap_or(own_presentation),
            preset,
        })
    }

    /// The spelling without the rate and presentation that it would have anyway.
    #[must_use]
    pub fn short_name(&self) -> String {
        let usual = self.preset.map(|preset| (preset.rate, preset.presentation));
        let (rate, presentation) = usual.unwrap_or((Rate::DEFAULT, Presentation::Interpolate));
        self.spell(self.rate != rate, self.presentation != presentation)
    }

    fn spell(&self, with_rate: bool, with_presentation: bool) -> String {
        let mut text = self.preset.map_or_else(|| self.rule.to_string(), |preset| preset.name.to_owned());
        if with_rate && self.rule.count != Count::Variable {
            text = format!("{text}@{}", self.rate);
        }
        if with_presentation && self.rule.count.is_fixed() {
            text = format!("{text}/{}", self.presentation.name());
        }
        text
    }
}

fn split_suffix(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(body, suffix)| (body, Some(suffix)))
}

impl FromStr for Policy {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, None)
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spell(true, true))
    }
}
