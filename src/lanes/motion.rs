//! The watched object of an observed game: its states, the ways to blend them, and the moment that a position shows.

use std::ops::{Add, Mul, Sub};

use crate::{
    timestep::Presentation,
    trace::{Column, Table},
};

/// In the game's own units.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    /// The loops that read every frame use this, since an `Option` of two floats is slow to pass around.
    const UNKNOWN: Self = Self { x: f64::NAN, y: f64::NAN };

    /// A game that moves along one axis may leave the other's column out, but half of a position is no position.
    #[inline(always)]
    fn read_or_unknown(frames: &Table, [x, y]: [Column; 2], index: usize) -> Self {
        let mut read = Self { x: frames.get_or_nan(x, index), y: frames.get_or_nan(y, index) };
        if !read.is_known() {
            match (frames.has(x), frames.has(y)) {
                (true, false) => read.y = 0.0,
                (false, true) => read.x = 0.0,
                _ => {}
            }
        }
        read
    }

    pub fn read(frames: &Table, columns: [Column; 2], index: usize) -> Option<Self> {
        Some(Self::read_or_unknown(frames, columns, index)).filter(|read| read.is_known())
    }

    #[inline(always)]
    fn is_known(self) -> bool {
        !(self.x.is_nan() | self.y.is_nan())
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

pub const CURRENT: [Column; 2] = [Column::X, Column::Y];
pub const PREVIOUS: [Column; 2] = [Column::PreviousX, Column::PreviousY];
pub const DRAWN: [Column; 2] = [Column::DrawnX, Column::DrawnY];
pub const SCREEN: [Column; 2] = [Column::ScreenX, Column::ScreenY];

/// The watched object in one frame.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    pub previous: Vector,
    pub current: Vector,
    pub drawn: Vector,
}

impl Sighting {
    /// How far the latest tick moved it.
    #[inline]
    pub fn stride(&self) -> Vector {
        self.current - self.previous
    }
}

/// Reads sightings in frame order.
#[derive(Debug, Clone, Copy)]
pub struct Watcher {
    latest: Vector,
    previous: Vector,
}

impl Default for Watcher {
    fn default() -> Self {
        Self { latest: Vector::UNKNOWN, previous: Vector::UNKNOWN }
    }
}

impl Watcher {
    #[inline(always)]
    pub fn look(&mut self, frames: &Table, index: usize, ticks: u64) -> Option<Sighting> {
        let current = Vector::read_or_unknown(frames, CURRENT, index);
        let mut previous = Vector::read_or_unknown(frames, PREVIOUS, index);
        if !previous.is_known() {
            // A recorder that keeps no previous state still shows it in a frame of one tick.
            previous = match ticks {
                0 => self.previous,
                1 => self.latest,
                _ => Vector::UNKNOWN,
            };
        }
        *self = Self { latest: current, previous };
        let drawn = Vector::read_or_unknown(frames, DRAWN, index);
        (previous.is_known() && current.is_known() && drawn.is_known()).then_some(Sighting { previous, current, drawn })
    }
}

/// A way to draw between the states, right or wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    Raw,
    Interpolate,
    Extrapolate,
    /// From the current state toward the previous one.
    Reversed,
    /// By the leftover in seconds, not in steps.
    Unscaled,
    /// From a snapshot that every frame takes before its ticks.
    SnapshotEachFrame,
    /// From a snapshot that a frame takes before its ticks, if it has any.
    SnapshotEachBurst,
}

/// What a blend depends on in one frame.
#[derive(Debug, Clone, Copy)]
pub struct BlendInputs {
    /// The leftover in steps.
    pub alpha: f64,
    pub step_seconds: f64,
    pub ticks: u64,
    /// The ticks of the latest frame that had any.
    pub latest_burst: u64,
}

impl Blend {
    pub fn of(presentation: Presentation) -> Self {
        match presentation {
            Presentation::Interpolate => Self::Interpolate,
            Presentation::Extrapolate => Self::Extrapolate,
            Presentation::Raw => Self::Raw,
        }
    }

