//! Grows a forest's trees in parallel, on any kind of feature table.

use ndarray::Array2;
use plastiloc_core::{Error, Result, class_sizes};
use rayon::prelude::*;

use crate::{
    Forest, Grown,
    grower::Grower,
    program::Program,
    score::Column,
    split::{Drawn, Table},
    trees::{MAX_CLASSES, Trees},
};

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
