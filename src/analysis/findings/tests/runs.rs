//! Each run of a game is judged by its own pace, and each finding by its own frames.

use super::*;
use crate::{
    analysis::findings::slow_frames,
    trace::{Column, Event},
};

/// Slower from frame 1000 on, with a labelled hitch at 1200.
fn two_paces(fast: f64, slow: f64) -> Trace {
    let mut trace = frames([&[fast; 1000][..], &[slow; 200], &[150.0], &[slow; 100]].concat());
    trace.frames.set_label(Column::Blame, 1199, "a.lua:7");
    trace
}

#[test]
fn a_restart_at_another_steady_rate_is_no_slowdown() {
    for (fast, slow) in [(10.0, 20.0), (FRAME_MS, 2.0 * FRAME_MS)] {
        let mut trace = two_paces(fast, slow);
        trace.events.push((1000, Event::Restart));
        assert_eq!(only(&analyse(&trace, &[]), Cause::Hitch).blame.as_deref(), Some("a.lua:7"));
        assert_eq!(slow_frames(&trace), [1200]);
    }
}

#[test]
fn a_few_labelled_frames_are_not_the_cause_of_hundreds() {
    let mut trace = two_paces(10.0, 20.0);
    trace.frames.set_label(Column::Blame, 1100, "b.lua:9");
    let analysis = analyse(&trace, &[]);
    let slowdown = analysis.account.findings.iter().find(|finding| finding.cause == Cause::Slowdown).unwrap();
    assert_eq!(slowdown.blame, None);
    assert!(!slowdown.advice.contains(".lua") && !slowdown.summary.contains("a.lua"), "{slowdown:?}");
}

#[test]
fn the_report_counts_the_slow_frames_that_the_timeline_marks() {
    let trace = two_paces(10.0, 20.0);
    let counts = analyse(&trace, &[]).account.slow_frames;
    assert_eq!((counts.total(), counts.hitches), (301, 1));
    assert_eq!(slow_frames(&trace).len(), 301);
}

/// Two runs of ten seconds at 60 fps, each of which begins with these frames.
fn two_runs(loading: &[f64]) -> Trace {
    let run = [loading, &vec![FRAME_MS; 600 - loading.len()]].concat();
    Trace { events: vec![(600, Event::Restart)], ..frames(run.repeat(2)) }
}

#[test]
fn a_later_runs_loading_is_start_up_as_the_firsts_is() {
    for loading in [&[0.1, 900.0][..], &[300.0, 2.0, 80.0, 2.0, 120.0], &[2.0 * FRAME_MS; 4], &[400.0; 5]] {
        for policies in [&[][..], &["drop:2"], &["clamp:5", "carry:240"]] {
            let trace = two_runs(loading);
            assert_eq!(causes(&analyse(&trace, policies)), [], "{loading:?} under {policies:?}");
            assert_eq!(slow_frames(&trace), [0; 0]);
        }
    }
    assert_says(&analyse(&two_runs(&[0.1, 900.0]), &[]).notices[0], "10 frames as the start-up of 2 runs");
}

#[test]
fn a_stall_just_after_start_up_is_a_hitch_in_every_run() {
    let trace = two_runs(&[FRAME_MS, FRAME_MS, FRAME_MS, FRAME_MS, FRAME_MS, 200.0]);
    assert_eq!(only(&analyse(&trace, &[]), Cause::Hitch).frames, [5, 605]);
}

#[test]
fn runs_that_are_all_start_up_clear_nothing() {
    let events = (1..20).map(|run| (4 * run, Event::Restart)).collect();
    let analysis = analyse(&Trace { events, ..pattern(&[FRAME_MS], 80) }, &[]);
    assert_eq!(analysis.account.cleared().count(), 0);
}
