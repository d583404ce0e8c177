use std::fmt::Write;

use proptest::{prelude::*, sample::select};
use ratatui::layout::Size;
use termina::event::{
    KeyCode::{self, Char, End, Enter, Escape, Home, Left, PageDown, PageUp, Right, Tab},
    Modifiers, MouseButton, MouseEvent, MouseEventKind,
};

use crate::{
    dashboard::{Dashboard, Glyphs, Load, Opening, Painter, Playback, Theme},
    lanes::Overrides,
    testing::seeded,
    timestep::{MILLISECOND, Nanos, Rate},
    trace::{Setup, Trace, import, synth},
};

const THEME: Theme = Theme { glyphs: Glyphs::Braille, has_colour: true };
const FRAME: Nanos = 16 * MILLISECOND;
const PRESS: MouseEventKind = MouseEventKind::Down(MouseButton::Left);
const DRAG: MouseEventKind = MouseEventKind::Drag(MouseButton::Left);
const RELEASE: MouseEventKind = MouseEventKind::Up(MouseButton::Left);

/// A user in front of the timeline, in virtual time.
struct User {
    dashboard: Dashboard,
    painter: Painter,
    now: Nanos,
}

impl User {
    fn watching(dashboard: Dashboard) -> Self {
        let mut user = Self { dashboard, painter: Painter::new(Size::new(80, 24)), now: 0 };
        user.wait(0);
        user
    }

    fn opening(playback: Playback, theme: Theme) -> Self {
        let opening = if playback.is_growing() { Opening::Playing } else { Opening::PausedOnLongestFrame };
        let mut dashboard = Dashboard::replay(playback, Rate::hz(60), theme);
        dashboard.open_timeline(opening);
        Self::watching(dashboard)
    }

    fn replaying(trace: Trace, policies: &[&str]) -> Self {
        Self::opening(playback(trace, policies), THEME)
    }

    fn live() -> Self {
        Self::watching(Dashboard::live(&Setup::default(), 0, Load::default(), Rate::hz(60), THEME))
    }

    /// Lets a frame of `dt` pass, and then all background work end. Returns whether anything was drawn.
    fn wait(&mut self, dt: Nanos) -> bool {
        self.now += dt;
        self.advance(dt);
        loop {
            while self.dashboard.work() {}
            self.dashboard.refresh(self.now);
            if !self.dashboard.model.runs().iter().any(|run| run.is_working()) {
                break;
            }
            std::thread::yield_now();
        }
        !self.painter.paint(&self.dashboard, self.now, false).deferred.is_empty()
    }

    fn advance(&mut self, dt: Nanos) {
        if let Some((frame, _)) = (!self.dashboard.is_paused() && dt > 0).then(|| self.dashboard.advance(dt)).flatten()
        {
            self.dashboard.settle(frame, Some(MILLISECOND));
        }
    }

    fn press(&mut self, keys: &[KeyCode]) -> &mut Self {
        for &key in keys {
            self.dashboard.press(key);
            self.wait(0);
        }
        self
    }

    fn type_in(&mut self, text: &str) -> &mut Self {
        self.press(&text.chars().map(|letter| if letter == '\n' { Enter } else { Char(letter) }).collect::<Vec<_>>())
    }

    fn point(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.dashboard.point(MouseEvent { kind, column, row, modifiers: Modifiers::NONE });
        self.wait(0);
        self
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.painter = Painter::new(Size::new(width, height));
        self.wait(0);
        self
    }

    fn screen(&self) -> String {
        self.painter.grid().text()
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no {text:?} in\n{}", self.screen());
        self
    }

    /// Where some text first shows.
    fn find(&self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        let (row, line) = screen.lines().enumerate().find(|(_, line)| line.contains(text)).unwrap();
        (line[..line.find(text).unwrap()].chars().count() as u16, row as u16)
    }

    fn cursor(&self) -> usize {
        self.dashboard.model.cursor()
    }
}

