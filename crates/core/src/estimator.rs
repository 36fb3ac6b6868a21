use ndarray::{Array2, ArrayView2};

use crate::{Result, Samples, math::argmax};

/// Settings from which a classifier is fitted. The same settings and samples give the same model
/// at any thread count.
pub trait Estimator: Sync {
    /// The fitted model.
    type Model: Classifier;

    /// Learns a model.
    fn fit(&self, samples: &Samples<'_>) -> Result<Self::Model>;
}

/// A fitted model. A row's answer never depends on the other rows of its batch.
pub trait Classifier: Send + Sync {
    /// One row per sample and one column per class; each row sums to 1. A class that had no
    /// training sample gets 0.
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>>;

    /// Each row's class; by default the likeliest, and the first of equals.
    fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Vec<usize>> {
        let probabilities = self.probabilities(features)?;
        Ok(probabilities.outer_iter().map(|row| argmax(row.iter().copied())).collect())
    }
}
