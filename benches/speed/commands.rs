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
    quantile, row, stepper,
};

const MILLION: usize = 1_000_000;
const SIZES: [usize; 3] = [10_000, MILLION, 10 * MILLION];
const POLARS: &str = "import sys, polars as pl
interval = pl.col('MsBetweenAppStart')
print(pl.scan_csv(sys.argv[1], null_values='NA').select(
    [interval.quantile(q).alias(str(q)) for q in (0.5, 0.9, 0.99)] + [interval.max()]).collect())";

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    bytes: f64,
}

/// Runs a command line under GNU time, with its output thrown away.
fn run(words: &[&str]) -> Cost {
    let start = Instant::now();
    let output = Command::new("time").args(["-f", "%U %S %M"]).args(words).stdout(Stdio::null()).output().unwrap();
    let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8(output.stderr).unwrap());
    assert!(output.status.success(), "{words:?}: {said}");
    let figures: Vec<f64> = said.lines().last().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    Cost { seconds, cpu_seconds: figures[0] + figures[1], bytes: figures[2] * 1024.0 }
}

/// The median cost of each. They take turns, so that a slow minute on the machine falls on all alike.
fn side_by_side<const N: usize>(rounds: usize, commands: &[Vec<&str>; N]) -> [Cost; N] {
    let rounds: Vec<[Cost; N]> = (0..=rounds).map(|_| commands.each_ref().map(|words| run(words))).collect();
    std::array::from_fn(|index| {
        // The first round only fills the page cache.
        let median = |of: fn(Cost) -> f64| quantile(rounds[1..].iter().map(|round| of(round[index])), 0.5);
        Cost {
            seconds: median(|it| it.seconds),
            cpu_seconds: median(|it| it.cpu_seconds),
            bytes: median(|it| it.bytes),
        }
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
    let (path, presets) = (file(Format::PresentMon, MILLION), report_of(PRESETS.iter().map(|preset| preset.name)));
    let commands = [
        vec!["python3", "-c", POLARS, &path],
        vec!["python3", "-c", "import polars"],
        tickscope("report TRACE", &path),
        tickscope(&presets, &path),
    ];
    let costs = side_by_side(11, &commands);
    heading("Work", &["ms", "of polars", "MB", "of polars"]);
    let names = ["polars, percentiles alone", "of which starting Python", "`report`", "`report`, eleven presets"];
    for (name, Cost { seconds, bytes, .. }) in names.into_iter().zip(costs) {
        let (time, memory) = (seconds / costs[0].seconds, bytes / costs[0].bytes);
        let (millis, megabytes) = (seconds * 1e3, bytes / 1e6);
        row(name, [format!("{millis:.0}"), format!("{time:.2}x"), format!("{megabytes:.0}"), format!("{memory:.3}x")]);
    }
}

const SCALING: [&str; 5] = ["10,000 frames, ms", "1 million, ms", "10 million, ms", "growth", "bytes a frame"];

fn scaling(name: &str, arguments: &str, format: Format) {
    let paths = SIZES.map(|count| file(format, count));
    let costs = side_by_side(5, &paths.each_ref().map(|path| tickscope(arguments, path)));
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
    for format in [Format::Native, Format::MangoHud, Format::Fraps, Format::List, Format::CapFrameX] {
        scaling(&format!("{format:?}"), "report TRACE", format);
    }
}

pub fn tune() {
    const POLICY: &str = "mean:4+drop:8";
    let (path, lanes) = (file(Format::PresentMon, MILLION), report_of([POLICY; 21].into_iter()));
    let found = Command::new(BINARY).args(["tune", &path, "--format", "json"]).output().unwrap().stdout;
    let candidates = serde_json::from_slice::<serde_json::Value>(&found).unwrap()["searched"].as_f64().unwrap();
    let commands = ["tune TRACE", &lanes, &report_of([POLICY].into_iter())].map(String::from);
    let [tune, many, one] = side_by_side(5, &commands.each_ref().map(|arguments| tickscope(arguments, &path)));
    let per_frame = |seconds: f64, lanes: f64| format!("{:.1}", seconds * 1e9 / lanes / MILLION as f64);

    heading("Work", &["CPU ns a frame"]);
    row("The bare stepper", [format!("{:.1}", stepper::cost(POLICY))]);
    row("A lane of `report`", [per_frame(many.cpu_seconds - one.cpu_seconds, 20.0)]);
    row(&format!("`tune`, for each of {candidates} candidates"), [per_frame(tune.cpu_seconds, candidates)]);
    println!("\n`tune` keeps {:.1} cores busy.", tune.cpu_seconds / tune.seconds);
}
