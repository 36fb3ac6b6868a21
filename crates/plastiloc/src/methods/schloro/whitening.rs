//! Profile means rise and fall together, with hydropathy and with the depth of the alignment. Left
//! as they are, those few directions would decide every RBF distance.

use ndarray::{Array2, ArrayView2, s};
use plastiloc_core::{Error, Result, Standardizer};
use serde::{Deserialize, Serialize};

/// Added to each variance, so that directions with hardly any are not blown up.
const RIDGE: f32 = 0.1;

/// Standardises features and then decorrelates them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Whitening {
    standardizer: Standardizer,
    /// The lower Cholesky factor of the correlations plus the ridge.
    factor: Array2<f32>,
}

impl Whitening {
    pub fn fit(features: ArrayView2<'_, f32>) -> Result<Self> {
        let standardizer = Standardizer::fit(features)?;
        let scaled = standardizer.transform(features)?;
        let mut factor = Array2::<f32>::zeros((scaled.ncols(), scaled.ncols()));
        for row in 0..scaled.ncols() {
            for column in 0..=row {
                let correlation =
                    scaled.column(row).dot(&scaled.column(column)) / scaled.nrows() as f32;
                let explained =
                    factor.slice(s![row, ..column]).dot(&factor.slice(s![column, ..column]));
                factor[[row, column]] = match row == column {
                    true => (correlation + RIDGE - explained).sqrt(),
                    false => (correlation - explained) / factor[[column, column]],
                };
            }
        }
        Ok(Self { standardizer, factor })
    }

    pub fn transform(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let mut values = self.standardizer.transform(features)?;
        if self.factor.dim() != (values.ncols(), values.ncols()) {
            return Err(Error::Inconsistent("the whitening does not fit the features"));
        }
        for mut sample in values.outer_iter_mut() {
            for (column, weights) in self.factor.outer_iter().enumerate() {
                let explained: f32 =
                    weights.iter().zip(&sample).take(column).map(|(w, x)| w * x).sum();
                sample[column] = (sample[column] - explained) / weights[column];
            }
        }
        Ok(values)
    }
}

#[test]
fn distances_become_mahalanobis_distances() {
    // Both columns have variance 1 and their correlation is 0.6, so the diagonals have variances
    // 1.6 and 0.4.
    let features = ndarray::array![[1.0, 1.4], [1.0, -0.2], [-1.0, 0.2], [-1.0, -1.4]];
    let whitening = Whitening::fit(features.view()).unwrap();
    let diagonals = whitening.transform(ndarray::array![[1.0, 1.0], [1.0, -1.0]].view()).unwrap();
    for (point, variance) in diagonals.outer_iter().zip([1.6, 0.4]) {
        assert!((point.dot(&point) - 2.0 / (variance + RIDGE)).abs() < 1e-5);
    }
}
