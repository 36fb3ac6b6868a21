//! The fitted one-versus-one machines. Scoring a row takes time proportional to the number of
//! support vectors times their width, however many machines share them.

use fearless_simd::{dispatch, f32x16, prelude::*};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use plastiloc_core::{Error, Result, check_features, math::argmax, simd::level};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    Kernel,
    kernel::Strip,
    points::{PANEL, Panel, Points},
    support::Support,
};

/// The rows that are scored together, against one panel after another.
const BATCH: usize = 96;

/// One support vector machine for each pair of classes that had samples.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Machines {
    parts: Parts,
    groups: Vec<Group>,
}

/// What is saved.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub kernel: Kernel,
    pub classes: usize,
    /// The classes that had samples, ascending.
    pub present: Vec<usize>,
    pub origin: Vec<f32>,
    pub support: Support,
    pub machines: Vec<Machine>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Machine {
    /// Support vectors by number, each with its coefficient.
    pub terms: Vec<(u32, f32)>,
    pub bias: f32,
}

/// A panel of support vectors, with their coefficients in each machine that uses any.
#[derive(Debug, Clone)]
struct Group {
    panel: Panel,
    size: usize,
    coefficients: Vec<(usize, Strip)>,
}

/// Every pair of `items`, in the order of the machines.
pub(crate) fn pairs_of(items: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    (0..items.len()).flat_map(move |i| items[i + 1..].iter().map(move |&high| [items[i], high]))
}

impl Machines {
    /// The lower and the higher class of each machine: (0, 1), (0, 2), …, (1, 2), …
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        pairs_of(&self.parts.present)
    }

    /// The number of classes, of which some may have had no sample.
    pub fn classes(&self) -> usize {
        self.parts.classes
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.parts.origin.len()
    }

    /// The number of support vectors; one that several machines use counts once. Linear
    /// machines keep one weight vector each instead.
    pub fn support_vectors(&self) -> usize {
        self.groups.iter().map(|group| group.size).sum()
    }

    pub(crate) fn present(&self) -> &[usize] {
        &self.parts.present
    }

    /// One row per sample and one column for each of the [`pairs`](Self::pairs). A positive value
    /// speaks for the higher class, and the margins are at ±1.
    pub fn decision_values(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        check_features(features, self.width())?;
        let mut values = Array2::zeros((features.nrows(), self.parts.machines.len()));
        let batches = features.axis_chunks_iter(Axis(0), BATCH).into_par_iter();
        let outputs = values.axis_chunks_iter_mut(Axis(0), BATCH);
        batches.zip(outputs).try_for_each(|(batch, out)| self.score(batch, out))?;
        let finite = values.iter().all(|value| value.is_finite());
        Error::require(finite, "features", "small enough for the kernel to stay finite")?;
        Ok(values)
    }

    /// One row per sample and one column per class: the machines that chose it.
    pub fn votes(&self, features: ArrayView2<'_, f32>) -> Result<Array2<u32>> {
        self.votes_of(self.decision_values(features)?.view())
    }

    /// Each row's class with the most votes, and the lowest of equals.
    pub fn predict(&self, features: ArrayView2<'_, f32>) -> Result<Vec<usize>> {
        self.winners(self.decision_values(features)?.view())
    }

    /// The [`votes`](Self::votes) that go with decision values.
    pub fn votes_of(&self, decision_values: ArrayView2<'_, f32>) -> Result<Array2<u32>> {
        check_features(decision_values, self.parts.machines.len())?;
        Ok(count_votes(decision_values, self.present(), self.classes()))
    }

    /// The classes that [`predict`](Self::predict) gives for decision values.
    pub fn winners(&self, decision_values: ArrayView2<'_, f32>) -> Result<Vec<usize>> {
        Ok(self.votes_of(decision_values)?.outer_iter().map(argmax).collect())
    }

    fn score(&self, batch: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) -> Result<()> {
        let rows = Vec::from_iter(0..batch.nrows());
        let queries = Points::round(batch, 0..rows.len(), &self.parts.origin)?;
        let mut strips = vec![[0.0; PANEL]; rows.len()];
        let mut sums = vec![0.0; out.len()];
        for group in &self.groups {
            self.parts.kernel.strips(&queries, &rows, &group.panel, &mut strips);
            for (machine, coefficients) in &group.coefficients {
                let sums = &mut sums[machine * rows.len()..];
                dispatch!(level(), simd => add_products(simd, &strips, coefficients, sums));
            }
        }
        for ((row, machine), value) in out.indexed_iter_mut() {
            *value = sums[machine * rows.len() + row] as f32 + self.parts.machines[machine].bias;
        }
        Ok(())
    }
}

/// The votes of each row of decision values.
pub(crate) fn count_votes(
    values: ArrayView2<'_, f32>,
    present: &[usize],
    classes: usize,
) -> Array2<u32> {
    let mut votes = Array2::zeros((values.nrows(), classes));
    for (pair, column) in pairs_of(present).zip(values.columns()) {
        for (row, &value) in column.iter().enumerate() {
            votes[[row, pair[usize::from(value > 0.0)]]] += 1;
        }
    }
    votes
}

#[inline(always)]
fn add_products<S: Simd>(simd: S, strips: &[Strip], coefficients: &Strip, sums: &mut [f64]) {
    for (strip, sum) in strips.iter().zip(sums) {
        let mut lanes = f32x16::splat(simd, 0.0);
        for (values, factors) in strip.chunks_exact(16).zip(coefficients.chunks_exact(16)) {
            lanes =
                f32x16::from_slice(simd, values).mul_add(f32x16::from_slice(simd, factors), lanes);
        }
        *sum += f64::from(lanes.reduce_sum());
    }
}

impl TryFrom<Parts> for Machines {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        parts.kernel.check()?;
        let Parts { classes, present, origin, .. } = &parts;
        let listed = present.is_sorted_by(|a, b| a < b) && present.iter().all(|c| c < classes);
        if !listed || present.len() < 2 || *classes > 1 << 16 || origin.is_empty() {
            return Err(Error::Inconsistent("its classes or its width are impossible"));
        }
        let pairs = present.len() * (present.len() - 1) / 2;
        Error::check_size("machines", pairs, parts.machines.len())?;
        let points = parts.support.points(origin)?;
        let group = |rows: &[usize]| Group {
            panel: points.panel(rows),
            size: rows.len(),
            coefficients: Vec::new(),
        };
        let mut groups: Vec<_> = Vec::from_iter(0..points.len()).chunks(PANEL).map(group).collect();
        for (number, machine) in parts.machines.iter().enumerate() {
            for run in machine.terms.chunk_by(|a, b| a.0 as usize / PANEL == b.0 as usize / PANEL) {
                let mut strip = [0.0; PANEL];
                run.iter().for_each(|&(vector, value)| strip[vector as usize % PANEL] = value);
                let group = groups.get_mut(run[0].0 as usize / PANEL);
                let group = group.ok_or(Error::Inconsistent("a support vector is missing"))?;
                group.coefficients.push((number, strip));
            }
        }
        Ok(Self { parts, groups })
    }
}

impl Serialize for Machines {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts.serialize(serializer)
    }
}
