//! A policy: a rule, a tick rate and a presentation.

use super::{Count, Filter, Nanos, Overload, Preset, Rate, SECOND, preset::Step};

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

/// The stages of a policy.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Rule {
    /// Applied to each delta, in order.
    pub filters: Vec<Filter>,
    /// How ticks are counted.
    pub count: Count,
    /// What limits them.
    pub overload: Overload,
    /// `sync-start`: the first frame fires the `reset` or `resync` stage whatever its length.
    pub sync_start: bool,
    /// `skip-idle`: a frame with no tick is not drawn.
    pub skip_idle: bool,
}

/// Everything that decides how frames become ticks. Parse one from its spelling, such as `mean:4+drop:8@120/raw`.
#[derive(Debug, Clone, PartialEq)]
pub struct Policy {
    /// The stages.
    pub rule: Rule,
    /// Ticks a second.
    pub rate: Rate,
    /// How frames are drawn. It has no effect unless the step is fixed.
    pub presentation: Presentation,
    /// The engine whose rule this is, if it was named by one.
    pub preset: Option<&'static Preset>,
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
        let (nanos, cycles) = (self.rate.nanos(), self.rate.cycles());
        match self.preset.map_or(Step::Exact, |preset| preset.step) {
            Step::Exact => self.rate,
            Step::Truncated => Rate::ratio(1, nanos / cycles),
            Step::Rounded(grain) => Rate::ratio(1, (nanos / cycles + grain / 2) / grain * grain),
        }
    }

    /// The lowest steady frame rate at which the policy keeps full speed, if it has one.
    #[must_use]
    pub fn lowest_full_speed_fps(&self) -> Option<f64> {
        let steps = |count: u32| self.rate.time_of(count.into());
        let filters = self.rule.filters.iter().filter_map(|filter| match *filter {
            Filter::MaxDt(limit) => Some(limit),
            Filter::Outlier(count) => Some(steps(count)),
            Filter::Mean { guard, .. } => guard,
            Filter::Snap(_) | Filter::Smooth => None,
        });
        let overload: Option<Nanos> = match self.rule.overload {
            Overload::Clamp(n) | Overload::Drop(n) | Overload::Carry(n) | Overload::Reset(n) => Some(steps(n)),
            Overload::ClampTime(limit) | Overload::Resync(limit) => Some(limit),
            Overload::Unbounded | Overload::Budget(_) => None,
        };
        filters.chain(overload).min().map(|longest| SECOND as f64 / longest as f64)
    }
}
