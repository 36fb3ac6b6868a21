//! Grows trees on any kind of feature table.

use ndarray::Array2;
use plastiloc_core::{Error, Generator, Result};
use rand::{Rng, RngExt};
use rayon::prelude::*;

use crate::{
    Forest, Grown,
    program::{BLOCK, Column, MAX_DEPTH, Program},
    settings::class_sizes,
    trees::{END, Trees},
};

pub(crate) const MAX_CLASSES: usize = 256;
/// The number of features whose splits are judged together, one in each SIMD lane.
pub(crate) const LANES: usize = 16;
/// A tree draws a sample at most this often, so that the count fits three bits. One sample in
/// 100,000 would be drawn more.
const MAX_DRAWS: u8 = 7;

/// A sample that a tree drew.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawn {
    pub row: u32,
    /// The sample's weight times its draws.
    pub weight: f32,
    pub class: u8,
    pub draws: u8,
}

/// The samples of one class in a node.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub class: usize,
    pub start: usize,
    pub end: usize,
    pub weight: f32,
}

/// A node's samples, ordered by class and then by row.
pub(crate) struct Node<'a> {
    pub samples: &'a [Drawn],
    pub runs: &'a [Run],
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub feature: u32,
    pub threshold: u8,
    /// The higher, the lower the Gini impurity of the children; 0 if there is no split.
    pub purity: f32,
}

impl Split {
    pub const NONE: Self = Self { feature: 0, threshold: 0, purity: 0.0 };
}

/// What Gini impurity needs to know of [`LANES`] candidate splits.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Sides {
    weight: [f32; LANES],
    squares: [f32; LANES],
    other_squares: [f32; LANES],
}

impl Sides {
    /// Counts a class that weighs `total`, of which `part` is on one side.
    #[inline(always)]
    pub fn add(&mut self, part: &[f32; LANES], total: f32) {
        for (lane, &part) in part.iter().enumerate() {
            self.weight[lane] += part;
            self.squares[lane] += part * part;
            self.other_squares[lane] += (total - part) * (total - part);
        }
    }

    /// The sum over both sides and all classes of (class weight)² / (side weight).
    #[inline(always)]
    pub fn purity(&self, total: f32) -> [f32; LANES] {
        let mut purity = [0.0; LANES];
        let least = total * f32::EPSILON;
        for (lane, purity) in purity.iter_mut().enumerate() {
            let (one, other) =
                (self.weight[lane] + least, (total - self.weight[lane]).abs() + least);
            *purity = self.squares[lane] / one + self.other_squares[lane] / other;
        }
        purity
    }
}

/// Training features, each a small whole number.
pub(crate) trait Table: Sync {
    /// Working memory that one tree reuses.
    type Scratch: Default;

    /// One feature's value, by row.
    fn column(&self, feature: u32) -> impl Fn(u32) -> u8;

    /// The best split on any of `features` that leaves neither child empty.
    fn best_split(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Self::Scratch,
        generator: &mut Generator,
    ) -> Split;
}

/// What to learn, beside the features.
pub(crate) struct Task<'a> {
    pub labels: &'a [usize],
    pub classes: usize,
    pub weights: Option<&'a [f32]>,
    /// The features that may be drawn.
    pub features: Vec<u32>,
}

/// Trees, with the traces of their growth.
pub(crate) struct Growth {
    pub program: Program,
    /// For each tree, one bit for each sample that it did not draw.
    left_out: Vec<Vec<u64>>,
    /// The fall in impurity at each split, with its feature.
    gains: Vec<(u32, f32)>,
    class_sizes: Vec<usize>,
}

impl Growth {
    pub fn new(forest: &Forest, table: &impl Table, task: &Task<'_>) -> Result<Self> {
        forest.validate()?;
        Error::require(task.classes <= MAX_CLASSES, "classes", "at most 256 for a forest")?;
        Error::require(u32::try_from(task.labels.len()).is_ok(), "samples", "fewer than 2³²")?;
        let (samples, unit) = weighted_samples(forest, task)?;
        let grow = |tree| Grower::grow(forest, table, task, &samples, tree);
        let grown: Vec<_> = (0..forest.trees).into_par_iter().map(grow).collect();

        let (mut trees, mut left_out, mut gains) = (Trees::new(task.classes), vec![], vec![]);
        for tree in grown {
            trees.append(&tree.nodes);
            left_out.push(tree.left_out);
            let shares = tree.gains.iter().map(|gain| gain * unit / forest.trees as f32);
            gains.extend(tree.nodes.features.iter().copied().zip(shares));
        }
        let class_sizes = class_sizes(task.labels, task.classes);
        Ok(Self { program: trees.try_into()?, left_out, gains, class_sizes })
    }

    /// Adds out-of-bag scores and importances, given the training features block by block.
    pub fn report<C: Column, B: AsRef<[C]>, M>(
        self,
        width: usize,
        block: impl Fn(usize) -> B + Sync,
        model: impl FnOnce(Program) -> M,
    ) -> Grown<M> {
        let rows = self.class_sizes.iter().sum();
        let voting = |tree: usize, block: usize| self.left_out[tree][block];
        let mut out_of_bag: Array2<f32> = self.program.probabilities(rows, block, voting);
        for mut row in out_of_bag.outer_iter_mut().filter(|row| row.sum() == 0.0) {
            row.iter_mut().zip(&self.class_sizes).for_each(|(p, &n)| *p = n as f32 / rows as f32);
        }
        let mut importance = vec![0.0; width];
        self.gains.iter().for_each(|&(feature, gain)| importance[feature as usize] += gain);
        Grown { model: model(self.program), out_of_bag, importance }
    }
}

/// The samples in class order, with weights of at most 1 so that their squares stay finite, and
/// the weight that 1 stands for.
fn weighted_samples(forest: &Forest, task: &Task<'_>) -> Result<(Vec<Drawn>, f32)> {
    let class_weights = forest.class_weights.resolve(task.labels, task.classes)?;
    let weight = |row: usize| {
        let own = task.weights.map_or(1.0, |weights| weights[row]);
        f64::from(own) * f64::from(class_weights[task.labels[row]])
    };
    let unit = (0..task.labels.len()).map(weight).fold(0.0, f64::max);
    let sample = |(row, &class): (usize, &usize)| {
        let weight = (weight(row) / unit).max(1e-15) as f32;
        Drawn { row: row as u32, weight, class: class as u8, draws: 1 }
    };
    let mut samples: Vec<Drawn> = task.labels.iter().enumerate().map(sample).collect();
    samples.sort_by_key(|sample| sample.class);
    Ok((samples, unit as f32))
}

struct Tree {
    nodes: Trees,
    left_out: Vec<u64>,
    gains: Vec<f32>,
}

struct Grower<'a, T: Table> {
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
    fn grow(forest: &Forest, table: &'a T, task: &Task<'_>, all: &[Drawn], number: usize) -> Tree {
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
        (low, split.threshold - gap_below + (gap_below + gap_above) / 2)
    }
}
