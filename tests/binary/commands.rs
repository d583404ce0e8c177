//! The commands that need no terminal.

use std::{
    fs,
    io::Read,
    process::{Command, Stdio},
};

use hdrhistogram::serialization::interval_log::{IntervalLogIterator, LogEntry};
use pulldown_cmark::{Event, Options, Parser};
use serde_json::Value;

use crate::{Scratch, column, json, number, pty::BINARY, run, stdout};

const HITCHY: &str = "synth:60hz,jitter=0.3ms,hitch=100ms/2s,for=10s";

#[test]
fn the_text_report_gives_figures_then_findings_then_the_verdict() {
    insta::assert_snapshot!(stdout(&["report", "love-hitch", "--policy", "clamp:5/raw", "--policy", "drop:8"]));
}

#[test]
fn every_bundled_trace_opens_by_name() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/traces")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name != "README" {
            assert_eq!(json(&["report", name])["lanes"], json(&["report", path.to_str().unwrap()])["lanes"]);
        }
    }
}

#[test]
fn what_was_not_measured_is_null() {
    let report = json(&["report", "love-hitch"]);
    assert!(
        report["terminal"].is_null()
            && report["lanes"][0]["output_delay_ms"].is_null()
            && report["source"]["stream"].is_null()
    );
}

#[test]
fn bad_usage_and_bad_input_exit_2_with_the_cause() {
    let scratch = Scratch::new();
    let bad = scratch.write("run.csv", "dt_ns\n16666667\n-3\n");
    let cases: [(&[&str], &str); 7] = [
        (&["report", &bad], "run.csv line 3: the frame time \"-3\" is negative; expected nanoseconds"),
        (&["report", "no-such-trace"], "love-hitch"),
        (&["report", HITCHY, "--policy", "gdot"], "did you mean `godot`? `tickscope policies` lists"),
        (&["report", HITCHY, "--from", "20s"], "no frame lies between"),
        (&["report", "synth:60hz,jiter=1ms"], "unknown setting"),
        (&["report", HITCHY, "--fail-if", "sped<1"], "no such figure"),
        (&[], "`ssh -t`, or run `tickscope report"),
    ];
    for (arguments, expected) in cases {
        let output = run(arguments);
        assert!(
            output.code == 2 && output.stderr.contains(expected) && output.stdout.is_empty(),
            "{arguments:?}: {}",
            output.stderr
        );
    }
}

#[test]
fn a_failed_gate_or_check_exits_1() {
    assert_eq!(run(&["report", HITCHY, "--fail-if", "interval.p99>20ms"]).code, 0);
    assert_eq!(run(&["report", HITCHY, "--fail-if", "interval.max>20ms"]).code, 1);
    assert_eq!(run(&["diff", HITCHY, "synth:60hz", "--policy", "clamp:5", "--fail-if", "triggers>0"]).code, 0);
    assert_eq!(run(&["diff", "synth:60hz", HITCHY, "--policy", "clamp:5", "--fail-if", "triggers>0"]).code, 1);
    assert_eq!(run(&["check"]).code, 0);
    let variable = run(&["check", "--policy", "variable"]);
    assert!(variable.code == 1 && variable.stdout.contains("FAIL  determinism"));
}

#[test]
fn an_export_to_a_dash_goes_to_standard_output() {
    let export = ["export", HITCHY, "--to", "csv"];
    assert_eq!(stdout(&[&export[..], &["-o", "-"]].concat()), stdout(&export));
}

