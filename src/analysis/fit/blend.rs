//! Finds how a game blends its states, by comparing each frame's movement with what each blend would have drawn.
//!
//! Movement is compared first, since it does not depend on the accumulator's exact phase or on where the sprite's
//! origin is. Where two blends move alike, the positions themselves decide.

use super::sample::Sample;
use crate::{
    lanes::{
        Follower, Pauses, Stepping,
        motion::{Blend, BlendInputs, Motion, Sighting, Vector, Watcher},
    },
    rank::{median, quantile},
    timestep::Policy,
};

/// In order of preference, where the positions leave a choice.
const SOUND: [Blend; 3] = [Blend::Raw, Blend::Interpolate, Blend::Extrapolate];
const MISTAKEN: [Blend; 4] = [Blend::Reversed, Blend::Unscaled, Blend::SnapshotEachFrame, Blend::SnapshotEachBurst];
/// Fewer moving frames than this show nothing.
const LEAST_MOVES: usize = 12;
/// A blend must give this share of the moves, to within the rounding and this share of a stride.
const LEAST_EXPLAINED: f64 = 0.8;
const TOLERANCE: f64 = 0.06;
/// The noise to expect of a blend that is right, as a share of a stride.
const NOISE: f64 = 0.003;
/// One blend beats another if it is this much likelier, on a logarithmic scale, and by more than a frame or two.
const CLEAR_LEAD: f64 = 12.0;
const LEAST_T_SCORE: f64 = 1.4;
/// Grids that games round to, or that a recorder's decimals make, in cells to a unit.
const GRIDS: [f64; 14] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 16.0, 32.0, 64.0, 100.0, 1e3, 1e4];

/// A frame in which the object was seen.
#[derive(Debug, Clone, Copy)]
struct Seen {
    sighting: Sighting,
    stride: f64,
    inputs: BlendInputs,
    /// How far `inputs.alpha` may be off.
    doubt: f64,
    /// The state before this frame's ticks, and before those of the latest frame that had any.
    before_frame: Vector,
    before_burst: Vector,
    /// Whether the frame before was seen too.
    follows: bool,
}

impl Seen {
    /// From where a blend would have drawn the object to where it was drawn.
    fn miss(&self, blend: Blend) -> Vector {
        let Sighting { previous, current, drawn } = self.sighting;
        let (from, amount) = match blend {
            Blend::SnapshotEachFrame => (self.before_frame, self.inputs.alpha),
            Blend::SnapshotEachBurst => (self.before_burst, self.inputs.alpha),
            _ => (previous, blend.amount(self.inputs)),
        };
        drawn - (from + (current - from) * amount)
    }
}

/// None if the trace has no drawn positions. Those of `policies` that the positions rule out are removed.
pub fn fit(sample: &Sample, policies: &mut Vec<Policy>, stepping: Stepping) -> Option<Motion> {
    let mut trials: Vec<(Motion, f64)> = Vec::new();
    for policy in policies.iter() {
        trials.push(Evidence::new(watch(sample, policy, stepping))?.judge(stepping));
    }
    let least = trials.iter().map(|(_, misfit)| *misfit).fold(f64::MAX, f64::min);
    let is_likely = |misfit: f64| misfit <= least + CLEAR_LEAD / 2.0;
    // A policy under which the game draws soundly is likelier than one under which it makes a mistake.
    let rank = |motion: &Motion| motion.blend.map(|blend| SOUND.contains(&blend));
    let best = trials.iter().filter(|(_, misfit)| is_likely(*misfit)).map(|(motion, _)| rank(motion)).max()?;
    let is_kept = |(motion, misfit): &(Motion, f64)| is_likely(*misfit) && rank(motion) == best;
    let mut kept = trials.iter().map(is_kept);
    policies.retain(|_| kept.next().unwrap_or(true));
    trials.into_iter().find(is_kept).map(|(motion, _)| motion)
}

