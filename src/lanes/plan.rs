//! What to run over a trace: its recorded settings and events, as the user's options amend them.

use std::{ops::Range, sync::Arc};

use super::{
    game::GameLoop,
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
    /// For recorded policies; those above already have their rate.
    pub tick_rate: Option<Rate>,
    pub tick_cost: Option<Nanos>,
    pub scene: Option<SceneKind>,
    /// For presets that snap to the display.
    pub refresh: Option<Rate>,
}

impl Overrides {
    pub fn apply(&self, recorded: &Setup, refresh: Option<Rate>) -> Setup {
        let retimed = |policy: &Policy| Policy { rate: self.tick_rate.unwrap_or(policy.rate), ..policy.clone() };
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
#[derive(Debug, Clone)]
pub struct TickCosts(Arc<[(usize, Nanos)]>);

impl TickCosts {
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
}

#[derive(Debug, Clone)]
pub struct Plan {
    /// Segments and inputs in frame order, starting with a segment at frame 0.
    events: Vec<(usize, Event)>,
    costs: TickCosts,
    /// Of the policies that are not an observed game's.
    origin: Origin,
    game: Option<Arc<GameLoop>>,
}

impl Plan {
    /// `analysis::plan` supplies the `game`, for a trace that holds one's ticks.
    pub fn new(trace: &Trace, overrides: &Overrides, game: Option<Arc<GameLoop>>) -> Self {
        let refresh = trace.basis.display.refresh();
        let segment = |recorded: &Setup| {
            let mut setup = overrides.apply(recorded, refresh);
            if let Some(game) = &game {
                setup.policies.truncate(overrides.policies.len());
                setup.policies.insert(0, game.policy.clone());
            }
            Event::Segment(setup)
        };
        let mut origin = Origin::Assumed;
        let mut events = vec![(0, segment(&Setup::default()))];
        let mut costs = vec![(0, overrides.tick_cost.unwrap_or(0))];
        for (at, event) in &trace.events {
            match event {
                Event::Segment(setup) if *at == 0 => {
                    events[0].1 = segment(setup);
                    origin = Origin::Declared;
                }
                Event::Segment(setup) if overrides.policies.is_empty() && game.is_none() => {
                    events.push((*at, segment(setup)));
                }
                Event::TickCost(cost) if overrides.tick_cost.is_none() => costs.push((*at, *cost)),
                Event::Input(_) => events.push((*at, event.clone())),
                _ => {}
            }
        }
        if !overrides.policies.is_empty() {
            origin = Origin::Given;
        }
        Self { events, costs: TickCosts(costs.into()), origin, game }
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
        let starts = || {
            self.events.iter().filter_map(|(at, event)| match event {
                Event::Segment(setup) => Some((*at, setup)),
                _ => None,
            })
        };
        let ends = starts().skip(1).map(|(at, _)| at.min(frames)).chain([frames]);
        let stretches = starts().zip(ends).filter(|((start, _), end)| start < end);
        stretches.enumerate().map(|(number, ((start, setup), end))| self.segment(number, start..end, setup)).collect()
    }

    fn segment(&self, number: usize, frames: Range<usize>, setup: &Setup) -> Segment {
        let lanes = setup.policies.iter().enumerate().map(|(lane, policy)| {
            let (origin, role) = match &self.game {
                Some(game) if lane == 0 => (Origin::Fitted, Role::Observed(Arc::clone(game))),
                Some(_) => (Origin::Given, Role::WhatIf),
                None if self.origin == Origin::Assumed && number == 0 => (Origin::Assumed, Role::WhatIf),
                None if self.origin == Origin::Assumed => (Origin::Declared, Role::Modelled),
                None => (self.origin, Role::Modelled),
            };
            let subject = Subject { policy: policy.clone(), origin, role };
            LaneSpec { subject, segment: number, frames: frames.clone(), costs: self.costs.clone() }
        });
        Segment { number, lanes: lanes.collect(), frames, setup: setup.clone() }
    }

    /// A lane that tries another policy on some of the frames.
    pub fn what_if(&self, policy: &Policy, frames: Range<usize>) -> LaneSpec {
        let subject = Subject { policy: policy.clone(), origin: Origin::Given, role: Role::WhatIf };
        LaneSpec { subject, segment: 0, frames, costs: self.costs.clone() }
    }
}
