//! The keys that change the lanes, their policies or their scene. Each change opens a segment.

use termina::event::KeyCode::{BackTab, Char, Tab};

use super::{Model, Source};
use crate::{
    dashboard::{
        keys::{
            Direction::{self, Less, More},
            KeyGroup, bind, neighbour, neighbouring_rate, next_in_cycle,
        },
        live::Load,
        scenarios::{COMPANIONS, Scenario, parse_all},
    },
    timestep::{Filter, MILLISECOND, Nanos, Overload, Policy, Presentation, Rule},
    trace::{Column, Event, SceneKind, Setup},
};

const TICK_RATES: [f64; 15] =
    [5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 50.0, 60.0, 64.0, 75.0, 90.0, 100.0, 120.0, 144.0, 240.0];
const STEP_LIMITS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 30, 60, 120, 240];
const TIME_LIMITS_MS: [i64; 12] = [2, 4, 8, 16, 25, 50, 80, 100, 150, 250, 500, 1000];
const TICK_COSTS_MS: [i64; 12] = [0, 1, 2, 4, 8, 12, 15, 17, 19, 25, 35, 50];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Focus(Direction),
    Remove,
    Limit(Direction),
    TickRate(Direction),
    Presentation,
    Scene,
    TickCost(Direction),
    ClearLoad,
}

#[rustfmt::skip]
pub static KEYS: KeyGroup<Action> = KeyGroup { title: "lanes", bindings: &[
    bind("tab", "focus the next lane", &[(Tab, Action::Focus(More)), (BackTab, Action::Focus(Less))])
        .hint_with_several_lanes("focus", 6),
    bind("d", "remove the lane", &[(Char('d'), Action::Remove)]).hint_with_several_lanes("remove", 11),
    bind("l L", "lower, raise its limit", &[(Char('l'), Action::Limit(Less)), (Char('L'), Action::Limit(More))])
        .hint_with_several_lanes("limit", 16),
    bind("t T", "lower, raise its tick rate", &[(Char('t'), Action::TickRate(Less)), (Char('T'), Action::TickRate(More))])
        .hint("tick rate", 17),
    bind("v", "interpolate, raw, extrapolate", &[(Char('v'), Action::Presentation)]).hint("presentation", 20),
    bind("k K", "lower, raise the tick cost", &[(Char('k'), Action::TickCost(Less)), (Char('K'), Action::TickCost(More))])
        .hint_with_several_lanes("tick cost", 19),
    bind("s", "next scene", &[(Char('s'), Action::Scene)]).hint("scene", 21),
    bind("0", "remove all load", &[(Char('0'), Action::ClearLoad)]),
]};

impl Model {
    pub fn act_on_lanes(&mut self, action: Action) {
        let lanes = self.simulation.lanes.len();
        let policy = self.focused().subject.policy.clone();
        match action {
            Action::Focus(More) => self.view.focus = (self.focus() + 1) % lanes,
            Action::Focus(Less) => self.view.focus = (self.focus() + lanes - 1) % lanes,
            Action::Scene if self.focused().scene.is_none() => self.notify("this lane shows your game's own object"),
            Action::Scene => self.set_scene(next_in_cycle(&SceneKind::ALL, self.simulation.setup.scene)),
            Action::TickCost(direction) => {
                let costs = TICK_COSTS_MS.map(|millis| millis * MILLISECOND);
                self.set_tick_cost(neighbour(&costs, self.simulation.tick_cost, direction));
            }
            Action::ClearLoad => self.clear_load(),
            _ if self.focused().subject.is_observed() => {
                self.notify("this lane is what your game did; press a to add one that you can change");
            }
            Action::Remove if lanes == 1 => self.notify("the last lane stays; press p to change its policy"),
            Action::Remove => self.change_policies(|policies, focus| _ = policies.remove(focus)),
            Action::TickRate(direction) => {
                self.set_policy(policy.with_rate(neighbouring_rate(&TICK_RATES, policy.rate(), direction)));
            }
            Action::Presentation if !policy.rule().count().is_fixed() => {
                self.notify("without a fixed step there is nothing to blend");
            }
            Action::Presentation => {
                self.set_policy(policy.with_presentation(next_in_cycle(&Presentation::ALL, policy.presentation())));
            }
            Action::Limit(direction) => match with_next_limit(policy.rule(), direction) {
                // With another limit it is no longer that engine's rule.
                Some(rule) if rule != *policy.rule() => {
                    self.set_policy(Policy::new(rule, policy.rate(), policy.presentation()));
                }
                Some(_) => {}
                None => self.notify("this policy has no limit to change; press p to type another"),
            },
        }
    }

    /// Whether the built-in scene stands in for a game's. In a recording of the dashboard itself, it is the game.
    pub fn scene_is_stand_in(&self) -> bool {
        self.replay().is_some_and(|replay| !replay.playback.trace().frames.has(Column::Bytes))
    }

    /// Replaces the focused lane's.
    fn set_policy(&mut self, policy: Policy) {
        self.change_policies(|policies, focus| policies[focus] = policy);
    }

