//! What each key does.

mod lanes;
mod overlay;
mod source;

use termina::event::KeyCode;

use super::{
    Dashboard, Load,
    keys::{self, Action, Way, neighbour},
    scenarios::SCENARIOS,
    state::{Mode, Overlay, Window, ZOOMS},
};
use crate::{
    timestep::MILLISECOND,
    trace::{Event, SceneKind, Setup},
};

const TICK_COSTS_MS: [i64; 12] = [0, 1, 2, 4, 8, 12, 15, 17, 19, 25, 35, 50];

/// What only the run loop can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Quit,
    Hitch,
    Step,
    /// Start the cadence afresh, so that the new segment's steps line up with its frames.
    Realign,
    ToggleRecording,
}

impl Dashboard {
    pub fn press(&mut self, key: KeyCode) -> Option<Command> {
        self.view.focus = self.view.focus.min(self.simulation.lanes.len() - 1);
        self.notice = None;
        if self.press_in_overlay(key) {
            self.revision += 1;
            return None;
        }
        let action = keys::action(key, self.controls().is_some())?;
        self.revision += u64::from(!matches!(action, Action::Live(_)));
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Quit => return Some(Command::Quit),
            Action::Help => self.view.overlay = Some(Overlay::Help),
            Action::Pause => self.is_paused = !self.is_paused,
            Action::Step => return self.step(),
            Action::Compare => self.toggle_comparing(),
            Action::Zoom(way) => self.view.sweep = neighbour(&ZOOMS, self.view.sweep, way),
            Action::SwitchWindow => {
                self.view.window = if self.view.window == Window::Recent { Window::WholeRun } else { Window::Recent };
            }
            Action::ResetFigures => self.simulation.reset_tallies(),
            Action::PickPolicy => self.open_policies(false),
            Action::AddLane => self.open_policies(true),
            Action::RemoveLane => self.remove_lane(),
            Action::Focus(way) => {
                let lanes = self.simulation.lanes.len();
                self.view.focus = (self.view.focus + if way == Way::More { 1 } else { lanes - 1 }) % lanes;
            }
            Action::Limit(way) => self.change_limit(way),
            Action::TickRate(way) => self.change_tick_rate(way),
            Action::Presentation => self.change_presentation(),
            Action::Scene => {
                let scene = after(&SceneKind::ALL, self.setup().scene);
                self.change_setup(Setup { scene, ..self.setup().clone() });
            }
            Action::Scenario(index) => {
                self.load_scenario(index);
                return Some(Command::Realign);
            }
            Action::TickCost(way) => {
                let costs = TICK_COSTS_MS.map(|millis| millis * MILLISECOND);
                self.apply(Event::TickCost(neighbour(&costs, self.tick_cost(), way)));
            }
            Action::ClearLoad => {
                self.view.scenario = None;
                self.set_load(Load::default());
                self.apply(Event::TickCost(0));
            }
            Action::Live(action) => return self.act_live(action),
            Action::Replay(action) => self.act_in_replay(action),
        }
        None
    }

    /// Changes a setting. A live run notes it for the trace; a replay works itself out again from the start.
    pub(super) fn apply(&mut self, event: Event) {
        match (&mut self.mode, event) {
            (Mode::Live(controls), event) => {
                self.simulation.apply(&event);
                // Settings replace one another, so a long pause with many changes still makes a short row.
                let is_replaced = |earlier: &Event| match (&event, earlier) {
                    (Event::Segment(_), Event::Segment(_) | Event::Input(_)) => true,
                    _ => matches!((&event, earlier), (Event::TickCost(_), Event::TickCost(_))),
                };
                controls.events.retain(|earlier| !is_replaced(earlier));
                controls.events.push(event);
            }
            (Mode::Replay(playback), Event::Segment(setup)) => playback.amend(&mut self.simulation, |overrides| {
                (overrides.policies, overrides.scene) = (setup.policies, Some(setup.scene));
            }),
            (Mode::Replay(playback), Event::TickCost(cost)) => {
                playback.amend(&mut self.simulation, |overrides| overrides.tick_cost = Some(cost));
            }
            (Mode::Replay(_), Event::Input(_) | Event::FrameRate(_)) => {}
        }
    }

    fn change_setup(&mut self, setup: Setup) {
        if setup != *self.setup() {
            self.view.scenario = None;
            self.apply(Event::Segment(setup));
        }
    }

    fn load_scenario(&mut self, index: usize) {
        let scenario = &SCENARIOS[index];
        self.apply(Event::TickCost(scenario.tick_cost));
        self.apply(Event::Segment(scenario.setup()));
        if self.controls().is_some() {
            self.set_load(scenario.load);
            self.set_fps(scenario.fps);
            self.is_paused = false;
        } else {
            self.notify("a replay keeps its own frames: only the lanes, the scene and the tick cost changed");
        }
        let view = &mut self.view;
        (view.is_comparing, view.focus, view.sweep, view.scenario) = (true, 0, scenario.sweep, Some(scenario));
    }
}

/// The next in a cycle.
fn after<T: Copy + PartialEq>(cycle: &[T], current: T) -> T {
    cycle[cycle.iter().position(|&item| item == current).map_or(0, |index| (index + 1) % cycle.len())]
}
