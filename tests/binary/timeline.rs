//! The timeline in a real terminal.

use std::time::{Duration, Instant};

use crate::{
    Scratch,
    pty::{Link, Session},
};

/// Frames of 16 ms, but for frame 100 of 90 ms and frame 700 of 60 ms.
fn open_two_hitches(scratch: &Scratch, options: &[&str]) -> Session {
    let lengths = (0..1000).map(|index| match index {
        100 => "90\n",
        700 => "60\n",
        _ => "16\n",
    });
    let path = scratch.write("run.csv", &format!("dt_ms\n{}", lengths.collect::<String>()));
    Session::tickscope(&[&["replay", path.as_str()], options].concat(), Link::default())
}

#[test]
fn a_click_seeks_and_the_mouse_is_given_back() {
    let scratch = Scratch::new();
    let mut session = open_two_hitches(&scratch, &[]);
    session.wait_for("frame 100 at 1.690 s took 90.0 ms");
    assert!(session.reports_mouse());
    // The strip's 64 cells start in column 15, and frame 700 ends at 70% of the time.
    session.press("\x1b[<0;59;3M\x1b[<0;59;3m");
    session.wait_for("frame 700 at");
    session.press("\r");
    session.wait_until("the motion screen to let go of the mouse", |session| !session.reports_mouse());
    session.press("\r");
    session.wait_for("frame 700 at");
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());
}

#[test]
fn a_still_timeline_sends_under_200_bytes_a_second() {
    let scratch = Scratch::new();
    let mut session = open_two_hitches(&scratch, &[]);
    session.wait_for("q quit");
    let watch_for_two_seconds = |session: &mut Session| {
        session.chunks.clear();
        let start = Instant::now();
        session.wait_until("time to pass", |_| start.elapsed() > Duration::from_secs(2));
        session.chunks.iter().map(|chunk| chunk.bytes).sum::<usize>() as f64 / start.elapsed().as_secs_f64()
    };
    // The first picture may still be on its way.
    watch_for_two_seconds(&mut session);
    assert!(watch_for_two_seconds(&mut session) < 200.0);
}

#[test]
fn a_speed_plays_from_the_start_and_a_duration_quits() {
    let scratch = Scratch::new();
    open_two_hitches(&scratch, &["--speed", "64"]).wait_for("frame 999 at");
    assert!(open_two_hitches(&scratch, &["--duration", "200ms"]).wait_exit().success());
}
