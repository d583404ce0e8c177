//! Watching frames that are still being written.

use std::{
    fs::{self, File},
    io::{Write, pipe},
    process::{Command, Stdio},
    thread,
};

use rustix::process::Signal;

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
    session.wait_for("lags behind");
    writeln!(game, "-3").unwrap();
    session.wait_for("stopped following standard input line 11");
    session.press("q");
    assert_eq!(session.wait_exit().code(), Some(2));
}

/// A game that only prints rows, and saves once the file `stop` appears. SIGPIPE would kill it first.
const PRINTING_GAME: &str =
    "echo dt_ns; until [ -e stop ]; do echo 16666667; sleep 0.01; done; seq 100000; echo > saved";

#[test]
fn a_piped_game_outlives_the_viewer_however_it_leaves() {
    let ends: [fn(&mut Session); 5] = [
        |session| session.press("q"),
        |session| session.press("\x03"),
        |session| session.signal(Signal::TERM),
        |session| session.signal(Signal::KILL),
        Session::hang_up,
    ];
    for (index, end) in ends.into_iter().enumerate() {
        let scratch = Scratch::new();
        let mut game = Command::new("sh");
        game.args(["-c", PRINTING_GAME]).current_dir(scratch.folder()).stdout(Stdio::piped());
        let mut game = game.spawn().unwrap();
        let viewer = command(BINARY).args(["replay", "-"]).stdin(game.stdout.take().unwrap());
        let mut session = Session::start(viewer, (80, 24), Link::default());
        session.wait_frames(3);
        end(&mut session);
        session.wait_exit();
        assert_eq!(session.screen().contains("the game is still running"), index < 2, "way {index}");
        scratch.write("stop", "");
        assert!(game.wait().unwrap().success() && scratch.folder().join("saved").exists(), "way {index}");
    }
}

#[test]
fn a_viewer_whose_terminal_has_stalled_does_not_hold_up_the_game() {
    let (reader, mut game) = pipe().unwrap();
    let mut session = Session::start(command(BINARY).args(["replay", "-"]).stdin(reader), (80, 24), Link::default());
    write!(game, "{HEADER}{}", rows(10)).unwrap();
    session.wait_for("frame 9");
    session.press("\x1a");
    session.wait_for("not suspended");
    session.stall_output();
    let game = thread::spawn(move || (0..2000).try_for_each(|_| game.write_all(rows(500).as_bytes())));
    session.wait_until("the game to finish", |_| game.is_finished());
    game.join().unwrap().unwrap();
}

#[test]
fn a_folder_is_followed_past_unrelated_files_and_on_to_the_next_run() {
    let scratch = Scratch::new();
    let mut first = File::create(scratch.path("first.csv")).unwrap();
    write!(first, "{HEADER}{}", rows(10)).unwrap();
    let viewer = command(BINARY).args(["replay", "--follow", "."]).current_dir(scratch.folder());
    let mut session = Session::start(viewer, (120, 36), Link::default());
    session.wait_for("frame 9");

    scratch.write("empty.csv", "");
    scratch.write("scores.csv", "name,level\nada,forest\n");
    session.wait_for("not following ./");
    write!(first, "{}", rows(10)).unwrap();
    session.wait_for("frame 19");

    scratch.write("second.csv", &format!("{HEADER}{}", rows(77)));
    session.wait_for("frame 76");
    session.wait_for("now following second.csv");
    session.press("q");
    assert!(session.wait_exit().success());
    assert!(session.screen().contains("again: tickscope report ./second.csv"), "{}", session.screen());
}

#[test]
fn a_piped_game_may_restart_and_print_other_lines() {
    let (reader, mut game) = pipe().unwrap();
    let mut session = Session::start(command(BINARY).args(["replay", "-"]).stdin(reader), (80, 24), Link::default());
    write!(game, "{HEADER}{}", rows(10)).unwrap();
    session.wait_for("frame 9 at");
    write!(game, "saving\n{HEADER}{}", rows(30)).unwrap();
    session.wait_for("frame 39 at");
    session.press("q");
    assert!(session.wait_exit().success());
    assert!(session.screen().contains("A pipe keeps no frames") && !session.screen().contains("again:"));
}

/// It prints to the viewer's terminal once the file `print` appears.
const NOISY_PIPELINE: &str = r#"{ echo dt_ns; yes 16666667 | head -n 10; until [ -e print ]; do sleep 0.01; done
    echo '      hello, hello' >&2; } | "$0" replay -"#;

#[test]
fn what_a_piped_game_prints_does_not_stay_on_the_screen() {
    let scratch = Scratch::new();
    let pipeline = command("sh").args(["-c", NOISY_PIPELINE, BINARY]).current_dir(scratch.folder());
    let mut session = Session::start(pipeline, (80, 24), Link::default());
    session.wait_for("frame 9");
    scratch.write("print", "");
    session.wait_for("hello");
    session.wait_until("the print to be painted over", |session| !session.screen().contains("hello"));
    session.press("q");
    assert!(session.wait_exit().success());
}
