mod bytes;
mod observed;
mod policy_field;
mod wording;

use proptest::{prelude::*, sample::select};
use ratatui::layout::{Rect, Size};
use termina::event::KeyCode::{self, Char, Down, End, Enter, Home, Left, PageDown, Right, Tab, Up};

use super::{scenarios::SCENARIOS, screens::SMALLEST, *};
use crate::{
    lanes::Overrides,
    terminal::Grid,
    testing::seeded,
    timestep::{MILLISECOND, Nanos, Rate},
    trace::{Setup, Trace, format::Row, import, synth},
};

const THEME: Theme = Theme { glyphs: Glyphs::Braille, has_colour: true };

/// A dashboard in virtual time.
struct Rig {
    dashboard: Dashboard,
    painter: Painter,
    now: Nanos,
    trace: String,
}

impl Rig {
    fn new(dashboard: Dashboard) -> Self {
        let trace = "# tickscope trace 1\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n".into();
        Self { dashboard, painter: Painter::new(Size::new(80, 24)), now: 0, trace }
    }

    fn live(theme: Theme) -> Self {
        Self::new(Dashboard::live(&Setup::default(), 0, Load::default(), Rate::hz(144), theme))
    }

    fn replay(trace: Trace) -> Self {
        Self::new(Dashboard::replay(Playback::new(trace, Overrides::default(), 1.0, false), Rate::hz(60), THEME))
    }

    fn frame(&mut self, dt: Nanos) -> Damage {
        self.now += dt;
        if let Some((frame, row)) = (!self.dashboard.is_paused()).then(|| self.dashboard.advance(dt)).flatten() {
            self.dashboard.settle(frame, Some(MILLISECOND));
            self.trace += &Row { ack: Some(MILLISECOND), ..row }.to_string();
        }
        while self.dashboard.work() {}
        if self.dashboard.is_steady() && !self.painter.is_round_due(self.now) {
            return self.painter.carry_on(&self.dashboard, self.now);
        }
        self.dashboard.refresh(self.now);
        self.painter.paint(&self.dashboard, self.now, false)
    }

    fn run(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| drop(self.frame(self.dashboard.fps().period())));
        self
    }

    fn press(&mut self, keys: &[KeyCode]) -> &mut Self {
        for &key in keys {
            self.dashboard.press(key);
            self.painter.call_round();
            while self.dashboard.work() {}
        }
        self
    }

    fn paint_whole(&mut self, width: u16, height: u16) -> Grid {
        let mut painter = Painter::new(Size::new(width, height));
        self.dashboard.refresh(self.now);
        painter.paint(&self.dashboard, self.now, false);
        painter.grid().clone()
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        self.paint_whole(width, height).text()
    }

    fn poses(&self) -> Vec<crate::scene::Pose> {
        self.dashboard
            .model
            .simulation
            .lanes
            .iter()
            .flat_map(|lane| [lane.scene.as_ref().map(crate::scene::Scene::raw), lane.picture.drawn])
            .flatten()
            .collect()
    }
}

fn hitchy() -> Trace {
    synth::generate("60hz,jitter=0.3ms,hitch=120ms/2s,for=20s").unwrap()
}

#[test]
fn the_screens_look_as_they_should() {
    let mut rig = Rig::live(THEME);
    insta::assert_snapshot!("first", rig.run(240).screen(80, 24));
    rig.frame(107 * MILLISECOND);
    insta::assert_snapshot!("large_after_a_hitch", rig.run(130).screen(160, 48));
    insta::assert_snapshot!("help", rig.press(&[Char('?')]).screen(80, 24));
    insta::assert_snapshot!("spiral", rig.press(&[Char('4')]).run(400).screen(80, 24));
    insta::assert_snapshot!("too_small", rig.screen(30, 4));
    insta::assert_snapshot!("findings", Rig::replay(hitchy()).press(&[Char('n'), Char('i')]).screen(80, 24));
}

