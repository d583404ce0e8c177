//! What `report`, `diff` and gates say of the cases in tests/data/cases/findings.

use serde_json::Value;

use crate::{data, json, number, run, stdout};

fn case(name: &str) -> String {
    if name.starts_with("synth:") { name.into() } else { data(&format!("cases/findings/{name}.csv")) }
}

/// The report of a case's name, followed by options.
fn report(command: &str) -> Value {
    let mut words = command.split(' ');
    let trace = case(words.next().unwrap());
    json(&["report", &trace].into_iter().chain(words).collect::<Vec<_>>())
}

fn causes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["cause"].as_str().unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_case_leads_with_its_cause_and_its_figures() {
    let cases = [
        ("love-heavy", "spiral", "Update set the pace"),
        ("love-spiral", "spiral", "to 785 ms"),
        ("love-gc", "hitch", "4 frames took 26.5 ms to 41.9 ms"),
        ("love-gc", "hitch", "about every 2.00 s"),
        ("synth:50hz,for=60s --policy drop:1/raw", "slow-motion", "83.3% speed and fall 10.0 s behind"),
        ("synth:16hz --policy drop:1@20/raw", "slow-motion", "80.0% speed"),
        ("synth:7hz,for=60s --policy godot", "slow-motion", "93.3% speed"),
        ("synth:58hz,for=60s --policy bullet", "slow-motion", "96.7% speed"),
        ("synth:12.5hz,for=30s --policy clamp:5", "slow-motion", "needs 15.0 fps"),
        ("synth:240hz --policy ebiten@120", "rate-mismatch", "every other frame repeats the one before, evenly"),
        ("synth:60hz,for=30s --policy unbounded@64/raw --tick-cost 20ms", "spiral", "91.4% speed"),
        ("drift --policy unbounded/raw", "rate-mismatch", "a double tick about every 1,250 frames"),
        ("short-delta --policy unbounded/raw", "boundary-jitter", "9 deltas of only 2.60 ms"),
        ("short-delta", "uneven-pacing", "9 deltas of only 2.60 ms"),
        ("missed-refresh", "missed-refresh", "60 frames"),
        ("missed-refresh --display-hz 60", "missed-refresh", "60 frames"),
        ("alternating", "uneven-pacing", "5.00 ms and 60.0 ms"),
        ("coarse-timer", "uneven-pacing", "multiples of 15.6 ms"),
        ("oversleep --display-hz 60", "uneven-display", "56.6 fps on a 60 Hz display"),
        ("slow-9", "slowdown", "9 frames"),
        ("server-half-rate", "slowdown", "from 128 to 66.7 fps"),
        ("one-hitch --from 4.95s", "hitch", "120 ms"),
        ("clamped-delta", "slowdown", "from 60.0 to"),
        ("noisy-clock", "noisy-clock", "shown evenly but start unevenly"),
    ];
    for (command, cause, words) in cases {
        let report = report(command);
        let first = &report["findings"][0];
        assert!(first["cause"] == cause && text(&first["summary"]).contains(words), "{command}: {first}");
        assert!(!text(&first["advice"]).to_lowercase().contains("vsync"), "{command}: {first}");
    }
}

#[test]
fn json_counts_the_slow_frames_as_the_text_does() {
    let expected = serde_json::json!({"count": 60, "hitches": 0, "missed_refreshes": 60, "others": 0});
    assert_eq!(report("missed-refresh")["slow_frames"], expected);
    assert!(stdout(&["report", &case("missed-refresh")]).contains("60 (60 missed a refresh)"));
}

/// The game that was recorded under `drop:3@60` really ran `drop:1@60` at 85% to 89% speed.
#[test]
fn a_real_limiter_at_the_tick_rate_is_forecast_to_lose_time_under_a_limit_of_one_tick() {
    let report = json(&["report", &data("love/limiter.csv"), "--policy", "drop:1@60"]);
    let speed = number(&report["lanes"][1]["speed"]);
    assert!((0.8..0.93).contains(&speed), "{speed}");
}

