//! Joins readings into frames, picks a stream, and settles what the display times are.

use std::{cmp::Reverse, mem::take};

use super::{
    Options,
    chunks::Chunk,
    mangohud::ElapsedCheck,
    table::{Batch, Detail, MAX_STREAMS, Reading, StreamKey, Timing, too_many_streams},
};
use crate::{
    timestep::{Nanos, Rate, SECOND},
    trace::{
        Column, DisplayBasis, Error, Frame, MAX_FRAME_TIME, MAX_FRAMES, Measured, OutputBasis, Phases, Reply, Table,
        Trace, grid::Grid,
    },
};

pub const MAX_TOTAL_TIME: Nanos = 3650 * 24 * 3600 * SECOND;
/// Input that goes on this long without a frame is not a trace.
const MAX_FRAMELESS_BYTES: usize = 16 << 20;
/// How much of a growing capture to see before choosing its stream and believing its display times.
const FRAMES_TO_SETTLE: usize = 30;
const COMPOSITOR: &str = "dwm.exe";

/// The frames of one process and swap chain, or of one run.
#[derive(Debug, Default)]
pub struct Stream {
    /// The process, its id or run, and its swap chain; any may be empty.
    pub key: [String; 3],
    pub frames: Vec<Frame>,
    pub lead_in: Option<Nanos>,
    /// The last clock reading, or the time of generated frames since the last real one.
    pub carried: Option<Nanos>,
}

impl Stream {
    /// Returns the time that the reading adds to the stream.
    #[inline]
    fn push(&mut self, reading: &Reading, timing: Timing) -> Result<Nanos, &'static str> {
        let frame = Frame { dt: reading.time, output: reading.output, display: Measured::ZERO };
        match timing {
            Timing::Ending if matches!(reading.detail, Detail::Generated) => {
                self.carried = Some(self.carried.unwrap_or(0) + reading.time);
            }
            Timing::Ending => self.frames.push(Frame { dt: frame.dt + self.carried.take().unwrap_or(0), ..frame }),
            Timing::Starting => {
                match self.frames.last_mut() {
                    Some(previous) => previous.output = reading.output,
                    None => self.lead_in = reading.output.get(),
                }
                self.frames.push(Frame { output: Measured::NONE, ..frame });
            }
            Timing::Clock => match self.carried.replace(reading.time).map(|previous| reading.time - previous) {
                None => return Ok(0),
                Some(..0) => return Err("the clock runs backwards; expected one run, with its rows in order"),
                Some(dt @ ..=MAX_FRAME_TIME) => {
                    self.frames.push(Frame { dt, ..frame });
                    return Ok(dt);
                }
                Some(_) => return Err("the clock jumps by over 24 hours, the limit for a frame"),
            },
        }
        Ok(reading.time)
    }
}

pub struct Assembler {
    trace: Trace,
    timing: Timing,
    options: Options,
    streams: Vec<Stream>,
    keys: Vec<StreamKey>,
    elapsed: ElapsedCheck,
    readings: usize,
    total_time: Nanos,
    frameless_bytes: usize,
    untimed_rows: usize,
    /// Fixed by the first piece, so that a followed file does not change its mind.
    chosen: Option<usize>,
    grid: Option<Grid>,
    held_back: usize,
    cells: Vec<(usize, Column, Result<f64, String>)>,
    replies: Vec<Reply>,
    phases: Vec<Phases>,
}

impl Assembler {
    pub fn new(trace: Trace, timing: Timing, options: &Options) -> Self {
        Self {
            trace,
            timing,
            options: options.clone(),
            streams: Vec::new(),
            keys: Vec::new(),
            elapsed: ElapsedCheck::default(),
            readings: 0,
            total_time: 0,
            frameless_bytes: 0,
            untimed_rows: 0,
            chosen: None,
            grid: None,
            held_back: 0,
            cells: Vec::new(),
            replies: Vec::new(),
            phases: Vec::new(),
        }
    }

    /// Finishes streams that were read some other way. Returns the index of the one it chose, too.
    pub fn from_streams(trace: Trace, streams: Vec<Stream>, options: &Options) -> Result<(usize, Trace), Error> {
        let mut assembler = Self { streams, ..Self::new(trace, Timing::Ending, options) };
        let trace = assembler.drain(0)?;
        Ok((assembler.chosen.unwrap_or(0), trace))
    }

