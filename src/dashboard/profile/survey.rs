//! The figures and the stutters of a whole trace, which no policy changes.

use std::{ops::Range, sync::Arc};

use super::job::{Job, is_due_again, take_result};
use crate::{
    analysis::{FrameStats, findings::slow_frames},
    trace::Trace,
};

/// Between surveys of a growing trace, new frames are judged among this many before them.
const CONTEXT: usize = 512;
/// The newest frames are judged again, since a frame is slow or not by those on both sides of it.
const REJUDGED: usize = 64;

#[derive(Default)]
pub struct Survey {
    pub stats: Option<FrameStats>,
    /// Indices, in order.
    pub stutters: Vec<usize>,
    /// The frames that the latest survey covers, and those that have been judged since.
    surveyed: usize,
    judged: usize,
    job: Option<Job<(FrameStats, Vec<usize>)>>,
}

impl Survey {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// Returns whether anything changed.
    pub fn advance(&mut self, trace: &Arc<Trace>, is_growing: bool) -> bool {
        let frames = trace.frames.len();
        if self.job.is_none() && is_due_again(self.surveyed, frames, is_growing) {
            let trace = Arc::clone(trace);
            self.surveyed = frames;
            self.job = Some(Job::start(frames, move |reporter| {
                reporter.send((FrameStats::of(&trace), slow_frames(&trace)));
            }));
        }
        let mut has_changed = false;
        while let Some((stats, stutters)) = take_result(&mut self.job) {
            self.stats = Some(stats);
            self.stutters = stutters;
            self.judged = self.surveyed;
            has_changed = true;
        }
        if self.job.is_none() && self.judged < frames {
            self.judge(trace, self.judged.saturating_sub(REJUDGED)..frames);
            has_changed = true;
        }
        has_changed
    }

    fn judge(&mut self, trace: &Trace, new: Range<usize>) {
        let start = new.start.saturating_sub(CONTEXT);
        let recent_events = &trace.events[trace.events.partition_point(|(at, _)| *at <= start)..];
        let events = recent_events.iter().map(|(at, event)| (at - start, event.clone())).collect();
        let tail = Trace { frames: trace.frames.dts(start..new.end).collect(), events, ..Trace::default() };
        // Bursts of generated frames can be told from stutters only by their display times.
        if !trace.has_generated_frames {
            self.stutters.truncate(self.stutters.partition_point(|&index| index < new.start));
            let found = slow_frames(&tail).into_iter().map(|index| start + index);
            self.stutters.extend(found.filter(|index| new.contains(index)));
        }
        self.judged = new.end;
    }
}
