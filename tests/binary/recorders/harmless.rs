//! A recorder never crashes, blocks or overwrites, and says so when it cannot record.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

use super::games::{self, Game};
use crate::{Scratch, column, recorded};

/// Games that write more than a pipe holds, as fast as they can.
const FLOODS: [Game; 4] = [games::love, games::c, games::cpp, games::node];

fn flood(game: Game, scratch: &Scratch, trace: &str) -> Option<Command> {
    let mut game = game(scratch)?;
    game.envs([("FLOOD", "1"), ("CLOCK", "virtual"), ("DURATION", "60"), ("TICKSCOPE_TRACE", trace)]);
    game.stdout(Stdio::piped()).stderr(Stdio::piped());
    Some(game)
}

/// Runs a game to its natural end, and returns what it printed.
fn play(game: &mut Command) -> String {
    let output = game.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && printed.contains("ticks: "), "{game:?}: {printed}");
    printed
}

#[test]
fn no_file_is_overwritten_and_a_folder_gets_a_file_inside() {
    for game in FLOODS.into_iter().chain([games::godot_server as Game]) {
        let (scratch, folder) = (Scratch::new(), Scratch::new());
        let path = scratch.write("run.csv", "precious");
        let Some(mut game) = flood(game, &scratch, &path) else { continue };
        play(&mut game);
        assert_eq!(fs::read_to_string(path).unwrap(), "precious");
        assert!(recorded(&scratch.path("run-2.csv"), "dt_ns").len() > 400);
        play(game.env("TICKSCOPE_TRACE", folder.path("")));
        assert_eq!(folder.traces().len(), 1, "{game:?}");
    }
}

#[test]
fn a_path_that_cannot_be_written_is_reported_and_the_game_goes_on() {
    for game in FLOODS.into_iter().chain([games::godot_server as Game]) {
        let scratch = Scratch::new();
        let Some(mut game) = flood(game, &scratch, &scratch.path("missing/run.csv")) else { continue };
        assert!(play(&mut game).contains("tickscope: cannot record to "), "{game:?}");
    }
}

#[test]
fn a_fifo_that_nobody_reads_holds_nothing_up() {
    for game in FLOODS {
        let scratch = Scratch::new();
        assert!(Command::new("mkfifo").arg(scratch.path("fifo")).status().unwrap().success());
        let Some(mut game) = flood(game, &scratch, &scratch.path("fifo")) else { continue };
        assert!(play(&mut game).contains("was not read"), "{game:?}");
    }
}

#[test]
fn a_viewer_that_leaves_does_not_kill_the_game() {
    for game in FLOODS {
        let scratch = Scratch::new();
        let Some(mut game) = flood(game, &scratch, "-") else { continue };
        let mut running = game.spawn().unwrap();
        running.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = running.wait_with_output().unwrap();
        assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("ticks: "), "{game:?}");
    }
}

#[test]
fn a_viewer_that_falls_behind_holds_nothing_up_and_misses_nothing() {
    for game in FLOODS {
        let scratch = Scratch::new();
        let Some(mut game) = flood(game, &scratch, "-") else { continue };
        let mut running = game.spawn().unwrap();
        let mut said = BufReader::new(running.stderr.take().unwrap());
        let counted = (&mut said).lines().find_map(|line| Some(line.ok()?.strip_prefix("ticks: ")?.to_owned()));
        let trace = String::from_utf8(running.wait_with_output().unwrap().stdout).unwrap();
        assert!(trace.len() > 100_000, "more than the pipe holds");
        let ticks: u64 = column(&trace, "ticks").iter().filter_map(|cell| cell.parse::<u64>().ok()).sum();
        assert_eq!(Some(ticks.to_string()), counted);
    }
}
