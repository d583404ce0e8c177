//! CapFrameX's JSON: parallel arrays, and a stream for each run.

use std::io::{self, BufReader, Read};

use serde::Deserialize;

use super::{
    Options, Unit,
    assemble::{Assembler, MAX_TOTAL_TIME, Stream},
    table::{MAX_STREAMS, too_many_streams},
};
use crate::trace::{Basis, DisplayBasis, Error, Frame, MAX_FRAMES, Measured, Source, Trace, UnitFrom};

const MAX_SIZE: usize = 512 << 20;
const MAX_DEPTH: usize = 64;
const MAX_TOKEN: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Session {
    info: Option<Info>,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    process_name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Run {
    capture_data: Option<CaptureData>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase")]
struct CaptureData {
    ms_between_presents: Option<Vec<Interval>>,
    ms_until_displayed: Option<Vec<Delay>>,
    dropped: Option<Vec<Option<bool>>>,
}

/// Read straight into a frame, so that a long capture is not held twice.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Interval(Frame);

impl TryFrom<f64> for Interval {
    type Error = String;

    fn try_from(millis: f64) -> Result<Self, String> {
        let complain = |fault| Unit::Ms.complain(millis.to_string().as_bytes(), "frame time", fault);
        Ok(Self(Frame { output: Measured::NONE, ..Frame::new(Unit::Ms.checked(millis).map_err(complain)?) }))
    }
}

#[derive(Deserialize)]
#[serde(from = "Option<f64>")]
struct Delay(Measured);

impl From<Option<f64>> for Delay {
    fn from(millis: Option<f64>) -> Self {
        Self(millis.and_then(|millis| Unit::Ms.checked(millis).ok()).filter(|&delay| delay > 0).into())
    }
}

pub fn is_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'{', ..] | [b'[', b'[' | b'{' | b'0'..=b'9' | b'\r' | b'\n', ..])
}

pub fn read(input: impl Read, options: &Options) -> Result<Trace, Error> {
    let limited = Limited { input, size: 0, depth: 0, token: 0, values: 0, in_string: false, escaped: false };
    let session: Session = serde_json::from_reader(BufReader::new(limited)).map_err(|error| {
        Error::new(format!("{error}; the JSON that tickscope reads is a CapFrameX capture, with Runs[].CaptureData"))
    })?;
    if session.runs.len() > MAX_STREAMS {
        return Err(Error::new(too_many_streams()));
    }
    let process = session.info.and_then(|info| info.process_name).unwrap_or_default();
    let several = session.runs.len() > 1;
    let streams: Vec<Stream> = (session.runs.into_iter().enumerate())
        .map(|(index, run)| {
            let label = if several { format!("run {index}") } else { String::new() };
            let frames = run.capture_data.unwrap_or_default().into_frames();
            Stream { key: [process.clone(), label, String::new()], frames, ..Stream::default() }
        })
        .collect();
    let frames = || streams.iter().flat_map(|stream| &stream.frames);
    if frames().count() > MAX_FRAMES || frames().map(|frame| i128::from(frame.dt)).sum::<i128>() > MAX_TOTAL_TIME.into()
    {
        return Err(Error::new(format!("it holds over {MAX_FRAMES} frames or ten years, the limits; split it")));
    }

    let trace = Trace {
        source: Source::table("CapFrameX JSON", "", Unit::Ms, UnitFrom::Format),
        basis: Basis { display: DisplayBasis::Capture, ..Basis::default() },
        ..Trace::default()
    };
    let (run, mut trace) = Assembler::from_streams(trace, streams, options)?;
    trace.source.column = Some(format!("Runs[{run}].CaptureData.MsBetweenPresents"));
    Ok(trace)
}

impl CaptureData {
    fn into_frames(self) -> Vec<Frame> {
        let mut frames: Vec<Frame> = self.ms_between_presents.unwrap_or_default().into_iter().map(|it| it.0).collect();
        let mut dropped = self.dropped.into_iter().flatten();
        for (frame, delay) in frames.iter_mut().zip(self.ms_until_displayed.into_iter().flatten()) {
            if dropped.next().flatten() != Some(true) {
                frame.output = delay.0;
            }
        }
        frames
    }
}

/// Enforces the limits, which `serde_json` does not apply to the values that it skips.
struct Limited<R> {
    input: R,
    size: usize,
    depth: usize,
    /// Bytes since the last comma or bracket.
    token: usize,
    /// Commas since the last bracket.
    values: usize,
    in_string: bool,
    escaped: bool,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.size += count;
        for &byte in &buffer[..count] {
            self.token += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = byte == b'\\',
                b',' => (self.token, self.values) = (0, self.values + 1),
                b'[' | b'{' if self.depth == MAX_DEPTH => {
                    return Err(io::Error::other("it nests over 64 deep, the limit"));
                }
                b'[' | b'{' => (self.token, self.values, self.depth) = (0, 0, self.depth + 1),
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
        let limits = [
            (self.size > MAX_SIZE, "it is over 512 MiB, the limit for JSON"),
            (self.token > MAX_TOKEN, "a value is over 1 MiB, the limit"),
            (self.values > MAX_FRAMES, "an array is longer than the limit on frames"),
        ];
        limits.into_iter().find(|&(passed, _)| passed).map_or(Ok(count), |(_, message)| Err(io::Error::other(message)))
    }
}
