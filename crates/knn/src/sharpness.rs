//! Probabilities from class distances.

use ndarray::{Array2, ArrayView1, ArrayView2, aview1};
use plastiloc_core::{Error, Result, math::softmax};
use serde::{Deserialize, Serialize};

const LOWEST: f32 = 0.1;
const HIGHEST: f32 = 100.0;
/// The weight of a prior on small exponents, which matters only when there are few samples.
const PRIOR: f32 = 0.01;

/// The exponent β by which a class's probability is proportional to its distance to the power −β.
/// The nearest class is thus always the likeliest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Sharpness(f32);

impl TryFrom<f32> for Sharpness {
    type Error = Error;

    fn try_from(exponent: f32) -> Result<Self> {
        Error::require((LOWEST..=HIGHEST).contains(&exponent), "sharpness", "from 0.1 to 100")?;
        Ok(Self(exponent))
    }
}

impl Sharpness {
    /// The likeliest exponent, given [held-out distances](crate::Validation::distances).
    pub fn fit(distances: ArrayView2<'_, f32>, labels: &[usize]) -> Result<Self> {
        Error::check_size("labels", distances.nrows(), labels.len())?;
        let known = labels.iter().all(|&label| label < distances.ncols());
        Error::require(known, "labels", "columns of the distances")?;
        // A sample with no reference of its class, or with a twin of another, says nothing about
        // the exponent and would swamp the rest.
        let telling = |(row, label): &(ArrayView1<'_, f32>, &usize)| {
            row[**label].is_finite() && row.iter().all(|&distance| distance > 0.0)
        };
        let slope = |exponent: f32| -> f32 {
            let term = |(row, &label): (ArrayView1<'_, f32>, &usize)| {
                let shares = Self(exponent).shares(row);
                let expected: f32 = shares.iter().zip(row).map(|(p, &d)| p * logarithm(d)).sum();
                logarithm(row[label]) - expected
            };
            let samples = distances.outer_iter().zip(labels).filter(telling);
            samples.map(term).sum::<f32>() + PRIOR * exponent
        };
        // The negative log-likelihood is convex, so its slope crosses zero once.
        let (mut low, mut high) = (LOWEST, HIGHEST);
        for _ in 0..20 {
            let middle = (low + high) / 2.0;
            *(if slope(middle) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        Ok(Self(low))
    }

    /// One row for each of `distances`, summing to 1.
    pub fn probabilities(self, distances: ArrayView2<'_, f32>) -> Array2<f32> {
        let mut probabilities = distances.to_owned();
        for mut row in probabilities.outer_iter_mut() {
            let shares = self.shares(row.view());
            row.assign(&aview1(&shares));
        }
        probabilities
    }

    fn shares(self, distances: ArrayView1<'_, f32>) -> Vec<f32> {
        let score = |&d: &f32| if d < f32::INFINITY { -self.0 * logarithm(d) } else { f32::MIN };
        let mut shares = Vec::from_iter(distances.iter().map(score));
        softmax(&mut shares);
        shares
    }
}

fn logarithm(distance: f32) -> f32 {
    distance.clamp(f32::MIN_POSITIVE, f32::MAX).ln()
}
