//! What games print around their frame times, and the columns that only look like them.

use super::{
    plain::{COUNT, Frame, Spelling, file, micros},
    *,
};

fn list() -> String {
    file("", |frame| frame.ms.to_string())
}

fn assert_all_read(spellings: &[Spelling]) {
    for &(header, row) in spellings {
        assert_eq!(micros(&file(header, row)), micros(&list()), "{}", &file(header, row)[..80]);
    }
}

fn assert_all_refused(files: &[(Spelling, &str)]) {
    for &((header, row), cause) in files {
        let message = refusal(file(header, row));
        assert!(message.contains(cause), "{} gave {message}", &file(header, row)[..60]);
    }
}

/// The text for the one slow frame, or else the usual one.
fn if_slow<'a>(ms: f64, slow: &'a str, usual: &'a str) -> &'a str {
    if ms > 50.0 { slow } else { usual }
}

fn thousands(ms: f64, separator: char) -> String {
    format!("{ms:.3}").replace('.', &separator.to_string())
}

#[test]
fn a_comma_inside_a_labelled_number_does_not_part_it() {
    assert_all_read(&[
        ("", |Frame { ms, .. }| format!("Frame time: {ms:.2} ms").replace('.', ",")),
        ("", |Frame { n, ms, .. }| format!("Frame {n}: {ms:.2} ms").replace('.', ",")),
        ("", |Frame { ms, .. }| format!("dt={:.5}", ms / 1e3).replace('.', ",")),
        ("", |Frame { ms, .. }| format!("dt {ms:.2}, draw 3.25").replace('.', ",")),
        ("", |Frame { n, ms, .. }| format!("{n} {ms:.2}").replace('.', ",")),
        ("", |Frame { ms, .. }| format!("{ms:.2} ms, {:.1} fps", 1e3 / ms).replace('.', ",")),
        ("", |Frame { ms, s, .. }| {
            format!("2026-01-05 12:00:{} - INFO - took {ms} ms", format!("{s:06.3}").replace('.', ","))
        }),
        ("scene,dt", |Frame { ms, .. }| format!("level 3,{}", ms * 1e3)),
    ]);
    assert_all_refused(&[(("", |Frame { ms, .. }| format!("level 3,{ms:.0}")), "one number or two cells")]);
}

#[test]
fn a_number_that_a_spreadsheet_cut_at_its_decimal_comma_is_refused() {
    const CAUSE: &str = "cut at its decimal comma";
    assert_all_refused(&[
        (("", |Frame { ms, .. }| format!("Frame time: {ms:.2} ms").replace('.', ";")), CAUSE),
        (("", |Frame { n, ms, .. }| format!("Frame {n}: {ms:.2} ms").replace('.', "\t")), CAUSE),
        (("", |Frame { ms, .. }| format!("dt={:.5}", ms / 1e3).replace('.', ";")), CAUSE),
        (("", |Frame { ms, .. }| format!("\"dt {ms:.2} ms\"").replace('.', "\",\"")), CAUSE),
    ]);
    assert_all_read(&[
        ("", |Frame { n, ms, .. }| format!("Frame: {n};{:.0} us", ms * 1e3)),
        ("", |Frame { ms, .. }| format!("level 3;{:.0} us", ms * 1e3)),
        ("", |Frame { ms, .. }| format!("dt: {ms:.3}, 120 enemies")),
    ]);
}

#[test]
fn the_stated_unit_shows_that_a_mark_separates_thousands() {
    assert_all_read(&[
        ("", |Frame { ms, .. }| format!("dt={}us", thousands(ms, ','))),
        ("dt_us", |Frame { ms, .. }| thousands(ms, ',')),
        ("dt_ms", |Frame { ms, .. }| thousands(ms, ',')),
        ("frame;dt_us", |Frame { n, ms, .. }| format!("{n};{}", thousands(ms, '.'))),
    ]);
    let in_micros = Options { unit: Some(Unit::Us), ..Options::default() };
    let trace = read(file("dt", |Frame { ms, .. }| thousands(ms, ',')).as_bytes(), &in_micros).unwrap();
    assert_eq!(trace.frames, open_text(list()).unwrap().frames);
}

