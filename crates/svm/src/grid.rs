//! Cross-validation over a grid of γ and C.
//!
//! Dot products, and so distances, are computed once if the cache holds two matrices. Each γ's
//! kernel matrix serves every C, fold and pair, and each C starts from the solution of the last.

use ndarray::Array2;
use plastiloc_core::{Error, Folds, Result, Samples, math::argmax};

use crate::{
    Kernel, Svm,
    block::Block,
    dual::Dual,
    machines::{count_votes, pairs_of},
    problem::{Matrix, Problem, Task},
};

/// The values to try, in every combination.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// The kernel's γ. A linear kernel has none, and ignores these.
    pub gammas: Vec<f32>,
    /// The costs.
    pub costs: Vec<f32>,
}

/// How one combination did on held-out samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// The settings, ready to fit.
    pub svm: Svm,
    /// Each sample's [decision values](crate::Machines::decision_values).
    pub decision_values: Array2<f32>,
    /// Each sample's class by vote.
    pub predictions: Vec<usize>,
}

impl Trial {
    /// The share of `labels` that was predicted.
    pub fn accuracy(&self, labels: &[usize]) -> f64 {
        let right = self.predictions.iter().zip(labels).filter(|(ours, truth)| ours == truth);
        right.count() as f64 / labels.len() as f64
    }
}

impl Svm {
    /// Cross-validates these settings with each γ and C of `grid`. Trials come γ by γ, with C
    /// ascending; rank them by any measure. One that does not converge fails the search.
    pub fn search(&self, grid: &Grid, samples: &Samples<'_>, folds: &Folds) -> Result<Vec<Trial>> {
        Error::check_size("samples in folds", samples.labels().len(), folds.fold_of().len())?;
        let kernels = self.kernel.with_gammas(&grid.gammas);
        let mut costs = grid.costs.clone();
        costs.sort_by(f32::total_cmp);
        Error::require(!kernels.is_empty() && !costs.is_empty(), "grid", "at least 1 × 1")?;
        let settings = |kernel, c| Svm { kernel, c, ..self.clone() };
        kernels.iter().try_for_each(|&k| costs.iter().try_for_each(|&c| settings(k, c).check()))?;

        let problem = Problem::new(self, samples)?;
        let tasks_of =
            |pair| (0..folds.count()).map(move |n| Task { pair, held_out: Some((folds, n)) });
        let tasks = Vec::from_iter(pairs_of(&problem.present).flat_map(tasks_of));
        let dots = problem.cached(Kernel::Linear, self.cache_bytes / 2)?;
        let mut trials = Vec::new();
        for kernel in kernels {
            let matrix = match &dots {
                Some(dots) => Matrix::Cached(Block::convert(kernel, dots)?),
                None => problem.matrix(kernel, tasks.len() * costs.len())?,
            };
            let paths = matrix.map(&tasks, |task| follow(&problem, &matrix, task, &costs))?;
            for (step, &c) in costs.iter().enumerate() {
                let mut values = Array2::zeros((problem.rows.len(), tasks.len() / folds.count()));
                for (task, path) in paths.iter().enumerate() {
                    path[step].iter().for_each(|&(row, v)| values[[row, task / folds.count()]] = v);
                }
                let votes = count_votes(values.view(), &problem.present, samples.classes());
                let predictions = votes.outer_iter().map(argmax).collect();
                trials.push(Trial {
                    svm: settings(kernel, c),
                    decision_values: values,
                    predictions,
                });
            }
        }
        Ok(trials)
    }
}

/// The held-out values of one machine at each of the ascending `costs`.
fn follow(
    problem: &Problem<'_>,
    matrix: &Matrix,
    task: Task<'_>,
    costs: &[f32],
) -> Result<Vec<Vec<(usize, f32)>>> {
    let mut last: Option<(f32, Dual)> = None;
    let solve = |&c: &f32| {
        let mut dual = problem.start(task, c);
        if let Some((last_c, last)) = &last {
            warm_start(&mut dual, last, f64::from(c) / f64::from(*last_c));
        }
        problem.solve(matrix, task, &mut dual)?;
        Ok(problem.held_out_values(task, &last.insert((c, dual)).1))
    };
    costs.iter().map(solve).collect()
}

/// Moves `dual` from 0 to the solution of a cost that was `ratio` times smaller.
fn warm_start(dual: &mut Dual, last: &Dual, ratio: f64) {
    let free = last.variables.iter().filter(|v| v.is_free()).count();
    let support = last.variables.iter().filter(|v| v.value != 0.0).count();
    // Coefficients at their bound tend to follow it, and free ones to stay where they are.
    let scaled = 2 * free < support;
    let factor = if scaled { ratio } else { 1.0 };
    let fresh = dual.variables.iter_mut().zip(&mut dual.gradient);
    for ((variable, gradient), (old, old_gradient)) in fresh.zip(last.entries()) {
        variable.value = if scaled && old.value != 0.0 && !old.is_free() {
            variable.lower + variable.upper
        } else {
            (factor * old.value).clamp(variable.lower, variable.upper)
        };
        *gradient += factor * (old_gradient - *gradient);
    }
}
