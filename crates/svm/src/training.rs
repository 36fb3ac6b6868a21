//! From samples to one dual problem for each pair of classes, and from their solutions to a model.

use ndarray::Array2;
use plastiloc_core::{Error, Folds, Result, Samples};
use rayon::prelude::*;

use crate::{
    Machines, Svm,
    decomposition::Dual,
    machines::{Machine, Parts, pairs_of},
    matrix::Matrix,
    points::Points,
    smo::Variable,
    support::Support,
};

impl Svm {
    /// Fits the machines alone, without probabilities.
    pub fn fit_machines(&self, samples: &Samples<'_>) -> Result<Machines> {
        Ok(self.train(samples, None)?.0)
    }

    /// Fits the machines, and also gives each sample the [decision
    /// values](Machines::decision_values) of machines that were trained without its fold. This is
    /// much faster than a fit for each fold.
    pub fn fit_with_held_out(
        &self,
        samples: &Samples<'_>,
        folds: &Folds,
    ) -> Result<(Machines, Array2<f32>)> {
        Error::check_size("samples in folds", samples.labels().len(), folds.fold_of().len())?;
        self.train(samples, Some(folds))
    }

    fn train(
        &self,
        samples: &Samples<'_>,
        folds: Option<&Folds>,
    ) -> Result<(Machines, Array2<f32>)> {
        self.check()?;
        let labels = samples.labels();
        let factors = self.class_weights.factors(samples)?;
        let mut order = Vec::from_iter(0..labels.len());
        order.sort_by_key(|&row| labels[row]);
        let mut present: Vec<usize> = order.iter().map(|&row| labels[row]).collect();
        present.dedup();
        let origin = self.kernel.origin(samples.features());
        let points = Points::round(samples.features(), order.iter().copied(), &origin)?;
        let matrix = Matrix { kernel: self.kernel, points: &points };
        let solve = |[low, high]: [usize; 2], fold: Option<usize>| -> Result<Dual> {
            let held = |row: usize| fold.is_some() && folds.map(|f| f.fold_of()[row]) == fold;
            let mut dual = Dual { samples: vec![], variables: vec![], gradient: vec![] };
            for (point, &row) in order.iter().enumerate() {
                if (labels[row] == low || labels[row] == high) && !held(row) {
                    let sign = if labels[row] == high { 1.0 } else { -1.0 };
                    let bound = sign
                        * f64::from(self.c)
                        * factors[labels[row]]
                        * f64::from(samples.weight(row));
                    dual.samples.push(point);
                    dual.gradient.push(sign);
                    dual.variables.push(Variable {
                        value: 0.0,
                        lower: bound.min(0.0),
                        upper: bound.max(0.0),
                    });
                }
            }
            dual.solve(&matrix, self).map(|()| dual)
        };
        let terms = |dual: &Dual| -> (Vec<usize>, Vec<f64>) {
            dual.samples
                .iter()
                .zip(&dual.variables)
                .filter(|t| t.1.value != 0.0)
                .map(|t| (*t.0, t.1.value))
                .unzip()
        };
        let pairs: Vec<_> = pairs_of(&present).collect();
        let duals: Vec<Dual> =
            pairs.par_iter().map(|&pair| solve(pair, None)).collect::<Result<_>>()?;
        let mut held_out = Array2::zeros((labels.len(), pairs.len()));
        for fold in 0..folds.map_or(0, Folds::count) {
            let test: Vec<usize> = (0..order.len())
                .filter(|&p| folds.is_some_and(|f| f.fold_of()[order[p]] == fold))
                .collect();
            let panels = matrix.panels(&test);
            for (column, &pair) in pairs.iter().enumerate() {
                let dual = solve(pair, Some(fold))?;
                let (rows, values) = terms(&dual);
                let mut sums = vec![-dual.bias(); test.len()];
                matrix.subtract(&rows, &values, &panels, &mut sums);
                test.iter()
                    .zip(sums)
                    .for_each(|(&p, sum)| held_out[[order[p], column]] = -sum as f32);
            }
        }
        let mut used: Vec<usize> = duals.iter().flat_map(|dual| terms(dual).0).collect();
        used.sort_unstable();
        used.dedup();
        let machines = duals
            .iter()
            .map(|dual| {
                let (rows, values) = terms(dual);
                let terms = rows
                    .iter()
                    .zip(values)
                    .map(|(row, value)| (used.partition_point(|u| u < row) as u32, value as f32));
                Machine { terms: terms.collect(), bias: dual.bias() as f32 }
            })
            .collect();
        let rows: Vec<usize> = used.iter().map(|&point| order[point]).collect();
        let support = Support::new(self.storage, samples.features(), &rows, &origin)?;
        let parts = Parts {
            kernel: self.kernel,
            classes: samples.classes(),
            present,
            origin,
            support,
            machines,
        };
        Ok((parts.try_into()?, held_out))
    }
}