#[test]
fn a_slow_frame_counts_however_the_game_marks_it() {
    assert_all_read(&[
        ("", |Frame { ms, .. }| format!("{ms}{}", if_slow(ms, " <-- spike", ""))),
        ("", |Frame { ms, .. }| format!("{ms}{}", if_slow(ms, " # level load", ""))),
        ("dt", |Frame { ms, .. }| format!("{ms}{}", if_slow(ms, "*", ""))),
        ("", |Frame { ms, .. }| format!("{ms} ms{}", if_slow(ms, " (gc)", ""))),
        ("", |Frame { ms, .. }| format!("{}{ms}", if_slow(ms, "SLOW: ", ""))),
        ("", |Frame { ms, .. }| format!("{}{ms}{}", if_slow(ms, "\x1b[1;31m", ""), if_slow(ms, "\x1b[0m", ""))),
        ("", |Frame { ms, .. }| format!("\x1b[{}m{ms} ms\x1b[0m", if_slow(ms, "31", "32"))),
        ("", |Frame { ms, .. }| format!("dt: \x1b[{}m{ms}\x1b[0m ms", if_slow(ms, "31", "32"))),
        ("", |Frame { ms, .. }| format!("{}frame time: {ms} ms", if_slow(ms, "SLOW ", ""))),
        ("", |Frame { ms, .. }| format!("{} dt={ms}ms", if_slow(ms, "WARN long frame", "INFO"))),
        ("", |Frame { ms, .. }| format!("{}dt={ms}", if ms > 16.6 { "slow " } else { "" })),
        ("", |Frame { ms, .. }| format!("{}dt={ms}", if ms > 16.3 { "slow " } else { "" })),
        ("", |Frame { ms, .. }| format!("{} took {ms} ms", if_slow(ms, "Slow frame", "Frame"))),
        ("", |Frame { ms, .. }| format!("{}/Game: took {ms} ms", if_slow(ms, "W", "I"))),
        ("", |Frame { ms, .. }| format!("[{}] {ms}", if_slow(ms, "WARN", "INFO"))),
        ("", |Frame { n, ms, .. }| format!("{}frame {n}: {ms} ms", if_slow(ms, "!! ", ""))),
        ("", |Frame { ms, .. }| if ms > 50.0 { format!("dt: {} s", ms / 1e3) } else { format!("dt: {ms} ms") }),
    ]);
}

#[test]
fn frames_that_move_along_the_line_for_a_whole_scene_are_read_or_refused() {
    assert_all_read(&[
        ("", |Frame { n, ms, .. }| format!("{} dt={ms}", if n < 45 { "menu" } else { "boss room" })),
        ("", |Frame { n, ms, .. }| format!("{} dt={ms}", if n < 90 { "menu" } else { "boss room" })),
    ]);
    let late = "menu dt=16.5\n".repeat(2000) + &"boss room dt=16.5\n".repeat(2);
    assert!(refusal(late).contains("line 2002: \"boss room dt=16.5\" could be a frame"));
}

#[test]
fn a_warning_that_repeats_a_frame_is_not_another_frame() {
    assert_all_read(&[
        ("", |Frame { ms, .. }| format!("dt={ms}ms{}", if_slow(ms, "\nslow frame: dt=120ms", ""))),
        ("", |Frame { ms, .. }| format!("{}dt={ms}ms", if_slow(ms, "WARN dt=120.25ms\n", ""))),
    ]);
}

#[test]
fn a_line_that_may_be_a_slow_frame_is_never_skipped() {
    assert_all_refused(&[
        (("", |Frame { ms, .. }| format!("{ms}{}", if_slow(ms, " new level", ""))), "could be a frame"),
        (("", |Frame { ms, .. }| format!("{}dt={ms}", if_slow(ms, "ouch ", ""))), "could be a frame"),
        (("", |Frame { ms, .. }| format!("dt={}", if_slow(ms, "1m2.5s", "16.5ms"))), "\"1m2.5s\" is not a number"),
        (("frame,dt", |Frame { n, ms, .. }| format!("{}{n},{ms}", if_slow(ms, "!", ""))), "frame 60 is missing"),
    ]);
}

#[test]
fn other_lines_and_footers_are_not_frames() {
    assert_all_read(&[
        ("", |Frame { ms, .. }| format!("frame took {ms} ms{}", if_slow(ms, "\nsave took 850 ms", ""))),
        ("", |Frame { n, ms, .. }| format!("frame {n} took {ms} ms{}", if_slow(ms, "\nsave 2 took 850 ms", ""))),
        ("", |Frame { ms, .. }| format!("frame time: {ms}{}", if_slow(ms, "\nmax frame time: 850", ""))),
        ("", |Frame { ms, .. }| format!("{ms}{}", if_slow(ms, "\n300 enemies\n58.5 fps\n900.5 ms total", ""))),
        ("", |Frame { ms, .. }| format!("main.js:42 {ms}")),
        ("", |Frame { ms, .. }| format!("[1] {ms}")),
        ("", |Frame { ms, .. }| format!("{ms}\nDebug:Log (object)\nGame:Update () (at Assets/Game.cs:12)")),
    ]);
    let seconds = file("", |Frame { ms, .. }| (ms / 1e3).to_string());
    for footer in ["\n57.0\n", "\n100\n0.0175\n"] {
        assert_eq!(micros(&format!("{seconds}{footer}")), micros(&list()), "{footer}");
    }
    assert_eq!(micros(&format!("{seconds}\n0.25\n")).len(), COUNT + 1);
}