fn playback(trace: Trace, policies: &[&str]) -> Playback {
    let policies = policies.iter().map(|policy| policy.parse().unwrap()).collect();
    Playback::new(trace, Overrides { policies, ..Overrides::default() }, 1.0, false)
}

/// Frames of 16 ms, but for those that are listed with their milliseconds.
fn frames(count: usize, long: &[(usize, Nanos)]) -> Trace {
    let length = |index| long.iter().find(|(at, _)| *at == index).map_or(FRAME, |(_, millis)| millis * MILLISECOND);
    let mut trace = Trace { frames: (0..count).map(length).collect(), ..Trace::default() };
    trace.source.name = "run.csv".into();
    trace
}

fn three_hitches() -> Trace {
    frames(1000, &[(200, 60), (500, 120), (800, 90)])
}

/// A game of 50 Hz under `drop:4`, whose 2 ms ticks take real time, and whose update stalls in frames 99 and 199.
fn observed_game() -> Trace {
    let mut text = "# tickscope trace 1\ndt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,blame\n".to_owned();
    let (mut dt, mut banked) = (16, 0);
    for index in 0..300 {
        banked += dt;
        let ticks = (banked / 20).min(4);
        banked %= 20;
        let (stall, blame) = if index % 100 == 99 { (100 + index / 10, "main.lua:12") } else { (1, "") };
        let cells = [dt, 2 * ticks + stall, 3, 20 * ticks, 2 * ticks].map(|millis| millis * MILLISECOND);
        writeln!(text, "{},{},{},{ticks},{},{},{blame}", cells[0], cells[1], cells[2], cells[3], cells[4]).unwrap();
        dt = (2 * ticks + stall + 4).max(16);
    }
    import::read(text.as_bytes(), &import::Options::default()).unwrap()
}

#[test]
fn the_timeline_looks_as_it_should() {
    let mut user = User::replaying(three_hitches(), &["clamp:5", "drop:8", "carry:2"]);
    insta::assert_snapshot!("three_lanes", user.screen());
    insta::assert_snapshot!("selection", user.type_in("[>>]0").resize(120, 36).screen());
}

#[test]
fn a_file_opens_on_its_longest_frame_and_then_keeps_still() {
    let mut user = User::replaying(three_hitches(), &[]);
    user.sees("frame 500 at 8.164 s took 120 ms").sees("3 slow frames").sees("PAUSED");
    assert!((0..100).all(|_| !user.wait(FRAME)));
}

#[test]
fn an_assumed_policy_is_never_spoken_of_as_the_games() {
    User::replaying(three_hitches(), &[]).sees("if clamp:5").sees("clamp:5 (assumed) would run 5 ticks and lose");
}

#[test]
fn an_observed_frame_shows_the_work_and_the_blame_of_the_row_before() {
    let mut user = User::replaying(observed_game(), &["unbounded@50"]);
    user.resize(120, 36).sees("frame 200 at").sees("blame: main.lua:12").sees("update 119").sees("draw 3.00");
    user.sees("your game then ran 4 ticks and lost").sees("if unbounded").sees("unbounded@50 (what-if) would ");
}

#[test]
fn the_next_and_the_previous_stutter_wrap_around() {
    let mut user = User::replaying(three_hitches(), &[]);
    assert_eq!(
        "nnnNNN".chars().map(|key| user.press(&[Char(key)]).cursor()).collect::<Vec<_>>(),
        [800, 200, 500, 200, 800, 500]
    );
    assert_eq!([Char('!'), Char('!'), Home, End].map(|key| user.press(&[key]).cursor()), [800, 500, 0, 999]);
}

#[test]
fn go_to_takes_every_key_and_says_what_is_wrong() {
    let mut user = User::replaying(three_hitches(), &[]);
    user.type_in("gq1\n").sees("expected a frame such as").press(&[Escape]).sees("frame 500 at");
    assert_eq!(user.type_in("g123\n").cursor(), 123);
    assert_eq!(user.type_in("g1.6s\n").cursor(), 99);
}

