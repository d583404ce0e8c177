//! Writing a file never costs the user another.

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::{Scratch, pty::BINARY, run, stdout};

const TRACE: &str = "dt_ms\n16\n17\n16\n";

#[test]
fn an_export_refuses_to_replace_its_input_under_any_name() {
    let scratch = Scratch::new();
    let trace = scratch.write("run.csv", TRACE);
    symlink(&trace, scratch.path("symbolic")).unwrap();
    fs::hard_link(&trace, scratch.path("hard")).unwrap();
    for name in ["run.csv", "./run.csv", "symbolic", "hard"] {
        let output = run(&["export", &trace, "--to", "csv", "--force", "-o", &scratch.path(name)]);
        assert!(output.code == 2 && output.stderr.contains("is the trace being read"), "{name}: {}", output.stderr);
    }
    let mut redirected = Command::new(BINARY);
    redirected.args(["export", "-", "--to", "csv", "--force", "-o", &trace]).stdin(File::open(&trace).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(&trace).unwrap(), TRACE);
}

#[test]
fn an_export_refuses_to_replace_the_file_that_feeds_its_pipe() {
    let scratch = Scratch::new();
    let rows: Vec<String> = (0..20_000).map(|frame| format!("16.{}\n", frame * 617 % 1000)).collect();
    let text = format!("dt_ms\n{}", rows.concat());
    let trace = scratch.write("run.csv", &text);
    let export = |feed: &str, arguments: &str, output: &str| {
        let script = format!("{feed} \"$1\" | \"$0\" export {arguments} --force -o \"$2\"");
        Command::new("sh").args(["-c", &script, BINARY, &trace, output]).output().unwrap()
    };
    let feeds = ["cat", "head -n 50", "tail -c 303", "grep -v 7", "sed s/16/17/", "echo 16.5 | cat -"];
    for (feed, input) in feeds.map(|feed| (feed, "-")).into_iter().chain([("cat", "/dev/stdin")]) {
        let message = String::from_utf8(export(feed, &format!("{input} --to csv"), &trace).stderr).unwrap();
        assert!(message.contains("may be the trace being read"), "{feed} to {input}: {message}");
    }
    assert_eq!(fs::read_to_string(&trace).unwrap(), text);

    // Each run but the first replaces an export of the very same frames.
    let other = scratch.write("other.csv", "nothing yet");
    for target in ["csv", "ticks", "perfetto", "hlog", "csv", "csv"] {
        assert!(export("head -n 50", &format!("- --to {target}"), &other).status.success(), "{target}");
    }
    let from_itself = export("{ head -n 9 \"$2\"; } <", "- --to csv", &other);
    assert!(String::from_utf8(from_itself.stderr).unwrap().contains("may be the trace being read"));
}

#[test]
fn an_export_refuses_to_replace_the_archive_that_feeds_its_pipe() {
    let scratch = Scratch::new();
    let trace = scratch.write("run.csv", TRACE);
    let script =
        "gzip \"$1\" && gzip -dc \"$1.gz\" | \"$0\" export - --to csv --force -o \"$1.gz\"; gzip -dc \"$1.gz\"";
    let output = Command::new("sh").args(["-c", script, BINARY, &trace]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("may be the trace being read"));
    assert_eq!(output.stdout, TRACE.as_bytes());
}

#[test]
fn a_failed_export_leaves_the_old_file_and_no_fragment() {
    let scratch = Scratch::new();
    let old = scratch.write("old.csv", "precious");
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" export synth:60hz,for=60s --to csv --force -o \"$1\"";
    for path in [&old, &scratch.path("new.csv")] {
        let output = Command::new("sh").args(["-c", script, BINARY, path]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
    }
    assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
    assert_eq!(scratch.folder().read_dir().unwrap().count(), 1);
}

#[test]
fn a_forced_export_keeps_links_and_permissions_and_can_write_to_a_device() {
    let scratch = Scratch::new();
    let trace = scratch.write("run.csv", TRACE);
    let old = scratch.write("old.csv", "stale");
    let link = scratch.path("link");
    fs::set_permissions(&old, Permissions::from_mode(0o640)).unwrap();
    symlink(&old, &link).unwrap();
    assert_eq!(run(&["export", &trace, "--to", "csv", "-o", &link]).code, 2);

    stdout(&["export", &trace, "--to", "csv", "--force", "-o", &link]);
    assert_eq!(fs::metadata(&old).unwrap().permissions().mode() & 0o777, 0o640);
    let through_device = stdout(&["export", &trace, "--to", "csv", "--force", "-o", "/dev/stdout"]);
    assert_eq!(fs::read_to_string(&old).unwrap(), through_device);
}

#[test]
fn an_export_that_is_killed_leaves_the_old_file_and_no_fragment() {
    let scratch = Scratch::new();
    let old = scratch.write("old.csv", "precious");
    // At the size limit the system ends the process with a signal, in the middle of a write.
    let script = "ulimit -c 0; ulimit -f 4; exec \"$0\" export synth:60hz,for=60s --to csv --force -o \"$1\"";
    let status = Command::new("sh").args(["-c", script, BINARY, &old]).status().unwrap();
    assert_eq!(status.code(), None);
    assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
    assert_eq!(scratch.folder().read_dir().unwrap().count(), 1);
}
