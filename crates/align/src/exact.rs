//! Exact Smith-Waterman scores under BLOSUM62, with a gap of length k costing 11 + k.

use fearless_simd::Level;
use ndarray::Array2;
use plastiloc_core::simd::level;
use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::{
    Result, Sequences,
    kernel::{Batch, Striped},
    rows,
};

/// The best local alignment score of one pair. [`Targets`] is several times faster for many.
pub fn score(a: &[Residue], b: &[Residue]) -> i32 {
    Striped::new(level(), &rows::of_sequence(a)).score(b)
}

/// The symmetric matrix of every pair's score, computed in parallel.
pub fn all_against_all(sequences: &[impl AsRef<[Residue]>]) -> Result<Array2<i32>> {
    let targets = Targets::new(sequences)?;
    let count = sequences.len();
    let mut scores = Array2::zeros((count, count));
    let rows = scores.outer_iter_mut().into_par_iter().with_max_len(1);
    rows.enumerate().for_each(|(query, mut row)| {
        targets.visit_half(query, |target, score| row[target] = score);
    });
    for a in 0..count {
        for b in (0..count).filter(|&b| targets.ranks[b] < targets.ranks[a]) {
            scores[[a, b]] = scores[[b, a]];
        }
    }
    Ok(scores)
}

/// Sequences laid out so that a query is scored against 64 of them at a time.
#[derive(Debug, Clone)]
pub struct Targets {
    sequences: Sequences,
    /// Longest first.
    order: Vec<usize>,
    /// Each target's place in `order`.
    ranks: Vec<usize>,
    /// Runs of `order`, by their first rank. A target with few others of its size has no batch.
    groups: Vec<(usize, Option<Batch>)>,
}

impl Targets {
    /// Copies and interleaves `sequences`.
    pub fn new(sequences: impl IntoIterator<Item = impl AsRef<[Residue]>>) -> Result<Self> {
        let sequences = Sequences::new(sequences)?;
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&target| std::cmp::Reverse(sequences[target].len()));
        let sorted: Vec<_> = order.iter().map(|&target| &sequences[target]).collect();
        let groups = Batch::cover(&sorted).collect();
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &target)| ranks[target] = rank);
        Ok(Self { sequences, order, ranks, groups })
    }

    /// The sequences, in the order given.
    pub fn sequences(&self) -> &Sequences {
        &self.sequences
    }

    /// The score of `query` against each target, in the order given. Runs on the calling thread.
    pub fn scores(&self, query: &[Residue]) -> Vec<i32> {
        let mut scores = vec![0; self.order.len()];
        self.visit(level(), query, 0, |target, score| scores[target] = score);
        scores
    }

    /// Reports each pair that target `query` forms with itself and with the shorter targets.
    pub(crate) fn visit_half(&self, query: usize, report: impl FnMut(usize, i32)) {
        self.visit(level(), &self.sequences[query], self.ranks[query], report);
    }

    /// Reports the score of each target from rank `from` on.
    pub(crate) fn visit(
        &self,
        level: Level,
        query: &[Residue],
        from: usize,
        mut report: impl FnMut(usize, i32),
    ) {
        let rows = rows::of_sequence(query);
        let mut striped = None;
        for (first, batch) in &self.groups {
            let ranks = from.max(*first)..first + batch.as_ref().map_or(1, Batch::len);
            if ranks.is_empty() {
                continue;
            }
            let narrow = batch.as_ref().map(|batch| batch.scores(level, &rows));
            for rank in ranks {
                let target = self.order[rank];
                let score = match narrow.map(|scores| scores[rank - first]) {
                    Some(score) if score < Batch::OVERFLOW => score.into(),
                    _ => striped
                        .get_or_insert_with(|| Striped::new(level, &rows))
                        .score(&self.sequences[target]),
                };
                report(target, score);
            }
        }
    }
}
