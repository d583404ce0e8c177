//! Decides which panels to draw in a frame. Sweeps go out at once; the rest take turns, and wait for the link.
//!
//! In a round, a screen names its panels, each with a key that stands for what it shows. A panel is drawn again when
//! its key changes, so no code that changes state has to say what must be redrawn. While only time passes, most frames
//! need no round: they carry on with the sweeps that the last one named.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    panic::Location,
};

use ratatui::layout::{Rect, Size};

use super::{
    simulation::Simulation,
    surface::Surface,
    sweep::{Interval, TimeAxis},
    theme::Theme,
};
use crate::{
    terminal::{Glyph, Grid},
    timestep::{MILLISECOND, Nanos, SECOND},
};

/// A slow panel's new picture goes out in bands of about this many cells, one in each `BAND_PERIOD`. Sent whole, it
/// would make one frame several times the size of the others, and the frames behind it late.
const BAND_CELLS: u16 = 200;
const BAND_PERIOD: Nanos = 16 * MILLISECOND;
/// On a large screen the bands come faster, so that all are out before the panels' next turn.
const LONGEST_SPREAD: Nanos = 400 * MILLISECOND;
/// A panel that is drawn more often than this is an animation, which bands would tear.
const SLOW: Nanos = 250 * MILLISECOND;
/// The longest that a change can go unseen, if no input caused it.
const LONGEST_BETWEEN_ROUNDS: Nanos = 100 * MILLISECOND;
/// A sweep this wide moves only a few columns from one round to the next.
const SLOW_SWEEP: Nanos = 2 * SECOND;

/// The areas that may have changed.
#[derive(Debug, Default)]
pub struct Damage {
    pub urgent: Vec<Rect>,
    pub deferred: Vec<Rect>,
}

/// Something that fills the terminal with panels.
pub trait Paint {
    fn theme(&self) -> Theme;
    fn simulation(&self) -> &Simulation;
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

impl Slot {
    /// Adds what has happened since its chart was last drawn, and returns the areas that changed.
    fn extend_chart(
        &mut self,
        surface: &mut Surface,
        simulation: &Simulation,
        axis: TimeAxis,
        draw: &DrawChart,
    ) -> impl Iterator<Item = Rect> + use<> {
        let now = simulation.clock;
        let since = std::mem::replace(&mut self.swept_to, now);
        let changed = (now > since).then(|| draw(surface, simulation, Interval { axis, since: Some(since), now }));
        changed.into_iter().flatten().filter(|area| !area.is_empty())
    }
}

/// Draws an interval of a chart, and returns the areas that it changed.
type DrawChart = dyn Fn(&mut Surface, &Simulation, Interval) -> [Rect; 2];

/// A chart that grows with the lanes' clock.
struct Chart {
    slot: usize,
    axis: TimeAxis,
    draw: Box<DrawChart>,
}

pub struct Painter {
    grid: Grid,
    slots: Vec<Slot>,
    /// Those of the last round.
    charts: Vec<Chart>,
    /// Drawn but not yet reported as damage, each with the time at which it will be.
    bands: Vec<(Nanos, Rect)>,
    next_round: Nanos,
}

impl Painter {
    pub fn new(size: Size) -> Self {
        Self { grid: Grid::new(size), slots: Vec::new(), charts: Vec::new(), bands: Vec::new(), next_round: 0 }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn is_round_due(&self, now: Nanos) -> bool {
        now >= self.next_round
    }

    /// Something other than time has changed, so the next frame needs a round.
    pub fn call_round(&mut self) {
        self.next_round = 0;
    }

    /// Paints a frame between rounds.
    pub fn carry_on(&mut self, subject: &impl Paint, now: Nanos) -> Damage {
        let mut damage = Damage { urgent: Vec::with_capacity(self.charts.len()), deferred: self.take_due_bands(now) };
        for chart in &self.charts {
            let slot = &mut self.slots[chart.slot];
            let surface = &mut Surface { area: slot.area, grid: &mut self.grid, theme: subject.theme() };
            damage.urgent.extend(slot.extend_chart(surface, subject.simulation(), chart.axis, &*chart.draw));
        }
        damage
    }

    /// Paints a round. While the screen `is_behind`, slow panels are not drawn anew, since their last picture has yet
    /// to get there.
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
        self.charts.clear();
        self.next_round = now + LONGEST_BETWEEN_ROUNDS;
        let mut painting = Painting {
            damage: Damage { urgent: Vec::new(), deferred: self.take_due_bands(now) },
            painter: self,
            simulation: subject.simulation(),
            theme: subject.theme(),
            now,
            pass,
            named: 0,
            is_behind,
            is_frozen: false,
            cleared: Vec::new(),
            bands: Vec::new(),
        };
        subject.paint(area, &mut painting);
        let Painting { pass, named, damage, bands, .. } = painting;
        let spacing = BAND_PERIOD.min(LONGEST_SPREAD / bands.len().max(1) as Nanos);
        self.bands.extend((0..).zip(bands).map(|(turn, band)| (now + turn * spacing, band)));
        (pass != Pass::Rearranged && named == self.slots.len()).then_some(damage)
    }

