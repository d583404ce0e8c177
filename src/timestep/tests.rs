use std::{fs, path::Path, time::Duration};

use proptest::{prelude::*, sample::select};

use super::*;
use crate::testing::seeded;

fn stepper(policy: &str) -> Stepper {
    Stepper::new(&policy.parse().unwrap())
}

fn ticks(policy: &str, millis: &[u64]) -> Vec<u64> {
    let mut stepper = stepper(policy);
    millis.iter().map(|&ms| stepper.advance(Duration::from_millis(ms)).ticks).collect()
}

#[test]
fn every_engine_vector_matches_on_every_tick() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/vectors");
    let rows = |path: &Path| -> Vec<Vec<String>> {
        let text = fs::read_to_string(path).unwrap();
        text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
    };
    let mut compared = 0;
    for engine in rows(&root.join("index.csv")) {
        for input in fs::read_dir(root.join("inputs")).unwrap().map(Result::unwrap) {
            let policy: Policy = engine[1].parse().unwrap();
            assert_eq!(policy.rate.to_string(), engine[2]);
            let mut stepper = Stepper::new(&policy);
            let expected = rows(&root.join(&engine[0]).join(input.file_name()));
            for (frame, (dt, expected)) in rows(&input.path()).iter().zip(expected).enumerate() {
                let place = format!("{policy}, {:?}, frame {frame}", input.file_name());
                assert_eq!(stepper.advance_nanos(dt[0].parse().unwrap()).ticks.to_string(), expected[0], "{place}");
                assert!((stepper.alpha() - expected[1].parse::<f64>().unwrap()).abs() < 1e-3, "{place}");
            }
            compared += 1;
        }
    }
    assert_eq!(compared, 14 * 7);
}

#[test]
fn five_steps_has_four_meanings() {
    let hitch = [5, 102, 10, 10];
    assert_eq!(ticks("max-dt:50ms@100", &hitch), [0, 5, 1, 1]);
    assert_eq!(ticks("carry:5@100", &hitch), [0, 5, 5, 2]);
    for (policy, leftover, dropped) in [("clamp:5@100", 0, 57), ("drop:5@100", 7, 50), ("max-dt:50ms@100", 5, 52)] {
        let mut stepper = stepper(policy);
        stepper.advance_nanos(5 * MILLISECOND);
        let trigger = stepper.advance_nanos(102 * MILLISECOND).trigger.unwrap();
        assert_eq!(stepper.leftover(), leftover * MILLISECOND, "{policy}");
        assert_eq!([stepper.dropped(), trigger.amount], [dropped * MILLISECOND; 2], "{policy}");
    }
}

#[test]
fn the_other_stages_follow_their_sentences() {
    assert_eq!(ticks("nearest@100", &[4, 1, 9, 1]), [0, 1, 0, 1]);
    assert_eq!(ticks("eager@100", &[5, 1, 23]), [0, 1, 1]);
    assert_eq!(ticks("reset:3@100", &[30, 31, 10]), [3, 0, 1]);
    assert_eq!(ticks("outlier:3@100", &[30, 31]), [3, 1]);
    assert_eq!(ticks("mean:2@100", &[50, 10, 10]), [3, 3, 1]);
    assert_eq!(ticks("semi-fixed@100", &[10, 11, 0]), [1, 2, 0]);
    assert_eq!(ticks("variable", &[1, 500]), [1, 1]);
    assert_eq!(ticks("unity", &[1000]), [16]);
}

#[test]
fn a_budget_stops_once_tick_work_has_passed_it() {
    for (cost, expected) in [(0, 60), (3, 3), (4, 3), (20, 1)] {
        let mut stepper = stepper("budget:8ms");
        stepper.set_tick_cost(cost * MILLISECOND);
        assert_eq!(stepper.advance_nanos(SECOND).ticks, expected, "{cost} ms a tick");
    }
}

#[test]
fn state_age_follows_the_presentation() {
    for (policy, age) in [("drop:8@100", 10), ("drop:8@100/raw", 3), ("drop:8@100/extrapolate", 0), ("variable", 0)] {
        let mut stepper = stepper(policy);
        stepper.advance_nanos(23 * MILLISECOND);
        assert_eq!(stepper.state_age(), age * MILLISECOND, "{policy}");
    }
}

#[test]
fn a_moving_mean_holds_the_shares_it_has_yet_to_release() {
    let mut stepper = stepper("mean:4@100/extrapolate");
    for ms in [7, 4, 8, 20] {
        stepper.advance_nanos(ms * MILLISECOND);
    }
    assert_eq!(stepper.state_age(), (4 + 2 * 8 + 3 * 20) * MILLISECOND / 4);
    assert_eq!(stepper.dropped(), -15 * MILLISECOND);
}

