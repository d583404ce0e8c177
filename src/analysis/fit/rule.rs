//! Finds the policy that gives a game's ticks, by trying each rule that they leave possible.

use std::{collections::BTreeMap, ops::Range};

use rayon::prelude::*;

use super::{sample::Sample, step::TickLength};
use crate::{
    lanes::{Follower, Pauses, Stepping},
    timestep::{Nanos, PRESETS, Policy, Rate, spell_duration},
    trace::{Column, Table},
};

/// A policy fits if it gives the ticks of this share of the frames.
const LEAST_MATCH: f64 = 0.95;
/// And if, beyond the steps that its phase may be off, it keeps time with the game to this share.
const MOST_DRIFT: f64 = 0.005;
/// Each contradiction counts for this many steps besides its size, and misfits that differ by less are equal.
const CONTRADICTION: f64 = 0.05;
/// A declared policy is contradicted if its misfit is over twice the best and this many steps more.
const CLEAR_MISFIT: f64 = 0.4;
/// A game that smooths its delta lags the clock while its history fills.
const SETTLING_FRAMES: u64 = 10;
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

/// How well a policy gave the ticks of some frames.
#[derive(Debug, Clone, Copy, Default)]
struct Trial {
    frames: u64,
    wall: Nanos,
    contradictions: u64,
    /// Their size in steps, with each one's weight limited.
    misfit: f64,
    /// How far the phase had to be shifted, in all and on balance.
    shifted: Nanos,
    drift: Nanos,
    /// How many times the phase was unknown.
    restarts: i64,
    triggers: u64,
}

impl Trial {
    /// Stops early once the misfit passes `hopeless`.
    fn run(frames: &Table, stretches: &[Range<usize>], policy: &Policy, hopeless: f64) -> Self {
        let step = policy.exact_rate().period();
        let mut trial = Self::default();
        for stretch in stretches {
            let (mut follower, mut pauses) = (Follower::new(policy), Pauses::new(step));
            let mut was_paused = true;
            for index in stretch.clone() {
                let Some(ticks) = pauses.ticks(frames, index) else {
                    follower.forget_phase();
                    was_paused = true;
                    continue;
                };
                let followed = follower.follow(frames.dt(index), ticks);
                trial.frames += 1;
                trial.wall += frames.dt(index);
                trial.restarts += i64::from(std::mem::take(&mut was_paused));
                trial.triggers += u64::from(followed.trigger.is_some());
                trial.shifted += followed.learned.abs();
                trial.drift += followed.learned;
                if followed.contradiction > 0 && trial.frames > SETTLING_FRAMES {
                    trial.contradictions += 1;
                    trial.restarts += i64::from(followed.trigger.is_some() || frames.dt(index) > 3 * step);
                    trial.misfit += CONTRADICTION + (followed.contradiction as f64 / step as f64).min(2.0);
                    if trial.misfit > hopeless {
                        return trial;
                    }
                }
            }
        }
        trial
    }

    fn fits(&self, step: Nanos) -> bool {
        let allowed_drift = (self.restarts * step) as f64 + MOST_DRIFT * self.wall as f64;
        let allowed_misfit = 2.0 + 2.0 * MOST_DRIFT * self.wall as f64 / step as f64;
        self.contradictions as f64 <= (1.0 - LEAST_MATCH) * self.frames as f64
            && self.drift.abs() as f64 <= allowed_drift
            && self.misfit <= allowed_misfit
    }
}

/// The policies tried so far that fit about as well as the best.
struct Search<'a> {
    sample: &'a Sample<'a>,
    best: Vec<(Policy, Trial)>,
    least_misfit: f64,
}

impl Search<'_> {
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
        let mut wider = Search { sample: self.sample, best: Vec::new(), least_misfit: needed };
        wider.try_all(policies);
        if !wider.best.is_empty() {
            *self = wider;
        }
    }

    fn is_exact(&self) -> bool {
        self.least_misfit < CONTRADICTION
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
        let mut search = Search { sample, best: Vec::new(), least_misfit: f64::MAX };
        search.try_all(declared.cloned());
        for &rate in &length.rates {
            search.try_all(parse_all(["unbounded".to_owned()], rate));
            // If no frame met a limit, every limit that is high enough fits too.
            if !search.is_exact() {
                search.try_if_clearly_better(
                    search.least_misfit - CLEAR_MISFIT / 2.0,
                    parse_all(limits(sample, rate), rate),
                );
            }
        }
        if !search.is_exact() {
            let (plain, rate) = (search.best[0].0.rule().to_string(), search.best[0].0.rate());
            let filtered =
                SMOOTHING_FILTERS.iter().flat_map(|&filter| [filter.to_owned(), format!("{filter}+{plain}")]);
            let presets = PRESETS.iter().map(|preset| preset.name.to_owned());
            let fixed = parse_all(filtered.chain(presets), rate).filter(|policy| policy.rule().count().is_fixed());
            search.try_if_clearly_better(search.least_misfit / 2.0 - CLEAR_MISFIT, fixed);
        }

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
            stepping: if trial.fits(step) { Stepping::Accumulator } else { Stepping::UnknownRule },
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

/// The share of a run's frames, pauses aside, whose ticks a policy gives.
pub fn share_matched(frames: &Table, run: Range<usize>, policy: &Policy) -> f64 {
    /// Each part starts with its phase unknown, which costs nothing at this length.
    const PART: usize = 1 << 17;
    let parts: Vec<Range<usize>> = run.clone().step_by(PART).map(|start| start..run.end.min(start + PART)).collect();
    let trials = parts.par_chunks(1).map(|part| Trial::run(frames, part, policy, f64::MAX));
    let (all, wrong) =
        trials.map(|trial| (trial.frames, trial.contradictions)).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    1.0 - wrong as f64 / all.max(1) as f64
}
