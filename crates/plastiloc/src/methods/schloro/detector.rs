//! One yes-or-no RBF SVM, with its settings tuned and its probabilities fitted on held-out samples.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use plastiloc_core::{Classifier, Platt, Samples, Seed, math::argmax};
use plastiloc_svm::{Grid, Kernel, Storage, Svm, SvmModel, Trial};
use serde::{Deserialize, Serialize};

use super::whitening::Whitening;
use crate::Result;

const FOLDS: usize = 5;
/// For whitened features, of which there are 21 to 26.
const GAMMAS: [f32; 4] = [0.01, 0.03, 0.09, 0.27];
const COSTS: [f32; 3] = [1.0, 3.0, 10.0];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Detector {
    kernel: Kernel,
    c: f32,
    whitening: Whitening,
    model: SvmModel,
}

impl Detector {
    /// Learns from the rows whose answer is known, and gives every row the probability of a machine
    /// that did not train on its family. `None` unless both answers occur. With `tuned`, it takes
    /// that detector's settings instead of searching.
    pub fn fit(
        features: ArrayView2<'_, f32>,
        answers: &[Option<bool>],
        families: &[usize],
        seed: Seed,
        tuned: Option<&Self>,
    ) -> Result<Option<(Self, Array1<f32>)>> {
        if ![true, false].iter().all(|&answer| answers.contains(&Some(answer))) {
            return Ok(None);
        }
        let known = |(row, answer): (usize, &Option<bool>)| Some((row, usize::from((*answer)?)));
        let (rows, labels): (Vec<_>, Vec<_>) = answers.iter().enumerate().filter_map(known).unzip();
        let families = Vec::from_iter(rows.iter().map(|&row| families[row]));
        let training = features.select(Axis(0), &rows);
        let whitening = Whitening::fit(training.view())?;
        let scaled = whitening.transform(training.view())?;
        let samples = Samples::new(scaled.view(), &labels)?.with_groups(&families)?;
        let folds = samples.folds(FOLDS, seed)?;

        let base = Svm { storage: Storage::Bits8, ..Svm::default() };
        let (svm, machines, held_out) = if let Some(&Self { kernel, c, .. }) = tuned {
            let svm = Svm { kernel, c, ..base };
            let (machines, held_out) = svm.fit_with_held_out(&samples, &folds)?;
            (svm, machines, held_out)
        } else {
            let grid = Grid { gammas: GAMMAS.into(), costs: COSTS.into() };
            let Trial { svm, decision_values, .. } =
                likeliest(base.search(&grid, &samples, &folds)?, &labels)?;
            let machines = svm.fit_machines(&samples)?;
            (svm, machines, decision_values)
        };
        let model = SvmModel::calibrate(machines, held_out.view(), &labels)?;
        let detector = Self { kernel: svm.kernel, c: svm.c, whitening, model };

        let mut probabilities = detector.probabilities(features)?;
        let held_out = yes(detector.model.probabilities_of(held_out.view())?)?;
        rows.iter().zip(held_out).for_each(|(&row, p)| probabilities[row] = p);
        Ok(Some((detector, probabilities)))
    }

    /// Each row's probability of "yes".
    pub fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array1<f32>> {
        yes(self.model.probabilities(self.whitening.transform(features)?.view())?)
    }
}

fn yes(probabilities: Array2<f32>) -> Result<Array1<f32>> {
    plastiloc_core::Error::check_size("classes", 2, probabilities.ncols())?;
    Ok(probabilities.column(1).to_owned())
}

/// The trial under whose calibrated probabilities the labels are likeliest. Accuracy would be too
/// coarse a guide for a compartment of thirty proteins.
fn likeliest(mut trials: Vec<Trial>, labels: &[usize]) -> Result<Trial> {
    let positive = Vec::from_iter(labels.iter().map(|&label| label == 1));
    let likelihood = |trial: &Trial| -> Result<f32> {
        let values = trial.decision_values.column(0).to_vec();
        let curve = Platt::fit(&values, &positive)?;
        let term = |(&value, &is): (&f32, &bool)| {
            let p = curve.probability(value);
            (if is { p } else { 1.0 - p }).max(1e-6).ln()
        };
        // Scores that are upside down fit well, but calibration will not use them.
        Ok(if curve.slope < 0.0 { f32::MIN } else { values.iter().zip(&positive).map(term).sum() })
    };
    let likelihoods: Vec<f32> = trials.iter().map(likelihood).collect::<Result<_>>()?;
    Ok(trials.swap_remove(argmax(likelihoods)))
}
