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

fn followed(text: &str) -> Result<Trace, Error> {
    let mut whole = Trace::default();
    let deliver = |piece| {
        whole.append(piece);
        true
    };
    follow(Trickle(text.as_bytes(), 37), &Options::default(), deliver)?;
    Ok(whole)
}

fn assert_same(one: &Trace, other: &Trace, name: &str) {
    // A grid locks on to as many frames as it has, so it starts a little differently in a game that has just begun.
    let [frames, other_frames] = [one, other].map(|trace| {
        let mut frames = trace.frames.clone();
        if trace.basis.display.refresh().is_some() {
            frames.remove(Column::Refresh);
        }
        frames
    });
    assert!(frames == other_frames, "{name}");
    assert_eq!((&one.events, &one.notices, one.basis), (&other.events, &other.notices, other.basis), "{name}");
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
