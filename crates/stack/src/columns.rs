use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use plastiloc_core::{Classifier, Error, Estimator, Result, Samples};
use serde::{Deserialize, Serialize};

/// An estimator, or its fitted model, that sees only a range of the features. It lets each member
/// of a [`Stack`](crate::Stack) work on its own encoding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Columns<T>(pub Range<usize>, pub T);

impl<T> Columns<T> {
    fn of<'a>(&self, features: ArrayView2<'a, f32>) -> Result<ArrayView2<'a, f32>> {
        Error::require(!self.0.is_empty(), "columns", "a range that is not empty")?;
        Error::check_size("features", self.0.end, features.ncols().min(self.0.end))?;
        Ok(features.slice_move(s![.., self.0.clone()]))
    }
}

impl<E: Estimator> Estimator for Columns<E> {
    type Model = Columns<E::Model>;

    fn fit(&self, samples: &Samples<'_>) -> Result<Self::Model> {
        let model = self.1.fit(&samples.with_features(self.of(samples.features())?)?)?;
        Ok(Columns(self.0.clone(), model))
    }
}

impl<M: Classifier> Classifier for Columns<M> {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        self.1.probabilities(self.of(features)?)
    }
}
