//! Where tuning starts from: the game's policy and engine, and what is known of the cost of its ticks.

use std::ops::Range;

use super::candidates::{Scope, is_bounded, limits_in_ticks};
use crate::{
    analysis::findings::update_spirals,
    engines::Engine,
    lanes::{Drawing, GameLoop, LaneSpec, Origin, Plan},
    rank::quantile,
    scene::check,
    timestep::{Count, Nanos, Policy, Rate},
    trace::{Column, Trace},
};

/// A trace keeps hitting a limit if this many frames do. One or two are a loading screen.
const LEAST_HITS: usize = 3;
const LEAST_SUSTAINED_SHARE: f64 = 0.1;
/// Below this load, each frame of a catch-up is clearly shorter than the one before.
const CHEAP_LOAD: f64 = 0.8;
/// A rate fits if its ticks leave this share of the time for everything else.
const SPARE_TIME: f64 = 0.3;
const LOWER_RATES: [u16; 17] = [500, 240, 144, 120, 100, 90, 60, 50, 40, 30, 25, 20, 15, 10, 5, 2, 1];

pub struct Situation {
    /// An observed game's latest run, or else the whole trace.
    pub frames: Range<usize>,
    /// None if nothing says how the game ticks.
    pub current: Option<LaneSpec>,
    /// The current policy, or the default where there is none.
    pub base: Policy,
    pub engine: Option<&'static Engine>,
    pub cost: Option<CostEstimate>,
    /// The most ticks that a frame may be allowed, where a higher limit could deepen a spiral.
    pub ceiling: Option<f64>,
    /// Set where ticks cost more than their step.
    pub fitting_rate: Option<Rate>,
    /// The first of `check`'s checks that the current policy fails.
    pub failed_check: Option<&'static str>,
}

/// What a tick costs in the frames that matter to a limit.
#[derive(Debug, Clone, Copy)]
pub struct CostEstimate {
    pub time: Nanos,
    pub basis: CostBasis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CostBasis {
    Given,
    Measured,
    /// At most the update that held the ticks.
    Update,
    /// At most the frame that held them.
    Frame,
}

impl CostEstimate {
    pub fn load(self, rate: Rate) -> f64 {
        self.time as f64 / rate.period() as f64
    }

    /// A whole frame is too loose a bound to be called a load.
    pub fn load_worth_stating(self, rate: Rate) -> Option<f64> {
        (self.basis != CostBasis::Frame).then(|| self.load(rate))
    }
}

impl Situation {
    pub fn new(trace: &Trace, plan: &Plan) -> Option<Self> {
        let mut lane = plan.segments(trace.frames.len()).pop()?.lanes.swap_remove(0);
        if !lane.subject.is_observed() {
            lane.frames = 0..trace.frames.len();
        }
        let is_known = lane.subject.origin != Origin::Assumed;
        let own = &lane.subject.policy;
        // A variable step has no rate to keep.
        let is_variable = lane.subject.is_observed() && own.rule().count() == Count::Variable;
        let base = if is_variable { own.with_rate(Rate::DEFAULT) } else { own.clone() };
        let policy = (is_known && lane.subject.spelling().is_some()).then_some(&base);
        // Where the game's limit is unknown, it may be as low as any on offer.
        let limit = policy.and_then(Policy::limit_in_ticks).unwrap_or_else(|| limits_in_ticks(base.rate())[0].into());

        let step = base.rate().period();
        let is_hit = |&index: &usize| trace.frames.dt(index) as f64 > limit * step as f64;
        let hits: Vec<usize> = lane.frames.clone().filter(is_hit).collect();
        let most_ticks = if policy.is_some_and(|policy| policy.limit_in_ticks().is_none()) { f64::MAX } else { limit };
        let given = Some(plan.tick_cost(lane.frames.end - 1)).filter(|&time| time > 0);
        let in_slow_frames = cost_in(trace, &hits, step, most_ticks).filter(|_| hits.len() >= LEAST_HITS);
        let measured = lane.subject.game().and_then(|game| measured_cost(trace, game, &hits, in_slow_frames));
        let cost = given.map(|time| CostEstimate { time, basis: CostBasis::Given }).or(measured).or(in_slow_frames);

        let load = cost.map(|cost| cost.load(base.rate()));
        let is_overloaded = load > Some(1.0)
            && match cost.map(|cost| cost.basis) {
                Some(CostBasis::Given | CostBasis::Measured) => true,
                Some(CostBasis::Update) => !update_spirals(trace, policy).is_empty(),
                Some(CostBasis::Frame) | None => false,
            };
        let may_spiral = hits.len() >= LEAST_HITS && load.is_none_or(|load| load > CHEAP_LOAD);
        let fits = |rate: &Rate| cost.is_some_and(|cost| cost.load(*rate) <= 1.0 - SPARE_TIME);
        Some(Self {
            frames: lane.frames.clone(),
            engine: Engine::find(trace.recorded_by.as_deref(), policy),
            current: is_known.then_some(lane),
            cost,
            ceiling: (may_spiral || is_overloaded).then_some(limit),
            fitting_rate: LOWER_RATES.map(Rate::hz).into_iter().find(fits).filter(|_| is_overloaded),
            failed_check: policy.and_then(|policy| Some(check::run(policy).iter().find(|check| !check.passed)?.name)),
            base,
        })
    }

