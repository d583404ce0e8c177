//! Decides which panels to draw in a frame. Sweeps go out at once; the rest take turns, and wait for the link.
//!
//! In every frame a screen names its panels, each with a key that stands for what it shows. A panel is drawn again when
//! its key changes, so no code that changes state has to say what must be redrawn.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    panic::Location,
};

use ratatui::layout::{Rect, Size};

use super::{surface::Surface, theme::Theme};
use crate::{terminal::{Glyph, Grid}, timestep::{MILLISECOND, Nanos}};

/// A slow panel's new picture goes out in bands of about this many cells, one in each `BAND_PERIOD`. Sent whole, it
/// would make one frame several times the size of the others, and the frames behind it late.
const BAND_CELLS: u16 = 200;
const BAND_PERIOD: Nanos = 16 * MILLISECOND;
/// A panel that is drawn more often than this is an animation, which bands would tear.
const SLOW: Nanos = 250 * MILLISECOND;

/// The areas that may have changed.
#[derive(Debug, Default)]
pub struct Damage {
    pub urgent: Vec<Rect>,
    pub deferred: Vec<Rect>,
}

/// Something that fills the terminal with panels.
pub trait Paint {
    fn theme(&self) -> Theme;
    fn paint(&self, area: Rect, painting: &mut Painting);
}

/// What is known of a panel that is on the screen.
struct Slot {
    /// The call that named it, which tells it from another screen's panel in the same place.
    caller: &'static Location<'static>,
    area: Rect,
    key: u64,
    /// When a slow panel's next turn is.
    due: Nanos,
    /// How far a sweep has been drawn, on the lanes' clock.
    swept_to: Nanos,
}

pub struct Painter {
    grid: Grid,
    slots: Vec<Slot>,
    /// Drawn but not yet reported as damage, each with the time at which it will be.
    bands: Vec<(Nanos, Rect)>,
}

impl Painter {
    pub fn new(size: Size) -> Self {
        Self { grid: Grid::new(size), slots: Vec::new(), bands: Vec::new() }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// While the screen `is_behind`, slow panels are not drawn anew, since their last picture has yet to get there.
    pub fn paint(&mut self, subject: &impl Paint, now: Nanos, is_behind: bool) -> Damage {
        if !self.slots.is_empty()
            && let Some(damage) = self.pass(subject, now, is_behind, Pass::Update)
        {
            return damage;
        }
        self.grid.fill(self.grid.area(), Glyph::BLANK);
        self.slots.clear();
        self.bands.clear();
        self.pass(subject, now, is_behind, Pass::Fresh);
        Damage { urgent: Vec::new(), deferred: vec![self.grid.area()] }
    }

    /// Returns nothing if the panels are no longer where they were.
    fn pass(&mut self, subject: &impl Paint, now: Nanos, is_behind: bool, pass: Pass) -> Option<Damage> {
        let area = self.grid.area();
        let due = self.bands.extract_if(.., |(due, _)| *due <= now).map(|(_, band)| band).collect();
        let mut painting = Painting {
            painter: self,
            theme: subject.theme(),
            now,
            pass,
            named: 0,
            is_behind,
            is_frozen: false,
            cleared: Vec::new(),
            damage: Damage { urgent: Vec::new(), deferred: due },
        };
        subject.paint(area, &mut painting);
        let is_in_place = painting.pass != Pass::Rearranged && painting.named == painting.painter.slots.len();
        is_in_place.then_some(painting.damage)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Every panel is drawn, on an empty screen.
    Fresh,
    Update,
    /// An update found a panel out of place, and draws no more.
    Rearranged,
}

/// One frame's round of the panels.
pub struct Painting<'a> {
    painter: &'a mut Painter,
    theme: Theme,
    now: Nanos,
    pass: Pass,
    /// How many panels have been named so far.
    named: usize,
    is_behind: bool,
    is_frozen: bool,
    /// The panels that were drawn anew in this frame.
    cleared: Vec<Rect>,
    damage: Damage,
}

/// A named panel's slot, and whether its picture still holds.
enum Named {
    Stale(usize),
    Current(usize),
    Skipped,
}

impl Painting<'_> {
    /// A panel that changes only with its key.
    #[track_caller]
    pub fn still(&mut self, area: Rect, key: impl Hash, draw: impl FnOnce(&mut Surface)) {
        if let Named::Stale(_) = self.name(area, key) {
            self.redraw(area, draw);
        }
    }

