//! What changed between two runs. Serialized, this is `diff --format json`.

use serde::Serialize;

use super::{
    findings::Cause,
    fit::LoopReport,
    frame_stats::FrameStats,
    lane_summary::LaneSummary,
    metrics::{Better, Metric, Statistic, Unit, frames, game_loop, lane},
    summary::Analysis,
};
use crate::lanes::Origin;

/// Two runs of the same game differ by about this much.
const RUN_TO_RUN: f64 = 0.05;

#[derive(Debug, Serialize)]
pub struct Diff {
    pub before: Analysis,
    pub after: Analysis,
    pub changes: Vec<Change>,
    pub findings: Vec<CauseChange>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub figure: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// None where the change is too small to mean anything, or is not about the game.
    pub verdict: Option<Trend>,
    /// Whether the figure rests on an assumed policy.
    pub assumed: bool,
}

#[derive(Debug, Serialize)]
pub struct CauseChange {
    pub cause: Cause,
    pub change: Trend,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Trend {
    Gone,
    Better,
    Same,
    /// It is still there, under another cause's name.
    Changed,
    Worse,
    New,
    /// One of the runs cannot show it.
    Unchecked,
}

impl From<Trend> for &str {
    fn from(trend: Trend) -> Self {
        match trend {
            Trend::Gone => "gone",
            Trend::Better => "better",
            Trend::Same => "remain",
            Trend::Changed => "changed",
            Trend::Worse => "worse",
            Trend::New => "new",
            Trend::Unchecked => "unchecked",
        }
    }
}

#[derive(Clone, Copy)]
enum Of {
    Frames(&'static Metric<FrameStats>),
    Loop(&'static Metric<LoopReport>),
    /// The main lane's frames, which are the game's even under an assumed policy.
    LaneFrames(&'static Metric<LaneSummary>),
    Policy(&'static Metric<LaneSummary>),
}

#[derive(Clone, Copy)]
enum Take {
    Plain,
    /// Two runs are rarely equally long.
    PerMinute,
    Mean,
    Percentile(f64),
}

/// Each with the least change that counts, in the unit shown.
static ROWS: [(Of, Take, f64); 15] = [
    (Of::LaneFrames(&lane::FPS), Take::Plain, 0.5),
    (Of::Frames(&frames::LOW_1), Take::Plain, 0.5),
    (Of::Frames(&frames::INTERVAL), Take::Percentile(50.0), 0.1),
    (Of::Frames(&frames::INTERVAL), Take::Percentile(99.0), 0.5),
    (Of::LaneFrames(&lane::LONGEST_FRAME), Take::Plain, 2.0),
    (Of::Frames(&frames::STUTTERS), Take::PerMinute, 0.5),
    (Of::Loop(&game_loop::TICK_COST), Take::Mean, 0.1),
    (Of::Loop(&game_loop::LOAD), Take::Plain, 1.0),
    (Of::Policy(&lane::SPEED), Take::Plain, 0.2),
    (Of::Policy(&lane::DROPPED), Take::PerMinute, 5.0),
    (Of::Policy(&lane::TRIGGERS), Take::PerMinute, 0.5),
    (Of::Policy(&lane::LARGEST_BURST), Take::Plain, 0.5),
    (Of::Policy(&lane::ANIMATION_ERROR), Take::Mean, 0.02),
    (Of::Policy(&lane::ANIMATION_ERROR), Take::Percentile(99.0), 0.1),
    (Of::Policy(&lane::PRESENTATION_DELAY), Take::Mean, 0.5),
];

impl Diff {
    pub fn new(before: Analysis, after: Analysis) -> Self {
        let runs = [&before, &after];
        let changes = ROWS.iter().map(|&(of, take, least)| match of {
            Of::Frames(metric) => change(metric, take, least, runs.map(|run| (&run.frames, minutes(run)))),
            Of::Loop(metric) => change(metric, take, least, runs.map(|run| (&run.game_loop, minutes(run)))),
            Of::LaneFrames(metric) => change(metric, take, least, runs.map(main_lane)),
            Of::Policy(metric) => {
                let change = change(metric, take, least, runs.map(main_lane));
                let assumed = runs.iter().any(|run| run.main_lane().subject.origin == Origin::Assumed);
                Change { assumed, verdict: change.verdict.filter(|_| !assumed), ..change }
            }
        });
        let changes = changes.filter(|change| change.before.or(change.after).is_some()).collect();
        let of_cause = |&cause: &Cause| Some(CauseChange { cause, change: cause_trend(cause, runs)? });
        let findings = Cause::ALL.iter().filter_map(of_cause).collect();
        Self { before, after, changes, findings }
    }
}

fn minutes(run: &Analysis) -> f64 {
    run.frames.total_ms / 60e3
}

/// With its length in minutes.
fn main_lane(run: &Analysis) -> (&LaneSummary, f64) {
    let lane = run.main_lane();
    (lane, lane.fps.map_or(0.0, |fps| lane.frames as f64 / fps / 60.0))
}

fn change<T>(metric: &Metric<T>, take: Take, least: f64, sides: [(&T, f64); 2]) -> Change {
    let (name, unit) = (metric.name, metric.unit);
    let figure = match take {
        Take::Plain => format!("{name}{}", unit.suffix()),
        Take::PerMinute if unit == Unit::Millis => format!("{name} ms a minute"),
        Take::PerMinute => format!("{name} a minute"),
        Take::Mean => format!("{name} mean{}", unit.suffix()),
        Take::Percentile(percent) => format!("{name} p{percent}{}", unit.suffix()),
    };
    let [before, after] = sides.map(|(of, minutes)| match take {
        Take::Plain | Take::Mean => metric.value(of, Statistic::Mean),
        Take::PerMinute => metric.value(of, Statistic::Mean).filter(|_| minutes > 0.0).map(|total| total / minutes),
        Take::Percentile(percent) => metric.value(of, Statistic::Percentile(percent)),
    });
    let verdict = before.zip(after).and_then(|(was, is)| trend(metric.better, was, is, least / unit.shown(1.0)));
    let [before, after] = [before, after].map(|value| value.map(|value| unit.shown(value)));
    Change { figure, before, after, verdict, assumed: false }
}

fn trend(better: Better, before: f64, after: f64, least: f64) -> Option<Trend> {
    let (was, is) = (better.badness(before), better.badness(after));
    ((is - was).abs() > least.max(RUN_TO_RUN * was.abs())).then_some(if is < was {
        Trend::Better
    } else {
        Trend::Worse
    })
}

/// Whether the frames slowed down and the slowest got no faster. A hitch that is lost among them is not mended.
pub fn is_slower([before, after]: [&Analysis; 2]) -> bool {
    let ratio = |fps: fn(&FrameStats) -> Option<f64>| Some(fps(&after.frames)? / fps(&before.frames)?);
    ratio(|stats| stats.average_fps).is_some_and(|ratio| ratio < 1.0 - RUN_TO_RUN)
        && ratio(|stats| stats.low_1_percent_fps).is_some_and(|ratio| ratio < 1.0 + RUN_TO_RUN)
}

/// None for a cause that neither run has.
fn cause_trend(cause: Cause, [before, after]: [&Analysis; 2]) -> Option<Trend> {
    let impact = |run: &Analysis, counts: &dyn Fn(Cause) -> bool| {
        let findings = run.account.findings.iter().filter(|finding| counts(finding.cause));
        findings.map(|finding| finding.impact_ms).sum::<f64>() / minutes(run)
    };
    let [was, is] = [before, after].map(|run| impact(run, &|other| other == cause));
    // Eight slow frames in a row are a slowdown and seven are hitches, so one of these can shrink as the frames worsen.
    let all_mended = impact(before, &Cause::is_slow_frames) - impact(after, &Cause::is_slow_frames);
    let has_moved = cause.is_slow_frames() && (all_mended < (was - is) / 2.0 || is_slower([before, after]));
    Some(match (before.account.has(cause), after.account.has(cause)) {
        (false, false) => return None,
        (true, false) if after.account.lack(cause).is_some() => Trend::Unchecked,
        (false, true) if before.account.lack(cause).is_some() => Trend::Unchecked,
        (true, false) if has_moved || after.account.reported_as(cause) != cause => Trend::Changed,
        (true, false) => Trend::Gone,
        (false, true) if before.account.reported_as(cause) != cause => Trend::Changed,
        (false, true) => Trend::New,
        (true, true) => match trend(Better::Lower, was, is, 0.0) {
            Some(Trend::Better) if has_moved => Trend::Changed,
            trend => trend.unwrap_or(Trend::Same),
        },
    })
}
