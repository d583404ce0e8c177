//! What the dashboard leaves in the shell: the comparison table, and the command that gives it again.

use std::{cmp::Reverse, path::Path};

use super::{
    args::LiveArgs,
    options::{Pace, TraceArgs},
    report::analyse,
};
use crate::{
    analysis::{
        LaneSummary,
        findings::Finding,
        words::{count, duration, printable},
    },
    dashboard::{Dashboard, Playback},
    live::Outcome,
    report::{
        Block,
        lanes::{choice, comparison_table},
        text,
    },
    timestep::{MILLISECOND, Policy, spell_duration},
    trace::{DisplayBasis, SceneKind, import::Unit},
};

/// The summary should fit on the screen that the dashboard has just left.
const MOST_TABLES: usize = 3;

/// A command line that a shell reads back as it was meant.
struct CommandLine(Vec<String>);

impl CommandLine {
    fn option(&mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        self.0.extend(values.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]));
        self
    }

    fn line(&self, label: &str) -> String {
        let words: Vec<String> = self.0.iter().map(|word| printable(word)).collect();
        // Only a NUL cannot be quoted, and none is left in printable text.
        let quoted = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        format!("{label}: tickscope {quoted}\n")
    }
}

/// A table for each of the longest segments, one legend and, for a single comparison, the lane to choose.
fn compared<'a>(segments: impl Iterator<Item = &'a [LaneSummary]>, findings: &[Finding]) -> Vec<Block> {
    let mut segments: Vec<&[LaneSummary]> = segments.collect();
    let left_out = segments.len().saturating_sub(MOST_TABLES);
    segments.sort_by_key(|lanes| Reverse(lanes[0].frames));
    segments.truncate(MOST_TABLES);
    segments.sort_by_key(|lanes| lanes[0].segment);

    let (mut blocks, mut legends): (Vec<Block>, Vec<Block>) =
        segments.iter().map(|lanes| comparison_table(lanes).into()).unzip();
    blocks.extend(legends.pop());
    if let [lanes @ [_, _, ..]] = segments[..] {
        blocks.push(choice(lanes, findings));
    }
    if left_out > 0 {
        blocks.push(Block::Note(format!(
            "These cover the most frames. The report has {}.",
            count(left_out as u64, "more table")
        )));
    }
    blocks
}

pub fn of_live(dashboard: &Dashboard, outcome: &Outcome, args: &LiveArgs) -> String {
    let (length, lanes) = dashboard.summary();
    let lanes: Vec<_> = lanes.into_iter().map(|lane| lane.against(DisplayBasis::FrameStart)).collect();
    let setup = dashboard.setup();
    let load = dashboard.load();
    let acks = match [0.5, 0.99].map(|quantile| outcome.acks.quantile(quantile).map(duration)) {
        [Some(median), Some(tail)] => format!("acknowledged in {median} (p50), {tail} (p99)"),
        _ => "the terminal never answered, so delay is write time".into(),
    };
    let caveat = outcome.caveat.as_ref().map_or(String::new(), |caveat| format!("; {caveat}"));
    let frames = count(lanes.iter().map(|lane| lane.frames).max().unwrap_or(0), "frame");
    let mut blocks = vec![Block::Paragraph(format!("{frames} in {}; {acks}{caveat}", duration(length)))];
    blocks.extend(compared([&lanes[..]].into_iter(), &[]));

    let mut command = CommandLine(Vec::new());
    command
        .option("policy", setup.policies.iter().map(Policy::short_name))
        .option("fps", [dashboard.fps()])
        .option("scene", (setup.scene != SceneKind::default()).then(|| setup.scene.name()))
        .option("tick-cost", (dashboard.tick_cost() > 0).then(|| spell_duration(dashboard.tick_cost())))
        .option(
            "hitch",
            load.hitch.map(|(length, every)| format!("{}/{}", spell_duration(length), spell_duration(every))),
        )
        .option("jitter", (load.jitter > 0).then(|| spell_duration(load.jitter)))
        .option("display-hz", args.lanes.display_hz)
        .option("pace", (args.screen.pace == Pace::Ack).then_some("ack"))
        .option("duration", [spell_duration((length / (100 * MILLISECOND)).max(1) * 100 * MILLISECOND)]);
    command.0.extend(args.burn.then(|| "--burn".into()));

    let recordings = outcome.recordings.iter().map(|recording| {
        let replay = CommandLine(vec!["replay".into(), recording.path.display().to_string()]);
        replay.line(&format!("recorded {}", count(recording.frames as u64, "frame")))
    });
    text::render(&blocks) + "\n" + &command.line("again") + &recordings.collect::<String>()
}

/// What to name so as to read the same frames again. None if they came through a pipe.
fn rereadable(argument: &str, outcome: &Outcome) -> Option<String> {
    if let Some(file) = &outcome.followed_file {
        return Some(file.display().to_string());
    }
    let is_pipe = argument == "-" || Path::new(argument).metadata().is_ok_and(|metadata| !metadata.is_file());
    (!is_pipe).then(|| argument.to_owned())
}

/// The table covers the whole trace, however much of it was played, so that `report` gives the same one.
pub fn of_replay(playback: &Playback, outcome: &Outcome, args: &TraceArgs) -> String {
    let analysis = analyse(playback.trace(), playback.plan());
    let overrides = playback.overrides();
    let file = &args.file;
    let frames = count(analysis.frames.count as u64, "frame");
    let mut blocks = vec![Block::Paragraph(format!(
        "{}: {frames} in {}",
        analysis.source.name,
        duration(playback.trace().frames.duration())
    ))];
    blocks.extend(compared(analysis.segments(), &analysis.account.findings));

    let Some(source) = rereadable(&args.trace, outcome) else {
        return text::render(&blocks)
            + "\nA pipe keeps no frames. To report on them later, pipe through `tee run.csv`.\n";
    };
    // A followed capture may have moved on to the game's next run, which need not be its longest.
    let read = &playback.trace().source;
    let has_choice = outcome.followed_file.is_some() && !read.other_streams.is_empty();
    let stream = if has_choice { &read.stream } else { &file.stream };
    let mut command = CommandLine(vec!["report".into(), source]);
    command
        .option("policy", overrides.policies.iter().map(Policy::short_name))
        .option("tick-rate", overrides.tick_rate.filter(|_| overrides.policies.is_empty()))
        .option("tick-cost", overrides.tick_cost.map(spell_duration))
        .option("display-hz", overrides.refresh)
        .option("stream", stream)
        .option("column", &file.column)
        .option("unit", file.unit.map(Unit::name))
        .option("from", file.from.map(spell_duration))
        .option("until", file.until.map(spell_duration));
    text::render(&blocks) + "\n" + &command.line("again")
}
