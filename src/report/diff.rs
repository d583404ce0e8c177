//! Two runs side by side.

use serde::Serialize;

use super::document::{Block, Table, fact, figure};
use crate::analysis::{Analysis, LaneSummary, findings::Cause, words};

#[derive(Debug, Serialize)]
pub struct Diff {
    pub before: Analysis,
    pub after: Analysis,
    changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
struct Change {
    figure: &'static str,
    before: Option<f64>,
    after: Option<f64>,
    /// "better" or "worse", where the change is large enough to mean something.
    verdict: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Better {
    Higher,
    Lower,
    NearerTo(f64),
}

type Figure = fn(&Analysis, &LaneSummary) -> Option<f64>;

fn per_minute(amount: f64, frames: f64, fps: Option<f64>) -> Option<f64> {
    Some(amount * 60.0 * fps? / frames)
}

/// Counts are per minute, since two runs are rarely equally long. The number is the least change that counts.
const FIGURES: [(&str, Better, f64, Figure); 13] = [
    ("average fps", Better::Higher, 0.5, |_, lane| lane.fps),
    ("1% low fps", Better::Higher, 0.5, |run, _| run.frames.low_1_percent_fps),
    ("frame interval p50, ms", Better::Lower, 0.1, |run, _| Some(run.frames.interval_ms?.p50)),
    ("frame interval p99, ms", Better::Lower, 0.5, |run, _| Some(run.frames.interval_ms?.p99)),
    ("longest frame, ms", Better::Lower, 2.0, |_, lane| Some(lane.longest_frame_ms)),
    ("stutters a minute", Better::Lower, 0.5, |run, _| {
        per_minute(run.frames.stutters as f64, run.frames.count as f64, run.frames.average_fps)
    }),
    ("speed, %", Better::NearerTo(100.0), 0.2, |_, lane| Some(100.0 * lane.speed?)),
    ("dropped ms a minute", Better::NearerTo(0.0), 5.0, |_, lane| {
        per_minute(lane.dropped_ms, lane.frames as f64, lane.fps)
    }),
    ("triggers a minute", Better::Lower, 0.5, |_, lane| per_minute(lane.triggers as f64, lane.frames as f64, lane.fps)),
    ("largest burst, ticks", Better::Lower, 0.5, |_, lane| Some(lane.largest_burst as f64)),
    ("animation error mean, ms", Better::Lower, 0.02, |_, lane| Some(lane.animation_error_ms?.mean)),
    ("animation error p99, ms", Better::Lower, 0.1, |_, lane| Some(lane.animation_error_ms?.p99)),
    ("presentation delay mean, ms", Better::Lower, 0.5, |_, lane| Some(lane.presentation_delay_ms?.mean)),
];

/// The first lane of the longest segment.
fn main_lane(run: &Analysis) -> &LaneSummary {
    let firsts = run.segments().map(|lanes| &lanes[0]);
    firsts.max_by_key(|lane| lane.frames).unwrap_or(&run.lanes[0])
}

impl Diff {
    pub fn new(before: Analysis, after: Analysis) -> Self {
        let changes = FIGURES.map(|(figure, better, least, of)| {
            let (before, after) = (of(&before, main_lane(&before)), of(&after, main_lane(&after)));
            let badness = |value: f64| match better {
                Better::Higher => -value,
                Better::Lower => value,
                Better::NearerTo(ideal) => (value - ideal).abs(),
            };
            let verdict = before.map(badness).zip(after.map(badness)).and_then(|(was, is)| {
                ((is - was).abs() > least.max(0.05 * was.abs())).then_some(if is < was { "better" } else { "worse" })
            });
            Change { figure, before, after, verdict }
        });
        Self { before, after, changes: changes.into() }
    }

    pub fn document(&self) -> Vec<Block> {
        let describe = |run: &Analysis| {
            let lane = main_lane(run);
            let segment = if lane.frames < run.frames.count as u64 && run.lanes.iter().any(|lane| lane.segment > 0) {
                format!(" (segment {}, the longest)", lane.segment)
            } else {
                String::new()
            };
            let (source, frames) = (&run.source, words::count(run.frames.count as u64, "frame"));
            let stream = source.stream.as_ref().map_or(String::new(), |stream| format!(", {stream}"));
            let display = run.basis.display.describe();
            format!(
                "{} ({}{stream}), {frames} under {}{segment}; display time from {display}",
                source.name, source.format, lane.subject.policy
            )
        };
        let mut table = Table::new(["", "before", "after", "change", ""]);
        for change in &self.changes {
            let difference = change.before.zip(change.after).map(|(before, after)| after - before);
            let sign = if difference.is_some_and(|difference| difference >= 0.005) { "+" } else { "" };
            let difference = format!("{sign}{}", figure(difference));
            table.push(
                change.figure,
                [figure(change.before), figure(change.after), difference, change.verdict.unwrap_or("").into()],
            );
        }
        let mut blocks = vec![
            Block::Title("tickscope diff".into()),
            Block::Facts(vec![fact("before", describe(&self.before)), fact("after", describe(&self.after))]),
            Block::Table(table),
            Block::Heading("Findings".into()),
            self.findings(),
        ];
        if self.before.basis != self.after.basis {
            let note = "The two runs measure display time or output delay differently, so their animation error \
                        and presentation delay may differ for that reason alone.";
            blocks.push(Block::Note(note.into()));
        }
        blocks
    }

    fn findings(&self) -> Block {
        let has = |run: &Analysis, cause| run.findings.iter().any(|finding| finding.cause == cause);
        let groups =
            [("gone", (true, false)), ("remain", (true, true)), ("new", (false, true))].map(|(label, state)| {
                let causes = Cause::ALL
                    .into_iter()
                    .filter(|&cause| (has(&self.before, cause), has(&self.after, cause)) == state);
                let names = causes.map(Cause::name).collect::<Vec<_>>().join(", ");
                fact(label, if names.is_empty() { "none".into() } else { names })
            });
        Block::Facts(groups.into())
    }
}
