//! What people and accidents do to a file never makes it read wrong.

use proptest::{
    prelude::*,
    sample::{select, subsequence},
};

use super::*;
use crate::testing::seeded;

/// A name, and the cell for a frame's number and the milliseconds at its end.
type Extra = (&'static str, fn(usize, f64) -> String);

const EXTRA_COLUMNS: [Extra; 6] = [
    ("frame", |n, _| n.to_string()),
    ("time_s", |_, clock| format!("{:.6}", clock / 1e3)),
    ("gpu_ms", |n, _| format!("{}.5", 3 + n % 4)),
    ("fps", |n, _| (58 + n % 4).to_string()),
    ("scene", |n, _| ["menu", "boss's"][n % 2].into()),
    ("enemies", |n, _| (n * n % 23).to_string()),
];
const TITLES: [&str; 10] = [
    "",
    "Wizard's Tower 3",
    "Among Us",
    "Run 2 (30 s)",
    "My FPS game, level 1",
    "60s",
    "2026-01-05 12:30:00",
    "exported;today\nrows;2",
    "Frame times",
    "# ms: 1",
];
const FOOTERS: [&str; 8] =
    ["", "a sum", "a labelled mean", "Done in 10 s", "Frames: 600", "avg 16.7 ms", "THE END", "```"];

#[test]
fn a_resaved_file_gives_the_same_frames() {
    for text in samples() {
        let lines = |change: &dyn Fn(&str) -> String| text.lines().map(|line| change(line) + "\n").collect::<String>();
        let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
        let variants: [Vec<u8>; 13] = [
            text.replace(',', ";").replace('.', ",").into(),
            text.replace(',', "\t").into(),
            lines(&|line| format!("\"{}\"", line.replace(',', "\",\""))).into(),
            lines(&|line| format!("{line}\r")).into(),
            lines(&|line| format!("{line}\n")).into(),
            lines(&|line| line.replace(',', ", ")).into(),
            text.replace("\r\n", "\n").replace('\n', "\r").into(),
            text.to_uppercase().into(),
            text.trim_end().into(),
            format!("Frames of my 27\" screen\n\n{text}").into(),
            format!("\u{feff}{text}").into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        let clean = open_text(&text).unwrap();
        for (index, variant) in variants.iter().enumerate() {
            let trace = open_text(variant).unwrap_or_else(|error| panic!("{} {index}{error}", clean.source.format));
            assert!(trace.frames == clean.frames && trace.events == clean.events, "{} {index}", clean.source.format);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_mutated_file_gives_frames_or_an_error(
        text in select([samples(), vec![sample("captures/made_capframex.json")]].concat()),
        edits in prop::collection::vec((0..700_usize, 0..9_usize, select(vec!["", ",", "\"", "\n", "\r", "-", "e99", "\0", ";", "#", "é", "NA"])), 1..6),
    ) {
        let mut bytes = text.into_bytes();
        bytes.truncate(if bytes[0] == b'{' { usize::MAX } else { 1500 });
        for (at, removed, inserted) in edits {
            let at = at % bytes.len();
            bytes.splice(at..(at + removed).min(bytes.len()), inserted.bytes());
        }
        match open_text(&bytes) {
            Ok(trace) => prop_assert!(!trace.frames.is_empty() && trace.frames.dts(0..trace.frames.len()).all(|dt| dt >= 0)),
            Err(error) => prop_assert!(error.to_string().len() > 10),
        }
    }

    #[test]
    fn harmless_additions_give_the_same_frames_or_a_refusal(
        (header, scale) in select(vec![(None, 1.0), (None, 1e-3), (Some("dt"), 1.0), (Some("Frame time (us)"), 1e3)]),
        extras in subsequence(EXTRA_COLUMNS.to_vec(), 0..4),
        position in 0..4_usize,
        title in select(TITLES.to_vec()),
        footer in select(FOOTERS.to_vec()),
        separator in select(vec![",", ", ", ";", "\t", "|", "   "]),
        count in 40..80_usize,
    ) {
        let millis = |n: usize| if n == 25 { 90.5 } else { 16.0 + (n * 7 % 5) as f64 / 4.0 };
        let total: f64 = (0..count).map(millis).sum();
        let row = |cell: String, extra: &dyn Fn(&Extra) -> String| {
            let mut cells: Vec<String> = extras.iter().map(extra).collect();
            cells.insert(position.min(cells.len()), cell);
            cells.join(separator)
        };
        let spell = |millis: f64| format!("{:.6}", millis * scale);
        let header = header.map_or(String::new(), |name| row(name.into(), &|(name, _)| (*name).into()));
        let rows = lines(count, |n| row(spell(millis(n)), &|(_, cell)| cell(n, (0..=n).map(millis).sum())));
        let footer = match footer {
            "a sum" => row(spell(total), &|_| String::new()),
            "a labelled mean" => format!("Mean{separator}{}", spell(total / count as f64)),
            text => text.into(),
        };
        let text = format!("{title}\n{header}\n{rows}{footer}\n");
        if let Ok(trace) = open_text(&text) {
            let expected: Vec<i64> = (0..count).map(|n| (millis(n) * 1e6) as i64).collect();
            let read: Vec<i64> = trace.frames.dts(0..trace.frames.len()).collect();
            // Where the clock is read in place of the times, it gives all but the first.
            prop_assert!(read == expected || read == expected[1..], "{text}\n{:?}", trace.source);
        }
    }
}
