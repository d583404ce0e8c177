//! Bare lists, in which only the numbers themselves say what they are.

use super::*;

const COUNT: usize = 100;

/// Milliseconds at about 60 fps, with one hitch.
fn list(spell: fn(f64) -> String) -> String {
    lines(COUNT, |n| spell(if n == 60 { 120.5 } else { 16.2 + (n * 7 % 10) as f64 / 9.7 }))
}

fn fixed() -> String {
    list(|ms| format!("{ms:.3}"))
}

fn whole() -> String {
    list(|ms| format!("{ms:.0}"))
}

/// The number of frames, and the notices in one text.
fn outcome(text: &str) -> (usize, String) {
    let trace = open_text(text).unwrap_or_else(|error| panic!("{text:.40}{error}"));
    (trace.frames.len(), trace.notices.join("\n"))
}

#[test]
fn bare_numbers_in_a_title_are_not_frames() {
    for (title, frames) in [
        ("2026\n", fixed()),
        ("17\n", fixed()),
        ("Run\n3\n", list(|ms| (ms / 1e3).to_string())),
        ("My game\n1920\n1080\n", list(|ms| format!("{ms:.0} ms"))),
        ("1.2\n\n", fixed()),
        ("2026\n\n", whole()),
        ("Frame times\n2026\n\n", whole()),
    ] {
        let (count, notices) = outcome(&format!("{title}{frames}"));
        assert!(count == COUNT && notices.contains("for a title, since"), "{title:?}: {count}, {notices}");
    }
    for title in ["3\ndt\n", "Level\n12\nframe time (ms)\n"] {
        assert_eq!(outcome(&format!("{title}{}", whole())), (COUNT, String::new()), "{title:?}");
    }
}

#[test]
fn a_mangled_first_frame_is_not_skipped_in_silence() {
    for first in ["l6.67", "16.6.7", "16.67x", "1 6.67", "16.6716.67", "ï»¿16.67", "dt_ms\nl7"] {
        let (count, notices) = outcome(&format!("{first}\n{}", fixed()));
        assert!(count == COUNT && notices.contains(" on line "), "{first}: {count}, {notices}");
    }
    for title in ["My game 1.2", "2026-01-04", "# 16.6.7"] {
        assert_eq!(outcome(&format!("{title}\n{}", fixed())), (COUNT, String::new()), "{title}");
    }
}

#[test]
fn an_unusual_first_frame_is_kept() {
    for start in ["0\n", "850.125\n", "850.125\nloaded\n", "dt_ms\n850\n"] {
        assert_eq!(outcome(&format!("{start}{}", fixed())).0, COUNT + 1, "{start:?}");
    }
    let (count, notices) = outcome(&format!("2026\n{}", whole()));
    assert!(count == COUNT + 1 && notices.contains("read \"2026\" on line 1 as a frame"), "{notices}");
}

#[test]
fn a_torn_last_line_is_skipped_however_the_frames_are_written() {
    for (frames, last) in [
        (whole(), "1"),
        (whole(), "5"),
        (fixed(), "16.67"),
        ("16.671\n16.552\n16.903\n".repeat(2), "12"),
        (list(|ms| format!("{:.2}", ms * 0.6)), "10.1"),
        (list(|ms| format!("{ms:.1}").replace('.', ",")), "16"),
        (list(|ms| format!("{:.0}", ms * 0.57)), "1"),
        (list(|ms| (ms / 2.0).to_string()), "8"),
        (list(|ms| (ms / 1e3).to_string()), "0.01"),
        (list(|ms| format!("{:.0}", ms * 1e3)), "166"),
        ("16.5\n16.25\n17\n".into(), "1"),
    ] {
        let (count, notices) = outcome(&format!("{frames}{last}"));
        assert!(count == frames.lines().count() && notices.contains("cut short"), "{last} after {frames:.20}");
    }
}

