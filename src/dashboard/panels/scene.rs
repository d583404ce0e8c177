//! The object as a player would see it, with its raw state as an outline. The camera follows the drawn object.

use ratatui::layout::Rect;

use crate::{
    analysis::words,
    dashboard::{
        canvas::{Canvas, Ink},
        simulation::Lane,
        surface::Surface,
    },
    scene::{BOX_SIZE, Pose, Scene, Solid},
    timestep::{Nanos, SECOND},
};

/// Close enough that one tick's motion is several dots.
const CLOSEST_PIXELS_A_DOT: f64 = 2.5;
/// A small panel still shows this much of the world each way.
const LEAST_VIEW: f64 = 2.0 * BOX_SIZE;
/// Fixed points in the world, which show that the camera moves.
const STAR_SPACING: f64 = 110.0;
/// A recorded object has no size. It is drawn this many dots wide, and its longest move is about half of that.
const MARKER_DOTS: f64 = 8.0;
const TRAIL: Nanos = SECOND / 2;

struct Camera {
    canvas: Canvas,
    centre: Pose,
    units_a_dot: f64,
}

impl Camera {
    fn new(area: Rect, centre: Pose, units_a_dot: f64) -> Self {
        Self { canvas: Canvas::new(area.width, area.height), centre, units_a_dot }
    }

    fn point(&self, x: f64, y: f64) -> (i64, i64) {
        // Far enough outside to be unseen, and near enough for the sums of a line.
        let scale = |offset: f64, size: i64| (offset / self.units_a_dot).round().clamp(-1e6, 1e6) as i64 + size / 2;
        (scale(x - self.centre.x, self.canvas.width), scale(y - self.centre.y, self.canvas.height))
    }

    fn dot(&mut self, x: f64, y: f64, ink: Ink) {
        let (x, y) = self.point(x, y);
        self.canvas.dot(x, y, ink);
    }

    fn outline(&mut self, corners: [(f64, f64); 4], ink: Ink) {
        let dots = corners.map(|(x, y)| self.point(x, y));
        (0..4).for_each(|side| self.canvas.line(dots[side], dots[(side + 1) % 4], ink));
    }

    fn solid(&mut self, Solid { x, y, width, height }: Solid) {
        let (left, right) = (x - width / 2.0, x + width / 2.0);
        let (top, bottom) = (y - height / 2.0, y + height / 2.0);
        self.outline([(left, top), (right, top), (right, bottom), (left, bottom)], Ink::Guide);
    }

    fn stars(&mut self) {
        let around = |centre: f64, dots: i64| {
            let reach = dots as f64 / 2.0 * self.units_a_dot;
            let indices = ((centre - reach) / STAR_SPACING) as i64..=((centre + reach) / STAR_SPACING) as i64;
            indices.map(|index| index as f64 * STAR_SPACING)
        };
        let rows = around(self.centre.y, self.canvas.height);
        for x in around(self.centre.x, self.canvas.width) {
            // Clear of the ground.
            rows.clone().for_each(|y| self.dot(x, y - 30.0, Ink::Guide));
        }
    }

    fn filled_box(&mut self, size: f64) {
        let half = size / 2.0 / self.units_a_dot;
        let (sin, cos) = self.centre.angle.sin_cos();
        let reach = (half * 1.5) as i64;
        let (middle_x, middle_y) = self.point(self.centre.x, self.centre.y);
        // Where `slope * x + offset` is within the box. The box is where that holds along it and across it.
        let within = |slope: f64, offset: f64| {
            let [one, other] = [-1.0, 1.0].map(|side| (side * (half - 0.4) - offset) / slope);
            (one.min(other), one.max(other))
        };
        for y in -reach..=reach {
            let along = within(cos, y as f64 * sin);
            let across = within(-sin, y as f64 * cos);
            let first = (along.0.max(across.0).ceil() as i64).max(-reach);
            let last = (along.1.min(across.1).floor() as i64).min(reach);
            (first..=last).for_each(|x| self.canvas.dot(middle_x + x, middle_y + y, Ink::Drawn));
        }
    }

    fn outlined_box(&mut self, pose: Pose, size: f64) {
        let (sin, cos) = pose.angle.sin_cos();
        let corner =
            |(x, y): (f64, f64)| (pose.x + (x * cos - y * sin) * size / 2.0, pose.y + (x * sin + y * cos) * size / 2.0);
        self.outline([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner), Ink::Raw);
    }
}

/// The border, which changes seldom.
pub fn frame(surface: &mut Surface, lane: &Lane, name: &str, is_stand_in: bool) {
    let titles = match lane.scene {
        None => vec!["your object: filled as drawn, outline raw".into(), "your object".into(), "object".into()],
        Some(_) if is_stand_in => vec![format!("stand-in scene: {name}"), "stand-in scene".into(), "stand-in".into()],
        Some(_) => vec![format!("{name}: filled as drawn, outline raw"), format!("scene: {name}"), name.to_owned()],
    };
    surface.framed(titles);
    surface.label(surface.area.bottom() - 1, footer(lane));
}

pub fn footer(lane: &Lane) -> Option<String> {
    lane.scene.as_ref().map(|scene| match scene.escapes {
        _ if scene.is_behind() => "catching up".into(),
        0 => words::count(scene.bounces, "bounce"),
        escapes => format!("{escapes} through"),
    })
}

/// `longest_move` scales a recorded game, whose units may be anything.
pub fn picture(surface: &mut Surface, lane: &Lane, longest_move: f64) {
    let area = surface.area;
    let Some(centre) = lane.picture.drawn.or(lane.picture.raw) else { return surface.explain(area, "no position") };
    let camera = match &lane.scene {
        Some(scene) => built_in(area, centre, lane, scene),
        None => recorded(area, centre, lane, longest_move),
    };
    surface.paint_canvas(&camera.canvas, area);
}

fn built_in(area: Rect, centre: Pose, lane: &Lane, scene: &Scene) -> Camera {
    let dots = (2 * area.width).min(4 * area.height);
    let mut camera = Camera::new(area, centre, CLOSEST_PIXELS_A_DOT.max(LEAST_VIEW / f64::from(dots)));
    camera.stars();
    scene.level().solids.iter().for_each(|&solid| camera.solid(solid));
    lane.sparks.positions().for_each(|(x, y)| camera.dot(x, y, Ink::Guide));
    camera.filled_box(BOX_SIZE);
    lane.picture.raw.inspect(|&raw| camera.outlined_box(raw, BOX_SIZE));
    camera
}

fn recorded(area: Rect, centre: Pose, lane: &Lane, longest_move: f64) -> Camera {
    let size = 2.0 * longest_move;
    let mut camera = Camera::new(area, centre, size / MARKER_DOTS);
    let now = lane.history.back(0).map_or(0, |sample| sample.time);
    for spot in lane.history.since(now - TRAIL).filter_map(|sample| sample.raw.or(sample.drawn)) {
        camera.dot(spot.pose.x, spot.pose.y, Ink::Guide);
    }
    if lane.picture.drawn.is_some() {
        camera.filled_box(size);
    }
    lane.picture.raw.inspect(|&raw| camera.outlined_box(raw, size));
    camera
}
