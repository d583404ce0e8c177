//! What tickscope knows about each engine: its recorder, and advice in its own terms.

mod bevy;
mod bullet;
pub mod c;
mod ebiten;
mod engine;
pub mod godot;
pub mod js;
pub mod love;
mod monogame;
mod unity;
mod unreal;

pub use engine::{Engine, Remedies, Setting};

use crate::timestep::Policy;

static ALL: [&Engine; 11] = [
    &love::ENGINE,
    &godot::GODOT_3,
    &godot::GODOT_4,
    &bevy::ENGINE,
    &unity::ENGINE,
    &unreal::ENGINE,
    &monogame::ENGINE,
    &bullet::ENGINE,
    &ebiten::ENGINE,
    &js::PHASER,
    &js::MAINLOOP,
];

impl Engine {
    /// The engine that a trace's `# source:` names, or else the one whose preset the game's policy is.
    pub fn find(source: Option<&str>, policy: Option<&Policy>) -> Option<&'static Self> {
        let by_source = |source: &str| ALL.into_iter().find(|engine| engine.wrote(source));
        let by_preset = |name: &str| ALL.into_iter().find(|engine| engine.presets.contains(&name));
        source.and_then(by_source).or_else(|| by_preset(policy?.preset()?.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timestep::{PRESETS, Rate};

    fn policy(text: &str) -> Policy {
        text.parse().unwrap()
    }

    fn settings(source: &str, spelling: &str) -> Vec<String> {
        let policy = policy(spelling);
        let engine = Engine::find(Some(source), Some(&policy)).unwrap();
        engine.settings(&policy).unwrap().iter().map(Setting::to_string).collect()
    }

    #[test]
    fn the_source_names_the_engine_and_otherwise_the_preset_does() {
        let name = |source, spelling| Engine::find(source, Some(&policy(spelling))).map(|engine| engine.name);
        assert_eq!(name(Some("love 11.4"), "unity"), Some("LÖVE"));
        assert_eq!(name(Some("Godot 3.2"), "godot"), Some("Godot 3"));
        assert_eq!(name(Some("godot 4.6"), "drop:8"), Some("Godot 4"));
        assert_eq!(name(Some("c"), "bullet"), Some("Bullet"));
        assert_eq!(name(None, "unreal-substep"), Some("Unreal"));
        assert_eq!(name(Some("lovely"), "gaffer"), None);
    }

    #[test]
    fn every_engines_default_is_among_its_choices() {
        for preset in PRESETS.iter().filter(|preset| !["gaffer", "glaiel"].contains(&preset.name)) {
            let default = policy(preset.name);
            let choices = Engine::find(None, Some(&default)).unwrap().choices(&default, default.rate()).unwrap();
            assert!(choices.iter().any(|choice| choice.policy == default), "{default}");
        }
    }

    #[test]
    fn settings_carry_the_policys_values() {
        assert_eq!(
            settings("unity", "max-dt:100ms@64/extrapolate"),
            [
                "Time.fixedDeltaTime = 0.015625",
                "Time.maximumDeltaTime = 0.1",
                "Rigidbody.interpolation = RigidbodyInterpolation.Extrapolate"
            ]
        );
        assert_eq!(
            settings("godot 4.6", "smooth+drop:3@30/interpolate"),
            [
                "physics/common/physics_ticks_per_second = 30",
                "physics/common/max_physics_steps_per_frame = 3",
                "physics/common/physics_interpolation = true"
            ]
        );
        assert_eq!(settings("", "unreal-substep")[2], "MaxSubsteps = 6");
        assert_eq!(settings("", "monogame")[0], "TargetElapsedTime = TimeSpan.FromTicks(166667)");
    }

    #[test]
    fn what_an_engine_cannot_do_has_no_settings() {
        assert_eq!(unity::ENGINE.settings(&policy("drop:8@50/raw")), None);
        assert_eq!(godot::GODOT_3.settings(&policy("drop:4/interpolate")), None);
        assert_eq!(godot::GODOT_4.choices(&policy("godot"), "59.94".parse().unwrap()), Some(Vec::new()));
    }

    #[test]
    fn at_any_rate_no_limit_is_below_a_step() {
        for engine in ALL {
            for rate in [1, 10, 30, 240, 10_000].map(Rate::hz) {
                for choice in engine.choices(&Policy::default(), rate).unwrap_or_default() {
                    let lowest_fps = choice.policy.lowest_full_speed_fps().unwrap_or(0.0);
                    let is_fixed = choice.policy.rule().count().is_fixed();
                    assert!(!is_fixed || lowest_fps <= rate.as_hz() + 1e-6, "{}: {}", engine.name, choice.policy);
                }
            }
        }
    }
}
