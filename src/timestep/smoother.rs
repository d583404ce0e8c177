//! Godot's delta smoother: it votes on the refresh rate, then emits whole refreshes. Times are microseconds.

// Every threshold in this file is the engine's own.
const MICROS_PER_SECOND: i64 = 1_000_000;
const SHORTEST_SMOOTHED: i64 = 1000;
const CHECK_FRAMES: i64 = 64;
const VOTE_FRAMES: i64 = 60;
const LOWEST_REFRESH: i64 = 50;
const VOTES_TO_BE_READY: u32 = 3;
const VOTES_TO_LOCK: u32 = 20;

#[derive(Debug, Clone, Default)]
pub(super) struct Smoother {
    check: Block,
    ballot: Block,
    suspended: bool,
    /// In hertz; 0 until the first vote.
    estimate: i64,
    votes: Votes,
    balance: i64,
}

#[derive(Debug, Clone, Default)]
struct Votes {
    equal: u32,
    one_below: u32,
    far_below: u32,
    one_above: u32,
    far_above: u32,
}

#[derive(Debug, Clone, Default)]
struct Block {
    total: i64,
    frames: i64,
}

impl Block {
    /// The block's frame rate, once it has `size` frames.
    fn add(&mut self, delta: i64, size: i64) -> Option<f64> {
        self.total += delta;
        self.frames += 1;
        let mean = (self.frames == size).then(|| std::mem::take(self).total / size)?;
        (mean > 0).then(|| MICROS_PER_SECOND as f64 / mean as f64)
    }
}

impl Smoother {
    pub fn smooth(&mut self, delta: i64) -> i64 {
        if delta > MICROS_PER_SECOND {
            return delta;
        }
        if let Some(fps) = self.check.add(delta, CHECK_FRAMES)
            && self.is_ready()
        {
            let ratio = fps / self.estimate as f64;
            self.suspended = ratio <= 0.95 || ratio >= 1.05;
        }
        if self.suspended || delta < SHORTEST_SMOOTHED {
            return delta;
        }
        if self.votes.equal < VOTES_TO_LOCK
            && let Some(fps) = self.ballot.add(delta, VOTE_FRAMES)
        {
            self.vote(fps.round() as i64);
        }
        if !self.is_ready() {
            return delta;
        }
        let period = MICROS_PER_SECOND / self.estimate;
        self.balance += delta;
        let emitted = (self.balance / period).max(1) * period;
        self.balance -= emitted;
        emitted
    }

    fn is_ready(&self) -> bool {
        self.votes.equal >= VOTES_TO_BE_READY
    }

    fn vote(&mut self, fps: i64) {
        if self.estimate == 0 {
            if fps < LOWEST_REFRESH {
                return;
            }
            self.estimate = fps;
        }
        let votes = &mut self.votes;
        let gap = fps - self.estimate;
        let equal = votes.equal;
        let (tally, needed, change) = match gap {
            0 => (&mut votes.equal, u32::MAX, 0),
            -1 => (&mut votes.one_below, equal.max(2) + 1, -1),
            ..-1 => (&mut votes.far_below, if equal > 10 { u32::MAX } else { 8 * (equal + 1) }, -1),
            1 => (&mut votes.one_above, equal.max(1) + 1, 1),
            _ => (&mut votes.far_above, equal.max(1) + 1, gap / 2),
        };
        *tally += 1;
        if *tally >= needed {
            self.estimate += change;
            self.votes = Votes::default();
        }
    }
}
