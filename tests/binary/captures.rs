//! Files from real games and real tools give the figures known for them.

use std::{env, fs, io::Write, path::Path};

use serde_json::json;

use crate::{Scratch, assert_replays, column, data, json, number, recorded, run, stdout};

/// Other people's captures are not part of the project. `TICKSCOPE_CAPTURES` names a folder that has them.
fn capture(name: &str) -> Option<String> {
    let folders = [Some(data("captures")), env::var("TICKSCOPE_CAPTURES").ok()];
    let found =
        folders.into_iter().flatten().map(|folder| format!("{folder}/{name}")).find(|path| Path::new(path).exists());
    if found.is_none() {
        assert!(env::var_os("TICKSCOPE_CAPTURES").is_none(), "{name} is not in TICKSCOPE_CAPTURES");
        writeln!(std::io::stderr(), "skipped: {name} needs TICKSCOPE_CAPTURES").ok();
    }
    found
}

fn mean_error(path: &str, policy: &str) -> f64 {
    number(&json(&["report", path, "--policy", policy])["lanes"][0]["animation_error_ms"]["mean"])
}

#[test]
fn every_capture_gives_its_expected_figures() {
    for line in fs::read_to_string(data("captures/expected.csv")).unwrap().lines().skip(1) {
        let row: Vec<&str> = line.split(',').collect();
        let Some(path) = capture(row[0]) else { continue };
        if row[2] == "refuse" {
            let output = run(&["report", &path]);
            assert!(output.code == 2 && output.stderr.contains("consecutive"), "{line}: {}", output.stderr);
            continue;
        }
        let report = json(&["report", &path]);
        let is_near =
            |value: f64, index: usize, share: f64| (value / row[index].parse::<f64>().unwrap() - 1.0).abs() <= share;
        assert_eq!(report["source"]["stream"].as_str().unwrap_or(""), row[1], "{line}");
        let name = report["source"]["column"].as_str().unwrap();
        assert!(row[2].to_lowercase().starts_with(&name.to_lowercase()), "{line}: {name}");
        let frames = &report["frames"];
        assert!(is_near(number(&frames["count"]), 3, 0.0) && is_near(number(&frames["total_ms"]), 4, 1e-6), "{line}");
        for (index, name) in [(5, "p50"), (6, "p99"), (7, "max")] {
            assert!(is_near(number(&frames["interval_ms"][name]), index, 1e-3), "{line}: {name}");
        }
        assert!(row[8].is_empty() || is_near(mean_error(&path, "variable"), 8, 1e-3), "{line}");
    }
}

#[test]
fn on_metro_tune_adds_no_delay_to_remove_an_error_that_nobody_could_see() {
    let Some(path) = capture("ocat_metro.csv") else { return };
    for (policy, expected) in [("clamp:5/raw", 7.89), ("clamp:5", 0.49), ("mean:4+drop:8", 0.21)] {
        assert!((mean_error(&path, policy) - expected).abs() < 0.01, "{policy}");
    }
    assert_eq!(json(&["tune", &path, "--policy", "clamp:5"])["keep_current"], true);
    assert!(!json(&["tune", &path])["recommended"]["policy"].as_str().unwrap().contains("mean"));
}

#[test]
fn loves_traces_give_the_counts_that_the_game_counted() {
    for (trace, frames, ticks, dropped, per_frame) in [
        (data("love/calm.txt"), 1201, 1200, 0.0, json!({"0": 1, "1": 1200})),
        ("love-hitch".into(), 1160, 1183, 278.253, json!({"0": 13, "1": 1135, "2": 4, "5": 8})),
        (data("love/uncapped.txt"), 13095, 1200, 0.0, json!({"0": 11895, "1": 1200})),
    ] {
        let report = json(&["report", &trace]);
        let lane = &report["lanes"][0];
        assert_eq!(
            (&lane["frames"], &lane["ticks"], &lane["ticks_per_frame"]),
            (&frames.into(), &ticks.into(), &per_frame)
        );
        assert!((number(&lane["dropped_ms"]) - dropped).abs() < 0.001, "{trace}");
        assert_eq!(report["findings"].as_array().unwrap().len(), usize::from(dropped > 0.0), "{trace}");
    }
}

