use super::*;
use crate::{
    analysis::{Analysis, LaneSummary, mistakes::Kind, plan, test_game::TestGame},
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
    let starred = |row: [Cell; 8]| {
        row.into_iter().zip(headings()).filter(|(cell, _)| cell.is_best).map(|(_, name)| name.short).collect()
    };
    rows(lanes).into_iter().map(starred).collect()
}

#[test]
fn a_variable_step_earns_no_star_and_is_not_chosen() {
    let lanes = lanes("60hz,hitch=200ms/2s", &["variable", "clamp:5", "drop:15"], 0);
    assert_eq!(stars(&lanes)[0], [""; 0]);
    assert_eq!(verdict(&lanes, &[]).choice, Choice::Lane(2));
}

#[test]
fn a_spiral_earns_no_star_for_having_no_triggers() {
    let lanes = lanes("60hz,for=30s", &["unbounded", "clamp:5", "drop:2"], 19);
    let verdict = verdict(&lanes, &[]);
    assert_eq!(stars(&lanes)[0], [""; 0]);
    assert!(verdict.sentences[0].starts_with("Would spiral"));
    assert_eq!((verdict.choice, verdict.reason.as_str()), (Choice::Lane(2), "It keeps frames coming under this load."));
}

#[test]
fn differences_too_small_to_see_earn_nothing() {
    let lanes = lanes("144hz,jitter=0.3ms", &["clamp:5", "drop:8", "drop:8@64"], 0);
    assert_eq!(stars(&lanes).concat().first(), None);
    assert_eq!(verdict(&lanes, &[]).choice, Choice::Any);
}

#[test]
fn smooth_motion_is_chosen_over_less_delay() {
    let lanes = lanes("144hz", &["drop:8/raw", "drop:8", "drop:8/extrapolate"], 0);
    assert_eq!(stars(&lanes), [vec![], vec!["error"], vec!["error", "delay"]]);
    assert_eq!(verdict(&lanes, &[]).choice, Choice::Lane(1));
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
        let verdict = verdict(&lanes(recipe, &policies, cost), &[]);
        assert!(verdict.sentences.iter().chain([&verdict.reason]).all(|line| line.len() <= 76), "{verdict:?}");
    }
}

#[test]
fn a_lane_with_no_limit_is_never_chosen_over_one_that_has_a_limit() {
    for unlimited in ["unbounded", "carry:2", "unbounded/raw", "carry:5/raw"] {
        for limited in ["clamp:2", "clamp:5", "drop:15", "clamp:5/raw"] {
            for recipe in ["144hz", "100hz,hitch=200ms/9s,for=20s", "60hz,hitch=250ms/2s"] {
                let verdict = verdict(&lanes(recipe, &[unlimited, limited], 0), &[]);
                assert!(
                    matches!(verdict.choice, Choice::Lane(1) | Choice::NoneOfThem),
                    "{unlimited} {limited} {recipe}"
                );
            }
        }
    }
    let slight_loss = lanes("100hz,hitch=200ms/5s,for=20s", &["unbounded", "clamp:5"], 0);
    assert_eq!(verdict(&slight_loss, &[]).choice, Choice::Lane(1));
}

#[test]
fn no_policy_gets_the_credit_for_lacking_the_games_mistake() {
    for (kind, name) in [(Kind::ReversedBlend, "reversed-blend"), (Kind::StalePrevious, "stale-previous")] {
        let trace = TestGame { mistake: Some(kind), ..TestGame::default() }.record();
        let overrides = Overrides { policies: vec!["drop:15@50".parse().unwrap()], ..Overrides::default() };
        let analysis = Analysis::new(&trace, &plan(&trace, &overrides), |_| {});
        let verdict = verdict(&analysis.lanes, &analysis.account.findings);
        assert_eq!(verdict.choice, Choice::NoneOfThem);
        assert!(verdict.reason.starts_with(&format!("Mend {name} first")), "{verdict:?}");
    }
}

#[test]
fn catching_up_after_a_hitch_is_not_judder() {
    let verdict = verdict(&lanes("60hz,hitch=250ms/2s", &["clamp:5", "carry:5"], 0), &[]);
    assert!(verdict.sentences[1].contains("nothing limits its debt"), "{verdict:?}");
}

#[test]
fn a_pending_step_is_no_loss_of_speed() {
    assert_eq!(rows(&lanes("60hz,for=1090ms", &["clamp:5@10"], 0))[0][2].text, "100%");
}

#[test]
fn what_most_lanes_share_earns_no_star() {
    let lanes = lanes("144hz", &["drop:8/raw", "drop:8", "drop:9", "drop:10"], 0);
    assert!(!stars(&lanes).concat().contains(&"error"));
}
