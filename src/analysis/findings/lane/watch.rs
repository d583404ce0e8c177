//! Gives each frame's lost time and motion error to one cause.

use std::ops::Range;

use super::{
    context::{Context, remedies},
    judder::Judder,
    lost_time::LostTime,
    spiral::{Spirals, Ticks},
    tick_budget::{Cost, TickBudget},
};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
            frames::{HitchLoss, SlowFrames, StartUps},
            nearby::Nearby,
            visible,
        },
        lane_summary::{LaneSummary, smooths},
        words::{count, duration, percent},
    },
    lanes::{LaneFrame, Subject},
    timestep::{Nanos, Presentation, TriggerKind},
    trace::{Column, Trace},
};

/// Filters spread a hitch over about this many later frames.
const FILTERED_FRAMES: usize = 10;
/// Up to this many frames of lesser trouble, in a lane that spirals, are the spiral's beginning.
const SPIRAL_LEAD_IN: u64 = 30;

/// What the rest of the account has already explained, so that a lane does not report it again.
#[derive(Debug, Clone, Copy, Default)]
pub struct Explained {
    pub lost_time: bool,
    pub error: bool,
    /// The frames are uneven, which a filter passes on as error.
    pub frames: bool,
    /// The number and the length of the lone short frames.
    pub short_deltas: Option<(u64, Nanos)>,
}

#[derive(Debug, Clone, Copy)]
struct Previous {
    index: usize,
    lag: Nanos,
    ticks: Ticks,
    had_trigger: bool,
}

impl Previous {
    #[inline(always)]
    fn of(frame: &LaneFrame, ticks: Ticks) -> Self {
        Self { index: frame.index, lag: frame.lag, ticks, had_trigger: frame.trigger.is_some() }
    }
}

pub struct Watch<'a> {
    trace: &'a Trace,
    start_ups: &'a StartUps,
    /// The first frame past the start-up of the current run.
    first_judged: usize,
    hitches: Nearby<'a>,
    /// The spirals that the trace's updates show, from the current frame on.
    update_spirals: &'a [Range<usize>],
    is_observed: bool,
    /// None unless the step is fixed.
    step: Option<Nanos>,
    cost: Cost,
    previous: Option<Previous>,
    running: Nanos,
    lost_in_hitches: Nanos,
    judder: Option<Judder>,
    lost_time: LostTime,
    spirals: Spirals,
    budget: TickBudget,
    /// Frames that modelled tick work delays more, or less, than the one before.
    uneven_work: Evidence,
    unclaimed: Evidence,
}

impl<'a> Watch<'a> {
    pub fn new(
        trace: &'a Trace,
        slow: &'a SlowFrames,
        hitches: &'a [usize],
        update_spirals: &'a [Range<usize>],
        subject: &Subject,
    ) -> Self {
        let policy = &subject.policy;
        let step = policy.rule().count().is_fixed().then(|| policy.rate().period());
        let has_only_updates = trace.frames.has(Column::Update) && !trace.frames.has(Column::TickWork);
        let is_raw = subject.presentation() == Some(Presentation::Raw);
        Self {
            trace,
            start_ups: &slow.start_ups,
            first_judged: 0,
            hitches: Nearby::new(hitches, 0, if smooths(policy) { FILTERED_FRAMES } else { 1 }),
            update_spirals,
            is_observed: subject.is_observed(),
            step,
            cost: if has_only_updates { Cost::Update } else { Cost::Ticks },
            previous: None,
            running: 0,
            lost_in_hitches: 0,
            judder: step.filter(|_| is_raw).map(|step| Judder::new(slow.median.max(1), step)),
            lost_time: LostTime::default(),
            spirals: Spirals::default(),
            budget: TickBudget::default(),
            uneven_work: Evidence::default(),
            unclaimed: Evidence::default(),
        }
    }

