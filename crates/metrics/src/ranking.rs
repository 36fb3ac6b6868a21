use std::collections::BTreeSet;

use ndarray::ArrayView2;

use crate::{mean, ratio};

/// The ROC curve of `(truth, score)` pairs: (false positive rate, true positive rate) after each
/// distinct score, from (0, 0) to (1, 1).
pub fn roc(scored: &[(bool, f32)]) -> Vec<(f64, f64)> {
    let mut sorted = scored.to_vec();
    sorted.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    let positives = scored.iter().filter(|(truth, _)| *truth).count();
    let (mut found, mut seen) = (0, 0);
    let mut curve = vec![(0.0, 0.0)];
    for tied in sorted.chunk_by(|a, b| a.1 == b.1) {
        found += tied.iter().filter(|(truth, _)| *truth).count();
        seen += tied.len();
        curve.push((ratio(seen - found, scored.len() - positives), ratio(found, positives)));
    }
    curve
}

/// The area under the ROC curve: the chance that a positive outscores a negative, ties counting half.
pub fn auc(scored: &[(bool, f32)]) -> f64 {
    if scored.is_empty() {
        return f64::NAN;
    }
    roc(scored).windows(2).map(|step| (step[1].0 - step[0].0) * (step[0].1 + step[1].1) / 2.0).sum()
}

/// The mean AUC of class `i`'s score on the samples of classes `i` and `j`, over all ordered pairs
/// of classes that have samples (Hand and Till 2001). NaN unless `scores` has a row for each label
/// and a column for each class.
pub fn au1u(truth: &[usize], scores: ArrayView2<'_, f32>) -> f64 {
    if truth.len() != scores.nrows() || truth.iter().any(|&class| class >= scores.ncols()) {
        return f64::NAN;
    }
    let classes: BTreeSet<usize> = truth.iter().copied().collect();
    let pairs = classes.iter().flat_map(|&i| classes.iter().map(move |&j| (i, j)));
    mean(pairs.filter(|(i, j)| i != j).map(|(i, j)| {
        let of_pair =
            truth.iter().zip(scores.column(i)).filter(|(class, _)| [i, j].contains(class));
        auc(&Vec::from_iter(of_pair.map(|(&class, &score)| (class == i, score))))
    }))
}