    pub fn presentation(self) -> Option<Presentation> {
        Presentation::ALL.into_iter().find(|&presentation| Self::of(presentation) == self)
    }

    /// The moment that it draws: 0 is the previous state and 1 the current one.
    #[inline]
    pub fn amount(self, inputs: BlendInputs) -> f64 {
        let BlendInputs { alpha, step_seconds, ticks, latest_burst } = inputs;
        match self {
            Self::Raw => 1.0,
            Self::Interpolate => alpha,
            Self::Extrapolate => 1.0 + alpha,
            Self::Reversed => 1.0 - alpha,
            Self::Unscaled => alpha * step_seconds,
            Self::SnapshotEachFrame => 1.0 - (1.0 - alpha) * ticks as f64,
            Self::SnapshotEachBurst => 1.0 - (1.0 - alpha) * latest_burst as f64,
        }
    }
}

/// How an observed game's drawn positions relate to its states.
#[derive(Debug, Clone, Copy, Default)]
pub struct Motion {
    /// The blend that gives them, if one does.
    pub blend: Option<Blend>,
    /// Mistaken blends that would have given much the same positions.
    pub untested: BlendSet,
    /// The grid that drawn positions are rounded to, such as whole pixels.
    pub grid: f64,
    /// From the watched point to the drawn one, such as from a sprite's centre to its corner.
    pub offset: Vector,
    /// How far a tick usually moves the object when it moves.
    pub usual_stride: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct BlendSet(u8);

impl BlendSet {
    pub fn contains(self, blend: Blend) -> bool {
        self.0 & (1 << blend as u8) != 0
    }
}

impl FromIterator<Blend> for BlendSet {
    fn from_iter<I: IntoIterator<Item = Blend>>(blends: I) -> Self {
        Self(blends.into_iter().fold(0, |set, blend| set | (1 << blend as u8)))
    }
}

/// The moment that a drawn position shows, as in [`Blend::amount`], and how far rounding may have moved it.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub amount: f64,
    pub margin: f64,
}

impl Motion {
    /// A body that has come to rest still trembles by less than this share of its usual stride.
    const STILL: f64 = 0.02;
    /// No acceleration multiplies the usual stride by this much within a tick.
    const TELEPORT: f64 = 5.0;
    /// A curved path, or a blend over several ticks, strays this share of a stride from the latest stride's line.
    const OFF_THE_LINE: f64 = 0.5;

    /// Whether the object is neither still nor teleporting, so that its position tells the time.
    #[inline]
    pub fn is_travelling(&self, stride: f64, stride_before: f64) -> bool {
        stride > Self::STILL * self.usual_stride && stride < Self::TELEPORT * self.usual_stride.max(stride_before)
    }

    /// The furthest that rounding can move a position.
    #[inline]
    pub fn rounding(&self) -> f64 {
        self.grid * std::f64::consts::SQRT_2
    }

    /// Projects the drawn position onto the latest stride. None if it was drawn somewhere else altogether.
    #[inline(always)]
    pub fn moment(&self, sighting: &Sighting, stride: f64, burst: u64) -> Option<Moment> {
        let along = sighting.drawn - self.offset - sighting.previous;
        let amount = along.dot(sighting.stride()) / (stride * stride);
        let aside = along - sighting.stride() * amount;
        let allowed = self.rounding() + Self::OFF_THE_LINE * stride * burst.max(1) as f64;
        let margin = self.rounding() / stride;
        let is_near = aside.dot(aside) <= allowed * allowed && (amount - 1.0).abs() <= burst as f64 + 1.5 + margin;
        is_near.then_some(Moment { amount, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_axis_is_zero_only_if_the_game_never_records_it() {
        let mut frames: Table = [1, 1].into_iter().collect();
        frames.set(Column::X, 0, 2.0);
        frames.set(Column::X, 1, 3.0);
        assert_eq!(Vector::read(&frames, CURRENT, 1), Some(Vector { x: 3.0, y: 0.0 }));
        frames.set(Column::Y, 0, 300.0);
        assert_eq!(Vector::read(&frames, CURRENT, 1), None);
    }
}