#[test]
fn no_zoom_hides_a_spike_or_a_trigger_in_a_long_trace() {
    let mut user = User::replaying(frames(300_000, &[(271_828, 200)]), &[]);
    for _ in 0..20 {
        let (x, marks_row) = user.find("▼");
        assert_eq!(user.painter.grid()[(x, marks_row + 2)].symbol, '█', "{}", user.screen());
        let lane_row = user.screen().lines().nth(user.find("if clamp:5").1.into()).unwrap().to_owned();
        assert_eq!(lane_row.matches('!').count(), 1, "{}", user.screen());
        user.type_in("-");
    }
    user.sees("to 1:20:00");
}

#[test]
fn the_mouse_seeks_zooms_focuses_and_selects() {
    let mut user = User::replaying(three_hitches(), &["clamp:5", "drop:8"]);
    let (x, marks_row) = user.find("▼");
    let bars_row = marks_row + 2;
    assert_eq!(user.point(PRESS, (x + 6, bars_row)).point(RELEASE, (x + 6, bars_row)).cursor(), 502);
    assert_eq!(user.dashboard.model.profile().selection(), None);

    user.point(MouseEventKind::ScrollDown, (x, bars_row));
    assert_eq!((user.cursor(), user.find("▼").0.abs_diff(x) <= 1), (500, true));
    let label = user.find("drop:8");
    assert_eq!(user.point(PRESS, label).dashboard.model.focus(), 1);

    let x = user.find("▼").0;
    user.point(PRESS, (x - 4, bars_row)).point(DRAG, (x + 4, bars_row)).point(RELEASE, (x + 4, bars_row));
    assert_eq!(user.dashboard.model.profile().selection(), Some(498..503));
    let tally = &user.sees("selection").dashboard.model.profile().figures().unwrap()[0].tally;
    assert_eq!((tally.frames, tally.triggers.count()), (5, 1));

    // The strip is 64 cells for 16.2 s, and frame 200 ends 3.26 s in.
    assert_eq!(user.point(PRESS, (14 + 12, 2)).cursor(), 200);
}

#[test]
fn enter_shows_the_motion_at_the_cursor_as_playing_there_would() {
    let trace = || synth::generate("144hz,jitter=1ms,hitch=120ms/7s,for=60s").unwrap();
    let policies = ["clamp:5", "variable", "godot", "ebiten", "unreal-substep", "mean:4+drop:2@120"];
    let mut played = User::watching(Dashboard::replay(playback(trace(), &policies), Rate::hz(60), THEME));
    for _ in 0..50 {
        played.wait(1000 * MILLISECOND);
    }
    let mut sought = User::replaying(trace(), &policies);
    sought.type_in(&format!("g{}\n\n", played.cursor()));
    for (sought, played) in sought.dashboard.model.simulation.lanes.iter().zip(&played.dashboard.model.simulation.lanes)
    {
        assert!(sought.picture.raw.is_some());
        assert_eq!((sought.picture.raw, sought.picture.drawn), (played.picture.raw, played.picture.drawn));
        assert_eq!(sought.latest_frame(), played.latest_frame());
    }
}

#[test]
fn a_seek_keeps_the_positions_of_a_recording_with_key_presses() {
    let mut live = User::live();
    let mut text = "# tickscope trace 1\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n".to_owned();
    let mut poses = Vec::new();
    for index in 0..3000 {
        if index % 400 == 7 {
            live.dashboard.press([KeyCode::Up, Left, Right][index % 3]);
        }
        text += &live.dashboard.advance(FRAME + (index % 5) as Nanos * MILLISECOND).unwrap().1.to_string();
        poses.push(live.dashboard.model.focused().picture.drawn);
    }
    let mut user = User::replaying(import::read(text.as_bytes(), &import::Options::default()).unwrap(), &[]);
    for index in [2999, 1500, 1499, 20, 2500] {
        user.type_in(&format!("g{index}\n\n"));
        assert_eq!(user.dashboard.model.focused().picture.drawn, poses[index], "frame {index}");
        user.press(&[Enter]);
    }
}

