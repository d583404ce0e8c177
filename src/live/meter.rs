//! Measures the connection for the status line.

use crate::{
    analysis::{Distribution, Record},
    dashboard::{Connection, Limit},
    timestep::{Nanos, SECOND},
    trace::{ReplyPattern, Route},
};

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

#[derive(Default)]
pub struct Meter {
    pub route: Route,
    pub acks: Distribution,
    pattern: ReplyPattern,
    interval: Interval,
    since: Nanos,
    readings: u32,
}

/// Why a frame was not all that it could have been.
#[derive(Clone, Copy)]
pub struct Hindrance {
    pub held_by_link: bool,
    pub panels_waited: bool,
    pub late: bool,
}

impl Meter {
    pub fn new(route: Route) -> Self {
        Self { route, ..Self::default() }
    }

    pub fn frame(&mut self, bytes: usize, hindrance: Hindrance) {
        let interval = &mut self.interval;
        interval.frames += 1;
        interval.bytes += bytes;
        interval.held_by_link += u32::from(hindrance.held_by_link);
        interval.panels_waited += u32::from(hindrance.panels_waited);
        interval.late += u32::from(hindrance.late);
    }

    pub fn reply(&mut self, round_trip: Nanos, now: Nanos) {
        self.acks.record(round_trip);
        self.interval.acks.push(round_trip);
        self.pattern.observe(now);
    }

    pub fn caveat(&self) -> Option<String> {
        self.route.caveat(&self.pattern).filter(|_| self.acks.count() > 0)
    }

    /// A reading, once a second; the first comes early, so that the status line is not left blank.
    pub fn read(&mut self, now: Nanos, answers: bool, by_ack: bool) -> Option<Connection> {
        let elapsed = now - self.since;
        if elapsed < if self.readings == 0 { SECOND / 4 } else { SECOND } {
            return None;
        }
        let mut interval = std::mem::take(&mut self.interval);
        (self.since, self.readings) = (now, self.readings + 1);
        interval.acks.sort_unstable();
        let often = |count: u32| 10 * count > interval.frames;
        let limit = match () {
            () if often(interval.held_by_link) && by_ack => Limit::Ack,
            () if often(interval.held_by_link) => Limit::Link,
            () if often(interval.late) => Limit::Work,
            () if 2 * interval.panels_waited > interval.frames => Limit::PanelsSlowed,
            () => Limit::Fps,
        };
        Some(Connection {
            answers,
            is_ssh: self.route.ssh,
            round_trip: interval.acks.get(interval.acks.len() / 2).copied(),
            bits_per_second: interval.bytes as f64 * 8e9 / elapsed as f64,
            limit,
            caveat: self.caveat(),
        })
    }
}
