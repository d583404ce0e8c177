//! Lists, logs and tables that follow no known format.

use super::*;

#[test]
fn lists_and_tables_find_their_column_and_unit() {
    for text in [
        "0.016\n0.017\n",
        "16\n17",
        "16000\n17000\n",
        "16,2\n17,2\n",
        "frame,dt_ns,x\n0,16000000,5\n1,17000000,5\n",
        "a,dt\n27\" screen,16\n\"two\nlines\",17\n",
        "n;Frame time (s)\n1;0,016\n2;0,017\nTotal;0,033\n",
        "exported,today\nrows,2\n\nn,frameTimeMs\n1,16\n2,17\n",
    ] {
        assert_eq!(millis(text), [16, 17], "{text}");
    }
    assert_eq!(millis("Frame,Time (ms)\n1,16\n2,17\n3,16\n"), [16, 17, 16]);
    assert_eq!(millis("1,16\n2,17\n3,16\n"), [16, 17, 16]);
    assert_eq!(millis("frame,time\n0,5.000\n1,5.016\n2,5.033\n3,5.049\n"), [16, 17, 16]);
    assert_eq!(millis("n,dt\n1,16\n2,17\nAverage,16.5\n"), [16, 17]);
}

pub const COUNT: usize = 100;

/// A frame's number, its length in ms, and the time in seconds at its end.
#[derive(Clone, Copy)]
pub struct Frame {
    pub n: usize,
    pub ms: f64,
    pub s: f64,
}

pub fn file(header: &str, row: fn(Frame) -> String) -> String {
    let ms = |n: usize| if n == 60 { 120.25 } else { 16.0 + (n * 7 % 5) as f64 / 4.0 };
    let frame = |n| Frame { n, ms: ms(n), s: (0..=n).map(ms).sum::<f64>() / 1e3 };
    format!("{header}\n{}", lines(COUNT, |n| row(frame(n))))
}

