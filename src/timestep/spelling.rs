//! Policies as text: `(PRESET | STAGE[+STAGE...]) [@TICK_RATE] [/PRESENTATION]`.

use std::{fmt, str::FromStr};

use super::{Count, Filter, Overload, PRESETS, ParseError, Policy, Presentation, Rate, Rule, parse_duration};

enum Stage {
    Filter(Filter),
    Count(Count),
    Overload(Overload),
    SyncStart,
    SkipIdle,
}

impl Stage {
    /// Reads one stage. The rule that it joins checks its range.
    fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = text.split(':').map(str::trim).collect();
        let number = |text: &str| text.parse().ok();
        let time = |text| parse_duration(text).ok();
        Some(match parts[..] {
            ["max-dt", limit] => Self::Filter(Filter::MaxDt(time(limit)?)),
            ["outlier", limit] => Self::Filter(Filter::Outlier(number(limit)?)),
            ["snap", rate] => Self::Filter(Filter::Snap(rate.parse().ok()?)),
            ["mean", frames] => Self::Filter(Filter::Mean { frames: number(frames)?, guard: None }),
            ["mean", frames, guard] => {
                Self::Filter(Filter::Mean { frames: number(frames)?, guard: Some(time(guard)?) })
            }
            ["smooth"] => Self::Filter(Filter::Smooth),
            ["nearest"] => Self::Count(Count::Nearest),
            ["eager"] => Self::Count(Count::Eager),
            ["hysteresis", slack] => Self::Count(Count::Hysteresis(slack.parse().ok()?)),
            ["variable"] => Self::Count(Count::Variable),
            ["semi-fixed"] => Self::Count(Count::SemiFixed),
            ["unbounded"] => Self::Overload(Overload::Unbounded),
            ["clamp", limit] => match number(limit) {
                Some(steps) => Self::Overload(Overload::Clamp(steps)),
                None => Self::Overload(Overload::ClampTime(time(limit)?)),
            },
            ["drop", limit] => Self::Overload(Overload::Drop(number(limit)?)),
            ["carry", limit] => Self::Overload(Overload::Carry(number(limit)?)),
            ["reset", limit] => Self::Overload(Overload::Reset(number(limit)?)),
            ["resync", limit] => Self::Overload(Overload::Resync(time(limit)?)),
            ["budget", limit] => Self::Overload(Overload::Budget(time(limit)?)),
            ["sync-start"] => Self::SyncStart,
            ["skip-idle"] => Self::SkipIdle,
            _ => return None,
        })
    }
}

impl FromStr for Rule {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut rule = Self::default();
        let mut counts = Vec::new();
        let mut overloads = Vec::new();
        for stage in text.split('+') {
            match Stage::parse(stage).ok_or_else(|| ParseError::invalid_stage(stage))? {
                Stage::Filter(filter) => rule.filters.push(filter),
                Stage::Count(count) => counts.push(count),
                Stage::Overload(overload) => overloads.push(overload),
                Stage::SyncStart => rule.sync_start = true,
                Stage::SkipIdle => rule.skip_idle = true,
            }
        }
        if counts.len() > 1 {
            return Err(ParseError::Conflict(
                "a policy takes one of nearest, eager, hysteresis, variable and semi-fixed",
            ));
        }
        if overloads.len() > 1 {
            return Err(ParseError::Conflict("a policy takes one overload stage; to compare two, write two policies"));
        }
        rule.count = counts.pop().unwrap_or_default();
        rule.overload = overloads.pop().unwrap_or_default();
        rule.validated()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stages: Vec<String> = self.filters.iter().map(Filter::to_string).collect();
        if self.count != Count::Floor {
            stages.push(self.count.to_string());
        }
        if self.overload != Overload::Unbounded || stages.is_empty() {
            stages.push(self.overload.to_string());
        }
        if self.sync_start {
            stages.push("sync-start".into());
        }
        if self.skip_idle {
            stages.push("skip-idle".into());
        }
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
        let rule = stages.parse()?;
        let rate = rate.map(str::parse).transpose()?.or(tick_rate).unwrap_or(own_rate);
        let presentation = presentation.map(named).transpose()?.unwrap_or(own_presentation);
        Ok(Self { rule, rate, presentation, preset }.with_rate(rate))
    }

    /// The spelling without the rate and presentation that it would have anyway.
    #[must_use]
    pub fn short_name(&self) -> String {
        let usual = self.preset.map(|preset| (preset.rate, preset.presentation));
        let (rate, presentation) = usual.unwrap_or((Rate::DEFAULT, Presentation::Interpolate));
        self.spell(
            Some(self.rate).filter(|&own| own != rate),
            Some(self.presentation).filter(|&own| own != presentation),
        )
    }

    fn spell(&self, rate: Option<Rate>, presentation: Option<Presentation>) -> String {
        let mut text = self.preset.map_or_else(|| self.rule.to_string(), |preset| preset.name.to_owned());
        if let Some(rate) = rate
            && self.rule.count != Count::Variable
        {
            text = format!("{text}@{rate}");
        }
        if let Some(presentation) = presentation
            && self.rule.count.is_fixed()
        {
            text = format!("{text}/{}", presentation.name());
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
        f.pad(&self.spell(Some(self.rate), Some(self.presentation)))
    }
}
