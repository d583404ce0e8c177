//! `--fail-if`: a comparison on any metric, or on a cause. A gate that cannot be judged is an error, never a pass.

use std::{cmp::Ordering, fmt, str::FromStr};

use super::{
    findings::Cause,
    fit::LoopReport,
    frame_stats::FrameStats,
    lane_summary::LaneSummary,
    metrics::{self, Metric, Reading, Statistic, Unit},
    millis,
    summary::Analysis,
    terminal_stats::TerminalStats,
};
use crate::{
    lanes::Origin,
    timestep::{TriggerKind, parse_duration},
};

const OPERATORS: [(&str, &[Ordering]); 7] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];
/// A plain limit above this, on a share, is a percentage that lacks its sign.
const MOST_PLAIN_SHARE: f64 = 2.0;

#[derive(Clone)]
pub struct Gate {
    text: String,
    figure: Figure,
    part: Option<Part>,
    fails_when: &'static [Ordering],
    limit: f64,
}

#[derive(Clone, Copy)]
enum Figure {
    Frames(&'static Metric<FrameStats>),
    Terminal(&'static Metric<TerminalStats>),
    Loop(&'static Metric<LoopReport>),
    Lane(&'static Metric<LaneSummary>),
    /// Its number of frames.
    Cause(Cause),
    /// Their number.
    Findings,
}

/// What follows a figure's name.
#[derive(Debug, Clone)]
enum Part {
    Statistic(Statistic),
    /// A tick count, or a stage that can trigger.
    Key(String),
}

#[derive(Debug, thiserror::Error)]
pub enum GateError {
    #[error("expected a figure, a comparison and a limit, such as 'interval.p99>20ms', 'speed<99%' or 'triggers>0'")]
    Syntax,
    #[error("there is no such figure; the figures are {0}")]
    Unknown(String),
    #[error("there is no such figure; {0}")]
    Part(&'static str),
    #[error(
        "speed, load and match take a percentage or a fraction, as in 'speed<95%' or 'speed<0.95'; no other figure takes %"
    )]
    Percentage,
    #[error("that figure is not a time, so its limit takes no unit")]
    NotATime,
    #[error("this trace does not measure that figure")]
    Unmeasured,
    #[error(
        "without display times this policy's animation error is zero by construction; pass --display-hz or capture them"
    )]
    ZeroByConstruction,
    #[error("this trace cannot show that cause. {0}")]
    Unchecked(&'static str),
    #[error(
        "that figure depends on the game's policy, which is only assumed here; name it with --policy, declare it in the \
         trace, or record the game's ticks"
    )]
    Assumed,
    #[error("the trace has too many policies to check each; pass --policy, or cut it with --from and --until")]
    TooManyLanes,
}

impl Figure {
    /// Each figure with its group and its key, as in the JSON report.
    fn all() -> impl Iterator<Item = (&'static str, &'static str, Self)> {
        let frames = metrics::frames::ALL.iter().map(|&metric| ("frames", metric.key, Self::Frames(metric)));
        let terminal = metrics::terminal::ALL.iter().map(|&metric| ("terminal", metric.key, Self::Terminal(metric)));
        let game = metrics::game_loop::ALL.iter().map(|&metric| ("loop", metric.key, Self::Loop(metric)));
        let lanes = metrics::lane::ALL.iter().map(|&metric| ("lanes", metric.key, Self::Lane(metric)));
        let causes = Cause::ALL.iter().map(|&cause| ("findings", cause.name(), Self::Cause(cause)));
        frames.chain(terminal).chain(game).chain(lanes).chain(causes).chain([("findings", "findings", Self::Findings)])
    }

