//! Acknowledgements and flow control.
//!
//! Each frame ends by moving the cursor to a tag cell and asking where it is, so a reply names its frame. Writes block
//! only after a megabyte through SSH, far too late, so the replies also limit what is on its way. Until a queue shows,
//! the limit is generous, which lets the measured rate grow. From then on, slow panels get only what the link can
//! carry before the next frame.

mod estimate;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use ratatui::layout::Size;

use self::estimate::{Estimate, NOISE, Sample};
use crate::timestep::{MILLISECOND, Nanos, SECOND};

/// Pacing a little above the measured rate lets the measure grow.
const PACING_GAIN: f64 = 1.05;
/// Room for a few cells. In less, most bytes would go on moving the cursor and asking for replies.
const LEAST_WINDOW: usize = 200;
/// While replies fail to come, frames go out this far apart in case they were lost.
const SHORTEST_PROBE: Nanos = 200 * MILLISECOND;
const LONGEST_PROBE: Nanos = SECOND;

const TAG_ROWS: u16 = 15;
const TAG_COLUMNS: u16 = 60;
/// Fewer than there are tags, so that none is in flight twice.
const MOST_IN_FLIGHT: usize = (TAG_ROWS * TAG_COLUMNS) as usize - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag {
    pub row: u16,
    pub column: u16,
}

#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub bytes: usize,
    pub is_saturated: bool,
}

impl Allowance {
    /// A terminal that never answers sets no limit.
    pub const UNLIMITED: Self = Self { bytes: usize::MAX, is_saturated: false };

    /// The size at which to stop adding slow panels to a frame. They always get a fifth of it, so that they cannot
    /// starve, and half once the link is so full that frames have slowed too.
    pub fn limit(self, urgent_bytes: usize) -> usize {
        let least = if self.is_saturated { 2 * urgent_bytes + 1 } else { urgent_bytes * 5 / 4 };
        self.bytes.max(least)
    }
}

#[derive(Debug, Clone, Copy)]
struct Sent {
    serial: u64,
    tag: Tag,
    at: Nanos,
    bytes: usize,
    /// Bytes in flight once it was sent, its own included.
    in_flight: usize,
    /// The time since the latest reply, in which the oldest of those bytes were already crossing.
    lead: Nanos,
}

#[derive(Debug, Default)]
pub struct Link {
    flight: VecDeque<Sent>,
    in_flight: usize,
    next_serial: u64,
    last_sent: Nanos,
    last_reply: Nanos,
    /// None until the terminal has answered once.
    estimate: Option<Estimate>,
    /// When the link should have carried all that was sent, at the measured rate.
    busy_until: Nanos,
}

impl Link {
    pub fn answers(&self) -> bool {
        self.estimate.is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.flight.is_empty()
    }

    pub fn last_sent(&self) -> Nanos {
        self.last_sent
    }

    pub fn last_round_trip(&self) -> Nanos {
        self.estimate.map_or(0, |estimate| estimate.last_round_trip)
    }

    /// The cell for the next frame. Never in row 1, whose reply looks like F3, unless there is no other.
    pub fn next_tag(&self, size: Size) -> Tag {
        let rows = (size.height - 1).clamp(1, TAG_ROWS);
        let columns = size.width.min(TAG_COLUMNS);
        let index = (self.next_serial % u64::from(rows * columns)) as u16;
        Tag { row: (2 + index / columns).min(size.height), column: 1 + index % columns }
    }

    /// Notes a frame that was just written, and returns its serial number.
    pub fn sent(&mut self, tag: Tag, bytes: usize, now: Nanos) -> u64 {
        self.retire((self.flight.len() + 1).saturating_sub(MOST_IN_FLIGHT));
        let serial = self.next_serial;
        self.next_serial += 1;
        let lead = if self.is_idle() { 0 } else { (now - self.last_reply).clamp(0, NOISE) };
        self.in_flight += bytes;
        self.flight.push_back(Sent { serial, tag, at: now, bytes, in_flight: self.in_flight, lead });
        self.last_sent = now;
        self.busy_until = match self.estimate.filter(Estimate::is_at_capacity) {
            Some(estimate) => {
                // Urgent cells may outrun the measured rate. Where no queue follows, that is no debt to pay off.
                let start = self.busy_until.clamp(now, now + estimate.margin());
                start + (estimate.time_for(bytes) as f64 / PACING_GAIN) as Nanos
            }
            None => now,
        };
        serial
    }