#[test]
fn ascii_glyphs_are_ascii_and_no_colour_is_none() {
    let mut rig = Rig::live(Theme { glyphs: Glyphs::Ascii, has_colour: false });
    for key in [Char('x'), Char('?'), Char('p'), Char('3')] {
        rig.press(&[key]).run(60).frame(200 * MILLISECOND);
        let grid = rig.paint_whole(120, 40);
        assert!(grid.glyphs().iter().all(|glyph| glyph.symbol.is_ascii() && glyph.pen.foreground.is_none()));
    }
}

#[test]
fn every_view_draws_at_every_size() {
    let eight_lanes = [Char('c'), Char('a'), Enter, Char('a'), Enter, Char('a'), Enter, Char('a'), Enter];
    let views: [&[KeyCode]; 6] = [&[], &[Char('?')], &[Char('p')], &[Char('4')], &eight_lanes, &[Char('i')]];
    let widths = [1, 2, 63, 139, 140, 141, 500].into_iter().chain(64..84);
    let sizes: Vec<(u16, u16)> =
        widths.flat_map(|width| [1, 19, 20, 21, 22, 23, 24, 27, 40].map(|height| (width, height))).collect();
    for keys in views {
        let mut rig = Rig::replay(hitchy());
        rig.press(&[Right]).press(keys).run(3);
        for (width, height) in
            sizes.iter().copied().chain((1..=150).step_by(3).map(|height| (64, height))).chain([(500, 150)])
        {
            let fits = width >= SMALLEST.width && height >= SMALLEST.height;
            let screen = rig.screen(width, height);
            assert!(
                !screen.trim().is_empty() && (width < 10 || screen.starts_with("Too small") != fits),
                "{width}x{height}"
            );
        }
    }
}

#[test]
fn sweeping_a_piece_at_a_time_gives_the_picture_that_a_whole_paint_does() {
    for keys in [&[][..], &[Char('s'), Char('s')], &[Char('3')]] {
        let mut rig = Rig::live(THEME);
        rig.press(keys).run(200).frame(300 * MILLISECOND);
        // The strips wait for a round.
        rig.run(332).painter.call_round();
        rig.run(1);
        let whole = rig.paint_whole(80, 24);
        // The plots: the loupe, the scene and the titles are drawn on a beat of their own.
        let plots = if keys == [Char('3')] { Rect::new(7, 9, 72, 13) } else { Rect::new(34, 4, 31, 11) };
        let is_title = |y| whole[(0, y)].symbol == '├' || whole[(27, y)].symbol == '├';
        for at in plots.positions().filter(|at| !is_title(at.y)) {
            assert_eq!(whole[(at.x, at.y)], rig.painter.grid()[(at.x, at.y)], "{at} after {keys:?}");
        }
    }
}

#[test]
fn every_scenario_fits_and_the_wall_is_passed_only_by_variable_dt() {
    for (key, scenario) in ('1'..).zip(&SCENARIOS) {
        assert!(Rig::live(THEME).press(&[Char(key)]).run(5).screen(80, 24).contains(scenario.caption));
    }
    let mut rig = Rig::live(THEME);
    rig.press(&[Char('5')]);
    let (hitch, every) = rig.dashboard.load().hitch.unwrap();
    let period = rig.dashboard.fps().period();
    // Two seconds, with the hitches where the pacer puts them.
    rig.run((every / period + 1) as usize);
    for _ in 0..12 {
        rig.frame(period + hitch);
        rig.run(((every - hitch) / period) as usize);
    }
    assert!(rig.screen(80, 24).contains(" wall ") && rig.screen(80, 24).contains(" through ┤"));
    let escapes: Vec<bool> =
        rig.dashboard.model.simulation.lanes.iter().map(|lane| lane.scene.as_ref().unwrap().escapes > 0).collect();
    assert_eq!(escapes, [true, false, false]);
}

#[test]
fn the_recent_window_forgets_and_a_reset_clears() {
    let mut rig = Rig::live(THEME);
    rig.frame(200 * MILLISECOND);
    let triggers = |rig: &mut Rig, key| {
        let model = &rig.press(&[Char(key)]).run(1).dashboard.model;
        model.measures.tally(model.focused()).triggers.count()
    };
    rig.run(800);
    assert_eq!([triggers(&mut rig, 'w'), triggers(&mut rig, 'w'), triggers(&mut rig, 'x')], [0, 1, 0]);
}

