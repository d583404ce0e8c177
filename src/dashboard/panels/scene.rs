//! The game as a player would see it, with the raw state as an outline. The camera follows the drawn box.

use ratatui::widgets::Borders;

use crate::{
    analysis::words,
    dashboard::{
        canvas::{Canvas, Ink},
        simulation::Lane,
        surface::Surface,
    },
    scene::{BOX_SIZE, Pose, Solid},
};

/// Close enough that one tick's motion is several dots.
const PIXELS_PER_DOT: f64 = 2.5;
/// Fixed points in the world, which show that the camera moves.
const STAR_SPACING: f64 = 110.0;

struct Camera {
    canvas: Canvas,
    centre: Pose,
}

impl Camera {
    fn dot(&self, x: f64, y: f64) -> (i64, i64) {
        let scale = |offset: f64, size: i64| (offset / PIXELS_PER_DOT).round() as i64 + size / 2;
        (scale(x - self.centre.x, self.canvas.width), scale(y - self.centre.y, self.canvas.height))
    }

    fn outline(&mut self, corners: [(f64, f64); 4], ink: Ink) {
        let dots = corners.map(|(x, y)| self.dot(x, y));
        (0..4).for_each(|side| self.canvas.line(dots[side], dots[(side + 1) % 4], ink));
    }

    fn solid(&mut self, Solid { x, y, width, height }: Solid) {
        let (left, right, top, bottom) = (x - width / 2.0, x + width / 2.0, y - height / 2.0, y + height / 2.0);
        self.outline([(left, top), (right, top), (right, bottom), (left, bottom)], Ink::Guide);
    }

    fn stars(&mut self) {
        let around = |centre: f64, dots: i64| {
            let reach = dots as f64 / 2.0 * PIXELS_PER_DOT;
            (((centre - reach) / STAR_SPACING) as i64..=((centre + reach) / STAR_SPACING) as i64)
                .map(|at| at as f64 * STAR_SPACING)
        };
        for x in around(self.centre.x, self.canvas.width) {
            for y in around(self.centre.y, self.canvas.height) {
                let (x, y) = self.dot(x, y - 30.0);
                self.canvas.dot(x, y, Ink::Guide);
            }
        }
    }

    fn filled_box(&mut self) {
        let (half, (sin, cos)) = (BOX_SIZE / 2.0 / PIXELS_PER_DOT, self.centre.angle.sin_cos());
        let (reach, (middle_x, middle_y)) = ((half * 1.5) as i64, self.dot(self.centre.x, self.centre.y));
        for (x, y) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y))) {
            let (along, across) = (x as f64 * cos + y as f64 * sin, y as f64 * cos - x as f64 * sin);
            if along.abs().max(across.abs()) <= half - 0.4 {
                self.canvas.dot(middle_x + x, middle_y + y, Ink::Drawn);
            }
        }
    }
}

fn corners(pose: Pose) -> [(f64, f64); 4] {
    let (sin, cos) = pose.angle.sin_cos();
    let corner = |(x, y): (f64, f64)| {
        (pose.x + (x * cos - y * sin) * BOX_SIZE / 2.0, pose.y + (x * sin + y * cos) * BOX_SIZE / 2.0)
    };
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner)
}

pub fn draw(surface: &mut Surface, lane: &Lane, name: &str) {
    let (Some(scene), Some(raw), Some(drawn)) = (&lane.scene, lane.picture.raw, lane.picture.drawn) else { return };
    let titles = [format!("scene: {name} (filled as drawn, outline raw)"), format!("scene: {name}"), name.into()];
    let inside = surface.framed(Borders::ALL, titles);
    let counted = match scene.escapes {
        _ if scene.is_behind() => "catching up".into(),
        0 => words::count(scene.bounces, "bounce"),
        escapes => format!("{escapes} through"),
    };
    surface.label(surface.area.bottom() - 1, [counted]);

    let mut camera = Camera { canvas: Canvas::new(inside.width, inside.height), centre: drawn };
    camera.stars();
    scene.level().solids.iter().for_each(|&solid| camera.solid(solid));
    for (x, y) in lane.sparks.positions() {
        let (x, y) = camera.dot(x, y);
        camera.canvas.dot(x, y, Ink::Mark);
    }
    camera.filled_box();
    camera.outline(corners(raw), Ink::Raw);
    surface.paint_canvas(&camera.canvas, inside);
}
