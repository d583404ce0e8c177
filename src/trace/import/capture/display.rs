//! Settles what a stream's display times are: the capture's own, a vsync grid, or none.
//!
//! Each judgement rests on counts over all the frames so far, so a growing file ends up as the whole file would.

use super::{
    bursts::{self, Bursts},
    doubts::{Doubts, LONGEST_DELAY},
    stream::Stream,
};
use crate::{
    timestep::Rate,
    trace::{Column, DisplayBasis, OutputBasis, Table, Trace, Vsync, grid::Grid},
};

/// A later frame can show that a display time was wrong. No swap chain queues more frames than this.
const LOOKAHEAD: usize = 8;

/// Where the display times are to come from, if they hold up.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Claim {
    Nothing,
    Capture,
    /// The file's header says that the game ran under vsync at this rate.
    Header(Rate),
    /// The user says so.
    Flag(Rate),
}

#[derive(Debug)]
pub struct Display {
    claim: Claim,
    given_refresh: Option<Rate>,
    grid: Option<Grid>,
    bursts: Bursts,
    has_shown_frames: bool,
    /// Frames that were too short to have waited for the header's refresh.
    outrunning: usize,
    /// How many of the frames that the stream still holds were there last time, and how many had their display time.
    seen: usize,
    seen_shown: usize,
}

impl Display {
    pub fn new(basis: DisplayBasis, given_refresh: Option<Rate>) -> Self {
        let claim = match (basis, given_refresh) {
            (DisplayBasis::Capture, _) => Claim::Capture,
            (_, Some(refresh)) => Claim::Flag(refresh),
            (basis, None) => basis.refresh().map_or(Claim::Nothing, Claim::Header),
        };
        Self {
            claim,
            given_refresh,
            grid: None,
            bursts: Bursts::default(),
            has_shown_frames: false,
            outrunning: 0,
            seen: 0,
            seen_shown: 0,
        }
    }

    /// How many of a stream's latest frames the coming rows may yet change.
    pub fn unsettled_frames(&self, stream: &Stream) -> usize {
        match self.claim {
            Claim::Capture => LOOKAHEAD,
            // The next frame may fall on the same refresh, and hide the latest.
            Claim::Header(_) | Claim::Flag(_) => 1,
            Claim::Nothing => usize::from(stream.is_amended),
        }
    }

    /// Takes in the stream's new frames, and says in `piece` what all its frames show.
    pub fn judge(&mut self, stream: &mut Stream, doubts: &mut Doubts, piece: &mut Trace) {
        // Rows that were held back may have turned out to be a footer.
        self.seen = self.seen.min(stream.frames.len());
        piece.basis.display = DisplayBasis::FrameStart;
        if self.claim == Claim::Capture {
            self.judge_capture(stream, doubts, piece);
        }
        if let Claim::Header(refresh) | Claim::Flag(refresh) = self.claim {
            self.grid.get_or_insert_with(|| Grid::fit(refresh, &stream.frames)).place(&mut stream.frames, self.seen);
            if self.claim == Claim::Header(refresh) && self.is_outrun(stream, refresh) {
                piece.notices.push(format!("the header claims vsync at {refresh} Hz, but frames come faster; ignored"));
                piece.vsync = Vsync::Unknown;
            } else {
                piece.basis.display = DisplayBasis::FittedGrid(refresh);
            }
        }
        piece.vsync = stream.vsync().unwrap_or(piece.vsync);
    }

    /// Notes the frames that the stream keeps until next time.
    pub fn hold(&mut self, frames: &Table) {
        self.seen = frames.len();
        let last_shown = (0..frames.len()).rfind(|&index| frames.get(Column::Output, index).is_some());
        self.seen_shown = last_shown.map_or(0, |index| index + 1);
    }

    fn judge_capture(&mut self, stream: &mut Stream, doubts: &mut Doubts, piece: &mut Trace) {
        let frames = &mut stream.frames;
        doubts.weed_display_times(frames, self.seen_shown);
        self.has_shown_frames |= frames.values(Column::Output).next().is_some();
        // The latest frame's display time may be in the next row.
        self.bursts.count(frames, self.seen.saturating_sub(1)..frames.len().saturating_sub(1));
        if self.has_shown_frames && !doubts.condemn_display_times() {
            piece.basis.display = DisplayBasis::Capture;
            piece.basis.output = OutputBasis::Display;
            piece.lead_in = stream.lead_in.filter(|&delay| delay < LONGEST_DELAY);
            piece.has_generated_frames = self.bursts.are_generated_frames();
            piece.notices.extend(piece.has_generated_frames.then(|| bursts::NOTICE.into()));
        } else if let Some(refresh) = self.given_refresh.filter(|_| !piece.is_continuation) {
            // The grid takes the column of the display times, so there is no way back from this.
            self.claim = Claim::Flag(refresh);
        }
    }

    /// Whether most frames are too short to have waited for this refresh.
    fn is_outrun(&mut self, stream: &Stream, refresh: Rate) -> bool {
        let shortest = refresh.period() * 9 / 10;
        self.outrunning += stream.frames.dts(self.seen..stream.frames.len()).filter(|&dt| dt < shortest).count();
        2 * self.outrunning > stream.length()
    }
}

/// Frees the display times that did not hold up, once no more frames can change that.
pub fn drop_unused(trace: &mut Trace) {
    if trace.basis.display == DisplayBasis::FrameStart {
        trace.frames.remove(Column::Refresh);
    }
    if trace.basis.output == OutputBasis::Unmeasured {
        trace.frames.remove(Column::Output);
    }
}

/// A frame that went to a terminal has the delay until its reply, or until its write if no reply ever came.
pub fn settle_output(basis: &mut OutputBasis, frames: &mut Table) {
    if frames.has(Column::Ack) {
        *basis = OutputBasis::Acknowledgement;
    } else if frames.has(Column::Bytes) && *basis == OutputBasis::Unmeasured {
        *basis = OutputBasis::WriteTime;
    }
    let wait = |frames: &Table, index| match basis {
        OutputBasis::WriteTime => Some(0),
        _ => frames.whole(Column::Ack, index),
    };
    if matches!(basis, OutputBasis::Acknowledgement | OutputBasis::WriteTime) {
        for index in 0..frames.len() {
            if let Some(wait) = wait(frames, index) {
                frames.set_whole(Column::Output, index, frames.whole(Column::Draw, index).unwrap_or(0) + wait);
            }
        }
    }
}
