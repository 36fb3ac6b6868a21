//! Finds which two of ten features decide a class, and estimates the error without a test set.

use plastiloc_core::{Result, Samples, Seed, ndarray::Array2};
use plastiloc_forest::Forest;
use rand::RngExt;

fn main() -> Result<()> {
    let mut generator = Seed(1).generator();
    let features = Array2::from_shape_simple_fn((2000, 10), || generator.random::<f32>());
    let labels = Vec::from_iter(features.outer_iter().map(|row| usize::from(row[2] > row[5])));

    let grown = Forest::default().grow(&Samples::new(features.view(), &labels)?)?;
    let wrong = (0..labels.len()).filter(|&row| grown.out_of_bag[[row, labels[row]]] < 0.5);
    println!("out-of-bag errors: {} of {}", wrong.count(), labels.len());
    for (feature, importance) in grown.importance.iter().enumerate() {
        println!("feature {feature}: {importance:.1}");
    }
    Ok(())
}
