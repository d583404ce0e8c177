//! Whatever goes wrong, the trace is kept and the terminal is given back.

use std::{fs, io::Read, os::unix::process::ExitStatusExt, thread, time::Duration};

use rustix::{
    fs::{CWD, Mode, mkfifoat},
    process::Signal,
};

use crate::{
    Scratch, json, number,
    pty::{BINARY, Link, Session, command},
    recorded, run,
};

/// Every write but the first query is a frame.
fn assert_complete(path: &str, frames_seen: usize) {
    assert!(fs::read_to_string(path).unwrap().ends_with('\n'));
    assert!(recorded(path, "dt_ns").len() + 2 >= frames_seen);
}

#[test]
fn every_way_out_keeps_the_trace_and_leaves_no_reply_for_the_shell() {
    let ends: [fn(&mut Session); 5] = [
        |session| session.press("q"),
        |session| session.press("\x03"),
        |session| session.signal(Signal::TERM),
        |session| session.signal(Signal::HUP),
        |session| session.signal(Signal::INT),
    ];
    for (index, end) in ends.into_iter().enumerate() {
        let scratch = Scratch::new();
        let path = scratch.path("run.csv");
        let mut session = Session::tickscope(&["--record", &path], Link::new(300, 0));
        session.wait_frames(30);
        end(&mut session);
        assert!(session.wait_exit().success() && session.is_restored(), "way {index}");
        assert_complete(&path, session.frames());
        assert!(recorded(&path, "ack_ns").iter().all(|ack| !ack.is_empty()), "way {index}");
    }
}

#[test]
fn a_dropped_connection_ends_the_run_with_the_trace_complete() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--record", &path], Link::new(80, 0));
    session.wait_frames(40);
    session.hang_up();
    assert!(session.wait_exit().success());
    assert_complete(&path, session.frames());
}

#[test]
fn a_signal_ends_a_run_whose_terminal_has_stopped_reading() {
    let mut session =
        Session::start(command(BINARY).args(["--fps", "2000"]), (200, 60), Link { is_silent: true, ..Link::default() });
    session.wait_frames(10);
    thread::sleep(Duration::from_secs(1));
    session.signal(Signal::TERM);
    // No more pumping: the pty's buffer stays full.
    let mut polls = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(polls.find_map(|_| session.child.try_wait().unwrap()).is_some_and(|status| status.success()));
}

#[test]
fn after_a_kill_the_trace_opens_with_what_had_been_acknowledged() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--record", &path, "--fps", "60"], Link::default());
    session.wait_frames(90);
    session.signal(Signal::KILL);
    assert_eq!(session.wait_exit().signal(), Some(9));
    assert!(number(&json(&["report", &path])["frames"]["count"]) >= 60.0);
}

#[test]
fn ctrl_z_and_fg_restore_and_repaint_and_the_gap_is_one_frame() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let shell = command("bash").args(["--norc", "--noprofile", "--noediting", "-i"]).env("HISTFILE", "/dev/null");
    let mut session = Session::start(shell, (80, 24), Link::new(20, 0));
    session.press(&format!("{BINARY} --record {path}\n"));
    session.wait_for("leftover time");
    session.press("\x1a");
    session.wait_for("Stopped");
    assert!(session.is_restored());
    session.press("sleep 1; fg; exit\n");
    session.wait_for("leftover time");
    session.wait_frames(10);
    session.press("q");
    assert!(session.wait_exit().success());
    assert_eq!(recorded(&path, "dt_ns").iter().filter(|dt| dt.parse::<u64>().unwrap() >= 1_000_000_000).count(), 1);
}

#[test]
fn with_no_shell_to_say_fg_enter_resumes() {
    let mut session = Session::tickscope(&[], Link::default());
    session.wait_for("leftover time");
    session.press("\x1a");
    session.wait_for("press Enter");
    assert!(session.is_restored());
    session.press("\n");
    session.wait_for("leftover time");
}

#[test]
fn a_days_gap_under_unbounded_leaves_the_keys_working() {
    let scratch = Scratch::new();
    let path = scratch.write("gap.csv", "dt_ms\n16\n16\n86400000\n16\n");
    let mut session = Session::tickscope(&["replay", &path, "--policy", "unbounded@10000"], Link::default());
    session.wait_for("frame 2 at");
    session.press("\r");
    session.wait_for("leftover time");
    session.press("q");
    assert!(session.wait_exit().success());
}

#[test]
fn a_full_disk_stops_the_recording_with_a_message_and_keeps_the_rest() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let limited = command("sh").args(["-c", "ulimit -f 4; exec \"$0\" --record \"$1\"", BINARY, &path]);
    let mut session = Session::start(limited, (80, 24), Link::default());
    session.wait_for("recording stopped: File too large");
    session.wait_frames(20);
    session.press("q");
    assert!(session.wait_exit().code() == Some(2) && session.is_restored());
    assert!(run(&["report", &path]).code == 0 && number(&json(&["report", &path])["frames"]["count"]) > 30.0);
}

#[test]
fn a_disk_that_takes_nothing_stalls_no_frame_and_loses_no_row() {
    let scratch = Scratch::new();
    let path = scratch.path("pipe");
    mkfifoat(CWD, &path, Mode::RWXU).unwrap();
    let mut session = Session::tickscope(&["--record", &path, "--force", "--fps", "2000"], Link::default());
    let mut disk = fs::File::open(&path).unwrap();
    // Far more rows than the pipe holds.
    session.wait_frames(4000);
    session.press("q");
    session.wait_until("the main screen", |session| session.is_on_main_screen());
    let mut text = String::new();
    disk.read_to_string(&mut text).unwrap();
    assert!(session.wait_exit().success());
    assert_complete(&scratch.write("run.csv", &text), session.frames());
}

#[test]
fn any_size_at_any_moment_is_survived() {
    let mut session = Session::tickscope(&[], Link::new(10, 0));
    let mut random = fastrand::Rng::with_seed(1);
    session.wait_for("leftover time");
    let corners = [(1, 1), (500, 150), (1, 150), (500, 1)];
    for (columns, rows) in corners.into_iter().chain((0..40).map(|_| (random.u16(1..=200), random.u16(1..=60)))) {
        session.resize(columns, rows);
        session.press("c");
        session.wait_frames(2);
    }
    session.resize(40, 10);
    session.wait_for("Too small");
    session.resize(80, 24);
    session.wait_for("presentation delay");
}

#[test]
fn esc_and_arrows_among_split_replies_are_neither_lost_nor_made_up() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--record", &path], Link { is_silent: true, ..Link::default() });
    session.wait_frames(3);
    for _ in 0..10 {
        for piece in ["\x1b", "\x1b", "[2;", "3R\x1b[", "A\x1b\x1b[4", ";1R", "\x1bO", "C"] {
            session.press(piece);
            thread::sleep(Duration::from_millis(2));
        }
        session.wait_frames(1);
    }
    session.wait_frames(5);
    session.press("q");
    session.wait_exit();
    let events = recorded(&path, "events").join(" ");
    assert_eq!(events.split_whitespace().collect::<Vec<_>>(), ["key=kick", "key=right"].repeat(10));
}
