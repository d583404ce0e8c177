//! Gathers the frames that a format reads, picks a stream, checks it, and settles what its display times are.

mod clock;
mod doubts;
mod skipped;
mod stream;

pub use clock::{ClockCheck, Disagreement};
pub use skipped::Skipped;
pub use stream::Stream;

use self::{doubts::Doubts, skipped::SkipLog};
use super::{options::Options, table::cell};
use crate::{
    timestep::{Nanos, Rate, SECOND},
    trace::{Column, DisplayBasis, Error, Event, MAX_FRAMES, OutputBasis, Table, Trace, Vsync, grid::Grid},
};

const MAX_STREAMS: usize = 1000;
const MAX_TOTAL_TIME: Nanos = 3650 * 24 * 3600 * SECOND;
/// How much of a growing capture to see before choosing its stream and believing its display times.
const FRAMES_TO_SETTLE: usize = 30;
/// The compositor presents before the game does. It is followed only if nothing else appears for this long.
const FRAMES_TO_AWAIT_A_GAME: usize = 600;
/// A later frame can show that a display time was wrong. No swap chain queues more frames than this.
const DISPLAY_LOOKAHEAD: usize = 8;

pub struct Capture {
    /// Everything but the frames.
    pub trace: Trace,
    /// The number of the line being read.
    pub line: usize,
    options: Options,
    streams: Vec<Stream>,
    /// The index of the stream that frames go to.
    current: usize,
    frame_count: usize,
    total_time: Nanos,
    /// The settings of a run that has had its header but no frame yet.
    next_run: Option<Vec<Event>>,
    skipped: SkipLog,
    doubts: Doubts,
    /// Fixed by the first piece, so that a followed file does not change its mind.
    chosen: Option<usize>,
    grid: Option<Grid>,
    /// Frames that the last piece left behind, which the grid has already placed.
    held_back: usize,
}

impl Capture {
    pub fn new(mut trace: Trace, options: &Options) -> Self {
        let mut stream = Stream::default();
        stream.events.append(&mut trace.events);
        Self {
            trace,
            line: 0,
            options: options.clone(),
            streams: vec![stream],
            current: 0,
            frame_count: 0,
            total_time: 0,
            next_run: None,
            skipped: SkipLog::default(),
            doubts: Doubts::default(),
            chosen: None,
            grid: None,
            held_back: 0,
        }
    }

    pub fn no_frames() -> Error {
        Error::new("it holds no frames; expected a row for each frame")
    }

    /// Sends the coming frames to the stream with this key, and returns its index.
    pub fn select(&mut self, key: [&[u8]; 3]) -> Result<usize, String> {
        let key = key.map(cell::text);
        self.current = match self.streams.iter().position(|stream| stream.key == key) {
            Some(index) => index,
            // The first stream is for formats that have no keys.
            None if self.streams.len() > MAX_STREAMS => {
                return Err(format!("there are over {MAX_STREAMS} streams, the limit; capture one process"));
            }
            None => {
                self.streams.push(Stream::new(key.map(String::from)));
                self.streams.len() - 1
            }
        };
        Ok(self.current)
    }

