use ndarray::{Array2, Axis};
use plastiloc_core::{Classifier, Error, Estimator, Folds, Result, Samples};
use rayon::prelude::*;

/// One row of scores per sample, each from a model that did not train on it.
///
/// `score(train, test)` fits on the first rows and scores the second. Folds run in parallel.
pub fn out_of_fold<E: From<Error> + Send>(
    folds: &Folds,
    score: impl Fn(&[usize], &[usize]) -> Result<Array2<f32>, E> + Sync,
) -> Result<Array2<f32>, E> {
    let score_fold = |fold| {
        let (train, test) = folds.split(fold);
        Ok((score(&train, &test)?, test))
    };
    let parts: Vec<_> =
        (0..folds.count()).into_par_iter().map(score_fold).collect::<Result<_, E>>()?;
    let width = parts.first().map_or(0, |(scores, _)| scores.ncols());
    let mut all = Array2::zeros((folds.fold_of().len(), width));
    for (scores, test) in parts {
        Error::check_size("rows of scores", test.len(), scores.nrows())?;
        Error::check_size("columns of scores", width, scores.ncols())?;
        test.iter()
            .zip(scores.outer_iter())
            .for_each(|(&row, scores)| all.row_mut(row).assign(&scores));
    }
    Ok(all)
}

/// Each sample's class probabilities from the model fitted without its fold.
pub fn cross_validate(
    estimator: &impl Estimator,
    samples: &Samples<'_>,
    folds: &Folds,
) -> Result<Array2<f32>> {
    Error::check_size("samples in the folds", samples.labels().len(), folds.fold_of().len())?;
    out_of_fold(folds, |train, test| {
        let model = estimator.fit(&samples.select(train)?)?;
        model.probabilities(samples.features().select(Axis(0), test).view())
    })
}

#[test]
fn no_row_is_scored_by_a_model_that_saw_it() {
    let folds = Folds::from_keys(&[2, 0, 1, 0, 2, 1, 1]);
    let scores = out_of_fold::<Error>(&folds, |train, test| {
        assert_eq!(train.len() + test.len(), 7);
        let score = |(row, _): (usize, usize)| {
            if train.contains(&test[row]) { -1.0 } else { test[row] as f32 }
        };
        Ok(Array2::from_shape_fn((test.len(), 1), score))
    });
    assert_eq!(scores.unwrap().column(0).to_vec(), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}