    pub fn add(&mut self, mut batch: Batch, chunk: &Chunk) -> Result<(), Error> {
        if batch.streams.is_empty() && !batch.readings.is_empty() {
            batch.streams.push(StreamKey::default());
        }
        let indices: Vec<usize> = batch.streams.into_iter().map(|key| self.stream_index(key)).collect();
        let frames_before = self.streams.first().map_or(0, |stream| stream.frames.len());
        self.trace.events.extend(batch.events.into_iter().map(|(at, event)| (frames_before + at, event)));

        self.cells.extend(batch.cells.into_iter().map(|(at, column, value)| (frames_before + at, column, value)));
        for reading in &batch.readings {
            let fail = |message: &str| Error::at(chunk.line_at(reading.offset as usize), message);
            match reading.detail {
                Detail::Reply(reply) => self.replies.push(reply),
                Detail::Phases(phases) => self.phases.push(phases),
                Detail::Elapsed(elapsed) if !self.elapsed.admit(reading.time, elapsed) => {
                    self.trace.notices.push("skipped the first row, which is longer than the log's own clock".into());
                    continue;
                }
                _ => {}
            }
            let stream = &mut self.streams[indices[usize::from(reading.stream)]];
            self.total_time += stream.push(reading, self.timing).map_err(fail)?;
            if self.total_time > MAX_TOTAL_TIME {
                return Err(fail("the frames add up to over ten years; check --unit and --column"));
            }
        }

        if let Some(line) = batch.torn_line {
            self.trace.notices.push(format!("skipped line {line}, the last, which is cut short"));
        }
        self.untimed_rows += batch.untimed_rows;
        self.readings += batch.readings.len();
        self.frameless_bytes = if batch.readings.is_empty() { self.frameless_bytes + chunk.text.len() } else { 0 };
        self.check_limits().map_err(|message| Error::at(chunk.first_line, message))
    }

    fn check_limits(&self) -> Result<(), String> {
        if self.readings > MAX_FRAMES {
            Err(format!("there are over {MAX_FRAMES} frames, the limit; split the file"))
        } else if self.streams.len() > MAX_STREAMS {
            Err(too_many_streams())
        } else if self.frameless_bytes > MAX_FRAMELESS_BYTES {
            Err("16 MiB have passed without a frame; expected a row for each frame".into())
        } else {
            Ok(())
        }
    }

    fn stream_index(&mut self, key: StreamKey) -> usize {
        self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            let words = key.each_ref().map(|part| String::from_utf8_lossy(part).into_owned());
            self.streams.push(Stream { key: words, ..Stream::default() });
            self.keys.push(key);
            self.keys.len() - 1
        })
    }

    /// The frames read since the last piece, if there are any.
    pub fn piece(&mut self) -> Result<Option<Trace>, Error> {
        let Some(stream) = self.chosen.or_else(|| self.choose().ok()) else { return Ok(None) };
        // With display times, the next row may still amend the latest frame.
        let has_display = self.trace.basis.display != DisplayBasis::FrameStart || self.options.display_hz.is_some();
        let hold_back = usize::from(has_display || self.timing == Timing::Starting);
        let needed = if has_display && self.chosen.is_none() { FRAMES_TO_SETTLE } else { hold_back + 1 };
        (self.streams[stream].frames.len() >= needed).then(|| self.drain(hold_back)).transpose()
    }

    pub fn finish(mut self) -> Result<Trace, Error> {
        if self.untimed_rows > 0 {
            self.trace.notices.push(format!("skipped {} rows whose frame time is NA", self.untimed_rows));
        }
        self.drain(0)
    }

    fn drain(&mut self, hold_back: usize) -> Result<Trace, Error> {
        self.elapsed.verdict()?;
        let index = match self.chosen {
            Some(index) => index,
            None => self.settle()?,
        };
        let mut frames = take(&mut self.streams[index].frames);
        self.streams.iter_mut().for_each(|other| other.frames.clear());
        if let Some(grid) = &mut self.grid {
            grid.place(&mut frames, self.held_back);
        }
        let count = frames.len() - hold_back;
        self.streams[index].frames = frames.split_off(count);
        self.held_back = hold_back;

        let trace = &mut self.trace;
        let events = trace.events.partition_point(|(at, _)| *at < count);
        let replies = split_front(&mut self.replies, count);
        let phases = split_front(&mut self.phases, count);
        let mut piece = Trace {
            frames: tabulate(trace, &frames, &replies, &phases),
            events: split_front(&mut trace.events, events),
            notices: take(&mut trace.notices),
            ..trace.clone()
        };
        trace.events.iter_mut().for_each(|(at, _)| *at -= count);
        let cells = self.cells.partition_point(|cell| cell.0 < count);
        for (at, column, value) in split_front(&mut self.cells, cells) {
            match value {
                Ok(number) => piece.frames.set(column, at, number),
                Err(text) => piece.frames.set_label(column, at, &text),
            }
        }
        self.cells.iter_mut().for_each(|cell| cell.0 -= count);
        Ok(piece)
    }

    /// Chooses the stream and the basis from the frames so far.
    fn settle(&mut self) -> Result<usize, Error> {
        let index = self.choose()?;
        let (trace, stream) = (&mut self.trace, &self.streams[index]);
        let name = |stream| name_among(stream, &self.streams);
        trace.source.stream = Some(name(stream)).filter(|name| !name.is_empty());
        let others = self.streams.iter().enumerate().filter(|&(other, _)| other != index);
        trace.source.other_streams = others.map(|(_, other)| name(other)).collect();

        if self.replies.iter().any(|reply| reply.ack().is_some()) {
            trace.basis.output = OutputBasis::Acknowledgement;
        } else if !self.replies.is_empty() {
            trace.basis.output = OutputBasis::WriteTime;
        }
        if trace.basis.display == DisplayBasis::Capture {
            if stream.frames.iter().any(|frame| frame.output.get().is_some()) {
                (trace.basis.output, trace.lead_in) = (OutputBasis::Display, stream.lead_in);
            } else {
                trace.basis.display = DisplayBasis::FrameStart;
            }
        }
        trace.basis.display = match (trace.basis.display, self.options.display_hz) {
            (DisplayBasis::Capture, _) => DisplayBasis::Capture,
            (_, Some(refresh)) => DisplayBasis::FittedGrid(refresh),
            (DisplayBasis::FittedGrid(refresh), None) if outruns(&stream.frames, refresh) => {
                trace.notices.push(format!("the header claims vsync at {refresh} Hz, but frames come faster; ignored"));
                DisplayBasis::FrameStart
            }
            (basis, None) => basis,
        };
        self.grid = trace.basis.display.refresh().map(|refresh| Grid::fit(refresh, &stream.frames));
        self.chosen = Some(index);
        Ok(index)
    }

    /// The longest stream that matches `--stream`, or that is not the compositor; the first of equals.
    fn choose(&self) -> Result<usize, Error> {
        let streams = || self.streams.iter().enumerate().filter(|(_, stream)| !stream.frames.is_empty());
        let wanted = self.options.stream.as_deref().unwrap_or("").to_lowercase();
        let fit = |stream: &Stream| {
            let whole = stream.key.join(" ").to_lowercase();
            let exact = format!(" {whole} ").contains(&format!(" {wanted} "));
            whole
                .contains(&wanted)
                .then_some((exact && !wanted.is_empty(), !stream.key[0].eq_ignore_ascii_case(COMPOSITOR)))
        };
        let ranked = streams().filter_map(|(index, stream)| Some((fit(stream)?, stream.frames.len(), Reverse(index))));
        ranked.max().map(|(_, _, Reverse(index))| index).ok_or_else(|| {
            let names: Vec<String> = streams().map(|(_, stream)| name_among(stream, &self.streams)).take(30).collect();
            Error::new(match names.as_slice() {
                [] => "it holds no frames; expected a row for each frame".to_owned(),
                [only] if only.is_empty() => "it has no streams to choose from; leave out --stream".to_owned(),
                _ => format!("no stream matches {wanted:?}; the streams are {names:?}"),
            })
        })
    }
}

