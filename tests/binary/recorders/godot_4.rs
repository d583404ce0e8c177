//! Godot 4 cannot be run here, so the recorder's names are checked against the engine's own list of its API.

use std::collections::HashSet;

use serde_json::Value;

use crate::stdout;

fn entries<'a>(owner: &'a Value, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    owner[kind].as_array().into_iter().flatten()
}

fn names<'a>(entries: impl Iterator<Item = &'a Value>) -> impl Iterator<Item = &'a str> {
    entries.filter_map(|entry| entry["name"].as_str())
}

/// A class's methods, signals and constants, and those that it inherits.
fn members<'a>(api: &'a Value, class: &str) -> HashSet<&'a str> {
    let classes = entries(api, "classes").chain(entries(api, "builtin_classes"));
    let Some(class) = classes.into_iter().find(|entry| entry["name"] == class) else { return HashSet::new() };
    let constants = entries(class, "enums").flat_map(|group| entries(group, "values"));
    let own = names(entries(class, "methods").chain(entries(class, "signals")).chain(constants));
    own.chain(members(api, class["inherits"].as_str().unwrap_or(""))).collect()
}

/// Each `owner.member` in the code.
fn accesses(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    words.filter_map(|word| word.split_once('.'))
}

#[test]
fn the_recorder_uses_only_names_that_godot_4_has() {
    let recorder = stdout(&["recorder", "godot"]);
    let (_, rest) = recorder.split_once("const GODOT_4: String = \"\"\"").unwrap();
    let (adapter, shared) = rest.split_once("\"\"\"").unwrap();
    let oldest = gdextension_api::version_4_2::load_extension_api_json();
    let newest = gdextension_api::version_4_7::load_extension_api_json();
    for api in [oldest, newest] {
        let api: Value = serde_json::from_str(&api).unwrap();
        let has = |class: &str, member: &str| members(&api, class).contains(member);
        assert!(accesses(adapter).count() > 10);
        for (owner, member) in accesses(adapter) {
            assert!(has(if owner == "node" { "Node" } else { owner }, member), "{owner}.{member}");
        }
        assert!(has("RenderingServer", "frame_pre_draw"));

        let owners = ["Engine", "OS", "ProjectSettings", "GDScript", "WeakRef", "CanvasItem", "Node3D", "FileAccess"];
        let builtins = ["String", "Dictionary", "Vector2"];
        let mut known: HashSet<&str> = owners.iter().chain(&builtins).flat_map(|class| members(&api, class)).collect();
        known.extend(names(entries(&api, "utility_functions")));
        let code = shared.lines().map(|line| line.split("# ").next().unwrap()).collect::<Vec<_>>().join("\n");
        let called = code.rsplit('(').skip(1).filter_map(|before| {
            let name = before.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
            name.starts_with(char::is_lowercase).then_some(name)
        });
        let file_calls = code.split("_file.call(\"").skip(1).filter_map(|rest| rest.split('"').next());
        for name in called.chain(file_calls) {
            let is_the_languages = ["int", "new", "watch"].contains(&name);
            let is_guarded = code.contains(&format!("has_method(\"{name}\")"));
            assert!(known.contains(name) || is_the_languages || is_guarded, "{name}");
        }
    }
}
