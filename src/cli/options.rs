//! Options that several commands share.

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};

use crate::{
    analysis::gate::Gate,
    dashboard::Glyphs,
    lanes::Overrides,
    timestep::{Nanos, ParseError, Policy, Rate, SECOND, parse_duration},
    trace::{
        SceneKind,
        import::{self, Unit},
    },
};

#[derive(Debug, Args)]
pub struct TraceArgs {
    /// A file, -, a bundled trace or a synth: generator
    pub trace: String,
    #[command(flatten)]
    pub lanes: LaneOptions,
    #[command(flatten)]
    pub file: FileOptions,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Lanes")]
pub struct LaneOptions {
    /// Such as clamp:5, mean:4+drop:8@120/raw or godot (see `tickscope policies`); repeat it for more lanes
    /// [default: the recorded one, else clamp:5]
    #[arg(long)]
    pub policy: Vec<String>,
    /// Ticks a second, for policies without an @RATE [default: the preset's own, else 60]
    #[arg(long, value_name = "RATE")]
    pub tick_rate: Option<Rate>,
    /// How long a tick takes; a lane misses the frames that come while it is busy
    #[arg(long, value_name = "TIME", value_parser = short_duration)]
    pub tick_cost: Option<Nanos>,
    /// What the ticks simulate [default: the recorded one, else bounce]
    #[arg(long)]
    pub scene: Option<SceneKind>,
    /// The display's refresh rate; for a trace with no display times, it says that the game ran under vsync
    #[arg(long, value_name = "RATE")]
    pub display_hz: Option<Rate>,
}

impl LaneOptions {
    pub fn overrides(&self) -> Result<Overrides> {
        Ok(Overrides {
            policies: policies(&self.policy, self.tick_rate)?,
            are_what_ifs: false,
            tick_rate: self.tick_rate,
            tick_cost: self.tick_cost,
            scene: self.scene,
            refresh: self.display_hz,
        })
    }
}

pub fn policies(spellings: &[String], tick_rate: Option<Rate>) -> Result<Vec<Policy>> {
    let explained = |text: &str, error: ParseError| match error {
        ParseError::Unknown { .. } => anyhow!("--policy {text}: {error} `tickscope policies` lists them all"),
        _ => anyhow!("--policy {text}: {error}"),
    };
    spellings.iter().map(|text| Policy::parse(text, tick_rate).map_err(|error| explained(text, error))).collect()
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading a file")]
pub struct FileOptions {
    /// The process, process id, swap chain or run to read [default: the longest that is not dwm.exe]
    #[arg(long, value_name = "NAME")]
    pub stream: Option<String>,
    /// The column of frame times, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// The unit of the frame times [default: from the header, else from their size]
    #[arg(long)]
    pub unit: Option<Unit>,
    /// Leave out the frames before this time, such as a loading screen
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub from: Option<Nanos>,
    /// Leave out the frames after this time
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub until: Option<Nanos>,
}

impl FileOptions {
    pub fn import(&self, display_hz: Option<Rate>) -> import::Options {
        import::Options { stream: self.stream.clone(), column: self.column.clone(), unit: self.unit, display_hz }
    }

    pub fn cuts(&self) -> bool {
        self.from.is_some() || self.until.is_some()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pace {
    /// By deadlines, as far as the link has room
    Clock,
    /// Wait for each frame's acknowledgement, like vsync
    Ack,
}

#[derive(Debug, Args)]
pub struct ScreenOptions {
    /// What starts the next frame
    #[arg(long, default_value = "clock")]
    pub pace: Pace,
    /// Quit after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub duration: Option<Nanos>,
    /// What to draw charts with [default: block on the Linux console, ascii outside UTF-8, else braille]
    #[arg(long)]
    pub glyphs: Option<Glyphs>,
}

#[derive(Debug, Args)]
pub struct GateOptions {
    /// Exit with status 1 if this holds for any figure of the JSON report, such as 'interval.p99>20ms'; repeatable
    #[arg(long, value_name = "CONDITION")]
    pub fail_if: Vec<Gate>,
}

pub fn short_duration(text: &str) -> Result<Nanos> {
    Some(parse_duration(text)?).filter(|&time| time <= 10 * SECOND).context("the most is 10s")
}

pub fn hitch(text: &str) -> Result<(Nanos, Nanos)> {
    let (length, every) = text.split_once('/').context("expected a length and a period, such as 100ms/2s")?;
    Ok((short_duration(length)?, parse_duration(every)?))
}

pub fn speed(text: &str) -> Result<f64> {
    let speed = text.trim_end_matches('x').parse().ok().filter(|speed| (0.001..=1000.0).contains(speed));
    speed.context("expected a factor from 0.001 to 1000")
}
