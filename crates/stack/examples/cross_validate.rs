//! Five-fold accuracy of multinomial regression on three overlapping classes.

use plastiloc_core::{Samples, Seed, math::argmax, ndarray::Array2};
use plastiloc_stack::{Multinomial, cross_validate};

fn main() -> plastiloc_core::Result<()> {
    let labels: Vec<usize> = (0..150).map(|row| row % 3).collect();
    let features = Array2::from_shape_fn((150, 1), |(row, _)| (labels[row] * 5 + row % 7) as f32);
    let samples = Samples::new(features.view(), &labels)?;
    let held_out = cross_validate(&Multinomial::default(), &samples, &samples.folds(5, Seed(1))?)?;
    let right = held_out.outer_iter().zip(&labels).filter(|(row, label)| argmax(row) == **label);
    println!("{} of 150 right", right.count());
    Ok(())
}
