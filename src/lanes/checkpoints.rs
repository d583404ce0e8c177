//! A lane walked once, leaving a cursor at intervals and an overview, so that any part of it can be read at once.

use std::{iter, ops::Range};

use super::{
    Cursor, LaneFrame, LaneSpec,
    overview::{BLOCK, Digest, Merge, Overview},
};
use crate::trace::Trace;

/// Source frames between checkpoints. Walking that far takes some tens of microseconds.
const STRIDE: usize = 2048;
const BLOCKS_IN_STRIDE: usize = STRIDE / BLOCK;
/// How far past the last checkpoint a lane is still read on demand: about a millisecond's walk.
pub const REACH: usize = 32 * STRIDE;

/// A lane over one stride of the source's frames, and the checkpoint at its end.
pub struct Stride {
    blocks: [Digest; BLOCKS_IN_STRIDE],
    cursor: Cursor,
}

/// A checkpoint that was hurried to, ahead of the walk, so that the frames in view can be shown first.
#[derive(Debug, Clone)]
pub struct Outpost {
    frame: usize,
    cursor: Cursor,
    /// From the lane's start.
    ticks: u64,
}

impl Outpost {
    /// Goes on toward a frame, by a few milliseconds' work. Returns whether there is further to go.
    pub fn approach(&mut self, trace: &Trace, goal: usize) -> bool {
        let frame = goal.min(self.frame + 4 * REACH);
        let Some(ticks) = self.cursor.skip_to(trace, frame).filter(|_| frame > self.frame) else { return false };
        self.frame = frame;
        self.ticks += ticks;
        true
    }
}

#[derive(Debug, Clone)]
pub struct Checkpoints {
    spec: LaneSpec,
    /// Strides are counted from the trace's start, so that all lanes' blocks line up. This is the first one's frame.
    origin: usize,
    /// One for the start of each stride that has been walked, and one for the end of the last.
    cursors: Vec<Cursor>,
    overview: Overview<Digest>,
    outpost: Option<Outpost>,
}

impl Checkpoints {
    /// `start` is a cursor at the start of the lane.
    pub fn new(spec: LaneSpec, start: Cursor) -> Self {
        let origin = spec.frames.start / STRIDE * STRIDE;
        Self { spec, origin, cursors: vec![start], overview: Overview::default(), outpost: None }
    }

    pub fn spec(&self) -> &LaneSpec {
        &self.spec
    }

    /// Takes another spec for the same lane, which may run on into frames that were added to the trace.
    pub fn continue_as(&mut self, spec: LaneSpec) {
        self.spec = spec;
    }

    /// The source frame of the last checkpoint.
    pub fn walked(&self) -> usize {
        self.origin + (self.cursors.len() - 1) * STRIDE
    }

    /// Whether some frames can be read without a long walk.
    pub fn reaches(&self, frames: Range<usize>) -> bool {
        let start = self.outpost_before(frames.start).map_or(self.walked(), |outpost| outpost.frame);
        frames.end.min(self.spec.frames.end) <= start + REACH
    }

    /// The last checkpoint, as an outpost to send ahead.
    pub fn start_outpost(&self) -> Outpost {
        let frame = self.walked().max(self.spec.frames.start);
        Outpost { frame, cursor: self.cursor_before(frame), ticks: self.overview.over(0..self.overview.blocks()).ticks }
    }

    pub fn set_outpost(&mut self, outpost: Outpost) {
        self.outpost = Some(outpost);
    }

    /// The outpost, if it is the nearest way to a frame. Its first frames lack an animation error, and are not read.
    fn outpost_before(&self, index: usize) -> Option<&Outpost> {
        self.outpost.as_ref().filter(|outpost| outpost.frame > self.walked() && outpost.frame + STRIDE <= index)
    }

    /// The strides that are yet to be walked before `end`, if any, to be [pushed](Self::push) in order.
    /// The walk borrows nothing, so it can go to another thread.
    pub fn walk_on(&self, end: usize) -> Option<Walk> {
        let (next, end) = (self.walked(), end.min(self.spec.frames.end));
        (next + STRIDE < end).then(|| Walk { cursor: self.cursor_before(next), next, end })
    }

    pub fn push(&mut self, stride: Stride) {
        stride.blocks.into_iter().for_each(|block| self.overview.push(block));
        self.cursors.push(stride.cursor);
    }

    fn strides_before(&self, index: usize) -> usize {
        (index.saturating_sub(self.origin) / STRIDE).min(self.cursors.len() - 1)
    }