    /// Returns the serial number of the frame that a reply is for. Replies come in order, so earlier ones are lost.
    pub fn replied(&mut self, tag: Tag, now: Nanos) -> Option<u64> {
        let index = self.flight.iter().position(|sent| sent.tag == tag && sent.at <= now)?;
        let sent = self.flight[index];
        let lost: usize = self.flight.iter().take(index).map(|sent| sent.bytes).sum();
        self.retire(index + 1);
        self.last_reply = now;

        let sample = Sample {
            round_trip: (now - sent.at).max(1),
            bytes: sent.bytes,
            delivered: sent.in_flight.saturating_sub(lost).max(sent.bytes),
            lead: sent.lead,
            was_alone: sent.in_flight == sent.bytes,
        };
        match &mut self.estimate {
            Some(estimate) => estimate.update(sample, now),
            None => self.estimate = Some(Estimate::new(sample.round_trip, now)),
        }
        Some(sent.serial)
    }

    /// Gives up on every reply that is still due.
    pub fn forget(&mut self) {
        self.retire(self.flight.len());
    }

    fn retire(&mut self, frames: usize) {
        self.in_flight -= self.flight.drain(..frames).map(|sent| sent.bytes).sum::<usize>();
    }

    /// How many more bytes may be in flight before they make a queue this long.
    fn room(&self, estimate: &Estimate, queue: Nanos) -> usize {
        let window = estimate.bytes_in(estimate.least_round_trip + queue).max(LEAST_WINDOW);
        window.saturating_sub(self.in_flight)
    }

    fn has_queue(&self, estimate: &Estimate, now: Nanos) -> bool {
        estimate.last_round_trip.max(self.waited(0, now)) - estimate.least_round_trip > NOISE
    }

    fn waited(&self, index: usize, now: Nanos) -> Nanos {
        self.flight.get(index).map_or(0, |sent| now - sent.at)
    }

    /// Whether the next write should be a query alone, which tells a longer route from a queue or a thin link.
    pub fn wants_bare_query(&self, now: Nanos) -> bool {
        self.is_idle() && self.estimate.is_some_and(|estimate| estimate.is_in_doubt(now))
    }

    /// How large the next frame may be, when frames are meant to come `period` apart.
    pub fn allowance(&self, now: Nanos, period: Nanos) -> Allowance {
        let Some(estimate) = &self.estimate else { return Allowance::UNLIMITED };
        if self.wants_bare_query(now) {
            return Allowance { bytes: 0, is_saturated: false };
        }
        // A window spent on one frame would make a queue all by itself, so each frame has a limit too.
        let bytes = if estimate.is_at_capacity() {
            let target = estimate.short_queue().max(period).max(estimate.time_for(LEAST_WINDOW));
            let queued = (self.busy_until - now).clamp(0, target);
            self.room(estimate, target).min(estimate.bytes_in(target - queued))
        } else {
            self.room(estimate, estimate.margin()).min(estimate.bytes_in(NOISE.max(2 * period)))
        };
        Allowance { bytes, is_saturated: self.has_queue(estimate, now) }
    }

    /// If the next frame must wait for a reply: when to send it anyway, in case the replies were lost.
    ///
    /// A full window alone holds back only the slow panels. Frames wait once a queue really shows.
    pub fn blocked_until(&self, now: Nanos, one_at_a_time: bool) -> Option<Nanos> {
        let estimate = self.estimate.as_ref()?;
        let must_drain = (one_at_a_time || estimate.is_in_doubt(now)) && !self.is_idle();
        let is_full = self.room(estimate, estimate.margin()) == 0 && self.has_queue(estimate, now);
        // The second oldest, so that one lost reply costs nothing.
        let is_overdue = self.waited(1, now) > estimate.overdue();
        let probe = self.last_sent + (estimate.last_round_trip * 3 / 2).clamp(SHORTEST_PROBE, LONGEST_PROBE);
        let until = if must_drain || is_full || is_overdue || self.flight.len() >= MOST_IN_FLIGHT {
            probe
        } else if estimate.is_congested(now) {
            // A window sent at once would make the next queue.
            probe.min(self.busy_until - NOISE)
        } else {
            now
        };
        (now < until).then_some(until)
    }
}
