//! The comments above a trace's header: its signature and its settings.

use std::mem::take;

use crate::{
    timestep::{Nanos, Rate, parse_duration},
    trace::{
        DisplayBasis, Event, SceneKind, Setup, Trace, Vsync,
        event::parse_policies,
        format::{SIGNATURE, VERSION},
        import::table::cell,
    },
};

/// A comment's text, without the quotes and empty cells that a spreadsheet adds.
pub fn comment(line: &str) -> Option<&str> {
    Some(line.trim_matches(['"', ',', ';', '\t', ' ', '\r']).strip_prefix('#')?.trim())
}

pub fn version(comment: &str) -> Option<String> {
    Some(comment.to_lowercase().strip_prefix(SIGNATURE)?.trim().to_owned())
}

pub fn check_version(version: &str) -> Result<(), String> {
    if version.parse() == Ok(VERSION) {
        return Ok(());
    }
    let version = cell::quoted(version);
    Err(format!("this is trace format {version}, and only {VERSION} is known; a newer tickscope reads it"))
}

/// The `# key: value` lines above a header.
#[derive(Default)]
pub struct Settings {
    pub trace: Trace,
    pub events: Vec<Event>,
    setup: Setup,
    is_declared: bool,
    tick_cost: Nanos,
    refresh: Option<Rate>,
    /// How many lines were settings.
    pub count: usize,
}

impl Settings {
    pub fn parse(comments: &[impl AsRef<str>]) -> Self {
        let mut settings = Self::default();
        for (key, value) in comments.iter().filter_map(|comment| comment.as_ref().split_once(':')) {
            let (key, value) = (key.trim().to_lowercase(), value.trim().to_lowercase());
            if let Err(cause) = settings.set(&key, &value) {
                let value = cell::quoted(value);
                settings.trace.notices.push(format!("ignored the header's {key}, {value}: {cause}"));
            }
        }
        let refresh = settings.refresh.filter(|_| settings.trace.vsync != Vsync::Off);
        settings.trace.basis.display = refresh.map_or(DisplayBasis::FrameStart, DisplayBasis::FittedGrid);
        settings.events.extend(settings.is_declared.then(|| Event::Segment(take(&mut settings.setup))));
        settings.events.push(Event::TickCost(settings.tick_cost));
        settings
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "policy" => {
                self.setup.policies = parse_policies(value.split_whitespace())?;
                self.is_declared = true;
            }
            "scene" => self.setup.scene = SceneKind::parse(value)?,
            "tick-cost" => self.tick_cost = parse_duration(value).map_err(|error| error.to_string())?,
            "source" => self.trace.recorded_by = Some(value.to_owned()),
            "ssh" => self.trace.route.ssh = value == "yes",
            "multiplexer" => self.trace.route.multiplexer = (value != "none").then(|| value.to_owned()),
            "display-hz" => self.refresh = parse_refresh(value)?,
            "vsync" => self.trace.vsync = parse_vsync(value)?,
            _ => return Ok(()),
        }
        self.count += 1;
        Ok(())
    }
}

/// A game that cannot tell its refresh rate writes 0 or less.
fn parse_refresh(value: &str) -> Result<Option<Rate>, String> {
    match value.trim_end_matches("hz").trim().replace([',', ';'], ".").parse::<f64>() {
        Ok(..=0.0) => Ok(None),
        Ok(hz) => Rate::from_hz(hz).map(Some).map_err(|error| error.to_string()),
        Err(_) if cell::is_absent(value.as_bytes()) => Ok(None),
        Err(_) => Err("expected a number, such as 59.94".into()),
    }
}

fn parse_vsync(value: &str) -> Result<Vsync, String> {
    match value {
        "0" | "no" | "off" | "false" => Ok(Vsync::Off),
        "yes" | "on" | "true" | "adaptive" => Ok(Vsync::On),
        // A swap interval, or -1 for adaptive vsync.
        _ if value.parse::<i8>().is_ok() => Ok(Vsync::On),
        _ if value == "unknown" || cell::is_absent(value.as_bytes()) => Ok(Vsync::Unknown),
        _ => Err("expected 0 or 1".into()),
    }
}
