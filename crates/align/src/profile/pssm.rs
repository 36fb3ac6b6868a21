use std::{ops::RangeBounds, sync::LazyLock};

use plastiloc_seq::Residue;

use crate::scoring::BLOSUM62;

/// A position-specific scoring matrix: log-odds scores on BLOSUM62's scale.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pssm {
    pub(super) query: Vec<Residue>,
    pub(super) scores: Vec<[i8; Residue::STANDARD]>,
}

impl Pssm {
    /// The profile of a sequence with no known relative: its rows of BLOSUM62.
    pub fn of_sequence(query: &[Residue]) -> Self {
        let row = |residue: &Residue| std::array::from_fn(|other| BLOSUM62[residue.index()][other]);
        Self { query: query.to_vec(), scores: query.iter().map(row).collect() }
    }

    /// The sequence that the profile describes.
    pub fn query(&self) -> &[Residue] {
        &self.query
    }

    /// For each position, the scores of the standard amino acids in the order of [`Residue::ALL`].
    pub fn scores(&self) -> &[[i8; Residue::STANDARD]] {
        &self.scores
    }

    /// For each amino acid, the mean of 1 / (1 + e^−score) over `positions`. Positions beyond the
    /// end are ignored, and none at all gives zeros.
    pub fn mean_logistic(&self, positions: impl RangeBounds<usize>) -> [f32; Residue::STANDARD] {
        static LOGISTIC: LazyLock<[f64; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| 1.0 / (1.0 + (-f64::from(byte as i8)).exp()))
        });
        let logistic = &*LOGISTIC;
        let (mut sums, mut count) = ([0.0; Residue::STANDARD], 0u32);
        for (_, row) in
            self.scores.iter().enumerate().filter(|(position, _)| positions.contains(position))
        {
            sums.iter_mut()
                .zip(row)
                .for_each(|(sum, &score)| *sum += logistic[usize::from(score as u8)]);
            count += 1;
        }
        sums.map(|sum| (sum / f64::from(count.max(1))) as f32)
    }
}