pub type Spelling = (&'static str, fn(Frame) -> String);

pub fn micros(text: &str) -> Vec<i64> {
    let frames = open_text(text).unwrap_or_else(|error| panic!("{}{error}", &text[..80])).frames;
    frames.dts(0..frames.len()).map(|dt| (dt + 500) / 1000).collect()
}

#[test]
fn frame_times_are_read_however_they_were_printed() {
    let spellings: [Spelling; 20] = [
        ("Made in US, 30 s", |Frame { ms, .. }| format!("{ms}")),
        ("", |Frame { ms, .. }| format!("{:?}", std::time::Duration::from_micros((ms * 1e3) as u64))),
        ("", |Frame { ms, .. }| format!("dt={ms} ms")),
        ("", |Frame { n, ms, .. }| format!("frame {n}: {ms} ms")),
        ("", |Frame { n, ms, .. }| format!("Frame {n} took {ms}ms")),
        ("", |Frame { n, ms, .. }| format!("frame={n}, fps=60, dt={}", ms / 1e3)),
        ("", |Frame { ms, .. }| format!("draw: 3.5\ndt: {ms}")),
        ("", |Frame { ms, s, .. }| format!("[12:00:{s:06.3}] INFO Frame time: {ms} ms")),
        ("", |Frame { n, ms, .. }| format!("{{\"frame\":{n},\"dt_ms\":{ms}}}")),
        ("", |Frame { ms, s, .. }| format!("{s:.3}\t{ms}")),
        ("", |Frame { ms, .. }| format!("{ms},")),
        ("  frame   frame time (ms)", |Frame { n, ms, .. }| format!("{n:7} {ms:17.2}")),
        ("frame dt gpu", |Frame { n, ms, .. }| format!("{n} {ms} 4.5")),
        ("| frame | dt |\n|---|---|", |Frame { n, ms, .. }| format!("| {n} | {ms} |")),
        ("frame,dt\n,us", |Frame { n, ms, .. }| format!("{n},{}", ms * 1e3)),
        ("time,fps,frametime", |Frame { ms, s, .. }| format!("{:.0},{:.1},{ms}", s.floor(), 1e3 / ms)),
        ("timestamp,dt", |Frame { ms, s, .. }| format!("2026-01-05 10:00:{s:06.3},{ms}")),
        ("sim_time,delta_x,dt", |Frame { ms, s, .. }| format!("{},3,{ms}", s / 2.0)),
        ("fps,ms", |Frame { ms, .. }| format!("{:.1},{ms}", 1e3 / ms)),
        ("scene,Duration", |Frame { ms, .. }| format!("menu,{ms}")),
    ];
    let expected = micros(&file("", |frame| frame.ms.to_string()));
    for (header, row) in spellings {
        assert_eq!(micros(&file(header, row)), expected, "{}", &file(header, row)[..80]);
    }
}

#[test]
fn a_clock_gives_its_differences() {
    let spellings: [Spelling; 6] = [
        ("", |Frame { s, .. }| format!("{s:.6}")),
        ("timestamp", |Frame { s, .. }| format!("{:.2}", 1.7e12 + s * 1e3)),
        ("t,fps", |Frame { ms, s, .. }| format!("{s:.6},{:.1}", 1e3 / ms)),
        ("frame,elapsed_ms,gpu_ms", |Frame { n, s, .. }| format!("{n},{:.2},4", s * 1e3)),
        ("when,x", |Frame { s, .. }| {
            format!("{}:{:09.6},4", if s < 1.0 { "23:59" } else { "00:00" }, (59.0 + s) % 60.0)
        }),
        ("", |Frame { s, .. }| format!("time: {s:.6}")),
    ];
    let expected = micros(&file("", |frame| frame.ms.to_string()));
    for (header, row) in spellings {
        assert_eq!(micros(&file(header, row)), expected[1..], "{}", &file(header, row)[..80]);
    }
}

#[test]
fn what_is_not_surely_consecutive_frames_is_refused_for_its_true_cause() {
    let files: [(Spelling, &str); 19] = [
        (("", |Frame { ms, .. }| format!("{:.0}", 500.0 / ms)), "could be a frame time in ms, or fps"),
        (("", |Frame { ms, .. }| format!("FPS: {:.0}", 300.0 / ms)), "frames a second"),
        (("", |Frame { ms, .. }| format!("{:.0} fps", 300.0 / ms)), "frames a second"),
        (("", |Frame { ms, .. }| format!("update: 3\ndraw: {ms}")), "one of \"draw\", \"update\""),
        (("frame,gpu_ms", |Frame { n, ms, .. }| format!("{n},{ms}")), "does not look like"),
        (("Temperature", |Frame { ms, .. }| format!("{ms}")), "does not look like"),
        (("frame,dt", |Frame { n, ms, .. }| format!("{},{ms}", n * 60)), "does not go up by one"),
        (("time,dt", |Frame { n, ms, .. }| format!("{n},{ms}")), "look like samples"),
        (("time,dt", |Frame { n, ms, .. }| format!("10:{:02}:{:02},{ms}", n / 60, n % 60)), "look like samples"),
        (
            ("time,frame_time", |Frame { ms, s, .. }| format!("{s:.4},{}", ms / 2.0)),
            "--column \"time\" to go by the clock",
        ),
        (("time_s,x", |Frame { n, .. }| format!("{:.1},4", n as f64 / 10.0)), "samples 0.10 s apart"),
        (("time_s,x", |Frame { s, .. }| format!("{s:.1},4")), "too coarse"),
        (("", |Frame { ms, .. }| format!("fps\t{ms}")), "frames a second"),
        (("", |Frame { ms, .. }| format!("update\t3\ndraw\t{ms}")), "cannot tell"),
        (("game_time,dt", |Frame { n, ms, .. }| format!("{n},{ms}")), "look like samples"),
        (("Time,dt", |Frame { n, ms, .. }| format!("{:02}:{:02},{ms}", n / 60, n % 60)), "look like samples"),
        (("dt", |Frame { n, .. }| format!("{:.2}", 17.0 - n as f64 / 100.0)), "sorted"),
        (("frametime", |Frame { s, .. }| format!("{s:.4}")), "like a clock"),
        (("", |Frame { n, .. }| format!("{:.3}", 16.0 + (n * n) as f64 / 1e3)), "only rise"),
    ];
    for ((header, row), cause) in files {
        let message = refusal(file(header, row));
        assert!(message.contains(cause), "{} gave {message}", &file(header, row)[..60]);
    }
}

#[test]
fn the_flag_that_a_refusal_names_opens_the_file() {
    let halved = file("time,frame_time", |Frame { ms, s, .. }| format!("{s:.4},{}", ms / 2.0));
    assert_eq!(read(halved.as_bytes(), &with_column("time")).unwrap().frames.len(), COUNT - 1);
    assert!(read(halved.as_bytes(), &with_column("frame_time")).unwrap().notices[0].contains("spans"));
    let in_millis = Options { unit: Some(Unit::Ms), ..Options::default() };
    assert_eq!(read(b"60\n61\n60\n".as_slice(), &in_millis).unwrap().frames.duration(), 181 * MILLISECOND);
}

#[test]
fn thirty_fps_in_milliseconds_is_not_taken_for_a_rate() {
    assert_eq!(millis("33.3\n33.4\n33.2\n50\n"), [33, 33, 33, 50]);
}

#[test]
fn a_sum_is_dropped_only_at_the_end() {
    let frames = "10\n".repeat(30);
    assert_eq!(millis(&format!("{frames}10\n300\n30\n")).len(), 30);
    assert_eq!(millis(&format!("{frames}300\n{frames}")).len(), 61);
}

#[test]
fn an_unquoted_thousands_separator_is_an_error_and_not_a_short_frame() {
    let table = file("frame,dt_ms", |Frame { n, .. }| format!("{n},{}", if n == 70 { "1,234" } else { "17" }));
    assert!(refusal(table).contains("line 72: the row has 3 cells"));
}

#[test]
fn json_arrays_follow_the_rules_for_tables() {
    assert_eq!(millis("[\n  16.2,\n  17.2\n]"), [16, 17]);
    assert_eq!(millis(r#"[{"frame":0,"dt":0.016},{"dt":0.017,"frame":1}]"#), [16, 17]);
    assert_eq!(millis(r#"{"name":"a","frameTimes":[16,17]}"#), [16, 17]);
    assert!(refusal("[60,61,60]").contains("or fps"));
}

#[test]
fn a_clock_may_start_again_below_a_second_header() {
    let run = file("time", |Frame { s, .. }| format!("{s:.6}"));
    let trace = open_text(run.repeat(2)).unwrap();
    assert_eq!((trace.frames.len(), trace.events), (2 * (COUNT - 1), vec![(COUNT - 1, Event::Restart)]));
}

#[test]
fn a_clock_that_counts_from_1970_keeps_its_nanoseconds() {
    let reading = |frame: usize| 1_798_761_600_123_456_789 + frame as i64 * 16_666_667 + (frame * frame % 7) as i64;
    let expected: Vec<i64> = (0..99).map(|frame| reading(frame + 1) - reading(frame)).collect();
    for (unit, mark, decimals) in [("ns", "", 0), ("us", ".", 3), ("ms", ",", 6), ("s", ".", 9)] {
        let spell = |frame| {
            let mut digits = reading(frame).to_string();
            digits.insert_str(digits.len() - decimals, mark);
            format!("{frame};{digits}")
        };
        let frames = open_text(format!("frame;time_{unit}\n{}", lines(100, spell))).unwrap().frames;
        assert_eq!(frames.dts(0..frames.len()).collect::<Vec<_>>(), expected, "{unit}");
    }
}
