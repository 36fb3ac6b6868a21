use ndarray::Array2;
use plastiloc_core::Seed;
use plastiloc_forest::{BitForestModel, BitSamples};
use plastiloc_seq::Residue;

use super::{lower::Queries, training::Training};
use crate::{Class, Example, Result};

/// What the paper measures its stacks against: one forest on all n-grams, for all classes at once.
#[derive(Debug)]
pub struct Baseline(BitForestModel);

impl Baseline {
    /// Fits the forest to the examples that have a [`Class`].
    pub fn fit(examples: &[Example], seed: Seed) -> Result<Self> {
        let training = Training::new(examples, seed)?;
        let samples = BitSamples::new(&training.ngrams, &training.classes)?;
        Ok(Self(training.forest.fit_bits(&samples.with_classes(Class::ALL.len())?)?))
    }

    /// One row per sequence and one column for each of [`Class::ALL`].
    pub fn probabilities(&self, sequences: &[impl AsRef<[Residue]>]) -> Result<Array2<f32>> {
        Ok(self.0.probabilities(&Queries::new(sequences).ngrams)?)
    }
}
