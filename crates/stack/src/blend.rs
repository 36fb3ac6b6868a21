use ndarray::{Array1, Array2, ArrayView3, Axis, s};
use plastiloc_core::{Error, Result, math::softmax};
use serde::{Deserialize, Serialize};

use crate::minimize;

/// Combines several sources of evidence for each class into calibrated probabilities.
///
/// A class's score is an intercept plus a weighted sum of the evidence for that class alone (a
/// conditional logit). The classes share their weights, up to small departures, so a class with a
/// handful of samples borrows from the others where a [`Multinomial`](crate::Multinomial) would
/// overfit.
#[derive(Debug, Clone, PartialEq)]
pub struct Blend {
    /// The weight that each source has when the samples say nothing else.
    pub prior: Vec<f32>,
    /// The penalty on the shared weights' distance from `prior`, and on the intercepts.
    pub penalty: f32,
    /// The penalty on each class's departure from the shared weights.
    pub class_penalty: f32,
}

/// What is known of one sample of a [`Blend`].
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    /// The classes that would be right; the blend learns to favour any one of them.
    pub classes: Vec<usize>,
    /// The sample's importance.
    pub weight: f32,
}

/// A fitted [`Blend`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BlendModel {
    /// For each class, a weight for each source and then the intercept.
    weights: Array2<f32>,
}

impl Blend {
    /// Fits on `evidence[[sample, class, source]]`, which should come from held-out samples.
    pub fn fit(&self, evidence: ArrayView3<'_, f32>, targets: &[Target]) -> Result<BlendModel> {
        let (samples, classes, sources) = evidence.dim();
        check(evidence, classes, self.prior.len())?;
        Error::check_size("targets", samples, targets.len())?;
        let valid = |t: &Target| {
            !t.classes.is_empty() && t.classes.iter().all(|&c| c < classes) && t.weight >= 0.0
        };
        Error::require(
            targets.iter().all(valid),
            "targets",
            "known classes with weights of zero or more",
        )?;
        Error::require(self.penalty > 0.0 && self.class_penalty > 0.0, "penalties", "positive")?;

        // Row 0 holds the shared departures from the prior, and each further row a class's own.
        let shape = (classes + 1, sources + 1);
        let penalties = Array2::from_shape_fn(shape, |(row, column)| {
            if row == 0 || column == sources { self.penalty } else { self.class_penalty }
        });
        let prior = Array1::from_iter(self.prior.iter().copied().chain([0.0]));
        let as_rows = |point: &Array1<f32>| {
            Array2::from_shape_fn(shape, |(row, column)| point[row * shape.1 + column])
        };
        let model_of = |rows: &Array2<f32>| BlendModel {
            weights: &rows.slice(s![1.., ..]) + &rows.row(0) + &prior,
        };
        let evidence = evidence.as_standard_layout();
        let flat = evidence.as_slice().unwrap_or_default();

        let best = minimize(Array1::zeros(shape.0 * shape.1), 100, |point| {
            let rows = as_rows(point);
            let model = model_of(&rows);
            let mut loss = f64::from((&penalties * &rows.pow2()).sum()) / 2.0;
            let (mut by_class, mut p) = (vec![0.0; classes * shape.1], vec![0.0; classes]);
            for (sample, target) in flat.chunks((classes * sources).max(1)).zip(targets) {
                model.answer(sample, &mut p);
                let right = target.classes.iter().map(|&class| p[class]).sum::<f32>().max(1e-30);
                loss -= f64::from(target.weight * right.ln());
                for (class, (sums, own)) in
                    by_class.chunks_mut(shape.1).zip(sample.chunks(sources)).enumerate()
                {
                    let error = target.weight
                        * (p[class]
                            - if target.classes.contains(&class) { p[class] / right } else { 0.0 });
                    sums.iter_mut()
                        .zip(own.iter().chain(&[1.0]))
                        .for_each(|(sum, value)| *sum += error * value);
                }
            }
            let shared =
                (0..shape.1).map(|column| by_class.iter().skip(column).step_by(shape.1).sum());
            let gradient = shared.chain(by_class.iter().copied()).zip(&penalties * &rows);
            (loss, gradient.map(|(fit, penalty): (f32, f32)| fit + penalty).collect())
        });
        Ok(model_of(&as_rows(&best)))
    }
}

fn check(evidence: ArrayView3<'_, f32>, classes: usize, sources: usize) -> Result<()> {
    Error::require(classes > 0 && sources > 0, "evidence", "for at least one class and source")?;
    Error::check_size("classes", classes, evidence.len_of(Axis(1)))?;
    Error::check_size("sources of evidence", sources, evidence.len_of(Axis(2)))?;
    Error::require(evidence.iter().all(|value| value.is_finite()), "evidence", "finite")
}

impl BlendModel {
    /// One row per sample and one column per class.
    pub fn probabilities(&self, evidence: ArrayView3<'_, f32>) -> Result<Array2<f32>> {
        let (classes, sources) = (self.weights.nrows(), self.weights.ncols().saturating_sub(1));
        check(evidence, classes, sources)?;
        let evidence = evidence.as_standard_layout();
        let mut answers = Array2::zeros((evidence.len_of(Axis(0)), classes));
        let samples = evidence.as_slice().unwrap_or_default().chunks(classes * sources);
        for (sample, answer) in
            samples.zip(answers.as_slice_mut().unwrap_or_default().chunks_mut(classes))
        {
            self.answer(sample, answer);
        }
        Ok(answers)
    }

    fn answer(&self, sample: &[f32], probabilities: &mut [f32]) {
        let width = self.weights.ncols();
        let weights = self.weights.as_slice().unwrap_or_default().chunks(width);
        for ((score, weights), own) in
            probabilities.iter_mut().zip(weights).zip(sample.chunks(width - 1))
        {
            *score = weights[width - 1]
                + own.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>();
        }
        softmax(probabilities);
    }
}

#[test]
fn recovers_the_weights_that_drew_the_labels() {
    use rand::RngExt;
    let mut generator = plastiloc_core::Seed(1).generator();
    let evidence = ndarray::Array3::from_shape_simple_fn((8000, 3, 2), || {
        generator.random_range(-1.0..1.0f32)
    });
    let truth =
        BlendModel { weights: ndarray::array![[2.0, 0.0, 0.5], [2.0, 0.0, 0.0], [2.0, 0.0, -0.5]] };
    let expected = truth.probabilities(evidence.view()).unwrap();
    let targets = Vec::from_iter(expected.outer_iter().map(|p| {
        let draw = generator.random::<f32>();
        Target {
            classes: vec![usize::from(draw > p[0]) + usize::from(draw > p[0] + p[1])],
            weight: 1.0,
        }
    }));
    let blend = Blend { prior: vec![1.0, 1.0], penalty: 1.0, class_penalty: 100.0 };
    let fitted =
        blend.fit(evidence.view(), &targets).unwrap().probabilities(evidence.view()).unwrap();
    assert!((fitted - expected).abs().mean().unwrap() < 0.015);
}
