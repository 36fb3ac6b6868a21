//! Needleman-Wunsch identity with the defaults of EMBOSS `needle`: BLOSUM62, a gap of length k costs
//! 10 + (k − 1) / 2, and end gaps are free.
//!
//! A cell packs its doubled score, its identities and its aligned pairs into one integer, so one
//! maximum carries all three, with no traceback: O(mn) time, linear memory, one target to a lane.

use std::array::from_fn;

use fearless_simd::{dispatch, i64x8, prelude::*};
use ndarray::Array2;
use plastiloc_core::simd::level;
use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::scoring::BLOSUM62;

const LANES: usize = 8;
/// The width of each count, which suits the longest sequence that `plastiloc_seq` reads.
const COUNT_BITS: u32 = 20;
const HALF_POINT: i64 = 1 << (2 * COUNT_BITS);
/// Beyond this many residues the score could overflow, so the rest counts as unaligned.
const MAX_ALIGNED: usize = 350_000;

/// What a global alignment has in common. Of several best alignments, the one with most identities counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Identity {
    /// The alignment's score.
    pub score: f32,
    /// Columns with the same residue twice.
    pub identical: usize,
    /// All columns, end gaps included.
    pub length: usize,
}

impl Identity {
    /// The share of identical columns, as `needle` reports it; 0 for two empty sequences.
    pub fn fraction(self) -> f32 {
        self.identical as f32 / self.length.max(1) as f32
    }
}

/// Aligns two sequences end to end as EMBOSS `needle` does by default: BLOSUM62, gaps opened for 10
/// and extended for 0.5, end gaps free. Only the first 350,000 residues of `a` are aligned.
pub fn identity(a: &[Residue], b: &[Residue]) -> Identity {
    against(a, &[b])[0]
}

/// The [fraction](Identity::fraction) of each pair from two sets, one row for each of the first.
/// Runs in parallel. Its mean is the usual figure for how alike a training and a test set are.
pub fn identities(
    first: &[impl AsRef<[Residue]> + Sync],
    second: &[impl AsRef<[Residue]>],
) -> Array2<f32> {
    let second: Vec<_> = second.iter().map(AsRef::as_ref).collect();
    let mut fractions = Array2::zeros((first.len(), second.len()));
    fractions.outer_iter_mut().into_par_iter().zip(first).for_each(|(mut row, query)| {
        row.iter_mut()
            .zip(against(query.as_ref(), &second))
            .for_each(|(cell, found)| *cell = found.fraction());
    });
    fractions
}

pub(super) fn against(query: &[Residue], targets: &[&[Residue]]) -> Vec<Identity> {
    let mut order: Vec<usize> = (0..targets.len()).collect();
    order.sort_by_key(|&target| std::cmp::Reverse(targets[target].len()));
    let mut found = vec![Identity { score: 0.0, identical: 0, length: 0 }; targets.len()];
    for group in order.chunks(LANES) {
        let lanes = from_fn(|lane| group.get(lane).map_or(&[][..], |&target| targets[target]));
        let cells =
            dispatch!(level(), simd => fill(simd, &query[..query.len().min(MAX_ALIGNED)], lanes));
        for (&target, cell) in group.iter().zip(cells) {
            let count = |place: u32| (cell >> (place * COUNT_BITS)) as usize % (1 << COUNT_BITS);
            found[target] = Identity {
                score: (cell / HALF_POINT) as f32 / 2.0,
                identical: count(1),
                length: query.len() + targets[target].len() - count(0),
            };
        }
    }
    found
}

/// The best cell of each target's last row and column. The longest target comes first.
#[inline(always)]
fn fill<S: Simd>(simd: S, query: &[Residue], targets: [&[Residue]; LANES]) -> [i64; LANES] {
    const OPEN: i64 = 20 * HALF_POINT;
    let pair = |a: Residue, b: Residue| {
        2 * HALF_POINT * i64::from(BLOSUM62[a.index()][b.index()])
            + (i64::from(a == b) << COUNT_BITS)
            + 1
    };
    let (zero, closed) = (i64x8::splat(simd, 0), i64x8::splat(simd, -OPEN));
    let mut column = vec![(zero, closed); query.len()];
    let mut best = [0; LANES];
    for position in 0..targets[0].len() {
        let residues = targets.map(|target| target.get(position).copied().unwrap_or(Residue::X));
        let scores = Residue::ALL.map(|own| residues.map(|other| pair(own, other)));
        let (mut diagonal, mut down, mut last) = (zero, closed, zero);
        for ((left, along), own) in column.iter_mut().zip(query) {
            *along = (*along - HALF_POINT).max(*left - OPEN);
            let here = (diagonal + i64x8::load_array_ref(simd, &scores[own.index()])).max(*along);
            last = here.max(down);
            down = (down - HALF_POINT).max(here - OPEN);
            diagonal = std::mem::replace(left, last);
        }
        for (lane, best) in
            best.iter_mut().enumerate().filter(|(lane, _)| position < targets[*lane].len())
        {
            *best = last[lane].max(*best);
            if position + 1 == targets[lane].len() {
                *best = column.iter().map(|(cell, _)| cell[lane]).fold(*best, i64::max);
            }
        }
    }
    best
}
