//! Finds the policy that gives a game's ticks, by trying each rule that they leave possible.

use std::collections::BTreeMap;

use super::{
    sample::Sample,
    step::TickLength,
    trial::{CONTRADICTION, LEAST_MATCH, Trial},
};
use crate::{
    engines::Engine,
    lanes::Stepping,
    timestep::{Nanos, PRESETS, Policy, Rate, Stepper, spell_duration},
    trace::Column,
};

/// An engine's rule is known, so its ticks may differ from the recorder's clock in up to this share of the frames.
const ENGINE_MISMATCH: f64 = 0.15;
/// A declared policy is contradicted if its misfit is over twice the best and this many steps more.
const CLEAR_MISFIT: f64 = 0.4;
/// Limits that games state as a time, in nanoseconds.
const USUAL_TIME_LIMITS: [Nanos; 11] = [
    33_333_333,
    40_000_000,
    50_000_000,
    66_666_667,
    100_000_000,
    125_000_000,
    200_000_000,
    250_000_000,
    333_333_333,
    500_000_000,
    1_000_000_000,
];
const SUBSTEP_RATES: [u16; 6] = [30, 50, 60, 100, 120, 240];
const SMOOTHING_FILTERS: [&str; 9] =
    ["snap:60", "mean:2", "mean:3", "mean:4", "mean:5", "mean:6", "mean:8", "mean:10", "smooth"];

pub struct RuleFit {
    /// The policies that fit best, the likeliest first. Never empty.
    pub equals: Vec<Policy>,
    pub stepping: Stepping,
    pub reached_limit: bool,
    pub confirms_declared: bool,
    /// Every frame ran the same ticks, although the clock called for others.
    pub looks_frame_locked: bool,
}

/// The policies tried so far that fit about as well as the best.
struct Search<'a> {
    sample: &'a Sample<'a>,
    best: Vec<(Policy, Trial)>,
    least_misfit: f64,
}

impl<'a> Search<'a> {
    fn new(sample: &'a Sample<'a>, least_misfit: f64) -> Self {
        Self { sample, best: Vec::new(), least_misfit }
    }

    fn trial(&self, policy: &Policy, hopeless: f64) -> Trial {
        Trial::run(self.sample.frames, &self.sample.stretches, policy, hopeless)
    }

    fn try_all(&mut self, policies: impl IntoIterator<Item = Policy>) {
        for policy in policies {
            if self.best.iter().any(|(tried, _)| tried.rule() == policy.rule() && tried.rate() == policy.rate()) {
                continue;
            }
            let trial = self.trial(&policy, self.least_misfit + CONTRADICTION);
            self.least_misfit = self.least_misfit.min(trial.misfit);
            self.best.push((policy, trial));
            self.best.retain(|(_, trial)| trial.misfit < self.least_misfit + CONTRADICTION);
        }
    }

    /// Among many policies, one will explain an odd frame or two by chance, so these must beat a `needed` misfit.
    fn try_if_clearly_better(&mut self, needed: f64, policies: impl IntoIterator<Item = Policy>) {
        let mut wider = Search::new(self.sample, needed);
        wider.try_all(policies);
        wider.best.retain(|(policy, _)| keeps_time(self.sample, policy));
        if !wider.best.is_empty() {
            *self = wider;
        }
    }

    fn is_exact(&self) -> bool {
        self.least_misfit < CONTRADICTION
    }

    /// From the plainest rules to the least likely, for as long as the ticks are not explained.
    fn widen(&mut self, rates: &[Rate]) {
        for &rate in rates {
            self.try_all(parse_all(["unbounded".to_owned()], rate));
            // If no frame met a limit, every limit that is high enough fits too.
            if !self.is_exact() {
                let limits = parse_all(limits(self.sample, rate), rate);
                self.try_if_clearly_better(self.least_misfit - CLEAR_MISFIT / 2.0, limits);
            }
        }
        if !self.is_exact() {
            let (plain, rate) = (self.best[0].0.rule().to_string(), self.best[0].0.rate());
            let filtered =
                SMOOTHING_FILTERS.iter().flat_map(|&filter| [filter.to_owned(), format!("{filter}+{plain}")]);
            let presets = PRESETS.iter().map(|preset| preset.name.to_owned());
            let fixed = parse_all(filtered.chain(presets), rate).filter(|policy| policy.rule().count().is_fixed());
            self.try_if_clearly_better(self.least_misfit / 2.0 - CLEAR_MISFIT, fixed);
        }
    }

