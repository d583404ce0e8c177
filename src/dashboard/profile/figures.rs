//! Each lane's distributions over a range of frames.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{
    job::{Job, QUICK, take_result},
    lanes::Lanes,
};
use crate::{
    analysis::Tally,
    lanes::{Checkpoints, Cursor, Segment, Totals, frames_before},
    trace::Trace,
};

#[derive(Debug, Clone)]
pub struct LaneFigures {
    pub tally: Tally,
    pub totals: Totals,
    /// At the end of the range, to go on from if that grows.
    cursor: Cursor,
}

#[derive(Default)]
pub struct Figures {
    /// What `lanes` cover, or will once the job is done. It lies within one segment.
    range: Range<usize>,
    segment: usize,
    lanes: Option<Vec<LaneFigures>>,
    job: Option<Job<Vec<LaneFigures>>>,
}

impl Figures {
    pub fn lanes(&self) -> Option<&[LaneFigures]> {
        self.lanes.as_deref()
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// Works toward the figures of a range. Returns whether they changed.
    pub fn cover(&mut self, trace: &Arc<Trace>, lanes: &Lanes, segment: &Segment, range: Range<usize>) -> bool {
        let has_only_grown = (segment.number, range.start) == (self.segment, self.range.start)
            && (self.range.end..self.range.end + QUICK).contains(&range.end);
        let mut has_changed = false;
        if !has_only_grown {
            has_changed = std::mem::take(self).lanes.is_some();
        }
        if self.lanes.is_none() && self.job.is_none() && !lanes.is_walking() {
            self.segment = segment.number;
            self.start(trace, lanes.at(segment.frames.start), range.clone());
        }
        while let Some(figures) = take_result(&mut self.job) {
            self.lanes = Some(figures);
            has_changed = true;
        }
        if let Some(figures) = self.lanes.as_mut().filter(|_| range.end > self.range.end) {
            for lane in figures {
                lane.extend(trace, range.end, segment.frames.end);
            }
            self.range = range;
            has_changed = true;
        }
        has_changed
    }

    fn start<'a>(&mut self, trace: &Arc<Trace>, lanes: impl Iterator<Item = &'a Checkpoints>, range: Range<usize>) {
        let cursors: Vec<Cursor> = lanes.map(|lane| lane.seek(trace, range.start).0).collect();
        let (trace, end, frames) = (Arc::clone(trace), range.end, range.len());
        self.job = Some(Job::start(frames, move |reporter| {
            let count = |mut cursor: Cursor| {
                let before = cursor.totals();
                let wanted = frames_before(&mut cursor, &trace, end).take_while(|_| reporter.is_wanted());
                let tally = Tally::of_frames(wanted);
                LaneFigures { tally, totals: cursor.totals().since(before), cursor }
            };
            // A quick job must not queue behind an analysis that has the pool.
            reporter.send(if frames <= QUICK {
                cursors.into_iter().map(count).collect()
            } else {
                cursors.into_par_iter().map(count).collect()
            });
        }));
        self.range = range;
    }
}

impl LaneFigures {
    fn extend(&mut self, trace: &Trace, end: usize, segment_end: usize) {
        let start = self.cursor.totals().since(self.totals);
        self.cursor.extend_to(segment_end);
        for frame in frames_before(&mut self.cursor, trace, end) {
            self.tally.record(&frame);
            self.tally.record_delay(&frame);
        }
        self.totals = self.cursor.totals().since(start);
    }
}
