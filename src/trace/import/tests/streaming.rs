//! A file gives the same trace however its bytes arrive.

use std::io::Write;

use super::*;

/// Yields a few bytes at a time, like a pipe from a running game.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.1);
        self.0.read(&mut buffer[..count])
    }
}

/// The trace that is on the screen at the end.
fn followed(text: &str) -> Result<Trace, Error> {
    followed_with(text, &Options::default())
}

fn followed_with(text: &str, options: &Options) -> Result<Trace, Error> {
    let mut whole = Trace::default();
    let deliver = |piece: Trace| {
        if piece.is_continuation {
            whole.append(piece);
        } else {
            whole = piece;
        }
        true
    };
    follow(Trickle(text.as_bytes(), 37), options, deliver)?;
    Ok(whole)
}

fn assert_same(one: &Trace, other: &Trace, name: &str) {
    // A grid locks on to as many frames as it has, so it starts a little differently in a game that has just begun.
    let [frames, other_frames] = [one, other].map(|trace| {
        let mut frames = trace.frames.clone();
        if trace.basis.display != DisplayBasis::Capture {
            frames.remove(Column::Refresh);
        }
        frames
    });
    assert!(frames == other_frames, "{name}");
    assert_eq!((&one.events, &one.notices, one.basis), (&other.events, &other.notices, other.basis), "{name}");
    let facts = |trace: &Trace| (trace.source.stream.clone(), trace.vsync, trace.has_generated_frames);
    assert_eq!(facts(one), facts(other), "{name}");
}

#[test]
fn following_gives_the_same_trace_or_refusal_as_reading() {
    let long_native = NATIVE.to_owned() + &"16000000,100,2000,50,0,key=left\n16000000,100,,50,0,\n".repeat(60);
    let cases =
        fs::read_dir(data("cases/files")).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    for text in samples().into_iter().chain([long_native, sample("captures/made_capframex.json")]).chain(cases) {
        match (followed(&text), open_text(&text)) {
            (Ok(followed), Ok(whole)) => assert_same(&followed, &whole, &text[..40]),
            (followed, whole) => assert!(followed.is_err() && whole.is_err(), "{}", &text[..40]),
        }
    }
}

#[test]
fn rows_quotes_and_restarts_may_straddle_the_blocks_of_a_long_file() {
    const ROWS: usize = 40_000;
    let run = |header: &str, row: fn(usize) -> String| format!("{header}\r\n{}", lines(ROWS, row));
    let text = run("\u{feff}dt_ns,blame", |n| format!("{},\"one\ntwo\n{}\"", 16_000_000 + n, n % 7))
        + &run("ticks,dt_ns", |n| format!("{},{}\r", n % 3, 17_000_000 + n));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let trace = read_file(&file.reopen().unwrap(), &Options::default(), &|_| {}).unwrap();

    let expected = (16_000_000..).take(ROWS).chain((17_000_000..).take(ROWS));
    assert!(trace.frames.dts(0..trace.frames.len()).eq(expected));
    assert!((0..ROWS).all(|n| trace.frames.label(Column::Blame, n) == Some(&format!("one\ntwo\n{}", n % 7))));
    assert_same(&trace, &open_text(&text).unwrap(), "from a pipe");
}

#[test]
fn a_long_start_up_log_above_a_followed_trace_is_passed_over() {
    let text = lines(300, |n| format!("loading texture number {n} from the archive")) + NATIVE;
    assert_same(&followed(&text).unwrap(), &open_text(NATIVE).unwrap(), "after a log");
}

#[test]
fn a_followed_capture_waits_for_the_game_while_only_the_compositor_presents() {
    let text = format!("Application,MsBetweenPresents\n{}{}", "dwm.exe,16.5\n".repeat(100), "a.exe,7.25\n".repeat(50));
    assert_eq!(followed(&text).unwrap().frames.duration(), 50 * 7_250_000);
}

const PRESENTS: &str = "Application,ProcessID,SyncInterval,MsBetweenPresents,MsUntilDisplayed\n";

#[test]
fn a_followed_file_is_not_judged_by_its_first_frames() {
    let game = |count: usize, cells: &str| format!("game.exe,7,{cells}\n").repeat(count);
    let under_vsync = "# tickscope trace 1\n# display-hz: 60\n# vsync: 1\ndt_ns\n";
    let (fast, paced) = ("2000000\n".repeat(100), "16666667\n".repeat(100));
    let files = [
        ("another program first", PRESENTS.to_owned() + &"chat.exe,3,1,30,5\n".repeat(60) + &game(300, "1,16,5")),
        ("a hidden window first", PRESENTS.to_owned() + &game(60, "1,16,NA") + &game(300, "1,16,5")),
        ("vsync turned on", PRESENTS.to_owned() + &game(60, "0,4,5") + &game(300, "1,16,5")),
        ("generation turned on", PRESENTS.to_owned() + &game(60, "1,16,5") + &game(300, "1,15,5\ngame.exe,7,1,1,12")),
        ("a fast loading screen", format!("{under_vsync}{fast}{paced}{paced}")),
        ("vsync only in the menu", format!("{under_vsync}{paced}{fast}{fast}")),
    ];
    for (name, text) in files {
        let whole = open_text(&text).unwrap();
        assert_eq!(whole.has_generated_frames, name.starts_with("generation"), "{name}");
        assert_same(&followed(&text).unwrap(), &whole, name);
    }
}

#[test]
fn following_moves_on_to_a_games_next_run_unless_a_process_id_was_chosen() {
    let run = |id: u32, count: usize| format!("game.exe,{id},1,16,5\n").repeat(count);
    let beside_a_chat = |rows: String| rows.replace("5\ngame", "5\nchat.exe,3,1,32,5\ngame");
    let text = PRESENTS.to_owned() + &run(7, 300) + &beside_a_chat(run(77, 100));
    for (wanted, stream, count) in
        [(None, "game.exe 77", 100), (Some("game"), "game.exe 77", 100), (Some("7"), "game.exe 7", 300)]
    {
        let options = Options { stream: wanted.map(String::from), ..Options::default() };
        let trace = followed_with(&text, &options).unwrap();
        assert_eq!((trace.source.stream.as_deref(), trace.frames.len()), (Some(stream), count), "{wanted:?}");
    }
}

#[test]
fn following_stays_with_the_first_of_two_games_that_run_side_by_side() {
    let text =
        PRESENTS.to_owned() + &"game.exe,7,1,16,5\n".repeat(40) + &"game.exe,8,1,16,5\ngame.exe,7,1,16,5\n".repeat(300);
    assert_same(&followed(&text).unwrap(), &open_text(&text).unwrap(), "side by side");
}
