//! Solves one machine's dual problem a working set at a time.

use plastiloc_core::{Error, Result};

use crate::{
    Svm,
    matrix::Matrix,
    smo::{Smo, Variable},
};

const WORKING_SET: usize = 512;

/// A feasible point of the dual problem over some samples, and its gradient.
#[derive(Debug, Clone)]
pub struct Dual {
    pub samples: Vec<usize>,
    pub variables: Vec<Variable>,
    pub gradient: Vec<f64>,
}

impl Dual {
    fn extremes(&self) -> (f64, f64) {
        let (mut highest, mut lowest) = (f64::NEG_INFINITY, f64::INFINITY);
        for (variable, &gradient) in self.variables.iter().zip(&self.gradient) {
            highest = if variable.can_rise() { highest.max(gradient) } else { highest };
            lowest = if variable.can_fall() { lowest.min(gradient) } else { lowest };
        }
        (highest, lowest)
    }

    pub fn bias(&self) -> f64 {
        let pairs = self.variables.iter().zip(&self.gradient);
        let free: Vec<f64> =
            pairs.filter(|(v, _)| v.can_rise() && v.can_fall()).map(|p| *p.1).collect();
        match self.extremes() {
            _ if !free.is_empty() => free.iter().sum::<f64>() / free.len() as f64,
            (highest, lowest) if (highest + lowest).is_finite() => (highest + lowest) / 2.0,
            (highest, lowest) => {
                [highest, lowest].into_iter().find(|g| g.is_finite()).unwrap_or(0.0)
            }
        }
    }

    pub fn solve(&mut self, matrix: &Matrix<'_>, svm: &Svm) -> Result<()> {
        let panels = matrix.panels(&self.samples);
        let (mut block, mut iterations) = (Vec::new(), 0);
        loop {
            let (highest, lowest) = self.extremes();
            if highest - lowest < f64::from(svm.tolerance) {
                return Ok(());
            }
            let mut set = Vec::new();
            for sign in [-1.0, 1.0] {
                let movable = |&i: &usize| {
                    if sign < 0.0 {
                        self.variables[i].can_rise()
                    } else {
                        self.variables[i].can_fall()
                    }
                };
                let mut side: Vec<_> = (0..self.samples.len())
                    .filter(movable)
                    .map(|i| (sign * self.gradient[i], i))
                    .collect();
                if side.len() > WORKING_SET / 2 {
                    side.select_nth_unstable_by(WORKING_SET / 2, |a, b| a.0.total_cmp(&b.0));
                }
                set.extend(side.iter().take(WORKING_SET / 2).map(|entry| entry.1));
            }
            set.sort_unstable();
            set.dedup();
            matrix.block(&Vec::from_iter(set.iter().map(|&i| self.samples[i])), &mut block);
            let mut variables: Vec<_> = set.iter().map(|&i| self.variables[i]).collect();
            let gradient = set.iter().map(|&i| (self.gradient[i] - lowest) as f32).collect();
            let tolerance = (0.1 * (highest - lowest) as f32).max(0.9 * svm.tolerance);
            let limit = (svm.max_iterations - iterations).min(20_000);
            let steps =
                Smo::new(block.as_flattened(), &mut variables, gradient).solve(tolerance, limit);
            iterations += steps;
            let (mut rows, mut changes) = (Vec::new(), Vec::new());
            for (&i, new) in set.iter().zip(variables) {
                if new.value != self.variables[i].value {
                    rows.push(self.samples[i]);
                    changes.push(new.value - self.variables[i].value);
                    self.variables[i] = new;
                }
            }
            if rows.is_empty() {
                return Err(Error::NotConverged { iterations });
            }
            matrix.subtract(&rows, &changes, &panels, &mut self.gradient);
        }
    }
}
