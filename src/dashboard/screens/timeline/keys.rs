//! The timeline's keys.

use termina::event::KeyCode::{self, Char, End, Enter, Escape, Home, Left, PageDown, PageUp, Right};

use super::{
    Timeline,
    go_to::{GoTo, Outcome},
    viewport::Viewport,
};
use crate::dashboard::{
    keys::{
        Direction::{self, Less, More},
        GroupHelp, KeyGroup, bind,
    },
    model::Model,
    screens::switch::{Handled, Switch},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    /// By a column, which is a frame when zoomed in.
    Move(Direction),
    Step(Direction),
    Page(Direction),
    Tenth(Direction),
    ToEnd(Direction),
    Stutter(Direction),
    Trigger,
    Longest,
    GoTo,
    Zoom(Direction),
    Fit,
    /// Starts or ends the selection at the cursor.
    Select(Direction),
    Deselect,
    Play,
    OtherRun,
    Motion,
}

#[rustfmt::skip]
static KEYS: KeyGroup<Action> = KeyGroup { title: "timeline", bindings: &[
    bind("arrows", "move the cursor", &[(Left, Action::Move(Less)), (Right, Action::Move(More))]).hint("move", 5),
    bind(", .", "one frame back, forward", &[(Char(','), Action::Step(Less)), (Char('.'), Action::Step(More))]),
    bind("< >", "a screenful back, forward", &[(Char('<'), Action::Page(Less)), (Char('>'), Action::Page(More))]),
    bind("pg keys", "a tenth back, forward", &[(PageUp, Action::Tenth(Less)), (PageDown, Action::Tenth(More))]),
    bind("home end", "the first, the newest frame", &[(Home, Action::ToEnd(Less)), (End, Action::ToEnd(More))]),
    bind("n N", "next, previous slow frame", &[(Char('n'), Action::Stutter(More)), (Char('N'), Action::Stutter(Less))])
        .hint("slow frame", 2),
    bind("!", "the lane's next trigger", &[(Char('!'), Action::Trigger)]),
    bind("m", "the longest frame", &[(Char('m'), Action::Longest)]).hint("longest", 14),
    bind("g", "go to a frame or a time", &[(Char('g'), Action::GoTo)]).hint("go to", 7),
    bind("+ -", "zoom in, out", &[(Char('+'), Action::Zoom(Less)), (Char('='), Action::Zoom(Less)), (Char('-'), Action::Zoom(More))])
        .hint("zoom", 2),
    bind("0", "fit the selection, or all", &[(Char('0'), Action::Fit)]).hint("fit", 6),
    bind("[ ]", "select from here, to here", &[(Char('['), Action::Select(Less)), (Char(']'), Action::Select(More))])
        .hint("select", 7),
    bind("esc", "select nothing", &[(Escape, Action::Deselect), (Char('x'), Action::Deselect)]),
    bind("enter", "the motion at the cursor", &[(Enter, Action::Motion)]).hint("motion", 4),
] };

#[rustfmt::skip]
static REPLAY_KEYS: KeyGroup<Action> = KeyGroup { title: "timeline", bindings: &[
    bind("space", "play or pause", &[(Char(' '), Action::Play)]).hint("play", 4),
] };

#[rustfmt::skip]
static TWO_RUN_KEYS: KeyGroup<Action> = KeyGroup { title: "timeline", bindings: &[
    bind("o", "move to the other run", &[(Char('o'), Action::OtherRun)]).hint("other run", 2),
] };