    /// The latest checkpoint that has yielded nothing of a source frame.
    fn cursor_before(&self, index: usize) -> Cursor {
        let outpost = self.outpost_before(index).map(|outpost| &outpost.cursor);
        let mut cursor = outpost.unwrap_or(&self.cursors[self.strides_before(index)]).clone();
        cursor.extend_to(self.spec.frames.end);
        cursor
    }

    /// A cursor that has yielded all that starts before a source frame does, and the ticks that it has run.
    pub fn seek(&self, trace: &Trace, index: usize) -> (Cursor, u64) {
        let mut cursor = self.cursor_before(index);
        let earlier = match self.outpost_before(index) {
            Some(outpost) => outpost.ticks,
            None => self.overview.over(0..self.strides_before(index) * BLOCKS_IN_STRIDE).ticks,
        };
        let ticks = frames_before(&mut cursor, trace, index).fold(earlier, |ticks, frame| ticks + frame.ticks);
        (cursor, ticks)
    }

    /// The lane's frames during some of the source's.
    pub fn frames<'a>(&self, trace: &'a Trace, range: Range<usize>) -> impl Iterator<Item = LaneFrame> + use<'a> {
        let mut cursor = self.cursor_before(range.start);
        let frames = iter::from_fn(move || cursor.next(trace));
        frames.skip_while(move |frame| frame.index < range.start).take_while(move |frame| frame.index < range.end)
    }

    /// Adds the lane to the columns of a chart, which start at the source frame `first` and cover `width` each.
    /// Wide columns are quick if both are multiples of [`BLOCK`].
    pub fn add_to(&self, trace: &Trace, columns: &mut [Digest], first: usize, width: usize) {
        let mut start = first.max(self.spec.frames.start);
        let end = (first + columns.len() * width).min(self.spec.frames.end);
        if first.is_multiple_of(BLOCK) && width.is_multiple_of(BLOCK) {
            let block_of = |frame: usize| (frame.clamp(self.origin, self.walked()) - self.origin) / BLOCK;
            for (column, from) in columns.iter_mut().zip((first..).step_by(width)) {
                *column = column.merge(self.overview.over(block_of(from)..block_of(from + width)));
            }
            start = start.max(self.walked());
        }
        if start < end {
            self.frames(trace, start..end).for_each(|frame| columns[(frame.index - first) / width].add(&frame));
        }
    }

    /// The first source frame in a range in which the lane's limit fired. It reads no further than the lane reaches.
    pub fn first_trigger(&self, trace: &Trace, range: Range<usize>) -> Option<usize> {
        let stride_of = |frame: usize| frame.saturating_sub(self.origin) / STRIDE;
        let may_hold_one = |&stride: &usize| {
            let blocks = stride * BLOCKS_IN_STRIDE..(stride + 1) * BLOCKS_IN_STRIDE;
            blocks.end > self.overview.blocks() || self.overview.over(blocks).triggers > 0
        };
        let end = range.end.min(self.spec.frames.end).min(self.walked() + REACH);
        (stride_of(range.start)..=stride_of(end)).filter(may_hold_one).find_map(|stride| {
            let start = self.origin + stride * STRIDE;
            let mut frames = self.frames(trace, start.max(range.start)..(start + STRIDE).min(end));
            frames.find(|frame| frame.trigger.is_some()).map(|frame| frame.index)
        })
    }
}

/// Yields the lane's frames that start before a source frame does.
pub fn frames_before(cursor: &mut Cursor, trace: &Trace, index: usize) -> impl Iterator<Item = LaneFrame> {
    let time = if index < trace.frames.len() { trace.frames.time(index) - 1 } else { trace.frames.duration() };
    iter::from_fn(move || cursor.next_by(trace, time))
}

/// The rest of a lane's first walk.
pub struct Walk {
    cursor: Cursor,
    next: usize,
    end: usize,
}

impl Walk {
    pub fn frames_left(&self) -> usize {
        self.end.saturating_sub(self.next)
    }

