//! Frames that wait for their acknowledgement. Once it comes, or clearly will not, they go to the statistics and
//! the trace.

use std::{collections::VecDeque, rc::Rc};

use super::recorder::Recorder;
use crate::{
    timestep::{Nanos, SECOND},
    trace::format::Row,
};

/// A later reply counts as lost. This also bounds the rows that a kill can cost.
const ACK_TIMEOUT: Nanos = 2 * SECOND;

/// A frame of the simulation whose output delay is not known yet.
pub struct PendingFrame {
    pub index: u64,
    pub row: Row,
    /// A recording that has been stopped stays open until its last row has settled.
    pub recorder: Option<Rc<Recorder>>,
}

struct Write {
    serial: u64,
    at: Nanos,
    /// None for a redraw that ran no frame, as when paused.
    frame: Option<PendingFrame>,
}

#[derive(Clone, Copy)]
enum Ack {
    After(Nanos),
    Lost,
    /// The terminal never answers, so output delay ends at the write.
    Unsupported,
}

#[derive(Default)]
pub struct UnackedFrames {
    writes: VecDeque<Write>,
    /// The settled frames' numbers, each with its output delay unless the reply was lost.
    delays: Vec<(u64, Option<Nanos>)>,
}

impl UnackedFrames {
    pub fn push(&mut self, serial: u64, at: Nanos, frame: Option<PendingFrame>) {
        self.writes.push_back(Write { serial, at, frame });
    }

    /// Settles the frame that a reply is for, and any before it as lost. Returns its round trip.
    pub fn acknowledge(&mut self, serial: u64, now: Nanos) -> Option<Nanos> {
        while let Some(write) = self.pop_if(|write| write.serial < serial) {
            self.settle(write, Ack::Lost);
        }
        let write = self.pop_if(|write| write.serial == serial)?;
        let round_trip = Some(now - write.at).filter(|&wait| wait <= ACK_TIMEOUT);
        self.settle(write, round_trip.map_or(Ack::Lost, Ack::After));
        round_trip
    }

    /// Settles the frames that have waited too long, which is all of them on a terminal that never answers.
    pub fn expire(&mut self, now: Nanos, terminal_answers: bool) {
        let ack = if terminal_answers { Ack::Lost } else { Ack::Unsupported };
        while let Some(write) = self.pop_if(|write| !terminal_answers || now - write.at >= ACK_TIMEOUT) {
            self.settle(write, ack);
        }
    }

    pub fn take_delays(&mut self) -> impl Iterator<Item = (u64, Option<Nanos>)> {
        self.delays.drain(..)
    }

    fn pop_if(&mut self, is_due: impl Fn(&Write) -> bool) -> Option<Write> {
        if self.writes.front().is_some_and(is_due) { self.writes.pop_front() } else { None }
    }

    fn settle(&mut self, write: Write, ack: Ack) {
        let Some(PendingFrame { index, mut row, recorder }) = write.frame else { return };
        let output_delay = match ack {
            Ack::After(round_trip) => {
                row.ack = Some(round_trip);
                Some(row.draw + round_trip)
            }
            Ack::Lost => None,
            Ack::Unsupported => Some(row.draw),
        };
        self.delays.push((index, output_delay));
        if let Some(recorder) = recorder {
            recorder.write(row);
        }
    }
}
