//! Acknowledgements and flow control.
//!
//! Each frame ends by moving the cursor to a tag cell and asking where it is, so a reply names its frame. Writes block
//! only after a megabyte through SSH, far too late, so the replies also limit what is on its way: about one minimum
//! round trip of the link's best delivery rate, plus a margin that lets the rate grow.

use std::collections::VecDeque;

use ratatui::layout::Size;

use crate::timestep::{MILLISECOND, Nanos, SECOND};

/// Delay that is no sign of a queue: OpenSSH's keystroke obscuring adds up to 21 ms, and VTE 17.
const NOISE: Nanos = 25 * MILLISECOND;
/// How long to trust the least round trip when no reply has come near it.
const STALE: Nanos = 30 * SECOND;
/// Pacing a little above the measured rate lets the measure grow.
const PACING_GAIN: f64 = 1.15;
const FIRST_WINDOW: usize = 1500;
const LEAST_WINDOW: usize = 200;
/// A frame this small takes little time to cross even a thin link.
const SMALL_FRAME: usize = 600;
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

    /// The size at which to stop adding slow panels to a frame. A full link slows them, but they keep half of it.
    pub fn limit(self, urgent_bytes: usize) -> usize {
        if self.is_saturated { self.bytes.max(2 * urgent_bytes + 20) } else { self.bytes }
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
}

#[derive(Debug, Default)]
pub struct Link {
    flight: VecDeque<Sent>,
    in_flight: usize,
    next_serial: u64,
    last_sent: Nanos,
    /// None until the terminal has answered once.
    least_round_trip: Option<Nanos>,
    last_round_trip: Nanos,
    /// When a reply last came without queueing.
    last_clear: Nanos,
    bytes_per_second: f64,
    /// Soon after a queue, frames are spaced by the link's rate. A window sent at once would make the next queue.
    paced_until: Nanos,
    /// When the link will have carried what was sent meanwhile.
    busy_until: Nanos,
}

impl Link {
    pub fn answers(&self) -> bool {
        self.least_round_trip.is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.flight.is_empty()
    }

    pub fn last_sent(&self) -> Nanos {
        self.last_sent
    }

    pub fn last_round_trip(&self) -> Nanos {
        self.last_round_trip
    }

    /// The cell for the next frame. Never in row 1, whose reply looks like F3, unless there is no other.
    pub fn next_tag(&self, size: Size) -> Tag {
        let (rows, columns) = ((size.height - 1).clamp(1, TAG_ROWS), size.width.min(TAG_COLUMNS));
        let index = (self.next_serial % u64::from(rows * columns)) as u16;
        Tag { row: (2 + index / columns).min(size.height), column: 1 + index % columns }
    }

    /// Notes a frame that was just written, and returns its serial number.
    pub fn sent(&mut self, tag: Tag, bytes: usize, now: Nanos) -> u64 {
        self.retire((self.flight.len() + 1).saturating_sub(MOST_IN_FLIGHT));
        self.in_flight += bytes;
        let crossing = bytes as f64 * 1e9 / (PACING_GAIN * self.bytes_per_second);
        self.busy_until = if now < self.paced_until { self.busy_until.max(now) + crossing as Nanos } else { now };
        self.flight.push_back(Sent { serial: self.next_serial, tag, at: now, bytes, in_flight: self.in_flight });
        (self.last_sent, self.next_serial) = (now, self.next_serial + 1);
        self.next_serial - 1
    }

    /// Returns the serial number of the frame that a reply is for. Replies come in order, so earlier ones are lost.
    pub fn replied(&mut self, tag: Tag, now: Nanos) -> Option<u64> {
        let index = self.flight.iter().position(|sent| sent.tag == tag && sent.at <= now)?;
        let sent = self.flight[index];
        let lost: usize = self.flight.iter().take(index).map(|sent| sent.bytes).sum();
        self.retire(index + 1);

        let round_trip = (now - sent.at).max(1);
        // A small frame alone on the link met no queue, so it tells of a route that has become longer, too.
        let was_alone = sent.in_flight == sent.bytes && sent.bytes <= SMALL_FRAME;
        let least = self.least_round_trip.filter(|_| !was_alone).map_or(round_trip, |least| least.min(round_trip));
        (self.least_round_trip, self.last_round_trip) = (Some(least), round_trip);
        if round_trip - least <= NOISE || sent.in_flight == sent.bytes {
            self.last_clear = now;
        }

        // With room to spare the link can do more than it did; behind a long queue, this is all that it can do.
        let delivered = sent.in_flight.saturating_sub(lost).max(sent.bytes) as f64 * 1e9 / round_trip as f64;
        let is_queued = round_trip - least > margin(least) * 3 / 2;
        if round_trip - least > margin(least) {
            self.paced_until = now + 2 * (least + margin(least));
        }
        self.bytes_per_second = match sent.serial {
            0 => FIRST_WINDOW as f64 * 1e9 / (least + margin(least)) as f64,
            _ if is_queued => delivered,
            _ => delivered.max(self.bytes_per_second),
        };
        Some(sent.serial)
    }

    /// Gives up on every reply that is still due.
    pub fn forget(&mut self) {
        self.retire(self.flight.len());
    }

    fn retire(&mut self, frames: usize) {
        self.in_flight -= self.flight.drain(..frames).map(|sent| sent.bytes).sum::<usize>();
    }

    fn window(&self, least: Nanos) -> usize {
        ((self.bytes_per_second * (least + margin(least)) as f64 / 1e9) as usize).max(LEAST_WINDOW)
    }

    fn queue(&self, least: Nanos, now: Nanos) -> Nanos {
        self.last_round_trip.max(self.waited(0, now)) - least
    }

