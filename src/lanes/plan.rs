//! What to run over a trace: its recorded settings and events, as the user's options amend them.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use super::{
    game::{GameLoop, Workload},
    subject::{Origin, Role, Subject},
};
use crate::{
    timestep::{Nanos, Policy, Rate},
    trace::{Event, SceneKind, Setup, Trace},
};

/// Settings that replace the recorded ones.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// If there are any, they run over the whole trace as one segment. An observed game stays, as the first lane.
    pub policies: Vec<Policy>,
    /// Whether the policies are only being tried on a game whose own is unknown, as with the dashboard's keys.
    pub are_what_ifs: bool,
    /// For recorded policies; those above already have their rate.
    pub tick_rate: Option<Rate>,
    pub tick_cost: Option<Nanos>,
    pub scene: Option<SceneKind>,
    /// For presets that snap to the display.
    pub refresh: Option<Rate>,
}

impl Overrides {
    pub fn apply(&self, recorded: &Setup, refresh: Option<Rate>) -> Setup {
        let retimed = |policy: &Policy| policy.with_rate(self.tick_rate.unwrap_or(policy.rate()));
        let mut policies = self.policies.clone();
        if policies.is_empty() {
            policies.extend(recorded.policies.iter().map(retimed));
        }
        if let Some(refresh) = self.refresh.or(refresh) {
            for policy in &mut policies {
                policy.set_display(refresh);
            }
        }
        Setup { policies, scene: self.scene.unwrap_or(recorded.scene) }
    }
}

/// The cost of a tick that was given or recorded as a setting, from each frame at which it changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TickCosts(Arc<[(usize, Nanos)]>);

impl TickCosts {
    pub(super) fn constant(cost: Nanos) -> Self {
        Self([(0, cost)].into())
    }

    /// The cost in a frame, and the frame at which it next changes.
    pub fn at(&self, frame: usize) -> (Nanos, usize) {
        let next = self.0.partition_point(|(at, _)| *at <= frame);
        (self.0[next - 1].1, self.0.get(next).map_or(usize::MAX, |(at, _)| *at))
    }
}

/// A stretch of frames that one setup covers from a fresh start.
#[derive(Debug, Clone)]
pub struct Segment {
    pub number: usize,
    pub frames: Range<usize>,
    /// A policy for each of `lanes`.
    pub setup: Setup,
    /// Never empty. An observed game comes first.
    pub lanes: Vec<LaneSpec>,
}

/// All that a [`Cursor`](super::Cursor) needs to run a lane.
#[derive(Debug, Clone)]
pub struct LaneSpec {
    pub subject: Subject,
    pub segment: usize,
    pub frames: Range<usize>,
    pub(super) costs: TickCosts,
    /// What was measured of an observed game, which other policies are forecast by.
    pub(super) workload: Option<Workload>,
}

impl LaneSpec {
    /// Whether the two give the same frames, as far as both go.
    pub fn same_lane(&self, other: &Self) -> bool {
        let is_same_subject = match (&self.subject.role, &other.subject.role) {
            (Role::Observed(game), Role::Observed(other)) => Arc::ptr_eq(game, other),
            (Role::Observed(_), _) | (_, Role::Observed(_)) => false,
            _ => self.subject.policy == other.subject.policy && self.workload == other.workload,
        };
        is_same_subject && self.frames.start == other.frames.start && self.costs == other.costs
    }
}

/// The start of a segment.
#[derive(Debug, Clone)]
struct Opening {
    at: usize,
    scene: SceneKind,
    subjects: Vec<Subject>,
}

impl Opening {
    fn new(at: usize, recorded: Option<&Setup>, overrides: &Overrides, refresh: Option<Rate>) -> Self {
        let setup = overrides.apply(recorded.unwrap_or(&Setup::default()), refresh);
        let subject = |policy: Policy| {
            let (origin, role) = match (overrides.policies.is_empty(), recorded) {
                (true, Some(_)) => (Origin::Declared, Role::Modelled),
                (true, None) => (Origin::Assumed, Role::WhatIf),
                (false, _) if !overrides.are_what_ifs => (Origin::Given, Role::Modelled),
                (false, _) if policy == Policy::default() => (Origin::Assumed, Role::WhatIf),
                (false, _) => (Origin::Given, Role::WhatIf),
            };
            Subject { policy, origin, role }
        };
        Self { at, scene: setup.scene, subjects: setup.policies.into_iter().map(subject).collect() }
    }

