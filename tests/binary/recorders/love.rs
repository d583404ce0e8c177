//! The LÖVE recorder among the habits of real games.

use std::process::Stdio;

use super::games;
use crate::{Scratch, column, json, stdout};

const CONF: &str = "function love.conf(t) t.identity = 'game'; t.modules.window, t.modules.graphics = false, false
                    t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false end";

/// Comes before each game: `frame` counts from 1, and `finish(n)` ends the game in its nth frame.
const PRELUDE: &str = "local frame = 0 \
    local function finish(last) frame = frame + 1; if frame == last then love.event.quit() end end ";

struct Run {
    trace: String,
    printed: String,
}

impl Run {
    fn column(&self, name: &str) -> Vec<String> {
        column(&self.trace, name)
    }

    fn milliseconds(&self, name: &str, row: usize) -> f64 {
        self.column(name)[row].parse::<f64>().unwrap() / 1e6
    }
}

fn play_to(scratch: &Scratch, main: &str, trace: &str) -> Option<Run> {
    scratch.write("tickscope.lua", &stdout(&["recorder", "love"]));
    scratch.write("conf.lua", CONF);
    scratch.write("main.lua", &format!("{PRELUDE}{main}"));
    let mut love = games::command(scratch, "love")?;
    let output = love.arg(".").env("TICKSCOPE_TRACE", trace).stdin(Stdio::null()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run { trace: text(output.stdout), printed: text(output.stderr) };
    assert!(output.status.success() && !run.printed.contains("Error"), "{}", run.printed);
    Some(run)
}

fn play(main: &str) -> Option<Run> {
    play_to(&Scratch::new(), main, "-")
}

#[test]
fn by_default_the_games_own_deltas_go_to_its_save_directory() {
    let main = "require('tickscope'); TICKSCOPE_POLICY = 'drop:8/raw'
        function love.load() love.timer.step(); love.timer.sleep(0.3) end
        function love.update(dt) print(('%.0f'):format(math.floor(dt * 1e9 + 0.5))); finish(40) end";
    let scratch = Scratch::new();
    let Some(run) = play_to(&scratch, main, "") else { return };
    let path = run.printed.lines().find_map(|line| line.strip_prefix("tickscope: recording to ")).unwrap();
    assert!(path.starts_with(&scratch.path("love/game/traces/")), "{path}");
    assert_eq!(crate::recorded(path, "dt_ns"), run.trace.lines().collect::<Vec<_>>());
    assert_eq!(crate::recorded(path, "ticks"), [""; 40], "no tick was ever seen");
    assert_eq!(json(&["report", path])["lanes"][0]["policy"], "drop:8@60/raw");
}

#[test]
fn worlds_that_are_updated_together_make_one_tick() {
    let main = "require('tickscope')
        local front, back = love.physics.newWorld(), love.physics.newWorld()
        function love.update()
          for _ = 1, frame do front:update(0.01); back:update(0.01) end
          if frame == 2 then front:destroy(); front = love.physics.newWorld() end
          finish(4)
        end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.column("ticks"), ["0", "1", "2", "3"]);
    assert_eq!(run.column("sim_ns")[3], "30000000");
}

#[test]
fn a_named_method_is_the_only_tick_and_keeps_its_results() {
    let main = "local tickscope = require('tickscope')
        local game = { world = love.physics.newWorld() }
        function game:tick(dt) self.world:update(dt / 2); self.world:update(dt / 2); return nil, 7 end
        game.tick = tickscope.tick(game.tick)
        function love.update(dt) assert(select(2, game:tick(0.02)) == 7); game.world:update(dt); finish(2) end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.column("ticks"), ["1", "1"]);
    assert_eq!(run.column("sim_ns"), ["20000000", "20000000"]);
}

#[test]
fn a_position_belongs_to_its_tick_whether_it_is_set_before_or_after_the_worlds_update() {
    for tick in ["ball.x = ball.x + 1; world:update(0.01)", "world:update(0.01); ball.x = ball.x + 1"] {
        let main = format!(
            "local ball, world = {{ x = 0, y = -0.25 }}, love.physics.newWorld()
            require('tickscope').watch(ball)
            function love.update() for _ = 1, 2 do {tick} end finish(3) end"
        );
        let Some(run) = play(&main) else { return };
        assert_eq!(run.column("x"), ["2", "4", "6"], "{tick}");
        assert_eq!(run.column("prev_x"), ["1", "3", "5"], "{tick}");
        assert_eq!(run.column("y"), ["-0.25"; 3]);
        assert_eq!(run.column("strayed"), ["0"; 3]);
    }
}

#[test]
fn a_body_that_does_not_exist_yet_or_any_more_has_no_position() {
    let main = "local world, player = love.physics.newWorld(), nil
        require('tickscope').watch(function() return player.body end)
        function love.update()
          if frame == 1 then player = { body = love.physics.newBody(world, 30, 60) } end
          if frame == 3 then player.body:destroy() end
          world:update(0.01)
          finish(5)
        end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.column("x"), ["", "30", "30", "", ""]);
    assert_eq!(run.column("ticks"), ["1"; 5]);
}

