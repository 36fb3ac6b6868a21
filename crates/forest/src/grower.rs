//! Grows one tree.

use plastiloc_core::Generator;
use rand::{Rng, RngExt};

use crate::{
    Forest,
    growth::Task,
    program::MAX_DEPTH,
    score::BLOCK,
    split::{Drawn, Node, Run, Split, Table},
    trees::{END, Trees},
};

/// A tree draws a sample at most this often, so that the count fits three bits. One sample in
/// 100,000 would be drawn more.
const MAX_DRAWS: u8 = 7;

pub(crate) struct Tree {
    pub nodes: Trees,
    /// One bit for each sample that the tree did not draw.
    pub left_out: Vec<u64>,
    /// The fall in impurity at each split.
    pub gains: Vec<f32>,
}

pub(crate) struct Grower<'a, T: Table> {
    table: &'a T,
    min_node_size: usize,
    features_per_split: usize,
    features: Vec<u32>,
    generator: Generator,
    scratch: T::Scratch,
    runs: Vec<Run>,
    spare: Vec<Drawn>,
    tree: Tree,
}

impl<'a, T: Table> Grower<'a, T> {
    pub fn grow(
        forest: &Forest,
        table: &'a T,
        task: &Task<'_>,
        all: &[Drawn],
        number: usize,
    ) -> Tree {
        let mut generator = forest.seed.child(number).generator();
        let mut draws = vec![u8::from(!forest.bootstrap); all.len()];
        for _ in 0..if forest.bootstrap { all.len() } else { 0 } {
            let count = &mut draws[generator.random_range(0..all.len() as u32) as usize];
            *count = MAX_DRAWS.min(*count + 1);
        }
        let mut left_out = vec![0; all.len().div_ceil(BLOCK)];
        let (mut samples, mut kept) = (vec![Drawn::default(); all.len()], 0);
        for (sample, draws) in all.iter().zip(draws) {
            let row = sample.row as usize;
            left_out[row / BLOCK] |= u64::from(draws == 0) << (row % BLOCK);
            samples[kept] = Drawn { weight: sample.weight * f32::from(draws), draws, ..*sample };
            kept += usize::from(draws > 0);
        }
        let width = task.features.len();
        let mut grower = Self {
            table,
            min_node_size: forest.min_node_size,
            features_per_split: forest.features_per_split.unwrap_or(width.isqrt()).min(width),
            features: task.features.clone(),
            generator,
            scratch: T::Scratch::default(),
            runs: Vec::new(),
            spare: vec![Drawn::default(); kept],
            tree: Tree { nodes: Trees::new(task.classes), left_out, gains: Vec::new() },
        };
        grower.grow_node(&mut samples[..kept], 0);
        grower.tree.nodes.nodes.push(END);
        grower.tree
    }

    fn grow_node(&mut self, samples: &mut [Drawn], depth: usize) {
        let draws = self.find_runs(samples);
        let weight = self.runs.iter().map(|run| run.weight).sum();
        let mut split = Split::NONE;
        if self.runs.len() > 1 && draws > self.min_node_size && depth < MAX_DEPTH {
            self.draw_features();
            let node = Node { samples, runs: &self.runs, weight };
            let features = &self.features[..self.features_per_split];
            split = self.table.best_split(&node, features, &mut self.scratch, &mut self.generator);
        }
        if split.purity == 0.0 {
            return self.tree.nodes.push_leaf(self.runs.iter().map(|run| (run.class, run.weight)));
        }
        let before = self.runs.iter().map(|run| run.weight * run.weight).sum::<f32>() / weight;
        let (low_samples, threshold) = self.partition(samples, split);
        let (low, high) = samples.split_at_mut(low_samples);
        self.grow_node(low, depth + 1);
        self.grow_node(high, depth + 1);
        self.tree.nodes.push_split(split.feature, threshold);
        self.tree.gains.push((split.purity - before).max(0.0));
    }

    /// Fills `runs`; returns the number of draws in the node.
    fn find_runs(&mut self, samples: &[Drawn]) -> usize {
        self.runs.clear();
        let (mut start, mut draws) = (0, 0);
        while let Some(&Drawn { class, .. }) = samples.get(start) {
            let end = start + samples[start..].partition_point(|sample| sample.class == class);
            let mut weight = 0.0;
            for sample in &samples[start..end] {
                weight += sample.weight;
                draws += usize::from(sample.draws);
            }
            self.runs.push(Run { class: class.into(), start, end, weight });
            start = end;
        }
        draws
    }

    /// Moves a random choice of features to the front.
    fn draw_features(&mut self) {
        for position in 0..self.features_per_split {
            let remaining = (self.features.len() - position) as u64;
            let offset = (u64::from(self.generator.next_u32()) * remaining) >> 32;
            self.features.swap(position, position + offset as usize);
        }
    }

    /// Moves the samples at or below the threshold to the front, keeping their order. Returns their
    /// number, and the threshold centred in the gap between the two sides.
    fn partition(&mut self, samples: &mut [Drawn], split: Split) -> (usize, u8) {
        let (mut low, mut high) = (0, 0);
        // Distances from the threshold wrap around on the wrong side, and so lose every minimum.
        let (mut gap_below, mut gap_above) = (u8::MAX, u8::MAX);
        let (spare, column) = (&mut self.spare[..samples.len()], self.table.column(split.feature));
        for position in 0..samples.len() {
            let sample = samples[position];
            let value = column(sample.row);
            (samples[low], spare[high]) = (sample, sample);
            low += usize::from(value <= split.threshold);
            high += usize::from(value > split.threshold);
            gap_below = gap_below.min(split.threshold.wrapping_sub(value));
            gap_above = gap_above.min(value.wrapping_sub(split.threshold + 1));
        }
        samples[low..].copy_from_slice(&spare[..high]);
        let (first, last) = (split.threshold - gap_below, split.threshold + gap_above);
        (low, self.table.middle(split.feature, first, last))
    }
}