fn watch(sample: &Sample, policy: &Policy, stepping: Stepping) -> Vec<Seen> {
    let (frames, step) = (sample.frames, policy.exact_rate().period());
    let mut all = Vec::new();
    for stretch in &sample.stretches {
        let mut follower = Follower::new(policy);
        let mut pauses = Pauses::new(step);
        let mut watcher = Watcher::default();
        let mut last: Option<Seen> = None;
        for index in stretch.clone() {
            let before = last.take();
            let Some(ticks) = pauses.ticks(frames, index) else {
                follower.forget_phase();
                continue;
            };
            let outcome = follower.follow(frames.dt(index), ticks);
            let Some(sighting) = watcher.look(frames, index, ticks) else { continue };
            let before_frame = before.map_or(sighting.previous, |seen| seen.sighting.current);
            let (latest_burst, before_burst) = match before {
                Some(seen) if ticks == 0 => (seen.inputs.latest_burst, seen.before_burst),
                _ => (ticks.max(1), before_frame),
            };
            let alpha = if stepping.leaves_time_over() { follower.alpha() } else { 0.0 };
            last = Some(Seen {
                sighting,
                stride: sighting.stride().length(),
                inputs: BlendInputs { alpha, step_seconds: step as f64 / 1e9, ticks, latest_burst },
                doubt: follower.doubt(),
                before_frame,
                before_burst,
                // Where the follower has just corrected its phase, its alpha jumps and the game's does not.
                follows: before.is_some() && outcome.learned.abs() < step / 50 && outcome.contradiction == 0,
            });
            all.extend(last);
        }
    }
    all
}

/// The frames in which the object travelled, and each pair of them in a row.
struct Evidence {
    motion: Motion,
    travelling: Vec<Seen>,
    /// Indices into `travelling` of the later frame of each pair.
    moves: Vec<usize>,
    /// Whether the offset is known well enough for positions to tell blends apart.
    knows_offset: bool,
}

#[derive(Clone, Copy)]
struct Limits {
    noise: f64,
    tolerance: f64,
}

/// The moves that a prediction gets wrong.
#[derive(Clone, Copy, Default)]
struct Misses {
    /// By more than noise explains, which a recorder with the game's own clock shows.
    clear: usize,
    /// By more than the tolerance, which any recorder shows.
    wide: usize,
}

impl Misses {
    fn count(&mut self, error: f64, limits: Limits) {
        self.clear += usize::from(error > 3.0 * limits.noise);
        self.wide += usize::from(error > limits.tolerance);
    }

    fn is_far_fewer_than(self, other: Self) -> bool {
        let is_far_fewer = |own: usize, others: usize| others >= 2 && 3 * own <= others;
        is_far_fewer(self.clear, other.clear) || is_far_fewer(self.wide, other.wide)
    }
}

/// How one blend does.
struct Verdict {
    blend: Blend,
    /// For each move: its negative log-likelihood, and whether it is within the tolerance.
    moves: Vec<(f64, bool)>,
    misses: Misses,
    gives_positions: bool,
}

impl Evidence {
    fn new(seen: Vec<Seen>) -> Option<Self> {
        seen.first()?;
        let is_on_grid = |cells: f64| {
            let is_whole = |value: f64| (value * cells - (value * cells).round()).abs() < 1e-3;
            seen.iter().all(|seen| is_whole(seen.sighting.drawn.x) && is_whole(seen.sighting.drawn.y))
        };
        let strides = seen.iter().map(|seen| seen.stride).filter(|&stride| stride > 0.0);
        // A high quantile, since a resting body may tremble for most of the run.
        let usual_stride = quantile(strides, 0.9).unwrap_or(0.0);
        let grid = GRIDS.into_iter().find(|&cells| is_on_grid(cells)).map_or(1e-6, f64::recip);
        let mut motion = Motion { grid, usual_stride, ..Motion::default() };

        let at_rest: Vec<Vector> =
            seen.iter().filter(|seen| seen.stride == 0.0).map(|seen| seen.miss(Blend::Raw)).collect();
        let mut knows_offset = true;
        if at_rest.len() >= LEAST_MOVES {
            motion.offset =
                Some(middle(&at_rest)).filter(|offset| offset.length() > motion.rounding()).unwrap_or_default();
        } else {
            let misses: Vec<Vector> = seen.iter().map(|seen| seen.miss(Blend::Raw)).collect();
            knows_offset = middle(&misses).length() < 1.5 * usual_stride + motion.rounding();
        }

        let (mut travelling, mut moves) = (Vec::new(), Vec::new());
        let mut was_travelling = false;
        for seen in seen {
            let is_travelling = motion.is_travelling(seen.stride, 0.0);
            if is_travelling {
                moves.extend((was_travelling && seen.follows).then_some(travelling.len()));
                travelling.push(seen);
            }
            was_travelling = is_travelling;
        }
        Some(Self { motion, travelling, moves, knows_offset })
    }