    /// Typed in place of a replay's only policy, it counts as the game's, as it would after `--policy`.
    pub fn set_typed_policy(&mut self, policy: Policy) {
        let is_only_lane = self.simulation.lanes.len() == 1;
        self.set_policy(policy.clone());
        if let Some((replay, simulation)) = self.replay_mut().filter(|_| is_only_lane) {
            replay.amend(simulation, |overrides| {
                overrides.policies = vec![policy];
                overrides.are_what_ifs = false;
            });
        }
    }

    pub fn add_lane(&mut self, policy: Policy) {
        self.change_policies(|policies, _| policies.push(policy));
        self.view.focus = self.simulation.lanes.len() - 1;
    }

    /// Gives a lone lane three others to be compared with.
    pub fn add_companions(&mut self) {
        if let [only] = self.simulation.setup.policies.as_slice() {
            let others = parse_all(&COMPANIONS).into_iter().filter(|other| other.rule() != only.rule()).take(3);
            let others: Vec<Policy> = others.map(|other| other.with_rate(only.rate())).collect();
            self.change_policies(|policies, _| policies.extend(others));
        }
    }

    pub fn load_scenario(&mut self, scenario: &'static Scenario) {
        self.set_tick_cost(scenario.tick_cost);
        let setup = scenario.setup();
        match &mut self.source {
            Source::Live(live) => {
                live.apply(&mut self.simulation, Event::Segment(setup));
                live.set_fps(&mut self.simulation, scenario.fps);
                live.load = scenario.load;
                live.is_paused = false;
            }
            Source::Replay(replay) => {
                replay.amend(&mut self.simulation, |overrides| overrides.scene = Some(setup.scene));
                replay.try_policies(&mut self.simulation, setup.policies);
                self.notify("a replay keeps its own frames: only the lanes, the scene and the tick cost changed");
            }
        }
        self.view.focus = 0;
        self.view.sweep = scenario.sweep;
        self.scenario = Some(scenario);
    }

    fn change_policies(&mut self, change: impl FnOnce(&mut Vec<Policy>, usize)) {
        let mut setup = self.simulation.setup.clone();
        change(&mut setup.policies, self.focus());
        if setup == self.simulation.setup {
            return;
        }
        self.scenario = None;
        match &mut self.source {
            Source::Live(live) => live.apply(&mut self.simulation, Event::Segment(setup)),
            Source::Replay(replay) => {
                // The plan itself puts an observed game first.
                let observed = self.simulation.lanes.iter().filter(|lane| lane.subject.is_observed()).count();
                replay.try_policies(&mut self.simulation, setup.policies.split_off(observed));
            }
        }
    }

    fn set_scene(&mut self, scene: SceneKind) {
        self.scenario = None;
        let setup = Setup { scene, ..self.simulation.setup.clone() };
        match &mut self.source {
            Source::Live(live) => live.apply(&mut self.simulation, Event::Segment(setup)),
            Source::Replay(replay) => replay.amend(&mut self.simulation, |overrides| overrides.scene = Some(scene)),
        }
    }

    fn set_tick_cost(&mut self, cost: Nanos) {
        let is_observed = self.simulation.lanes[0].subject.is_observed();
        match &mut self.source {
            Source::Live(live) => live.apply(&mut self.simulation, Event::TickCost(cost)),
            Source::Replay(replay) => replay.amend(&mut self.simulation, |overrides| {
                // With none set, an observed game's measured cost holds again.
                overrides.tick_cost = Some(cost).filter(|&cost| cost > 0 || !is_observed);
            }),
        }
    }

    fn clear_load(&mut self) {
        self.scenario = None;
        self.set_tick_cost(0);
        if let Source::Live(live) = &mut self.source {
            live.load = Load::default();
        }
    }
}

fn with_next_limit(rule: &Rule, direction: Direction) -> Option<Rule> {
    let next_steps = |steps: &mut u32| *steps = neighbour(&STEP_LIMITS, *steps, direction);
    let time_limits = TIME_LIMITS_MS.map(|millis| millis * MILLISECOND);
    let next_time = |limit: &mut Nanos| *limit = neighbour(&time_limits, *limit, direction);
    let mut overload = rule.overload();
    let mut filters = rule.filters().to_vec();
    match &mut overload {
        Overload::Clamp(steps) | Overload::Drop(steps) | Overload::Carry(steps) | Overload::Reset(steps) => {
            next_steps(steps);
        }
        Overload::ClampTime(limit) | Overload::Resync(limit) | Overload::Budget(limit) => next_time(limit),
        Overload::Unbounded => match filters.first_mut()? {
            Filter::MaxDt(limit) | Filter::Mean { guard: Some(limit), .. } => next_time(limit),
            Filter::Outlier(count) | Filter::Mean { frames: count, .. } => next_steps(count),
            Filter::Snap(_) | Filter::Smooth => return None,
        },
    }
    rule.with_overload(overload).and_then(|rule| rule.with_filters(filters)).ok()
}