#[test]
fn a_spiral_is_not_also_a_hitch() {
    assert!(!causes(&report("love-spiral")).contains(&"hitch"));
    assert_eq!(causes(&report("love-heavy")), ["spiral"]);
}

#[test]
fn doubtful_data_gets_a_notice_and_no_false_finding() {
    for (name, words) in [("frame-generation", "generat"), ("display-backwards", "backwards"), ("huge-latency", "460")]
    {
        let report = report(name);
        assert!(report["notices"].to_string().contains(words), "{name}: {}", report["notices"]);
        assert_eq!(causes(&report), [""; 0], "{name}");
    }
    assert_eq!(report("frame-generation")["frames"]["stutters"], 0);
    assert!(report("clamped-delta")["notices"].to_string().contains("222"));
    assert!(number(&report("huge-latency")["lanes"][0]["presentation_delay_ms"]["mean"]) < 60.0);
}

#[test]
fn an_undeclared_policy_is_unknown_and_the_report_says_how_to_record_it() {
    let report = report("love-undeclared");
    assert!(report["loop"]["policy"].is_null() && report["loop"]["origin"] == "assumed");
    assert!(report["unchecked"].as_array().unwrap().contains(&"slow-motion".into()));
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["policy"].is_null()));
    let text = stdout(&["report", &case("love-undeclared")]);
    assert!(text.contains("What if it ran clamp:5@60/interpolate (assumed)") && text.contains("--policy"), "{text}");
}

#[test]
fn a_gate_passes_fails_or_says_why_it_cannot_judge() {
    let cases = [
        ("one-hitch", "interval.p95>20ms", 0, ""),
        ("one-hitch", "interval.p99.9>20ms", 1, "it is 120 ms"),
        ("one-hitch", "speed<95%", 2, "only assumed"),
        ("love-gc", "trigger.TYPO>0", 2, "no such figure"),
        ("alternating", "uneven-pacing>0", 1, "failed"),
        ("alternating", "uneven-display>0", 2, "--display-hz"),
    ];
    for (name, gate, code, words) in cases {
        let output = run(&["report", &case(name), "--fail-if", gate]);
        assert!(output.code == code && output.stderr.contains(words), "{gate}: {}", output.stderr);
    }
}

#[test]
fn diff_never_calls_a_worse_run_mended() {
    let changes = |before, after| json(&["diff", &case(before), &case(after)])["findings"].to_string();
    assert_eq!(changes("slow-8", "slow-9"), r#"[{"cause":"slowdown","change":"worse"}]"#);
    assert!(changes("one-hitch", "slow-9").contains(r#"{"cause":"hitch","change":"changed"}"#));
    assert_eq!(changes("one-hitch", "drift"), r#"[{"cause":"hitch","change":"gone"}]"#);
    assert_eq!(changes("noisy-clock", "drift"), r#"[{"cause":"noisy-clock","change":"unchecked"}]"#);
}

#[test]
fn the_text_report_fits_80_columns_and_ends_on_the_verdict() {
    let policies = ["--policy", "snap:60+mean:4+max-dt:250ms@120/extrapolate", "--policy", "variable"];
    for name in ["love-spiral", "noisy-clock", "alternating", "drift"] {
        let text = stdout(&[&["report", &case(name)][..], &policies].concat());
        assert!(text.lines().all(|line| line.chars().count() <= 80) && !text.contains('\x1b'), "{text}");
        let last = text.rsplit("\n\n").next().unwrap();
        assert!(last.starts_with("Found: ") || last.starts_with("Nothing found in the "), "{text}");
    }
}

#[test]
fn the_html_marks_findings_and_charts_the_work_and_both_runs_of_a_diff() {
    let page = stdout(&["report", &case("love-gc"), "--format", "html"]);
    assert_eq!(page.matches("<circle").count(), 4);
    assert!(page.contains("by percentile") && page.contains("<polygon"));
    let page = stdout(&["diff", &case("slow-8"), &case("slow-9"), "--format", "html"]);
    assert!(page.contains("Frame time before") && page.contains("Frame time after"));
}
