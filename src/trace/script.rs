//! What to run over a trace: its recorded events, as the user's options amend them.

use std::ops::Range;

use super::{Event, SceneKind, Setup, Trace};
use crate::timestep::{Nanos, Policy, Rate};

/// Settings that replace the recorded ones.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// If there are any, they run over the whole trace as one segment.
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

/// A stretch of frames that one setup covers from a fresh start.
#[derive(Debug, Clone)]
pub struct Segment {
    pub frames: Range<usize>,
    pub setup: Setup,
}

/// Events in frame order, starting with a segment at frame 0.
#[derive(Debug, Clone)]
pub struct Script {
    events: Vec<(usize, Event)>,
    /// The tick costs alone, which every lane looks up.
    costs: Vec<(usize, Nanos)>,
}

impl Script {
    pub fn new(trace: &Trace, overrides: &Overrides) -> Self {
        let refresh = trace.basis.display.refresh();
        let mut events = vec![(0, Event::Segment(overrides.apply(&Setup::default(), refresh)))];
        let mut costs = vec![(0, overrides.tick_cost.unwrap_or(0))];
        for (at, event) in &trace.events {
            match event {
                Event::Segment(setup) if *at == 0 => events[0].1 = Event::Segment(overrides.apply(setup, refresh)),
                Event::Segment(setup) if overrides.policies.is_empty() => {
                    events.push((*at, Event::Segment(overrides.apply(setup, refresh))));
                }
                Event::TickCost(cost) if overrides.tick_cost.is_none() => costs.push((*at, *cost)),
                Event::Input(_) => events.push((*at, event.clone())),
                _ => {}
            }
        }
        Self { events, costs }
    }

    /// The segments and inputs that come just before a frame.
    pub fn events_at(&self, frame: usize) -> impl Iterator<Item = &Event> {
        let first = self.events.partition_point(|(at, _)| *at < frame);
        self.events[first..].iter().take_while(move |(at, _)| *at == frame).map(|(_, event)| event)
    }

    /// The tick cost in a frame, and the frame at which it next changes.
    pub fn tick_cost(&self, frame: usize) -> (Nanos, usize) {
        let next = self.costs.partition_point(|(at, _)| *at <= frame);
        (self.costs[next - 1].1, self.costs.get(next).map_or(usize::MAX, |(at, _)| *at))
    }

    /// The segments of a trace of this length, leaving out empty ones.
    pub fn segments(&self, frames: usize) -> Vec<Segment> {
        let mut segments: Vec<Segment> = Vec::new();
        for (at, event) in &self.events {
            if let Event::Segment(setup) = event {
                if let Some(previous) = segments.last_mut() {
                    previous.frames.end = frames.min(*at);
                }
                segments.push(Segment { frames: *at..frames, setup: setup.clone() });
            }
        }
        segments.retain(|segment| !segment.frames.is_empty());
        segments
    }
}
