//! Cross-validation without refitting: a sample is compared with all others, and those of its own
//! fold are hidden. Any number of folds, the jackknife included, takes samples² × features steps.

use fearless_simd::dispatch;
use ndarray::{Array2, ArrayView2};
use plastiloc_core::{Error, Folds, Result, Samples, math::argmax, simd::level};

use crate::{
    Knn,
    model::by_rows,
    nearest,
    references::{References, check_similarities},
};

/// Samples, their similarities and their folds, on which settings and features can be tried.
#[derive(Debug)]
pub struct Validation<'a> {
    pub(crate) queries: ArrayView2<'a, f32>,
    pub(crate) labels: &'a [usize],
    classes: usize,
    pub(crate) references: References,
    /// For each sample, the factors that hide its fold.
    factors: Array2<f32>,
}

impl<'a> Validation<'a> {
    /// `similarities` has a positive number for each pair of samples.
    pub fn new(
        samples: &'a Samples<'_>,
        similarities: ArrayView2<'_, f32>,
        folds: &Folds,
    ) -> Result<Self> {
        let (count, fold_of) = (samples.labels().len(), folds.fold_of());
        check_similarities(similarities, count, count)?;
        Error::check_size("samples in folds", count, fold_of.len())?;
        Error::require(folds.count() >= 2, "folds", "at least 2")?;
        let references = References::new(samples);
        let factors = by_rows(count, count, |query| {
            references.factors(similarities.row(query), |other| fold_of[other] == fold_of[query])
        });
        let (queries, labels, classes) = (samples.features(), samples.labels(), samples.classes());
        Ok(Self { queries, labels, classes, references, factors })
    }

    /// Each sample's distance to each class outside its fold, over the columns `features`.
    pub fn distances(&self, knn: Knn, features: &[usize]) -> Result<Array2<f32>> {
        knn.check()?;
        self.check_columns(features)?;
        Ok(by_rows(self.labels.len(), self.classes, |query| {
            dispatch!(level(), _simd => {
                let mut squares = self.references.squares(self.queries.row(query), features);
                self.references.class_distances(&mut squares, self.factors_of(query), knn.k)
            })
        }))
    }

    /// The K from 1 to `highest` that gets the most samples right, and the smallest of equals.
    pub fn best_k(&self, highest: usize, features: &[usize]) -> Result<Knn> {
        Knn { k: highest }.check()?;
        let tried = 1..=highest.min(self.labels.len());
        let right: Vec<_> =
            tried.map(|k| self.right(Knn { k }, features)).collect::<Result<_>>()?;
        Ok(Knn { k: argmax(right) + 1 })
    }

    /// The number of samples whose nearest class is their own.
    pub(crate) fn right(&self, knn: Knn, features: &[usize]) -> Result<usize> {
        let calls = nearest(self.distances(knn, features)?.view());
        Ok(calls.iter().zip(self.labels).filter(|(call, label)| call == label).count())
    }

    pub(crate) fn factors_of(&self, query: usize) -> &[f32] {
        self.factors.row(query).to_slice().unwrap_or_default()
    }

    pub(crate) fn check_columns(&self, features: &[usize]) -> Result<()> {
        let width = self.queries.ncols();
        let valid = !features.is_empty() && features.iter().all(|&feature| feature < width);
        Error::require(valid, "features", "one or more columns of the samples")
    }
}
