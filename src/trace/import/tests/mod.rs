mod captures;
mod cases;
mod lists;
mod logs;
mod native;
mod plain;
mod properties;
mod streaming;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::*;
use crate::{
    timestep::{MILLISECOND, Rate},
    trace::{Column, DisplayBasis, Event, OutputBasis, Vsync},
};

const NATIVE: &str = "# tickscope trace 1\n# policy: drop:8@30/raw\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n\
                      16000000,100,2000,50,0,\n17000000,100,,50,0,key=kick\n18000000,100,3000,50,1,\n";

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn sample(name: &str) -> String {
    fs::read_to_string(data(name)).unwrap()
}

fn samples() -> Vec<String> {
    let files = ["made_frameview.csv", "made_mangohud_ms.csv", "made_fraps frametimes.csv"];
    let mut texts = files.map(|name| sample(&format!("captures/{name}"))).to_vec();
    texts.extend([sample("love/hitch_phases.csv"), sample("love/calm.txt"), NATIVE.into()]);
    texts
}

fn open_text(text: impl AsRef<[u8]>) -> Result<Trace, Error> {
    read(text.as_ref(), &Options::default())
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    open_text(text).map(|trace| trace.source).unwrap_err().to_string()
}

fn declares_policy(trace: &Trace) -> bool {
    trace.events.iter().any(|(_, event)| matches!(event, Event::Segment(_)))
}

fn with_column(column: &str) -> Options {
    Options { column: Some(column.into()), ..Options::default() }
}

/// A line for each number from 0.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn millis(text: &str) -> Vec<i64> {
    let frames = open_text(text).unwrap().frames;
    frames.dts(0..frames.len()).map(|dt| dt / MILLISECOND).collect()
}

#[test]
fn bad_input_names_the_line_the_cause_and_the_remedy() {
    for (text, expected) in [
        ("dt_ns\n16000000\n\n-3\n", " line 4: the frame time \"-3\" is negative; expected nanoseconds"),
        ("16\n17\nNaN\n", " line 3: the frame time \"NaN\" is not finite"),
        ("16\n17\n1e12\n", "over 24 hours"),
        ("dt\n#N/A\n16\n17\n", " line 2: the frame time \"#N/A\" is not a number"),
        ("0.3\n0.3\n", "could be s or ms; pass --unit"),
        ("dt_us\n16.667\n16.667\n", "really in ms, pass --unit ms"),
        ("dt,delta\n16,16\n", "pass --column with one of \"dt\", \"delta\""),
        ("", "empty"),
        (
            "FrameType,MsBetweenPresents\nAMD AFMF,8e7\nAMD AFMF,8e7\n",
            " line 3: generated frames go on for over 24 hours",
        ),
        ("PK\x03\x04\0\0", "not text"),
        ("# tickscope trace 2\ndt_ns\n1\n", "newer tickscope"),
        ("Frame, Time (ms)\n1,0\n2,16\n3,8\n", " line 4: the clock runs backwards"),
        ("FPS\n60\n59\n", "frametimes.csv"),
        ("Framerate\n60\n59\n", "frames a second"),
        ("Application,ProcessID,MsBetweenPresents\na, b.exe,7,16\na, b.exe,7,17\n", " line 2: the row has 4 cells"),
        ("00, 01-01-2026, Hardware monitoring log v1.6\n", "Afterburner"),
        ("File,Application Name,Average FPS (Application)\na,b,60\n", "summary"),
        ("{\"Runs\":[{\"CaptureData\":{\"MsBetweenPresents\":[16,-1]}}]}", "is negative"),
    ] {
        let message = open_text(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave {message}");
    }
}

#[test]
fn endless_input_is_refused() {
    for (start, byte, expected) in [
        ("", b'1', "256 KiB"),
        ("16\n17\n", b'\n', "without a frame"),
        ("{\"a\":", b'[', "64 deep"),
        ("{\"a\":\"", b'x', "1 MiB"),
    ] {
        let message = read(start.as_bytes().chain(io::repeat(byte)), &Options::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_clock_is_held_to_ten_years_like_any_frames() {
    let days = lines(4000, |day| (day * 86_400).to_string());
    let options = Options { unit: Some(Unit::S), ..with_column("time") };
    assert!(read(format!("time\n{days}").as_bytes(), &options).unwrap_err().to_string().contains("ten years"));
}

#[test]
fn a_line_number_stays_right_far_into_a_file() {
    let text = "16.5\r\n".repeat(500_000) + "-3\r\n";
    assert!(open_text(text).unwrap_err().to_string().starts_with(" line 500001:"));
}
