//! One frame, kept small: a trace holds millions.

use crate::timestep::Nanos;

/// An `Option<Nanos>` in half the space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measured(Nanos);

impl Measured {
    pub const NONE: Self = Self(Nanos::MIN);
    pub const ZERO: Self = Self(0);

    #[inline]
    pub fn get(self) -> Option<Nanos> {
        (self != Self::NONE).then_some(self.0)
    }
}

impl From<Option<Nanos>> for Measured {
    fn from(value: Option<Nanos>) -> Self {
        value.map_or(Self::NONE, Self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// Wall time since the previous frame started.
    pub dt: Nanos,
    /// From the frame's start until it was acknowledged or displayed. Zero throughout a source that measures
    /// neither; none for a frame that lacks it in a source that does.
    pub output: Measured,
    /// When the frame was on the display, from its start. None if it never was.
    pub display: Measured,
}

impl Frame {
    /// A frame of which only the length is known.
    pub fn new(dt: Nanos) -> Self {
        Self { dt, output: Measured::ZERO, display: Measured::ZERO }
    }
}

/// What a frame cost on its way to a terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reply {
    ack: u32,
    pub bytes: u32,
}

impl Reply {
    pub fn new(ack: Option<Nanos>, bytes: u32) -> Self {
        // A row waits two seconds at most, and 32 bits hold four.
        Self { ack: ack.and_then(|ack| ack.try_into().ok()).unwrap_or(u32::MAX), bytes }
    }

    /// From the write to the terminal's reply, if one came.
    pub fn ack(self) -> Option<Nanos> {
        (self.ack != u32::MAX).then_some(self.ack.into())
    }
}

/// A game's own work in a frame. It shows up in the next frame's `dt`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phases {
    pub update_ns: f32,
    pub draw_ns: f32,
}
