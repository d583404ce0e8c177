use super::*;
use crate::{
    analysis::{Analysis, LaneSummary, plan},
    lanes::Overrides,
    timestep::MILLISECOND,
    trace::{Column, OutputBasis, Trace, synth},
};

fn lanes_of(trace: &Trace, policies: &[&str], cost_ms: i64) -> Vec<LaneSummary> {
    let policies = policies.iter().map(|policy| policy.parse().unwrap()).collect();
    let overrides = Overrides { policies, tick_cost: Some(cost_ms * MILLISECOND), ..Overrides::default() };
    Analysis::new(trace, &plan(trace, &overrides), |_| {}).lanes
}

fn lanes(recipe: &str, policies: &[&str], cost_ms: i64) -> Vec<LaneSummary> {
    lanes_of(&synth::generate(recipe).unwrap(), policies, cost_ms)
}

fn stars(lanes: &[LaneSummary]) -> Vec<Vec<&'static str>> {
    let starred =
        |row: [Cell; 8]| row.into_iter().zip(HEADINGS).filter(|(cell, _)| cell.is_best).map(|(_, name)| name).collect();
    rows(lanes).into_iter().map(starred).collect()
}

#[test]
fn a_variable_step_earns_no_star_and_is_not_chosen() {
    let lanes = lanes("60hz,hitch=200ms/2s", &["variable", "clamp:5", "drop:15"], 0);
    assert_eq!(stars(&lanes)[0], [""; 0]);
    assert_eq!(verdict(&lanes).choice, Some(2));
}

#[test]
fn a_spiral_earns_no_star_for_having_no_triggers() {
    let lanes = lanes("60hz,for=30s", &["unbounded", "clamp:5", "drop:2"], 19);
    let verdict = verdict(&lanes);
    assert_eq!(stars(&lanes)[0], [""; 0]);
    assert!(verdict.sentences[0].starts_with("Would spiral"));
    assert_eq!((verdict.choice, verdict.reason.as_str()), (Some(2), "It keeps frames coming under this load."));
}

#[test]
fn differences_too_small_to_see_earn_nothing() {
    let lanes = lanes("144hz,jitter=0.3ms", &["clamp:5", "drop:8", "drop:8@64"], 0);
    assert!(stars(&lanes).concat().is_empty());
    assert_eq!(verdict(&lanes).choice, None);
}

#[test]
fn smooth_motion_is_chosen_over_less_delay() {
    let lanes = lanes("144hz", &["drop:8/raw", "drop:8", "drop:8/extrapolate"], 0);
    assert_eq!(stars(&lanes), [vec![], vec!["error"], vec!["error", "delay"]]);
    assert_eq!(verdict(&lanes).choice, Some(1));
}

#[test]
fn a_slow_link_is_not_held_against_a_policy() {
    let near = synth::generate("144hz").unwrap();
    let mut far = near.clone();
    far.basis.output = OutputBasis::Acknowledgement;
    (0..far.frames.len()).for_each(|index| far.frames.set(Column::Output, index, 300e6));
    let [near, far] = [near, far].map(|trace| rows(&lanes_of(&trace, &["drop:8/raw", "drop:8"], 0)));
    assert_eq!(near, far);
}

#[test]
fn every_sentence_fits_a_narrow_screen() {
    let policies = ["variable", "unbounded", "carry:2", "drop:1/raw", "drop:8/extrapolate", "clamp:5"];
    for (recipe, cost) in
        [("60hz,hitch=1s/2s", 0), ("60hz,hitch=120ms/9s,for=60s", 0), ("60hz,for=60s", 19), ("144hz", 0)]
    {
        let verdict = verdict(&lanes(recipe, &policies, cost));
        assert!(verdict.sentences.iter().chain([&verdict.reason]).all(|line| line.len() <= 76), "{verdict:?}");
    }
}
