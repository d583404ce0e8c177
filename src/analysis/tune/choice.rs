//! Which of several scores is best: only a difference that a player could see counts, and then the simplest wins.

use super::score::Score;
use crate::{
    analysis::{findings::visible, lane_summary::smooths, millis},
    timestep::{Nanos, Policy, Presentation},
};

/// A mean error this much lower takes about one frame in six below the error that can be seen.
const VISIBLE_GAIN_MS: f64 = visible::ERROR as f64 / 1e6 / 6.0;
/// A frame of delay at 60 Hz is worth the least gain in smoothness that can be seen.
const DELAY_WEIGHT: f64 = VISIBLE_GAIN_MS / 16.7;
/// Longer frames are delay and roughness at once: 2 ms more a frame can be seen.
const FRAME_TIME_WEIGHT: f64 = VISIBLE_GAIN_MS / 2.0;
/// The last few percent of speed are not worth buying with longer frames.
const OVERLOADED_SPEED_TOLERANCE: f64 = 0.05;
/// Frames are longer if their mean is this much so.
const LONGER_FRAMES: f64 = 1.05;
/// Other things equal, a limit should ride out a frame of this length.
const USUAL_LIMIT_SECONDS: f64 = 0.133;

pub struct Judge<'a> {
    pub max_delay: Option<Nanos>,
    /// The current policy, or the default where that is unknown.
    pub base: &'a Policy,
}

fn badness(score: &Score) -> f64 {
    score.error + DELAY_WEIGHT * score.own_delay + FRAME_TIME_WEIGHT * score.frame_time
}

/// Whether a player would see the difference, and it is worth its price in delay.
fn looks_better(score: &Score, other: &Score) -> bool {
    let gain = badness(other) - badness(score);
    gain > VISIBLE_GAIN_MS || (gain > 0.0 && other.error - score.error > VISIBLE_GAIN_MS)
}

fn keeps_up(score: &Score, fastest: &Score) -> bool {
    let costs_frames = fastest.frame_time > LONGER_FRAMES * score.frame_time;
    score.speed >= fastest.speed - if costs_frames { OVERLOADED_SPEED_TOLERANCE } else { visible::SPEED_ERROR / 2.0 }
}

/// Extrapolation overshoots at every collision, which no figure here shows.
fn overshoots(score: &Score) -> bool {
    score.policy.presentation() == Presentation::Extrapolate
}

impl Judge<'_> {
    fn meets_delay(&self, score: &Score) -> bool {
        self.max_delay.is_none_or(|limit| score.delay_p99 <= millis(limit))
    }

    /// None if none meets the delay.
    pub fn best<'s>(&self, scores: impl Iterator<Item = &'s Score>) -> Option<&'s Score> {
        let mut left: Vec<&Score> = scores.filter(|score| self.meets_delay(score)).collect();
        // A mean that smears a stall over several frames keeps more time, but that is no speed to aim for.
        let fastest_of = |smoothed| {
            let alike = left.iter().copied().filter(|score| smooths(&score.policy) == smoothed);
            alike.max_by(|a, b| a.speed.total_cmp(&b.speed))
        };
        let fastest = fastest_of(false).or_else(|| fastest_of(true))?;
        left.retain(|score| keeps_up(score, fastest));
        if !left.iter().all(|score| overshoots(score)) {
            left.retain(|score| !overshoots(score));
        }
        let unbeaten = left.iter().filter(|score| !left.iter().any(|other| looks_better(other, score)));
        unbeaten.min_by_key(|score| self.upheaval(score)).copied()
    }

    /// Orders equally good policies by how much they ask of the user.
    fn upheaval(&self, score: &Score) -> impl Ord + use<> {
        let policy = &score.policy;
        let rate = policy.rate().as_hz();
        let limit = policy.limit_in_ticks().unwrap_or(f64::MAX) / rate;
        (
            policy.rate() != self.base.rate(),
            policy.rule() != self.base.rule(),
            smooths(policy),
            score.own_delay as i64 / 2,
            ((limit - USUAL_LIMIT_SECONDS).abs() * 1e3) as i64,
            policy.rule().filters().len(),
        )
    }

    /// Whether no player would see a gain in changing from `now` to `best`.
    pub fn is_as_good(&self, now: &Score, best: &Score) -> bool {
        let is_visibly_slower = !keeps_up(now, best) && now.speed < best.speed - visible::SPEED_ERROR;
        self.meets_delay(now) && !is_visibly_slower && !looks_better(best, now)
    }

    pub fn best_for_each_limit<'s>(&self, scores: &'s [Score]) -> Vec<&'s Policy> {
        let key = |score: &Score| (score.policy.rate(), score.policy.limit_in_ticks().map(f64::round));
        let mut keys: Vec<_> = Vec::new();
        for score in scores {
            if !keys.contains(&key(score)) {
                keys.push(key(score));
            }
        }
        let best_with = |wanted| self.best(scores.iter().filter(|score| key(score) == wanted));
        keys.into_iter().filter_map(best_with).map(|score| &score.policy).collect()
    }

    /// The ends of the trade-off: the smoothest, and the one with the least delay.
    pub fn extremes<'s>(&self, scores: &'s [Score]) -> impl Iterator<Item = &'s Policy> {
        let best = self.best(scores.iter());
        let has_its_limit = |score: &&Score| {
            best.is_none_or(|best| {
                score.policy.rate() == best.policy.rate()
                    && score.policy.limit_in_ticks() == best.policy.limit_in_ticks()
            })
        };
        let alike = || scores.iter().filter(has_its_limit);
        let smoothest = alike().min_by_key(|score| (overshoots(score), (score.error * 100.0) as i64));
        let quickest = alike().min_by_key(|score| (score.delay_p99 * 100.0) as i64);
        smoothest.into_iter().chain(quickest).map(|score| &score.policy)
    }
}