    fn waited(&self, index: usize, now: Nanos) -> Nanos {
        self.flight.get(index).map_or(0, |sent| now - sent.at)
    }

    /// How large the next frame may be, when frames are meant to come `period` apart.
    pub fn allowance(&self, now: Nanos, period: Nanos) -> Allowance {
        let Some(least) = self.least_round_trip else { return Allowance::UNLIMITED };
        // A window spent on one frame would make a queue all by itself.
        let burst = (self.bytes_per_second * NOISE.max(2 * period) as f64 / 1e9) as usize;
        let bytes = self.window(least).saturating_sub(self.in_flight).min(burst);
        Allowance { bytes, is_saturated: self.queue(least, now) > NOISE }
    }

    /// If the next frame must wait for a reply: when to send it anyway, in case the replies were lost.
    ///
    /// A full window alone holds back only the slow panels. Frames wait once a queue really shows.
    pub fn blocked_until(&self, now: Nanos, one_at_a_time: bool) -> Option<Nanos> {
        let least = self.least_round_trip?;
        // Only an empty link shows whether the delay is a queue, or a route that has become longer.
        let must_drain = self.last_round_trip > least + 2 * margin(least) || now - self.last_clear > STALE;
        let is_blocked = ((one_at_a_time || must_drain) && !self.is_idle())
            || (self.in_flight >= self.window(least) && self.queue(least, now) > NOISE)
            // The second oldest, so that one lost reply costs nothing.
            || self.waited(1, now) > least + 2 * margin(least)
            || self.flight.len() >= MOST_IN_FLIGHT;
        let probe = self.last_sent + (self.last_round_trip * 3 / 2).clamp(200 * MILLISECOND, SECOND);
        let until = if is_blocked { probe } else { probe.min(self.busy_until - NOISE) };
        (now < until).then_some(until)
    }
}

/// The queue to put up with. It grows with the round trip so that the rate can recover within a few of them.
fn margin(least_round_trip: Nanos) -> Nanos {
    NOISE + least_round_trip / 4
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a dashboard-like load for 12 virtual seconds. Returns, for each second, the frames and the oldest picture.
    fn simulate(
        round_trip: impl Fn(Nanos) -> Nanos,
        kbps: impl Fn(Nanos) -> i64,
        answers: impl Fn(u64, Nanos) -> bool,
    ) -> [(u32, Nanos); 12] {
        let (mut link, mut seconds) = (Link::default(), [(0, 0); 12]);
        let mut replies: VecDeque<(Nanos, Tag)> = VecDeque::new();
        let (mut free_at, mut due, mut backlog) = (0, 0, 9000);
        for now in (0..12 * SECOND).step_by(250_000) {
            while let Some((_, tag)) = replies.front().copied().filter(|(at, _)| *at <= now) {
                link.replied(tag, now);
                replies.pop_front();
            }
            if now < due || link.blocked_until(now, false).is_some() || (now > 0 && !link.answers()) {
                continue;
            }
            let slow = if now == 0 {
                0
            } else {
                backlog.min(link.allowance(now, 10 * MILLISECOND).limit(50).saturating_sub(50))
            };
            backlog = (backlog - slow + 100).min(9000);
            let (tag, bytes) = (link.next_tag(Size::new(80, 24)), if now == 0 { 30 } else { 70 + slow });
            let serial = link.sent(tag, bytes, now);
            free_at = free_at.max(now) + bytes as i64 * 8_000_000 / kbps(now);
            if answers(serial, now) {
                replies.push_back((free_at + round_trip(now), tag));
            }
            let second = &mut seconds[(now / SECOND) as usize];
            *second = (second.0 + 1, second.1.max(free_at + round_trip(now) / 2 - now));
            due = (now / (10 * MILLISECOND) + 1) * 10 * MILLISECOND;
        }
        seconds
    }

    #[test]
    fn the_picture_stays_fresh_on_thin_links_and_frames_slow_last() {
        for (millis, kbps, least_fps, oldest) in
            [(80, 256, 100, 150), (300, 64, 20, 450), (20, 56, 20, 120), (200, 32, 5, 450), (600, 5000, 100, 350)]
        {
            let seconds = simulate(|_| millis * MILLISECOND, |_| kbps, |_, _| true);
            let is_good = |&(frames, age): &(u32, Nanos)| frames >= least_fps && age <= oldest * MILLISECOND;
            assert!(seconds[2..].iter().all(is_good), "{millis} ms, {kbps} kbit/s: {seconds:?}");
        }
    }

    #[test]
    fn full_rate_is_back_within_two_seconds_of_any_trouble() {
        let trouble = 3 * SECOND..6 * SECOND;
        for round_trip in [1, 80, 300].map(|millis| millis * MILLISECOND) {
            let runs = [
                simulate(|_| round_trip, |now| if trouble.contains(&now) { 32 } else { 10_000 }, |_, _| true),
                simulate(|_| round_trip, |_| 10_000, |_, now| !trouble.contains(&now)),
                simulate(|_| round_trip, |_| 10_000, |serial, _| serial % 7 != 3),
                simulate(
                    |now| round_trip + if now < 5 * SECOND { 0 } else { 150 * MILLISECOND },
                    |_| 10_000,
                    |_, _| true,
                ),
            ];
            for (run, seconds) in runs.iter().enumerate() {
                assert!(
                    seconds[8..].iter().all(|&(frames, _)| frames >= 99),
                    "{round_trip} ns, run {run}: {seconds:?}"
                );
            }
        }
    }

    #[test]
    fn a_stalled_link_gets_only_a_trickle() {
        let seconds = simulate(|_| MILLISECOND, |_| 100_000, |_, now| now < SECOND);
        assert!(seconds[2..].iter().all(|&(frames, _)| (4..=6).contains(&frames)), "{seconds:?}");
    }
}
