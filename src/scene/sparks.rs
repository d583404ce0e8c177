//! Sparks on impact. They are cosmetic, so they run on the frame's own dt, outside the fixed loop.

const LIFE_SECONDS: f64 = 0.3;
const GRAVITY: f64 = 500.0;
const VELOCITIES: [(f64, f64); 6] =
    [(-260.0, -90.0), (-190.0, -170.0), (-130.0, -60.0), (140.0, -70.0), (200.0, -160.0), (270.0, -100.0)];

#[derive(Debug, Clone, Copy, Default)]
pub struct Sparks {
    origin: Option<(f64, f64)>,
    age: f64,
}

impl Sparks {
    pub fn advance(&mut self, seconds: f64, impact: Option<(f64, f64)>) {
        self.age = if impact.is_some() { 0.0 } else { self.age + seconds };
        self.origin = impact.or(self.origin).filter(|_| self.age < LIFE_SECONDS);
    }

    pub fn positions(&self) -> impl Iterator<Item = (f64, f64)> {
        let age = self.age;
        let flight =
            move |(x, y): (f64, f64)| VELOCITIES.map(|(vx, vy)| (x + vx * age, y + (vy + GRAVITY * age / 2.0) * age));
        self.origin.into_iter().flat_map(flight)
    }
}
