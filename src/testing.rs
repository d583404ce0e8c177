//! What the unit tests share.

#[path = "../tests/support/tools.rs"]
mod tools;

use proptest::test_runner::{Config, RngSeed};
pub use tools::installed;

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(60), failure_persistence: None, ..Config::default() }
}