    #[inline(always)]
    pub fn observe(&mut self, frame: &LaneFrame) {
        if frame.is_paused {
            self.previous = None;
            return;
        }
        self.running += frame.dt;
        let ticks = self.ticks(frame);
        let previous = self.previous.unwrap_or_else(|| self.start_afresh(frame));
        self.previous = Some(Previous::of(frame, ticks));
        if frame.index < self.first_judged {
            return self.lost_time.add_start_up(frame.dropped);
        }
        if self.is_in_spiral(frame, previous.ticks) {
            return;
        }
        let is_hitch = self.hitches.covers(frame.index);
        self.charge_budget(&previous, is_hitch);
        if is_hitch {
            self.lost_in_hitches += frame.dropped;
            return;
        }

        let fell_behind = frame.lag - previous.lag;
        // A `carry` stage drops nothing, and fires while it pays its debt off too.
        let is_deferring = frame.trigger.is_some_and(|trigger| trigger.kind == TriggerKind::Carry);
        let lost = if is_deferring { fell_behind.max(0) } else { frame.dropped };
        if lost != 0 {
            self.lost_time.add(frame, lost);
        }
        let Some(error) = frame.error.filter(|&error| error >= visible::ERROR) else { return };
        if frame.trigger.is_some() || previous.had_trigger || lost.abs() >= visible::ERROR {
            return;
        }
        // What neither the loop nor its work adds comes from the display, which the frames' findings cover.
        if fell_behind.abs() >= visible::ERROR {
            match &mut self.judder {
                Some(judder) => judder.add(frame, error),
                None => self.unclaimed.add(frame.index, error),
            }
        } else if !self.is_observed && (ticks.work - previous.ticks.work).abs() >= visible::ERROR {
            self.uneven_work.add(frame.index, error);
        }
    }

    /// Stands in for the frame before the first of a segment, or the first after a pause.
    #[inline(always)]
    fn start_afresh(&mut self, first: &LaneFrame) -> Previous {
        self.first_judged = self.start_ups.skip(first.index);
        Previous::of(first, Ticks::default())
    }

    #[inline(always)]
    fn ticks(&self, frame: &LaneFrame) -> Ticks {
        let (Some(step), Some(work)) = (self.step, frame.work) else {
            return Ticks { count: frame.ticks, ..Ticks::default() };
        };
        let measured = if self.is_observed { self.trace.frames.whole(Column::Simulated, frame.index) } else { None };
        Ticks { count: frame.ticks, work, simulated: measured.unwrap_or(step.saturating_mul(frame.ticks as Nanos)) }
    }

    #[inline(always)]
    fn is_in_spiral(&mut self, frame: &LaneFrame, before: Ticks) -> bool {
        while self.update_spirals.first().is_some_and(|spiral| spiral.end <= frame.index) {
            self.update_spirals = &self.update_spirals[1..];
        }
        self.update_spirals.first().is_some_and(|spiral| spiral.start <= frame.index)
            || (before.work > 0 && self.spirals.offer(frame, before) && self.spirals.is_under_way())
    }

    #[inline(always)]
    fn charge_budget(&mut self, previous: &Previous, made_a_hitch: bool) {
        let mut ticks = previous.ticks;
        if let (Cost::Update, Some(step), 0) = (self.cost, self.step, ticks.work) {
            ticks.work = self.trace.frames.whole(Column::Update, previous.index).unwrap_or(0);
            ticks.simulated = step.saturating_mul(ticks.count as Nanos);
        }
        if ticks.count > 0 && ticks.work > 0 {
            self.budget.add(previous.index, ticks, made_a_hitch);
        }
    }

    /// Call it after each segment: the next one starts afresh.
    pub fn end_segment(&mut self) {
        self.previous = None;
        self.lost_time.close_episode();
        self.spirals.close_episode();
    }

    pub fn spirals(&self) -> &[Range<usize>] {
        &self.spirals.stretches
    }

