//! A camera that follows the raw state of an object that is drawn blended.
//!
//! On the screen, the object then moves by its blended movement less its raw movement: it shakes in place. That
//! difference is the "beat" here. A camera that stands still, or follows the blend, shows none of it.

use super::{
    mistake::{Kind, Mistake, Outcome, RECORD_MOVEMENT, RECORD_POSITIONS},
    stepping,
    suspect::Suspect,
};
use crate::{
    analysis::words::{count, number},
    lanes::motion::{Blend, CURRENT, DRAWN, Motion, SCREEN},
    rank::median,
    timestep::Nanos,
    trace::{Column, Table},
};

/// A camera may follow only part of the time, so stretches of at least these moves and ticks are judged apart.
const STRETCH_MOVES: usize = 16;
const STRETCH_TICKS: u64 = 6;
/// In a stretch that can tell, this many moves have a beat that rounding cannot explain.
const LEAST_BEATS: usize = 4;
/// A beat is more than this share of a stride.
const LEAST_BEAT: f64 = 0.005;
/// Where the rates nearly agree beats are rare, and a stretch waits this many ticks for them.
const MOST_STRETCH_TICKS: u64 = 400;
/// The share of the object's movement on screen that the beat must explain.
const LEAST_EXPLAINED: f64 = 0.65;
/// Where every frame has the same ticks the beat is only the frames' jitter, which a sound camera that eases shows too.
const LEAST_EXPLAINED_WHEN_STEADY: f64 = 0.998;
/// No game zooms out further than this; a weaker beat is a ripple that smoothing has left.
const LEAST_ZOOM: f64 = 0.2;
/// Judder is found if this many stretches show it, and this share of those that can tell.
const LEAST_STRETCHES: usize = 3;
const LEAST_SHARE: f64 = 0.1;
/// Once this many stretches could tell and hardly any judders, the rest of a long run is only sampled.
const ENOUGH_STRETCHES: usize = 2000;

/// The object's movement along one axis, from one frame to the next.
#[derive(Debug, Clone, Copy)]
struct Move {
    index: usize,
    ticks: u64,
    drawn: f64,
    beat: f64,
    on_screen: f64,
}

#[derive(Default)]
struct Survey {
    telling: usize,
    juddering: usize,
    /// Each frame that judders, with how far the object shook on screen, and what that is in time.
    shakes: Vec<(usize, f64, Nanos)>,
}

pub fn check(suspect: &Suspect) -> Outcome {
    let table = &suspect.trace.frames;
    if !suspect.game.stepping.leaves_time_over() {
        return Outcome::Absent;
    }
    let Some(motion) = suspect.motion() else { return Outcome::Unchecked(RECORD_POSITIONS) };
    match motion.blend {
        Some(Blend::Raw) => return Outcome::Absent,
        _ if !table.has(Column::ScreenX) => {
            return Outcome::Unchecked("Record the position after the camera (screen_x).");
        }
        None => return Outcome::Unchecked(RECORD_MOVEMENT),
        Some(Blend::Interpolate | Blend::Extrapolate) if !stepping::loses_remainder(suspect) => {}
        // Against jerky motion, a sound camera that eases would look as if it followed the raw state.
        Some(_) => return Outcome::Unchecked("Mend the loop's other mistake first."),
    }
    let mut survey = Survey::default();
    for axis in [0, 1] {
        survey.walk(suspect, &motion, axis);
    }
    if survey.telling < LEAST_STRETCHES {
        return Outcome::Unchecked("Record at a frame rate other than the tick rate, while the camera follows.");
    }
    if survey.juddering < LEAST_STRETCHES || (survey.juddering as f64) < LEAST_SHARE * survey.telling as f64 {
        return Outcome::Absent;
    }
    survey.shakes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    survey.shakes.dedup_by_key(|shake| shake.0);
    let mean = survey.shakes.iter().map(|shake| shake.1).sum::<f64>() / survey.shakes.len() as f64;
    Outcome::Found(Mistake {
        kind: Kind::CameraJudder,
        evidence: format!(
            "The object is drawn blended, but the camera moves only when the game ticks. In {} the object shook on \
             screen, by {} px on average, and the world scrolled in jumps.",
            count(survey.shakes.len() as u64, "frame"),
            number(mean)
        ),
        frames: survey.shakes.into_iter().map(|(index, _, time)| (index, time)).collect(),
        remedy: "Point the camera at the blended position: `camera.x = lerp(previous.x, current.x, alpha)`.".into(),
    })
}

