//! Forests on yes-or-no features.
//!
//! A node is a list of 64-sample words, each with the three bit planes of its samples' bootstrap
//! counts, so judging a feature takes three population counts for each word that the node touches.

use fearless_simd::dispatch;
use ndarray::{Array2, Axis};
use plastiloc_core::{BitMatrix, Error, Generator, Result, simd::level};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    BitSamples, Forest, Grown,
    growth::{Growth, Task},
    program::Program,
    score::BLOCK,
    split::{LANES, Node, Sides, Split, Table},
};

/// A forest fitted to yes-or-no features.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BitForestModel {
    width: usize,
    program: Program,
}

/// Rows of yes-or-no features, laid out once for any number of forests to score.
#[derive(Debug, Clone)]
pub struct BitQueries {
    rows: usize,
    width: usize,
    /// For each 64 rows, one word per feature.
    blocks: Vec<BitMatrix>,
}

impl BitQueries {
    /// One query for each row of `features`.
    pub fn new(features: &BitMatrix) -> Self {
        let rows = Vec::from_iter(0..features.rows());
        let blocks = rows.par_chunks(BLOCK).map(|rows| features.transpose_rows(rows)).collect();
        Self { rows: rows.len(), width: features.columns(), blocks }
    }
}

impl BitForestModel {
    /// One row per query and one column per class; each row sums to 1.
    pub fn probabilities(&self, queries: &BitQueries) -> Result<Array2<f32>> {
        Error::check_size("features", self.width, queries.width)?;
        self.program.check_width(self.width)?;
        let block = |number: usize| queries.blocks[number].words();
        Ok(self.program.probabilities(queries.rows, block, |_, _| u64::MAX))
    }
}

impl Forest {
    /// Fits a forest to yes-or-no features. [`Forest::splits`] makes no difference to them.
    pub fn fit_bits(&self, samples: &BitSamples) -> Result<BitForestModel> {
        Ok(BitForestModel { width: samples.width(), program: self.bit_growth(samples)?.program })
    }

    /// Fits the same model as [`Forest::fit_bits`], and adds out-of-bag scores and importances.
    pub fn grow_bits(&self, samples: &BitSamples) -> Result<Grown<BitForestModel>> {
        let width = samples.width();
        let block = |word| Vec::from_iter((0..width).map(|row| samples.by_feature.row(row)[word]));
        let model = |program| BitForestModel { width, program };
        let grown = self.bit_growth(samples)?.report(width, block, model);
        let mut places = Vec::from_iter(0..samples.order.len());
        places.sort_unstable_by_key(|&column| samples.order[column]);
        Ok(Grown { out_of_bag: grown.out_of_bag.select(Axis(0), &places), ..grown })
    }

    fn bit_growth(&self, samples: &BitSamples) -> Result<Growth> {
        let BitSamples { labels, classes, features, .. } = samples;
        let task = Task { labels, classes: *classes, weights: None, features: features.clone() };
        Growth::new(self, &samples.by_feature, &task)
    }
}

/// The samples of one class that a node has within one word.
#[derive(Clone, Copy, Default)]
struct Word {
    index: usize,
    planes: [u64; 3],
}

#[derive(Default)]
pub(crate) struct Scratch {
    words: Vec<Word>,
    /// For each class in the node, its range of `words` and its number of draws.
    classes: Vec<(std::ops::Range<usize>, u32)>,
}

impl Scratch {
    #[inline(always)]
    fn pack(&mut self, node: &Node<'_>) {
        self.words.clear();
        self.classes.clear();
        for run in node.runs {
            let (first, mut draws) = (self.words.len(), 0);
            for samples in
                node.samples[run.start..run.end].chunk_by(|a, b| a.row / 64 == b.row / 64)
            {
                let mut word = Word { index: samples[0].row as usize / 64, planes: [0; 3] };
                for sample in samples {
                    draws += u32::from(sample.draws);
                    for (plane, bits) in word.planes.iter_mut().enumerate() {
                        *bits |= u64::from(sample.draws >> plane & 1) << (sample.row % 64);
                    }
                }
                self.words.push(word);
            }
            self.classes.push((first..self.words.len(), draws));
        }
    }
}

#[inline(always)]
fn search(table: &BitMatrix, node: &Node<'_>, features: &[u32], scratch: &mut Scratch) -> Split {
    scratch.pack(node);
    let all_draws: u32 = scratch.classes.iter().map(|(_, draws)| draws).sum();
    let mut best = Split::NONE;
    for features in features.chunks(LANES) {
        let mut columns = [table.row(features[0] as usize); LANES];
        for (column, &feature) in columns.iter_mut().zip(features) {
            *column = table.row(feature as usize);
        }
        let (mut sides, mut having) = (Sides::default(), [0; LANES]);
        for (run, (words, draws)) in node.runs.iter().zip(&scratch.classes) {
            let mut counts = [0u64; LANES];
            for &Word { index, planes } in &scratch.words[words.clone()] {
                let mut bits = [0; LANES];
                for lane in 0..LANES {
                    bits[lane] = columns[lane][index];
                }
                for lane in 0..LANES {
                    let count = |plane: usize| u64::from((bits[lane] & planes[plane]).count_ones());
                    counts[lane] += count(0) + 2 * count(1) + 4 * count(2);
                }
            }
            let per_draw = run.weight / *draws as f32;
            sides.add(&counts.map(|count| count as u32 as f32 * per_draw), run.weight);
            (0..LANES).for_each(|lane| having[lane] += counts[lane] as u32);
        }
        for ((&feature, purity), having) in
            features.iter().zip(sides.purity(node.weight)).zip(having)
        {
            if (purity > best.purity) & (0 < having) & (having < all_draws) {
                best = Split { feature, threshold: 0, purity };
            }
        }
    }
    best
}

/// One row per feature.
impl Table for BitMatrix {
    type Scratch = Scratch;

    fn column(&self, feature: u32) -> impl Fn(u32) -> u8 {
        let words = self.row(feature as usize);
        move |row| (words[row as usize / 64] >> (row % 64)) as u8 & 1
    }

    fn best_split(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Scratch,
        _: &mut Generator,
    ) -> Split {
        dispatch!(level(), _simd => search(self, node, features, scratch))
    }
}
