//! Frames and where they come from: the trace format, other tools' captures, and generators.

pub mod bundled;
mod cells;
mod error;
mod event;
pub mod format;
mod grid;
pub mod import;
mod reply_pattern;
mod source;
pub mod synth;
mod table;

pub use error::Error;
pub use event::{Event, Input, SceneKind, Setup};
pub use reply_pattern::{ReplyPattern, Route};
pub use source::{Source, Unit, UnitFrom};
pub use table::{Column, Kind, Table};

use crate::timestep::{Nanos, Rate, SECOND};

/// The most frames in a trace: four days at 144 fps.
pub const MAX_FRAMES: usize = 50_000_000;
/// The longest frame. A night at a breakpoint fits.
pub const MAX_FRAME_TIME: Nanos = 24 * 3600 * SECOND;
/// The most policies that run side by side in the dashboard.
pub const MAX_LANES: usize = 8;

/// A run of frames, with all that is known about them.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub source: Source,
    pub frames: Table,
    /// The number, in the file, of the first frame.
    pub first_frame: usize,
    /// The time, in the file, that the frames before the first took.
    pub first_time: Nanos,
    /// The display time of the frame before the first, where a capture has it.
    pub lead_in: Option<Nanos>,
    /// Recorded inputs and settings, each with the index of the frame that it precedes.
    pub events: Vec<(usize, Event)>,
    pub basis: Basis,
    pub route: Route,
    pub vsync: Vsync,
    /// The text after `# source:`, such as `love 11.4`.
    pub recorded_by: Option<String>,
    /// Whether presents come in bursts and are shown evenly, as under frame generation that a capture does not mark.
    pub has_generated_frames: bool,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
    /// Whether it is a later piece of a trace that is still being written, to be [appended](Self::append).
    pub is_continuation: bool,
}

/// Whether the game waited for the display's refresh.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Vsync {
    #[default]
    Unknown,
    On,
    Off,
}

/// What a trace's display times and output delays mean.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Basis {
    pub display: DisplayBasis,
    pub output: OutputBasis,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum DisplayBasis {
    #[default]
    FrameStart,
    Capture,
    FittedGrid(Rate),
    Generator(Rate),
}

impl DisplayBasis {
    pub fn refresh(self) -> Option<Rate> {
        match self {
            Self::FittedGrid(rate) | Self::Generator(rate) => Some(rate),
            Self::FrameStart | Self::Capture => None,
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::FrameStart => "frame start".into(),
            Self::Capture => "the capture".into(),
            Self::FittedGrid(rate) => format!("a {rate} Hz vsync grid fitted to the frames"),
            Self::Generator(rate) => format!("the generator's {rate} Hz grid"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputBasis {
    #[default]
    Unmeasured,
    Display,
    Acknowledgement,
    WriteTime,
}

impl OutputBasis {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unmeasured => "not measured",
            Self::Display => "until displayed",
            Self::Acknowledgement => "until the terminal's acknowledgement",
            Self::WriteTime => "write time (the terminal never answered)",
        }
    }
}

impl Trace {
    /// When a frame was on the display, from its start. None if it never was.
    #[inline(always)]
    pub fn display(&self, index: usize) -> Option<Nanos> {
        match self.basis.display {
            DisplayBasis::FrameStart => Some(0),
            DisplayBasis::Capture => self.frames.whole(self.frames.display_column(), index),
            DisplayBasis::FittedGrid(_) | DisplayBasis::Generator(_) => self.frames.whole(Column::Refresh, index),
        }
    }

    /// The same on the trace's clock.
    #[inline(always)]
    pub fn shown_at(&self, index: usize) -> Option<Nanos> {
        Some(self.frames.time(index) + self.display(index)?)
    }

    /// A frame's output delay. Zero throughout a source that measures none; none where one that does lacks it.
    #[inline(always)]
    pub fn output(&self, index: usize) -> Option<Nanos> {
        match self.basis.output {
            OutputBasis::Unmeasured => Some(0),
            _ => self.frames.whole(Column::Output, index),
        }
    }

    /// The engine that recorded it, such as `love`.
    pub fn engine(&self) -> Option<&str> {
        self.recorded_by.as_deref()?.split_whitespace().next()
    }

    /// Whether it holds a game's own ticks. The dashboard's recordings have ticks too, but they are a policy's.
    pub fn is_observed(&self) -> bool {
        self.frames.has(Column::Ticks) && !self.frames.has(Column::Bytes)
    }

    /// Keeps the frames that lie wholly between two times, under the settings in force by then.
    pub fn cut(&mut self, from: Nanos, until: Nanos) -> Result<(), Error> {
        let start = if from > 0 { self.frames.started_by(from - 1) + 1 } else { 0 };
        let end = self.frames.started_by(until);
        if start >= end {
            let length = self.frames.duration() as f64 / 1e9;
            return Err(Error::new(format!("no frame lies between --from and --until; it lasts {length:.3} s")));
        }
        self.first_time += self.frames.time_of_first(start);
        self.frames.keep(start..end);
        self.events.retain(|(at, event)| *at < end && (*at >= start || !matches!(event, Event::Input(_))));
        for (at, _) in &mut self.events {
            *at = at.saturating_sub(start);
        }
        self.first_frame += start;
        self.lead_in = self.lead_in.filter(|_| start == 0);
        Ok(())
    }

    /// Adds the next piece of a trace that is still being written. What a piece says of the whole is the latest word.
    pub fn append(&mut self, piece: Self) {
        let offset = self.frames.len();
        self.events.extend(piece.events.into_iter().map(|(at, event)| (at + offset, event)));
        self.frames.append(&piece.frames);
        self.source = piece.source;
        self.basis = piece.basis;
        self.vsync = piece.vsync;
        self.has_generated_frames = piece.has_generated_frames;
        self.notices = piece.notices;
    }
}