    /// A panel that also changes with time, and is drawn about once in every `period`.
    #[track_caller]
    pub fn every(&mut self, period: Nanos, area: Rect, key: impl Hash, draw: impl FnOnce(&mut Surface)) {
        let index = match self.name(area, key) {
            Named::Stale(index) => {
                self.redraw(area, draw);
                index
            }
            Named::Current(index) if self.is_its_turn(index, period) => {
                if period < SLOW {
                    self.redraw(area, draw);
                } else {
                    self.redraw_in_bands(area, draw);
                }
                index
            }
            Named::Current(_) | Named::Skipped => return,
        };
        let slot = &mut self.painter.slots[index];
        slot.due = (slot.due + period).clamp(self.now + period / 2, self.now + period);
    }

    /// One slow panel a frame keeps frames even in size, unless frames are too rare for all to get a turn.
    fn is_its_turn(&self, index: usize, period: Nanos) -> bool {
        let patience = if self.damage.deferred.is_empty() && self.painter.bands.is_empty() { 0 } else { period / 4 };
        !self.is_behind && self.now >= self.painter.slots[index].due + patience
    }

    /// A chart that grows with `clock`. `draw` adds what is new since a time, or draws everything if it is given none,
    /// and returns the areas that it changed.
    #[track_caller]
    pub fn sweep(
        &mut self,
        clock: Nanos,
        area: Rect,
        key: impl Hash,
        draw: impl FnOnce(&mut Surface, Option<Nanos>) -> [Rect; 2],
    ) {
        let (index, is_stale) = match self.name(area, key) {
            Named::Stale(index) => (index, true),
            Named::Current(index) => (index, false),
            Named::Skipped => return,
        };
        let since = std::mem::replace(&mut self.painter.slots[index].swept_to, clock);
        if is_stale || clock < since {
            self.redraw(area, |surface| _ = draw(surface, None));
        } else if clock > since {
            let surface = &mut Surface { area, grid: &mut self.painter.grid, theme: self.theme };
            self.damage.urgent.extend(draw(surface, Some(since)).into_iter().filter(|area| !area.is_empty()));
        }
    }

    /// While `is_frozen`, the panels that `paint` names keep the picture that they have.
    pub fn frozen_while(&mut self, is_frozen: bool, paint: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_frozen, is_frozen);
        paint(self);
        self.is_frozen = before;
    }

    #[track_caller]
    fn name(&mut self, area: Rect, key: impl Hash) -> Named {
        if area.is_empty() || self.pass == Pass::Rearranged {
            return Named::Skipped;
        }
        let caller = Location::caller();
        let key = BuildHasherDefault::<DefaultHasher>::default().hash_one(key);
        let index = self.named;
        self.named += 1;
        if self.pass == Pass::Fresh {
            self.painter.slots.push(Slot { caller, area, key, due: self.now, swept_to: 0 });
            return Named::Stale(index);
        }
        let Some(slot) = self.painter.slots.get_mut(index).filter(|slot| slot.area == area && slot.caller == caller)
        else {
            self.pass = Pass::Rearranged;
            return Named::Skipped;
        };
        // A chart inside a border goes when the border is drawn again.
        let was_cleared = self.cleared.iter().any(|cleared| cleared.intersects(area));
        if self.is_frozen && !was_cleared {
            Named::Skipped
        } else if std::mem::replace(&mut slot.key, key) != key || was_cleared {
            Named::Stale(index)
        } else {
            Named::Current(index)
        }
    }

    fn redraw(&mut self, area: Rect, draw: impl FnOnce(&mut Surface)) {
        self.clear_and_draw(area, draw);
        self.damage.deferred.push(area);
    }

    fn redraw_in_bands(&mut self, area: Rect, draw: impl FnOnce(&mut Surface)) {
        self.clear_and_draw(area, draw);
        let rows = (BAND_CELLS / area.width).max(1);
        let tops = (area.top()..area.bottom()).step_by(rows.into());
        let mut bands = tops.map(|y| Rect { y, height: rows, ..area }.intersection(area));
        self.damage.deferred.extend(bands.next());
        self.painter.bands.extend((1..).zip(bands).map(|(turn, band)| (self.now + turn * BAND_PERIOD, band)));
    }

    fn clear_and_draw(&mut self, area: Rect, draw: impl FnOnce(&mut Surface)) {
        self.painter.grid.fill(area, Glyph::BLANK);
        draw(&mut Surface { area, grid: &mut self.painter.grid, theme: self.theme });
        self.cleared.push(area);
    }
}