#[test]
fn a_misspelling_gets_a_suggestion_and_nonsense_a_reason() {
    for (text, expected) in [
        ("clmap:5", "`clamp:5`"),
        ("gadot", "`godot`"),
        ("clamp:0", "like `clamp:5`"),
        ("max-dt:250", "like `max-dt:250ms`"),
        ("clamp:5@0", "not a rate"),
        ("clamp:5/lerp", "unknown presentation"),
        ("clamp:5+drop:8", "one overload stage"),
        ("godot+mean:4", "smooth+hysteresis:0.5+drop:8"),
        ("variable+drop:8", "max-dt"),
    ] {
        let message = text.parse::<Policy>().unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn the_rate_is_the_suffix_then_the_option_then_the_presets_own() {
    let rate = |text, option| Policy::parse(text, option).unwrap().rate;
    assert_eq!(rate("bevy@30", Some(Rate::hz(90))), Rate::hz(30));
    assert_eq!(rate("bevy", Some(Rate::hz(90))), Rate::hz(90));
    assert_eq!(rate("bevy", None), Rate::hz(64));
}

#[test]
fn a_rule_built_in_code_is_checked_like_a_spelt_one() {
    let rule = Rule::default();
    assert_eq!(rule.with_overload(Overload::Clamp(0)), "clamp:0".parse());
    assert!(rule.with_filters(vec![Filter::Mean { frames: 0, guard: None }]).is_err());
    assert!(rule.with_filters(vec![Filter::MaxDt(-1)]).is_err());
    assert!(rule.with_count(Count::Hysteresis(f64::NAN)).is_err());
    assert!(rule.with_sync_start().is_err());
    assert!(Rule::new(Vec::new(), Count::Variable, Overload::Drop(8)).is_err());
    assert!(Rate::from_hz(f64::NAN).is_err());
}

#[test]
fn durations_are_exact_and_need_a_unit() {
    for (text, nanos) in
        [("0.3ms", 300_000), ("1m30s", 90 * SECOND), ("1 min 2 s", 62 * SECOND), ("7µs", 7000), ("0", 0)]
    {
        assert_eq!(parse_duration(text), Ok(nanos), "{text}");
    }
    for text in ["", "5", "ms", "-1s", "1s5", "1.2.3s", "366d", "1e3ms", "99999999999999999999s"] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

#[test]
fn full_speed_holds_down_to_the_stated_frame_rate_and_no_further() {
    let loses_time = |policy: &str, fps: f64| {
        let mut stepper = stepper(policy);
        (0..2000).filter_map(|_| stepper.advance_nanos((1e9 / fps) as Nanos).trigger).count() > 1
    };
    for (policy, expected) in [
        ("clamp:5", 15.0),
        ("clamp:100ms", 12.0),
        ("nearest+clamp:3", 24.0),
        ("reset:4", 20.0),
        ("drop:8", 7.5),
        ("max-dt:250ms", 4.0),
        ("ebiten", 15.0),
    ] {
        let stated = policy.parse::<Policy>().unwrap().lowest_full_speed_fps().unwrap();
        assert!((stated - expected).abs() < 1e-3, "{policy}: {stated}");
        assert!((1..50).all(|above| !loses_time(policy, stated * (1.0 + f64::from(above) / 97.0))), "{policy}");
        assert!(loses_time(policy, stated * 0.97), "{policy}");
    }
    assert_eq!("clamp:1".parse::<Policy>().unwrap().lowest_full_speed_fps(), Some(f64::INFINITY));
}

#[test]
fn ebiten_allows_five_ticks_below_60_hz_and_83_ms_above() {
    assert_eq!(ticks("ebiten@30", &[0, 150, 170]), [0, 4, 1]);
    assert_eq!(ticks("ebiten@120", &[0, 80, 90]), [0, 9, 1]);
    assert_eq!("ebiten".parse::<Policy>().unwrap().with_rate(Rate::hz(30)), "ebiten@30".parse().unwrap());
}

#[test]
fn unreal_limits_its_one_step_or_its_substeps() {
    assert_eq!(ticks("unreal", &[5, 500]), [1, 1]);
    assert_eq!(ticks("unreal-substep", &[16, 17, 500]), [1, 2, 6]);
}

#[test]
fn a_change_of_rate_keeps_the_leftover_and_the_filters_history() {
    let mut stepper = stepper("mean:2+drop:8@100");
    stepper.advance_nanos(24 * MILLISECOND);
    stepper.set_rate(Rate::hz(250));
    assert_eq!(stepper.leftover(), 7 * MILLISECOND);
    assert_eq!(stepper.advance_nanos(4 * MILLISECOND).ticks, 5);
    assert_eq!(stepper.simulated(), 30 * MILLISECOND);
    assert_eq!(stepper.policy().to_string(), "mean:2+drop:8@250/interpolate");
}

#[test]
fn a_nudge_moves_time_between_the_leftover_and_what_was_dropped() {
    let mut stepper = stepper("drop:8@100");
    stepper.advance_nanos(14 * MILLISECOND);
    stepper.nudge(3 * MILLISECOND);
    assert_eq!([stepper.leftover(), stepper.dropped()], [7 * MILLISECOND, -3 * MILLISECOND]);
}

fn any_policy() -> impl Strategy<Value = Policy> {
    let chain = prop::collection::vec(select(STAGES.iter().map(|stage| stage.example).collect::<Vec<_>>()), 1..5);
    let preset = select(PRESETS.iter().map(|preset| preset.name.to_owned()).collect::<Vec<_>>());
    let rule = prop_oneof![4 => chain.prop_map(|stages| stages.join("+")), 1 => preset];
    let rate = select(vec!["1", "25", "59.94", "60", "143.857", "9999.999"]);
    (rule, rate, select(Presentation::ALL.to_vec())).prop_filter_map("stages conflict", |(rule, rate, drawn)| {
        format!("{rule}@{rate}/{}", drawn.name()).parse().ok()
    })
}

fn any_frames() -> impl Strategy<Value = Vec<Nanos>> {
    let mixed = prop_oneof![8 => 0..40 * MILLISECOND, 2 => 0..2 * SECOND, 1 => 0..86_400 * SECOND];
    // The smoother only wakes after 180 steady frames.
    let steady = prop::collection::vec(16_600_000..16_730_000 as Nanos, 0..400);
    (steady, prop::collection::vec(mixed, 1..100)).prop_map(|(steady, mixed)| [steady, mixed].concat())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_time_vanishes(policy in any_policy(), frames in any_frames(), cost in 0..20 * MILLISECOND) {
        let (mut stepper, rate) = (Stepper::new(&policy), policy.exact_rate());
        stepper.set_tick_cost(cost);
        let (mut wall, mut ticks) = (0, 0);
        for dt in frames {
            ticks += i128::from(stepper.advance_nanos(dt).ticks);
            wall += rate.to_units(dt);
            let ledger = stepper.ledger();
            prop_assert_eq!(ledger.wall, wall);
            prop_assert_eq!(ledger.simulated + ledger.pending + ledger.dropped, wall);
            prop_assert!(!policy.rule.count.is_fixed() || ledger.simulated == ticks * rate.step());
            prop_assert!((0.0..=2.0).contains(&stepper.blend()));
        }
    }

    #[test]
    fn the_ledger_balances_through_nudges_and_changes_of_rate(
        policy in any_policy(),
        frames in prop::collection::vec((0..40 * MILLISECOND, -9 * MILLISECOND..9 * MILLISECOND, 1..500_u16), 1..40),
    ) {
        let mut stepper = Stepper::new(&policy);
        for (dt, nudge, hz) in frames {
            stepper.set_rate(Rate::hz(hz));
            stepper.nudge(nudge);
            prop_assert!(stepper.advance_nanos(dt).ticks < 10_000);
            let ledger = stepper.ledger();
            prop_assert_eq!(ledger.simulated + ledger.pending + ledger.dropped, ledger.wall);
        }
    }

    #[test]
    fn a_policy_reads_back_from_both_its_spellings(policy in any_policy()) {
        for text in [policy.to_string(), policy.short_name()] {
            let read: Policy = text.parse().unwrap();
            prop_assert_eq!(&read.rule, &policy.rule);
            prop_assert_eq!(read.to_string(), policy.to_string());
        }
    }

    #[test]
    fn a_clamp_of_five_gives_five_ticks_at_every_rate(millihertz in 1000..=10_000_000, whole in 1..=1000) {
        for rate in [f64::from(millihertz) / 1e3, f64::from(whole)] {
            prop_assert_eq!(ticks(&format!("clamp:5@{rate}"), &[6000]), [5]);
        }
    }

    #[test]
    fn an_hour_at_60_hz_is_216_000_ticks_however_it_is_cut(mut cuts in prop::collection::vec(0..3600 * SECOND, 0..200)) {
        cuts.extend([0, 3600 * SECOND]);
        cuts.sort_unstable();
        let mut stepper = stepper("unbounded");
        prop_assert_eq!(cuts.array_windows().map(|[start, end]| stepper.advance_nanos(end - start).ticks).sum::<u64>(), 216_000);
    }
}
