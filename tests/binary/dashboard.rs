//! The dashboard in a pty.

use std::{
    fs,
    time::{Duration, Instant},
};

use rustix::process::Signal;

use crate::{
    Scratch, assert_replays, column, json, number,
    pty::{BINARY, Link, Session, command},
    recorded, stdout,
};

#[test]
fn a_run_ends_by_itself_restores_the_terminal_and_leaves_a_summary() {
    let mut session = Session::tickscope(&["--duration", "2s"], Link::default());
    for title in ["ticks per frame", "leftover time", "policy triggers", "presentation delay"] {
        session.wait_for(title);
    }
    assert!(session.wait_exit().success() && session.is_restored());
    assert!(session.screen().contains("again: tickscope --policy clamp:5 --fps 144"), "{}", session.screen());
}

#[test]
fn a_recording_replays_tick_for_tick_through_keys_and_changes() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--record", &path], Link::new(6, 0));
    for keys in ["", "\x1b[C\x1b[A", "h", "T", " .. ", "f", "KK", "c", "h", "s", "3"] {
        session.press(keys);
        session.wait_frames(12);
    }
    session.press("q");
    assert!(session.wait_exit().success());
    let export = assert_replays(&path);
    assert_eq!(column(&export, "segment").last().unwrap(), "4");
    assert!(recorded(&path, "ack_ns").iter().all(|ack| ack.parse::<u64>().unwrap() >= 6_000_000));
}

#[test]
fn the_record_key_starts_and_stops_without_overwriting() {
    let scratch = Scratch::new();
    let mut session = Session::start(command(BINARY).current_dir(scratch.folder()), (80, 24), Link::default());
    for _ in 0..4 {
        session.wait_frames(10);
        session.press("r");
    }
    session.press("q");
    session.wait_exit();
    assert_eq!(scratch.traces().len(), 2);
    for path in scratch.traces() {
        assert!(number(&json(&["report", path.to_str().unwrap()])["frames"]["count"]) > 0.0);
    }
}

#[test]
fn recording_refuses_an_existing_file() {
    let scratch = Scratch::new();
    let path = scratch.write("run.csv", "precious");
    assert_eq!(Session::tickscope(&["--record", &path], Link::default()).wait_exit().code(), Some(2));
    assert_eq!(fs::read_to_string(path).unwrap(), "precious");
}

#[test]
fn a_silent_terminal_gets_frames_and_a_label() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--record", &path], Link { is_silent: true, ..Link::default() });
    session.wait_for("write time only");
    session.press("q");
    session.wait_exit();
    let report = json(&["report", &path]);
    assert!(
        report["terminal"]["ack_ms"].is_null()
            && report["basis"]["output_delay"].as_str().unwrap().contains("write time")
    );
}

#[test]
fn pacing_by_ack_waits_a_round_trip_for_each_frame() {
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    let mut session = Session::tickscope(&["--pace", "ack", "--record", &path], Link::new(40, 0));
    session.wait_for("limit: --pace ack");
    session.press("q");
    session.wait_exit();
    assert!(recorded(&path, "dt_ns")[1..].iter().all(|dt| dt.parse::<u64>().unwrap() >= 40_000_000));
}

#[test]
fn a_thin_link_is_named_as_the_limit_until_it_recovers() {
    let mut session = Session::tickscope(&[], Link::new(40, 48));
    session.wait_for("limit: the link");
    session.link.kbps = 0;
    session.wait_for("limit: --fps");
}

#[test]
fn keys_are_answered_in_the_middle_of_a_burning_tick() {
    let mut session = Session::tickscope(
        &["--tick-cost", "10s", "--burn", "--policy", "unbounded", "--tick-rate", "10000"],
        Link::default(),
    );
    session.wait_frames(1);
    session.press("?");
    session.wait_for("key closes this");
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());
}

