//! The one table of keys. It gives dispatch, the hints and the help.

use termina::event::KeyCode::{self, BackTab, Char, Down, End, Home, Left, PageDown, PageUp, Right, Tab, Up};

use crate::trace::Input;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Quit,
    Help,
    Pause,
    Step,
    Compare,
    Zoom(Way),
    SwitchWindow,
    ResetFigures,
    PickPolicy,
    AddLane,
    RemoveLane,
    Focus(Way),
    Limit(Way),
    TickRate(Way),
    Presentation,
    Scene,
    Scenario(usize),
    TickCost(Way),
    ClearLoad,
    Live(LiveAction),
    Replay(ReplayAction),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LiveAction {
    Hitch,
    PeriodicHitches,
    Jitter,
    FrameRate(Way),
    Record,
    Input(Input),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplayAction {
    StepBack,
    Seek(Way),
    SeekFar(Way),
    SeekToEnd(Way),
    Speed(Way),
    NextTrigger,
    WorstFrame,
    Findings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Less,
    More,
}

/// Keys that belong together, with one line of help.
pub struct Binding {
    pub label: &'static str,
    pub help: &'static str,
    /// A word for the bottom line, and the view in which it shows.
    pub hint: Option<(&'static str, Shown)>,
    keys: &'static [(KeyCode, Action)],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Always,
    Alone,
    Comparing,
}

const fn bind(label: &'static str, help: &'static str, keys: &'static [(KeyCode, Action)]) -> Binding {
    Binding { label, help, hint: None, keys }
}

impl Binding {
    const fn hint(mut self, word: &'static str, shown: Shown) -> Self {
        self.hint = Some((word, shown));
        self
    }

    pub fn applies(&self, is_live: bool) -> bool {
        match self.keys[0].1 {
            Action::Live(_) => is_live,
            Action::Replay(_) => !is_live,
            _ => true,
        }
    }
}

use Action::{Live, Replay};
use Shown::{Alone, Always, Comparing};
use Way::{Less, More};

#[rustfmt::skip]
pub static BINDINGS: [Binding; 33] = [
    bind("q", "quit", &[(Char('q'), Action::Quit)]).hint("quit", Always),
    bind("?", "this help", &[(Char('?'), Action::Help)]).hint("help", Always),
    bind("space", "pause", &[(Char(' '), Action::Pause)]).hint("pause", Alone),
    bind("h", "a real 100 ms hitch", &[(Char('h'), Live(LiveAction::Hitch))]).hint("hitch", Always),
    bind("c", "compare policies", &[(Char('c'), Action::Compare)]).hint("compare", Alone),
    bind("arrows", "seek 5 s; slower, faster", &[
        (Left, Replay(ReplayAction::Seek(Less))), (Right, Replay(ReplayAction::Seek(More))),
        (Down, Replay(ReplayAction::Speed(Less))), (Up, Replay(ReplayAction::Speed(More))),
    ]).hint("seek", Always),
    bind("i", "findings", &[(Char('i'), Replay(ReplayAction::Findings))]).hint("findings", Always),
    bind("tab", "focus the next lane", &[(Tab, Action::Focus(More)), (BackTab, Action::Focus(Less))]).hint("focus", Comparing),
    bind("p", "pick the lane's policy", &[(Char('p'), Action::PickPolicy)]).hint("policy", Always),
    bind("1-6", "load a scenario", &[
        (Char('1'), Action::Scenario(0)), (Char('2'), Action::Scenario(1)), (Char('3'), Action::Scenario(2)),
        (Char('4'), Action::Scenario(3)), (Char('5'), Action::Scenario(4)), (Char('6'), Action::Scenario(5)),
    ]).hint("scenarios", Always),
    bind("a", "add a lane", &[(Char('a'), Action::AddLane)]).hint("add", Comparing),
    bind("d", "remove the lane", &[(Char('d'), Action::RemoveLane)]).hint("remove", Comparing),
    bind("r", "start or stop recording", &[(Char('r'), Live(LiveAction::Record))]).hint("record", Always),
    bind("n", "jump to the next trigger", &[(Char('n'), Replay(ReplayAction::NextTrigger))]).hint("trigger", Always),
    bind("m", "jump to the worst frame", &[(Char('m'), Replay(ReplayAction::WorstFrame))]).hint("worst", Always),
    bind("+ -", "zoom in, out", &[(Char('+'), Action::Zoom(Less)), (Char('='), Action::Zoom(Less)), (Char('-'), Action::Zoom(More))])
        .hint("zoom", Always),
    bind("l L", "lower, raise the limit", &[(Char('l'), Action::Limit(Less)), (Char('L'), Action::Limit(More))]).hint("limit", Comparing),
    bind("t T", "lower, raise the tick rate", &[(Char('t'), Action::TickRate(Less)), (Char('T'), Action::TickRate(More))])
        .hint("tick rate", Always),
    bind("f F", "lower, raise the frame rate", &[
        (Char('f'), Live(LiveAction::FrameRate(Less))), (Char('F'), Live(LiveAction::FrameRate(More))),
    ]).hint("fps", Always),
    bind("k K", "lower, raise the tick cost", &[(Char('k'), Action::TickCost(Less)), (Char('K'), Action::TickCost(More))])
        .hint("tick cost", Comparing),
    bind("v", "interpolate, raw, extrapolate", &[(Char('v'), Action::Presentation)]).hint("presentation", Always),
    bind("s", "next scene", &[(Char('s'), Action::Scene)]).hint("scene", Always),
    bind("H", "periodic hitches", &[(Char('H'), Live(LiveAction::PeriodicHitches))]),
    bind("j", "more jitter, then none", &[(Char('j'), Live(LiveAction::Jitter))]),
    bind("0", "remove all load", &[(Char('0'), Action::ClearLoad)]),
    bind(".", "one frame forward", &[(Char('.'), Action::Step)]),
    bind(",", "one frame back", &[(Char(','), Replay(ReplayAction::StepBack))]),
    bind("pg keys", "seek a tenth", &[(PageUp, Replay(ReplayAction::SeekFar(Less))), (PageDown, Replay(ReplayAction::SeekFar(More)))]),
    bind("home end", "seek to the start, the end", &[
        (Home, Replay(ReplayAction::SeekToEnd(Less))), (End, Replay(ReplayAction::SeekToEnd(More))),
    ]),
    bind("w", "whole run or last 5 s", &[(Char('w'), Action::SwitchWindow)]),
    bind("x", "reset the histograms", &[(Char('x'), Action::ResetFigures)]),
    bind("left right", "hold to push the box", &[
        (Left, Live(LiveAction::Input(Input::Left))), (Right, Live(LiveAction::Input(Input::Right))),
    ]),
    bind("up", "kick the box", &[(Up, Live(LiveAction::Input(Input::Kick)))]),
];

/// A key's action in this mode or, failing that, in the other, so that the dashboard can say why it does nothing.
pub fn action(key: KeyCode, is_live: bool) -> Option<Action> {
    let bound = |binding: &'static Binding| Some((binding, binding.keys.iter().find(|(bound, _)| *bound == key)?.1));
    BINDINGS.iter().filter_map(bound).max_by_key(|(binding, _)| binding.applies(is_live)).map(|(_, action)| action)
}

/// The next of a rising list of settings in a direction, or the current one at the end of the list.
pub fn neighbour<T: Copy + PartialOrd>(settings: &[T], current: T, way: Way) -> T {
    let next = match way {
        Less => settings.iter().rfind(|&&setting| setting < current),
        More => settings.iter().find(|&&setting| setting > current),
    };
    next.copied().unwrap_or(current)
}
