//! Probabilities: a Platt curve for each machine, fitted on held-out decision values, and pairwise
//! coupling (the second method of Wu, Lin and Weng 2004) to join them.

use ndarray::{Array2, ArrayView2};
use plastiloc_core::{Classifier, Error, Estimator, Platt, Result, Samples};
use serde::{Deserialize, Serialize};

use crate::{Machines, Svm, machines::pairs_of};

/// Support vector machines with calibrated probabilities.
///
/// Its [`predict`](Classifier::predict) is the likeliest class, which near a boundary can differ
/// from the vote of its [`machines`](Self::machines).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SvmModel {
    pub(crate) machines: Machines,
    pub(crate) curves: Vec<Platt>,
}

impl Estimator for Svm {
    type Model = SvmModel;

    fn fit(&self, samples: &Samples<'_>) -> Result<SvmModel> {
        let folds = samples.folds(self.calibration_folds, self.seed)?;
        let (machines, held_out) = self.fit_with_held_out(samples, &folds)?;
        SvmModel::calibrate(machines, held_out.view(), samples.labels())
    }
}

impl SvmModel {
    /// Fits probabilities to the decision values of samples that the machines did not train on,
    /// such as those of [`Svm::fit_with_held_out`].
    pub fn calibrate(
        machines: Machines,
        held_out: ArrayView2<'_, f32>,
        labels: &[usize],
    ) -> Result<Self> {
        Error::check_size("labels", held_out.nrows(), labels.len())?;
        Error::check_size("decision values", machines.pairs().count(), held_out.ncols())?;
        let curves = machines.pairs().zip(held_out.columns()).map(|(pair, values)| {
            let own = values.iter().zip(labels).filter(|(_, label)| pair.contains(label));
            let (scores, positive): (Vec<f32>, Vec<bool>) =
                own.map(|(&value, &label)| (value, label == pair[1])).unzip();
            let curve = Platt::fit(&scores, &positive)?;
            // Holding out most of a tiny class turns its scores upside down, which says nothing
            // about new samples: fall back on the classes' shares.
            if curve.slope < 0.0 {
                Platt::fit(&vec![0.0; scores.len()], &positive)
            } else {
                Ok(curve)
            }
        });
        Ok(Self { curves: curves.collect::<Result<_>>()?, machines })
    }

    /// The machines, for decision values and votes.
    pub fn machines(&self) -> &Machines {
        &self.machines
    }

    /// The probabilities that go with decision values of [`machines`](Self::machines).
    pub fn probabilities_of(&self, decision_values: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let present = self.machines.present();
        Error::check_size("curves", self.machines.pairs().count(), self.curves.len())?;
        plastiloc_core::check_features(decision_values, self.curves.len())?;
        let mut probabilities = Array2::zeros((decision_values.nrows(), self.machines.classes()));
        for (values, mut row) in decision_values.outer_iter().zip(probabilities.outer_iter_mut()) {
            let wins = self.curves.iter().zip(values).map(|(curve, &v)| curve.probability(v));
            present.iter().zip(couple(present.len(), wins)).for_each(|(&class, p)| row[class] = p);
        }
        Ok(probabilities)
    }
}

impl Classifier for SvmModel {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        self.probabilities_of(self.machines.decision_values(features)?.view())
    }
}

/// The class probabilities p that best agree with each pair's chance r that its higher class wins.
///
/// They minimise pᵀQp = Σ (r p_low − (1 − r) p_high)² subject to Σp = 1. Adding (Σp)² changes
/// nothing on that plane and makes the matrix definite, so p is proportional to (Q + 11ᵀ)⁻¹ 1.
fn couple(classes: usize, wins: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut matrix = Array2::<f64>::ones((classes, classes));
    for ([low, high], win) in pairs_of(&Vec::from_iter(0..classes)).zip(wins) {
        let win = f64::from(win).clamp(1e-7, 1.0 - 1e-7);
        matrix[[low, low]] += win * win;
        matrix[[high, high]] += (1.0 - win) * (1.0 - win);
        matrix[[low, high]] -= win * (1.0 - win);
    }
    // Gaussian elimination on the upper triangle; a definite matrix needs no pivoting.
    let mut solution = vec![1.0; classes];
    for pivot in 0..classes {
        for row in pivot + 1..classes {
            let factor = matrix[[pivot, row]] / matrix[[pivot, pivot]];
            (row..classes).for_each(|at| matrix[[row, at]] -= factor * matrix[[pivot, at]]);
            solution[row] -= factor * solution[pivot];
        }
    }
    for row in (0..classes).rev() {
        let known: f64 = (row + 1..classes).map(|at| matrix[[row, at]] * solution[at]).sum();
        solution[row] = ((solution[row] - known) / matrix[[row, row]]).max(0.0);
    }
    let total: f64 = solution.iter().sum();
    solution.iter().map(|share| (share / total) as f32).collect()
}

#[test]
fn coupling_recovers_probabilities_that_agree() {
    for truth in [&[0.3f32, 0.7][..], &[0.1, 0.2, 0.65, 0.05]] {
        let classes = Vec::from_iter(0..truth.len());
        let wins = pairs_of(&classes).map(|[low, high]| truth[high] / (truth[low] + truth[high]));
        let coupled = couple(truth.len(), wins);
        assert!(coupled.iter().zip(truth).all(|(a, b)| (a - b).abs() < 1e-6), "{coupled:?}");
    }
}
