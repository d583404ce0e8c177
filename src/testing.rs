//! What the unit tests share.

use std::io::Write;

use proptest::test_runner::{Config, RngSeed};

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(60), failure_persistence: None, ..Config::default() }
}

/// Whether a program is there for a test. CI sets `TICKSCOPE_REQUIRE_TOOLS`, so that it skips nothing.
pub fn installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    assert!(found || std::env::var_os("TICKSCOPE_REQUIRE_TOOLS").is_none(), "{program} is not installed");
    if !found {
        // Not `eprintln!`, which the test runner hides.
        writeln!(std::io::stderr(), "skipped: {program} is not installed").unwrap();
    }
    found
}