#[test]
fn seeking_lands_where_playing_does() {
    let mut played = Rig::replay(hitchy());
    played.run(1300);
    let mut sought = Rig::replay(hitchy());
    sought.press(&[End, Left, Home, Char('m'), Char('n'), Char(','), PageDown, End]);
    assert_eq!(sought.poses(), played.poses());
    assert_eq!(sought.dashboard.summary().1[0].ticks_per_frame, played.dashboard.summary().1[0].ticks_per_frame);
}

#[test]
fn jumps_land_on_the_trigger_and_on_the_finding() {
    for keys in [&[Char('n'), Char('n')][..], &[Char('i'), Enter], &[Char('m')]] {
        let mut rig = Rig::replay(hitchy());
        assert!(
            rig.press(keys).dashboard.model.simulation.lanes[0].latest_frame().unwrap().trigger.is_some(),
            "{keys:?}"
        );
    }
}

#[test]
fn a_long_trace_is_searched_while_frames_go_on() {
    let mut rig = Rig::replay(synth::generate("144hz,hitch=120ms/400s,for=10m").unwrap());
    rig.press(&[Char('n')]);
    while rig.dashboard.model.replay().unwrap().is_searching() {
        rig.frame(0);
    }
    assert!(rig.run(1).screen(80, 24).contains("trigger: frame 57600, 120 ms"));
}

#[test]
fn the_help_has_room_for_every_key_in_both_modes() {
    for mut rig in [Rig::live(THEME), Rig::replay(hitchy())] {
        let screen = rig.press(&[Char('?')]).screen(80, 24);
        for line in rig.dashboard.key_groups().iter().flat_map(|group| &group.lines) {
            assert!(screen.contains(line.help), "{}\n{screen}", line.help);
        }
    }
}

fn any_keys() -> impl Strategy<Value = Vec<(KeyCode, i64)>> {
    let letters = " ?cipadnm+-lLtTfFkKvsHj0.,wx123456".chars().map(Char);
    let keys: Vec<KeyCode> =
        letters.chain([Left, Right, Up, Down, Tab, Enter, Home, End, PageDown, Left, Right, Up]).collect();
    prop::collection::vec((select(keys), 0..150_i64), 1..60)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_replay_ends_exactly_where_the_live_run_did(keys in any_keys()) {
        let mut live = Rig::live(THEME);
        for (key, millis) in keys {
            live.press(&[key]).run(2).frame(millis * MILLISECOND);
        }
        live.dashboard.model.set_paused(false);
        live.run(1);
        let mut replay = Rig::replay(import::read(live.trace.as_bytes(), &import::Options::default()).unwrap());
        replay.press(&[End]);
        prop_assert_eq!(replay.dashboard.setup().policies.len(), live.dashboard.setup().policies.len());
        prop_assert_eq!(replay.poses(), live.poses());
    }

    #[test]
    fn whatever_is_pressed_every_changed_cell_is_reported_within_a_moment(keys in any_keys(), is_live: bool) {
        let mut rig = if is_live { Rig::live(THEME) } else { Rig::replay(hitchy()) };
        let mut shown = rig.painter.grid().clone();
        let mut show = |rig: &mut Rig, damage: Damage| {
            for at in damage.urgent.iter().chain(&damage.deferred).flat_map(|area| area.positions()) {
                shown[(at.x, at.y)] = rig.painter.grid()[(at.x, at.y)];
            }
        };
        for (key, millis) in keys {
            let damage = rig.press(&[key]).frame(millis * MILLISECOND);
            show(&mut rig, damage);
        }
        // A screen that is behind holds back every slow panel, so only what was already drawn is reported.
        let damage = rig.painter.paint(&rig.dashboard, rig.now + 400 * MILLISECOND, true);
        show(&mut rig, damage);
        prop_assert_eq!(&shown, rig.painter.grid());
    }
}
