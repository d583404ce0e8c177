mod causes;
mod gates;
mod observed;
mod properties;
mod reports;
mod runs;

use super::{Cause, Finding};
use crate::{
    analysis::{Analysis, plan},
    lanes::Overrides,
    timestep::MILLISECOND,
    trace::{Trace, synth},
};

const FRAME_MS: f64 = 1000.0 / 60.0;

/// A trace that holds only frame lengths, given in milliseconds.
fn frames(lengths: impl IntoIterator<Item = f64>) -> Trace {
    Trace { frames: lengths.into_iter().map(|millis| (millis * 1e6).round() as i64).collect(), ..Trace::default() }
}

fn pattern(lengths: &[f64], count: usize) -> Trace {
    frames(lengths.iter().copied().cycle().take(count))
}

/// Ten seconds at 60 fps, with these frames in the middle.
fn amid_calm(lengths: &[f64]) -> Trace {
    frames([&[FRAME_MS; 300], lengths, &[FRAME_MS; 300]].concat())
}

fn generated(recipe: &str) -> Trace {
    synth::generate(recipe).unwrap()
}

/// No policies leaves it assumed.
fn analyse_at_cost(trace: &Trace, policies: &[&str], cost_ms: i64) -> Analysis {
    let policies = policies.iter().map(|policy| policy.parse().unwrap()).collect();
    let overrides =
        Overrides { policies, tick_cost: (cost_ms > 0).then_some(cost_ms * MILLISECOND), ..Overrides::default() };
    Analysis::new(trace, &plan(trace, &overrides), |_| {})
}

fn analyse(trace: &Trace, policies: &[&str]) -> Analysis {
    analyse_at_cost(trace, policies, 0)
}

fn causes(analysis: &Analysis) -> Vec<Cause> {
    analysis.account.findings.iter().map(|finding| finding.cause).collect()
}

#[track_caller]
fn only(analysis: &Analysis, cause: Cause) -> &Finding {
    let summaries: Vec<_> = analysis.account.findings.iter().map(|finding| &finding.summary).collect();
    assert_eq!(causes(analysis), [cause], "{summaries:#?}");
    &analysis.account.findings[0]
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}
