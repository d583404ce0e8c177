//! Who gets a key: a pop-up, then the screen, then the source of the frames, then the lanes and the dashboard itself.

use termina::event::{
    KeyCode::{self, Char, Enter},
    MouseEvent,
};

use super::Dashboard;
use crate::dashboard::{
    command::Command,
    keys::{
        self,
        Direction::{self, Less, More},
        GroupHelp, KeyGroup, bind, neighbour,
    },
    live,
    model::{Source, lanes},
    popups::{Choice, Destination, Help, PolicyField, Popup, Reply},
    replay,
    scenarios::SCENARIOS,
    screens::{Handled, Switch},
    view::{Window, ZOOMS},
};
use crate::trace::MAX_LANES;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    Quit,
    Help,
    Pause,
    Step,
    Compare,
    Timeline,
    EditPolicy,
    AddLane,
    Scenario(usize),
    Zoom(Direction),
    SwitchWindow,
    ResetFigures,
}

#[rustfmt::skip]
static KEYS: KeyGroup<Action> = KeyGroup { title: "everywhere", bindings: &[
    bind("q", "quit", &[(Char('q'), Action::Quit)]).hint("quit", 0),
    bind("?", "this help", &[(Char('?'), Action::Help)]).hint("help", 1),
    bind("space", "pause", &[(Char(' '), Action::Pause)]).hint("pause", 2),
    bind(".", "one frame forward", &[(Char('.'), Action::Step)]),
    bind("enter", "the timeline", &[(Enter, Action::Timeline)]).hint("timeline", 4),
    bind("c", "compare policies", &[(Char('c'), Action::Compare)]).hint("compare", 5),
    bind("p", "type the lane's policy", &[(Char('p'), Action::EditPolicy)]).hint("policy", 8),
    bind("a", "add a lane", &[(Char('a'), Action::AddLane)]).hint_with_several_lanes("add", 10),
    bind("1-6", "load a scenario", &[
        (Char('1'), Action::Scenario(0)), (Char('2'), Action::Scenario(1)), (Char('3'), Action::Scenario(2)),
        (Char('4'), Action::Scenario(3)), (Char('5'), Action::Scenario(4)), (Char('6'), Action::Scenario(5)),
    ]).hint("scenarios", 7),
    bind("+ -", "zoom in, out", &[
        (Char('+'), Action::Zoom(Less)), (Char('='), Action::Zoom(Less)), (Char('-'), Action::Zoom(More)),
    ]).hint("zoom", 15),
    bind("w", "whole run or last 5 s", &[(Char('w'), Action::SwitchWindow)]),
    bind("x", "reset the figures", &[(Char('x'), Action::ResetFigures)]),
]};

/// Replays the recording that was stopped last.
pub const REPLAY_KEY: char = 'R';

impl Dashboard {
    pub fn press(&mut self, key: KeyCode) -> Option<Command> {
        self.model.notice = None;
        if self.press_in_popup(key) {
            return None;
        }
        if let Handled::Yes(switch) = self.screen.press(key, &mut self.model) {
            self.switch(switch);
            return None;
        }
        let command = self.press_outside_screen(key);
        self.take_news();
        command
    }

    /// A letter with Ctrl, other than those that the run loop keeps.
    pub fn press_control(&mut self, letter: char) {
        if let Some(Popup::Policy(field)) = &mut self.popup {
            field.press_control(letter);
        } else if let Some(field) = self.screen.text_field() {
            field.press_control(letter);
        }
    }

    /// Pasted text goes into an open text field, and is never taken for keys.
    pub fn paste(&mut self, text: &str) {
        if let Some(Popup::Policy(field)) = &mut self.popup {
            text.trim().chars().for_each(|letter| _ = field.press(Char(letter)));
        } else if let Some(field) = self.screen.text_field() {
            text.trim().chars().for_each(|letter| field.press(Char(letter)));
        }
    }

    /// While no screen has a use for the mouse, the terminal keeps it for selecting text.
    pub fn wants_mouse(&self) -> bool {
        self.popup.is_none() && self.screen.wants_mouse()
    }

