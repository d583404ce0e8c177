//! A whole trace analysed. Serialized, this is `report --format json`.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::{
    Dist, Distribution, FrameStats, Step, Tally, Totals,
    findings::{Finding, Survey, Symptoms},
    histograms::Histograms,
    millis,
};
use crate::{
    timestep::Policy,
    trace::{Basis, OutputBasis, ReplyPattern, Script, Segment, Source, Trace},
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
    #[serde(serialize_with = "spelt_out")]
    pub policy: Policy,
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

fn spelt_out<S: Serializer>(policy: &Policy, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(policy)
}

fn basis_in_words<S: Serializer>(basis: &Basis, serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map([("display_time", basis.display.describe()), ("output_delay", basis.output.describe().into())])
}

impl LaneSummary {
    pub fn new(policy: &Policy, tally: &Tally, totals: Totals, output: OutputBasis) -> Self {
        let per_wall = |amount: f64| (totals.wall > 0).then(|| amount / totals.wall as f64);
        Self {
            policy: policy.clone(),
            segment: 0,
            tick_rate: policy.rate.as_hz(),
            frames: tally.frames,
            fps: per_wall(tally.frames as f64 * 1e9),
            longest_frame_ms: millis(tally.longest_frame),
            ticks: tally.ticks_per_frame().map(|(ticks, frames)| ticks * frames).sum(),
            largest_burst: tally.largest_burst(),
            triggers: tally.triggers.count(),
            trigger_kinds: tally.trigger_kinds.iter().map(|(kind, &count)| (kind.name(), count)).collect(),
            trigger_ms: tally.triggers.brief(),
            dropped_ms: millis(totals.dropped),
            speed: per_wall(totals.simulated as f64),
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
    pub fn new(trace: &Trace, script: &Script, progress: impl Fn(usize) + Sync) -> Self {
        let segments = script.segments(trace.frames.len());
        let lanes: Vec<(usize, &Segment, &Policy)> = (segments.iter().enumerate())
            .flat_map(|(number, segment)| segment.setup.policies.iter().map(move |policy| (number, segment, policy)))
            .collect();
        let survey = Survey::new(trace);
        let (results, (frames, terminal)): (Vec<(LaneSummary, Vec<Finding>)>, _) = rayon::join(
            || {
                lanes
                    .par_iter()
                    .with_max_len(1)
                    .map(|&lane| run_lane(trace, script, &survey, lane))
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

fn run_lane(
    trace: &Trace,
    script: &Script,
    survey: &Survey,
    (number, segment, policy): (usize, &Segment, &Policy),
) -> (LaneSummary, Vec<Finding>) {
    let mut symptoms = Symptoms::new(survey, policy, segment.frames.clone());
    let observe = |index: usize, step: &Step| symptoms.observe(index, trace.frames[index].dt, step);
    let (tally, totals) = Tally::of(trace, script, segment.frames.clone(), policy, observe);
    let summary = LaneSummary {
        segment: number,
        histograms: Histograms::new(policy, &tally),
        ..LaneSummary::new(policy, &tally, totals, trace.basis.output)
    };
    let findings = symptoms.diagnose(&summary);
    (summary, findings)
}

impl TerminalStats {
    fn new(trace: &Trace) -> Option<Self> {
        trace.replies.first()?;
        let acks: Distribution = trace.replies.iter().filter_map(|reply| reply.ack()).collect();
        let (mut pattern, mut clock) = (ReplyPattern::default(), 0);
        for frame in &trace.frames {
            clock += frame.dt;
            frame.output.get().inspect(|output| pattern.observe(clock + output));
        }
        Some(Self {
            ack_ms: acks.brief(),
            lost_acks: trace.replies.len() - acks.count() as usize,
            bytes: trace.replies.iter().map(|reply| u64::from(reply.bytes)).sum(),
            caveat: trace.route.caveat(&pattern).filter(|_| acks.count() > 0),
        })
    }
}
