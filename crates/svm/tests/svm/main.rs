//! The crate as its users see it.

mod libsvm;
mod optimality;
mod training;

use plastiloc_svm::{Seed, ndarray::Array2};
use rand::RngExt;

/// Overlapping clouds, away from the origin, with the classes taking turns.
fn clouds(rows: usize, width: usize, classes: usize, seed: u64) -> (Array2<f32>, Vec<usize>) {
    let mut generator = Seed(seed).generator();
    let labels = Vec::from_iter((0..rows).map(|row| row % classes));
    let features = Array2::from_shape_fn((rows, width), |(row, column)| {
        generator.random_range(-0.5..1.0) + f32::from(column % classes == labels[row]) * 0.5
    });
    (features, labels)
}

fn largest_difference(a: &Array2<f32>, b: &Array2<f32>) -> f32 {
    assert_eq!(a.dim(), b.dim());
    (a - b).iter().map(|difference| difference.abs()).max_by(f32::total_cmp).unwrap()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
