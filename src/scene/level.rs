//! The four scenes, as data. Lengths are pixels.

use super::{Motion, Pose};
use crate::trace::SceneKind;

pub const BOX_SIZE: f64 = 40.0;

/// A static rectangle, by its centre.
#[derive(Debug, Clone, Copy)]
pub struct Solid {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// The coordinate that the charts plot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Watched {
    Height,
    X,
}

#[derive(Debug, Clone)]
pub struct Level {
    pub start: Pose,
    pub motion: Motion,
    pub gravity: f32,
    pub friction: f32,
    pub solids: &'static [Solid],
    pub continuous_collision: bool,
    /// Whether a contact restores the starting speed.
    pub rebounds: bool,
    /// Past this the box has tunnelled, and starts again.
    pub escape_x: Option<f64>,
    pub watched: Watched,
    /// The watched coordinate stays between 0 and this, if anything stops the box.
    pub span: Option<f64>,
    /// In pixels a second, when left alone.
    pub top_speed: f64,
}

const GROUND: Solid = Solid { x: 400.0, y: 590.0, width: 800.0, height: 20.0 };
const RESTING_Y: f64 = GROUND.y - GROUND.height / 2.0 - BOX_SIZE / 2.0;

const fn wall(x: f64, width: f64) -> Solid {
    Solid { x, y: -1400.0, width, height: 4000.0 }
}

/// A box that falls onto the ground and comes to rest.
const DROP: Level = Level {
    start: Pose { x: 400.0, y: 0.0, angle: 0.0 },
    motion: Motion { vx: 0.0, vy: 0.0, spin: 0.0 },
    gravity: 9.81 * 64.0,
    friction: 0.2,
    solids: &[GROUND],
    continuous_collision: true,
    rebounds: false,
    escape_x: None,
    watched: Watched::Height,
    span: Some(600.0),
    top_speed: 840.0,
};

const BOUNCE: Level = Level {
    start: Pose { x: 200.0, y: RESTING_Y - 2.0, angle: 0.0 },
    motion: Motion { vx: 60.0, vy: -500.0, spin: 1.5 },
    friction: 0.0,
    solids: &[GROUND, wall(-10.0, 20.0), wall(810.0, 20.0)],
    rebounds: true,
    span: Some(220.0),
    top_speed: 520.0,
    ..DROP
};

const GLIDE: Level = Level {
    start: Pose { x: 0.0, y: RESTING_Y, angle: 0.0 },
    motion: Motion { vx: 480.0, vy: 0.0, spin: 0.0 },
    gravity: 0.0,
    solids: &[],
    watched: Watched::X,
    span: None,
    top_speed: 480.0,
    ..DROP
};

/// The box gets through if one step carries it 22 px, from clear of the wall to past its middle.
const TUNNEL: Level = Level {
    start: Pose { x: 60.0, y: RESTING_Y, angle: 0.0 },
    motion: Motion { vx: 660.0, vy: 0.0, spin: 0.0 },
    friction: 0.0,
    solids: &[wall(-200.0, 400.0), wall(200.0, 4.0)],
    continuous_collision: false,
    rebounds: true,
    escape_x: Some(340.0),
    span: Some(340.0),
    top_speed: 660.0,
    ..GLIDE
};

impl Level {
    pub fn of(kind: SceneKind) -> &'static Self {
        match kind {
            SceneKind::Bounce => &BOUNCE,
            SceneKind::Drop => &DROP,
            SceneKind::Glide => &GLIDE,
            SceneKind::Tunnel => &TUNNEL,
        }
    }

    pub fn watch(&self, pose: Pose) -> f64 {
        match self.watched {
            Watched::Height => RESTING_Y - pose.y,
            Watched::X => pose.x,
        }
    }
}
