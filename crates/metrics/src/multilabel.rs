use serde::Serialize;

use crate::{mean, ratio};

/// Scores for samples with several labels each, averaged over samples (Wang et al. 2015).
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MultiLabel {
    /// The share of samples whose labels are exactly right.
    pub exact_match: f64,
    /// Shared labels over all labels, true or predicted.
    pub accuracy: f64,
    /// Shared labels over predicted labels; a sample with no prediction counts 0.
    pub precision: f64,
    /// Shared labels over true labels.
    pub recall: f64,
    /// The harmonic mean of `precision` and `recall`.
    pub f1: f64,
}

impl MultiLabel {
    /// Scores `(truth, prediction)` pairs of label sets, in any order and without repeats.
    pub fn new<'a, T: PartialEq + 'a>(pairs: impl IntoIterator<Item = (&'a [T], &'a [T])>) -> Self {
        let per_sample = |(truth, calls): (&[T], &[T])| {
            let shared = truth.iter().filter(|label| calls.contains(label)).count();
            let either = truth.len() + calls.len() - shared;
            let share = |whole: usize| ratio(shared, whole.max(1));
            [f64::from(shared == either), share(either), share(calls.len()), share(truth.len())]
        };
        let samples: Vec<[f64; 4]> = pairs.into_iter().map(per_sample).collect();
        let [exact_match, accuracy, precision, recall] =
            [0, 1, 2, 3].map(|score| mean(samples.iter().map(|sample| sample[score])));
        let f1 = 2.0 * precision * recall / (precision + recall + f64::MIN_POSITIVE);
        Self { exact_match, accuracy, precision, recall, f1 }
    }
}
