//! What the unit tests share.

#[path = "../tests/support/tools.rs"]
mod tools;

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};
pub use tools::installed;

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(60), failure_persistence: None, ..Config::default() }
}

/// The best vector instructions of this processor, and the plainest that its kind has.
pub fn simd_levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels
}
