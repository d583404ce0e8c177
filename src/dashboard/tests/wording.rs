//! What the screens tell a newcomer.

use super::*;
use crate::dashboard::{canvas::Ink, panels::lane_ink};

#[test]
fn an_assumed_policy_is_called_so_on_every_screen() {
    let mut rig = Rig::replay(hitchy());
    for keys in [&[][..], &[Char('s')], &[Char('c')]] {
        let screen = rig.press(keys).run(40).screen(80, 24);
        assert!(screen.matches("clamp:5 (assumed)").count() >= 2, "{screen}");
    }
}

#[test]
fn only_typing_a_policy_ends_the_assumption() {
    let mut rig = Rig::replay(hitchy());
    assert!(rig.press(&[Char('L')]).run(1).screen(80, 24).contains("clamp:6 (what-if)"));
    let screen = rig.press(&[Char('p'), Enter]).run(1).screen(80, 24);
    assert!(screen.contains("clamp:6@60/interpolate") && !screen.contains("what-if"), "{screen}");
}

#[test]
fn raw_and_interpolated_keep_their_colours_among_lanes() {
    let mut rig = Rig::live(THEME);
    let lanes = &rig.press(&[Char('2')]).dashboard.model.simulation.lanes;
    let styles: Vec<_> = (0..lanes.len()).map(|index| lane_ink(lanes, index).style(THEME)).collect();
    assert_eq!(styles[..2], [THEME.raw(), THEME.drawn()]);
    assert!(styles[2] != styles[3] && !styles[2..].iter().any(|style| styles[..2].contains(style)));
    assert!((0..=8).all(|lane| Ink::Lane(lane).style(THEME) != THEME.alert()));
}

#[test]
fn a_paused_chart_ends_at_its_right_edge() {
    let mut rig = Rig::live(THEME);
    rig.run(350).frame(200 * MILLISECOND);
    let ticks_row = |screen: String| screen.lines().find_map(|line| line.split_once("│ticks")).unwrap().1.to_owned();
    assert!(!ticks_row(rig.screen(80, 24)).contains("5││"));
    assert!(ticks_row(rig.press(&[Char(' ')]).screen(80, 24)).contains("5││"));
}

#[test]
fn lanes_that_do_not_fit_are_counted() {
    let mut rig = Rig::live(THEME);
    rig.press(&[Char('c'), Char('a'), Enter, Char('a'), Enter]);
    assert!(rig.run(1).screen(80, 24).contains("3 above"));
    assert!(rig.press(&[Tab]).screen(80, 24).contains("3 below"));
}

#[test]
fn no_figure_is_shown_until_a_change_of_policy_has_settled() {
    let mut rig = Rig::live(THEME);
    rig.press(&[Char('t'); 6]);
    for _ in 0..300 {
        let screen = rig.run(1).screen(80, 24);
        assert!(!screen.contains("speed") || screen.contains("speed 100%"), "{screen}");
    }
    assert!(rig.screen(80, 24).contains("speed 100%"));
    assert!(!rig.press(&[Char('c')]).run(3).screen(80, 24).contains('%'));
}

#[test]
fn the_help_explains_the_marks_and_names_the_scenarios() {
    let mut rig = Rig::live(THEME);
    rig.press(&[Char('?')]);
    let pages: String = (0..4).map(|_| rig.press(&[Tab]).screen(80, 24)).collect();
    assert!(SCENARIOS.iter().all(|scenario| pages.contains(scenario.name)));
    assert!(pages.contains("+ is ten or more") && pages.contains("leftover Time"), "{pages}");
}

#[test]
fn the_loupes_tick_counts_never_touch() {
    let mut rig = Rig::live(THEME);
    for index in 0..200 {
        rig.frame((4 + index % 7) * MILLISECOND);
        let screen = rig.screen(80, 24);
        let lines: Vec<&str> = screen.lines().collect();
        let Some(below) = lines.iter().position(|line| line.contains("ticks run in each frame")) else { continue };
        let counts = lines[below - 1].split('│').nth(1).unwrap();
        assert!(counts.split_whitespace().all(|count| count.len() == 1), "{screen}");
    }
    assert!(rig.screen(80, 24).contains("ticks run in each frame"));
}

#[test]
fn four_lanes_keep_their_histograms_and_their_legend_in_24_rows() {
    let mut rig = Rig::live(THEME);
    let folded = rig.press(&[Char('c'), Tab]).run(100).screen(80, 24);
    for words in ["* best  ! harmful", "│1 lag", "├ 2 unbounded", "│3 lag", "│4 lag", "leftover time", "lane 2"]
    {
        assert!(folded.contains(words), "{words}\n{folded}");
    }
    assert_eq!(rig.press(&[Char('u')]).screen(80, 24).matches("│ticks").count(), 4);
}
