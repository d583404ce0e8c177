//! Two runs side by side.

use super::{
    account, charts,
    document::{Block, Callout, Chart, Medium, Sparkline, Table, Tone, fact, figure},
};
use crate::{
    analysis::{
        Analysis,
        diff::{Diff, Trend, is_slower},
        words::{count, percent},
    },
    lanes::Origin,
    trace::Trace,
};

/// A run's frame times, kept so that its trace need not be.
pub struct Pictures {
    sparkline: Sparkline,
    chart: Chart,
}

impl Pictures {
    pub fn new(trace: &Trace, analysis: &Analysis, side: &str) -> Self {
        let title = format!("Frame time {side}");
        Self {
            sparkline: charts::frame_sparkline(trace, &title.to_lowercase()),
            chart: charts::frame_times(trace, &analysis.account.findings, &title),
        }
    }
}

pub fn document(diff: &Diff, pictures: [Pictures; 2], medium: Medium) -> Vec<Block> {
    let top = pictures[0].sparkline.top.max(pictures[1].sparkline.top);
    let mut figures =
        vec![Block::Facts(vec![fact("before", describe(&diff.before)), fact("after", describe(&diff.after))])];
    for Pictures { sparkline, chart } in pictures {
        figures.push(Block::Sparkline(Sparkline { top, ..sparkline }));
        figures.push(Block::Chart(Chart { least_top: top, ..chart }));
    }
    let curves = vec![charts::percentile_curve(&diff.before, "before"), charts::percentile_curve(&diff.after, "after")];
    figures.extend([Block::Chart(charts::percentiles(curves)), table(diff)]);
    figures.extend(notes(diff).into_iter().map(Block::Note));

    let title = vec![Block::Title("tickscope diff".into())];
    let verdict = vec![Block::Heading("Findings".into()), verdict(diff)];
    if medium == Medium::Terminal { [title, figures, verdict].concat() } else { [title, verdict, figures].concat() }
}

fn describe(run: &Analysis) -> String {
    let (source, lane) = (&run.source, run.main_lane());
    let stream = source.stream.as_ref().map_or(String::new(), |stream| format!(", {stream}"));
    let policy = match (lane.subject.spelling(), lane.subject.origin) {
        (Some(policy), _) if lane.subject.is_observed() => format!("observed to run {policy}"),
        (Some(policy), Origin::Assumed) => format!("with an unknown policy ({policy} assumed)"),
        (Some(policy), _) => format!("modelled under {policy}"),
        (None, _) => "observed".into(),
    };
    let part = if run.segments().count() > 1 {
        format!(" (the longest part, {} of the frames)", percent(lane.frames as f64 / run.frames.count as f64))
    } else {
        String::new()
    };
    let frames = count(run.frames.count as u64, "frame");
    let display = run.basis.display.describe();
    format!("{} ({}{stream}), {frames} {policy}{part}; display time from {display}", source.name, source.format)
}

fn table(diff: &Diff) -> Block {
    let mut table = Table::new(["", "before", "after", "change", ""]);
    for change in &diff.changes {
        let difference = change.before.zip(change.after).map(|(before, after)| after - before);
        let sign = if difference.is_some_and(|difference| difference >= 0.005) { "+" } else { "" };
        let remark = if change.assumed { "what-if" } else { change.verdict.map_or("", Into::into) };
        let difference = format!("{sign}{}", figure(difference));
        table.push(&change.figure, [figure(change.before), figure(change.after), difference, remark.into()]);
    }
    Block::Table(table)
}

fn notes(diff: &Diff) -> Vec<String> {
    let runs = [("before", &diff.before), ("after", &diff.after)];
    let mut notes = Vec::new();
    if diff.changes.iter().any(|change| change.assumed) {
        notes.push("what-if: the policy is assumed, so the figure is not the game's. Name one with --policy.".into());
    }
    if diff.before.basis != diff.after.basis {
        let note = "The two runs measure display time or output delay differently, so their animation error and \
                    presentation delay may differ for that reason alone.";
        notes.push(note.into());
    }
    for (side, run) in runs {
        if run.main_lane().is_error_zero_by_construction {
            notes.push(format!("Note on {side}: without display times, its animation error is zero by construction."));
        }
        notes.extend(run.notices.iter().map(|notice| format!("Note on {side}: {notice}.")));
    }
    notes
}

fn verdict(diff: &Diff) -> Block {
    let with = |trend: Trend| diff.findings.iter().filter(move |found| found.change == trend).map(|found| found.cause);
    let has_any = |trends: [Trend; 2]| trends.into_iter().any(|trend| with(trend).next().is_some());
    let (tone, headline) = match (has_any([Trend::Gone, Trend::Better]), has_any([Trend::New, Trend::Worse])) {
        (true, false) => (Tone::Good, "The findings are better."),
        (false, true) => (Tone::Bad, "The findings are worse."),
        (true, true) => (Tone::Neutral, "Some findings are better, and some worse."),
        (false, false) if is_slower([&diff.before, &diff.after]) => {
            (Tone::Bad, "The frames are slower, and no finding is better.")
        }
        (false, false) if diff.findings.is_empty() => (Tone::Neutral, "Nothing found in what either run can show."),
        (false, false) => (Tone::Neutral, "No finding is shown to be better or worse."),
    };
    let trends = [Trend::Gone, Trend::Better, Trend::Same, Trend::Changed, Trend::Worse, Trend::New, Trend::Unchecked];
    let facts = trends.into_iter().filter_map(|trend| {
        let names = Some(account::names(with(trend))).filter(|names| !names.is_empty())?;
        let remark = match trend {
            Trend::Changed => " (in both runs, but in one under another cause)",
            Trend::Unchecked => " (found in one run; the other cannot show it)",
            _ => "",
        };
        Some(fact(trend.into(), names + remark))
    });
    Block::Callout(Callout { tone, headline: headline.into(), facts: facts.collect() })
}