    /// The motion with its blend, and how badly the best blend fits.
    fn judge(self, stepping: Stepping) -> (Motion, f64) {
        let mut motion = Motion { untested: MISTAKEN.into_iter().collect(), ..self.motion };
        if self.moves.len() < LEAST_MOVES {
            return (motion, 0.0);
        }
        let (sound, mistaken) =
            if stepping.leaves_time_over() { (&SOUND[..], &MISTAKEN[..]) } else { (&SOUND[..1], &[][..]) };
        let [sound, mistaken] =
            [sound, mistaken].map(|blends| blends.iter().map(|&blend| self.try_out(blend)).collect::<Vec<_>>());
        let all = || sound.iter().chain(&mistaken);
        let unbeaten = |verdict: &&Verdict| !all().any(|other| other.beats(verdict));
        // A game that smooths its delta moves evenly, by no blend that is tried here, and must not pass for a mistake.
        let even = self.even_motion();
        let is_proven = |verdict: &&Verdict| {
            verdict.misses.is_far_fewer_than(even) && sound.iter().all(|innocent| verdict.refutes(innocent))
        };
        let best = mistaken.iter().filter(is_proven).find(unbeaten).or_else(|| sound.iter().find(unbeaten));
        let misfit = all().map(Verdict::misfit).fold(f64::MAX, f64::min);
        let Some(best) = best.filter(|best| best.explains_enough() && best.gives_positions) else {
            return (motion, misfit);
        };

        // An object that crosses a pixel or two a tick is drawn much the same however it is blended.
        let is_rivalled = sound.iter().any(|other| other.blend != best.blend && !best.beats(other));
        let is_too_slow = motion.usual_stride < motion.rounding() * if is_rivalled { 2.0 } else { 1.0 };
        let is_exactly_raw = || self.travelling.iter().all(|seen| seen.miss(Blend::Raw).length() == 0.0);
        if best.blend == Blend::Raw && is_too_slow && !is_exactly_raw() {
            return (motion, misfit);
        }

        motion.blend = Some(best.blend);
        let could_hide = |mistake: &&Verdict| mistake.blend != best.blend && !best.beats(mistake);
        motion.untested = mistaken.iter().filter(could_hide).map(|mistake| mistake.blend).collect();
        if !self.knows_offset {
            motion.offset = middle(&self.travelling.iter().map(|seen| seen.miss(best.blend)).collect::<Vec<_>>());
        }
        (motion, misfit)
    }

    /// How far a move may be off through rounding and noise alone, and how far before it counts as wrong.
    fn limits(&self, index: usize) -> Limits {
        let stride = self.travelling[index].stride.max(self.travelling[index - 1].stride);
        let rounding = self.motion.rounding();
        Limits { noise: rounding / 3.0 + NOISE * stride, tolerance: rounding + TOLERANCE * stride }
    }

