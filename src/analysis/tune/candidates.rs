//! The policies that `tune` tries: only stages that take a few lines to put in a game.

use crate::{
    timestep::{Count, Filter, MILLISECOND, Nanos, Overload, Policy, Presentation, Rate, Rule},
    trace::{DisplayBasis, Trace},
};

/// Limits, as the longest frame at full speed. None is below 50 ms: a policy must survive a dip to 20 fps.
const LIMITS: [Nanos; 4] = [50 * MILLISECOND, 83 * MILLISECOND, 133 * MILLISECOND, 250 * MILLISECOND];
const MEANS: [u32; 5] = [2, 3, 4, 6, 8];
const COMMON_REFRESH_RATES: [u16; 10] = [60, 72, 75, 90, 100, 120, 144, 165, 240, 360];

pub fn all(trace: &Trace, rates: &[Rate]) -> Vec<Policy> {
    let chains = filter_chains(trace);
    let mut policies = Vec::new();
    for &rate in rates {
        for (limit, overload) in limits(rate) {
            for chain in &chains {
                let filters = limit.into_iter().chain(chain.iter().copied()).collect();
                let rule = Rule { filters, overload, ..Rule::default() };
                policies.extend(Presentation::ALL.map(|drawn| Policy::new(rule.clone(), rate, drawn)));
            }
        }
    }
    policies
}

fn limits(rate: Rate) -> Vec<(Option<Filter>, Overload)> {
    let mut steps = LIMITS.map(|limit| (limit as f64 / 1e9 * rate.as_hz() - 0.05).ceil().max(2.0) as u32).to_vec();
    steps.dedup();
    let stages = steps.iter().flat_map(|&steps| [Overload::Drop(steps), Overload::Clamp(steps)]);
    let mut limits: Vec<_> = stages.map(|overload| (None, overload)).collect();
    limits.extend([100, 250].map(|millis| (Some(Filter::MaxDt(millis * MILLISECOND)), Overload::Unbounded)));
    limits.push((Some(Filter::MaxDt(250 * MILLISECOND)), Overload::Carry(steps[0])));
    limits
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
    let displayed =
        (0..trace.frames.len().min(2000)).filter_map(|index| Some(trace.frames.time(index) + trace.display(index)?));
    let times: Vec<Nanos> = displayed.collect();
    COMMON_REFRESH_RATES.map(Rate::hz).into_iter().find(|rate| {
        let period = rate.period();
        let on_grid = |pair: &&[Nanos]| (pair[1] - pair[0] + 200_000).rem_euclid(period) < 400_000;
        10 * times.windows(2).filter(on_grid).count() > 8 * times.len()
    })
}

/// Whether a rule uses only the stages that the search does.
pub fn is_simple(rule: &Rule) -> bool {
    let is_simple =
        |filter: &Filter| matches!(filter, Filter::MaxDt(_) | Filter::Snap(_) | Filter::Mean { guard: None, .. });
    rule.filters.iter().all(is_simple)
        && rule.count == Count::Floor
        && matches!(rule.overload, Overload::Unbounded | Overload::Clamp(_) | Overload::Drop(_) | Overload::Carry(_))
        && !rule.skip_idle
}

/// Whether both the burst and the backlog stay limited however long an overload lasts.
pub fn is_bounded(policy: &Policy) -> bool {
    match policy.rule.overload {
        Overload::Carry(_) => false,
        Overload::Budget(_) => true,
        _ => policy.lowest_full_speed_fps().is_some() && policy.rule.count.is_fixed(),
    }
}

pub fn smooths(policy: &Policy) -> bool {
    policy.rule.filters.iter().any(|filter| !matches!(filter, Filter::MaxDt(_)))
}