#[test]
fn the_column_flag_tells_labels_apart_by_all_their_words() {
    let text = file("", |Frame { ms, .. }| format!("physics dt=20\nrender dt={ms}"));
    assert!(refusal(&text).contains("\"physics dt\", \"render dt\""));
    assert_eq!(read(text.as_bytes(), &with_column("render dt")).unwrap().frames, open_text(list()).unwrap().frames);
}

#[test]
fn a_setting_never_wins_over_a_measured_time() {
    assert_all_read(&[
        ("frame,target_frame_time_ms,actual_ms", |Frame { n, ms, .. }| format!("{n},16.667,{ms}")),
        ("frame_time_budget_ms,ms", |Frame { ms, .. }| format!("16.667,{ms}")),
        ("", |Frame { n, ms, .. }| format!("frame {n} took {ms} ms (target frame time 16.67 ms)")),
    ]);
    assert_all_refused(&[
        (("dt,fps", |Frame { ms, .. }| format!("0.016667,{:.1}", 1e3 / ms)), "may be a fixed step"),
        (("wanted_dt,spent_ms", |Frame { ms, .. }| format!("0.016667,{ms}")), "--column \"spent_ms\""),
    ]);
}

#[test]
fn a_hitch_that_only_the_clock_shows_is_not_lost() {
    let by_the_clock = &micros(&list())[1..];
    assert_eq!(micros(&file("time,dt", |Frame { s, .. }| format!("{s:.6},0.016667"))), by_the_clock);
    let clamped = file("time,dt", |Frame { ms, s, .. }| format!("{s:.6},{}", ms.min(33.25)));
    assert!(refusal(&clamped).contains("87 ms more") && refusal(&clamped).contains("--column \"time\""));
    assert_eq!(read(clamped.as_bytes(), &with_column("time")).unwrap().frames.dt(59), 120_250_000);
    assert!(read(clamped.as_bytes(), &with_column("dt")).unwrap().notices[0].contains("87 ms are missing"));
}

#[test]
fn rows_under_a_different_header_are_refused() {
    let pairs: [(Spelling, Spelling); 2] = [
        (("dt_ms", |Frame { ms, .. }| ms.to_string()), ("dt_us", |Frame { ms, .. }| (ms * 1e3).to_string())),
        (("dt,gpu", |Frame { ms, .. }| format!("{ms},3")), ("gpu,dt", |Frame { ms, .. }| format!("3,{ms}"))),
    ];
    for (first, second) in pairs {
        let message = refusal(file(first.0, first.1) + &file(second.0, second.1));
        assert!(message.contains("different header, on line 102"), "{message}");
    }
    assert_eq!(micros(&file("Frame times\ndt_ms", |frame| frame.ms.to_string()).repeat(2)).len(), 2 * COUNT);
}

#[test]
fn joined_mangohud_logs_are_read_in_turn() {
    let header = "os,cpu,gpu,ram\nLinux,Some CPU,Some GPU,16\nfps,frametime,cpu_load,elapsed";
    let log = file(header, |Frame { ms, s, .. }| format!("{:.2},{ms},10,{:.0}", 1e3 / ms, s * 1e9));
    assert_eq!(micros(&log.repeat(2)), micros(&list()).repeat(2));
}

#[test]
fn averages_rates_and_rearranged_rows_are_not_frames() {
    fn fps(n: usize) -> f64 {
        58.0 + (n % 3) as f64
    }
    assert_all_refused(&[
        (("", |Frame { n, .. }| format!("Project FPS: {} ({:.2} mspf)", fps(n), 1e3 / fps(n))), "frames a second"),
        (("", |Frame { .. }| "Project FPS: 60 (16.66 mspf)".into()), "may be an average"),
        (("fps,frame_time", |Frame { n, .. }| format!("{},{:.2}", fps(n), 1e3 / fps(n))), "frames a second"),
        (("", |Frame { ms, .. }| format!("avg frame time: {ms} ms")), "does not look like"),
        (("", |Frame { n, .. }| (18 + n % 4).to_string()), "or fps"),
        (("", |Frame { n, .. }| (13 + n % 3).to_string()), "or fps"),
        (("", |Frame { ms, .. }| (ms + 5.0).to_string()), "or fps"),
        (("dt", |Frame { n, .. }| format!("{:.3}", 16.0 + (n * n) as f64 / 1e3)), "sorted by size"),
        (("", |Frame { ms, .. }| format!("player dt={ms}\nenemy dt={ms}")), "more than once a frame"),
        (("frame,who,dt", |Frame { n, ms, .. }| format!("{n},a,{ms}\n{n},b,{ms}")), "one row for each frame"),
        (("", |Frame { ms, .. }| format!("{ms}, 16.5, 17, 16.25, 16")), "on a line of its own"),
    ]);
}
