//! The engines' stepping rules, spelt as stages.

use super::{
    Nanos, Overload,
    Presentation::{self, Interpolate, Raw},
    Rate, SECOND,
};

/// How an engine stores its step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StepRounding {
    Exact,
    Truncated,
    Rounded(Nanos),
}

/// An engine's rule with its default settings.
#[derive(Debug)]
pub struct Preset {
    /// The name that selects it.
    pub name: &'static str,
    /// Its stages.
    pub stages: &'static str,
    /// The engine's default tick rate.
    pub rate: Rate,
    /// How the engine draws by default.
    pub presentation: Presentation,
    /// The rule in a sentence.
    pub summary: &'static str,
    /// The code whose ticks it was compared with.
    pub checked_against: &'static str,
    pub(super) step_rounding: StepRounding,
    /// Replaces the overload stage in `stages`, for an engine whose limit depends on the tick rate.
    pub(super) overload_at: Option<fn(Rate) -> Overload>,
}

impl PartialEq for Preset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Preset {}

/// Ebitengine starts afresh when it is 5 ticks behind, but never for less than 5 ticks at 60 Hz.
fn ebiten_overload(rate: Rate) -> Overload {
    let five_ticks = 5 * rate.nanos() / rate.cycles();
    Overload::Resync(five_ticks.max(5 * SECOND / 60))
}

const PLAIN: Preset = Preset {
    name: "",
    stages: "",
    rate: Rate::DEFAULT,
    presentation: Raw,
    summary: "",
    checked_against: "",
    step_rounding: StepRounding::Exact,
    overload_at: None,
};

/// Every preset.
pub static PRESETS: [Preset; 13] = [
    Preset {
        name: "gaffer",
        stages: "max-dt:250ms",
        presentation: Interpolate,
        summary: "Limits the delta to 250 ms and runs every tick that is due.",
        checked_against: "game-loop crate 1.3.0",
        ..PLAIN
    },
    Preset {
        name: "bevy",
        stages: "max-dt:250ms",
        rate: Rate::hz(64),
        summary: "Limits the delta to 250 ms, ticks at 64 Hz and blends nothing itself.",
        checked_against: "bevy_time 0.20.1",
        step_rounding: StepRounding::Rounded(1),
        ..PLAIN
    },
    Preset {
        name: "unity",
        stages: "max-dt:333333333ns",
        rate: Rate::hz(50),
        summary: "Limits the delta to a third of a second and ticks at 50 Hz.",
        checked_against: "Unity's documentation only, never run",
        ..PLAIN
    },
    Preset {
        name: "unreal",
        stages: "max-dt:33333333ns+variable",
        summary: "Runs one physics step as long as the frame, up to a thirtieth of a second.",
        checked_against: "Unreal's documentation only, never run",
        ..PLAIN
    },
    Preset {
        name: "unreal-substep",
        stages: "max-dt:100ms+semi-fixed",
        summary: "Splits the frame into at most 6 equal substeps of up to a sixtieth of a second.",
        checked_against: "Unreal's documentation only, never run",
        ..PLAIN
    },
    Preset {
        name: "godot",
        stages: "smooth+hysteresis:0.5+drop:8",
        summary: "Smooths the delta, keeps the usual tick count through jitter, and runs at most 8.",
        checked_against: "Godot 4.6.3",
        ..PLAIN
    },
    Preset {
        name: "godot-interp",
        stages: "smooth+drop:8",
        presentation: Interpolate,
        summary: "Smooths the delta and runs at most 8; interpolation turns the jitter fix off.",
        checked_against: "Godot 4.6.3",
        ..PLAIN
    },
    Preset {
        name: "bullet",
        stages: "drop:1",
        presentation: Interpolate,
        summary: "Runs at most one tick a frame and discards the rest.",
        checked_against: "Bullet 3.24",
        ..PLAIN
    },
    Preset {
        name: "monogame",
        stages: "clamp:500ms+skip-idle",
        summary: "Limits the accumulator to 500 ms and draws only frames that tick.",
        checked_against: "MonoGame 125c21d3",
        step_rounding: StepRounding::Rounded(100),
        ..PLAIN
    },
    Preset {
        name: "mainloop",
        stages: "carry:240",
        presentation: Interpolate,
        summary: "Runs at most 240 ticks a frame and keeps the debt.",
        checked_against: "MainLoop.js 1.0.4",
        ..PLAIN
    },
    Preset {
        name: "phaser",
        stages: "mean:10:200ms",
        summary: "Averages 10 deltas, ignoring any over 200 ms (its warm-up is left out).",
        checked_against: "Phaser 4.3.0 Arcade",
        ..PLAIN
    },
    Preset {
        name: "ebiten",
        stages: "eager+resync:83333333ns+sync-start",
        summary: "Ticks up to half a step early; over 5 ticks and 83 ms behind, it runs one tick and starts afresh.",
        checked_against: "Ebitengine 2.9.10",
        overload_at: Some(ebiten_overload),
        ..PLAIN
    },
    Preset {
        name: "glaiel",
        stages: "outlier:8+snap:60+mean:4+reset:8+sync-start",
        presentation: Interpolate,
        summary: "Ignores long frames, snaps to the display, averages 4 deltas and resets above 8 steps.",
        checked_against: "FrameTimingControl ed335bb2",
        step_rounding: StepRounding::Truncated,
        ..PLAIN
    },
];
