//! The classifier. Fitting only stores the samples; a query takes references × features steps.

use fearless_simd::dispatch;
use ndarray::{Array2, ArrayView2, aview1};
use plastiloc_core::{Error, Result, Samples, check_features, math::argmax, simd::level};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::references::{References, check_similarities};

/// The settings of the classifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Knn {
    /// The neighbours of each class whose distances are averaged. A smaller class gives all it has.
    pub k: usize,
}

impl Knn {
    /// Keeps the samples as references. Their weights and groups play no part.
    pub fn fit(self, samples: &Samples<'_>) -> Result<KnnModel> {
        KnnModel::try_from(Parts {
            knn: self,
            features: samples.features().as_standard_layout().into_owned(),
            labels: samples.labels().into(),
            classes: samples.classes(),
        })
    }

    pub(crate) fn check(self) -> Result<()> {
        Error::require(self.k > 0, "k", "at least 1")
    }
}

/// Labelled references, ready to be compared with.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Parts", into = "Parts")]
pub struct KnnModel {
    parts: Parts,
    references: References,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Parts {
    knn: Knn,
    features: Array2<f32>,
    labels: Vec<usize>,
    classes: usize,
}

impl TryFrom<Parts> for KnnModel {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        parts.knn.check()?;
        let samples = Samples::new(parts.features.view(), &parts.labels)?;
        Ok(Self { references: References::new(&samples.with_classes(parts.classes)?), parts })
    }
}

impl From<KnnModel> for Parts {
    fn from(model: KnnModel) -> Self {
        model.parts
    }
}

impl KnnModel {
    /// The settings that it was fitted with.
    pub fn settings(&self) -> Knn {
        self.parts.knn
    }

    /// One row per query and one column per class; infinite for a class without references.
    ///
    /// `similarities` has a positive number for each query and each reference, in the order of the
    /// samples that were fitted.
    pub fn distances(
        &self,
        queries: ArrayView2<'_, f32>,
        similarities: ArrayView2<'_, f32>,
    ) -> Result<Array2<f32>> {
        let Parts { knn, features, labels, classes } = &self.parts;
        check_features(queries, features.ncols())?;
        check_similarities(similarities, queries.nrows(), labels.len())?;
        let all = Vec::from_iter(0..features.ncols());
        Ok(by_rows(queries.nrows(), *classes, |query| {
            let factors = self.references.factors(similarities.row(query), |_| false);
            dispatch!(level(), _simd => {
                let mut squares = self.references.squares(queries.row(query), &all);
                self.references.class_distances(&mut squares, &factors, knn.k)
            })
        }))
    }
}

/// A matrix whose rows are computed in parallel.
pub(crate) fn by_rows(
    rows: usize,
    width: usize,
    row: impl Fn(usize) -> Vec<f32> + Sync,
) -> Array2<f32> {
    let mut matrix = Array2::zeros((rows, width));
    let rows = matrix.outer_iter_mut().into_par_iter().with_min_len(16).enumerate();
    rows.for_each(|(number, mut cells)| cells.assign(&aview1(&row(number))));
    matrix
}

/// Each row's nearest class, and the first of equals.
pub fn nearest(distances: ArrayView2<'_, f32>) -> Vec<usize> {
    distances.outer_iter().map(nearest_of).collect()
}

pub(crate) fn nearest_of<'a>(distances: impl IntoIterator<Item = &'a f32>) -> usize {
    argmax(distances.into_iter().map(|distance| -distance))
}