    /// What hitches cost this lane, if that is enough to see.
    pub fn hitch_loss(&self, lane: &LaneSummary) -> Option<HitchLoss> {
        // A filter may pay it back later.
        let lost = self.lost_in_hitches.min((lane.dropped_ms * 1e6) as Nanos);
        let context = self.context(lane);
        let summary = format!(
            " {} {} {} of game time in them, and {} at {} speed overall.",
            context.the_game(),
            context.says("lost", "would lose"),
            duration(lost),
            context.says("ran", "run"),
            context.speed(),
        );
        let raise = |how| format!(" If ticks are cheap, a higher limit would keep the lost game time ({how}).");
        let advice = context.remedies.change_limit.map_or_default(raise);
        (lost >= visible::ERROR).then_some(HitchLoss { summary, advice })
    }

    fn context<'c>(&'c self, lane: &'c LaneSummary) -> Context<'c> {
        Context { trace: self.trace, lane, remedies: remedies(self.trace, Some(&lane.subject)) }
    }

    pub fn findings(&self, lane: &LaneSummary, explained: Explained) -> Vec<Finding> {
        let context = self.context(lane);
        let spiral = self.spirals.finding(&context);
        let cost = if lane.tick_work_ms.is_some() { Cost::Ticks } else { self.cost };
        let stands_apart = |finding: &Finding| spiral.is_none() || finding.frame_count > SPIRAL_LEAD_IN;
        let budget = self.budget.finding(&context, cost).filter(stands_apart);
        let lost_time = self.lost_time.finding(&context, self.running).filter(stands_apart);
        let judder = self.judder.as_ref().and_then(|judder| {
            let seen = judder.finding(&context, explained.short_deltas);
            seen.or_else(|| judder.behind_the_limit(&context, lost_time.as_ref()?))
        });
        let is_overloaded = spiral.is_some() || budget.is_some();
        // A game that runs at the wrong speed is off in every frame.
        let is_off_speed =
            lost_time.is_some() && lane.speed.is_some_and(|speed| (speed - 1.0).abs() >= visible::SPEED_ERROR);
        let is_passed_on = explained.frames && smooths(context.policy());
        let findings = [
            self.uneven_work(&context).filter(|_| !is_overloaded),
            self.unexplained(&context).filter(|_| !explained.error && !is_passed_on && !is_off_speed),
            lost_time.filter(|_| !explained.lost_time),
            judder.filter(stands_apart).filter(|_| !explained.error),
            spiral,
            budget,
        ];
        findings.into_iter().flatten().collect()
    }

    fn uneven_work(&self, context: &Context) -> Option<Finding> {
        let evidence = Some(&self.uneven_work).filter(|evidence| evidence.is_frequent(context.lane.frames))?;
        let summary = format!(
            "{} would show frames with more ticks later than those with fewer: motion would be off by {} in {}.",
            context.the_game(),
            duration(evidence.mean()),
            count(evidence.count, "frame"),
        );
        let advice =
            "Make the tick cheaper, or match the tick rate to the frame rate, so that each frame does the same work.";
        Some(context.finding(Cause::UnevenPacing, evidence, summary, advice.into()))
    }

    fn unexplained(&self, context: &Context) -> Option<Finding> {
        let evidence = &self.unclaimed;
        // A real object has a few odd frames of its own, as when it is knocked or respawns.
        let has_jolts = !self.is_observed && evidence.worst >= visible::JOLT && evidence.total >= visible::LOST_TIME;
        if !evidence.is_frequent(context.lane.frames) && !has_jolts {
            return None;
        }
        let summary = format!(
            "Motion {} off by {} on average in {} ({}), and none of the known causes accounts for it.",
            context.says("was", "would be"),
            duration(evidence.mean()),
            count(evidence.count, "frame"),
            percent(evidence.share(context.lane.frames)),
        );
        let advice =
            "Open the trace with `tickscope replay`, and compare the ticks and the drawn motion in these frames.";
        Some(context.finding(Cause::Unexplained, evidence, summary, advice.into()))
    }
}
