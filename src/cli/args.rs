//! The commands. Their doc comments are the help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::options::{FileOptions, GateOptions, LaneOptions, ScreenOptions, TraceArgs, hitch, short_duration, speed};
use crate::{
    timestep::{Nanos, Rate, parse_duration},
    trace::bundled,
};

const EXAMPLES: &str = "\
Examples:
  tickscope                                  the live dashboard; ? lists the keys
  tickscope --policy clamp:5 --policy godot  compare two policies live
  tickscope --record run.csv --duration 10s  record this terminal's timing
  tickscope replay love-hitch                play a bundled trace
  tickscope report capture.csv               why does this game stutter?
  tickscope tune capture.csv                 which policy would suit it?

Exit status: 0 done, 1 a gate or check failed, 2 bad usage or input.";

fn with_traces(examples: &str) -> String {
    format!(
        "TRACE is a path, - for standard input, a bundled trace ({}), or a generator such as \
         synth:144hz,jitter=0.3ms,hitch=100ms/2s,timer=1ms,for=30s,seed=1. A file can be a tickscope trace, a capture \
         from PresentMon, OCAT, FrameView, CapFrameX, MangoHud or Fraps, or any list or table of frame times.\n\n\
         Examples:\n  {}",
        bundled::names(),
        examples.replace('\n', "\n  ")
    )
}

/// A terminal visualizer and timing profiler for fixed-timestep game loops
///
/// With no command, runs a game loop against this terminal's real redraw cadence and shows what it does.
#[derive(Debug, Parser)]
#[command(name = "tickscope", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub live: LiveArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play a trace in the dashboard, or follow a running game
    #[command(after_help = with_traces(
        "tickscope replay capture.csv --policy unity --policy godot\n\
         tickscope replay --follow ~/.local/share/love/mygame/traces\n\
         TICKSCOPE_TRACE=- love mygame 2>/dev/null | tickscope replay -"
    ))]
    Replay(ReplayArgs),
    /// Say why a trace stutters, with its figures and histograms
    #[command(after_help = with_traces(
        "tickscope report love-hitch\n\
         tickscope report capture.csv --from 10s --format html > report.html\n\
         tickscope report run.csv --fail-if 'interval.p99>20ms' --fail-if 'speed<99%'"
    ))]
    Report(ReportArgs),
    /// Write a trace's frames or ticks under a policy, for other tools
    #[command(after_help = with_traces(
        "tickscope export run.csv --to csv --policy drop:8\n\
         tickscope export capture.csv --to perfetto -o capture.json"
    ))]
    Export(ExportArgs),
    /// Search for the policy that suits a trace
    #[command(after_help = with_traces(
        "tickscope tune capture.csv --policy bevy --max-delay 40ms\n\
         tickscope tune run.csv --tick-cost 4ms --tick-rates 30,60,120 --emit lua"
    ))]
    Tune(TuneArgs),
    /// Compare two runs
    #[command(after_help = with_traces(
        "tickscope diff before.csv after.csv\n\
         tickscope diff capture.csv capture.csv --before-policy unity --after-policy drop:8"
    ))]
    Diff(DiffArgs),
    /// Test a policy for determinism, smoothness, hitch recovery and step rate
    #[command(after_help = "Examples:\n  tickscope check\n  tickscope check --policy variable")]
    Check(CheckArgs),
    /// List the engine presets and the stages that policies are made of
    Policies,
    /// Print a drop-in file that records a game's loop
    #[command(after_help = "Examples:\n  tickscope recorder love > mygame/tickscope.lua\n  \
                            tickscope recorder godot > mygame/tickscope.gd\n\n\
                            The file's first lines say how to use it. A Rust game uses the module tickscope::record.")]
    Recorder {
        /// The game's engine
        engine: Engine,
    },
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  tickscope completions bash > ~/.local/share/bash-completion/completions/tickscope"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  tickscope man | man -l -")]
    Man,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Engine {
    /// LÖVE: save it as tickscope.lua
    Love,
    /// Godot 3 and 4: save it as tickscope.gd
    Godot,
    /// Browsers, Phaser and Node: save it as tickscope.mjs
    Js,
    /// C and C++: save it as tickscope.h
    C,
}

