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
fn an_unusual_first_frame_is_kept() {
    for start in ["0\n", "850.125\n", "850.125\nloaded\n", "dt_ms\n850\n"] {
        assert_eq!(outcome(&format!("{start}{}", fixed())).0, COUNT + 1, "{start:?}");
    }
    let (count, notices) = outcome(&format!("2026\n{}", whole()));
    assert!(count == COUNT + 1 && notices.contains("read \"2026\" on line 1 as a frame"), "{notices}");
}