#[test]
fn a_live_run_keeps_its_latest_frames_and_their_very_ticks() {
    let mut user = User::live();
    for index in 0..140_000 {
        user.advance(7 * MILLISECOND + index % 1000);
    }
    user.press(&[Enter]).sees("frame 139999 at");
    let model = &user.dashboard.model;
    let (profile, cursor) = (model.profile(), model.cursor());
    assert!(profile.trace().frames.len() <= 65_536);
    let shown = profile.lanes().at(cursor).next().unwrap().frames(profile.trace(), cursor..cursor + 1).next().unwrap();
    let ran = model.focused().latest_frame().unwrap();
    assert_eq!((shown.ticks, shown.leftover, shown.delay()), (ran.ticks, ran.leftover, ran.delay()));

    user.type_in(",").wait(200 * MILLISECOND);
    user.sees("frame 139998 at").press(&[End]).sees("frame 140000 at");
}

#[test]
fn a_followed_game_is_tracked_until_the_user_looks_back() {
    let mut user = User::opening(Playback::new(frames(100, &[]), Overrides::default(), 1.0, true), THEME);
    let grow = |user: &mut User| {
        user.dashboard.extend_replay(frames(100, &[(50, 90)]));
        user.wait(1000 * MILLISECOND);
        user.wait(1000 * MILLISECOND);
    };
    grow(&mut user);
    user.sees("frame 199 at").sees("following").type_in("N");
    grow(&mut user);
    user.sees("frame 150 at").sees("2 slow frames").press(&[End]);
    grow(&mut user);
    user.sees("frame 399 at");
}

#[test]
fn a_whole_file_through_a_pipe_opens_on_its_longest_frame() {
    let mut user = User::opening(Playback::new(frames(100, &[]), Overrides::default(), 1.0, true), THEME);
    user.wait(1000 * MILLISECOND);
    user.dashboard.extend_replay(frames(100_000, &[(50, 90)]));
    user.dashboard.end_feed();
    user.wait(FRAME);
    user.sees("frame 150 at").sees("PAUSED");
}

#[test]
fn two_runs_share_one_scale_and_one_time() {
    let mut both = playback(three_hitches(), &[]);
    both.compare_with(frames(1000, &[]));
    let mut user = User::opening(both, THEME);
    assert_eq!(user.resize(120, 40).screen().matches("│      120 ms ").count(), 4, "{}", user.screen());
    user.type_in("o").sees("frame 510 at 8.176 s").sees("frame time of A meanwhile");
}

#[test]
fn ascii_glyphs_are_ascii_and_parts_differ_without_colour() {
    let mut user =
        User::opening(playback(observed_game(), &["clamp:2"]), Theme { glyphs: Glyphs::Ascii, has_colour: false });
    user.type_in("[").resize(200, 55).sees("# ticks  u update  d draw  : waiting").sees("uu");
    for glyph in user.painter.grid().glyphs() {
        assert!(glyph.symbol.is_ascii() && glyph.pen.foreground.or(glyph.pen.background).is_none());
    }
}

#[test]
fn the_read_out_shows_at_every_size() {
    let mut both =
        playback(observed_game(), &["clamp:1", "clamp:2", "drop:3", "carry:4", "godot", "bevy", "mean:4+drop:12@120"]);
    both.compare_with(frames(1, &[]));
    for mut user in [User::opening(both, THEME), User::replaying(frames(1, &[]), &[])] {
        for keys in ["", "[", "o"] {
            user.type_in(keys);
            for (width, height) in (20..70).map(|height| (64 + 3 * (height - 20), height)).chain([(500, 20), (64, 150)])
            {
                user.resize(width, height).sees(" took ");
            }
        }
    }
}

#[test]
fn the_help_names_the_timelines_keys() {
    User::replaying(three_hitches(), &[])
        .type_in("?")
        .sees("next, previous slow frame")
        .sees("go to a frame or a time");
}

