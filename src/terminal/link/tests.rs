use super::*;

const FRAME: Nanos = 10 * MILLISECOND;
/// A whole screen, which is the most that the slow panels can have waiting.
const REPAINT: usize = 9000;
const URGENT: usize = 50;
const QUERY: usize = 20;
/// Every so many frames a slow panel is drawn anew, in this many bytes. With the rest they take 130 or 250 kbit/s.
const PANEL_EVERY: u64 = 8;
const PANEL: usize = 800;
const LARGE_PANEL: usize = 2000;

#[derive(Debug, Clone, Copy, Default)]
struct Second {
    frames: u32,
    bytes: usize,
    oldest_picture: Nanos,
}

/// Runs a load like the dashboard's for 12 virtual seconds.
fn simulate(
    panel: usize,
    round_trip: impl Fn(Nanos) -> Nanos,
    kbps: impl Fn(Nanos) -> i64,
    answers: impl Fn(u64, Nanos) -> bool,
) -> [Second; 12] {
    let mut link = Link::default();
    let mut seconds = [Second::default(); 12];
    let mut replies: VecDeque<(Nanos, Tag)> = VecDeque::new();
    let mut wire_free_at = 0;
    let mut frame_due = 0;
    let mut backlog = REPAINT;
    for now in (0..12 * SECOND).step_by(250_000) {
        while let Some((_, tag)) = replies.front().copied().filter(|(at, _)| *at <= now) {
            link.replied(tag, now);
            replies.pop_front();
        }
        let is_greeting = now == 0;
        if now < frame_due || link.blocked_until(now, false).is_some() || !(is_greeting || link.answers()) {
            continue;
        }
        let is_bare = is_greeting || link.wants_bare_query(now);
        let room = link.allowance(now, FRAME).limit(URGENT).saturating_sub(URGENT);
        let slow = if is_bare { 0 } else { backlog.min(room) };
        let bytes = QUERY + if is_bare { 0 } else { URGENT + slow };
        let tag = link.next_tag(Size::new(80, 24));
        let serial = link.sent(tag, bytes, now);
        backlog = (backlog - slow + if serial.is_multiple_of(PANEL_EVERY) { panel } else { 0 }).min(REPAINT);

        wire_free_at = wire_free_at.max(now) + bytes as i64 * 8_000_000 / kbps(now);
        if answers(serial, now) {
            replies.push_back((wire_free_at + round_trip(now), tag));
        }
        let second = &mut seconds[(now / SECOND) as usize];
        second.frames += 1;
        second.bytes += bytes;
        second.oldest_picture = second.oldest_picture.max(wire_free_at + round_trip(now) / 2 - now);
        frame_due = (now / FRAME + 1) * FRAME;
    }
    seconds
}

#[test]
fn a_full_link_is_used_without_ageing_the_picture() {
    for (kbps, oldest) in [(128, 65), (192, 60), (256, 56)] {
        let seconds = simulate(LARGE_PANEL, |_| 80 * MILLISECOND, |_| kbps, |_, _| true);
        let capacity = kbps as usize * 1000 / 8;
        let is_good = |second: &Second| {
            second.frames == 100 && second.oldest_picture <= oldest * MILLISECOND && second.bytes > capacity * 85 / 100
        };
        assert!(seconds[2..].iter().all(is_good), "{kbps} kbit/s: {seconds:?}");
    }
}

#[test]
fn slow_panels_catch_up_soon_after_a_link_widens() {
    for round_trip in [1, 80, 300].map(|millis| millis * MILLISECOND) {
        let seconds =
            simulate(LARGE_PANEL, |_| round_trip, |now| if now < 4 * SECOND { 128 } else { 10_000 }, |_, _| true);
        assert!(seconds[7..].iter().all(|second| second.bytes >= 12 * LARGE_PANEL), "{round_trip} ns: {seconds:?}");
    }
}

#[test]
fn the_picture_stays_fresh_on_thin_links_and_frames_slow_last() {
    for (millis, kbps, least_fps, oldest) in
        [(80, 256, 100, 150), (300, 64, 20, 450), (20, 56, 20, 120), (200, 32, 5, 450), (600, 5000, 100, 350)]
    {
        let seconds = simulate(PANEL, |_| millis * MILLISECOND, |_| kbps, |_, _| true);
        let is_good = |second: &Second| second.frames >= least_fps && second.oldest_picture <= oldest * MILLISECOND;
        assert!(seconds[2..].iter().all(is_good), "{millis} ms, {kbps} kbit/s: {seconds:?}");
    }
}

#[test]
fn full_rate_is_back_within_two_seconds_of_any_trouble() {
    let trouble = 3 * SECOND..6 * SECOND;
    for round_trip in [1, 80, 300].map(|millis| millis * MILLISECOND) {
        let runs = [
            simulate(PANEL, |_| round_trip, |now| if trouble.contains(&now) { 32 } else { 10_000 }, |_, _| true),
            simulate(PANEL, |_| round_trip, |_| 10_000, |_, now| !trouble.contains(&now)),
            simulate(PANEL, |_| round_trip, |_| 10_000, |serial, _| serial % 7 != 3),
            simulate(
                PANEL,
                |now| round_trip + if now < 5 * SECOND { 0 } else { 150 * MILLISECOND },
                |_| 10_000,
                |_, _| true,
            ),
        ];
        for (run, seconds) in runs.iter().enumerate() {
            assert!(seconds[8..].iter().all(|second| second.frames >= 99), "{round_trip} ns, run {run}: {seconds:?}");
        }
    }
}

#[test]
fn a_stalled_link_gets_only_a_trickle() {
    let seconds = simulate(PANEL, |_| MILLISECOND, |_| 100_000, |_, now| now < SECOND);
    assert!(seconds[2..].iter().all(|second| (4..=6).contains(&second.frames)), "{seconds:?}");
}

#[test]
fn the_time_that_a_frame_takes_to_cross_is_not_taken_for_a_longer_route() {
    let mut link = Link::default();
    let mut now = 0;
    let mut exchange = |link: &mut Link, bytes: usize, millis: Nanos| {
        let tag = link.next_tag(Size::new(80, 24));
        link.sent(tag, bytes, now);
        now += millis * MILLISECOND;
        link.replied(tag, now);
        (link.estimate.unwrap().least_round_trip / MILLISECOND, link.wants_bare_query(now))
    };
    assert_eq!(exchange(&mut link, QUERY, 23), (23, false));
    // At 56 kbit/s.
    assert_eq!(exchange(&mut link, 560, 100), (23, true));
    assert_eq!(exchange(&mut link, QUERY, 23), (23, false));
    // The route has become longer.
    assert_eq!(exchange(&mut link, 560, 250), (23, true));
    assert_eq!(exchange(&mut link, QUERY, 173), (173, false));
}