#[test]
fn a_file_is_overwritten_only_with_force() {
    let scratch = Scratch::new();
    let path = scratch.write("out.csv", "precious");
    let export = ["export", HITCHY, "--to", "csv", "-o", &path];
    assert!(run(&export).stderr.contains("--force"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    stdout(&[&export[..], &["--force"]].concat());
    assert!(fs::read_to_string(&path).unwrap().starts_with("frame,dt_ns,ticks,leftover_ns,dropped_ns"));
}

#[test]
fn from_and_until_keep_the_files_own_frame_numbers() {
    let export = stdout(&["export", "synth:100hz", "--to", "csv", "--from", "1s", "--until", "1030ms"]);
    assert_eq!(column(&export, "frame"), ["100", "101", "102"]);
}

#[test]
fn the_csv_export_accounts_for_all_time() {
    let export = stdout(&["export", HITCHY, "--to", "csv", "--policy", "clamp:5@100"]);
    let values = |name| column(&export, name).into_iter().map(|cell| cell.parse::<i64>().unwrap());
    let accounted = values("ticks").sum::<i64>() * 10_000_000
        + values("dropped_ns").sum::<i64>()
        + values("leftover_ns").next_back().unwrap();
    assert_eq!(values("dt_ns").sum::<i64>(), accounted);
}

#[test]
fn the_ticks_export_does_not_depend_on_the_frame_rate() {
    let ticks = |trace| stdout(&["export", trace, "--to", "ticks", "--scene", "drop"]);
    assert_eq!(ticks("synth:30hz,for=4s"), ticks("synth:144hz,for=4s"));
    assert!(ticks("synth:30hz,for=4s").lines().last().unwrap().starts_with("240,399.99"));
}

#[test]
fn the_ticks_export_leaves_an_unknown_coordinate_empty() {
    let scratch = Scratch::new();
    let trace = scratch.write("run.csv", "dt_ns,ticks,x,y\n16666667,1,1,300\n16666667,1,2,\n16666667,1,NA,300\n");
    let export = stdout(&["export", &trace, "--to", "ticks"]);
    assert_eq!(column(&export, "x"), ["1.000000", "2.000000", ""]);
    assert_eq!(column(&export, "y"), ["300.000000", "", "300.000000"]);
}

#[test]
fn perfetto_slices_tile_the_run_and_triggers_are_instants() {
    let export: Value = serde_json::from_str(&stdout(&["export", HITCHY, "--to", "perfetto"])).unwrap();
    let events = |phase| export["traceEvents"].as_array().unwrap().iter().filter(move |event| event["ph"] == phase);
    let report = json(&["report", HITCHY]);
    let end = events("X").fold(0.0, |clock, slice| {
        assert!((number(&slice["ts"]) - clock).abs() < 1e-4);
        clock + number(&slice["dur"])
    });
    assert!((end / 1e3 - number(&report["frames"]["total_ms"])).abs() < 1e-4);
    assert_eq!(report["lanes"][0]["triggers"], events("i").count());
}

#[test]
fn the_hlog_has_an_interval_a_second_and_keeps_negative_values() {
    let log = stdout(&["export", "synth:144hz,for=5s", "--to", "hlog", "--policy", "nearest"]);
    let tags = IntervalLogIterator::new(log.as_bytes()).filter_map(|entry| match entry.unwrap() {
        LogEntry::Interval(interval) => Some(interval.tag().unwrap().as_str()),
        _ => None,
    });
    let tags: Vec<&str> = tags.collect();
    assert_eq!(tags.iter().filter(|&&tag| tag == "interval_ns").count(), 5);
    assert!(tags.contains(&"negative_leftover_ns"));
}

#[test]
fn text_from_a_file_stays_text_in_every_output() {
    let (scratch, name) = (Scratch::new(), "<script>x</script>\x1b[2J[a](b)|*c*");
    let rows = format!("{name},1,16.6\n").repeat(40);
    let path = scratch.write("capture.csv", &format!("Application,ProcessID,MsBetweenPresents\n{rows}"));
    for command in [&["report", &path][..], &["tune", &path], &["diff", &path, &path]] {
        let output = |format| stdout(&[command, &["--format", format]].concat());
        assert!(output("text").contains("</script>\\u{1b}[2J"));
        assert!(output("html").contains("&lt;script&gt;") && !output("html").contains("<script"));
        let markdown = output("markdown");
        let texts = Parser::new_ext(&markdown, Options::all()).filter_map(|event| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        assert!(texts.collect::<String>().contains(&name.replace('\x1b', "\\u{1b}")), "{markdown}");
        assert!(!markdown.contains(scratch.folder().to_str().unwrap()));
    }
    assert_eq!(json(&["report", &path])["source"]["stream"], format!("{name} 1"));
    let export = run(&["export", &path, "--to", "perfetto"]);
    assert_eq!(serde_json::from_str::<Value>(&export.stdout).unwrap()["otherData"]["stream"], format!("{name} 1"));
    assert!(!export.stderr.contains('\x1b'));
}

#[test]
fn diff_runs_each_side_under_its_own_policy() {
    let text =
        stdout(&["diff", "synth:75hz", "synth:75hz", "--before-policy", "clamp:5/raw", "--after-policy", "clamp:5"]);
    assert!(text.lines().any(|line| line.starts_with("animation error mean") && line.ends_with("better")), "{text}");
    assert!(text.contains("gone  rate-mismatch"), "{text}");
}

#[test]
fn tune_says_when_it_cannot_judge_filters_and_lists_valid_policies() {
    assert!(stdout(&["tune", "love-hitch"]).contains("no display times"));
    for lane in json(&["tune", HITCHY])["candidates"].as_array().unwrap() {
        assert_eq!(json(&["report", HITCHY, "--policy", lane["policy"].as_str().unwrap()])["lanes"][0], *lane);
    }
}

#[test]
fn the_reference_commands_cover_what_they_document() {
    let policies = stdout(&["policies"]);
    assert!(
        policies.contains("Godot 4.6.3") && policies.contains("never run") && policies.contains("down to 15.0 fps")
    );
    assert!(stdout(&["man"]).contains("TICKSCOPE TUNE") && stdout(&["completions", "zsh"]).contains("--max-delay"));
}

#[test]
fn a_closed_pipe_ends_an_export_quietly() {
    for target in ["csv", "ticks", "perfetto", "hlog"] {
        let mut export = Command::new(BINARY);
        export
            .args(["export", "synth:144hz,jitter=1ms,for=10m", "--to", target])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = export.spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{target}: {output:?}");
    }
}
