//! What the replies tell about the link: its least round trip, its rate, and whether that rate is all it has.

use crate::timestep::{MILLISECOND, Nanos, SECOND};

/// Delay that is no sign of a queue: OpenSSH's keystroke obscuring adds up to 21 ms, and VTE 17.
pub const NOISE: Nanos = 25 * MILLISECOND;
/// Less than this would leave the link idle between frames.
const SHORTEST_QUEUE: Nanos = 10 * MILLISECOND;
/// How long to trust the least round trip when no reply has come near it.
const STALE: Nanos = 30 * SECOND;
/// What may be in flight before anything is known: one packet.
const FIRST_WINDOW: usize = 1500;
/// Little more than a query. A whole frame can take longer to cross a thin link than the round trip itself.
const SMALL_FRAME: usize = 100;
/// A link that delivers this many times the rate at which it last queued has become wider.
const WIDENED: f64 = 1.25;

/// One acknowledged frame.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub round_trip: Nanos,
    pub bytes: usize,
    /// The bytes acknowledged since the last reply before it was sent, its own included.
    pub delivered: usize,
    /// How long before it was sent that reply came.
    pub lead: Nanos,
    /// Nothing else was in flight when it was sent.
    pub was_alone: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub least_round_trip: Nanos,
    pub last_round_trip: Nanos,
    bytes_per_second: f64,
    /// The rate when a queue last showed, unless the link has done clearly better since.
    queued_at_rate: Option<f64>,
    /// When a reply last came without queueing.
    last_clear: Nanos,
    /// Until when a long queue counts as recent: a few round trips, for the estimate to settle.
    congested_until: Nanos,
}

impl Estimate {
    pub fn new(round_trip: Nanos, now: Nanos) -> Self {
        let mut estimate = Self {
            least_round_trip: round_trip,
            last_round_trip: round_trip,
            bytes_per_second: 0.0,
            queued_at_rate: None,
            last_clear: now,
            congested_until: 0,
        };
        estimate.bytes_per_second = rate(FIRST_WINDOW, round_trip + estimate.margin());
        estimate
    }

    pub fn update(&mut self, sample: Sample, now: Nanos) {
        // A small frame alone on the link met no queue, so it tells of a route that has become longer, too.
        if sample.round_trip < self.least_round_trip || (sample.was_alone && sample.bytes <= SMALL_FRAME) {
            self.least_round_trip = sample.round_trip;
        }
        self.last_round_trip = sample.round_trip;
        let queue = sample.round_trip - self.least_round_trip;
        if queue <= NOISE || sample.was_alone {
            self.last_clear = now;
        }
        if queue > self.margin() {
            self.congested_until = now + 3 * (self.least_round_trip + self.margin());
        }

        // With room to spare the link can do more than it did; behind a long queue, this is all that it can do.
        let delivered = rate(sample.delivered, sample.lead + sample.round_trip);
        if delivered > self.bytes_per_second || queue > self.margin() * 3 / 2 {
            self.bytes_per_second = delivered;
        }
        self.queued_at_rate = if queue > NOISE {
            Some(self.bytes_per_second)
        } else {
            self.queued_at_rate.filter(|&then| self.bytes_per_second < WIDENED * then)
        };
    }

    /// The queue to put up with. It grows with the round trip so that the rate can recover within a few of them.
    pub fn margin(&self) -> Nanos {
        NOISE + self.least_round_trip / 4
    }

    /// The same once the link's capacity is known.
    pub fn short_queue(&self) -> Nanos {
        SHORTEST_QUEUE.max(self.least_round_trip / 8)
    }

    /// A wait for a reply that no tolerable queue explains.
    pub fn overdue(&self) -> Nanos {
        self.least_round_trip + 2 * self.margin()
    }

    /// Whether the measured rate is the link's limit, and not just what was asked of it.
    pub fn is_at_capacity(&self) -> bool {
        self.queued_at_rate.is_some()
    }

    pub fn is_congested(&self, now: Nanos) -> bool {
        now < self.congested_until
    }

    /// Whether the delay may be a longer route and not a queue. Only an empty link can tell.
    pub fn is_in_doubt(&self, now: Nanos) -> bool {
        self.last_round_trip > self.overdue() || now - self.last_clear > STALE
    }

    pub fn bytes_in(&self, time: Nanos) -> usize {
        (self.bytes_per_second * time as f64 / 1e9) as usize
    }

    pub fn time_for(&self, bytes: usize) -> Nanos {
        (bytes as f64 * 1e9 / self.bytes_per_second) as Nanos
    }
}

fn rate(bytes: usize, time: Nanos) -> f64 {
    bytes as f64 * 1e9 / time as f64
}