    /// Where no rule is exact, one that the recording engine really has beats a better one that it cannot have.
    fn prefer_the_engines(&mut self) -> bool {
        let Some(engine) = Engine::find(self.sample.trace.recorded_by.as_deref(), None) else { return false };
        let nearest = &self.best[0].0;
        let choices = engine.choices(nearest, nearest.rate()).unwrap_or_default();
        let mut policies: Vec<Policy> = choices.into_iter().map(|choice| choice.policy).collect();
        if self.is_exact() {
            // The engine may have a name for it.
            if let Some(named) = policies.into_iter().find(|policy| policy.rule() == nearest.rule()) {
                self.best[0].0 = named;
            }
            return false;
        }
        // The engine's defaults come first.
        policies.sort_by_key(|policy| policy.preset().is_none());
        let mut own = Search::new(self.sample, f64::MAX);
        own.try_all(policies.into_iter().filter(|policy| policy.rule().count().is_fixed()));
        let is_near = |(_, trial): &(Policy, Trial)| {
            trial.contradictions as f64 <= ENGINE_MISMATCH * trial.frames as f64
                && trial.misfit <= 2.0 * self.least_misfit + 2.0
        };
        let is_preferred = own.best.first().is_some_and(is_near);
        if is_preferred {
            *self = own;
        }
        is_preferred
    }
}

impl RuleFit {
    pub fn new(sample: &Sample, length: &TickLength, declared: Option<&Policy>) -> Self {
        if length.is_variable {
            return Self::variable(sample, length.rates[0], declared);
        }
        let is_possible = |policy: &&Policy| {
            let is_near = |rate: &Rate| (rate.as_hz() / policy.rate().as_hz() - 1.0).abs() < 1e-4;
            policy.rule().count().is_fixed() && length.rates.iter().any(is_near)
        };
        let declared = declared.filter(is_possible);
        let mut search = Search::new(sample, f64::MAX);
        search.try_all(declared.cloned());
        search.widen(&length.rates);
        let is_the_engines = search.prefer_the_engines();

        let step = search.best[0].0.exact_rate().period();
        let confirms_declared = declared.is_some_and(|declared| {
            let limit = 2.0 * search.least_misfit + CLEAR_MISFIT;
            let trial = search.trial(declared, limit);
            trial.misfit <= limit && trial.fits(step)
        });
        // A recording usually starts with the game, so a policy that needs no shift of phase is the likelier.
        if search.best.iter().any(|(_, trial)| trial.shifted < step / 50 && trial.contradictions == 0)
            && declared.is_none()
        {
            search.best.retain(|(_, trial)| trial.shifted < step / 50);
        }
        let trial = search.best[0].1;
        Self {
            stepping: if is_the_engines || (trial.fits(step) && keeps_time(sample, &search.best[0].0)) {
                Stepping::Accumulator
            } else {
                Stepping::UnknownRule
            },
            reached_limit: trial.triggers > 0,
            confirms_declared,
            looks_frame_locked: length.is_recorded && looks_frame_locked(sample, step, &trial),
            equals: search.best.into_iter().map(|(policy, _)| policy).collect(),
        }
    }

    fn variable(sample: &Sample, usual_rate: Rate, declared: Option<&Policy>) -> Self {
        let frames = sample.frames;
        let simulated = |index| frames.whole(Column::Simulated, index).filter(|&time| time > 0);
        let longest = sample.indices().filter_map(simulated).max().unwrap_or(0);
        let is_cut = |index: usize, by: Nanos| simulated(index) == Some(longest) && frames.dt(index) > longest + by;
        let is_capped = sample.indices().any(|index| is_cut(index, longest / 10))
            || sample.indices().filter(|&index| is_cut(index, 1000)).count() > 2;
        let cap = if is_capped { format!("max-dt:{}+", spell_duration(longest)) } else { String::new() };
        // Substeps show only where long frames have more of them.
        let ticks = || sample.running(usual_rate.period()).map(|(_, ticks)| ticks).filter(|&ticks| ticks > 0);
        let substep_rates = if ticks().min() == ticks().max() { &[][..] } else { &SUBSTEP_RATES };
        let substeps = substep_rates.iter().map(|hz| format!("{cap}semi-fixed@{hz}"));
        let candidates = declared.filter(|policy| !policy.rule().count().is_fixed()).cloned();
        let candidates =
            candidates.into_iter().chain(parse_all([format!("{cap}variable")].into_iter().chain(substeps), usual_rate));
        let trials = candidates.map(|policy| (Trial::run(frames, &sample.stretches, &policy, f64::MAX), policy));
        let (trial, policy) = trials.min_by_key(|(trial, _)| trial.contradictions).unwrap_or_default();

        // The recorder's clock is not always the engine's, so a step within a tenth of the frame is the frame's.
        let is_frames_own = |index| {
            let dt = frames.dt(index);
            simulated(index)
                .is_none_or(|time| (time - dt).abs() <= time / 10 || (is_capped && time == longest && dt > time))
        };
        let strays = sample.indices().filter(|&index| !is_frames_own(index)).count() as u64;
        let fits = (trial.contradictions + strays) as f64 <= (1.0 - LEAST_MATCH) * trial.frames as f64;
        Self {
            stepping: if fits { Stepping::Variable } else { Stepping::UnknownVariable },
            reached_limit: trial.triggers > 0,
            confirms_declared: declared.is_some_and(|declared| declared.rule().count() == policy.rule().count()),
            looks_frame_locked: false,
            equals: vec![policy],
        }
    }
}

