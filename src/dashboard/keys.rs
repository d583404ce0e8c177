//! Tables of keys. Whoever acts on a key owns its table, which gives the dispatch, the hints and the help.

use termina::event::KeyCode;

use crate::timestep::Rate;

/// The keys of one screen or source of frames, under one heading of the help.
pub struct KeyGroup<Action: 'static> {
    pub title: &'static str,
    pub bindings: &'static [Binding<Action>],
}

/// Keys that belong together, with one line of help.
pub struct Binding<Action: 'static> {
    label: &'static str,
    help: &'static str,
    hint: Option<Hint>,
    keys: &'static [(KeyCode, Action)],
}

/// A word for the bottom line.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Hint {
    pub word: &'static str,
    /// The lowest ranks come first, and so survive on a narrow screen.
    pub rank: u8,
    pub needs_several_lanes: bool,
}

pub const fn bind<Action>(
    label: &'static str,
    help: &'static str,
    keys: &'static [(KeyCode, Action)],
) -> Binding<Action> {
    Binding { label, help, hint: None, keys }
}

impl<Action> Binding<Action> {
    pub const fn hint(self, word: &'static str, rank: u8) -> Self {
        Self { hint: Some(Hint { word, rank, needs_several_lanes: false }), ..self }
    }

    pub const fn hint_with_several_lanes(self, word: &'static str, rank: u8) -> Self {
        Self { hint: Some(Hint { word, rank, needs_several_lanes: true }), ..self }
    }
}

impl<Action: Copy> KeyGroup<Action> {
    pub fn action(&self, key: KeyCode) -> Option<Action> {
        let mut keys = self.bindings.iter().flat_map(|binding| binding.keys);
        keys.find(|(bound, _)| *bound == key).map(|(_, action)| *action)
    }

    pub fn describe(&self) -> GroupHelp {
        let line = |binding: &Binding<Action>| KeyHelp {
            label: binding.label,
            help: binding.help,
            hint: binding.hint,
            keys: binding.keys.iter().map(|(key, _)| *key).collect(),
        };
        GroupHelp { title: self.title, lines: self.bindings.iter().map(line).collect() }
    }
}

/// A group as the help and the hints see it, without its actions.
pub struct GroupHelp {
    pub title: &'static str,
    pub lines: Vec<KeyHelp>,
}

pub struct KeyHelp {
    pub label: &'static str,
    pub help: &'static str,
    pub hint: Option<Hint>,
    keys: Vec<KeyCode>,
}

/// Takes groups in the order in which they are offered a key, and leaves out the lines that never get one.
pub fn reachable(mut groups: Vec<GroupHelp>) -> Vec<GroupHelp> {
    let mut taken: Vec<KeyCode> = Vec::new();
    for group in &mut groups {
        group.lines.retain(|line| line.keys.iter().any(|key| !taken.contains(key)));
        taken.extend(group.lines.iter().flat_map(|line| &line.keys));
    }
    groups
}

/// Which way a key moves a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Less,
    More,
}

/// The next of a rising list of settings in a direction, or the current one at the end of the list.
pub fn neighbour<T: Copy + PartialOrd>(settings: &[T], current: T, direction: Direction) -> T {
    let next = match direction {
        Direction::Less => settings.iter().rfind(|&&setting| setting < current),
        Direction::More => settings.iter().find(|&&setting| setting > current),
    };
    next.copied().unwrap_or(current)
}

pub fn neighbouring_rate(hertz: &[f64], current: Rate, direction: Direction) -> Rate {
    Rate::from_hz(neighbour(hertz, current.as_hz(), direction)).unwrap_or(current)
}

pub fn next_in_cycle<T: Copy + PartialEq>(cycle: &[T], current: T) -> T {
    cycle[cycle.iter().position(|&item| item == current).map_or(0, |index| (index + 1) % cycle.len())]
}
