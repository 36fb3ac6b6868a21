//! Finds the one telling feature among noise.

use plastiloc_knn::{Folds, Result, Samples, Stage, Validation, ndarray::Array2};

fn main() -> Result<()> {
    let labels = Vec::from_iter((0..90).map(|row| row % 3));
    let features = Array2::from_shape_fn((90, 6), |(row, column)| {
        let noise = ((row * 37 + column * 101).pow(2) % 97) as f32 / 97.0;
        if column == 4 { labels[row] as f32 + noise / 2.0 } else { noise }
    });
    let samples = Samples::new(features.view(), &labels)?;
    let similarities = Array2::ones((90, 90));
    let jackknife = Validation::new(&samples, similarities.view(), &Folds::leave_one_out(90))?;

    let knn = jackknife.best_k(15, &[0, 1, 2])?;
    let selection = jackknife.select(knn, &[0, 1, 2], &[Stage::Grow(3..6), Stage::Reduce])?;
    selection.steps.iter().for_each(|step| println!("{step:?}"));
    println!("K = {}, features {:?}", knn.k, selection.features);
    Ok(())
}