    /// How often it is wrong to say that each frame's picture advances as far as the one before.
    fn even_motion(&self) -> Misses {
        let moment = |index: usize| {
            let Seen { sighting, stride, .. } = self.travelling[index];
            (sighting.drawn - self.motion.offset - sighting.previous).dot(sighting.stride()) / (stride * stride)
        };
        let advance = |index: usize| self.travelling[index].inputs.ticks as f64 + moment(index) - moment(index - 1);
        let mut misses = Misses::default();
        for &[earlier, later] in self.moves.array_windows().filter(|&&[earlier, later]| earlier + 1 == later) {
            let jerk = (advance(later) - advance(earlier)).abs() * self.travelling[later].stride;
            // Two moves hold twice the rounding of one.
            misses.count(jerk - self.motion.rounding(), self.limits(later));
        }
        misses
    }

    fn try_out(&self, blend: Blend) -> Verdict {
        let rounding = self.motion.rounding();
        let offsets: Vec<Vector> = self.travelling.iter().map(|seen| seen.miss(blend)).collect();
        let mut misses = Misses::default();
        let moves = self.moves.iter().map(|&index| {
            let (error, limits) = ((offsets[index] - offsets[index - 1]).length(), self.limits(index));
            misses.count(error, limits);
            // A Cauchy distribution, so that the odd teleport or bounce does not outweigh all the other frames.
            ((error / limits.noise).powi(2).ln_1p(), error <= limits.tolerance)
        });
        let moves = moves.collect();
        let is_given = |&(seen, &miss): &(&Seen, &Vector)| {
            let tolerance = match blend {
                Blend::Raw | Blend::Unscaled => NOISE,
                _ => TOLERANCE + seen.doubt * seen.inputs.latest_burst as f64,
            };
            (miss - self.motion.offset).length() <= rounding + tolerance * seen.stride
        };
        let given = self.travelling.iter().zip(&offsets).filter(is_given).count();
        let gives_positions = !self.knows_offset || given as f64 >= LEAST_EXPLAINED * offsets.len() as f64;
        Verdict { blend, moves, misses, gives_positions }
    }
}

impl Verdict {
    fn misfit(&self) -> f64 {
        self.moves.iter().map(|(misfit, _)| misfit).sum()
    }

    fn explains_enough(&self) -> bool {
        (self.moves.len() - self.misses.wide) as f64 >= LEAST_EXPLAINED * self.moves.len() as f64
    }

    /// An accusation needs more than being the likelier: rounding has patterns of its own, and a game that smooths or
    /// scales its delta has another alpha than the follower. So this must give the very moves that the other misses.
    fn refutes(&self, innocent: &Self) -> bool {
        // Only raw drawing can be refuted by its positions alone, since they do not depend on alpha.
        let is_misplaced = innocent.blend == Blend::Raw && !innocent.gives_positions;
        (is_misplaced || self.misses.is_far_fewer_than(innocent.misses)) && self.beats(innocent)
    }

    fn beats(&self, other: &Self) -> bool {
        match (self.gives_positions, other.gives_positions) {
            (true, false) => self.explains_enough() || self.moves_better_than(other),
            (false, true) => !other.explains_enough() && self.moves_better_than(other),
            _ => self.moves_better_than(other),
        }
    }

    /// It must not only be nearer where the two differ, but right.
    fn moves_better_than(&self, other: &Self) -> bool {
        let (mut lead, mut squares) = (0.0, 0.0);
        let (mut telling, mut right) = (0, 0);
        for (&(misfit, is_close), &(other_misfit, _)) in self.moves.iter().zip(&other.moves) {
            let gain = other_misfit - misfit;
            lead += gain;
            squares += gain * gain;
            telling += u32::from(gain > 1.0);
            right += u32::from(gain > 1.0 && is_close);
        }
        lead > CLEAR_LEAD && lead > LEAST_T_SCORE * f64::sqrt(squares) && 2 * right >= telling
    }
}

fn middle(vectors: &[Vector]) -> Vector {
    let along = |axis: fn(&Vector) -> f64| median(vectors.iter().map(axis)).unwrap_or(0.0);
    Vector { x: along(|vector| vector.x), y: along(|vector| vector.y) }
}
