//! A trace made ready for looking at: its overview, its lanes' checkpoints, its figures and its findings.
//!
//! What is on screen needs only the first two, so they come first, and the rest follows in the background.

mod diagnosis;
mod figures;
mod job;
mod lanes;
mod recent;
mod survey;

use std::{ops::Range, sync::Arc};

pub use recent::Recent;

use self::{
    diagnosis::Diagnosis,
    figures::{Figures, LaneFigures},
    job::{Job, is_due_again, take_result},
    lanes::Lanes,
    survey::Survey,
};
use crate::{
    analysis::{self, FrameStats, findings::Finding},
    lanes::{GameLoop, LongestFrames, Overrides, Plan, Segment, Simulated},
    timestep::{Nanos, SECOND},
    trace::{Event, Trace},
};

/// A live frame's reply may come this late, so newer frames are not yet summed up for good.
const UNSETTLED: Nanos = 2 * SECOND + SECOND / 10;

/// Two seconds or so. A followed file that has been quiet for this long has probably ended, though nothing says so.
const QUIET_REFRESHES: u32 = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Complete,
    Followed,
    Live,
}

pub struct Profile {
    trace: Arc<Trace>,
    growth: Growth,
    /// Pieces that came while a job was reading the trace. Adding them then would copy all of it.
    arrivals: Vec<Trace>,
    refreshes_since_arrival: u32,
    /// The state in which the frames that a live run has dropped left its lanes.
    start_states: Vec<Simulated>,

    overrides: Overrides,
    plan: Plan,
    /// How many frames and events the plan and the lanes know of.
    planned: (usize, usize),
    /// Changes when lanes that are already running no longer follow the plan.
    plan_version: u64,
    fitted: usize,
    fit: Option<Job<Option<Arc<GameLoop>>>>,

    longest: LongestFrames,
    lanes: Lanes,
    survey: Survey,
    selection: Option<Range<usize>>,
    figures: Figures,
    diagnosis: Diagnosis,
    revision: u64,
}

impl Profile {
    pub fn new(trace: Trace, overrides: Overrides, growth: Growth) -> Self {
        let mut profile = Self {
            plan: analysis::plan(&trace, &overrides),
            fitted: trace.frames.len(),
            trace: Arc::new(trace),
            growth,
            arrivals: Vec::new(),
            refreshes_since_arrival: 0,
            start_states: Vec::new(),
            overrides,
            planned: (0, 0),
            plan_version: 0,
            fit: None,
            longest: LongestFrames::default(),
            lanes: Lanes::default(),
            survey: Survey::default(),
            selection: None,
            figures: Figures::default(),
            diagnosis: Diagnosis::default(),
            revision: 0,
        };
        profile.take_in_frames();
        profile
    }

    pub fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn plan_version(&self) -> u64 {
        self.plan_version
    }

    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    pub fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    /// None while there are no frames.
    pub fn segment_at(&self, frame: usize) -> Option<&Segment> {
        (self.planned.0 > 0).then(|| self.lanes.segment_at(frame))
    }

