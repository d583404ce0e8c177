//! A snapshot of the box.

use std::f64::consts::{PI, TAU};

/// Pixels, with y pointing down, and radians.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Pose {
    pub x: f64,
    pub y: f64,
    pub angle: f64,
}

impl Pose {
    /// 0 gives `self`, 1 gives `next`, and more extrapolates. The angle takes the shortest arc.
    pub fn blend(self, next: Self, amount: f64) -> Self {
        let turn = (next.angle - self.angle + PI).rem_euclid(TAU) - PI;
        Self {
            x: self.x + (next.x - self.x) * amount,
            y: self.y + (next.y - self.y) * amount,
            angle: self.angle + turn * amount,
        }
    }
}
