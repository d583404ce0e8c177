//! The timeline in a real terminal.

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
fn two_traces_open_in_their_order() {
    let scratch = Scratch::new();
    let mut session = open_two_hitches(&scratch, &["love-hitch"]);
    for text in ["frame 100 at 1.690 s took 90.0 ms", "A  run.csv", "B  love-hitch"] {
        session.wait_for(text);
    }
    session.press("oq");
    assert!(session.wait_exit().success());
    session.wait_for("run.csv: 1000 frames");
}

#[test]
fn a_speed_plays_from_the_start_and_a_duration_quits() {
    let scratch = Scratch::new();
    open_two_hitches(&scratch, &["--speed", "64"]).wait_for("frame 999 at");
    assert!(open_two_hitches(&scratch, &["--duration", "200ms"]).wait_exit().success());
}
