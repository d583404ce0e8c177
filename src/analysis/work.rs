//! What a game did with a frame's time.

use crate::{
    timestep::Nanos,
    trace::{Column, Table},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Ticks,
    /// Without its ticks, where those are timed.
    Update,
    Draw,
    /// For the display, the limiter or the system.
    Waiting,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Ticks, Self::Update, Self::Draw, Self::Waiting];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ticks => "ticks",
            Self::Update => "update",
            Self::Draw => "draw",
            Self::Waiting => "waiting",
        }
    }

    /// Its name in a trace. What is left of a frame is known to be waiting only if update and draw are both timed.
    pub fn name_in(self, frames: &Table) -> &'static str {
        if self == Self::Waiting && !times_all_work(frames) { "outside what was timed" } else { self.name() }
    }
}

pub fn times_all_work(frames: &Table) -> bool {
    frames.has(Column::Update) && frames.has(Column::Draw)
}

/// A frame's `dt`, divided among the phases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Split([Nanos; 4]);

impl Split {
    /// None unless the game timed its update or its ticks. A frame's `dt` holds the work of the row before it.
    #[inline]
    pub fn of(frames: &Table, index: usize) -> Option<Self> {
        let row = index.checked_sub(1)?;
        let ticks = frames.whole(Column::TickWork, row);
        let update = frames.whole(Column::Update, row).or(ticks)?;
        let draw = frames.whole(Column::Draw, row).unwrap_or(0);
        let ticks = ticks.unwrap_or(0);

        let mut left = frames.dt(index);
        Some(Self([ticks, update - ticks, draw, left].map(|time| {
            let taken = time.clamp(0, left);
            left -= taken;
            taken
        })))
    }

    pub fn time(self, phase: Phase) -> Nanos {
        self.0[phase as usize]
    }
}