#[test]
fn the_command_that_a_replay_leaves_prints_the_same_table() {
    let mut session =
        Session::start(command(BINARY).args(["replay", "love-hitch", "--from", "1s"]), (160, 48), Link::default());
    session.wait_for("frame time");
    session.press("cKq");
    session.wait_exit();
    let screen = session.screen();
    let again: Vec<&str> = screen.split("again: tickscope ").nth(1).unwrap().split_whitespace().collect();
    // The figures, without the lanes' names: the command names a policy that the replay only assumed.
    let figures = |table: &str| -> Vec<Vec<String>> {
        let rows = table.lines().skip_while(|line| !line.contains("fps  longest")).skip(1).take(4);
        rows.map(|row| row.split_whitespace().rev().take(8).map(String::from).collect()).collect()
    };
    assert_eq!(figures(&screen).len(), 4, "{screen}");
    assert_eq!(figures(&screen), figures(&stdout(&again)));
}

#[test]
fn the_environment_chooses_glyphs_and_colour() {
    for (name, value, expected) in
        [("TERM", "linux", "▄▄interp"), ("LANG", "C", "**interp"), ("NO_COLOR", "1", "⠶⠶interp")]
    {
        Session::start(command(BINARY).env(name, value), (80, 24), Link::default()).wait_for(expected);
    }
}

#[test]
fn a_still_picture_sends_under_200_bytes_a_second() {
    for (arguments, keys) in [(&[][..], " "), (&["replay", "love-hitch"], "")] {
        let mut session = Session::tickscope(arguments, Link::default());
        session.wait_for("q quit");
        session.press(keys);
        session.wait_until("the picture to settle", |session| {
            session.chunks.last().is_some_and(|chunk| chunk.written.elapsed() > Duration::from_millis(500))
        });
        session.chunks.clear();
        let start = Instant::now();
        session.wait_frames(3);
        let bytes: usize = session.chunks.iter().map(|chunk| chunk.bytes).sum();
        assert!(bytes < 200 * usize::try_from(start.elapsed().as_secs()).unwrap(), "{arguments:?}: {bytes} bytes");
    }
}

#[test]
fn pasted_text_is_not_run_as_keys() {
    let scratch = Scratch::new();
    let mut session = Session::start(command(BINARY).current_dir(scratch.folder()), (80, 24), Link::default());
    session.wait_frames(5);
    session.press("\x1b[200~drop:8 q\x1b[201~");
    session.wait_frames(20);
    assert_eq!(scratch.traces().first(), None);
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());
}

#[test]
fn a_stopped_recording_can_be_replayed_at_once_and_keys_still_work() {
    let scratch = Scratch::new();
    let mut session = Session::start(command(BINARY).current_dir(scratch.folder()), (80, 24), Link::new(20, 0));
    session.press("r");
    session.wait_frames(30);
    session.press("r");
    session.wait_for("press R to replay it");
    session.press("R");
    session.wait_until("the replay", |session| !session.is_on_main_screen() && !session.screen().contains("live"));
    session.wait_for("q quit");
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());
    assert!(session.screen().contains("again: tickscope report tickscope-"), "{}", session.screen());
}

#[test]
fn the_mouse_is_reported_only_on_the_timeline_and_given_back_on_every_exit() {
    let ends: [fn(&mut Session); 4] = [
        |session| session.press("q"),
        |session| session.press("\x03"),
        |session| session.signal(Signal::TERM),
        |session| session.signal(Signal::HUP),
    ];
    for end in ends {
        let mut session = Session::tickscope(&["replay", "love-hitch"], Link::new(20, 0));
        session.wait_until("the mouse", |session| session.reports_mouse());
        session.press("\r");
        session.wait_until("the mouse to be given back", |session| !session.reports_mouse());
        session.press("\r");
        session.wait_until("the mouse", |session| session.reports_mouse());
        session.press("\x1a");
        session.wait_for("press Enter");
        assert!(session.is_restored());
        session.press("\n");
        session.wait_until("the mouse", |session| session.reports_mouse());
        end(&mut session);
        assert!(session.wait_exit().success() && session.is_restored());
    }
}

#[test]
fn a_click_moves_the_timelines_cursor() {
    let mut session = Session::tickscope(&["replay", "love-hitch"], Link::default());
    session.wait_for("frame 652 at");
    session.press("\x1b[<0;20;4M\x1b[<0;20;4m");
    session.wait_until("another frame", |session| !session.screen().contains("frame 652 at"));
}
