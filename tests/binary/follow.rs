//! Watching frames that are still being written.

use std::{
    fs::{self, File},
    io::{Write, pipe},
};

use crate::{
    Scratch,
    pty::{BINARY, Link, Session, command},
};

const HEADER: &str = "# tickscope trace 1\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n";

fn rows(count: usize) -> String {
    "16666667,,,,,\n".repeat(count)
}

#[test]
fn a_followed_file_may_come_late_stop_mid_line_and_start_again() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["replay", "--follow", &path], Link::default());
    session.wait_for("waiting for frames");
    let mut file = File::create(&path).unwrap();
    write!(file, "{HEADER}{}1666", rows(600)).unwrap();
    session.wait_for("frame 599");
    write!(file, "6667,,,,,\n{}", rows(9)).unwrap();
    session.wait_for("frame 609");
    session.press("n");
    session.wait_for("no trigger from here on");

    fs::write(&path, format!("{HEADER}{}", rows(20))).unwrap();
    session.wait_for("frame 19");
    fs::rename(scratch.write("next", &format!("{HEADER}{}", rows(33))), &path).unwrap();
    session.wait_for("frame 32");
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());
}

#[test]
fn a_piped_game_is_shown_live_and_keys_still_work() {
    let (reader, mut game) = pipe().unwrap();
    let mut session = Session::start(command(BINARY).args(["replay", "-"]).stdin(reader), (80, 24), Link::default());
    write!(game, "{}", "0.016\n".repeat(10)).unwrap();
    session.wait_for("frame 9");
    session.press("c");
    session.wait_for("lag behind");
    writeln!(game, "oops").unwrap();
    session.wait_for("stopped following standard input line 11");
    session.press("q");
    assert_eq!(session.wait_exit().code(), Some(2));
}
