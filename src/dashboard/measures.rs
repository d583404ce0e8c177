//! Figures that are worked out twice a second, so that the panels only draw.

use std::borrow::Cow;

use super::{
    profile::Profile,
    simulation::{Lane, Sample, Simulation},
    view::{View, Window},
};
use crate::{
    analysis::{LaneSummary, Tally, histograms::Scales},
    lanes::Totals,
    timestep::{Nanos, SECOND},
    trace::OutputBasis,
};

pub const PERIOD: Nanos = SECOND / 2;
const RATE_WINDOW: Nanos = 3 * SECOND;
/// Over less than this, the part of a step that happens to be pending would show as a wrong speed.
pub const SETTLING_TIME: Nanos = SECOND / 2;

/// Which lanes a screen has figures for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coverage {
    FocusedLane,
    AllLanes,
}

/// What the figures are of. When it changes they are taken at once, and the panels that show them are drawn again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    view: View,
    coverage: Coverage,
    run: u64,
    /// When the tallies were last reset.
    reset_at: Nanos,
    /// While nothing moves, each step or seek must show at once.
    paused_at: Option<u64>,
    /// Whether a replay's figures have been counted, and for which selection.
    is_counted: bool,
    selection: Option<(usize, usize)>,
}

impl Scope {
    pub fn new(
        simulation: &Simulation,
        whole: Option<&Profile>,
        view: View,
        coverage: Coverage,
        is_paused: bool,
    ) -> Self {
        let whole = whole.filter(|profile| profile.figures().is_some());
        let selection = whole.and_then(Profile::selection).map(|frames| (frames.start, frames.end));
        let reset_at = simulation.lanes[0].baseline.wall;
        Self {
            view,
            coverage,
            run: simulation.runs,
            reset_at,
            paused_at: is_paused.then_some(simulation.frames),
            is_counted: whole.is_some(),
            selection,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Rates {
    pub source_fps: f64,
    /// Of the frames that the lane took.
    pub fps: f64,
    pub ticks_per_second: f64,
    /// None while an observed game is paused.
    pub speed: Option<f64>,
    /// The share of the lane's frames that ran no tick.
    pub idle: f64,
}

#[derive(Default)]
pub struct Measures {
    pub scope: Option<Scope>,
    pub taken_at: Nanos,
    /// The focused lane's, over the chosen window. None if that is the lane's own running tally, which is too large to
    /// copy twice a second.
    tally: Option<Tally>,
    pub rates: Option<Rates>,
    /// The length of an ordinary frame of the source. It moves only with a real change, since charts are scaled by it.
    pub usual_frame: Nanos,
    /// Shared by the lanes that are covered.
    pub scales: Option<Scales>,
    /// One for each lane, if all are covered.
    pub summaries: Vec<LaneSummary>,
}

impl Measures {
    pub fn tally<'a>(&'a self, focused: &'a Lane) -> &'a Tally {
        self.tally.as_ref().unwrap_or(&focused.tally)
    }

    /// In a replay, the figures of the whole run come from its profile.
    pub fn refresh(
        &mut self,
        simulation: &Simulation,
        whole: Option<&Profile>,
        scope: Scope,
        output: OutputBasis,
        now: Nanos,
    ) {
        if self.scope == Some(scope) && now - self.taken_at < PERIOD {
            return;
        }
        self.scope = Some(scope);
        self.taken_at = now;
        let View { focus, window, .. } = scope.view;
        let (covered, focused) = match scope.coverage {
            Coverage::FocusedLane => (&simulation.lanes[focus..=focus], 0),
            Coverage::AllLanes => (&simulation.lanes[..], focus),
        };
        let figures = |(row, lane)| match whole.filter(|_| window == Window::WholeRun) {
            Some(profile) => counted(profile, row),
            None => windowed(lane, window, simulation.clock),
        };
        let windowed: Vec<_> = (focus - focused..).zip(covered).map(figures).collect();
        let lanes = || covered.iter().zip(&windowed);

        let is_running_tally = whole.is_none() && window == Window::WholeRun;
        self.tally = (!is_running_tally).then(|| windowed[focused].0.as_ref().clone());
        let median = median_frame(simulation);
        if (median - self.usual_frame).abs() > self.usual_frame / 5 {
            self.usual_frame = median;
        }
        self.rates = rates(simulation, &covered[focused]);
        self.scales = Some(Scales::covering(lanes().map(|(lane, (tally, _))| (&lane.subject.policy, &**tally))));
        self.summaries.clear();
        if scope.coverage == Coverage::AllLanes {
            let summaries =
                lanes().map(|(lane, (tally, totals))| LaneSummary::new(&lane.subject, tally, *totals, output));
            self.summaries.extend(summaries);
        }
    }
}

/// Empty until the background has counted them.
fn counted(profile: &Profile, row: usize) -> (Cow<'_, Tally>, Totals) {
    let figures = profile.figures().and_then(|figures| figures.get(row));
    figures.map_or_else(Default::default, |figures| (Cow::Borrowed(&figures.tally), figures.totals))
}

fn windowed(lane: &Lane, window: Window, clock: Nanos) -> (Cow<'_, Tally>, Totals) {
    if window == Window::WholeRun {
        return (Cow::Borrowed(&lane.tally), lane.totals());
    }
    let from = (clock - Window::RECENT).max(lane.baseline.wall);
    let mut tally = <Tally>::default();
    let mut start = Totals::default();
    let mut end = Totals::default();
    for sample in lane.history.since(from) {
        end = sample.totals;
        // The oldest sample only marks the start, unless it is the segment's first.
        let is_oldest = tally.frames == 0 && start.wall == 0;
        if sample.time <= from || (is_oldest && sample.frame.is_some_and(|frame| frame.dt < sample.time)) {
            start = sample.totals;
        } else if let Some(frame) = &sample.frame {
            tally.record(frame);
            tally.record_delay(frame);
        }
    }
    (Cow::Owned(tally), end.since(start))
}

fn median_frame(simulation: &Simulation) -> Nanos {
    let recent = simulation.frame_times.since(simulation.clock - RATE_WINDOW);
    let mut lengths: Vec<Nanos> = recent.map(|frame| frame.dt).collect();
    let middle = lengths.len().saturating_sub(1) / 2;
    if lengths.is_empty() { 0 } else { *lengths.select_nth_unstable(middle).1 }
}

fn rates(simulation: &Simulation, lane: &Lane) -> Option<Rates> {
    let from = simulation.clock - RATE_WINDOW;
    let mut offered = simulation.frame_times.since(from);
    let source_seconds = (simulation.clock - offered.next()?.time) as f64 / 1e9;
    let mut samples = lane.history.since(from);
    let first = samples.next()?;
    let last = lane.history.back(0)?;
    let frames = samples.filter_map(|sample| sample.frame);
    let count = frames.clone().count() as f64;
    let seconds = (last.time - first.time) as f64 / 1e9;
    let step = lane.subject.policy.rate().period();
    let with_pending = |sample: &Sample| {
        let pending = sample.frame.and_then(|frame| frame.leftover).unwrap_or(0).min(step);
        Totals { simulated: sample.totals.simulated + pending, ..sample.totals }
    };
    (last.time - first.time >= SETTLING_TIME).then(|| Rates {
        source_fps: offered.len() as f64 / source_seconds,
        fps: count / seconds,
        ticks_per_second: frames.clone().map(|frame| frame.ticks).sum::<u64>() as f64 / seconds,
        speed: with_pending(last).since(with_pending(first)).speed(),
        idle: frames.filter(|frame| frame.ticks == 0 && !frame.is_paused).count() as f64 / count.max(1.0),
    })
}