#[test]
fn wherever_a_last_line_is_cut_it_is_skipped_and_the_other_frames_are_as_before() {
    for (heading, spell) in [
        ("", (|ms| format!("{:.6}e+01", ms / 10.0)) as fn(f64) -> String),
        ("", |ms| format!("{:e}", ms / 1e3)),
        ("dt_ms\n", |ms| format!("{ms:.3}").replace('.', ",")),
        ("dt_us\n", |ms| format!("{ms:.3}").replace('.', ",")),
        ("dt_ms\n", |ms| format!("\"{ms:.2}\"")),
        ("scene,dt_ms\n", |ms| format!("\"cave\",\"{ms:.2}\"")),
    ] {
        let (frames, last) = (heading.to_owned() + &list(spell), spell(16.672));
        let expected = open_text(&frames).unwrap().frames;
        for torn in (1..last.len()).map(|length| &last[..length]) {
            let trace = open_text(format!("{frames}{torn}")).unwrap_or_else(|error| panic!("{torn}{error}"));
            assert!(trace.frames == expected && trace.notices.join("").contains("cut short"), "{torn} of {last}");
        }
        assert_eq!(outcome(&format!("{frames}{last}")), (COUNT + 1, String::new()), "{last}");
    }
}

#[test]
fn a_last_number_with_its_unit_or_its_closing_quote_is_whole() {
    for (frames, last) in [(list(|ms| format!("{ms:.6}ms")), "1.2ms"), (list(|ms| format!("\"{ms:.6}\"")), "\"16.7\"")]
    {
        assert_eq!(outcome(&format!("{frames}{last}")), (COUNT + 1, String::new()), "{last}");
    }
}

#[test]
fn a_whole_last_line_needs_no_line_end() {
    let without_trailing_zeros = list(|ms| ((ms * 100.0).round() / 100.0).to_string());
    for (frames, last) in [
        (whole(), "17"),
        (fixed(), "16.670"),
        (without_trailing_zeros, "16.6"),
        (fixed(), "250"),
        (whole() + "120\n130\n", "16"),
    ] {
        assert_eq!(outcome(&format!("{frames}{last}")), (frames.lines().count() + 1, String::new()), "{last}");
    }
}

/// Numbers that wander around `usual`, with every twentieth changed by a factor.
fn wandering(usual: f64, decimals: usize, factor: f64) -> String {
    lines(COUNT, |n| {
        let value = usual * (0.8 + (n * 7 % 11) as f64 / 25.0);
        format!("{:.decimals$}", if n % 20 == 10 { value * factor } else { value })
    })
}

#[test]
fn low_numbers_are_times_if_they_spike_and_rates_if_they_dip_and_otherwise_in_doubt() {
    for (usual, decimals) in [(8.0, 0), (10.5, 1), (14.0, 1), (17.0, 0), (17.0, 2)] {
        assert_eq!(outcome(&wandering(usual, decimals, 4.0)), (COUNT, String::new()), "{usual}");
        assert!(refusal(wandering(usual, decimals, 0.25)).contains("or fps"), "{usual}");

        let level = wandering(usual, decimals, 1.0);
        let (count, notices) = outcome(&level);
        assert!(count == COUNT && notices.contains("could also be fps; pass --unit ms"), "{usual}: {notices}");
        let in_millis = Options { unit: Some(Unit::Ms), ..Options::default() };
        assert_eq!(read(level.as_bytes(), &in_millis).unwrap().notices, [""; 0]);
        assert_eq!(outcome(&format!("dt\n{level}")), (COUNT, String::new()));
    }
}

#[test]
fn the_milliseconds_of_a_common_display_are_in_no_doubt() {
    for frames in ["16\n17\n17\n", "8.31\n8.36\n", "6.944\n", "16.7\n33.3\n33.3\n"] {
        assert_eq!(outcome(&frames.repeat(COUNT)).1, "", "{frames:?}");
    }
}

#[test]
fn a_slow_limits_milliseconds_could_be_fps_if_they_are_20_or_only_dip() {
    for numbers in ["20.1\n19.9\n", "20\n", "33.2\n33.4\n33.3\n33.5\n9.1\n"] {
        assert!(outcome(&numbers.repeat(COUNT)).1.contains("could also be fps"), "{numbers:?}");
    }
    assert!(!outcome(&"33.2\n33.4\n33.3\n33.5\n91.1\n".repeat(COUNT)).1.contains("fps"));
}

#[test]
fn whole_numbers_near_a_displays_period_could_still_be_fps() {
    for numbers in ["11\n11\n12\n10\n", "17\n16\n18\n15\n17\n17\n", "7\n"] {
        assert!(outcome(&numbers.repeat(COUNT)).1.contains("could also be fps"), "{numbers:?}");
    }
}
