use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::{Classifier, Error, Estimator, Result, Samples, check_features};

/// Shifts and scales each column to the mean 0 and variance 1 that it had in training.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standardizer {
    means: Array1<f32>,
    factors: Array1<f32>,
}

impl Standardizer {
    /// Measures each column. A constant column will map to 0 whatever it holds.
    pub fn fit(features: ArrayView2<'_, f32>) -> Result<Self> {
        Error::require(features.nrows() > 0, "features", "at least one row")?;
        check_features(features, features.ncols())?;
        let wide = features.mapv(f64::from);
        let means = wide.sum_axis(Axis(0)).mapv(|sum| (sum / wide.nrows() as f64) as f32);
        let inverse =
            |deviation: f64| if deviation > 1e-12 { deviation.recip() as f32 } else { 0.0 };
        Ok(Self { means, factors: wide.std_axis(Axis(0), 0.0).mapv(inverse) })
    }

    /// The standardised copy of `features`.
    pub fn transform(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        check_features(features, self.means.len())?;
        Error::check_size("scale factors", self.means.len(), self.factors.len())?;
        Ok((features.as_standard_layout().into_owned() - &self.means) * &self.factors)
    }
}

/// An estimator that sees standardised features.
#[derive(Debug, Clone, PartialEq)]
pub struct Scaled<E>(pub E);

/// What [`Scaled`] fits.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScaledModel<M> {
    standardizer: Standardizer,
    model: M,
}

impl<E: Estimator> Estimator for Scaled<E> {
    type Model = ScaledModel<E::Model>;

    fn fit(&self, samples: &Samples<'_>) -> Result<Self::Model> {
        let standardizer = Standardizer::fit(samples.features())?;
        let scaled = standardizer.transform(samples.features())?;
        Ok(ScaledModel { model: self.0.fit(&samples.with_features(scaled.view())?)?, standardizer })
    }
}

impl<M: Classifier> Classifier for ScaledModel<M> {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        self.model.probabilities(self.standardizer.transform(features)?.view())
    }

    fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Vec<usize>> {
        self.model.predict(self.standardizer.transform(features)?.view())
    }
}

#[test]
fn columns_get_unit_variance_and_constants_vanish() {
    let features = ndarray::array![[1.0, 0.1], [5.0, 0.1]];
    let scaled = Standardizer::fit(features.view()).unwrap().transform(features.view()).unwrap();
    assert_eq!(scaled, ndarray::array![[-1.0, 0.0], [1.0, 0.0]]);
}
