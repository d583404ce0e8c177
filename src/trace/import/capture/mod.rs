//! Gathers the frames that a format reads, picks a stream, checks it, and settles what its display times are.

mod bursts;
mod choice;
mod clock;
mod display;
mod doubts;
mod skipped;
mod stream;

pub use clock::{ClockCheck, Disagreement};
pub use skipped::Skipped;
pub use stream::Stream;

use self::{display::Display, doubts::Doubts, skipped::SkipLog};
use super::{options::Options, table::cell};
use crate::{
    timestep::{Nanos, SECOND},
    trace::{Error, Event, MAX_FRAMES, OutputBasis, Source, Trace},
};

const MAX_STREAMS: usize = 1000;
const MAX_TOTAL_TIME: Nanos = 3650 * 24 * 3600 * SECOND;
/// The compositor presents before the game does. It is followed only if nothing else appears for this long.
const FRAMES_TO_AWAIT_A_GAME: usize = 600;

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
    /// None until the first piece of a growing capture.
    followed: Option<Followed>,
}

/// The stream whose frames are handed over, and what they have shown.
struct Followed {
    index: usize,
    display: Display,
    doubts: Doubts,
    has_begun: bool,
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
            followed: None,
        }
    }

    pub fn no_frames() -> Error {
        Error::new("it holds no frames; expected a row for each frame")
    }

    /// Sends the coming frames to the stream with this key, and returns its index.
    pub fn select(&mut self, key: [&[u8]; 3]) -> Result<usize, String> {
        let key = key.map(cell::text);
        let index = match self.streams.iter().position(|stream| stream.key == key) {
            Some(index) => index,
            // The first stream is for formats that have no keys.
            None if self.streams.len() > MAX_STREAMS => {
                return Err(format!("there are over {MAX_STREAMS} streams, the limit; capture one process"));
            }
            None => {
                self.streams.push(Stream::new(key.map(String::from), self.frame_count));
                self.streams.len() - 1
            }
        };
        self.return_to(index);
        Ok(index)
    }

    /// The same for a stream that was selected before.
    #[inline]
    pub fn return_to(&mut self, index: usize) {
        self.stream().latest_at = self.frame_count;
        self.current = index;
    }

    #[inline]
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.streams[self.current]
    }

    /// Adds a frame to the current stream, and returns that stream.
    #[inline]
    pub fn push(&mut self, dt: Nanos) -> Result<&mut Stream, String> {
        self.frame_count += 1;
        self.total_time += dt;
        if self.frame_count > MAX_FRAMES || self.total_time > MAX_TOTAL_TIME || self.next_run.is_some() {
            self.before_unusual_frame()?;
        }
        let stream = self.stream();
        stream.frames.push(dt);
        Ok(stream)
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

    /// Makes room for this many times the frames so far.
    pub fn expect_growth(&mut self, factor: f64) {
        let factor = factor.min(MAX_FRAMES as f64 / self.frame_count as f64);
        for stream in &mut self.streams {
            stream.frames.reserve((stream.frames.len() as f64 * factor) as usize);
        }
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
        self.stream().latest_at = self.frame_count;
        let wanted = self.options.stream.as_deref();
        let next = match &self.followed {
            None => self.choose().ok().filter(|&index| self.is_ready(index)),
            Some(followed) => choice::successor(&self.streams, followed.index, wanted)
                .or_else(|| choice::rival(&self.streams, followed.index, wanted)),
        };
        let Some(mut followed) = next.map(|index| self.follow(index)).or(self.followed.take()) else { return Ok(None) };
        let hold_back = self.count_unsettled(&followed);
        let has_frames = self.streams[followed.index].frames.len() > hold_back;
        let piece = has_frames.then(|| self.drain(&mut followed, hold_back));
        self.followed = Some(followed);
        piece.transpose()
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
        let mut followed = match self.followed.take() {
            Some(followed) => followed,
            None => self.follow(self.choose()?),
        };
        let mut trace = self.drain(&mut followed, 0)?;
        display::drop_unused(&mut trace);
        Ok(trace)
    }

    fn choose(&self) -> Result<usize, Error> {
        choice::longest(&self.streams, self.options.stream.as_deref())?.ok_or_else(Self::no_frames)
    }

    fn follow(&self, index: usize) -> Followed {
        let display = Display::new(self.trace.basis.display, self.options.display_hz);
        Followed { index, display, doubts: Doubts::default(), has_begun: false }
    }

    /// Whether a growing capture has shown enough of this stream to begin with it.
    fn is_ready(&self, index: usize) -> bool {
        let stream = &self.streams[index];
        if stream.is_compositor() && self.options.stream.is_none() {
            return stream.length() >= FRAMES_TO_AWAIT_A_GAME;
        }
        self.follow(index).display.unsettled_frames(stream) == 0 || stream.length() >= choice::FRAMES_TO_SETTLE
    }

    fn count_unsettled(&self, followed: &Followed) -> usize {
        let stream = &self.streams[followed.index];
        followed.display.unsettled_frames(stream).max(stream.count_trailing_totals())
    }

    /// Hands over the stream's frames but for the last few, with all that is known of it by now.
    fn drain(&mut self, followed: &mut Followed, hold_back: usize) -> Result<Trace, Error> {
        let Followed { index, display, doubts, has_begun } = followed;
        let mut piece = Trace { source: self.source_of(*index), is_continuation: *has_begun, ..self.trace.clone() };
        *has_begun = true;
        let stream = &mut self.streams[*index];
        let gaps = stream.clock.verdict().map_err(Error::new)?;
        display.judge(stream, doubts, &mut piece);

        piece.first_frame = stream.taken_frames;
        piece.first_time = stream.taken_time;
        (piece.frames, piece.events) = stream.take_all_but(hold_back);
        display.hold(&stream.frames);
        doubts.look_for_a_clamp(&piece.frames);
        if piece.basis.output != OutputBasis::Display {
            display::settle_output(&mut self.trace.basis.output, &mut piece.frames);
            piece.basis.output = self.trace.basis.output;
        }

        piece.notices.extend(self.skipped.notices());
        piece.notices.extend(stream.notice_of_runs().into_iter().chain(gaps));
        piece.notices.extend(doubts.notices());
        Ok(piece)
    }

    fn source_of(&self, index: usize) -> Source {
        let (stream, source) = (&self.streams[index], &self.trace.source);
        let others = self.streams.iter().filter(|other| other.key != stream.key && other.length() > 0);
        Source {
            stream: Some(stream.name_among(&self.streams)).filter(|name| !name.is_empty()),
            other_streams: others.map(|other| other.name_among(&self.streams)).collect(),
            column: stream.column.clone().or_else(|| source.column.clone()),
            ..source.clone()
        }
    }
}
