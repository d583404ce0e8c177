//! An engine, as far as advice needs to know it.

use std::fmt;

use crate::timestep::{MILLISECOND, Nanos, Policy, Presentation, Rate, SECOND};

/// Limits worth trying, as the longest frame at full speed. None is below 50 ms: a game must survive a dip to 20 fps.
const LIMITS: [Nanos; 4] = [50 * MILLISECOND, 100 * MILLISECOND, 150 * MILLISECOND, 250 * MILLISECOND];

#[derive(Debug)]
pub struct Engine {
    pub name: &'static str,
    pub remedies: Remedies,
    /// How the `# source:` of its traces begins.
    pub(super) source: &'static str,
    pub(super) presets: &'static [&'static str],
    pub(super) game_loop: GameLoop,
}

/// Who decides how frames become ticks.
#[derive(Debug)]
pub(super) enum GameLoop {
    /// The game's own code, so any policy can be had.
    TheGames,
    /// The engine, which offers these choices to a game with this policy, at this tick rate.
    TheEngines(fn(&Policy, Rate) -> Vec<Choice>),
}

/// How to make each change: imperative phrases, without a capital or a full stop.
#[derive(Debug)]
pub struct Remedies {
    pub interpolate: &'static str,
    pub change_tick_rate: &'static str,
    /// `None` where the engine's limit is fixed.
    pub change_limit: Option<&'static str>,
}

impl Remedies {
    /// For a loop that is the game's own, or whose engine is unknown.
    pub const GENERAL: Self = Self {
        interpolate: "draw previous + (current - previous) * alpha, where alpha is the accumulator over the step",
        change_tick_rate: "change the fixed step",
        change_limit: Some("change the most ticks that a frame may run"),
    };
}

/// A policy, and the settings that give it.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub policy: Policy,
    pub settings: Vec<Setting>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Setting {
    /// As the engine's documentation spells it.
    pub name: &'static str,
    pub value: String,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

impl Engine {
    /// What its user can set at a tick rate, coming from `current`. `None` if the loop is the game's own.
    pub fn choices(&self, current: &Policy, rate: Rate) -> Option<Vec<Choice>> {
        let GameLoop::TheEngines(choices) = self.game_loop else { return None };
        let named = |choice: Choice| Choice { policy: self.as_preset(&choice.policy), ..choice };
        Some(choices(current, rate).into_iter().map(named).collect())
    }

    /// The settings that give a policy, if it is among the choices.
    pub fn settings(&self, policy: &Policy) -> Option<Vec<Setting>> {
        let choices = self.choices(policy, policy.rate())?;
        let gives_it = |choice: &Choice| {
            let draws_alike = choice.policy.presentation() == policy.presentation();
            choice.policy.rule() == policy.rule() && (draws_alike || !policy.rule().count().is_fixed())
        };
        choices.into_iter().find(gives_it).map(|choice| choice.settings)
    }

    /// What a game runs once it interpolates, if that is among the choices. The engine may change other stages with it.
    pub fn interpolating(&self, current: &Policy) -> Option<Policy> {
        self.choices(current, current.rate())?.into_iter().map(|choice| choice.policy).find(|policy| {
            let keeps_the_rest = policy.rule().overload() == current.rule().overload()
                && policy.rule().filters() == current.rule().filters();
            policy.presentation() == Presentation::Interpolate && keeps_the_rest
        })
    }

    pub(super) fn wrote(&self, source: &str) -> bool {
        let source = source.trim().to_lowercase();
        source.strip_prefix(self.source).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    }

    /// The same policy under the name of one of the engine's presets, if it has that rule.
    fn as_preset(&self, policy: &Policy) -> Policy {
        let mut presets = self.presets.iter().filter_map(|name| Policy::parse(name, Some(policy.rate())).ok());
        let same_rule = presets.find(|preset| preset.rule() == policy.rule());
        same_rule.map_or_else(|| policy.clone(), |preset| preset.with_presentation(policy.presentation()))
    }
}

impl Choice {
    /// `None` if the stages are out of range.
    pub(super) fn new<const N: usize>(
        spelling: &str,
        rate: Rate,
        settings: [(&'static str, String); N],
    ) -> Option<Self> {
        let policy = Policy::parse(spelling, Some(rate)).ok()?;
        Some(Self { policy, settings: settings.map(|(name, value)| Setting { name, value }).into() })
    }
}

/// The limits worth trying and the engine's default, as times of at least two steps.
pub(super) fn time_limits(rate: Rate, default: Nanos) -> Vec<Nanos> {
    let mut limits: Vec<Nanos> = LIMITS.into_iter().chain([default]).map(|limit| limit.max(rate.time_of(2))).collect();
    limits.sort_unstable();
    limits.dedup();
    limits
}

/// The limits worth trying and the engine's default, as ticks a frame.
pub(super) fn tick_limits(rate: Rate, default: i64) -> Vec<i64> {
    let ticks = |limit: Nanos| (limit * rate.cycles() + rate.nanos() - 1) / rate.nanos();
    let mut limits: Vec<i64> = LIMITS.into_iter().map(|limit| ticks(limit).max(2)).chain([default]).collect();
    limits.sort_unstable();
    limits.dedup();
    limits
}

pub(super) fn is_whole(rate: Rate) -> bool {
    rate.as_hz().fract() == 0.0
}

/// A time in seconds, to the precision of a `float`.
pub(super) fn seconds(time: Nanos) -> String {
    ((time as f64 / SECOND as f64) as f32).to_string()
}

/// The step in seconds, to the precision of a `float`.
pub(super) fn step_seconds(rate: Rate) -> String {
    (rate.as_hz().recip() as f32).to_string()
}
