//! Frames that wait for their reply. Once it comes, or clearly will not, they go to the statistics and the trace.

use std::{collections::VecDeque, rc::Rc};

use super::recorder::Recorder;
use crate::{
    dashboard::Dashboard,
    timestep::{Nanos, SECOND},
    trace::format::Row,
};

const PATIENCE: Nanos = 2 * SECOND;

/// A frame of the simulation that is not settled yet.
pub struct Entry {
    pub frame: u64,
    pub row: Row,
    /// A recording that has been stopped stays open until its last row has settled.
    pub recorder: Option<Rc<Recorder>>,
}

struct Waiting {
    serial: u64,
    written: Nanos,
    /// None for a redraw that ran no frame, as when paused.
    entry: Option<Entry>,
}

#[derive(Default)]
pub struct Ledger {
    waiting: VecDeque<Waiting>,
}

impl Ledger {
    pub fn push(&mut self, serial: u64, written: Nanos, entry: Option<Entry>) {
        self.waiting.push_back(Waiting { serial, written, entry });
    }

    /// Settles the frame that a reply is for, and any before it as lost. Returns its round trip.
    pub fn reply(&mut self, serial: u64, now: Nanos, dashboard: &mut Dashboard) -> Option<Nanos> {
        let mut round_trip = None;
        while let Some(waiting) = self.pop_if(|waiting| waiting.serial <= serial) {
            round_trip = (waiting.serial == serial).then_some(now - waiting.written).filter(|&wait| wait <= PATIENCE);
            settle(waiting, round_trip, true, dashboard);
        }
        round_trip
    }

    /// Settles the frames that have waited too long, which is all of them on a terminal that never answers.
    pub fn expire(&mut self, now: Nanos, answers: bool, dashboard: &mut Dashboard) {
        while let Some(waiting) = self.pop_if(|waiting| !answers || now - waiting.written >= PATIENCE) {
            settle(waiting, None, answers, dashboard);
        }
    }

    fn pop_if(&mut self, is_due: impl Fn(&Waiting) -> bool) -> Option<Waiting> {
        self.waiting.front().is_some_and(is_due).then(|| self.waiting.pop_front())?
    }
}

fn settle(waiting: Waiting, ack: Option<Nanos>, answers: bool, dashboard: &mut Dashboard) {
    let Some(Entry { frame, row, recorder }) = waiting.entry else { return };
    let output = if answers { ack.map(|ack| row.draw + ack) } else { Some(row.draw) };
    dashboard.settle(frame, output);
    if let Some(recorder) = recorder {
        recorder.write(Row { ack, ..row });
    }
}