    /// None once no whole stride is left. The rest is read on demand, since a growing trace may add to it.
    pub fn next_stride(&mut self, trace: &Trace) -> Option<Stride> {
        let (start, end) = (self.next, self.next + STRIDE);
        if end >= self.end {
            return None;
        }
        let mut blocks = [Digest::default(); BLOCKS_IN_STRIDE];
        // A frame may come with the stride after its own, if it has no length and so starts together with the next.
        // It may come with the one before, if a forecast starts it a moment before the game did.
        for frame in frames_before(&mut self.cursor, trace, end) {
            blocks[(frame.index.clamp(start, end - 1) - start) / BLOCK].add(&frame);
        }
        self.next = end;
        Some(Stride { blocks, cursor: self.cursor.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::test_game::TestGame,
        lanes::{Overrides, Plan},
        timestep::MILLISECOND,
    };

    /// A lane that starts off the strides, hits its limit, and is now and then too busy to take a frame.
    fn walked_lane() -> (Trace, Checkpoints, Vec<LaneFrame>) {
        let mut random = fastrand::Rng::with_seed(2);
        let mut length = || if random.usize(..3000) == 0 { 150 * MILLISECOND } else { random.i64(1..20 * MILLISECOND) };
        let trace = Trace { frames: (0..20_000).map(|_| length()).collect(), ..Trace::default() };
        let plan = Plan::new(&trace, &Overrides { tick_cost: Some(4 * MILLISECOND), ..Overrides::default() }, None);
        let spec = plan.what_if(&"mean:4+clamp:2".parse().unwrap(), 2100..19_000);
        let frames = Cursor::new(&trace, &spec).frames(&trace).collect();
        let lane = walked(&trace, &spec);
        (trace, lane, frames)
    }

    fn walked(trace: &Trace, spec: &LaneSpec) -> Checkpoints {
        let mut lane = Checkpoints::new(spec.clone(), Cursor::new(trace, spec));
        let mut walk = lane.walk_on(usize::MAX).unwrap();
        while let Some(stride) = walk.next_stride(trace) {
            lane.push(stride);
        }
        lane
    }

    #[test]
    fn columns_of_any_width_equal_a_walk_from_the_start() {
        let (trace, lane, frames) = walked_lane();
        for (first, width) in [(0, 1024), (4096, 64), (18_000, 64), (17_920, 128), (2090, 1), (6141, 7)] {
            let mut expected = [Digest::default(); 30];
            for frame in frames.iter().filter(|frame| (first..first + 30 * width).contains(&frame.index)) {
                expected[(frame.index - first) / width].add(frame);
            }
            let mut columns = [Digest::default(); 30];
            lane.add_to(&trace, &mut columns, first, width);
            assert_eq!(columns, expected, "{width} frames a column from {first}");
        }
    }

    #[test]
    fn a_forecast_whose_frames_start_just_before_the_games_is_walked_whole() {
        let game = TestGame { fps: Some(500.0), tick_cost: (0.0008, 0.0008), length: 100.0, ..TestGame::default() };
        let trace = game.record();
        let plan = crate::analysis::plan(&trace, &Overrides::default());
        let spec = plan.what_if(&"drop:2@60".parse().unwrap(), 0..trace.frames.len());
        let ticks: u64 = Cursor::new(&trace, &spec).frames(&trace).map(|frame| frame.ticks).sum();
        assert_eq!(walked(&trace, &spec).seek(&trace, trace.frames.len()).1, ticks);
    }

    #[test]
    fn an_outpost_gives_the_frames_that_a_walk_does() {
        let (trace, walked, frames) = walked_lane();
        let mut lane = Checkpoints::new(walked.spec().clone(), Cursor::new(&trace, walked.spec()));
        let mut outpost = lane.start_outpost();
        while outpost.approach(&trace, 12_345) {}
        lane.set_outpost(outpost);
        assert!(lane.outpost_before(15_000).is_some());
        assert!(lane.frames(&trace, 15_000..19_000).eq(frames.into_iter().filter(|frame| frame.index >= 15_000)));
        let [(hurried, ticks), (cursor, all_ticks)] = [lane, walked].map(|lane| lane.seek(&trace, 15_000));
        assert_eq!((hurried.totals(), ticks), (cursor.totals(), all_ticks));
    }

    #[test]
    fn a_seek_and_a_search_from_any_frame_equal_a_walk_from_the_start() {
        let (trace, lane, frames) = walked_lane();
        assert!(frames.iter().any(|frame| frame.trigger.is_some()));
        for index in (0..20_000).step_by(97).chain([4095, 4096, 4097]) {
            let mut later = frames.iter().filter(|frame| frame.index >= index);
            let (mut cursor, ticks) = lane.seek(&trace, index);
            assert_eq!(cursor.next(&trace), later.clone().next().copied());
            assert_eq!(ticks, frames.iter().filter(|frame| frame.index < index).map(|frame| frame.ticks).sum::<u64>());
            let trigger = later.find(|frame| frame.trigger.is_some()).map(|frame| frame.index);
            assert_eq!(lane.first_trigger(&trace, index..20_000), trigger);
        }
    }
}
