//! Inputs and setting changes: all that a replay needs, beside the frames, to equal the live run.

use std::{fmt, str::FromStr};

use clap::ValueEnum;

use super::MAX_LANES;
use crate::timestep::{Nanos, Policy, Rate, parse_duration, spell_duration};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub enum SceneKind {
    /// A spinning box that never rests
    #[default]
    Bounce,
    /// A box that falls and comes to rest
    Drop,
    /// Constant speed, where judder is plainest
    Glide,
    /// A fast box, a thin wall, and no continuous collision
    Tunnel,
}

impl SceneKind {
    pub const ALL: [Self; 4] = [Self::Bounce, Self::Drop, Self::Glide, Self::Tunnel];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bounce => "bounce",
            Self::Drop => "drop",
            Self::Glide => "glide",
            Self::Tunnel => "tunnel",
        }
    }

    pub(super) fn parse(name: &str) -> Result<Self, String> {
        Self::from_str(name, true)
            .map_err(|_| format!("unknown scene {name:?}; expected bounce, drop, glide or tunnel"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// A repeat of a held key.
    Left,
    Right,
    /// A single press.
    Kick,
}

impl Input {
    fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::Kick => "kick",
        }
    }
}

/// The settings that last a segment: changing any of them restarts every lane.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    /// One for each lane; never empty.
    pub policies: Vec<Policy>,
    pub scene: SceneKind,
}

impl Default for Setup {
    fn default() -> Self {
        Self { policies: vec![Policy::default()], scene: SceneKind::default() }
    }
}

pub(super) fn parse_policies<'a>(spellings: impl Iterator<Item = &'a str>) -> Result<Vec<Policy>, String> {
    let policies: Vec<Policy> = spellings.map(str::parse).collect::<Result<_, _>>().map_err(|e| format!("{e}"))?;
    if (1..=MAX_LANES).contains(&policies.len()) {
        Ok(policies)
    } else {
        Err(format!("{} policies are recorded; expected 1 to {MAX_LANES}", policies.len()))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Segment(Setup),
    TickCost(Nanos),
    Input(Input),
    /// For the reader only: the frames already show its effect.
    FrameRate(Rate),
    /// Another run of the game begins.
    Restart,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Segment(setup) => {
                write!(f, "segment={}", setup.scene.name())?;
                setup.policies.iter().try_for_each(|policy| write!(f, "|{policy}"))
            }
            Self::TickCost(cost) => write!(f, "tick-cost={}", spell_duration(*cost)),
            Self::Input(input) => write!(f, "key={}", input.name()),
            Self::FrameRate(rate) => write!(f, "fps={rate}"),
            Self::Restart => f.write_str("restart"),
        }
    }
}

impl FromStr for Event {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = || format!("unknown event {text:?}; expected segment=, tick-cost=, key= or fps=");
        let lower = text.to_ascii_lowercase();
        match lower.split_once('=').ok_or_else(unknown)? {
            ("segment", value) => {
                let (scene, policies) = value.split_once('|').ok_or_else(unknown)?;
                let policies = parse_policies(policies.split('|'))?;
                Ok(Self::Segment(Setup { policies, scene: SceneKind::parse(scene)? }))
            }
            ("tick-cost", value) => parse_duration(value).map(Self::TickCost).map_err(|error| error.to_string()),
            ("fps", value) => value.parse().map(Self::FrameRate).map_err(|error| format!("{error}")),
            ("key", value) => {
                let input = [Input::Left, Input::Right, Input::Kick].into_iter().find(|input| input.name() == value);
                input.map(Self::Input).ok_or_else(unknown)
            }
            _ => Err(unknown()),
        }
    }
}
