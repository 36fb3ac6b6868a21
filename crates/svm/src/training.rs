//! From samples to solutions, and from solutions to a model.

use ndarray::Array2;
use plastiloc_core::{Error, Folds, Result, Samples};

use crate::{
    Kernel, Machines, Svm,
    dual::Dual,
    machines::{Machine, Parts, pairs_of},
    problem::{Problem, Task},
    support::Support,
};

/// The optimum of one machine's dual problem. Its decision function is the sum of each coefficient
/// times the kernel of that sample and the query, plus the bias.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// The class of negative and the class of positive decision values.
    pub classes: [usize; 2],
    /// The row of each support vector, with its coefficient yα.
    pub coefficients: Vec<(usize, f64)>,
    /// The constant term; libsvm's ρ has the opposite sign.
    pub bias: f64,
    /// Σα − ½ αᵀQα; libsvm prints it with the opposite sign.
    pub objective: f64,
    /// The SMO steps taken.
    pub iterations: u64,
}

impl Svm {
    /// Fits the machines alone, without probabilities.
    pub fn fit_machines(&self, samples: &Samples<'_>) -> Result<Machines> {
        let problem = Problem::new(self, samples)?;
        assemble(&problem, samples, &solve_all(&problem, None)?.0)
    }

    /// Fits the machines, and also gives each sample the [decision
    /// values](Machines::decision_values) of machines that were trained without its fold. This is
    /// faster than a fit for each fold. A machine left with one class answers ±1 for it.
    pub fn fit_with_held_out(
        &self,
        samples: &Samples<'_>,
        folds: &Folds,
    ) -> Result<(Machines, Array2<f32>)> {
        Error::check_size("samples in folds", samples.labels().len(), folds.fold_of().len())?;
        let problem = Problem::new(self, samples)?;
        let (solutions, held_out) = solve_all(&problem, Some(folds))?;
        Ok((assemble(&problem, samples, &solutions)?, held_out))
    }

    /// Solves each pair's dual problem, for those who want to look inside the machines.
    pub fn solve(&self, samples: &Samples<'_>) -> Result<Vec<Solution>> {
        let problem = Problem::new(self, samples)?;
        let mut solutions = solve_all(&problem, None)?.0;
        if self.kernel == Kernel::Linear {
            // The solver measured points from their mean, which moves only the bias.
            let (points, origin) = (problem.points.values(problem.origin.len()), &problem.origin);
            let mut offsets = vec![0.0; problem.rows.len()];
            for (&row, point) in problem.rows.iter().zip(points.outer_iter()) {
                offsets[row] =
                    point.iter().zip(origin).map(|(&x, &o)| f64::from(x) * f64::from(o)).sum();
            }
            for Solution { coefficients, bias, .. } in &mut solutions {
                *bias -= coefficients.iter().map(|&(row, value)| value * offsets[row]).sum::<f64>();
            }
        }
        Ok(solutions)
    }
}

/// Each pair's solution, and with `folds` the held-out decision values.
fn solve_all(problem: &Problem<'_>, folds: Option<&Folds>) -> Result<(Vec<Solution>, Array2<f32>)> {
    let splits =
        Vec::from_iter(folds.into_iter().flat_map(|f| (0..f.count()).map(move |n| Some((f, n)))));
    let tasks_of =
        |pair| [None].iter().chain(&splits).map(move |&held_out| Task { pair, held_out });
    let tasks = Vec::from_iter(pairs_of(&problem.present).flat_map(tasks_of));
    let matrix = problem.matrix(problem.svm.kernel, tasks.len())?;
    let outcomes = matrix.map(&tasks, |task| {
        let mut dual = problem.start(task, problem.svm.c);
        let iterations = problem.solve(&matrix, task, &mut dual)?;
        let solution = task.held_out.is_none().then(|| describe(problem, task, &dual, iterations));
        Ok((solution, problem.held_out_values(task, &dual)))
    })?;

    let rows = folds.map_or(0, |folds| folds.fold_of().len());
    let mut held_out = Array2::zeros((rows, tasks.len() / (splits.len() + 1)));
    let mut solutions = Vec::new();
    for (solution, values) in outcomes {
        solutions.extend(solution);
        values.into_iter().for_each(|(row, value)| held_out[[row, solutions.len() - 1]] = value);
    }
    Ok((solutions, held_out))
}

fn describe(problem: &Problem<'_>, task: Task<'_>, dual: &Dual, iterations: u64) -> Solution {
    let terms =
        problem.rows.iter().zip(&dual.variables).map(|(&row, variable)| (row, variable.value));
    Solution {
        classes: task.pair,
        coefficients: terms.filter(|(_, value)| *value != 0.0).collect(),
        bias: dual.bias(),
        objective: dual.objective(),
        iterations,
    }
}

/// Keeps each support vector once, class by class, however many machines use it.
fn assemble(
    problem: &Problem<'_>,
    samples: &Samples<'_>,
    solutions: &[Solution],
) -> Result<Machines> {
    let mut used = vec![false; problem.rows.len()];
    solutions.iter().flat_map(|s| &s.coefficients).for_each(|&(row, _)| used[row] = true);
    let vectors = Vec::from_iter((0..used.len()).filter(|&point| used[problem.rows[point]]));
    let mut numbers = vec![0; used.len()];
    vectors.iter().zip(0..).for_each(|(&point, number)| numbers[problem.rows[point]] = number);
    let machine = |solution: &Solution| Machine {
        terms: solution
            .coefficients
            .iter()
            .map(|&(row, value)| (numbers[row], value as f32))
            .collect(),
        bias: solution.bias as f32,
    };
    let mut machines = Vec::from_iter(solutions.iter().map(machine));
    let (kernel, origin) = (problem.svm.kernel, problem.origin.clone());
    let mut support = problem.stored.select(&vectors);
    if kernel == Kernel::Linear {
        // Large coefficients nearly cancel, and do so only for the very points that were solved.
        let rounded = support.points(&origin)?.values(origin.len());
        support = Support::of_weights(rounded.view(), &mut machines)?;
    }
    let (classes, present) = (samples.classes(), problem.present.clone());
    Machines::try_from(Parts { kernel, classes, present, origin, support, machines })
}
