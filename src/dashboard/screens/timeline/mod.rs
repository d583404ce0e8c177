//! The timeline: the whole trace in a strip, zoomable frame bars, a row of ticks for each lane, and a cursor.
//!
//! It reads a [`Profile`](crate::dashboard::profile::Profile) and no physics, so a picture costs the same anywhere in
//! any trace.

mod axis;
mod bars;
mod frames;
mod freezes;
mod go_to;
mod header;
mod keys;
mod lanes;
mod layout;
mod lists;
mod marks;
mod mouse;
mod place;
mod readout;
mod scroll;
mod sight;
mod strip;
mod viewport;
mod work;

use std::cell::Cell;

use ratatui::layout::Rect;

use self::{
    go_to::GoTo,
    layout::{Contents, Layout},
    mouse::Drag,
    scroll::Scroll,
    sight::Sight,
};
use crate::{
    analysis::{comparison::margin_name, histograms::Scales},
    dashboard::{
        model::Model,
        painter::Painting,
        panels::histograms::{self, Figures},
        popups::Term,
        surface::Surface,
        text_field::TextField,
    },
    timestep::{MILLISECOND, Nanos},
};

pub const TERMS: &[Term] = &[
    ("strip", "The whole trace by time. The line under it marks the frames in view."),
    ("bar", "A frame's length. Zoomed out, it is the longest frame of its column."),
    ("slow frame", "One long enough for a player to see. It has a red dot."),
    ("diamond", "A frame of a finding. The worst is filled, and has the finding's number."),
    ("step", "The focused lane's tick length. A frame above that line owes over one tick."),
    ("if", "Marks a lane that is a model: what that policy would do, not what your game did."),
    ("! + - p", "In a lane: its limit fired; ten ticks or more; too busy for this frame; paused or unknown."),
    ("mouse", "Click to go there or to focus a lane, drag to select, and the wheel zooms."),
];

/// A moving picture is drawn this often, and less on a thin link. Figures that change faster cannot be read.
const MOVING_PERIOD: Nanos = 100 * MILLISECOND;

pub struct Timeline {
    scroll: Scroll,
    go_to: Option<GoTo>,
    drag: Option<Drag>,
    /// Where it was last painted, which the keys and the mouse go by.
    area: Cell<Rect>,
    is_live: bool,
    has_two_runs: bool,
    /// Counts keys and clicks, each of which shows at once, even while frames come in.
    inputs: u64,
}

impl Timeline {
    pub fn new(model: &Model) -> Self {
        Self {
            scroll: Scroll::default(),
            go_to: None,
            drag: None,
            area: Cell::default(),
            is_live: model.live().is_some(),
            has_two_runs: model.runs().len() > 1,
            inputs: 0,
        }
    }

    pub fn text_field(&mut self) -> Option<&mut TextField> {
        self.go_to.as_mut().map(|go_to| &mut go_to.field)
    }

    pub fn refresh(&mut self, model: &mut Model) {
        if self.is_live {
            let cursor = model.cursor();
            model.profile_mut().refresh(cursor);
        }
        if let Some(viewport) = self.sight(model).map(|sight| sight.viewport) {
            self.scroll.settle(viewport, model);
        }
    }

    /// None if there is no frame to show, or no room.
    fn sight<'a>(&self, model: &'a Model) -> Option<Sight<'a>> {
        let (profile, runs, cursor) = (model.profile(), model.runs(), model.cursor());
        let lanes = &profile.segment_at(cursor)?.lanes;
        let contents = Contents {
            runs: runs.len() as u16,
            lanes: lanes.len() as u16,
            longest_label: lanes.iter().map(|lane| margin_name(&lane.subject).len() as u16).max()?,
            has_selection: profile.selection().is_some() && !self.drag.is_some_and(Drag::is_first_selection),
        };
        let layout = Layout::new(self.area.get(), contents)?;
        Some(Sight {
            runs,
            profile,
            cursor,
            focus: model.view.focus.min(lanes.len() - 1),
            viewport: self.scroll.viewport(layout.bars.width, model),
            layout,
            is_live: self.is_live,
            simulated: &model.simulation.lanes,
        })
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        self.area.set(area);
        let Some(sight) = self.sight(model) else {
            return painting.still(area, (), |surface| surface.explain(area, "no frames yet"));
        };
        let charts = Rect { height: area.height - sight.layout.histograms.height, ..area };
        let state = state(model);
        let settings = (self.inputs, &self.go_to, sight.focus, model.simulation.runs, &state);
        let draw = |surface: &mut Surface| self.draw(surface, &sight, &state);
        if model.is_cursor_moving() || (sight.profile.is_growing() && !(self.is_live && model.is_paused())) {
            painting.every(MOVING_PERIOD, charts, settings, draw);
        } else {
            let revisions: Vec<u64> = sight.runs.iter().map(|run| run.revision()).collect();
            painting.still(charts, (settings, revisions, sight.cursor, sight.viewport), draw);
        }
        paint_histograms(&sight, painting);
    }

    fn draw(&self, surface: &mut Surface, sight: &Sight, state: &str) {
        header::draw(surface, sight, state);
        surface.within(sight.layout.frame).border();
        strip::draw(surface, sight);
        frames::draw(surface, sight);
        lanes::draw(surface, sight);
        axis::draw(surface, sight);
        match &self.go_to {
            Some(go_to) => go_to.draw(surface, sight),
            None => readout::draw(surface, sight),
        }
        lists::draw(surface, sight);
    }
}

/// Whether the cursor is moving, and why, as a badge.
fn state(model: &Model) -> String {
    let recording = if model.live().is_some_and(|live| live.recorded.is_some()) { "REC, " } else { "" };
    let state = match model.replay() {
        None if model.is_paused() => "PAUSED".into(),
        None if model.is_cursor_moving() => "live".into(),
        None => "live; End rejoins".into(),
        Some(replay) if replay.is_searching() => "searching".into(),
        Some(replay) if replay.playback.is_following() && !replay.is_paused => "following".into(),
        Some(replay) if replay.playback.is_growing() && replay.is_paused => "PAUSED; End follows".into(),
        Some(replay) if replay.is_paused && !(0.99..1.01).contains(&replay.playback.speed) => {
            format!("PAUSED {}x", replay.playback.speed)
        }
        Some(replay) if replay.is_paused => "PAUSED".into(),
        Some(_) if model.is_still() => "end".into(),
        Some(replay) => format!("playing {}x", replay.playback.speed),
    };
    format!(" {recording}{state} ")
}

fn paint_histograms(sight: &Sight, painting: &mut Painting) {
    let (area, lanes) = (sight.layout.histograms, &sight.segment().lanes);
    if area.is_empty() {
        return;
    }
    let Some(counted) = sight.profile.figures().filter(|counted| counted.len() == lanes.len()) else {
        return painting.still(area, (), |surface| surface.explain(area, "counting"));
    };
    let figures = Figures {
        tally: &counted[sight.focus].tally,
        scales: Scales::covering(
            lanes.iter().zip(counted).map(|(lane, counted)| (&lane.subject.policy, &counted.tally)),
        ),
        subject: sight.focused(),
        output: sight.profile.trace().basis.output,
        frames: sight.profile.range_name(sight.cursor),
        lane: (lanes.len() > 1).then_some(sight.focus),
        is_live: sight.is_live,
    };
    let key = (sight.focus, sight.profile.selection(), sight.profile.plan_version(), sight.segment().number);
    histograms::paint(&figures, (key, sight.run_number()), area, painting);
}

#[cfg(test)]
mod tests;
