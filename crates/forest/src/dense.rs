//! Forests on dense features.

use ndarray::{Array2, ArrayView2, s};
use plastiloc_core::{Classifier, Estimator, Result, Samples, check_features};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Forest, Grown,
    bins::Bins,
    growth::{Growth, Task},
    histogram::BinnedRows,
    program::Program,
    score::{BLOCK, Bytes},
};

/// A forest fitted to dense features.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ForestModel {
    bins: Bins,
    program: Program,
}

impl Forest {
    /// Fits the same model as [`Estimator::fit`], and adds out-of-bag scores and importances.
    pub fn grow(&self, samples: &Samples<'_>) -> Result<Grown<ForestModel>> {
        let (growth, bins, blocks) = self.grow_dense(samples)?;
        let width = bins.width();
        Ok(growth.report(width, |block| &blocks[block], |program| ForestModel { bins, program }))
    }

    fn grow_dense(&self, samples: &Samples<'_>) -> Result<(Growth, Bins, Vec<Vec<Bytes>>)> {
        let features = samples.features();
        let bins = Bins::fit(features);
        let numbers = (0..features.nrows().div_ceil(BLOCK)).into_par_iter();
        let blocks: Vec<_> = numbers.map(|number| block(&bins, features, number)).collect();
        let task = Task {
            labels: samples.labels(),
            classes: samples.classes(),
            weights: samples.weights(),
            features: (0..bins.width() as u32).collect(),
        };
        let table = BinnedRows::new(&blocks, &bins, self.splits);
        Ok((Growth::new(self, &table, &task)?, bins, blocks))
    }
}

impl Estimator for Forest {
    type Model = ForestModel;

    fn fit(&self, samples: &Samples<'_>) -> Result<ForestModel> {
        let (growth, bins, _) = self.grow_dense(samples)?;
        Ok(ForestModel { bins, program: growth.program })
    }
}

impl Classifier for ForestModel {
    /// Rows are scored 64 at a time, so batches of a multiple of 64 are the most efficient.
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        check_features(features, self.bins.width())?;
        self.program.check_width(self.bins.width())?;
        let block = |number| block(&self.bins, features, number);
        Ok(self.program.probabilities(features.nrows(), block, |_, _| u64::MAX))
    }
}

fn block(bins: &Bins, features: ArrayView2<'_, f32>, number: usize) -> Vec<Bytes> {
    let start = number * BLOCK;
    bins.block(features.slice(s![start..features.nrows().min(start + BLOCK), ..]))
}
