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