#[derive(Debug, Args)]
pub struct LiveArgs {
    /// The most frames a second; the terminal's acknowledgements can slow them
    #[arg(long, default_value = "144", value_name = "RATE")]
    pub fps: Rate,
    /// Write a trace of the run
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "record")]
    pub force: bool,
    /// Really spend the focused lane's tick cost, so that the cadence suffers
    #[arg(long)]
    pub burn: bool,
    /// Stall this long, this often, such as 100ms/2s
    #[arg(long, value_name = "TIME/PERIOD", value_parser = hitch)]
    pub hitch: Option<(Nanos, Nanos)>,
    /// Start each frame up to this far from its deadline
    #[arg(long, value_name = "TIME", value_parser = short_duration)]
    pub jitter: Option<Nanos>,
    #[command(flatten)]
    pub screen: ScreenOptions,
    #[command(flatten)]
    pub lanes: LaneOptions,
}

#[derive(Debug, Args)]
#[command(mut_arg("trace", |trace| trace.index(1).required(false).default_value("").hide_default_value(true)
    .help("A file, -, a bundled trace or a synth: generator [default: choose from the traces at hand]")))]
pub struct ReplayArgs {
    /// Keep reading as the file grows; for a folder, follow its newest CSV file
    #[arg(long, conflicts_with_all = ["from", "until"])]
    pub follow: bool,
    /// Play from the start at this speed, instead of opening paused on the longest frame
    #[arg(long, value_name = "FACTOR", value_parser = speed)]
    pub speed: Option<f64>,
    /// The most redraws a second
    #[arg(long, default_value = "60", value_name = "RATE")]
    pub fps: Rate,
    #[command(flatten)]
    pub screen: ScreenOptions,
    #[command(flatten)]
    pub input: TraceArgs,
    /// A second trace, to show under the first on the same scale
    #[arg(index = 2, value_name = "OTHER")]
    pub other: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
}

#[derive(Debug, Args)]
pub struct ReportArgs {
    /// What to write
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub gates: GateOptions,
    #[command(flatten)]
    pub input: TraceArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// A row for each frame of the first lane
    Csv,
    /// A row for each tick of the first lane's scene
    Ticks,
    /// Chrome trace JSON of every lane, for ui.perfetto.dev
    Perfetto,
    /// An HdrHistogram interval log of the first lane
    Hlog,
}

#[derive(Debug, Args)]
pub struct ExportArgs {
    /// What to write
    #[arg(long, value_name = "TARGET")]
    pub to: Target,
    /// Write to a file; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "output")]
    pub force: bool,
    #[command(flatten)]
    pub input: TraceArgs,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Language {
    Lua,
}

#[derive(Debug, Args)]
pub struct TuneArgs {
    /// What to write
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// The most presentation delay to accept, at the 99th percentile
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub max_delay: Option<Nanos>,
    /// The tick rates that the game could use [default: its current one]
    #[arg(long, value_name = "RATES", value_delimiter = ',')]
    pub tick_rates: Vec<Rate>,
    /// Print a LÖVE loop that runs the recommendation, in place of the report
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "format")]
    pub emit: Option<Language>,
    #[command(flatten)]
    pub input: TraceArgs,
}

#[derive(Debug, Args)]
pub struct DiffArgs {
    /// The earlier trace
    pub before: String,
    /// The later trace, which --fail-if checks
    pub after: String,
    /// The policy of the earlier run, in place of its recorded one
    #[arg(long, value_name = "POLICY")]
    pub before_policy: Option<String>,
    /// The policy of the later run, in place of its recorded one
    #[arg(long, value_name = "POLICY")]
    pub after_policy: Option<String>,
    /// What to write
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub gates: GateOptions,
    #[command(flatten)]
    pub lanes: LaneOptions,
    #[command(flatten)]
    pub file: FileOptions,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// The policy to test; repeat it for more [default: clamp:5]
    #[arg(long)]
    pub policy: Vec<String>,
    /// Ticks a second, for policies without an @RATE
    #[arg(long, value_name = "RATE")]
    pub tick_rate: Option<Rate>,
}