#[test]
fn a_watch_that_never_works_is_reported() {
    let main = "require('tickscope').watch(function() return plyer.x, plyer.y end)
        function love.update() finish(2) end";
    let Some(run) = play(main) else { return };
    assert!(run.printed.contains("never gave a position") && run.printed.contains("plyer"), "{}", run.printed);
}

#[test]
fn several_updates_in_a_frame_are_summed_and_a_chained_callback_counts_once() {
    let main = "require('tickscope')
        function love.update() love.timer.sleep(0.02) end
        function love.run()
          love.timer.step()
          return function()
            love.timer.step()
            if frame == 1 then local old = love.update; love.update = function() old() end end
            love.update(); love.update()
            finish(-1)
            return frame == 4 and 0 or nil
          end
        end";
    let Some(run) = play(main) else { return };
    for row in 0..3 {
        let update = run.milliseconds("update_ns", row);
        assert!(update >= 39.0 && update <= run.milliseconds("dt_ns", row + 1), "{}", run.trace);
    }
}

#[test]
fn a_games_own_step_starts_no_frame_and_hides_no_time() {
    let main = "require('tickscope')
        local function load_level() love.timer.sleep(0.1); love.timer.step() end
        love.handlers.level = load_level
        function love.update()
          if frame == 1 then load_level() end
          if frame == 3 then love.event.push('level') end
          finish(6)
        end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.column("dt_ns").len(), 6);
    assert!(run.milliseconds("dt_ns", 2) >= 99.0 && run.milliseconds("dt_ns", 4) >= 99.0, "{}", run.trace);
}

#[test]
fn a_slow_frame_is_blamed_on_its_line_the_collector_or_waiting() {
    let main = "require('tickscope')
        local function spin(work) local stop = os.clock() + 0.15; repeat work() until os.clock() > stop end
        local heap, noise = {}, {}; for index = 1, 200000 do heap[index], noise[index] = {}, math.random() end
        function love.update()
          if frame == 20 then local stop = os.clock() + 0.15; repeat until os.clock() > stop end
          if frame == 40 then spin(collectgarbage) end
          if frame == 50 then table.sort(noise) end
          if frame == 60 then love.timer.sleep(0.15) end
          finish(#heap / 2500)
        end";
    let Some(run) = play(main) else { return };
    let blame = run.column("blame");
    let blamed = [20, 40, 50, 60].map(|frame| &blame[frame]);
    assert_eq!(blamed, ["main.lua:5", "garbage collection", "main.lua:7", "waiting"]);
}

#[test]
fn a_busy_line_is_blamed_even_if_the_game_starts_with_its_signals_blocked() {
    let main = "local ffi = require('ffi')
        ffi.cdef('int sigfillset(void *); int sigprocmask(int, const void *, void *);')
        local all = ffi.new('uint64_t[16]'); ffi.C.sigfillset(all); ffi.C.sigprocmask(ffi.os == 'Linux' and 0 or 1, all, nil)
        require('tickscope')
        function love.update()
          if frame == 20 then local stop = os.clock() + 0.15; repeat until os.clock() > stop end
          finish(30)
        end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.column("blame")[20], "main.lua:6");
}

#[test]
fn the_pipe_gets_only_traces_across_a_restart_and_a_threads_print() {
    let main = "require('tickscope')
        function love.update()
          print('from the game')
          local thread = love.thread.newThread('print(\"from a thread\")\\n')
          thread:start(); thread:wait()
          frame = frame + 1
          if frame < 3 then return end
          if love.filesystem.getInfo('restarted') then return love.event.quit() end
          love.filesystem.write('restarted', '')
          love.event.quit('restart')
        end";
    let Some(run) = play(main) else { return };
    assert_eq!(run.trace.matches("# tickscope trace 1").count(), 2);
    assert_eq!(run.trace.lines().filter(|line| line.starts_with(char::is_numeric)).count(), 6);
    assert!(!run.trace.contains("from"));
    assert_eq!(run.printed.matches("from a thread").count(), 6);
}

#[test]
fn a_timer_like_that_of_love_0_10_is_recorded() {
    let main = "local step = love.timer.step
        function love.timer.step() step() end
        require('tickscope')
        function love.update() love.timer.sleep(0.01); finish(3) end";
    let Some(run) = play(main) else { return };
    assert!(run.milliseconds("dt_ns", 2) >= 9.0);
}

#[test]
fn a_loop_that_never_steps_the_timer_is_told_so() {
    let Some(run) = play("require('tickscope')\nfunction love.run() return function() return 0 end end") else {
        return;
    };
    assert!(run.printed.contains("must call love.timer.step"));
}

#[test]
fn a_frame_leaves_at_most_160_bytes_of_garbage() {
    let scratch = Scratch::new();
    let Some(mut love) = games::command(&scratch, "love") else { return };
    let output = love.arg(games::source("love-busy")).args(["recorded", "2000", "20"]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let bytes: f64 = printed.split_whitespace().nth(1).expect(&printed).parse().unwrap();
    assert!(bytes <= 160.0, "{bytes}");
}
