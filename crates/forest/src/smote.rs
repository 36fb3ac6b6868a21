//! Synthetic minority oversampling (SMOTE; Chawla et al. 2002) for yes-or-no features.
//!
//! Finding the neighbours takes time quadratic in the size of each smaller class.

use fearless_simd::dispatch;
use plastiloc_core::{BitMatrix, Error, Result, Seed, simd::level};
use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use rayon::prelude::*;

use crate::BitSamples;

/// Grows every class to the size of the largest. A synthetic sample takes each feature, with equal
/// odds, from a real sample or from one of its nearest neighbours in the same class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Smote {
    /// How many neighbours a sample chooses from, by Hamming distance over the features in use;
    /// 5 by default. The only sample of a class is copied.
    pub neighbours: usize,
    /// The root of all random choices.
    pub seed: Seed,
}

impl Default for Smote {
    fn default() -> Self {
        Self { neighbours: 5, seed: Seed::default() }
    }
}

impl Smote {
    /// The given samples, followed by the synthetic ones.
    pub fn balance(&self, samples: &BitSamples) -> Result<BitSamples> {
        Error::require(self.neighbours > 0, "neighbours", "at least 1")?;
        let features = Vec::from_iter(samples.features.iter().map(|&feature| feature as usize));
        let in_use = samples.by_feature.transpose_rows(&features);
        let sizes = samples.class_sizes();
        let largest = sizes.iter().copied().max().unwrap_or(0);

        // A real sample is its own two parents.
        let mut parents = vec![(0, 0); samples.labels.len()];
        (0..).zip(&samples.order).for_each(|(column, &place)| parents[place] = (column, column));
        let (mut generator, mut start) = (self.seed.generator(), 0);
        for size in sizes {
            let members = start..start + size;
            start += size;
            let nearest = |sample| (sample, self.nearest(&in_use, sample, members.clone()));
            let needed = members.clone().into_par_iter().filter(|_| size < largest);
            let mut sources: Vec<_> = needed.map(nearest).collect();
            sources.shuffle(&mut generator);
            for (sample, nearest) in sources.iter().cycle().take(largest - size) {
                parents.push((*sample, *nearest.choose(&mut generator).unwrap_or(sample)));
            }
        }

        let real = samples.by_feature.transpose();
        let rows = BitMatrix::from_rows(parents.len(), samples.width(), |row, words| {
            let (mut generator, (one, other)) = (self.seed.child(row).generator(), parents[row]);
            for ((word, one), other) in words.iter_mut().zip(real.row(one)).zip(real.row(other)) {
                *word = one ^ ((one ^ other) & generator.next_u64());
            }
        });
        let labels = Vec::from_iter(parents.iter().map(|&(sample, _)| samples.labels[sample]));
        BitSamples::new(&rows, &labels)?.with_classes(samples.classes)?.with_features(&features)
    }

    fn nearest(&self, rows: &BitMatrix, row: usize, among: std::ops::Range<usize>) -> Vec<usize> {
        let measure =
            |other| (dispatch!(level(), _simd => hamming(rows.row(row), rows.row(other))), other);
        let mut others = Vec::from_iter(among.filter(|&other| other != row).map(measure));
        others.sort_unstable();
        others.iter().take(self.neighbours).map(|&(_, other)| other).collect()
    }
}

#[inline(always)]
fn hamming(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum()
}

#[test]
fn synthetic_samples_mix_close_relatives_and_even_the_classes() {
    // Class 1 has two families, which share no feature; class 2 has one sample.
    let labels =
        Vec::from_iter((0..49).map(|row| usize::from(row < 8) + 2 * usize::from(row == 8)));
    let bit = |row: usize, column: usize| row < 9 && column / 100 == row % 2 && column % 8 != row;
    let samples = BitSamples::new(&BitMatrix::from_fn(49, 200, bit), &labels).unwrap();
    let balanced = Smote { neighbours: 3, seed: Seed(1) }.balance(&samples).unwrap();
    assert_eq!(balanced.class_sizes(), [40, 40, 40]);

    let rows = balanced.by_feature.transpose();
    let has = |row, family: usize| (0..100).any(|column| rows.get(row, 100 * family + column));
    assert!((40..80).all(|row| has(row, 0) != has(row, 1)), "families were mixed");
    assert_eq!((40..80).filter(|&row| has(row, 0)).count(), 20);
    let distinct = std::collections::HashSet::<_>::from_iter((40..80).map(|row| rows.row(row)));
    assert_eq!(distinct.len(), 40, "synthetic samples are copies");
    assert!((80..120).all(|row| rows.row(row) == rows.row(80)));
}