    #[inline]
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.streams[self.current]
    }

    /// Adds a frame to the current stream, and returns its index there.
    #[inline]
    pub fn push(&mut self, dt: Nanos) -> Result<usize, String> {
        self.frame_count += 1;
        self.total_time += dt;
        if self.frame_count > MAX_FRAMES || self.total_time > MAX_TOTAL_TIME || self.next_run.is_some() {
            self.before_unusual_frame()?;
        }
        let frames = &mut self.stream().frames;
        frames.push(dt);
        Ok(frames.len() - 1)
    }

    #[cold]
    fn before_unusual_frame(&mut self) -> Result<(), String> {
        if self.frame_count > MAX_FRAMES {
            return Err(format!("there are over {MAX_FRAMES} frames, the limit; split the file"));
        }
        if self.total_time > MAX_TOTAL_TIME {
            return Err("the frames add up to over ten years, the limit; check --unit and --column".into());
        }
        self.begin_run();
        Ok(())
    }

    /// Starts the run that a header has announced, if any.
    pub fn begin_run(&mut self) {
        if let Some(settings) = self.next_run.take() {
            self.stream().begin_run(settings);
        }
    }

    /// Notes that another run begins with the next frame, under these settings.
    pub fn restart(&mut self, settings: Vec<Event>) {
        self.next_run = Some(settings);
        for stream in &mut self.streams {
            stream.clock.restart();
        }
    }

    /// Whether a header has come since the last frame.
    #[inline]
    pub fn is_restarting(&self) -> bool {
        self.next_run.is_some()
    }

    /// Counts something that was left out, with its text as an example.
    pub fn skip(&mut self, what: Skipped, text: &[u8]) {
        self.skipped.add(what, self.line, text);
    }

    /// Adds a notice, once.
    pub fn notice(&mut self, notice: String) {
        /// A game that keeps restarting could otherwise add them without end.
        const MOST: usize = 20;
        if self.trace.notices.len() < MOST && !self.trace.notices.contains(&notice) {
            self.trace.notices.push(notice);
        }
    }

    /// The frames read since the last piece, if there are any.
    pub fn piece(&mut self) -> Result<Option<Trace>, Error> {
        let Some(index) = self.chosen.or_else(|| self.choose().ok()) else { return Ok(None) };
        let stream = &self.streams[index];
        let unsure = match (self.trace.basis.display, self.options.display_hz) {
            (DisplayBasis::Capture, _) => DISPLAY_LOOKAHEAD,
            (DisplayBasis::FrameStart, None) => usize::from(stream.is_amended),
            // The next frame may fall on the same refresh, and hide the latest.
            _ => 1,
        };
        let hold_back = unsure.max(stream.count_trailing_totals());
        let needed = match self.chosen {
            None if stream.is_compositor() && self.options.stream.is_none() => FRAMES_TO_AWAIT_A_GAME,
            None if unsure > 0 => FRAMES_TO_SETTLE,
            _ => hold_back + 1,
        };
        (stream.frames.len() >= needed).then(|| self.drain(hold_back)).transpose()
    }

    pub fn finish(mut self) -> Result<Trace, Error> {
        for index in 0..self.streams.len() {
            let stream = &mut self.streams[index];
            let totals = stream.count_trailing_totals();
            if totals > 0 {
                stream.frames.keep(0..stream.frames.len() - totals);
                let rows = if totals == 1 { "row, which is".into() } else { format!("{totals} rows, which hold") };
                self.notice(format!("skipped the last {rows} a summary of the frames above"));
            }
        }
        self.drain(0)
    }

    fn drain(&mut self, hold_back: usize) -> Result<Trace, Error> {
        let index = self.chosen.map_or_else(|| self.choose(), Ok)?;
        let stream = &mut self.streams[index];
        let gaps = stream.clock.verdict().map_err(Error::new)?;
        if self.trace.basis.display == DisplayBasis::Capture {
            self.doubts.weed_display_times(&mut stream.frames, self.held_back);
        }
        if self.chosen.is_none() {
            self.settle(index);
        }

        let stream = &mut self.streams[index];
        if let Some(grid) = &mut self.grid {
            grid.place(&mut stream.frames, self.held_back);
        }
        self.held_back = hold_back;
        let (mut frames, events) = stream.take_all_but(hold_back);
        self.doubts.look_for_a_clamp(&frames);
        settle_output(&mut self.trace.basis.output, &mut frames);

        let mut piece = Trace { frames, events, ..self.trace.clone() };
        piece.notices.extend(self.skipped.notices());
        piece.notices.extend(stream.notice_of_runs().into_iter().chain(gaps));
        piece.notices.extend(self.doubts.notices());
        for (_, other) in self.streams.iter_mut().enumerate().filter(|&(other, _)| other != index) {
            other.take_all_but(0);
        }
        Ok(piece)
    }

    fn choose(&self) -> Result<usize, Error> {
        stream::choose(&self.streams, self.options.stream.as_deref())?.ok_or_else(Self::no_frames)
    }

    /// Describes the chosen stream, and settles its basis from the frames so far.
    fn settle(&mut self, index: usize) {
        let (trace, stream) = (&mut self.trace, &mut self.streams[index]);
        if trace.basis.display == DisplayBasis::Capture {
            if stream.frames.values(Column::Output).next().is_some() && !self.doubts.condemn_display_times() {
                trace.basis.output = OutputBasis::Display;
                trace.lead_in = stream.lead_in.filter(|&delay| delay < doubts::LONGEST_DELAY);
                trace.has_generated_frames = self.doubts.look_for_generated_frames(&stream.frames);
            } else {
                trace.basis.display = DisplayBasis::FrameStart;
                stream.frames.remove(Column::Output);
                stream.frames.remove(Column::Refresh);
            }
        }
        trace.basis.display = match (trace.basis.display, self.options.display_hz) {
            (DisplayBasis::Capture, _) => DisplayBasis::Capture,
            (_, Some(refresh)) => DisplayBasis::FittedGrid(refresh),
            (DisplayBasis::FittedGrid(refresh), None) if outruns(&stream.frames, refresh) => {
                trace.notices.push(format!("the header claims vsync at {refresh} Hz, but frames come faster; ignored"));
                trace.vsync = Vsync::Unknown;
                DisplayBasis::FrameStart
            }
            (basis, None) => basis,
        };
        trace.vsync = stream.vsync().unwrap_or(trace.vsync);
        self.grid = trace.basis.display.refresh().map(|refresh| Grid::fit(refresh, &stream.frames));

        let stream = &self.streams[index];
        trace.source.stream = Some(stream.name_among(&self.streams)).filter(|name| !name.is_empty());
        trace.source.column = stream.column.clone().or(trace.source.column.take());
        let others = self.streams.iter().filter(|other| other.key != stream.key && !other.frames.is_empty());
        trace.source.other_streams = others.map(|other| other.name_among(&self.streams)).collect();
        self.chosen = Some(index);
    }
}

/// Whether most frames are too short to have waited for this refresh.
fn outruns(frames: &Table, refresh: Rate) -> bool {
    let shortest = refresh.period() * 9 / 10;
    2 * frames.dts(0..frames.len()).filter(|&dt| dt < shortest).count() > frames.len()
}

/// A frame that went to a terminal has the delay until its reply, or until its write if no reply ever came.
fn settle_output(basis: &mut OutputBasis, frames: &mut Table) {
    if frames.has(Column::Ack) {
        *basis = OutputBasis::Acknowledgement;
    } else if frames.has(Column::Bytes) && *basis == OutputBasis::Unmeasured {
        *basis = OutputBasis::WriteTime;
    }
    let wait = |frames: &Table, index| match basis {
        OutputBasis::WriteTime => Some(0.0),
        _ => frames.get(Column::Ack, index),
    };
    if matches!(basis, OutputBasis::Acknowledgement | OutputBasis::WriteTime) {
        for index in 0..frames.len() {
            if let Some(wait) = wait(frames, index) {
                frames.set(Column::Output, index, frames.get(Column::Draw, index).unwrap_or(0.0) + wait);
            }
        }
    }
}
