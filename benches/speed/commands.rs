//! The commands that need no terminal, each as a whole process.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use tickscope::timestep::PRESETS;

use crate::{
    heading,
    inputs::{Format, file},
    pty::BINARY,
    quantile, row,
};

const MILLION: usize = 1_000_000;
const SIZES: [usize; 3] = [10_000, MILLION, 10 * MILLION];
/// It reports the time of its own scan, which leaves out starting Python and importing polars.
const POLARS: &str = "import sys, time, polars as pl
start = time.perf_counter()
interval = pl.col(sys.argv[2])
print(pl.scan_csv(sys.argv[1], null_values='NA', skip_lines=int(sys.argv[3])).select(
    [interval.quantile(q).alias(str(q)) for q in (0.5, 0.9, 0.99)] + [interval.max()]).collect())
print('took', time.perf_counter() - start, file=sys.stderr)";

/// Fitting needs all the columns, so this is the least that polars would have to read for it.
const POLARS_WHOLE: &str = "import sys, time, polars as pl
start = time.perf_counter()
print(pl.scan_csv(sys.argv[1], skip_lines=1, infer_schema_length=1000).max().collect())
print('took', time.perf_counter() - start, file=sys.stderr)";

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    bytes: f64,
}

/// Runs a command line under GNU time, with its output thrown away.
fn run(words: &[&str]) -> Cost {
    let start = Instant::now();
    let output = Command::new("time").args(["-f", "%M"]).args(words).stdout(Stdio::null()).output().unwrap();
    let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8(output.stderr).unwrap());
    assert!(output.status.success(), "{words:?}: {said}");
    let own_time = said.lines().find_map(|line| line.strip_prefix("took ")?.parse().ok());
    let kilobytes: f64 = said.lines().last().unwrap().parse().unwrap();
    Cost { seconds: own_time.unwrap_or(seconds), bytes: kilobytes * 1024.0 }
}

/// The median cost of each. They take turns, so that a slow minute on the machine falls on all alike.
fn side_by_side<const N: usize>(rounds: usize, commands: &[Vec<&str>; N]) -> [Cost; N] {
    let rounds: Vec<[Cost; N]> = (0..=rounds).map(|_| commands.each_ref().map(|words| run(words))).collect();
    std::array::from_fn(|index| {
        // The first round only fills the page cache.
        let median = |of: fn(Cost) -> f64| quantile(rounds[1..].iter().map(|round| of(round[index])), 0.5);
        Cost { seconds: median(|it| it.seconds), bytes: median(|it| it.bytes) }
    })
}

/// `TRACE` in the arguments stands for the path.
fn tickscope<'a>(arguments: &'a str, path: &'a str) -> Vec<&'a str> {
    [BINARY].into_iter().chain(arguments.split(' ').map(|word| if word == "TRACE" { path } else { word })).collect()
}

fn report_of<'a>(policies: impl Iterator<Item = &'a str>) -> String {
    policies.fold("report TRACE".into(), |arguments, policy| arguments + " --policy " + policy)
}

pub fn against_polars() {
    let presets = report_of(PRESETS.iter().map(|preset| preset.name));
    let path = file(Format::PresentMon, MILLION);
    let polars = vec!["python3", "-c", POLARS, &path, "MsBetweenAppStart", "0"];
    let commands =
        [polars, tickscope("report TRACE", &path), tickscope("tune TRACE", &path), tickscope(&presets, &path)];
    compare("A PresentMon capture", ["polars' scan", "`report`", "`tune`", "`report`, every preset"], &commands);
    println!();

    let path = file(Format::Observed, MILLION);
    let polars = vec!["python3", "-c", POLARS, &path, "dt_ns", "1"];
    let whole = vec!["python3", "-c", POLARS_WHOLE, &path];
    // It reads the whole file before it cuts, and then has next to nothing to analyse.
    let reading = tickscope("report TRACE --until 1s", &path);
    let commands = [polars, whole, reading, tickscope("report TRACE", &path), tickscope("tune TRACE", &path)];
    let names = ["polars' scan", "polars, every column", "Reading alone", "`report`", "`tune`"];
    compare("An observed game", names, &commands);
}

/// Against the first.
fn compare<const N: usize>(title: &str, names: [&str; N], commands: &[Vec<&str>; N]) {
    let costs = side_by_side(11, commands);
    heading(title, &["ms", "of polars", "MB"]);
    for (name, Cost { seconds, bytes }) in names.into_iter().zip(costs) {
        row(
            name,
            [
                format!("{:.0}", seconds * 1e3),
                format!("{:.2}x", seconds / costs[0].seconds),
                format!("{:.0}", bytes / 1e6),
            ],
        );
    }
}

const SCALING: [&str; 5] = ["10,000 frames, ms", "1 million, ms", "10 million, ms", "growth", "bytes a frame"];

fn scaling(name: &str, arguments: &str, format: Format) {
    let paths = SIZES.map(|count| file(format, count));
    let costs = side_by_side(3, &paths.each_ref().map(|path| tickscope(arguments, path)));
    let [_, large, huge] = costs;
    let growth = [format!("{:.1}x", huge.seconds / large.seconds), format!("{:.0}", huge.bytes / SIZES[2] as f64)];
    row(name, costs.map(|cost| format!("{:.0}", cost.seconds * 1e3)).into_iter().chain(growth));
}

pub fn each_command() {
    heading("Command", &SCALING);
    let reports = ["text", "json", "markdown", "html"].map(|format| format!("report TRACE --format {format}"));
    let exports = ["csv", "ticks", "perfetto", "hlog"].map(|target| format!("export TRACE --to {target}"));
    for arguments in reports.into_iter().chain(exports).chain(["diff TRACE TRACE", "tune TRACE"].map(String::from)) {
        scaling(&format!("`{}`", arguments.replace(" TRACE", "")), &arguments, Format::PresentMon);
    }
    let [check] = side_by_side(5, &[tickscope("check", "")]);
    println!("\n`check` takes {:.0} ms.", check.seconds * 1e3);
}

pub fn each_importer() {
    heading("`report` of", &SCALING);
    for format in [Format::Observed, Format::Native, Format::MangoHud, Format::Fraps, Format::List, Format::CapFrameX] {
        scaling(&format!("{format:?}"), "report TRACE", format);
    }
}