    /// Puts an observed game first. Only the user's own policies stay, as what-ifs.
    fn lead_with(&mut self, game: &Arc<GameLoop>, overrides: &Overrides) {
        self.subjects.truncate(overrides.policies.len());
        for subject in &mut self.subjects {
            subject.origin = Origin::Given;
            subject.role = Role::WhatIf;
        }
        let role = Role::Observed(Arc::clone(game));
        self.subjects.insert(0, Subject { policy: game.policy.clone(), origin: Origin::Fitted, role });
    }

    fn setup(&self) -> Setup {
        Setup { policies: self.subjects.iter().map(|subject| subject.policy.clone()).collect(), scene: self.scene }
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    /// In frame order, starting at frame 0.
    openings: Vec<Opening>,
    /// The same as events, with the inputs.
    events: Vec<(usize, Event)>,
    costs: TickCosts,
    game: Option<Arc<GameLoop>>,
}

impl Plan {
    /// `analysis::plan` supplies the `game`, for a trace that holds one's ticks.
    pub fn new(trace: &Trace, overrides: &Overrides, game: Option<Arc<GameLoop>>) -> Self {
        let opening = |at: usize, recorded: Option<&Setup>| {
            let mut opening = Opening::new(at, recorded, overrides, trace.basis.display.refresh());
            if let Some(run) = game.as_ref().and_then(|game| game.of_run(at)) {
                opening.lead_with(run, overrides);
            }
            (at, opening)
        };
        let follows_recorded_changes = overrides.policies.is_empty() && game.is_none();
        let mut openings = BTreeMap::from([opening(0, None)]);
        // A game that changes its tick rate is fitted anew from there.
        let loops = game.iter().flat_map(|game| game.earlier_runs.iter().chain([game]));
        openings.extend(loops.map(|run| opening(run.start, None)));
        let mut costs = vec![(0, overrides.tick_cost.unwrap_or(0))];
        let mut inputs = Vec::new();
        for (at, event) in &trace.events {
            match event {
                Event::Restart => openings.extend([opening(*at, None)]),
                Event::Segment(setup) if follows_recorded_changes || openings.contains_key(at) => {
                    openings.extend([opening(*at, Some(setup))]);
                }
                Event::TickCost(cost) if overrides.tick_cost.is_none() => costs.push((*at, *cost)),
                Event::Input(_) => inputs.push((*at, event.clone())),
                _ => {}
            }
            // A segment starts its scene afresh, so presses just before it are gone.
            if matches!(event, Event::Segment(_)) && follows_recorded_changes {
                inputs.truncate(inputs.partition_point(|(pressed, _)| pressed < at));
            }
        }
        let mut events: Vec<_> =
            openings.values().map(|opening| (opening.at, Event::Segment(opening.setup()))).collect();
        events.extend(inputs);
        events.sort_by_key(|(at, _)| *at);
        Self { openings: openings.into_values().collect(), events, costs: TickCosts(costs.into()), game }
    }

    /// The loop that was fitted to the trace's own ticks, if it has any.
    pub fn game(&self) -> Option<&Arc<GameLoop>> {
        self.game.as_ref()
    }

    /// The segments and inputs that come just before a frame.
    pub fn events_at(&self, frame: usize) -> impl Iterator<Item = &Event> {
        let first = self.events.partition_point(|(at, _)| *at < frame);
        self.events[first..].iter().take_while(move |(at, _)| *at == frame).map(|(_, event)| event)
    }

    /// The tick cost that is set in a frame. A measured one is in the trace.
    pub fn tick_cost(&self, frame: usize) -> Nanos {
        self.costs.at(frame).0
    }

    /// The segments of a trace of this length, leaving out empty ones.
    pub fn segments(&self, frames: usize) -> Vec<Segment> {
        let ends = self.openings.iter().skip(1).map(|next| next.at.min(frames)).chain([frames]);
        let filled = self.openings.iter().zip(ends).filter(|(opening, end)| opening.at < *end);
        let segments = filled.enumerate().map(|(number, (opening, end))| {
            let frames = opening.at..end;
            let lanes = opening.subjects.iter().map(|subject| self.lane(subject.clone(), number, frames.clone()));
            Segment { number, lanes: lanes.collect(), frames, setup: opening.setup() }
        });
        segments.collect()
    }

    /// A lane that tries another policy on some of the frames.
    pub fn what_if(&self, policy: &Policy, frames: Range<usize>) -> LaneSpec {
        self.lane(Subject { policy: policy.clone(), origin: Origin::Given, role: Role::WhatIf }, 0, frames)
    }

    fn lane(&self, subject: Subject, segment: usize, frames: Range<usize>) -> LaneSpec {
        let workload = self.game.as_ref().and_then(|game| game.of_run(frames.start)?.workload);
        LaneSpec { subject, segment, frames, costs: self.costs.clone(), workload }
    }
}
