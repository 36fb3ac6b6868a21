//! Scores 64 rows at a time without a branch, in time linear in the number of splits.
//!
//! Each step of a [`Program`] tests one feature in all 64 rows and blends the answers of the
//! split's two children.

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};
use ndarray::Array2;
use plastiloc_core::simd::level;
use rayon::prelude::*;

use crate::{
    program::{GROUP, Pass, Program, SLOTS, STACKS, Step},
    trees::WHOLE,
};

/// The number of rows scored together.
pub(crate) const BLOCK: usize = 64;

/// A byte for each row of a block.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Bytes(pub [u8; BLOCK]);

/// One feature in the rows of a block.
pub(crate) trait Column: Sync + Clone {
    fn above<S: Simd>(&self, simd: S, threshold: u8) -> mask8x64<S>;
}

impl Column for Bytes {
    #[inline(always)]
    fn above<S: Simd>(&self, simd: S, threshold: u8) -> mask8x64<S> {
        // Bins are below 128, and AVX2 compares only signed bytes.
        u8x64::load_array_ref(simd, &self.0).cast_signed().simd_gt(threshold as i8)
    }
}

impl Column for u64 {
    #[inline(always)]
    fn above<S: Simd>(&self, simd: S, _: u8) -> mask8x64<S> {
        mask8x64::from_bitmask(simd, *self)
    }
}

impl Program {
    /// The probabilities of `rows` rows, given each block's features by its number. `voting` says,
    /// for a tree and a block, in which rows the tree has a vote; a row without any gets zeros.
    pub fn probabilities<C: Column, B: AsRef<[C]>>(
        &self,
        rows: usize,
        block: impl Fn(usize) -> B + Sync,
        voting: impl Fn(usize, usize) -> u64 + Sync,
    ) -> Array2<f32> {
        let classes = self.classes();
        let mut answers = Array2::zeros((rows, classes));
        let flat = answers.as_slice_mut().expect("a new array is contiguous");
        flat.par_chunks_mut(BLOCK * classes).enumerate().for_each(|(number, answers)| {
            let (columns, voting) = (block(number), |tree| voting(tree, number));
            let votes = dispatch!(level(), simd => self.votes(simd, columns.as_ref(), voting));
            let votes = votes.as_flattened().chunks(classes.next_multiple_of(GROUP));
            for (answer, votes) in answers.chunks_mut(classes).zip(votes) {
                let total = votes.iter().map(|&vote| u64::from(vote)).sum::<u64>().max(1) as f32;
                answer.iter_mut().zip(votes).for_each(|(p, &vote)| *p = vote as f32 / total);
            }
        });
        answers
    }

    /// Each row's sum of shares for each class.
    #[inline(always)]
    fn votes<S: Simd>(
        &self,
        simd: S,
        columns: &[impl Column],
        voting: impl Fn(usize) -> u64,
    ) -> Vec<[u32; GROUP]> {
        let mut slots: [Bytes; SLOTS] = std::array::from_fn(|slot| Bytes([slot as u8; BLOCK]));
        let groups = self.classes().div_ceil(GROUP);
        let mut votes = vec![[0u32; GROUP]; BLOCK * groups];
        let (mut second_class, mut both_classes) = ([0u32; BLOCK], [0u32; BLOCK]);
        let mut leaves = [0u32; BLOCK];
        for passes in self.passes.chunks(STACKS) {
            self.run(simd, passes, columns, &mut slots);
            for pass in passes {
                let (answers, voting) = (&slots[pass.answer as usize].0, voting(pass.tree));
                if self.classes() == 2 {
                    for row in 0..BLOCK {
                        let vote = (voting >> row) as u32 & 1;
                        second_class[row] += vote * u32::from(answers[row]);
                        both_classes[row] += vote * u32::from(WHOLE);
                    }
                    continue;
                }
                for row in 0..BLOCK {
                    leaves[row] = leaves[row] << 8 | u32::from(answers[row]);
                }
                if let Some(first) = pass.first_mixture {
                    add_leaves(&mut votes, &self.mixtures[first..], &leaves, voting);
                    leaves.fill(0);
                }
            }
        }
        if self.classes() == 2 {
            for (row, sums) in votes.iter_mut().enumerate() {
                (sums[0], sums[1]) = (both_classes[row] - second_class[row], second_class[row]);
            }
        }
        votes
    }

    /// Takes the passes' steps in turns, since a step mostly waits for the one before it.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        passes: &[Pass],
        columns: &[impl Column],
        slots: &mut [Bytes; SLOTS],
    ) {
        let steps =
            |stack| passes.get(stack).map_or(&[][..], |p: &Pass| &self.steps[p.steps.clone()]);
        let lists: [&[Step]; STACKS] = std::array::from_fn(steps);
        let shared = lists.iter().map(|steps| steps.len()).min().unwrap_or(0);
        let heads = lists.map(|steps| &steps[..shared]);
        for position in 0..shared {
            for steps in heads {
                take(simd, &steps[position], columns, slots);
            }
        }
        for steps in lists {
            for step in &steps[shared..] {
                take(simd, step, columns, slots);
            }
        }
    }
}

#[inline(always)]
fn take<S: Simd>(simd: S, step: &Step, columns: &[impl Column], slots: &mut [Bytes; SLOTS]) {
    let low = u8x64::load_array_ref(simd, &slots[step.low as usize % SLOTS].0);
    let high = u8x64::load_array_ref(simd, &slots[step.high as usize % SLOTS].0);
    let above = columns[step.feature as usize].above(simd, step.threshold);
    above.select(high, low).store_array(&mut slots[step.answer as usize % SLOTS].0);
}

#[inline(always)]
fn add_leaves(votes: &mut [[u32; GROUP]], shares: &[[u8; GROUP]], leaves: &[u32], voting: u64) {
    let groups = votes.len() / BLOCK;
    for group in 0..groups {
        let mut rows = voting;
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            let shares = shares[leaves[row] as usize * groups + group];
            let sums = &mut votes[row * groups + group];
            *sums = std::array::from_fn(|class| sums[class] + u32::from(shares[class]));
            rows &= rows - 1;
        }
    }
}
