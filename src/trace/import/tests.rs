use std::{fs, io, path::Path};

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    testing::seeded,
    timestep::MILLISECOND,
    trace::{DisplayBasis, OutputBasis},
};

const NATIVE: &str = "# tickscope trace 1\n# policy: drop:8@30/raw\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n\
                      16000000,100,2000,50,0,\n17000000,100,,50,0,key=kick\n18000000,100,3000,50,1,\n";

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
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

fn millis(text: &str) -> Vec<i64> {
    let frames = open_text(text).unwrap().frames;
    frames.dts(0..frames.len()).map(|dt| dt / MILLISECOND).collect()
}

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

#[test]
fn lists_and_tables_find_their_column_and_unit() {
    for text in [
        "0.016\n0.017\n",
        "16\n17",
        "16000\n17000\n",
        "16,2\n17,2\n",
        "frame,dt_ns,x\n0,16000000,5\n1,17000000,5\n",
        "Frame,Time (ms)\n1,16\n2,17\n",
        "n;Frame time (s)\n1;0,016\n2;0,017\nTotal;0,033\n",
        "exported,today\nrows,2\n\nn,frameTimeMs\n1,16\n2,17\n",
    ] {
        // Two rising values under Fraps' names are a clock.
        let expected: &[i64] = if text.starts_with("Frame,") { &[1] } else { &[16, 17] };
        assert_eq!(millis(text), expected, "{text}");
    }
    assert_eq!(millis("Frame,Time (ms)\n1,16\n2,17\n3,16\n"), [16, 17, 16]);
    assert_eq!(millis("1,16\n2,17\n3,16\n"), [16, 17, 16]);
    assert_eq!(millis("frame,time\n0,5.000\n1,5.016\n2,5.033\n3,5.049\n"), [16, 17, 16]);
    assert_eq!(millis("n,dt\n1,16\n2,17\nAverage,16.5\n"), [16, 17]);
}

