//! The six scenarios on the number keys, and the policies that a comparison starts with.

use super::live::Load;
use crate::{
    timestep::{MILLISECOND, Nanos, Policy, Rate, SECOND},
    trace::{SceneKind, Setup},
};

/// What `c` adds to a single lane: three other answers to a hitch. One is safe and hides a quarter of a second.
pub const COMPANIONS: [&str; 4] = ["unbounded", "carry:2", "drop:15", "clamp:5"];

/// What the compare view charts for each lane.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum LaneChart {
    /// How far the picture trails the wall clock, which is where policies differ.
    #[default]
    Lag,
    Position,
}

pub struct Scenario {
    pub name: &'static str,
    /// What to look at; it fits a border of 80 columns.
    pub caption: &'static str,
    policies: &'static [&'static str],
    scene: SceneKind,
    pub fps: Rate,
    pub load: Load,
    pub tick_cost: Nanos,
    pub sweep: Nanos,
    pub chart: LaneChart,
}

const CALM: Scenario = Scenario {
    name: "",
    caption: "",
    policies: &[],
    scene: SceneKind::Bounce,
    fps: Rate::hz(60),
    load: Load { hitch: None, jitter: 0 },
    tick_cost: 0,
    sweep: 2 * SECOND,
    chart: LaneChart::Lag,
};

pub static SCENARIOS: [Scenario; 6] = [
    Scenario {
        name: "Raw against interpolated: 60 ticks a second on 144 frames",
        caption: "60 Hz on 144 fps: raw moves in stairs; interpolation is smooth, but later",
        policies: &["clamp:5/raw", "clamp:5"],
        scene: SceneKind::Glide,
        fps: Rate::hz(144),
        sweep: SECOND / 4,
        chart: LaneChart::Position,
        ..CALM
    },
    Scenario {
        name: "Jitter on a step boundary",
        caption: "Jitter on a step boundary: see the 0s and 2s that the last two lanes avoid",
        policies: &["clamp:5/raw", "clamp:5", "nearest/raw", "godot"],
        scene: SceneKind::Glide,
        load: Load { hitch: None, jitter: 2 * MILLISECOND },
        sweep: SECOND / 2,
        ..CALM
    },
    Scenario {
        name: "A hitch under four meanings of \"five steps\"",
        caption: "\"Five steps\": three lose the same time, to within a step; carry repays it",
        policies: &["max-dt:84ms", "clamp:5", "drop:5", "carry:5"],
        load: Load { hitch: Some((250 * MILLISECOND, 2 * SECOND)), jitter: 0 },
        sweep: 8 * SECOND,
        ..CALM
    },
    Scenario {
        name: "The spiral of death",
        caption: "Spiral of death at 19 ms a tick: unbounded's frames grow; limits lose time",
        policies: &["unbounded", "clamp:5", "budget:8ms", "clamp:5@30"],
        tick_cost: 19 * MILLISECOND,
        sweep: 4 * SECOND,
        ..CALM
    },
    Scenario {
        name: "A variable step tunnels through a wall",
        caption: "Tunnelling: in a long frame, variable dt carries the box through the wall",
        policies: &["variable", "semi-fixed", "clamp:5"],
        scene: SceneKind::Tunnel,
        // The first hitch comes just before the box reaches the wall, and later ones do not fall in step with it.
        load: Load { hitch: Some((60 * MILLISECOND, 145 * MILLISECOND)), jitter: 0 },
        chart: LaneChart::Position,
        ..CALM
    },
    Scenario {
        name: "Interpolation against extrapolation at a bounce",
        caption: "At a bounce, interpolation comes late; extrapolation dives in and snaps back",
        policies: &["clamp:5@10", "clamp:5@10/extrapolate"],
        chart: LaneChart::Position,
        ..CALM
    },
];

pub fn parse_all(spellings: &[&str]) -> Vec<Policy> {
    spellings.iter().map(|spelling| spelling.parse().expect("built-in policies are valid")).collect()
}

impl Scenario {
    pub fn setup(&self) -> Setup {
        Setup { policies: parse_all(self.policies), scene: self.scene }
    }
}