/// Whether the policy, left to itself, runs about as many ticks as the game did. On a step boundary the follower gives
/// the game the benefit of the doubt in every frame, and a limit of one tick can then absorb any slow motion.
fn keeps_time(sample: &Sample, policy: &Policy) -> bool {
    let mut stepper = Stepper::new(policy);
    let (mut own, mut games) = (0, 0);
    for (dt, ticks) in sample.running(policy.exact_rate().period()) {
        own += stepper.advance_nanos(dt).ticks;
        games += ticks;
    }
    own.abs_diff(games) <= 5 + games / 50
}

fn parse_all(spellings: impl IntoIterator<Item = String>, rate: Rate) -> impl Iterator<Item = Policy> {
    spellings.into_iter().filter_map(move |spelling| Policy::parse(&spelling, Some(rate)).ok())
}

/// The overload stages that could have held the ticks to what they were, the commonest first.
fn limits(sample: &Sample, rate: Rate) -> Vec<String> {
    let step = rate.period();
    let mut short_frames = BTreeMap::<u64, u64>::new();
    let mut largest_burst = 0;
    for (dt, ticks) in sample.running(step) {
        largest_burst = largest_burst.max(ticks);
        if (ticks as Nanos) < dt / step {
            *short_frames.entry(ticks).or_default() += 1;
        }
    }
    // One burst may be a warm-up outside the loop, so the count that long frames usually got is tried too.
    let usual = short_frames.into_iter().max_by_key(|&(ticks, frames)| (frames, ticks)).map(|(ticks, _)| ticks);
    let mut counts = vec![largest_burst];
    counts.extend(usual.filter(|&ticks| ticks > 0 && ticks != largest_burst));

    let mut stages = Vec::new();
    for ticks in counts {
        // In floats, a clamp of five steps often runs four.
        stages.extend(
            [("drop", ticks), ("clamp", ticks), ("clamp", ticks + 1), ("carry", ticks)]
                .map(|(stage, limit)| format!("{stage}:{limit}")),
        );
        let is_near = |limit: &Nanos| (limit / step - ticks as Nanos).abs() <= 1;
        let times = USUAL_TIME_LIMITS.into_iter().filter(is_near).chain([rate.time_of(ticks)]).map(spell_duration);
        stages.extend(times.flat_map(|time| [format!("max-dt:{time}"), format!("clamp:{time}")]));
    }
    // These give up a long frame whole, so the bursts are only a lower bound on their limit.
    for limit in [largest_burst, largest_burst + 1, 4, 5, 8, 10].into_iter().filter(|&limit| limit >= largest_burst) {
        stages.extend([format!("reset:{limit}"), format!("outlier:{limit}")]);
    }
    stages
}

/// Whether every frame ran the same ticks although the clock called for others. A limit above one is no such case.
fn looks_frame_locked(sample: &Sample, step: Nanos, best: &Trial) -> bool {
    let Some((_, ticks)) = sample.running(step).next() else { return false };
    if ticks == 0 || sample.running(step).any(|(_, other)| other != ticks) {
        return false;
    }
    let each_frame = step * ticks as Nanos;
    let gained = each_frame * best.frames as Nanos - best.wall;
    let is_off_speed = gained.abs() > (best.wall / 100).max(2 * each_frame);
    let has_long_frame = sample.running(step).any(|(dt, _)| dt > 2 * each_frame + step / 2);
    let is_usually_on_time =
        2 * sample.running(step).filter(|&(dt, _)| dt < each_frame + step / 2).count() as u64 > best.frames;
    (is_off_speed || has_long_frame) && (ticks == 1 || is_usually_on_time && !best.fits(step))
}