/// The process and its id, with the swap chain too unless it is the process's longest.
fn name_among(stream: &Stream, all: &[Stream]) -> String {
    let longest =
        all.iter().rev().filter(|other| other.key[..2] == stream.key[..2]).max_by_key(|other| other.frames.len());
    stream.key[..if longest.is_some_and(|longest| longest.key == stream.key) { 2 } else { 3 }]
        .join(" ")
        .trim()
        .to_owned()
}

/// Whether most frames are too short to have waited for this refresh.
fn outruns(frames: &[Frame], refresh: Rate) -> bool {
    let shortest = refresh.period() * 9 / 10;
    2 * frames.iter().filter(|frame| frame.dt < shortest).count() > frames.len()
}

fn tabulate(trace: &Trace, frames: &[Frame], replies: &[Reply], phases: &[Phases]) -> Table {
    let mut table: Table = frames.iter().map(|frame| frame.dt).collect();
    for (index, frame) in frames.iter().enumerate() {
        let (reply, phase) = (replies.get(index), phases.get(index));
        let has_output = match trace.basis.output {
            OutputBasis::Unmeasured => false,
            OutputBasis::Acknowledgement => reply.is_some_and(|reply| reply.ack().is_some()),
            OutputBasis::Display | OutputBasis::WriteTime => true,
        };
        let cells = [
            (Column::Output, frame.output.get().filter(|_| has_output)),
            (Column::Refresh, trace.basis.display.refresh().and(frame.display.get())),
            (Column::Ack, reply.and_then(|reply| reply.ack())),
            (Column::Bytes, reply.map(|reply| reply.bytes.into())),
            (Column::Update, phase.map(|phase| phase.update_ns as Nanos)),
            (Column::Draw, phase.map(|phase| phase.draw_ns as Nanos)),
        ];
        for (column, value) in cells {
            if let Some(value) = value {
                table.set(column, index, value as f64);
            }
        }
    }
    table
}

fn split_front<T>(items: &mut Vec<T>, count: usize) -> Vec<T> {
    let rest = items.split_off(count.min(items.len()));
    std::mem::replace(items, rest)
}