    /// The figure that a path starts with, and what is left of the path. `frames.count` and `count` are the same.
    fn find(path: &str) -> Result<(Self, Option<&str>), GateError> {
        let short = |key: &'static str| key.trim_suffix("_ms");
        let found = Self::all().find_map(|(group, key, figure)| {
            let within = path.strip_prefix(group).and_then(|rest| rest.strip_prefix('.')).unwrap_or(path);
            let (name, part) = within.split_once('.').map_or((within, None), |(name, part)| (name, Some(part)));
            let is_group = part.is_some() && name == group;
            (!is_group && (name == key.replace('-', "_") || name == short(key))).then_some((figure, part))
        });
        found
            .ok_or_else(|| GateError::Unknown(Self::all().map(|(_, key, _)| short(key)).collect::<Vec<_>>().join(", ")))
    }

    fn unit(self) -> Unit {
        match self {
            Self::Frames(metric) => metric.unit,
            Self::Terminal(metric) => metric.unit,
            Self::Loop(metric) => metric.unit,
            Self::Lane(metric) => metric.unit,
            Self::Cause(_) | Self::Findings => Unit::Count,
        }
    }
}

impl Part {
    fn parse(text: &str) -> Self {
        let percent = text.strip_prefix('p').and_then(|number| number.replace('_', ".").parse().ok());
        match (text, percent) {
            ("mean", _) => Self::Statistic(Statistic::Mean),
            ("max", _) => Self::Statistic(Statistic::Max),
            ("count", _) => Self::Statistic(Statistic::Count),
            (_, Some(percent @ 0.0..=100.0)) => Self::Statistic(Statistic::Percentile(percent)),
            _ => Self::Key(text.replace('_', "-")),
        }
    }
}

impl FromStr for Gate {
    type Err = GateError;

    fn from_str(text: &str) -> Result<Self, GateError> {
        let split = |&(sign, fails_when)| Some((text.split_once::<&str>(sign)?, fails_when));
        let ((path, limit), fails_when) = OPERATORS.iter().find_map(split).ok_or(GateError::Syntax)?;
        let path = path.trim().to_lowercase().replace('-', "_");
        let (figure, part) = Figure::find(&path)?;
        let mut gate = Self { text: text.to_owned(), figure, part: part.map(Part::parse), fails_when, limit: 0.0 };
        gate.limit = parse_limit(limit.trim(), gate.unit())?;
        Ok(gate)
    }
}

fn parse_limit(text: &str, unit: Unit) -> Result<f64, GateError> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    match (number(text), text.strip_suffix('%').and_then(number), parse_duration(text)) {
        (Some(share), ..) if unit == Unit::Share && share > MOST_PLAIN_SHARE => Err(GateError::Percentage),
        (Some(plain), ..) => Ok(plain),
        (_, Some(percent), _) if unit == Unit::Share => Ok(percent / 100.0),
        (_, Some(_), _) => Err(GateError::Percentage),
        (.., Ok(time)) if unit == Unit::Millis => Ok(millis(time)),
        (.., Ok(_)) => Err(GateError::NotATime),
        _ => Err(GateError::Syntax),
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gate").field(&self.text).finish()
    }
}

impl Gate {
    /// A line for each place where the gate fails.
    pub fn breaches(&self, analysis: &Analysis) -> Result<Vec<String>, GateError> {
        let unit = if self.unit() == Unit::Millis { " ms" } else { "" };
        let mut values = self.values(analysis)?;
        values
            .retain(|(value, _)| value.partial_cmp(&self.limit).is_some_and(|order| self.fails_when.contains(&order)));
        let breach =
            |(value, place): (f64, String)| format!("{self}: it is {}{unit}{place}", (value * 1e4).round() / 1e4);
        Ok(values.into_iter().map(breach).collect())
    }

    fn unit(&self) -> Unit {
        if matches!(self.part, Some(Part::Statistic(Statistic::Count))) { Unit::Count } else { self.figure.unit() }
    }