#[test]
fn bad_input_names_the_line_the_cause_and_the_remedy() {
    for (text, expected) in [
        ("dt_ns\n16000000\n\n-3\n", " line 4: the frame time \"-3\" is negative; expected nanoseconds"),
        ("16\n17\nNaN\n", " line 3: the frame time \"NaN\" is not finite"),
        ("16\n17\n1e12\n", "over 24 hours"),
        ("dt\n#N/A\n16\n17\n", " line 2: the frame time \"#N/A\" is not a number"),
        ("0.3\n0.3\n", "could be s or ms; pass --unit"),
        ("dt_us\n16,667\n16,667\n", "thousands separators"),
        ("dt,delta\n16,16\n", "pass --column with one of \"dt\", \"delta\""),
        ("a,dt\n27\" screen,16\nb,17\nc,18\n", " line 2: a quote opens"),
        ("", "empty"),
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
    let days: Vec<String> = (0..4000_i64).map(|day| (day * 86_400).to_string()).collect();
    assert!(open_text(format!("time_s\n{}", days.join("\n"))).unwrap_err().to_string().contains("ten years"));
}

#[test]
fn a_line_number_stays_right_far_into_a_file() {
    let text = "16.5\r\n".repeat(500_000) + "oops\r\n";
    assert!(open_text(text).unwrap_err().to_string().starts_with(" line 500001:"));
}

#[test]
fn a_torn_last_line_is_skipped_with_a_notice() {
    for tail in ["19", "19000000,100,20", "19000000,100,2000,50,1,segment=drop|drop:8@6"] {
        let trace = open_text(format!("{NATIVE}{tail}")).unwrap();
        assert_eq!(trace.frames.len(), 3);
        assert_eq!(trace.notices, ["skipped line 7, the last, which is cut short"]);
    }
}

#[test]
fn a_lost_reply_is_unmeasured_unless_none_ever_came() {
    let outputs = |trace: &Trace| (0..trace.frames.len()).map(|index| trace.output(index)).collect::<Vec<_>>();
    assert_eq!(outputs(&open_text(NATIVE).unwrap()), [Some(2100), None, Some(3100)]);
    let silent = open_text(NATIVE.replace(",2000,", ",,").replace(",3000,", ",,")).unwrap();
    assert_eq!((outputs(&silent), silent.basis.output), (vec![Some(100); 3], OutputBasis::WriteTime));
}

#[test]
fn presentmon_pairs_delays_skips_generated_frames_and_avoids_the_compositor() {
    let text = "Application,ProcessID,SwapChainAddress,FrameType,FrameTime,DisplayLatency\n\
                game.exe,7,0x1,Application,10,20\ndwm.exe,1,0x2,Application,16,5\ngame.exe,7,0x1,AMD AFMF,0,22\n\
                dwm.exe,1,0x2,Application,16,5\ngame.exe,7,0x1,Application,11,NA\ndwm.exe,1,0x2,Application,16,5\n\
                game.exe,7,0x1,Application,12,24\ndwm.exe,1,0x2,Application,16,5\n";
    let trace = open_text(text).unwrap();
    let frames: Vec<_> =
        (0..trace.frames.len()).map(|index| (trace.frames.dt(index) / MILLISECOND, trace.display(index))).collect();
    assert_eq!(frames, [(10, None), (11, Some(24 * MILLISECOND)), (12, None)]);
    assert_eq!((trace.source.stream.unwrap(), trace.lead_in), ("game.exe 7".into(), Some(20 * MILLISECOND)));
    let options = Options { stream: Some("DWM".into()), ..Options::default() };
    assert_eq!(read(text.as_bytes(), &options).unwrap().frames.len(), 4);
}

#[test]
fn presentmon_rows_that_were_thinned_or_sorted_are_refused() {
    let capture = |rows: &mut dyn Iterator<Item = u32>, per_frame: f64| {
        let rows = rows.map(|frame| format!("game.exe,{:.2},16\n", f64::from(frame) * per_frame));
        open_text("Application,TimeInSeconds,MsBetweenPresents\n".to_owned() + &rows.collect::<Vec<_>>().concat())
    };
    for per_frame in [0.016, 16.0] {
        assert!(capture(&mut (0..100), per_frame).is_ok());
        for refused in [capture(&mut (0..100).step_by(3), per_frame), capture(&mut (0..100).rev(), per_frame)] {
            assert!(refused.unwrap_err().to_string().contains("not consecutive"));
        }
    }
}

#[test]
fn mangohuds_junk_first_row_is_skipped() {
    let text =
        "fps,frametime,cpu_load,elapsed\n0.0,9092869907000,0,1000000\n62.5,16000,0,17000000\n62.5,16000,0,33000000\n";
    assert_eq!(millis(text), [16, 16]);
}

#[test]
fn a_header_that_claims_vsync_is_believed_only_if_the_frames_agree() {
    let basis = |dt: &str| {
        let text = format!("# tickscope trace 1\n# display-hz: 60\n# vsync: 1\ndt_ns,update_ns\n{}", dt.repeat(9));
        open_text(text).unwrap().basis.display
    };
    assert_eq!(basis("16666667,5\n"), DisplayBasis::FittedGrid(Rate::hz(60)));
    assert_eq!(basis("2000000,5\n"), DisplayBasis::FrameStart);
}

/// Yields a few bytes at a time, like a pipe from a running game.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.1);
        self.0.read(&mut buffer[..count])
    }
}

#[test]
fn following_gives_the_same_trace_as_reading() {
    let long_native = NATIVE.to_owned() + &"16000000,100,2000,50,0,key=left\n16000000,100,,50,0,\n".repeat(60);
    for text in samples().into_iter().chain([long_native, sample("captures/made_capframex.json")]) {
        let mut followed = Trace::default();
        let deliver = |piece| {
            followed.append(piece);
            true
        };
        follow(Trickle(text.as_bytes(), 37), &Options::default(), deliver).unwrap();
        let whole = open_text(&text).unwrap();
        assert!(followed.frames == whole.frames && followed.events == whole.events, "{}", whole.source.format);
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
}
