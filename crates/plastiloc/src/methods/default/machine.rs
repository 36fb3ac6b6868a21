//! An RBF SVM on standardised features, read as one margin per class.

use ndarray::{Array1, Array2, ArrayView2};
use plastiloc_core::{Error as NumericError, Standardizer};
use plastiloc_svm::{Kernel, Machines, Storage, Svm};
use serde::{Deserialize, Serialize};

use super::Lesson;
use crate::Result;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Machine {
    standardizer: Standardizer,
    factors: Array1<f32>,
    svm: Machines,
}

impl Machine {
    /// Fits on one row of features per sample, and gives each sample's held-out margins.
    /// `emphasis` is what each feature counts for in the distance, whose mean square is scaled to 2.
    pub fn fit(
        lesson: &Lesson,
        features: ArrayView2<'_, f32>,
        emphasis: &Array1<f32>,
        gamma: f32,
        cost: f32,
    ) -> Result<(Self, Array2<f32>)> {
        let factors = (emphasis / emphasis.sum().max(f32::MIN_POSITIVE)).sqrt();
        let standardizer = Standardizer::fit(features)?;
        let scaled = standardizer.transform(features)? * &factors;
        let settings = Svm {
            kernel: Kernel::Rbf { gamma },
            c: cost,
            storage: Storage::Bits8,
            ..Svm::default()
        };
        let (svm, decisions) =
            settings.fit_with_held_out(&lesson.samples(scaled.view())?, &lesson.folds)?;
        let held_out = margins(&svm, decisions.view());
        Ok((Self { standardizer, factors, svm }, held_out))
    }

    pub fn margins(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        NumericError::check_size("features", self.factors.len(), features.ncols())?;
        let scaled = self.standardizer.transform(features)? * &self.factors;
        Ok(margins(&self.svm, self.svm.decision_values(scaled.view())?.view()))
    }
}

/// For each class, its narrowest margin over any other.
fn margins(svm: &Machines, decisions: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut margins = Array2::from_elem((decisions.nrows(), svm.classes()), f32::INFINITY);
    for ([lower, higher], values) in svm.pairs().zip(decisions.columns()) {
        margins
            .column_mut(higher)
            .zip_mut_with(&values, |margin, value| *margin = margin.min(*value));
        margins
            .column_mut(lower)
            .zip_mut_with(&values, |margin, value| *margin = margin.min(-value));
    }
    margins
}
