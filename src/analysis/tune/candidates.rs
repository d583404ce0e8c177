//! The policies that `tune` tries: what the game's engine offers, or stages that take a few lines to put in a game.

use rayon::prelude::*;

use crate::{
    analysis::refresh,
    engines::Engine,
    scene::check,
    timestep::{Count, Filter, MILLISECOND, Nanos, Overload, Policy, Presentation, Rate, Rule},
    trace::{DisplayBasis, Trace},
};

/// Limits, as the longest frame at full speed. None is below 50 ms: a policy must survive a dip to 20 fps.
const LIMITS: [Nanos; 4] = [50 * MILLISECOND, 83 * MILLISECOND, 133 * MILLISECOND, 250 * MILLISECOND];
const MEANS: [u32; 5] = [2, 3, 4, 6, 8];
/// Enough frames to tell the display's rate by.
const REFRESH_SAMPLE: usize = 2000;
/// Display times come from the hardware, and are this near to their refresh.
const REFRESH_TOLERANCE: Nanos = MILLISECOND / 5;

/// What the search may choose among.
pub struct Scope<'a> {
    pub engine: Option<&'static Engine>,
    pub base: &'a Policy,
    /// Whether `base` is the game's.
    pub is_current: bool,
    pub rates: Vec<Rate>,
    /// From the highest down. One is tried only if the ceiling is too low for all of `rates`.
    pub lower_rates: Vec<Rate>,
    /// The most ticks that a frame may be allowed.
    pub ceiling: Option<f64>,
}

impl Scope<'_> {
    /// None if the loop is the game's own.
    pub fn engines_choices(&self, rate: Rate) -> Option<Vec<Policy>> {
        Some(self.engine?.choices(self.base, rate)?.into_iter().map(|choice| choice.policy).collect())
    }
}

/// Every one of them passes `check`.
pub fn all(trace: &Trace, scope: &Scope) -> Vec<Policy> {
    let at = |&rate: &Rate| at_rate(trace, scope, rate);
    let policies: Vec<Policy> = scope.rates.iter().flat_map(at).collect();
    if !policies.is_empty() {
        return policies;
    }
    scope.lower_rates.iter().map(at).find(|policies| !policies.is_empty()).unwrap_or_default()
}

fn at_rate(trace: &Trace, scope: &Scope, rate: Rate) -> Vec<Policy> {
    // An engine that can only draw raw, or has no fixed step, gives way to a loop of the game's own.
    let offered = scope.engines_choices(rate).filter(|offered| offered.is_empty() || offered.iter().any(check::passes));
    let mut policies = offered.unwrap_or_else(|| own_loops(trace, scope, rate));
    if policies.iter().any(is_bounded) {
        policies.retain(is_bounded);
    }
    // An engine may offer nothing as low as the ceiling.
    let limit = |policy: &Policy| policy.limit_in_ticks().unwrap_or(f64::MAX);
    let lowest = policies.iter().map(limit).fold(f64::MAX, f64::min);
    policies.retain(|policy| scope.ceiling.is_none_or(|ceiling| limit(policy) <= ceiling.max(lowest) + 0.01));
    policies.into_par_iter().filter(check::passes).collect()
}

/// `drop` keeps the phase and is otherwise as good as any other limit, so no other is proposed.
fn own_loops(trace: &Trace, scope: &Scope, rate: Rate) -> Vec<Policy> {
    let mut limits = limits_in_ticks(rate);
    limits.extend(scope.ceiling.map(|ticks| (ticks as u32).max(1)).filter(|ticks| !limits.contains(ticks)));
    let mut rules: Vec<Rule> = Vec::new();
    for chain in filter_chains(trace) {
        rules.extend(
            limits.iter().filter_map(|&ticks| Rule::new(chain.clone(), Count::Floor, Overload::Drop(ticks)).ok()),
        );
    }
    let current = scope.base.rule();
    // A clamp of one step loses time at any frame rate.
    if scope.is_current && is_simple(current) && !rules.contains(current) && current.overload() != Overload::Clamp(1) {
        rules.push(current.clone());
    }
    let drawn = [Presentation::Interpolate, Presentation::Extrapolate];
    rules.iter().flat_map(|rule| drawn.map(|presentation| Policy::new(rule.clone(), rate, presentation))).collect()
}

/// In rising order.
pub fn limits_in_ticks(rate: Rate) -> Vec<u32> {
    let mut ticks = LIMITS.map(|limit| (limit as f64 / 1e9 * rate.as_hz() - 0.05).ceil().max(2.0) as u32).to_vec();
    ticks.dedup();
    ticks
}

fn filter_chains(trace: &Trace) -> Vec<Vec<Filter>> {
    let mut chains = vec![Vec::new()];
    // Without display times, no filter can do better than none.
    if trace.basis.display != DisplayBasis::FrameStart {
        let mean = |frames| Filter::Mean { frames, guard: None };
        chains.extend(MEANS.map(|frames| vec![mean(frames)]));
        if let Some(refresh) = trace.basis.display.refresh().or_else(|| guess_refresh(trace)) {
            chains.extend([vec![Filter::Snap(refresh)], vec![Filter::Snap(refresh), mean(4)]]);
        }
    }
    chains
}

/// The lowest common refresh rate at whose multiples nearly all frames were displayed.
fn guess_refresh(trace: &Trace) -> Option<Rate> {
    let displayed = (0..trace.frames.len().min(REFRESH_SAMPLE)).filter_map(|index| trace.shown_at(index));
    let times: Vec<Nanos> = displayed.collect();
    refresh::common_rates().find(|rate| {
        let period = rate.period();
        let on_grid = |[start, end]: &&[Nanos; 2]| refresh::distance_from_grid(end - start, period) < REFRESH_TOLERANCE;
        10 * times.array_windows().filter(on_grid).count() > 8 * times.len()
    })
}

/// Whether a rule uses only stages that take a few lines to put in a game.
pub fn is_simple(rule: &Rule) -> bool {
    let is_simple =
        |filter: &Filter| matches!(filter, Filter::MaxDt(_) | Filter::Snap(_) | Filter::Mean { guard: None, .. });
    rule.filters().iter().all(is_simple)
        && rule.count() == Count::Floor
        && matches!(rule.overload(), Overload::Unbounded | Overload::Clamp(_) | Overload::Drop(_) | Overload::Carry(_))
        && !rule.skips_idle()
}

/// Whether its step is fixed, and no overload can pile up ticks without limit.
pub fn is_bounded(policy: &Policy) -> bool {
    policy.rule().count().is_fixed() && policy.limits_catch_up()
}
