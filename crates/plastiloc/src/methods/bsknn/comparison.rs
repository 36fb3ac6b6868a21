use ndarray::{Array2, ArrayView2, Axis};
use plastiloc_align::{all_against_all, bits};
use plastiloc_core::{Error as NumericError, Folds, Samples};
use plastiloc_encode::{CorrelationFactors, Encoder};
use plastiloc_knn::{Knn, Selection, Sharpness, Stage, Validation};
use plastiloc_seq::Residue;

use super::References;
use crate::{Compartment, Example, Result};

/// Labelled proteins, encoded and aligned all against all: what any number of folds can share.
#[derive(Debug, Clone)]
pub struct Comparison {
    compartments: Vec<Compartment>,
    classes: Vec<usize>,
    features: Array2<f32>,
    bits: Array2<f32>,
}

/// What training chooses.
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    /// The number of neighbours.
    pub knn: Knn,
    /// The columns of [`CorrelationFactors`].
    pub selection: Selection,
    /// Turns distances into probabilities.
    pub sharpness: Sharpness,
}

impl Comparison {
    /// The highest K that is tried.
    pub const HIGHEST_K: usize = 15;

    /// Compares the examples that have exactly one compartment.
    pub fn new<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Result<Self> {
        let References { examples, classes, compartments } = References::of(examples)?;
        let features = CorrelationFactors.encode_all(&examples);
        Ok(Self { compartments, classes, features, bits: all_against_all(&examples)?.mapv(bits) })
    }

    /// The comparison of some of its proteins, with the same classes.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        let in_range = rows.iter().all(|&row| row < self.classes.len());
        NumericError::require(in_range, "rows", "in range")?;
        let pair = |(a, b): (usize, usize)| self.bits[[rows[a], rows[b]]];
        Ok(Self {
            compartments: self.compartments.clone(),
            classes: rows.iter().map(|&row| self.classes[row]).collect(),
            features: self.features.select(Axis(0), rows),
            bits: Array2::from_shape_fn((rows.len(), rows.len()), pair),
        })
    }

    /// The compartment of each class.
    pub fn compartments(&self) -> &[Compartment] {
        &self.compartments
    }

    /// Each protein's [`CorrelationFactors`] and class.
    pub fn samples(&self) -> Result<Samples<'_>> {
        let samples = Samples::new(self.features.view(), &self.classes)?;
        Ok(samples.with_classes(self.compartments.len())?)
    }

    /// The bit score of each pair.
    pub fn bits(&self) -> ArrayView2<'_, f32> {
        self.bits.view()
    }

    /// Chooses K on the plain composition, then drops amino acids, adds delta-function factors and
    /// adds hydrophilicity factors, all by the accuracy over `folds`.
    pub fn design(&self, folds: &Folds) -> Result<Design> {
        const DELTA: usize = Residue::STANDARD;
        const HYDROPHILICITY: usize = DELTA + CorrelationFactors::LAGS;
        let samples = self.samples()?;
        let validation = Validation::new(&samples, self.bits(), folds)?;
        let composition = Vec::from_iter(0..DELTA);
        let knn = validation.best_k(Self::HIGHEST_K, &composition)?;
        let stages = [
            Stage::Reduce,
            Stage::Grow(DELTA..HYDROPHILICITY),
            Stage::Grow(HYDROPHILICITY..CorrelationFactors.width()),
        ];
        let selection = validation.select(knn, &composition, &stages)?;
        let held_out = validation.distances(knn, &selection.features)?;
        Ok(Design { knn, selection, sharpness: Sharpness::fit(held_out.view(), &self.classes)? })
    }
}
