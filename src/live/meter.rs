//! Measures the connection for the status line.

use crate::{
    analysis::{Distribution, Record},
    dashboard::{Connection, Limit},
    timestep::{Nanos, SECOND},
    trace::{ReplyPattern, Route},
};

const READ_EVERY: Nanos = SECOND;
/// The first reading comes early, so that the status line is not left blank.
const FIRST_READING: Nanos = SECOND / 4;

/// What happened since the last reading.
#[derive(Default)]
struct Interval {
    frames: u32,
    bytes: usize,
    held_by_link: u32,
    panels_waited: u32,
    late: u32,
    acks: Vec<Nanos>,
}

impl Interval {
    /// What set the cadence. One frame in ten is enough to see; slow panels count once they wait in most frames.
    fn limit(&self, paces_by_ack: bool) -> Limit {
        let is_often = |count: u32| 10 * count > self.frames;
        if is_often(self.held_by_link) {
            if paces_by_ack { Limit::Ack } else { Limit::Link }
        } else if is_often(self.late) {
            Limit::Work
        } else if 2 * self.panels_waited > self.frames {
            Limit::PanelsSlowed
        } else {
            Limit::Fps
        }
    }
}

#[derive(Default)]
pub struct Meter {
    pub route: Route,
    pub acks: Distribution,
    pattern: ReplyPattern,
    interval: Interval,
    since: Nanos,
}

/// What one frame sent, and what slowed it.
#[derive(Clone, Copy)]
pub struct FrameSample {
    pub bytes: usize,
    /// Flow control delayed it.
    pub held_by_link: bool,
    /// Slow panels were still waiting for the link when it began.
    pub panels_waited: bool,
    /// It went out more than a period after its deadline.
    pub late: bool,
}

impl Meter {
    pub fn new(route: Route) -> Self {
        Self { route, ..Self::default() }
    }

    pub fn frame(&mut self, sample: FrameSample) {
        let interval = &mut self.interval;
        interval.frames += 1;
        interval.bytes += sample.bytes;
        interval.held_by_link += u32::from(sample.held_by_link);
        interval.panels_waited += u32::from(sample.panels_waited);
        interval.late += u32::from(sample.late);
    }

    pub fn reply(&mut self, round_trip: Nanos, now: Nanos) {
        self.acks.record(round_trip);
        self.interval.acks.push(round_trip);
        self.pattern.observe(now);
    }

    pub fn caveat(&self) -> Option<String> {
        self.route.caveat(&self.pattern).filter(|_| self.acks.count() > 0)
    }

    /// A reading, if one is due.
    pub fn read(&mut self, now: Nanos, answers: bool, paces_by_ack: bool) -> Option<Connection> {
        let elapsed = now - self.since;
        if elapsed < if self.since == 0 { FIRST_READING } else { READ_EVERY } {
            return None;
        }
        let mut interval = std::mem::take(&mut self.interval);
        self.since = now;
        interval.acks.sort_unstable();
        Some(Connection {
            answers,
            is_ssh: self.route.ssh,
            round_trip: interval.acks.get(interval.acks.len() / 2).copied(),
            bits_per_second: interval.bytes as f64 * 8e9 / elapsed as f64,
            limit: interval.limit(paces_by_ack),
            caveat: self.caveat(),
        })
    }
}
