//! A training set as the solver wants it: rounded, sorted by class, and with one kernel matrix
//! that serves every pair of classes, every fold and every cost.

use plastiloc_core::{Error, Folds, Result, Samples};
use rayon::prelude::*;

use crate::{
    Kernel, Svm,
    block::Block,
    chunking::Streamed,
    dual::{Dual, Variable},
    points::Points,
    shrinking::{self, Budget},
    support::Support,
};

/// More classes than this make too many pairs.
pub const MAX_CLASSES: usize = 1024;

/// A single solve reads too little of a larger matrix to pay for computing all of it.
const LONE_MATRIX_BYTES: usize = 128 << 20;

pub struct Problem<'a> {
    pub svm: &'a Svm,
    /// The row of the samples that each point came from.
    pub rows: Vec<usize>,
    /// The classes that have samples, ascending.
    pub present: Vec<usize>,
    pub origin: Vec<f32>,
    /// The points as a model would keep them, and as the kernel takes them.
    pub stored: Support,
    pub points: Points,
    labels: &'a [usize],
    /// Each row's factor on the cost.
    weights: Vec<f64>,
}

/// A problem's kernel matrix.
pub enum Matrix {
    Cached(Block),
    Streamed(Kernel),
}

/// Which machine to train.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub pair: [usize; 2],
    /// A fold to leave out, and to score afterwards.
    pub held_out: Option<(&'a Folds, usize)>,
}

impl Task<'_> {
    fn holds_out(&self, row: usize) -> bool {
        self.held_out.is_some_and(|(folds, fold)| folds.fold_of()[row] == fold)
    }
}

impl<'a> Problem<'a> {
    pub fn new(svm: &'a Svm, samples: &'a Samples<'_>) -> Result<Self> {
        svm.check()?;
        let labels = samples.labels();
        let factors = svm.class_weights.resolve(samples.labels(), samples.classes())?;
        let factors = Vec::from_iter(factors.into_iter().map(f64::from));
        let mut rows = Vec::from_iter(0..labels.len());
        let weight = |&row: &usize| factors[labels[row]] * f64::from(samples.weight(row));
        let weights = rows.iter().map(weight).collect();
        rows.sort_by_key(|&row| labels[row]);
        let mut present = Vec::from_iter(rows.iter().map(|&row| labels[row]));
        present.dedup();
        Error::require(present.len() <= MAX_CLASSES, "labels", "of at most 1,024 classes")?;
        let origin = svm.kernel.origin(samples.features());
        let stored = Support::new(svm.storage, samples.features(), &rows, &origin)?;
        let points = stored.points(&origin)?;
        Ok(Self { svm, rows, present, origin, stored, points, labels, weights })
    }

    /// The whole matrix of `kernel`, if it fits in `bytes`.
    pub fn cached(&self, kernel: Kernel, bytes: usize) -> Result<Option<Block>> {
        if self.rows.len() > Block::capacity(bytes) {
            return Ok(None);
        }
        let mut block = Block::with_capacity(self.rows.len())?;
        block.compute(kernel, &self.points, &Vec::from_iter(0..self.rows.len()));
        Ok(Some(block))
    }

    /// The matrix of `kernel`, for as many `solves`.
    pub fn matrix(&self, kernel: Kernel, solves: usize) -> Result<Matrix> {
        let bytes =
            self.svm.cache_bytes.min(if solves == 1 { LONE_MATRIX_BYTES } else { usize::MAX });
        Ok(self.cached(kernel, bytes)?.map_or(Matrix::Streamed(kernel), Matrix::Cached))
    }

    /// The dual problem of `task` with every coefficient 0. Samples that take no part have y = 0.
    pub fn start(&self, task: Task<'_>, c: f32) -> Dual {
        let entry = |&row: &usize| match task.pair.iter().position(|&c| c == self.labels[row]) {
            Some(side) if !task.holds_out(row) => {
                let sign = [-1.0, 1.0][side];
                let bound = sign * f64::from(c) * self.weights[row];
                (Variable { value: 0.0, lower: bound.min(0.0), upper: bound.max(0.0) }, sign)
            }
            _ => (Variable::default(), 0.0),
        };
        let (variables, gradient) = self.rows.iter().map(entry).unzip();
        Dual { variables, gradient }
    }

    /// Takes `dual` to its optimum and returns the number of steps.
    pub fn solve(&self, matrix: &Matrix, task: Task<'_>, dual: &mut Dual) -> Result<u64> {
        let (tolerance, mut budget) = (self.svm.tolerance.into(), Budget::of(self.svm));
        let score_rest = task.held_out.is_some();
        match matrix {
            Matrix::Cached(block) => {
                shrinking::solve(block, dual, score_rest, tolerance, &mut budget)
            }
            Matrix::Streamed(kernel) => Streamed::new(*kernel, &self.points, self.svm.cache_bytes)?
                .solve(dual, score_rest, tolerance, &mut budget),
        }?;
        Ok(budget.spent)
    }

    /// The held-out rows, each with its decision value, which its gradient already holds.
    pub fn held_out_values(&self, task: Task<'_>, dual: &Dual) -> Vec<(usize, f32)> {
        let bias = dual.bias();
        let held = self.rows.iter().zip(&dual.gradient).filter(|(row, _)| task.holds_out(**row));
        held.map(|(&row, gradient)| (row, (bias - gradient) as f32)).collect()
    }
}

impl Matrix {
    /// Does `work` for each task: side by side if they share the cache, and in turn if each fills
    /// it. The error is that of the first task that fails.
    pub fn map<T: Send>(
        &self,
        tasks: &[Task<'_>],
        work: impl Fn(Task<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        match self {
            Self::Cached(_) => {
                let outcomes = tasks.par_iter().with_max_len(1).map(|&task| work(task));
                outcomes.collect::<Vec<_>>().into_iter().collect()
            }
            Self::Streamed(_) => tasks.iter().map(|&task| work(task)).collect(),
        }
    }
}
