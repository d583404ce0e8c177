//! A whole trace analysed. Serialized, this is `report --format json`.

use std::{
    cmp::Reverse,
    sync::{Arc, LazyLock},
};

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::{
    distribution::Bulk,
    findings::{Account, Survey, Watch},
    fit::LoopReport,
    frame_stats::FrameStats,
    lane_summary::LaneSummary,
    mistakes,
    pools::{Pools, frames_of},
    tally::Tally,
    terminal_stats::TerminalStats,
    tick_cost::{self, TickCost},
};
use crate::{
    lanes::{Cursor, LaneFrame, LaneSpec, Origin, Plan, Totals},
    trace::{Basis, Source, Trace},
};

/// Progress is told of each so many frames.
const PROGRESS_FRAMES: usize = 1 << 17;

#[derive(Debug, Clone, Serialize)]
pub struct Analysis {
    schema: u32,
    pub source: Source,
    #[serde(serialize_with = "basis_in_words")]
    pub basis: Basis,
    pub frames: FrameStats,
    pub terminal: Option<TerminalStats>,
    #[serde(rename = "loop")]
    pub game_loop: LoopReport,
    pub tick_cost_course: Vec<TickCost>,
    pub lanes: Vec<LaneSummary>,
    /// Policies that ran for too few frames, in a trace of very many, to be among the lanes.
    #[serde(skip)]
    pub omitted_lanes: usize,
    #[serde(flatten)]
    pub account: Account,
    /// Doubts about the data itself.
    pub notices: Vec<String>,
}

fn basis_in_words<S: Serializer>(basis: &Basis, serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map([("display_time", basis.display.describe()), ("output_delay", basis.output.describe().into())])
}

impl Analysis {
    /// `progress` is told each further share of the work that is done; the shares add up to about 1.
    pub fn new(trace: &Trace, plan: &Plan, progress: impl Fn(f64) + Sync) -> Self {
        let segments = plan.segments(trace.frames.len());
        let Pools { lanes: pools, omitted_lanes, notices } = Pools::new(&segments);
        let mut notices = [trace.notices.clone(), notices].concat();
        let game = pools.iter().map(|pool| &pool[0].subject).find(|subject| subject.origin != Origin::Assumed);
        // Lazy, so that a lane which needs no survey runs beside it.
        let survey = LazyLock::new(|| Survey::new(trace, game));
        let share_of_a_frame = 1.0 / pools.iter().map(|pool| frames_of(pool)).sum::<usize>() as f64;
        let run = |pool: &Vec<&LaneSpec>| {
            // An assumed policy gives no finding.
            let subject = &pool[0].subject;
            let mut watch = (subject.origin != Origin::Assumed).then(|| survey.watch(subject));
            (run_lane(trace, pool, watch.as_mut(), |frames| progress(frames as f64 * share_of_a_frame)), watch)
        };
        let run_lanes = || pools.par_iter().with_max_len(1).map(run).collect::<Vec<_>>();
        let study_frames = || (survey.evenness(), FrameStats::of(trace), TerminalStats::new(trace));
        let study_loop = || {
            rayon::join(|| (LoopReport::new(trace, plan), tick_cost::course(trace)), || mistakes::diagnose(trace, plan))
        };
        let (runs, ((evenness, frames, terminal), ((game_loop, tick_cost_course), diagnosis))) =
            rayon::join(run_lanes, || rayon::join(study_frames, study_loop));

        let watched: Vec<_> = runs.iter().filter_map(|(lane, watch)| Some((lane, watch.as_ref()?))).collect();
        let account = survey.account(&evenness, &watched, &diagnosis);
        notices.extend(survey.start_up_notice());
        let lanes = runs.into_iter().map(|(lane, _)| lane).collect();
        let (source, basis) = (trace.source.clone(), trace.basis);
        Self {
            schema: 1,
            source,
            basis,
            frames,
            terminal,
            game_loop,
            tick_cost_course,
            lanes,
            omitted_lanes,
            account,
            notices,
        }
    }

    /// The lanes that ran side by side, a group at a time.
    pub fn segments(&self) -> impl Iterator<Item = &[LaneSummary]> {
        self.lanes.chunk_by(|a, b| a.segment == b.segment && a.segments == b.segments)
    }

    /// The lane that stands for the run: the first of the longest segment.
    pub fn main_lane(&self) -> &LaneSummary {
        let firsts = self.segments().map(|lanes| &lanes[0]);
        firsts.min_by_key(|lane| Reverse(lane.frames)).unwrap_or(&self.lanes[0])
    }
}

/// Counts and watches a lane in one pass. `progress` is told each further number of the source's frames.
fn run_lane(trace: &Trace, pool: &[&LaneSpec], mut watch: Option<&mut Watch>, progress: impl Fn(usize)) -> LaneSummary {
    let mut tally = Tally::<Bulk>::default();
    let mut totals = Totals::default();
    for spec in pool {
        let Totals { wall, paused, simulated, dropped } = match &mut watch {
            Some(watch) => count_frames(
                trace,
                spec,
                &mut tally,
                &progress,
                #[inline(always)]
                |frame| watch.observe(frame),
            ),
            None => count_frames(trace, spec, &mut tally, &progress, |_| {}),
        };
        if let Some(watch) = &mut watch {
            watch.end_segment();
        }
        totals.wall += wall;
        totals.paused += paused;
        totals.simulated += simulated;
        totals.dropped += dropped;
    }
    let tally = tally.finish();
    let summary = LaneSummary::new(&pool[0].subject, &tally, totals, trace.basis.output).against(trace.basis.display);
    LaneSummary { segment: pool[0].segment, segments: pool.len(), tally: Some(Arc::new(tally)), ..summary }
}

/// It is compiled for each `visit`, so that what nothing looks at is not worked out.
#[inline(never)]
fn count_frames(
    trace: &Trace,
    spec: &LaneSpec,
    tally: &mut Tally<Bulk>,
    progress: impl Fn(usize),
    mut visit: impl FnMut(&LaneFrame),
) -> Totals {
    let mut cursor = Cursor::new(trace, spec);
    let mut told = spec.frames.start;
    cursor.for_each(
        trace,
        #[inline(always)]
        |frame| {
            tally.record(frame);
            tally.record_delay(frame);
            visit(frame);
            if frame.index >= told + PROGRESS_FRAMES {
                progress(frame.index - told);
                told = frame.index;
            }
        },
    );
    progress(spec.frames.end - told);
    cursor.totals()
}
