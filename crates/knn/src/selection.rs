//! Greedy feature selection by cross-validated accuracy.
//!
//! A step tries every candidate and makes the best change. A candidate alters one term of each
//! squared distance, so a step takes samples² × (features + candidates) operations.

use std::ops::Range;

use fearless_simd::dispatch;
use plastiloc_core::{Result, math::argmax, simd::level};
use rayon::prelude::*;

use crate::{Knn, Validation, model::nearest_of};

/// One phase of a selection. It goes on until every change would lower the accuracy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stage {
    /// Drops features one by one, but never the last.
    Reduce,
    /// Adds these columns one by one.
    Grow(Range<usize>),
}

/// One change to the features.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    /// The column.
    pub feature: usize,
    /// Whether it was added rather than dropped.
    pub added: bool,
    /// The cross-validated accuracy afterwards. Having been maximised, it flatters.
    pub accuracy: f64,
}

/// What [`Validation::select`] chose, and how.
#[derive(Debug, Clone, PartialEq)]
pub struct Selection {
    /// The columns, ascending.
    pub features: Vec<usize>,
    /// The changes, in order.
    pub steps: Vec<Step>,
}

impl Validation<'_> {
    /// Takes the columns `start` through each of the `stages`. Of equally good changes, that of the
    /// lowest column is made.
    pub fn select(&self, knn: Knn, start: &[usize], stages: &[Stage]) -> Result<Selection> {
        let mut features = Vec::from_iter(std::collections::BTreeSet::from_iter(start.to_vec()));
        let (mut right, mut steps) = (self.right(knn, &features)?, Vec::new());
        for stage in stages {
            let added = *stage != Stage::Reduce;
            loop {
                let candidates = self.candidates(stage, &features)?;
                let tallies = self.right_after(knn, &features, &candidates, added);
                let best = argmax(&tallies);
                let Some(&tally) = tallies.get(best).filter(|&&tally| tally >= right) else {
                    break;
                };
                let feature = candidates[best];
                match features.binary_search(&feature) {
                    Ok(place) => _ = features.remove(place),
                    Err(place) => features.insert(place, feature),
                }
                right = tally;
                let accuracy = right as f64 / self.labels.len() as f64;
                steps.push(Step { feature, added, accuracy });
            }
        }
        Ok(Selection { features, steps })
    }

    fn candidates(&self, stage: &Stage, features: &[usize]) -> Result<Vec<usize>> {
        Ok(match stage {
            Stage::Reduce if features.len() > 1 => features.into(),
            Stage::Reduce => Vec::new(),
            Stage::Grow(columns) => {
                self.check_columns(&[columns.end.saturating_sub(1)])?;
                columns.clone().filter(|column| !features.contains(column)).collect()
            }
        })
    }

    /// For each candidate, the samples that are right once it is `added`, or else dropped.
    fn right_after(
        &self,
        knn: Knn,
        features: &[usize],
        candidates: &[usize],
        added: bool,
    ) -> Vec<usize> {
        let sign = if added { 1.0 } else { -1.0 };
        let tally = |mut tallies: Vec<usize>, (row, &label): (usize, &usize)| {
            let (query, factors) = (self.queries.row(row), self.factors_of(row));
            dispatch!(level(), _simd => {
                let current = self.references.squares(query, features);
                let mut squares = current.clone();
                for (tally, &candidate) in tallies.iter_mut().zip(candidates) {
                    squares.copy_from_slice(&current);
                    self.references.add_feature(&mut squares, query, candidate, sign);
                    let distances = self.references.class_distances(&mut squares, factors, knn.k);
                    *tally += usize::from(nearest_of(&distances) == label);
                }
            });
            tallies
        };
        let none = || vec![0; candidates.len()];
        let sum = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        self.labels.par_iter().enumerate().fold(none, tally).reduce(none, sum)
    }
}
