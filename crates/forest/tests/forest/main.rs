//! The crate's public behaviour.

mod bits;
mod dense;
mod quipt;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        cases: 64,
        failure_persistence: None,
        ..Config::default()
    }
}
