//! Decides which panels to draw in a frame. Sweeps go out at once; the rest take turns, and wait for the link.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect, Size},
    widgets::{Clear, Widget},
};

use super::{
    Dashboard, layout,
    panels::{self, Cadence, Panel, Progress},
};
use crate::timestep::Nanos;

/// The areas that may have changed.
#[derive(Debug, Default)]
pub struct Damage {
    pub urgent: Vec<Rect>,
    pub deferred: Vec<Rect>,
}

struct Slot {
    panel: Panel,
    area: Rect,
    due: Nanos,
}

pub struct Painter {
    buffer: Buffer,
    slots: Vec<Slot>,
    /// The dashboard's revision and segment when it was last drawn whole.
    drawn: Option<(u64, u64)>,
    progress: Progress,
    overlay: Option<Rect>,
}

impl Painter {
    pub fn new(size: Size) -> Self {
        let buffer = Buffer::empty((Position::ORIGIN, size).into());
        Self { buffer, slots: Vec::new(), drawn: None, progress: Progress::default(), overlay: None }
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// While the screen `is_behind`, slow panels are not drawn anew, since their last picture has yet to get there.
    pub fn paint(&mut self, dashboard: &Dashboard, now: Nanos, is_behind: bool) -> Damage {
        let simulation = &dashboard.simulation;
        let (state, mut damage) = (Some((dashboard.revision, simulation.segments)), Damage::default());
        let before =
            std::mem::replace(&mut self.progress, Progress { clock: simulation.clock, frames: simulation.frames });
        if dashboard.is_seeking() && self.drawn.is_some() {
            // The lanes race past during a seek; only its progress is worth showing.
            for slot in self.slots.iter().filter(|slot| matches!(slot.panel, Panel::Status | Panel::Hints)) {
                redraw(slot, dashboard, &mut self.buffer, &mut damage);
            }
            return damage;
        }
        if std::mem::replace(&mut self.drawn, state) != state {
            self.paint_all(dashboard, now);
            damage.deferred.push(self.buffer.area);
            return damage;
        }

        for slot in self.slots.iter().filter(|slot| slot.panel.cadence() == Cadence::Sweep && before != self.progress) {
            slot.panel.draw(dashboard, slot.area, &mut self.buffer, Some(before), &mut damage.urgent);
        }
        // One slow panel a frame keeps frames even in size, unless frames are too rare for all to get a turn.
        for slot in self.slots.iter_mut().filter(|_| !is_behind) {
            let Cadence::Every(period) = slot.panel.cadence() else { continue };
            if now >= slot.due + if damage.deferred.is_empty() { 0 } else { period / 4 } {
                slot.due = (slot.due + period).max(now + period / 2);
                redraw(slot, dashboard, &mut self.buffer, &mut damage);
            }
        }
        if self
            .overlay
            .is_some_and(|overlay| damage.urgent.iter().chain(&damage.deferred).any(|area| area.intersects(overlay)))
        {
            panels::overlay(dashboard, &mut self.buffer);
        }
        damage
    }

    fn paint_all(&mut self, dashboard: &Dashboard, now: Nanos) {
        self.buffer.reset();
        let panels = layout::arrange(dashboard, self.buffer.area).into_iter().filter(|(_, area)| !area.is_empty());
        self.slots = panels.map(|(panel, area)| Slot { panel, area, due: now }).collect();
        for slot in &self.slots {
            slot.panel.draw(dashboard, slot.area, &mut self.buffer, None, &mut Vec::new());
        }
        self.overlay = (self.slots.len() > 1).then(|| panels::overlay(dashboard, &mut self.buffer)).flatten();
    }
}

fn redraw(slot: &Slot, dashboard: &Dashboard, buffer: &mut Buffer, damage: &mut Damage) {
    Clear.render(slot.area, buffer);
    slot.panel.draw(dashboard, slot.area, buffer, None, &mut Vec::new());
    damage.deferred.push(slot.area);
}
