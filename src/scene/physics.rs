//! Box2D, set up as LÖVE sets it up. Pixels go in and come out; the world itself works in metres.

use std::{cell::RefCell, rc::Rc};

use box2d_rs::{
    b2_body::{B2body, B2bodyDef, B2bodyType, BodyPtr},
    b2_collision::B2worldManifold,
    b2_fixture::B2fixtureDef,
    b2_math::B2vec2,
    b2_world::{B2world, B2worldPtr},
    b2rs_common::UserDataType,
    shapes::b2_polygon_shape::B2polygonShape,
};

use super::{BOX_SIZE, Level, Pose};

const PIXELS_PER_METRE: f32 = 30.0;
const VELOCITY_ITERATIONS: i32 = 8;
const POSITION_ITERATIONS: i32 = 3;

/// Pixels and radians a second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Motion {
    pub vx: f32,
    pub vy: f32,
    pub spin: f32,
}

pub struct Contact {
    pub point: (f64, f64),
    /// Out of the solid, toward the box.
    pub normal: (f32, f32),
}

#[derive(Debug, Clone, Default)]
struct NoData;

impl UserDataType for NoData {
    type Fixture = ();
    type Body = ();
    type Joint = ();
}

pub struct World {
    world: B2worldPtr<NoData>,
    body: BodyPtr<NoData>,
}

fn metres(x: f64, y: f64) -> B2vec2 {
    B2vec2::new(x as f32 / PIXELS_PER_METRE, y as f32 / PIXELS_PER_METRE)
}

fn pixels(vector: B2vec2) -> (f32, f32) {
    (vector.x * PIXELS_PER_METRE, vector.y * PIXELS_PER_METRE)
}

impl World {
    pub fn new(level: &Level) -> Self {
        let world = B2world::new(metres(0.0, level.gravity.into()));
        world.borrow_mut().set_continuous_physics(level.continuous_collision);
        let add = |definition: B2bodyDef<NoData>, width: f64, height: f64| {
            let body = B2world::create_body(world.clone(), &definition);
            let (mut shape, half) = (B2polygonShape::default(), metres(width / 2.0, height / 2.0));
            shape.set_as_box(half.x, half.y);
            let shape = Rc::new(RefCell::new(shape));
            let fixture =
                B2fixtureDef { shape: Some(shape), density: 1.0, friction: level.friction, ..B2fixtureDef::default() };
            B2body::create_fixture(body.clone(), &fixture);
            body
        };

        let definition = B2bodyDef {
            body_type: B2bodyType::B2DynamicBody,
            position: metres(level.start.x, level.start.y),
            angle: level.start.angle as f32,
            linear_velocity: metres(level.motion.vx.into(), level.motion.vy.into()),
            angular_velocity: level.motion.spin,
            ..B2bodyDef::default()
        };
        let body = add(definition, BOX_SIZE, BOX_SIZE);
        for solid in level.solids {
            add(B2bodyDef { position: metres(solid.x, solid.y), ..B2bodyDef::default() }, solid.width, solid.height);
        }
        Self { world, body }
    }

    pub fn step(&mut self, seconds: f32) {
        self.world.borrow_mut().step(seconds, VELOCITY_ITERATIONS, POSITION_ITERATIONS);
    }

    pub fn push(&mut self, force: f32) {
        self.body.borrow_mut().apply_force_to_center(metres(force.into(), 0.0), true);
    }

    pub fn pose(&self) -> Pose {
        let body = self.body.borrow();
        let (x, y) = pixels(body.get_position());
        Pose { x: x.into(), y: y.into(), angle: body.get_angle().into() }
    }

    pub fn set_pose(&mut self, pose: Pose) {
        self.body.borrow_mut().set_transform(metres(pose.x, pose.y), pose.angle as f32);
    }

    pub fn motion(&self) -> Motion {
        let body = self.body.borrow();
        let (vx, vy) = pixels(body.get_linear_velocity());
        Motion { vx, vy, spin: body.get_angular_velocity() }
    }

    pub fn set_motion(&mut self, motion: Motion) {
        let mut body = self.body.borrow_mut();
        body.set_linear_velocity(metres(motion.vx.into(), motion.vy.into()));
        body.set_angular_velocity(motion.spin);
    }

    pub fn contacts(&self) -> Vec<Contact> {
        let contacts = self.world.borrow().get_contact_list();
        let touching = contacts.iter().filter(|contact| contact.borrow().get_base().is_touching());
        touching
            .map(|contact| {
                let (contact, mut manifold) = (contact.borrow(), B2worldManifold::default());
                contact.get_base().get_world_manifold(&mut manifold);
                // The normal points from the first fixture to the second.
                let box_is_first = Rc::ptr_eq(&contact.get_base().get_fixture_a().borrow().get_body(), &self.body);
                let normal = if box_is_first { -manifold.normal } else { manifold.normal };
                let (x, y) = pixels(manifold.points[0]);
                Contact { point: (x.into(), y.into()), normal: (normal.x, normal.y) }
            })
            .collect()
    }
}