impl Survey {
    fn walk(&mut self, suspect: &Suspect, motion: &Motion, axis: usize) {
        let mut stretch: Vec<Move> = Vec::new();
        let (mut ticks, mut beats) = (0, 0);
        let mut index = suspect.indices().start + 1;
        while index < suspect.indices().end {
            if let Some(movement) = Move::of(&suspect.trace.frames, motion, index, axis) {
                ticks += movement.ticks;
                beats += usize::from(movement.has_beat(motion));
                stretch.push(movement);
            }
            index += 1;
            let can_tell = stretch.len() >= STRETCH_MOVES && ticks >= STRETCH_TICKS && beats >= LEAST_BEATS;
            if can_tell {
                self.judge(&stretch, motion, suspect.game.step());
                if self.telling > ENOUGH_STRETCHES && self.juddering < self.telling / 50 {
                    index += 30 * stretch.len();
                }
            }
            if can_tell || beats == 0 || ticks > MOST_STRETCH_TICKS {
                stretch.clear();
                (ticks, beats) = (0, 0);
            }
        }
    }

    fn judge(&mut self, moves: &[Move], motion: &Motion, step: Nanos) {
        let ticks: u64 = moves.iter().map(|movement| movement.ticks).sum();
        let stride = moves.iter().map(|movement| movement.drawn.abs()).sum::<f64>() / ticks as f64;
        if stride < 0.1 * motion.usual_stride {
            return;
        }
        self.telling += 1;
        if shakes_with_the_beat(moves) {
            self.juddering += 1;
            let shake = |movement: &Move| {
                let time = (movement.beat.abs() / stride).min(1.0) * step as f64;
                (movement.index, movement.on_screen.abs(), time as Nanos)
            };
            self.shakes.extend(moves.iter().filter(|movement| movement.has_beat(motion)).map(shake));
        }
    }
}

impl Move {
    #[inline]
    fn has_beat(&self, motion: &Motion) -> bool {
        self.beat.abs() > motion.grid + LEAST_BEAT * motion.usual_stride
    }

    /// None where a position is missing, the object teleported, or a hitch would outweigh the other frames.
    #[inline]
    fn of(table: &Table, motion: &Motion, index: usize, axis: usize) -> Option<Self> {
        let change =
            |columns: [Column; 2]| Some(table.get(columns[axis], index)? - table.get(columns[axis], index - 1)?);
        let (drawn, raw) = (change(DRAWN)?, change(CURRENT)?);
        let beat = drawn - raw;
        let is_blend = beat.abs() < 2.0 * motion.usual_stride + motion.rounding();
        let ticks = table.whole(Column::Ticks, index)? as u64;
        let is_hitch = table.dt(index) > 3 * table.dt(index - 1);
        (is_blend && !is_hitch).then_some(Self { index, ticks, drawn, beat, on_screen: change(SCREEN)? })
    }
}

fn shakes_with_the_beat(moves: &[Move]) -> bool {
    let (zoom, explained) = regress(moves, |movement| movement.beat);
    let (_, explained_if_still) = regress(moves, |movement| movement.drawn);
    // Between ticks such a camera stands still, and the object moves on screen as far as in the world.
    let (zoom_when_idle, _) = regress(moves, |movement| if movement.ticks == 0 { movement.beat } else { 0.0 });
    let rests_between_ticks = moves.iter().all(|movement| movement.ticks > 0) || zoom_when_idle / zoom > 0.5;

    let usual_ticks = median(moves.iter().map(|movement| movement.ticks));
    let is_steady = moves.iter().filter(|movement| Some(movement.ticks) != usual_ticks).count() < 2;
    // A curved path has a beat too, but a smooth one.
    let reversals = moves.array_windows().filter(|[one, next]| one.beat * next.beat < 0.0).count();
    let is_explained = if is_steady {
        explained >= LEAST_EXPLAINED_WHEN_STEADY && reversals >= LEAST_BEATS
    } else {
        explained >= LEAST_EXPLAINED
    };
    is_explained
        && rests_between_ticks
        && zoom.abs() >= LEAST_ZOOM
        && 1.0 - explained < (1.0 - explained_if_still) / 2.0
}

/// The factor by which a quantity best gives the movement on screen, and the share of that movement which it explains.
fn regress(moves: &[Move], quantity: impl Fn(&Move) -> f64) -> (f64, f64) {
    let sum = |term: &dyn Fn(&Move) -> f64| moves.iter().map(term).sum::<f64>();
    let product = sum(&|movement| quantity(movement) * movement.on_screen);
    let factor = product / sum(&|movement| quantity(movement).powi(2)).max(f64::MIN_POSITIVE);
    (factor, factor * product / sum(&|movement| movement.on_screen.powi(2)).max(f64::MIN_POSITIVE))
}