#[derive(Debug, Clone)]
enum Input {
    Key(KeyCode),
    Mouse(MouseEventKind, (u16, u16)),
    Wait(Nanos),
}

fn any_input() -> impl Strategy<Value = Input> {
    let letters = " ,.<>nN!mg5+--0[]xocdlLtTK3".chars().map(Char);
    let keys: Vec<KeyCode> = letters.chain([Left, Right, Home, End, PageUp, PageDown, Enter, Escape, Tab]).collect();
    let buttons = vec![PRESS, DRAG, DRAG, RELEASE, MouseEventKind::ScrollUp, MouseEventKind::ScrollDown];
    prop_oneof![
        3 => select(keys).prop_map(Input::Key),
        2 => (select(buttons), (0..90_u16, 0..30_u16)).prop_map(|(kind, at)| Input::Mouse(kind, at)),
        1 => (0..300_i64).prop_map(|millis| Input::Wait(millis * MILLISECOND)),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn whatever_the_user_does_the_cursor_stays_in_view(inputs in prop::collection::vec(any_input(), 1..80), source in 0..3) {
        let mut both = playback(three_hitches(), &[]);
        both.compare_with(observed_game());
        let mut user = match source {
            0 => User::live(),
            1 => User::replaying(observed_game(), &[]),
            _ => User::opening(both, THEME),
        };
        if source == 0 {
            user.press(&[Enter]);
        }
        for input in inputs {
            match input {
                Input::Key(key) => _ = user.press(&[key]),
                Input::Mouse(kind, at) => _ = user.point(kind, at),
                Input::Wait(dt) => _ = user.wait(dt),
            }
            let screen = user.screen();
            prop_assert!(!screen.contains(" took ") || screen.contains('▼'), "{screen}");
        }
    }
}

#[test]
fn an_hour_at_a_breakpoint_flattens_neither_the_bars_nor_the_strip() {
    let mut user = User::replaying(frames(1000, &[(200, 60), (300, 3_600_000), (800, 90)]), &[]);
    let screen = user.resize(120, 36).sees("freezes shortened").sees("1:00:1").screen();
    assert_eq!(screen.matches("200+ ms").count(), 3, "the strip, the bars and the error\n{screen}");
}

#[test]
fn a_paused_game_is_not_said_to_lack_positions() {
    let mut text = "# tickscope trace 1\ndt_ns,ticks,sim_ns,x,prev_x,drawn_x\n".to_owned();
    let mut x = 0;
    for index in 0..900 {
        let ticks = i64::from(!(300..600).contains(&index));
        x += 2 * ticks;
        writeln!(text, "{FRAME},{ticks},{},{x},{},{x}", ticks * FRAME, x - 2).unwrap();
    }
    let mut user = User::replaying(import::read(text.as_bytes(), &import::Options::default()).unwrap(), &[]);
    user.resize(120, 36).type_in("g450\n").sees("the game is paused");
    assert!(!user.screen().contains("does not say"));
}

#[test]
fn the_other_run_has_its_legend_and_says_where_it_ended() {
    let mut both = playback(three_hitches(), &[]);
    both.compare_with(observed_game());
    User::opening(both, THEME).type_in("m").resize(200, 55).sees("B meanwhile  ■ ticks").sees("B ended at 5.");
}

#[test]
fn the_figures_and_findings_catch_up_with_a_followed_file_that_has_gone_quiet() {
    let mut user = User::opening(Playback::new(frames(600, &[(50, 90)]), Overrides::default(), 1.0, true), THEME);
    user.dashboard.extend_replay(frames(30, &[(10, 164)]));
    user.resize(120, 36).sees("max 164 ms");
    for _ in 0..150 {
        user.wait(FRAME);
    }
    user.sees("2 slow frames").sees("hitch 2 frames");
}

#[test]
fn two_runs_open_on_the_longest_frame_of_the_time_that_both_cover() {
    let mut both = playback(three_hitches(), &[]);
    both.compare_with(frames(300, &[]));
    assert_eq!(User::opening(both, THEME).cursor(), 200);
}
