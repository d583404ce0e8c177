//! Keys that change the set of lanes or the focused lane's policy. Each change opens a segment.

use super::after;
use crate::{
    dashboard::{
        Dashboard,
        keys::{Way, neighbour},
        scenarios::{COMPANIONS, parse_all},
    },
    timestep::{Filter, MILLISECOND, Nanos, Overload, Policy, Presentation, Rate, Rule},
    trace::Setup,
};

const TICK_RATES: [f64; 15] =
    [5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 50.0, 60.0, 64.0, 75.0, 90.0, 100.0, 120.0, 144.0, 240.0];
const STEP_LIMITS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 30, 60, 120, 240];
const TIME_LIMITS_MS: [i64; 12] = [2, 4, 8, 16, 25, 50, 80, 100, 150, 250, 500, 1000];

impl Dashboard {
    pub(super) fn change_policies(&mut self, change: impl FnOnce(&mut Vec<Policy>, usize)) {
        let mut policies = self.setup().policies.clone();
        change(&mut policies, self.view.focus);
        self.change_setup(Setup { policies, scene: self.setup().scene });
    }

    pub(super) fn toggle_comparing(&mut self) {
        self.view.is_comparing = !self.view.is_comparing;
        if let (true, [only]) = (self.view.is_comparing, self.setup().policies.as_slice()) {
            let others = parse_all(&COMPANIONS).into_iter().filter(|other| other.rule != only.rule).take(3);
            let others: Vec<Policy> = others.map(|other| Policy { rate: only.rate, ..other }).collect();
            self.change_policies(|policies, _| policies.extend(others));
        }
    }

    pub(super) fn remove_lane(&mut self) {
        if self.simulation.lanes.len() == 1 {
            return self.notify("the last lane stays; p changes its policy");
        }
        self.change_policies(|policies, focus| drop(policies.remove(focus)));
    }

    pub(super) fn change_tick_rate(&mut self, way: Way) {
        self.change_policies(|policies, focus| {
            let rate = &mut policies[focus].rate;
            *rate = next_rate(&TICK_RATES, *rate, way);
        });
    }

    pub(super) fn change_presentation(&mut self) {
        if !self.setup().policies[self.view.focus].rule.count.is_fixed() {
            return self.notify("without a fixed step there is nothing to blend");
        }
        self.change_policies(|policies, focus| {
            policies[focus].presentation = after(&Presentation::ALL, policies[focus].presentation);
        });
    }

    pub(super) fn change_limit(&mut self, way: Way) {
        let policy = &self.setup().policies[self.view.focus];
        match with_next_limit(policy.rule.clone(), way) {
            // With another limit it is no longer that engine's rule.
            Some(rule) if rule != policy.rule => {
                let changed = Policy::new(rule, policy.rate, policy.presentation);
                self.change_policies(|policies, focus| policies[focus] = changed);
            }
            Some(_) => {}
            None => self.notify("this policy has no limit to change; p picks another"),
        }
    }
}

pub(super) fn next_rate(rates: &[f64], current: Rate, way: Way) -> Rate {
    neighbour(rates, current.as_hz(), way).to_string().parse().unwrap_or(current)
}

fn with_next_limit(mut rule: Rule, way: Way) -> Option<Rule> {
    let next_time =
        |limit: &mut Nanos| *limit = neighbour(&TIME_LIMITS_MS.map(|millis| millis * MILLISECOND), *limit, way);
    match &mut rule.overload {
        Overload::Clamp(steps) | Overload::Drop(steps) | Overload::Carry(steps) | Overload::Reset(steps) => {
            *steps = neighbour(&STEP_LIMITS, *steps, way);
        }
        Overload::ClampTime(limit) | Overload::Resync(limit) | Overload::Budget(limit) => next_time(limit),
        Overload::Unbounded => match rule.filters.first_mut()? {
            Filter::MaxDt(limit) | Filter::Mean { guard: Some(limit), .. } => next_time(limit),
            Filter::Outlier(count) | Filter::Mean { frames: count, .. } => {
                *count = neighbour(&STEP_LIMITS, *count, way);
            }
            Filter::Snap(_) | Filter::Smooth => return None,
        },
    }
    Some(rule)
}
