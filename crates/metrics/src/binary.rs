use serde::Serialize;

use crate::ratio;

/// The four outcomes of a yes-or-no test, collected from `(truth, prediction)` pairs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Binary {
    /// Positives called positive.
    pub true_positives: usize,
    /// Negatives called positive.
    pub false_positives: usize,
    /// Negatives called negative.
    pub true_negatives: usize,
    /// Positives called negative.
    pub false_negatives: usize,
}

impl FromIterator<(bool, bool)> for Binary {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        let mut counts = [[0; 2]; 2];
        for (truth, call) in pairs {
            counts[usize::from(truth)][usize::from(call)] += 1;
        }
        let [[true_negatives, false_positives], [false_negatives, true_positives]] = counts;
        Self { true_positives, false_positives, true_negatives, false_negatives }
    }
}

impl Binary {
    /// The outcomes of calling each `(truth, score)` positive from `threshold` upwards.
    pub fn at_threshold(scored: &[(bool, f32)], threshold: f32) -> Self {
        scored.iter().map(|&(truth, score)| (truth, score >= threshold)).collect()
    }

    /// The share of positives found; also called recall.
    pub fn sensitivity(&self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_negatives)
    }

    /// The share of negatives rejected.
    pub fn specificity(&self) -> f64 {
        ratio(self.true_negatives, self.true_negatives + self.false_positives)
    }

    /// The share of positive calls that are right.
    pub fn precision(&self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_positives)
    }

    /// The share of positive calls that are wrong: the rate of false predictions (RFP).
    pub fn false_discovery_rate(&self) -> f64 {
        1.0 - self.precision()
    }

    /// The share of all calls that are right.
    pub fn accuracy(&self) -> f64 {
        let right = self.true_positives + self.true_negatives;
        ratio(right, right + self.false_positives + self.false_negatives)
    }

    /// The share of all calls that are wrong.
    pub fn error_rate(&self) -> f64 {
        1.0 - self.accuracy()
    }

    /// Matthews' correlation coefficient; 0 if the truth or the calls are all alike.
    pub fn mcc(&self) -> f64 {
        let [tp, fp, tn, fn_] =
            [self.true_positives, self.false_positives, self.true_negatives, self.false_negatives]
                .map(|count| count as f64);
        let spread = ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt();
        if spread == 0.0 { 0.0 } else { (tp * tn - fp * fn_) / spread }
    }
}
