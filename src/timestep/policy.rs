//! A policy: a rule, a tick rate and a presentation.

use super::{Count, Filter, Nanos, Overload, Preset, Rate, Rule, SECOND, preset::StepRounding};

/// How a frame is drawn from the last two states.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presentation {
    /// Between the two states: smooth, one step late.
    Interpolate,
    /// The latest state as it is.
    Raw,
    /// Beyond the latest state: on time, but wrong when the motion changes.
    Extrapolate,
}

impl Presentation {
    /// Every presentation.
    pub const ALL: [Self; 3] = [Self::Interpolate, Self::Raw, Self::Extrapolate];

    /// The spelling after the slash in a policy.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Interpolate => "interpolate",
            Self::Raw => "raw",
            Self::Extrapolate => "extrapolate",
        }
    }
}

/// Everything that decides how frames become ticks. Parse one from its spelling, such as `mean:4+drop:8@120/raw`.
#[derive(Debug, Clone, PartialEq)]
pub struct Policy {
    pub(super) rule: Rule,
    pub(super) rate: Rate,
    pub(super) presentation: Presentation,
    pub(super) preset: Option<&'static Preset>,
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(Rule { overload: Overload::Clamp(5), ..Rule::default() }, Rate::DEFAULT, Presentation::Interpolate)
    }
}

impl Policy {
    /// A policy that belongs to no engine.
    #[must_use]
    pub fn new(rule: Rule, rate: Rate, presentation: Presentation) -> Self {
        Self { rule, rate, presentation, preset: None }
    }

    /// The stages.
    #[must_use]
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Ticks a second, as asked for. See also [`Self::exact_rate`].
    #[must_use]
    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// How frames are drawn. It has no effect unless the step is fixed.
    #[must_use]
    pub fn presentation(&self) -> Presentation {
        self.presentation
    }

    /// The engine whose rule this is, if it was named by one.
    #[must_use]
    pub fn preset(&self) -> Option<&'static Preset> {
        self.preset
    }

    /// The same rate and presentation with other stages, which are no longer an engine's.
    #[must_use]
    pub fn with_rule(&self, rule: Rule) -> Self {
        Self::new(rule, self.rate, self.presentation)
    }

    /// The same policy at another tick rate. A preset whose limit depends on the rate follows it.
    #[must_use]
    pub fn with_rate(&self, rate: Rate) -> Self {
        let mut policy = Self { rate, ..self.clone() };
        if let Some(overload_at) = self.preset.and_then(|preset| preset.overload_at) {
            policy.rule.overload = overload_at(rate);
        }
        policy
    }

    /// The same policy, drawn another way.
    #[must_use]
    pub fn with_presentation(&self, presentation: Presentation) -> Self {
        Self { presentation, ..self.clone() }
    }

    /// Tells a preset that snaps to the display what the refresh rate is. A `snap` that was spelt out stays.
    pub fn set_display(&mut self, refresh: Rate) {
        for filter in &mut self.rule.filters {
            if let (Some(_), Filter::Snap(rate)) = (self.preset, filter) {
                *rate = refresh;
            }
        }
    }

    /// The rate at which it really ticks: some engines round their step.
    #[must_use]
    pub fn exact_rate(&self) -> Rate {
        let whole_nanos = self.rate.nanos() / self.rate.cycles();
        match self.preset.map_or(StepRounding::Exact, |preset| preset.step_rounding) {
            StepRounding::Exact => self.rate,
            StepRounding::Truncated => Rate::ratio(1, whole_nanos),
            StepRounding::Rounded(grain) => Rate::ratio(1, (whole_nanos + grain / 2) / grain * grain),
        }
    }

    /// The frame rate from which every steady frame rate keeps full speed, or `None` if no rate is too low.
    ///
    /// It is infinite where the accumulator holds no more than one step, as under `clamp:1`: such a loop loses time
    /// unless its frames divide the step exactly.
    #[must_use]
    pub fn lowest_full_speed_fps(&self) -> Option<f64> {
        let most_leftover = if self.rule.count == Count::Nearest { 0.5 } else { 1.0 };
        let steps = self.longest_frame(most_leftover)?;
        let is_under_a_nanosecond = steps * (SECOND as f64) < self.rate.as_hz();
        Some(if is_under_a_nanosecond { f64::INFINITY } else { self.rate.as_hz() / steps })
    }

    /// The most steps that one frame may catch up, or `None` if no stage sets a number or a time.
    #[must_use]
    pub fn limit_in_ticks(&self) -> Option<f64> {
        self.longest_frame(0.0)
    }

    /// Whether both the ticks of a frame and the debt stay limited, however long an overload lasts.
    #[must_use]
    pub fn limits_catch_up(&self) -> bool {
        match self.rule.overload {
            Overload::Carry(_) => false,
            Overload::Budget(_) => true,
            _ => self.limit_in_ticks().is_some(),
        }
    }

    /// The longest frame that meets no limit, after one that left `leftover`. Both are in steps.
    fn longest_frame(&self, leftover: f64) -> Option<f64> {
        let in_steps = |time: Nanos| time as f64 * self.rate.as_hz() / SECOND as f64;
        let filter_limits = self.rule.filters.iter().filter_map(|filter| match *filter {
            Filter::MaxDt(limit) => Some(in_steps(limit)),
            Filter::Outlier(steps) => Some(steps.into()),
            Filter::Mean { guard, .. } => guard.map(in_steps),
            Filter::Snap(_) | Filter::Smooth => None,
        });
        // A limit on the accumulator also counts the leftover.
        let overload_limit = match self.rule.overload {
            Overload::Drop(steps) | Overload::Carry(steps) => Some(steps.into()),
            Overload::Clamp(steps) | Overload::Reset(steps) => Some(f64::from(steps) - leftover),
            Overload::ClampTime(limit) | Overload::Resync(limit) => Some(in_steps(limit) - leftover),
            Overload::Unbounded | Overload::Budget(_) => None,
        };
        filter_limits.chain(overload_limit).reduce(f64::min)
    }
}
