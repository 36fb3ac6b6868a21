//! Solves a dual problem whose kernel matrix is in memory.
//!
//! Bursts of SMO alternate with shrinking. Once few variables are still likely to move, their part
//! of the matrix is copied out and solved in the same way, with short rows that stay in the cache.

use std::ops::Range;

use plastiloc_core::{Error, Result};

use crate::{Svm, block::Block, dual::Dual, smo};

/// The most rows that shrinking copies, which keeps a thread's copies under 90 MB.
const LARGEST_COPY: usize = 4096;

/// The SMO steps that a machine has taken and may take.
pub struct Budget {
    pub spent: u64,
    limit: u64,
}

impl Budget {
    pub fn of(svm: &Svm) -> Self {
        Self { spent: 0, limit: svm.max_iterations }
    }

    pub fn exhausted(&self) -> Error {
        Error::NotConverged { iterations: self.spent }
    }
}

/// Solves to within `tolerance`, as judged by a gradient summed in double precision. With
/// `score_rest`, samples that take no part get their gradient too.
pub fn solve(
    block: &Block,
    dual: &mut Dual,
    score_rest: bool,
    tolerance: f64,
    budget: &mut Budget,
) -> Result<()> {
    let (everything, all) = (0..block.stride(), Vec::from_iter(0..block.len()));
    let watched = if score_rest { vec![everything] } else { dual.spans() };
    while !is_solved(dual, tolerance)? {
        let mut rough = dual.clone();
        // A little to spare, so that rounding seldom calls for another round.
        descend(block, &mut rough, 0.95 * tolerance, budget)?;
        if !accept(block, dual, &all, rough, &watched) {
            return Err(budget.exhausted());
        }
    }
    Ok(())
}

/// Takes over the values of `members` and works out the gradient in the columns of `spans` anew.
/// Returns whether anything moved.
fn accept(
    block: &Block,
    dual: &mut Dual,
    members: &[usize],
    mut part: Dual,
    spans: &[Range<usize>],
) -> bool {
    part.gradient = dual.select(members).gradient;
    let changes = dual.adopt(members, &part);
    block.subtract(&changes, spans, &mut dual.gradient);
    !changes.is_empty()
}

pub fn is_solved(dual: &Dual, tolerance: f64) -> Result<bool> {
    let finite = dual.gradient.iter().all(|gradient| gradient.abs() < 1e30);
    Error::require(finite, "features", "small enough for the kernel to stay finite")?;
    Ok(dual.extremes().gap() < tolerance)
}

/// Solves to within `tolerance`, as judged by a gradient that gathers single-precision errors.
fn descend(block: &Block, dual: &mut Dual, tolerance: f64, budget: &mut Budget) -> Result<()> {
    let spans = dual.spans();
    let size: usize = spans.iter().map(Range::len).sum();
    let first = budget.spent;
    loop {
        let burst = (size as u64 / 4).max(500).min(budget.limit - budget.spent);
        let steps = smo::run(block, dual, &spans, tolerance as f32, burst);
        budget.spent += steps;
        if is_solved(dual, tolerance)? || steps < burst {
            return Ok(());
        } else if budget.spent == budget.limit {
            return Err(budget.exhausted());
        }
        let active = dual.unsettled();
        // Copying and catching up cost about a step for each row, which a short solve won't repay.
        let repays = budget.spent - first >= 3 * active.len() as u64;
        if repays && active.len() <= LARGEST_COPY.min(size / 2) {
            let mut part = dual.select(&active);
            // Stopping early lets variables that were set aside too soon come back in time.
            let target = tolerance.max(0.1 * dual.extremes().gap());
            descend(&block.select(&active)?, &mut part, target, budget)?;
            accept(block, dual, &active, part, &spans);
        }
    }
}