/// Every later version must open this file, whole. Never edit it.
#[test]
fn the_frozen_format_1_trace_opens_and_replays_tick_for_tick() {
    let path = data("format-1.csv");
    assert_replays(&path);
    let costless = stdout(&["export", &path, "--to", "csv", "--tick-cost", "0s"]);
    assert_eq!(column(&costless, "dt_ns"), recorded(&path, "dt_ns"));
    let report = json(&["report", &path]);
    let lanes = report["lanes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|lane| format!("{} {} {}\n", lane["segment"], lane["policy"], lane["ticks"]));
    let ticks = stdout(&["export", &path, "--to", "ticks"]);
    let last_pose =
        ticks.lines().last().unwrap().split(',').map(|cell| format!("{:.1} ", cell.parse::<f64>().unwrap()));
    insta::assert_snapshot!(lanes.chain(last_pose).collect::<String>());
}

#[test]
fn one_run_has_the_same_output_delay_in_presentmons_old_and_new_layouts() {
    for name in ["pm_v1metrics_gold5.csv", "pm_v2metrics_gold5.csv", "pm_current_gold5.csv"] {
        let Some(path) = capture(name) else { continue };
        let delays = column(&stdout(&["export", &path, "--to", "csv"]), "output_delay_ns");
        let delays: Vec<f64> = delays.iter().filter_map(|delay| delay.parse().ok()).collect();
        let mean = delays.iter().sum::<f64>() / f64::from(u32::try_from(delays.len()).unwrap()) / 1e6;
        assert!((mean - 33.4).abs() < 0.1, "{name}: {mean}");
    }
}

#[test]
fn real_captures_that_were_filtered_or_sorted_are_refused() {
    let scratch = Scratch::new();
    let assert_refused = |name, change: fn(&mut Vec<&str>)| {
        let Some(path) = capture(name) else { return };
        let text = fs::read_to_string(path).unwrap();
        let (header, rows) = text.split_once('\n').unwrap();
        let mut rows: Vec<&str> = rows.lines().collect();
        change(&mut rows);
        let output = run(&["report", &scratch.write(name, &format!("{header}\n{}\n", rows.join("\n")))]);
        assert!(output.code == 2 && output.stderr.contains("not consecutive"), "{name}: {}", output.stderr);
    };
    assert_refused("pm_v1metrics_gold5.csv", |rows| rows.retain(|row| row.split(',').nth(6) == Some("0")));
    assert_refused("pm_current_gold5.csv", |rows| rows.sort_by_key(|row| row.split(',').nth(18)));
}

#[test]
fn a_semicolon_in_the_process_name_changes_no_figure() {
    let Some(path) = capture("pm_1.x_farcry.csv") else { return };
    let scratch = Scratch::new();
    let renamed = scratch.write("renamed.csv", &fs::read_to_string(&path).unwrap().replace("FarCry", "Far;Cry"));
    assert_eq!(json(&["report", &renamed])["frames"], json(&["report", &path])["frames"]);
}

#[test]
fn a_trace_from_the_first_love_recorder_opens_whole() {
    let report = json(&["report", &data("format-1-love.csv")]);
    assert_eq!([&report["frames"]["count"], &report["loop"]["policy"]], [&json!(848), &json!("clamp:5@50/raw")]);
    assert_eq!(report["findings"][0]["cause"], "rate-mismatch");
}

#[test]
fn each_bundled_game_shows_its_mistake_first() {
    for (trace, cause) in [
        ("love-tutorial", "reversed-blend"),
        ("love-camera", "camera-judder"),
        ("love-stale", "stale-previous"),
        ("love-spiral", "spiral"),
    ] {
        assert_eq!(json(&["report", trace])["findings"][0]["cause"], cause);
    }
}
