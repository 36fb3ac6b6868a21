//! Solves a dual problem without holding its whole kernel matrix.
//!
//! Each round picks a working set of the free variables and the worst violators, caches their
//! kernel matrix and solves for them. The gradient of the rest is then brought up to date from
//! kernel values that are used as they are computed and never stored. Samples far from the margin
//! are set aside, and catch up once the others are solved.

use fearless_simd::dispatch;
use plastiloc_core::{Result, Seed, simd::level};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{
    Kernel,
    block::Block,
    dual::Dual,
    kernel::subtract_scaled,
    points::{PANEL, Points},
    shrinking::{self, Budget, is_solved},
};

/// The rows and the panels that are multiplied together, sized for the second-level cache.
const ROWS: usize = 96;
const PANELS: usize = 4;

/// The size of the first working set, and the least by which later ones exceed the free variables.
const NEWCOMERS: usize = 2048;

/// A kernel matrix that is computed as it is needed, and a cache for part of it.
pub struct Streamed<'a> {
    kernel: Kernel,
    points: &'a Points,
    capacity: usize,
    cache: Block,
}

impl<'a> Streamed<'a> {
    pub fn new(kernel: Kernel, points: &'a Points, cache_bytes: usize) -> Result<Self> {
        let capacity = Block::capacity(cache_bytes).min(points.len());
        Ok(Self { kernel, points, capacity, cache: Block::with_capacity(capacity)? })
    }

    /// Solves to within `tolerance`. With `score_rest`, samples that take no part get their
    /// gradient too.
    pub fn solve(
        &mut self,
        dual: &mut Dual,
        score_rest: bool,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<()> {
        let rows = Vec::from_iter(0..self.points.len());
        let members = dual.members(|variable, _| variable.takes_part());
        let mut part = dual.select(&members);
        self.descend(&members, &mut part, tolerance, budget)?;
        let changes = dual.adopt(&members, &part);
        if score_rest {
            self.catch_up(&rows, &members, &changes, &mut dual.gradient);
        }
        Ok(())
    }

    /// Solves the problem whose variables stand for the points in `rows`.
    fn descend(
        &mut self,
        rows: &[usize],
        dual: &mut Dual,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<()> {
        while !is_solved(dual, tolerance)? {
            let (gap, spent) = (dual.extremes().gap(), budget.spent);
            let unsettled = dual.unsettled();
            let chunk = working_set(dual, self.capacity, Seed(spent));
            let shrinks = unsettled.len() > chunk.len() && 10 * unsettled.len() < 7 * rows.len();
            // A working set that holds every violator will hardly be disturbed by the rest.
            let complete = unsettled.iter().all(|member| chunk.binary_search(member).is_ok());
            let members = if shrinks { unsettled } else { chunk };
            let points = Vec::from_iter(members.iter().map(|&member| rows[member]));
            let mut part = dual.select(&members);
            if shrinks {
                self.descend(&points, &mut part, tolerance, budget)?;
            } else {
                self.cache.compute(self.kernel, self.points, &points);
                let target = if complete { tolerance } else { (0.2 * gap).max(0.5 * tolerance) };
                shrinking::solve(&self.cache, &mut part, false, target, budget)?;
            }
            if budget.spent == spent {
                return Err(budget.exhausted());
            }
            let changes = dual.adopt(&members, &part);
            self.catch_up(rows, &members, &changes, &mut dual.gradient);
        }
        Ok(())
    }

    /// Applies `changes` to the gradient of all but the ascending `members`.
    fn catch_up(
        &self,
        rows: &[usize],
        members: &[usize],
        changes: &[(usize, f64)],
        gradient: &mut [f64],
    ) {
        let (changed, factors): (Vec<usize>, Vec<f64>) =
            changes.iter().map(|&(member, change)| (rows[member], change)).unzip();
        let others = rows
            .iter()
            .zip(gradient)
            .enumerate()
            .filter(|(index, _)| members.binary_search(index).is_err());
        let (columns, mut gradients): (Vec<usize>, Vec<&mut f64>) =
            others.map(|(_, entry)| entry).unzip();
        let tasks =
            columns.par_chunks(PANELS * PANEL).zip(gradients.par_chunks_mut(PANELS * PANEL));
        tasks.with_max_len(1).for_each(|(columns, gradients)| {
            let panels = Vec::from_iter(columns.chunks(PANEL).map(|rows| self.points.panel(rows)));
            let (mut strips, mut sums) = ([[0.0; PANEL]; ROWS], [[0.0; PANEL]; PANELS]);
            for (changed, factors) in changed.chunks(ROWS).zip(factors.chunks(ROWS)) {
                for (sums, panel) in sums.iter_mut().zip(&panels) {
                    self.kernel.strips(self.points, changed, panel, &mut strips);
                    dispatch!(level(), _simd => for (strip, &factor) in strips.iter().zip(factors) {
                        subtract_scaled(sums, strip, factor);
                    });
                }
            }
            gradients
                .iter_mut()
                .zip(sums.as_flattened())
                .for_each(|(gradient, sum)| **gradient += sum);
        });
    }
}

/// At most `capacity` variables, ascending: the worst violators, then the free variables, then
/// those nearest to violating.
fn working_set(dual: &Dual, capacity: usize, seed: Seed) -> Vec<usize> {
    let variables = &dual.variables;
    let mut free = dual.members(|variable, _| variable.is_free());
    // When they do not all fit, a fixed rule can alternate between two sets that undo each other.
    free.shuffle(&mut seed.generator());
    let size = capacity.min(free.len() + NEWCOMERS.max(free.len() / 2));
    let mut by_gradient = Vec::from_iter(0..variables.len());
    by_gradient.sort_by(|&a, &b| dual.gradient[a].total_cmp(&dual.gradient[b]));
    let mut rising = by_gradient.iter().rev().filter(|&&index| variables[index].can_rise());
    let mut falling = by_gradient.iter().filter(|&&index| variables[index].can_fall());
    let ranking = Vec::from_iter(
        variables.iter().flat_map(|_| [rising.next(), falling.next()]).flatten().copied(),
    );
    let (worst, rest) = ranking.split_at(ranking.len().min(size.div_ceil(3).max(2)));
    let mut chosen = vec![false; variables.len()];
    let candidates = worst.iter().chain(&free).chain(rest).copied();
    let unique = candidates.filter(|&index| !std::mem::replace(&mut chosen[index], true));
    let mut set = Vec::from_iter(unique.take(size));
    set.sort_unstable();
    set
}
