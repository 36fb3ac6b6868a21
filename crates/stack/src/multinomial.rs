use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use plastiloc_core::{
    Classifier, Error, Estimator, PackedRows, Result, Samples, check_features, math::softmax,
};
use serde::{Deserialize, Serialize};

use crate::minimize;

/// Multinomial logistic regression. Each iteration costs samples × features × classes.
#[derive(Debug, Clone, PartialEq)]
pub struct Multinomial {
    /// The weight of half the squared coefficients against the summed log loss: scikit-learn's
    /// `1 / C`. Intercepts are free.
    pub penalty: f32,
    /// The most steps that the minimiser takes.
    pub iterations: usize,
}

impl Default for Multinomial {
    fn default() -> Self {
        Self { penalty: 1.0, iterations: 200 }
    }
}

/// A fitted [`Multinomial`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MultinomialModel {
    /// One row per class.
    coefficients: Array2<f32>,
    /// Minus infinity for a class without samples.
    intercepts: Array1<f32>,
}

impl Estimator for Multinomial {
    type Model = MultinomialModel;

    fn fit(&self, samples: &Samples<'_>) -> Result<MultinomialModel> {
        Error::require((0.0..f32::INFINITY).contains(&self.penalty), "penalty", "zero or more")?;
        let (features, classes) = (samples.features(), samples.classes());
        let width = features.ncols();
        // Centring decouples the intercepts from the coefficients, which saves many iterations.
        let centre = features.sum_axis(Axis(0)) / features.nrows() as f32;
        let centred = &features - &centre;
        let (by_sample, by_feature) =
            (PackedRows::new(centred.view()), PackedRows::new(centred.t()));
        let mut unseen = Array1::from_elem(classes, f32::NEG_INFINITY);
        samples.labels().iter().for_each(|&label| unseen[label] = 0.0);
        let unpack = |point: &Array1<f32>| MultinomialModel {
            coefficients: Array2::from_shape_fn((classes, width), |(c, f)| point[c * width + f]),
            intercepts: &point.slice(s![classes * width..]) + &unseen,
        };

        let objective = |point: &Array1<f32>| -> Result<(f64, Array1<f32>)> {
            let MultinomialModel { coefficients, intercepts } = unpack(point);
            let mut errors = by_sample.dots(coefficients.view())?;
            let mut loss = f64::from(self.penalty * coefficients.pow2().sum()) / 2.0;
            let mut scores = vec![0.0; classes];
            for (row, &label) in samples.labels().iter().enumerate() {
                (0..classes).for_each(|c| scores[c] = errors[[c, row]] + intercepts[c]);
                let (own, weight) = (scores[label], samples.weight(row));
                loss += f64::from(weight * (softmax(&mut scores) - own));
                scores[label] -= 1.0;
                (0..classes).for_each(|c| errors[[c, row]] = weight * scores[c]);
            }
            let gradient = by_feature.dots(errors.view())? + coefficients * self.penalty;
            Ok((loss, gradient.into_iter().chain(errors.sum_axis(Axis(1))).collect()))
        };
        let start = Array1::zeros(classes * (width + 1));
        // Shapes are the only thing that can fail, and they are the same at every point.
        let at_start = objective(&start)?;
        let best = minimize(start, self.iterations, |point| {
            objective(point).unwrap_or_else(|_| at_start.clone())
        });
        let mut model = unpack(&best);
        model.intercepts -= &model.coefficients.dot(&centre);
        Ok(model)
    }
}

impl Classifier for MultinomialModel {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let (classes, width) = self.coefficients.dim();
        check_features(features, width)?;
        Error::check_size("intercepts", classes, self.intercepts.len())?;
        let features = features.as_standard_layout();
        let mut answers = Array2::zeros((features.nrows(), classes));
        for (mut answer, row) in answers.outer_iter_mut().zip(features.outer_iter()) {
            answer.assign(&(self.coefficients.dot(&row) + &self.intercepts));
            softmax(answer.as_slice_mut().unwrap_or_default());
        }
        Ok(answers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conforms() {
        plastiloc_core::conformance::check(&Multinomial::default());
    }

    #[test]
    fn without_a_penalty_it_reproduces_weighted_frequencies() {
        let features = ndarray::array![[0.0], [0.0], [0.0], [5.0], [5.0], [5.0]];
        let samples = Samples::new(features.view(), &[0, 1, 2, 0, 1, 2]).unwrap();
        let samples = samples.with_weights(&[1.0, 2.0, 7.0, 5.0, 4.0, 1.0]).unwrap();
        let model = Multinomial { penalty: 0.0, ..Default::default() }.fit(&samples).unwrap();
        let answers = model.probabilities(ndarray::array![[0.0], [5.0]].view()).unwrap();
        let error = answers - ndarray::array![[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]];
        assert!(error.iter().all(|error| error.abs() < 2e-3), "{error}");
    }
}
