//! Gates on the figures and the causes.

use std::assert_matches;

use super::*;
use crate::analysis::gate::{Gate, GateError};

fn fails(analysis: &Analysis, gate: &str) -> Result<bool, GateError> {
    Ok(!gate.parse::<Gate>()?.breaches(analysis)?.is_empty())
}

#[test]
fn a_gate_checks_any_figure_and_any_percentile() {
    let analysis = analyse(&generated("60hz,hitch=100ms/2s"), &["clamp:5"]);
    let failing = [
        "interval.max>20ms",
        "frames.interval_ms.max >= 100",
        "interval.p99.9>20ms",
        "state_age.p100>1ms",
        "speed<99.5%",
        "hitch>3",
        "findings>0",
        "frames>0",
        "frames.count>0",
        "ticks_per_frame.5>0",
        "trigger_kinds.clamp>0",
    ];
    for gate in failing {
        assert!(fails(&analysis, gate).unwrap(), "{gate}");
    }
    let passing = [
        "interval.p95>20ms",
        "interval.p0>17",
        "dropped>1s",
        "findings.spiral>0",
        "slow-motion>0",
        "ticks_per_frame.9>0",
        "trigger_kinds.max-dt>0",
    ];
    for gate in passing {
        assert!(!fails(&analysis, gate).unwrap(), "{gate}");
    }
}

#[test]
fn a_gate_that_is_misspelt_or_unmeasured_is_an_error_even_where_nothing_happened() {
    let calm = analyse(&pattern(&[FRAME_MS], 600), &["clamp:5"]);
    assert!(!fails(&calm, "trigger.max>50ms").unwrap());
    let errors = [
        "interval>20ms",
        "interval.p101>1",
        "interval.pnan>1",
        "trigger.TYPO>0",
        "trigger>0",
        "triggers.max>0",
        "trigger_kinds.clam>0",
        "trigger_kinds.snap>0",
        "ticks_per_frame.two>0",
        "hitch.count>0",
        "hich>0",
        "ack.p99>5ms",
        "triggers>5ms",
        "speed",
        "speed<fast",
        "speed<95",
        "dropped>50%",
        "load>1",
        "tick_work.max>1ms",
        "animation_error.max>1ms",
        "uneven-display>0",
        "tick-budget>0",
        "reversed-blend>0",
    ];
    for gate in errors {
        assert!(fails(&calm, gate).is_err(), "{gate}");
    }
}

#[test]
fn a_gate_on_an_assumed_policy_is_an_error_but_one_on_the_frames_is_not() {
    let analysis = analyse(&generated("60hz,hitch=100ms/2s"), &[]);
    for gate in ["speed<95%", "triggers>0", "trigger.max>1ms", "animation_error.p99>1ms"] {
        assert_matches!(fails(&analysis, gate), Err(GateError::Assumed), "{gate}");
    }
    assert_matches!(fails(&analysis, "slow-motion>0"), Err(GateError::Unchecked(_)));
    assert!(fails(&analysis, "hitch>0").unwrap() && fails(&analysis, "interval.max>50ms").unwrap());
}

#[test]
fn a_cause_that_a_spiral_includes_is_not_cleared_and_fails_its_gate() {
    let analysis = analyse_at_cost(&generated("60hz"), &["clamp:5"], 19);
    for cause in [Cause::SlowMotion, Cause::TickBudget] {
        assert!(analysis.account.cleared().all(|cleared| cleared != cause));
        assert!(fails(&analysis, &format!("{cause}>0")).unwrap());
    }
}