    fn take_due_bands(&mut self, now: Nanos) -> Vec<Rect> {
        self.bands.extract_if(.., |(due, _)| *due <= now).map(|(_, band)| band).collect()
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

/// One round of the panels.
pub struct Painting<'a> {
    painter: &'a mut Painter,
    simulation: &'a Simulation,
    theme: Theme,
    now: Nanos,
    pass: Pass,
    /// How many panels have been named so far.
    named: usize,
    is_behind: bool,
    is_frozen: bool,
    /// The panels that were drawn anew in this round.
    cleared: Vec<Rect>,
    /// The bands of the slow ones among them.
    bands: Vec<Rect>,
    damage: Damage,
}

/// A named panel's slot, and whether its picture still holds.
enum Named {
    Stale(usize),
    Current(usize),
    Skipped,
}

impl Named {
    /// The slot, and whether it is stale.
    fn slot(self) -> Option<(usize, bool)> {
        match self {
            Self::Stale(index) => Some((index, true)),
            Self::Current(index) => Some((index, false)),
            Self::Skipped => None,
        }
    }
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
        let Some((index, is_stale)) = self.name(area, key).slot() else { return };
        let mut due = self.painter.slots[index].due;
        if is_stale || (self.now >= due && !self.is_behind) {
            if is_stale || period < SLOW {
                self.redraw(area, draw);
            } else {
                self.redraw_in_bands(area, draw);
            }
            due = (due + period).clamp(self.now + period / 2, self.now + period);
            self.painter.slots[index].due = due;
        }
        // A slow panel can wait for whichever round comes next. An animation must keep its beat.
        if period < SLOW {
            self.painter.next_round = self.painter.next_round.min(due);
        }
    }

    /// A chart that grows with the lanes' clock, in every frame: `draw` is kept until the next round.
    #[track_caller]
    pub fn sweep(
        &mut self,
        axis: TimeAxis,
        area: Rect,
        key: impl Hash,
        draw: impl Fn(&mut Surface, &Simulation, Interval) -> [Rect; 2] + 'static,
    ) {
        let named = self.name(area, key);
        if let Some(slot) = self.draw_chart(named, axis, &draw) {
            self.painter.charts.push(Chart { slot, axis, draw: Box::new(draw) });
        }
    }

    /// A chart of bars or digits. It shows no motion, so on a slow sweep it grows only in rounds.
    #[track_caller]
    pub fn strip(
        &mut self,
        axis: TimeAxis,
        area: Rect,
        key: impl Hash,
        draw: impl Fn(&mut Surface, &Simulation, Interval) -> [Rect; 2] + 'static,
    ) {
        if axis.width < SLOW_SWEEP {
            return self.sweep(axis, area, key, draw);
        }
        let named = self.name(area, key);
        self.draw_chart(named, axis, &draw);
    }

    /// Returns its slot, unless it was skipped.
    fn draw_chart(&mut self, named: Named, axis: TimeAxis, draw: &DrawChart) -> Option<usize> {
        let (index, is_stale) = named.slot()?;
        let simulation = self.simulation;
        let now = simulation.clock;
        let slot = &mut self.painter.slots[index];
        let area = slot.area;
        if is_stale || now < slot.swept_to {
            slot.swept_to = now;
            self.redraw(area, |surface| _ = draw(surface, simulation, Interval { axis, since: None, now }));
        } else {
            let surface = &mut Surface { area, grid: &mut self.painter.grid, theme: self.theme };
            self.damage.urgent.extend(slot.extend_chart(surface, simulation, axis, draw));
        }
        Some(index)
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
        self.bands.extend(tops.map(|y| Rect { y, height: rows, ..area }.intersection(area)));
    }

    fn clear_and_draw(&mut self, area: Rect, draw: impl FnOnce(&mut Surface)) {
        self.painter.grid.fill(area, Glyph::BLANK);
        draw(&mut Surface { area, grid: &mut self.painter.grid, theme: self.theme });
        self.cleared.push(area);
    }
}