    /// The figure in each place that has it, with that place in words.
    fn values(&self, analysis: &Analysis) -> Result<Vec<(f64, String)>, GateError> {
        let account = &analysis.account;
        let value = match self.figure {
            Figure::Frames(metric) => self.read(metric, &analysis.frames)?,
            Figure::Terminal(metric) => self.read(metric, analysis.terminal.as_ref().ok_or(GateError::Unmeasured)?)?,
            Figure::Loop(metric) => self.read(metric, &analysis.game_loop)?,
            Figure::Lane(metric) => return self.lane_values(metric, analysis),
            Figure::Cause(_) | Figure::Findings if self.part.is_some() => return Err(GateError::Part(PLAIN)),
            Figure::Cause(cause) => {
                account.lack(cause).map_or(Ok(()), |remedy| Err(GateError::Unchecked(remedy)))?;
                let found = account.findings.iter().filter(|finding| finding.cause == account.reported_as(cause));
                found.map(|finding| finding.frame_count.max(1)).sum::<u64>() as f64
            }
            Figure::Findings => {
                account.lack(Cause::Hitch).map_or(Ok(()), |remedy| Err(GateError::Unchecked(remedy)))?;
                account.findings.len() as f64
            }
        };
        Ok(vec![(value, String::new())])
    }

    /// An observed game is judged alone. Otherwise every lane is.
    fn lane_values(&self, metric: &Metric<LaneSummary>, analysis: &Analysis) -> Result<Vec<(f64, String)>, GateError> {
        if analysis.omitted_lanes > 0 {
            return Err(GateError::TooManyLanes);
        }
        let has_game = analysis.lanes.iter().any(|lane| lane.subject.is_observed());
        let lanes = analysis.lanes.iter().filter(|lane| lane.subject.is_observed() == has_game);
        let value = |lane: &LaneSummary| {
            let value = match self.read(metric, lane) {
                Err(GateError::Part(expected)) => Err(GateError::Part(expected)),
                _ if lane.subject.origin == Origin::Assumed => Err(GateError::Assumed),
                // A run without a trigger has lost nothing to one.
                Err(_) if metric.key == metrics::lane::TRIGGER.key && lane.has_policy() => Ok(0.0),
                Err(_) if metric.key == metrics::lane::ANIMATION_ERROR.key && lane.is_error_zero_by_construction => {
                    Err(GateError::ZeroByConstruction)
                }
                value => value,
            };
            let name = if has_game { lane.subject.name() } else { lane.subject.policy.to_string() };
            Ok((value?, format!(" for {name}")))
        };
        lanes.map(value).collect()
    }

    fn read<Of>(&self, metric: &Metric<Of>, of: &Of) -> Result<f64, GateError> {
        let value = match ((metric.read)(of), &self.part) {
            (Reading::Count(_) | Reading::Number(_), None) => metric.value(of, Statistic::Mean),
            (Reading::Count(_) | Reading::Number(_), Some(_)) => return Err(GateError::Part(PLAIN)),
            (Reading::Spread(..), Some(Part::Statistic(statistic))) => metric.value(of, *statistic),
            (Reading::Spread(..), _) => {
                return Err(GateError::Part("a distribution needs .mean, .max, .count or a percentile such as .p99.9"));
            }
            (Reading::Counts(counts), Some(Part::Key(key))) if is_countable(metric.key, key) => {
                // What never happened is missing, and counts as none.
                counts.map(|counts| counts.iter().find(|(name, _)| name == key).map_or(0.0, |&(_, count)| count as f64))
            }
            (Reading::Counts(_), _) => {
                return Err(GateError::Part("expected the like of ticks_per_frame.2 or trigger_kinds.clamp"));
            }
        };
        value.ok_or(GateError::Unmeasured)
    }
}

const PLAIN: &str = "that is a plain number, with no parts";

fn is_countable(metric: &str, key: &str) -> bool {
    if metric == metrics::lane::TICKS_PER_FRAME.key {
        key.parse::<u64>().is_ok_and(|ticks| ticks.to_string() == key)
    } else {
        TriggerKind::ALL.iter().any(|kind| kind.name() == key)
    }
}