    pub fn point(&mut self, mouse: MouseEvent) {
        if self.wants_mouse() {
            self.screen.point(mouse, &mut self.model);
        }
    }

    /// The keys that work here and now.
    pub(in crate::dashboard) fn key_groups(&self) -> Vec<GroupHelp> {
        let source = if self.model.live().is_some() { live::KEYS.describe() } else { replay::KEYS.describe() };
        let shared = [source, lanes::KEYS.describe(), KEYS.describe()];
        keys::reachable(self.screen.keys().into_iter().chain(shared).collect())
    }

    /// Returns whether a pop-up took the key.
    fn press_in_popup(&mut self, key: KeyCode) -> bool {
        let Some(mut popup) = self.popup.take() else { return false };
        match popup.press(key) {
            Reply::Stay => self.popup = Some(popup),
            Reply::Close => {}
            Reply::PassOn => return false,
            Reply::Chosen(Choice::Policy(Destination::Lane(_), policy)) => self.model.set_typed_policy(policy),
            Reply::Chosen(Choice::Policy(Destination::NewLane, policy)) => {
                self.model.add_lane(policy);
                self.screen.show_added_lane(&mut self.model);
            }
            Reply::Chosen(Choice::Finding(finding)) => {
                if let Some((replay, _)) = self.model.replay_mut() {
                    let notice = replay.jump_to_finding(&finding);
                    self.model.notify(notice);
                }
            }
        }
        true
    }

    fn press_outside_screen(&mut self, key: KeyCode) -> Option<Command> {
        let model = &mut self.model;
        match (&mut model.source, live::KEYS.action(key), replay::KEYS.action(key)) {
            (Source::Live(live), Some(action), _) => return live.act(action, &mut model.simulation),
            (Source::Replay(replay), _, Some(action)) => {
                if let Some(notice) = replay.act(action) {
                    model.notify(notice);
                }
            }
            (_, Some(_), _) => model.notify("that key is for a live run; a replay's frames stay as they were recorded"),
            (_, _, Some(_)) => model.notify("that key is for a replay; press r to record a trace"),
            (_, None, None) if key == Char(REPLAY_KEY) => return self.last_recording.clone().map(Command::Replay),
            (_, None, None) => match lanes::KEYS.action(key) {
                Some(action) => model.act_on_lanes(action),
                None => return self.act(KEYS.action(key)?),
            },
        }
        None
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let model = &mut self.model;
        match action {
            Action::Quit => return Some(Command::Quit),
            Action::Help => self.popup = Some(Popup::Help(Help::new(self.key_groups(), self.screen.terms()))),
            Action::Pause => model.set_paused(!model.is_paused()),
            Action::Step => {
                model.set_paused(true);
                let Some((replay, _)) = model.replay_mut() else { return Some(Command::Step) };
                replay.step(More);
            }
            Action::Timeline => self.switch(Some(Switch::Timeline)),
            Action::Compare => {
                model.add_companions();
                self.switch(Some(Switch::Compare));
            }
            Action::EditPolicy if !model.focused().subject.is_observed() => {
                self.open_policy_field(Destination::Lane(self.model.focus()));
            }
            Action::EditPolicy | Action::AddLane if model.simulation.lanes.len() >= MAX_LANES => {
                model.notify(format!("{MAX_LANES} lanes is the most; press d to remove one"));
            }
            Action::EditPolicy | Action::AddLane => self.open_policy_field(Destination::NewLane),
            Action::Scenario(index) => {
                model.load_scenario(&SCENARIOS[index]);
                self.switch(Some(Switch::Compare));
                return Some(Command::Realign);
            }
            Action::Zoom(direction) => model.view.sweep = neighbour(&ZOOMS, model.view.sweep, direction),
            Action::SwitchWindow => {
                model.view.window = keys::next_in_cycle(&[Window::WholeRun, Window::Recent], model.view.window);
            }
            Action::ResetFigures => model.simulation.reset_tallies(),
        }
        None
    }

    fn open_policy_field(&mut self, destination: Destination) {
        self.popup = Some(Popup::Policy(PolicyField::new(destination, &self.model.focused().subject.policy)));
    }
}