    /// `rates` are the user's, if any.
    pub fn scope(&self, rates: &[Rate]) -> Scope<'_> {
        let usual = || [self.base.rate()].into_iter().chain(self.fitting_rate).collect();
        let may_lower = rates.is_empty() && self.ceiling.is_some();
        let lowest_usual = self.fitting_rate.unwrap_or(self.base.rate());
        let lower = LOWER_RATES.map(Rate::hz).into_iter().filter(|rate| rate.as_hz() < lowest_usual.as_hz());
        Scope {
            engine: self.engine,
            base: &self.base,
            is_current: self.has_policy(),
            rates: if rates.is_empty() { usual() } else { rates.to_vec() },
            lower_rates: if may_lower { lower.collect() } else { Vec::new() },
            ceiling: self.ceiling,
        }
    }

    /// Whether `base` is the game's.
    pub fn has_policy(&self) -> bool {
        self.current.as_ref().is_some_and(|lane| lane.subject.spelling().is_some())
    }

    /// Whether the current loop has no fault that this trace merely failed to provoke.
    pub fn is_sound(&self) -> bool {
        let game = self.current.as_ref().and_then(|lane| lane.subject.game());
        let blends_wrongly = game.is_some_and(|game| {
            matches!(game.drawing, Drawing::Measured(motion) if motion.blend.is_some()) && game.presentation().is_none()
        });
        let is_engines_own = self.engine.is_some_and(|engine| engine.settings(&self.base).is_some());
        (is_bounded(&self.base) || is_engines_own) && !blends_wrongly && self.failed_check.is_none()
    }
}

/// The mean, or the cost in the slow frames if those hold enough of the ticks to be more than a loading screen.
fn measured_cost(
    trace: &Trace,
    game: &GameLoop,
    slow_frames: &[usize],
    in_slow_frames: Option<CostEstimate>,
) -> Option<CostEstimate> {
    let mean = (game.workload?.load * game.step() as f64) as Nanos;
    let ticks = |index: usize| trace.frames.get(Column::Ticks, index).unwrap_or(0.0);
    let share =
        slow_frames.iter().copied().map(ticks).sum::<f64>() / (game.start..trace.frames.len()).map(ticks).sum::<f64>();
    let sustained = in_slow_frames.filter(|_| share >= LEAST_SUSTAINED_SHARE).map_or(0, |cost| cost.time);
    Some(CostEstimate { time: mean.max(sustained), basis: CostBasis::Measured })
}

/// From the upper quartile of the slow frames, since a cost that grows is worst at the end.
fn cost_in(trace: &Trace, slow_frames: &[usize], step: Nanos, most_ticks: f64) -> Option<CostEstimate> {
    let frames = &trace.frames;
    let timed = [(Column::TickWork, CostBasis::Measured), (Column::Update, CostBasis::Update)];
    let column = timed.into_iter().find(|(column, _)| frames.has(*column));
    let cost_of = |&index: &usize| {
        let recorded = frames.get(Column::Ticks, index).filter(|_| trace.is_observed());
        let ticks = recorded.unwrap_or_else(|| (frames.dt(index) as f64 / step as f64).min(most_ticks));
        let work = match column {
            Some((column, _)) => frames.get(column, index)?,
            None => (index + 1 < frames.len()).then(|| frames.dt(index + 1))? as f64,
        };
        (ticks >= 1.0).then(|| (work / ticks) as Nanos)
    };
    let time = quantile(slow_frames.iter().filter_map(cost_of), 0.75)?;
    Some(CostEstimate { time, basis: column.map_or(CostBasis::Frame, |(_, basis)| basis) })
}
