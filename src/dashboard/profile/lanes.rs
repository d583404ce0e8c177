//! The checkpoints of every lane of every segment, kept up with the plan and the trace.

use std::sync::Arc;

use super::job::{Job, take_result};
use crate::{
    lanes::{Checkpoints, Cursor, Digest, LaneSpec, Outpost, REACH, Segment, Simulated, Stride},
    trace::{MAX_LANES, Trace},
};

struct Lane {
    checkpoints: Checkpoints,
    walk: Option<Job<Stride>>,
    scout: Option<Job<Outpost>>,
    has_scouted: bool,
}

impl Lane {
    /// Returns whether it got any further.
    fn collect(&mut self) -> bool {
        let before = self.checkpoints.walked();
        while let Some(stride) = take_result(&mut self.walk) {
            self.checkpoints.push(stride);
        }
        let mut has_advanced = self.checkpoints.walked() > before;
        while let Some(outpost) = take_result(&mut self.scout) {
            self.checkpoints.set_outpost(outpost);
            has_advanced = true;
        }
        has_advanced
    }

    /// Hurries a new lane to just before a frame that its walk would take long to reach.
    fn start_scout(&mut self, trace: &Arc<Trace>, frame: usize) {
        let is_far = self.checkpoints.spec().frames.contains(&frame) && frame > self.checkpoints.walked() + 4 * REACH;
        if !is_far || std::mem::replace(&mut self.has_scouted, true) {
            return;
        }
        // A little over half the reach leaves room for the view on both sides, and for the other screens' history.
        let (trace, goal, mut outpost) = (Arc::clone(trace), frame - REACH * 9 / 16, self.checkpoints.start_outpost());
        self.scout = Some(Job::start(goal, move |reporter| {
            while reporter.is_wanted() && outpost.approach(&trace, goal) {}
            reporter.send(outpost);
        }));
    }

    fn start_walk(&mut self, trace: &Arc<Trace>, end: usize) {
        let Some(mut walk) = self.checkpoints.walk_on(end) else { return };
        let trace = Arc::clone(trace);
        self.walk = Some(Job::start(walk.frames_left(), move |reporter| {
            while reporter.is_wanted()
                && let Some(stride) = walk.next_stride(&trace)
            {
                reporter.send(stride);
            }
        }));
    }
}

#[derive(Default)]
pub struct Lanes {
    segments: Vec<(Segment, Vec<Lane>)>,
}

impl Lanes {
    /// Keeps the checkpoints of the lanes that stay the same. The first segment's resume from `states`, if it has any.
    pub fn replan(&mut self, trace: &Trace, segments: Vec<Segment>, states: &[Simulated]) {
        let mut before = std::mem::take(&mut self.segments).into_iter();
        for segment in segments {
            let mut kept = before.next().map_or(Vec::new(), |(_, lanes)| lanes);
            let lane = |(row, spec): (usize, &LaneSpec)| {
                let is_same = |lane: &Lane| {
                    let old = lane.checkpoints.spec();
                    old.same_lane(spec) && old.frames.end <= spec.frames.end
                };
                if let Some(found) = kept.iter().position(is_same) {
                    let mut lane = kept.swap_remove(found);
                    lane.checkpoints.continue_as(spec.clone());
                    return lane;
                }
                let start = match states.get(row).filter(|_| segment.number == 0) {
                    Some(state) => Cursor::resuming(spec, state.clone()),
                    None => Cursor::new(trace, spec),
                };
                Lane { checkpoints: Checkpoints::new(spec.clone(), start), walk: None, scout: None, has_scouted: false }
            };
            let lanes = segment.lanes.iter().enumerate().map(lane).collect();
            self.segments.push((segment, lanes));
        }
    }

    /// Takes in what the walks have done, and starts those that are due, as far as `end`. The frames around `cursor`
    /// come first. Returns whether any lane got on.
    pub fn advance(&mut self, trace: &Arc<Trace>, cursor: usize, end: usize) -> bool {
        let (mut walks, mut scouts, mut has_advanced) = (0, 0, false);
        for lane in self.segments.iter_mut().flat_map(|(_, lanes)| lanes) {
            lane.start_scout(trace, cursor);
            has_advanced |= lane.collect();
            scouts += usize::from(lane.scout.is_some());
        }
        for lane in self.segments.iter_mut().flat_map(|(_, lanes)| lanes) {
            // Several scouts have use for all the processors.
            if lane.walk.is_none() && walks < MAX_LANES && scouts <= 1 {
                lane.start_walk(trace, end);
            }
            has_advanced |= lane.collect();
            walks += usize::from(lane.walk.is_some());
        }
        has_advanced
    }

    pub fn is_walking(&self) -> bool {
        self.segments.iter().flat_map(|(_, lanes)| lanes).any(|lane| lane.walk.is_some() || lane.scout.is_some())
    }

    fn position_of(&self, frame: usize) -> usize {
        self.segments.partition_point(|(segment, _)| segment.frames.start <= frame).saturating_sub(1)
    }

    pub fn segment_at(&self, frame: usize) -> &Segment {
        &self.segments[self.position_of(frame)].0
    }

    /// The lanes of the segment that holds a frame.
    pub fn at(&self, frame: usize) -> impl ExactSizeIterator<Item = &Checkpoints> + Clone {
        self.segments[self.position_of(frame)].1.iter().map(|lane| &lane.checkpoints)
    }

    /// Each segment's lane in a row, for the segments that overlap some frames.
    fn row(&self, row: usize, start: usize, end: usize) -> impl Iterator<Item = &Checkpoints> {
        let overlapping = self.segments[self.position_of(start)..].iter();
        let overlapping = overlapping.take_while(move |(segment, _)| segment.frames.start < end);
        overlapping.filter_map(move |(_, lanes)| lanes.get(row)).map(|lane| &lane.checkpoints)
    }

    /// The frames in a range at which a new segment starts.
    pub fn restarts(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        self.row(0, start, end).map(|lane| lane.spec().frames.start).filter(move |&frame| frame >= start.max(1))
    }

    /// A row's digest for each of `count` columns of `width` frames. It stops short where the lane is yet to be walked.
    pub fn columns(&self, trace: &Trace, row: usize, first: usize, width: usize, count: usize) -> Vec<Digest> {
        let mut columns = vec![Digest::default(); count];
        for lane in self.row(row, first, first + count * width) {
            let reached = (0..=columns.len()).rev().find(|&count| lane.reaches(first..first + count * width));
            columns.truncate(reached.unwrap_or(0));
            lane.add_to(trace, &mut columns, first, width);
        }
        columns
    }

    /// The next frame in which a row's limit fired, going round past the end.
    pub fn trigger_after(&self, trace: &Trace, row: usize, frame: usize) -> Option<usize> {
        [(frame + 1, trace.frames.len()), (0, frame + 1)]
            .into_iter()
            .find_map(|(start, end)| self.row(row, start, end).find_map(|lane| lane.first_trigger(trace, start..end)))
    }
}