impl Timeline {
    fn groups(&self) -> impl Iterator<Item = &'static KeyGroup<Action>> {
        let optional = [(&REPLAY_KEYS, !self.is_live), (&TWO_RUN_KEYS, self.has_two_runs)];
        [&KEYS].into_iter().chain(optional.into_iter().filter(|(_, applies)| *applies).map(|(group, _)| group))
    }

    pub fn keys(&self) -> GroupHelp {
        GroupHelp { title: KEYS.title, lines: self.groups().flat_map(|group| group.describe().lines).collect() }
    }

    pub fn press(&mut self, key: KeyCode, model: &mut Model) -> Handled {
        self.inputs += 1;
        if let Some(mut go_to) = self.go_to.take() {
            match go_to.press(key, model.profile().trace()) {
                Outcome::Typing => self.go_to = Some(go_to),
                Outcome::Cancelled => {}
                Outcome::Chosen(index) => model.move_cursor(index),
            }
            return Handled::Yes(None);
        }
        let Some(action) = self.groups().find_map(|group| group.action(key)) else { return Handled::No };
        // Keys can come faster than paints, and each goes by what the one before did.
        self.refresh(model);
        match (action, self.sight(model).map(|sight| sight.viewport)) {
            (Action::Motion, _) => return Handled::Yes(Some(Switch::Motion)),
            // Only the run loop can make a live run's next frame.
            (Action::Step(More), _) if model.live().is_some_and(|live| live.recent.cursor.is_none()) => {
                return Handled::No;
            }
            (_, Some(viewport)) => self.act(action, viewport, model),
            (_, None) => {}
        }
        Handled::Yes(None)
    }

    fn act(&mut self, action: Action, viewport: Viewport, model: &mut Model) {
        let (cursor, total) = (model.cursor(), viewport.total);
        let moved = |frames: usize, direction| match direction {
            Less => cursor.saturating_sub(frames),
            More => (cursor + frames).min(total - 1),
        };
        match action {
            Action::Move(direction) => {
                let start = moved(viewport.zoom.frames, direction) / viewport.zoom.frames * viewport.zoom.frames;
                let longest = model.profile().longest_within(start..total.min(start + viewport.zoom.frames));
                model.move_cursor(longest.unwrap_or(cursor));
            }
            Action::Step(direction) => model.move_cursor(moved(1, direction)),
            Action::Page(direction) => model.move_cursor(moved(viewport.zoom.span(viewport.width), direction)),
            Action::Tenth(direction) => model.move_cursor(moved(total.div_ceil(10), direction)),
            Action::ToEnd(Less) => model.move_cursor(0),
            Action::ToEnd(More) => model.move_cursor_to_end(),
            Action::Stutter(direction) => go_to_stutter(model, direction),
            Action::Trigger => go_to_trigger(model),
            Action::Longest => {
                let frames = model.profile().selection().unwrap_or(0..total);
                model.move_cursor(model.profile().longest_within(frames).unwrap_or(cursor));
            }
            Action::GoTo => self.go_to = Some(GoTo::default()),
            Action::Zoom(direction) => {
                let offset = viewport.column_of(cursor).map_or(viewport.width / 2, |column| viewport.offset_of(column));
                self.scroll.zoom_by(direction, viewport, offset, model);
            }
            Action::Fit => match model.profile().selection().filter(|frames| frames.contains(&cursor)) {
                Some(frames) => self.scroll.show(frames, viewport, model),
                None => self.scroll.fit(model),
            },
            Action::Select(end) => select(model, end),
            Action::Deselect => model.profile_mut().select(None),
            Action::Play => play_or_pause(model),
            Action::OtherRun => {
                if let Some((replay, simulation)) = model.replay_mut() {
                    replay.switch_to(simulation, 1 - replay.playback.active_run());
                }
            }
            Action::Motion => {}
        }
    }
}

/// It goes round from the last to the first.
fn go_to_stutter(model: &mut Model, direction: Direction) {
    const STOPS_IN_A_ROW: usize = 3;
    let (stutters, cursor) = (model.profile().stutters(), model.cursor());
    // A slowdown is thousands of slow frames in a row, and its first few stand for it.
    let is_stop =
        |&rank: &usize| rank < STOPS_IN_A_ROW || stutters[rank - STOPS_IN_A_ROW] + STOPS_IN_A_ROW < stutters[rank];
    let split = stutters.partition_point(|&index| index < cursor + usize::from(direction == More));
    let mut round = (split..stutters.len()).chain(0..split);
    let next = if direction == More { round.find(is_stop) } else { round.rfind(is_stop) };
    match next.map(|rank| &stutters[rank]) {
        Some(&index) => model.move_cursor(index),
        None if model.profile().stats().is_none() => model.notify("still looking for slow frames"),
        None => model.notify("no frame is slow enough to see; press m for the longest"),
    }
}

fn go_to_trigger(model: &mut Model) {
    let profile = model.profile();
    match profile.lanes().trigger_after(profile.trace(), model.focus(), model.cursor()) {
        _ if profile.lanes().is_walking() => model.notify("still working out the lanes"),
        Some(index) => model.move_cursor(index),
        None => model.notify("this lane never hits a limit"),
    }
}

/// Moves one end of the selection to the cursor. The other stays if it can, and is otherwise the trace's.
fn select(model: &mut Model, end: Direction) {
    let (cursor, total) = (model.cursor(), model.profile().trace().frames.len());
    let selected = model.profile().selection().unwrap_or(0..total);
    let frames = match end {
        Less => cursor..if selected.end > cursor { selected.end } else { total },
        More => (if selected.start <= cursor { selected.start } else { 0 })..cursor + 1,
    };
    model.profile_mut().select(Some(frames));
}

/// At the end of a trace, playing starts again.
fn play_or_pause(model: &mut Model) {
    let plays = model.is_still();
    if let Some((replay, _)) = model.replay_mut() {
        if plays && replay.playback.is_at_end() && !replay.playback.is_growing() {
            replay.playback.seek_to(0);
        }
        replay.is_paused = !plays;
    }
}
