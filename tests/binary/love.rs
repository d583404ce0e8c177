//! The recorder in real LÖVE, with its window off.

use std::{fs, process::Output};

use assert_cmd::Command;

use crate::{Scratch, json, recorded, stdout, tools::installed};

const CONF: &str = "function love.conf(t) t.identity = 'game'; t.modules.window, t.modules.graphics = false, false
                    t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false end";

/// Hitches in update on its 20th frame, and quits on its 40th.
const GAME: &str = "require('tickscope')
    local frame = 0
    function love.load() love.timer.sleep(0.3) end
    function love.update(dt)
      frame = frame + 1
      print(('%.0f'):format(math.floor(dt * 1e9 + 0.5)))
      love.timer.sleep(frame == 20 and 0.25 or 0.005)
      if frame == 40 then love.event.quit() end
    end";

fn play(scratch: &Scratch, main: &str, trace: &str) -> Option<Output> {
    scratch.write("tickscope.lua", &stdout(&["recorder", "love"]));
    scratch.write("conf.lua", CONF);
    scratch.write("main.lua", main);
    let mut love = Command::new(installed("love")?);
    love.arg(scratch.folder()).env("XDG_DATA_HOME", scratch.path("data")).env("TICKSCOPE_TRACE", trace);
    Some(love.timeout(std::time::Duration::from_secs(60)).output().unwrap())
}

#[test]
fn the_recorder_writes_the_games_own_deltas_and_blames_the_hitch() {
    let scratch = Scratch::new();
    let Some(output) = play(&scratch, &format!("TICKSCOPE_POLICY = 'drop:8/raw'\n{GAME}"), "") else { return };
    let said = String::from_utf8(output.stderr).unwrap();
    let path = said.lines().find_map(|line| line.strip_prefix("tickscope: recording to ")).unwrap();
    assert_eq!(recorded(path, "dt_ns"), String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>());
    let report = json(&["report", path]);
    assert_eq!(report["lanes"][0]["policy"], "drop:8@60/raw");
    let hitch = report["findings"].as_array().unwrap().iter().find(|finding| finding["cause"] == "hitch").unwrap();
    assert!(hitch["worst_frame"] == 20 && hitch["summary"].as_str().unwrap().contains("spent in update"), "{hitch}");
}

#[test]
fn a_restart_overwrites_nothing_and_a_pipe_gets_only_the_trace() {
    let scratch = Scratch::new();
    let path = scratch.write("run.csv", "precious");
    let Some(piped) = play(&scratch, GAME, "-") else { return };
    assert_eq!(recorded(&scratch.write("piped.txt", &String::from_utf8(piped.stdout).unwrap()), "update_ns").len(), 40);
    play(&scratch, GAME, &path);
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(recorded(&scratch.path("run-2.csv"), "dt_ns").len(), 40);
}

#[test]
fn a_loop_that_never_steps_the_timer_is_told_so() {
    let main = "require('tickscope')\nfunction love.run() return function() return 0 end end";
    let Some(output) = play(&Scratch::new(), main, "") else { return };
    assert!(String::from_utf8(output.stderr).unwrap().contains("must call love.timer.step"));
}
