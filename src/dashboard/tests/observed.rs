//! A recorded game's own ticks and positions.

use super::*;
use crate::{
    analysis::{mistakes::Kind, test_game::TestGame},
    trace::Column,
};

fn game(mistake: Option<Kind>) -> Trace {
    TestGame { mistake, ..TestGame::default() }.record()
}

/// The same frames, with only some of their columns, and with lengths converted.
fn rewritten(trace: &Trace, keeps: impl Fn(Column) -> bool, length: impl Fn(f64) -> f64) -> Trace {
    let mut copy = Trace { frames: crate::trace::Table::default(), ..trace.clone() };
    for index in 0..trace.frames.len() {
        copy.frames.push(trace.frames.dt(index));
        for &column in Column::ALL.iter().filter(|&&column| keeps(column)) {
            if let Some(value) = trace.frames.get(column, index) {
                let is_length = column.kind() == crate::trace::Kind::Length;
                copy.frames.set(column, index, if is_length { length(value) } else { value });
            }
        }
    }
    copy
}

#[test]
fn the_charts_hold_the_games_own_positions_and_the_histograms_its_own_ticks() {
    let trace = game(Some(Kind::ReversedBlend));
    let mut rig = Rig::replay(trace.clone());
    insta::assert_snapshot!("reversed_blend", rig.run(150).screen(120, 36));
    let lane = rig.dashboard.model.focused();
    for sample in lane.history.since(0).skip(5) {
        let index = sample.frame.unwrap().index;
        assert_eq!(sample.raw.map(|spot| spot.pose.y), trace.frames.get(Column::Y, index));
        assert_eq!(sample.drawn.map(|spot| spot.pose.x), trace.frames.get(Column::DrawnX, index));
    }
    let ticks: u64 = rig.press(&[End]).dashboard.summary().1[0].ticks;
    assert_eq!(ticks, trace.frames.values(Column::Ticks).sum::<f64>() as u64);
}

#[test]
fn a_game_in_any_unit_and_direction_fills_its_charts() {
    let curve_rows = |trace: Trace| {
        let screen = Rig::replay(trace).run(150).screen(120, 36);
        screen.lines().filter(|line| line.chars().skip(50).any(|it| ('⠁'..='⣿').contains(&it))).count()
    };
    for (scale, offset) in [(1.0, 0.0), (-1e-4, 0.0), (1e4, -3e9)] {
        let rows = curve_rows(rewritten(&game(None), |_| true, |value| value * scale + offset));
        assert!(rows >= 11, "{rows} rows at scale {scale}");
    }
}

#[test]
fn without_positions_the_scene_is_called_a_stand_in_and_the_remedy_is_given() {
    let trace = rewritten(&game(None), |column| column.kind() != crate::trace::Kind::Length, |value| value);
    let screen = Rig::replay(trace).run(100).screen(80, 24);
    for words in ["your loop is drop:4@50", "stand-in box: record x, y and drawn_x, drawn_y", "┌ stand-in"] {
        assert!(screen.contains(words), "{words}\n{screen}");
    }
}

#[test]
fn other_policies_run_beside_the_game_which_no_key_changes() {
    let mut rig = Rig::replay(game(None));
    let screen = rig.press(&[Char('c'), Char('l'), Char('T'), Char('d')]).run(100).screen(120, 36);
    assert!(screen.contains(">1 your game") && screen.contains(" 2 unbounded@50 (what-if)"), "{screen}");
    let lanes = &rig.press(&[Tab, Char('d')]).dashboard.model.simulation.lanes;
    assert_eq!(lanes.iter().map(|lane| lane.subject.is_observed()).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_followed_game_is_fitted_again_once_a_hitch_shows_its_limit() {
    let whole = game(None);
    let piece = |start: usize, end: usize| {
        let mut piece = whole.clone();
        piece.frames.keep(start..end);
        piece.events.clear();
        piece
    };
    let playback = Playback::new(piece(0, 30), Overrides::default(), 1.0, true);
    let mut rig = Rig::new(Dashboard::replay(playback, Rate::hz(60), THEME));
    assert!(!rig.run(2).screen(120, 36).contains("drop:4"));
    for start in (30..whole.frames.len() - 10).step_by(10) {
        rig.dashboard.extend_replay(piece(start, start + 10));
        rig.run(4);
    }
    let screen = rig.screen(120, 36);
    assert!(screen.contains("following") && screen.contains("your loop is drop:4@50/interpolate"), "{screen}");
}

#[test]
fn the_comparison_names_the_games_mistake_and_chooses_no_policy() {
    let screen = Rig::replay(game(Some(Kind::ReversedBlend))).press(&[Char('c')]).run(100).screen(80, 24);
    assert!(screen.contains("Mend reversed-blend first") && !screen.contains("Choose"), "{screen}");
}

#[test]
fn a_frame_whose_ticks_are_unknown_is_not_said_to_be_paused() {
    let mut trace = game(None);
    trace.frames.unset(Column::Ticks, 0);
    let mut rig = Rig::replay(trace);
    let screen = rig.press(&[Enter, Home]).screen(160, 48);
    assert!(screen.contains("game did not record its ticks") && !screen.contains("was paused"), "{screen}");
}