    /// Changes whenever anything that can be shown does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_growing(&self) -> bool {
        self.growth != Growth::Complete || !self.arrivals.is_empty()
    }

    pub fn longest_within(&self, frames: Range<usize>) -> Option<usize> {
        self.longest.within(&self.trace.frames, frames)
    }

    pub fn ranked(&self, frames: Range<usize>, count: usize) -> Vec<usize> {
        self.longest.ranked(&self.trace.frames, frames, count)
    }

    pub fn stats(&self) -> Option<&FrameStats> {
        self.survey.stats.as_ref()
    }

    /// The median frame time, which no freeze moves. Until that is known, the mean.
    pub fn usual_frame(&self) -> Nanos {
        let median = self.stats().and_then(|stats| stats.intervals.quantile(0.5));
        median.unwrap_or_else(|| self.trace.frames.duration() / self.trace.frames.len().max(1) as Nanos)
    }

    /// The frames that a player would see as too long, in order.
    pub fn stutters(&self) -> &[usize] {
        &self.survey.stutters
    }

    pub fn has_stutter(&self, frames: Range<usize>) -> bool {
        let stutters = self.stutters();
        stutters.get(stutters.partition_point(|&index| index < frames.start)).is_some_and(|&index| index < frames.end)
    }

    /// None until the analysis is done, and in a live run.
    pub fn findings(&self) -> Option<&[Finding]> {
        self.diagnosis.findings.as_deref()
    }

    pub fn selection(&self) -> Option<Range<usize>> {
        self.selection.clone()
    }

    pub fn select(&mut self, frames: Option<Range<usize>>) {
        self.selection = frames;
        self.revision += 1;
    }

    /// The frames that the figures are of: the selection or else everything, within the segment at the cursor.
    pub fn measured_range(&self, cursor: usize) -> Range<usize> {
        let wanted = self.selection().unwrap_or(0..self.settled());
        let segment = &self.lanes.segment_at(cursor).frames;
        wanted.start.clamp(segment.start, segment.end)..wanted.end.clamp(segment.start, segment.end)
    }

    pub fn range_name(&self, cursor: usize) -> &'static str {
        match &self.selection {
            _ if self.figures().is_none() => "counting",
            Some(_) => "selection",
            None if self.lanes.segment_at(cursor).frames.len() < self.trace.frames.len() => "this segment",
            None if self.growth == Growth::Live => "latest frames",
            None => "whole trace",
        }
    }

    /// Each lane's, once they are counted.
    pub fn figures(&self) -> Option<&[LaneFigures]> {
        self.figures.lanes()
    }

    pub fn is_working(&self) -> bool {
        let has_job = self.fit.is_some() || self.diagnosis.is_working();
        has_job || self.lanes.is_walking() || self.survey.is_working() || self.figures.is_working()
    }

    /// Changes the settings.
    pub fn amend(&mut self, change: impl FnOnce(&mut Overrides)) {
        change(&mut self.overrides);
        self.replan(self.plan.game().cloned());
        self.restart_lanes();
    }

    /// A followed game has written more frames.
    pub fn extend(&mut self, piece: Trace) {
        self.arrivals.push(piece);
        self.refreshes_since_arrival = 0;
    }

    pub fn end_feed(&mut self) {
        self.growth = Growth::Complete;
        self.revision += 1;
    }

    /// Takes in new frames and finished work, and starts what is due. The figures are for the cursor's segment.
    pub fn refresh(&mut self, cursor: usize) {
        self.refreshes_since_arrival = self.refreshes_since_arrival.saturating_add(1);
        self.take_in_frames();
        if self.trace.frames.is_empty() {
            return;
        }
        self.refit();
        let mut has_changed = self.lanes.advance(&self.trace, cursor, self.settled());
        // On a long trace the lanes get the processors first.
        if !self.lanes.is_walking() || self.survey.is_working() {
            has_changed |= self.survey.advance(&self.trace, self.expects_frames());
        }
        let range = self.measured_range(cursor);
        has_changed |= self.figures.cover(&self.trace, &self.lanes, self.lanes.segment_at(cursor), range);
        has_changed |= self.diagnosis.collect();
        if self.growth != Growth::Live && !self.is_working() {
            self.diagnosis.start_if_due(&self.trace, &self.plan, self.expects_frames());
            has_changed |= self.diagnosis.collect();
        }
        self.revision += u64::from(has_changed);
    }

    /// Whether work over the whole trace may wait for more frames.
    fn expects_frames(&self) -> bool {
        let has_gone_quiet = self.growth == Growth::Followed && self.refreshes_since_arrival > QUIET_REFRESHES;
        self.is_growing() && !has_gone_quiet
    }

    fn settled(&self) -> usize {
        let frames = &self.trace.frames;
        if self.growth == Growth::Live { frames.started_by(frames.duration() - UNSETTLED) } else { frames.len() }
    }

    fn take_in_frames(&mut self) {
        let reading = |trace: &Trace| (trace.basis, trace.has_generated_frames);
        let was_read_as = reading(&self.trace);
        if let Some(trace) = Arc::get_mut(&mut self.trace) {
            self.arrivals.drain(..).for_each(|piece| trace.append(piece));
        }
        // A later piece can show that the earlier frames meant something else.
        if reading(&self.trace) != was_read_as {
            self.lanes = Lanes::default();
            self.survey = Survey::default();
            self.planned.0 = 0;
            self.restart_lanes();
        }
        let known = (self.trace.frames.len(), self.trace.events.len());
        let (frames, events) = std::mem::replace(&mut self.planned, known);
        if (frames, events) == known {
            return;
        }
        self.longest.extend(&self.trace.frames);
        // A cursor knows only the tick costs that were in its plan.
        if self.trace.events[events..].iter().any(|(_, event)| matches!(event, Event::TickCost(_))) {
            self.restart_lanes();
        }
        self.replan(self.plan.game().cloned());
    }

    fn replan(&mut self, game: Option<Arc<GameLoop>>) {
        self.plan = Plan::new(&self.trace, &self.overrides, game);
        self.lanes.replan(&self.trace, self.plan.segments(self.trace.frames.len()), &self.start_states);
        self.revision += 1;
    }

    /// Drops all that was worked out from the lanes as they were.
    fn restart_lanes(&mut self) {
        self.plan_version += 1;
        self.figures = Figures::default();
        self.diagnosis.discard();
    }

    /// Fits a followed game's loop again: its first few frames show neither its limit nor its blending.
    fn refit(&mut self) {
        let frames = self.trace.frames.len();
        if self.fit.is_none() && self.trace.is_observed() && is_due_again(self.fitted, frames, self.expects_frames()) {
            let (trace, overrides) = (Arc::clone(&self.trace), self.overrides.clone());
            self.fitted = frames;
            self.fit = Some(Job::start(frames, move |reporter| {
                reporter.send(analysis::plan(&trace, &overrides).game().cloned());
            }));
        }
        while let Some(game) = take_result(&mut self.fit) {
            let spelling = |game: Option<&Arc<GameLoop>>| game.map(|game| game.spelling());
            let is_same_loop = spelling(self.plan.game()) == spelling(game.as_ref());
            self.replan(game);
            self.figures = Figures::default();
            if !is_same_loop || !self.is_growing() {
                self.restart_lanes();
            }
        }
    }
}
