//! Programs that some tests need.

use std::{
    env,
    io::{Write, stderr},
    path::PathBuf,
};

/// Where a program is. Without it a test is skipped and says so, unless `TICKSCOPE_REQUIRE_TOOLS` is set, as in CI.
pub fn installed(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    if found.is_none() {
        assert!(env::var_os("TICKSCOPE_REQUIRE_TOOLS").is_none(), "{program} is not installed");
        // Not `eprintln!`, which the test runner hides.
        writeln!(stderr(), "skipped: {program} is not installed").ok();
    }
    found
}
