//! `--fail-if`: a comparison on any figure of the JSON report.

use std::{cmp::Ordering, fmt, str::FromStr};

use serde_json::{Map, Value};

use super::{Analysis, findings::Cause, millis};
use crate::timestep::{STAGES, parse_duration};

const OPERATORS: [(&str, &[Ordering]); 7] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];

#[derive(Debug, Clone)]
pub struct Gate {
    text: String,
    path: Vec<String>,
    fails_when: &'static [Ordering],
    limit: f64,
    limit_is_time: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum GateError {
    #[error("expected a figure, a comparison and a limit, such as 'interval.p99>20ms', 'speed<99%' or 'triggers>0'")]
    Syntax,
    #[error("--fail-if {gate:?}: there is no such figure; the figures are {known}")]
    Unknown { gate: String, known: String },
    #[error("speed takes a percentage or a fraction, as in 'speed<95%' or 'speed<0.95'; no other figure takes %")]
    Percentage,
    #[error("--fail-if {0:?}: this trace does not measure that figure")]
    Unmeasured(String),
    #[error("--fail-if {0:?}: that figure is not a time, so its limit takes no unit")]
    NotATime(String),
}

impl FromStr for Gate {
    type Err = GateError;

    fn from_str(text: &str) -> Result<Self, GateError> {
        let split = |&(sign, fails_when)| Some((text.split_once::<&str>(sign)?, fails_when));
        let ((path, limit), fails_when) = OPERATORS.iter().find_map(split).ok_or(GateError::Syntax)?;
        let limit = limit.trim();
        let is_speed = path.trim().to_lowercase().ends_with("speed");
        let is_misscaled =
            if is_speed { limit.parse().is_ok_and(|share: f64| share > 2.0) } else { limit.ends_with('%') };
        if is_misscaled {
            return Err(GateError::Percentage);
        }
        let plain = limit.parse().ok().or_else(|| Some(limit.strip_suffix('%')?.parse::<f64>().ok()? / 100.0));
        let time = || parse_duration(limit).ok().map(millis);
        Ok(Self {
            text: text.to_owned(),
            path: path.trim().to_lowercase().replace('-', "_").split('.').map(String::from).collect(),
            fails_when,
            limit: plain.or_else(time).filter(|limit| limit.is_finite()).ok_or(GateError::Syntax)?,
            limit_is_time: plain.is_none(),
        })
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Gate {
    /// A line for each place where the gate fails. A lane's figure is checked in every lane.
    pub fn breaches(&self, analysis: &Analysis) -> Result<Vec<String>, GateError> {
        let scopes = scopes(analysis);
        let mut figures = Vec::new();
        for (group, place, root) in &scopes {
            // `frames.count` and `count` name the same figure.
            let path = if self.path.len() > 1 && self.path[0] == *group { &self.path[1..] } else { &self.path };
            figures.extend(look_up(root, path).map(|figure| (place, figure)));
        }
        if figures.is_empty() {
            let mut known: Vec<&str> = scopes.iter().flat_map(|(_, _, root)| names(root)).collect();
            known.sort_unstable();
            known.dedup();
            let known = known.join(", ") + "; a distribution needs .mean, .p50, .p90, .p99, .max or .count";
            return Err(GateError::Unknown { gate: self.text.clone(), known });
        }
        let mut breaches = Vec::new();
        for (place, (value, is_time)) in figures {
            let value = value.ok_or_else(|| GateError::Unmeasured(self.text.clone()))?;
            if self.limit_is_time && !is_time {
                return Err(GateError::NotATime(self.text.clone()));
            }
            if self.fails_when.contains(&value.total_cmp(&self.limit)) {
                let unit = if is_time { " ms" } else { "" };
                breaches.push(format!("{self}: it is {}{unit}{place}", (value * 1e4).round() / 1e4));
            }
        }
        Ok(breaches)
    }
}

/// The objects in which a name is looked up: their group, where they are in words, and their figures.
fn scopes(analysis: &Analysis) -> Vec<(&'static str, String, Value)> {
    let mut causes: Map<String, Value> = Map::new();
    for cause in Cause::ALL {
        let found = analysis.findings.iter().filter(|finding| finding.cause == cause);
        causes.insert(cause.name().replace('-', "_"), found.map(|finding| finding.frame_count).sum::<u64>().into());
    }
    causes.insert("findings".into(), analysis.findings.len().into());
    let unmeasured = serde_json::json!({"ack_ms": null, "lost_acks": null, "bytes": null});
    let mut scopes = vec![
        ("frames", String::new(), serde_json::json!(analysis.frames)),
        ("terminal", String::new(), analysis.terminal.as_ref().map_or(unmeasured, |stats| serde_json::json!(stats))),
        ("findings", String::new(), causes.into()),
    ];
    scopes.extend(
        analysis.lanes.iter().map(|lane| ("lanes", format!(" for {}", lane.subject.policy), serde_json::json!(lane))),
    );
    scopes
}

fn names(root: &Value) -> impl Iterator<Item = &str> {
    let figures =
        root.as_object().into_iter().flatten().filter(|(name, value)| !value.is_string() && *name != "caveat");
    figures.map(|(name, _)| name.strip_suffix("_ms").unwrap_or(name))
}

/// The figure at a path, if there is one: its value where measured, and whether it is a time.
fn look_up(root: &Value, path: &[String]) -> Option<(Option<f64>, bool)> {
    let (name, rest) = path.split_first()?;
    let in_millis = root.get(format!("{name}_ms"));
    let is_time = in_millis.is_some() || name.ends_with("_ms");
    match (in_millis.or(root.get(name))?, rest) {
        // Triggers are always measured; a run without any has lost nothing to them.
        (Value::Null, _) => Some((name.starts_with("trigger").then_some(0.0), is_time)),
        (Value::Number(number), []) => Some((number.as_f64(), is_time)),
        (Value::Object(parts), [part]) => {
            let is_stage = STAGES.iter().any(|stage| stage.name().replace('-', "_") == *part);
            // A tick count or a kind of trigger that never occurred is missing, and counts as none.
            let absent = (!is_time && (is_stage || part.parse::<u64>().is_ok())).then_some(Some(0.0));
            let value = parts.get(part).or(parts.get(&part.replace('_', "-"))).map(Value::as_f64).or(absent)?;
            Some((value, is_time && part != "count"))
        }
        _ => None,
    }
}
