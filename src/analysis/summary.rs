//! A whole trace analysed. Serialized, this is `report --format json`.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::{
    Dist, Distribution, FrameStats, Tally,
    findings::{Finding, Survey, Symptoms},
    histograms::Histograms,
    millis,
};
use crate::{
    lanes::{LaneFrame, LaneSpec, Plan, Subject, Totals},
    trace::{Basis, Column, OutputBasis, ReplyPattern, Source, Trace},
};

#[derive(Debug, Clone, Serialize)]
pub struct Analysis {
    schema: u32,
    pub source: Source,
    #[serde(serialize_with = "basis_in_words")]
    pub basis: Basis,
    pub frames: FrameStats,
    pub terminal: Option<TerminalStats>,
    pub lanes: Vec<LaneSummary>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize)]
pub struct TerminalStats {
    pub ack_ms: Option<Dist>,
    pub lost_acks: usize,
    pub bytes: u64,
    pub caveat: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct LaneSummary {
    #[serde(flatten)]
    pub subject: Subject,
    pub segment: usize,
    pub tick_rate: f64,
    pub frames: u64,
    pub fps: Option<f64>,
    pub longest_frame_ms: f64,
    pub ticks: u64,
    pub largest_burst: u64,
    pub triggers: u64,
    pub trigger_kinds: BTreeMap<&'static str, u64>,
    pub trigger_ms: Option<Dist>,
    pub dropped_ms: f64,
    pub speed: Option<f64>,
    pub ticks_per_frame: BTreeMap<u64, u64>,
    pub leftover_ms: Option<Dist>,
    pub presentation_delay_ms: Option<Dist>,
    pub state_age_ms: Option<Dist>,
    pub tick_work_ms: Option<Dist>,
    pub output_delay_ms: Option<Dist>,
    pub animation_error_ms: Option<Dist>,
    #[serde(skip)]
    pub histograms: Histograms,
}

fn basis_in_words<S: Serializer>(basis: &Basis, serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map([("display_time", basis.display.describe()), ("output_delay", basis.output.describe().into())])
}

impl LaneSummary {
    pub fn new(subject: &Subject, tally: &Tally, totals: Totals, output: OutputBasis) -> Self {
        let per_wall = |amount: f64| (totals.wall > 0).then(|| amount / totals.wall as f64);
        Self {
            subject: subject.clone(),
            segment: 0,
            tick_rate: subject.policy.rate.as_hz(),
            frames: tally.frames,
            fps: per_wall(tally.frames as f64 * 1e9),
            longest_frame_ms: millis(tally.longest_frame),
            ticks: tally.ticks_per_frame().map(|(ticks, frames)| ticks * frames).sum(),
            largest_burst: tally.largest_burst(),
            triggers: tally.triggers.count(),
            trigger_kinds: tally.trigger_kinds.iter().map(|(kind, &count)| (kind.name(), count)).collect(),
            trigger_ms: tally.triggers.brief(),
            dropped_ms: millis(totals.dropped),
            speed: totals.speed(),
            ticks_per_frame: tally.ticks_per_frame().collect(),
            leftover_ms: tally.leftover.brief(),
            presentation_delay_ms: tally.delay.brief(),
            state_age_ms: tally.state_age.brief(),
            tick_work_ms: tally.work.brief(),
            output_delay_ms: tally.output.brief().filter(|_| output != OutputBasis::Unmeasured),
            animation_error_ms: tally.error.brief(),
            histograms: Histograms::default(),
        }
    }
}

impl Analysis {
    /// The lanes, a segment at a time.
    pub fn segments(&self) -> impl Iterator<Item = &[LaneSummary]> {
        self.lanes.chunk_by(|a, b| a.segment == b.segment)
    }

    /// `progress` is told the number of lanes each time that one is done.
    pub fn new(trace: &Trace, plan: &Plan, progress: impl Fn(usize) + Sync) -> Self {
        let segments = plan.segments(trace.frames.len());
        let lanes: Vec<&LaneSpec> = segments.iter().flat_map(|segment| &segment.lanes).collect();
        let survey = Survey::new(trace);
        let (results, (frames, terminal)): (Vec<(LaneSummary, Vec<Finding>)>, _) = rayon::join(
            || {
                lanes
                    .par_iter()
                    .with_max_len(1)
                    .map(|&lane| run_lane(trace, &survey, lane))
                    .inspect(|_| progress(lanes.len()))
                    .collect()
            },
            || (FrameStats::new(&trace.frames), TerminalStats::new(trace)),
        );
        let (lanes, findings): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let findings = survey.rank(&lanes, findings.concat());
        Self { schema: 1, source: trace.source.clone(), basis: trace.basis, frames, terminal, lanes, findings }
    }
}

fn run_lane(trace: &Trace, survey: &Survey, spec: &LaneSpec) -> (LaneSummary, Vec<Finding>) {
    let policy = &spec.subject.policy;
    let mut symptoms = Symptoms::new(survey, policy, spec.frames.clone());
    let observe = |frame: &LaneFrame| symptoms.observe(frame.index, trace.frames.dt(frame.index), frame);
    let (tally, totals) = Tally::of(trace, spec, observe);
    let summary = LaneSummary {
        segment: spec.segment,
        histograms: Histograms::new(policy, &tally),
        ..LaneSummary::new(&spec.subject, &tally, totals, trace.basis.output)
    };
    let findings = symptoms.diagnose(&summary);
    (summary, findings)
}

impl TerminalStats {
    fn new(trace: &Trace) -> Option<Self> {
        let frames = &trace.frames;
        frames.has(Column::Bytes).then_some(())?;
        let acks: Distribution = frames.values(Column::Ack).map(|ack| ack as i64).collect();
        let mut pattern = ReplyPattern::default();
        for index in 0..frames.len() {
            trace.output(index).inspect(|output| pattern.observe(frames.time(index) + output));
        }
        Some(Self {
            ack_ms: acks.brief(),
            lost_acks: frames.len() - acks.count() as usize,
            bytes: frames.values(Column::Bytes).sum::<f64>() as u64,
            caveat: trace.route.caveat(&pattern).filter(|_| acks.count() > 0),
        })
    }
}
