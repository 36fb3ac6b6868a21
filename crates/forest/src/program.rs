//! Scores 64 rows at a time without a branch.
//!
//! A tree is compiled into a list of steps, one for each split, children first. A step tests one
//! feature in all 64 rows and blends the answers of its two children, a byte for each row. With two
//! classes that byte is the share of class 1. With more it is the number of a leaf, and a tree with
//! over 256 different leaves takes one pass for each byte of that number.

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};
use ndarray::Array2;
use plastiloc_core::{Error, Result, simd::level};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::trees::{END, MIXED_LEAF, PURE_LEAF, SPLIT, Trees, WHOLE};

/// The number of rows scored together.
pub(crate) const BLOCK: usize = 64;
/// No leaf lies deeper, which bounds the answers that wait for a sibling.
pub(crate) const MAX_DEPTH: usize = 250;
/// The first slots hold each possible byte in all rows; the rest are a stack of answers.
const CONSTANTS: usize = 256;
const SLOTS: usize = 512;
/// Classes are summed in groups of this many.
const GROUP: usize = 8;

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

#[derive(Debug, Clone, Copy)]
struct Step {
    feature: u32,
    threshold: u8,
    answer: u16,
    low: u16,
    high: u16,
}

/// The steps that yield one byte of a tree's answer.
#[derive(Debug, Clone)]
struct Pass {
    steps: std::ops::Range<usize>,
    answer: u16,
}

#[derive(Debug, Clone)]
struct Tree {
    passes: std::ops::Range<usize>,
    first_mixture: usize,
}

/// Checked and compiled trees.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Trees")]
pub(crate) struct Program {
    source: Trees,
    steps: Vec<Step>,
    passes: Vec<Pass>,
    trees: Vec<Tree>,
    /// The shares in each tree's leaves, pure ones first; unused with two classes.
    mixtures: Vec<[u8; GROUP]>,
    /// The number of features that the steps need.
    width: usize,
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

const DAMAGED: Error = Error::Inconsistent("a forest's trees are malformed");

impl TryFrom<Trees> for Program {
    type Error = Error;

    fn try_from(source: Trees) -> Result<Self> {
        let classes = source.classes;
        let count = |kind| source.nodes.iter().filter(|&&node| node == kind).count();
        let highest = source.nodes.iter().copied().max().unwrap_or(0) as usize;
        let consistent = (2..=crate::grow::MAX_CLASSES).contains(&classes)
            && highest < PURE_LEAF as usize + classes
            && source.nodes.last() == Some(&END)
            && [source.features.len(), source.thresholds.len()] == [count(SPLIT); 2]
            && source.shares.len() == count(MIXED_LEAF) * (classes - 1)
            && source.shares.chunks(classes - 1).all(|shares| sum(shares) <= WHOLE.into());
        if !consistent {
            return Err(DAMAGED);
        }
        let mut program = Self {
            source: Trees::new(classes),
            steps: Vec::with_capacity(source.features.len()),
            passes: Vec::new(),
            trees: Vec::new(),
            mixtures: Vec::new(),
            width: source.features.iter().max().map_or(0, |&last| last as usize + 1),
        };
        let (mut first_split, mut shares) = (0, &source.shares[..]);
        for nodes in source.nodes[..source.nodes.len() - 1].split(|&node| node == END) {
            let mixed = nodes.iter().filter(|&&node| node == MIXED_LEAF).count();
            let own;
            (own, shares) = shares.split_at(mixed * (classes - 1));
            let tests = (&source.features[first_split..], &source.thresholds[first_split..]);
            program.add_tree(nodes, tests, own)?;
            first_split += nodes.len() / 2;
        }
        Ok(Self { source, ..program })
    }
}

fn sum(shares: &[u8]) -> u32 {
    shares.iter().map(|&share| u32::from(share)).sum()
}

impl Program {
    fn add_tree(&mut self, nodes: &[u32], tests: (&[u32], &[u8]), shares: &[u8]) -> Result<()> {
        let (classes, first_pass) = (self.classes(), self.passes.len());
        let first_mixture = self.mixtures.len();
        if classes == 2 {
            self.add_pass(nodes, tests, |class| class as u8 * WHOLE, |leaf| shares[leaf])?;
        } else {
            let groups = classes.div_ceil(GROUP);
            let leaves = classes + shares.len() / (classes - 1);
            self.mixtures.resize(first_mixture + leaves * groups, [0; GROUP]);
            let table = self.mixtures[first_mixture..].as_flattened_mut();
            let mut rows = table.chunks_mut(groups * GROUP);
            (0..classes).zip(&mut rows).for_each(|(class, row)| row[class] = WHOLE);
            for (row, shares) in rows.zip(shares.chunks(classes - 1)) {
                row[0] = WHOLE - sum(shares) as u8;
                row[1..classes].copy_from_slice(shares);
            }
            for shift in (0..=(leaves - 1).ilog2()).step_by(8) {
                let byte = |leaf: usize| (leaf >> shift) as u8;
                self.add_pass(nodes, tests, byte, |leaf| byte(classes + leaf))?;
            }
        }
        self.trees.push(Tree { passes: first_pass..self.passes.len(), first_mixture });
        Ok(())
    }

    fn add_pass(
        &mut self,
        nodes: &[u32],
        (features, thresholds): (&[u32], &[u8]),
        pure: impl Fn(usize) -> u8,
        mixed: impl Fn(usize) -> u8,
    ) -> Result<()> {
        let first_step = self.steps.len();
        let mut stack = [0u16; SLOTS - CONSTANTS];
        let (mut depth, mut splits, mut mixed_leaves) = (0usize, 0, 0);
        for &node in nodes {
            let slot = if node == SPLIT {
                depth = depth.checked_sub(2).ok_or(DAMAGED)?;
                let (low, high, answer) =
                    (stack[depth], stack[depth + 1], (CONSTANTS + depth) as u16);
                let (feature, threshold) = (features[splits], thresholds[splits]);
                splits += 1;
                if low != high {
                    self.steps.push(Step { feature, threshold, answer, low, high });
                }
                if low == high { low } else { answer }
            } else if node == MIXED_LEAF {
                mixed_leaves += 1;
                mixed(mixed_leaves - 1).into()
            } else {
                pure((node - PURE_LEAF) as usize).into()
            };
            *stack.get_mut(depth).ok_or(DAMAGED)? = slot;
            depth += 1;
        }
        self.passes.push(Pass { steps: first_step..self.steps.len(), answer: stack[0] });
        if depth == 1 { Ok(()) } else { Err(DAMAGED) }
    }

    pub fn classes(&self) -> usize {
        self.source.classes
    }

    /// Refuses a model whose trees test a feature beyond `width`.
    pub fn check_width(&self, width: usize) -> Result<()> {
        if self.width <= width { Ok(()) } else { Err(DAMAGED) }
    }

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
        for (number, tree) in self.trees.iter().enumerate() {
            let mut answers = [0u32; BLOCK];
            for (byte, pass) in self.passes[tree.passes.clone()].iter().enumerate() {
                run(simd, &self.steps[pass.steps.clone()], columns, &mut slots);
                for (answer, &part) in answers.iter_mut().zip(&slots[pass.answer as usize].0) {
                    *answer |= u32::from(part) << (8 * byte);
                }
            }
            let voting = voting(number);
            if self.classes() == 2 {
                for row in 0..BLOCK {
                    let vote = (voting >> row) as u32 & 1;
                    second_class[row] += vote * answers[row];
                    both_classes[row] += vote * u32::from(WHOLE);
                }
                continue;
            }
            let mixtures = &self.mixtures[tree.first_mixture..];
            for group in 0..groups {
                let mut rows = voting;
                while rows != 0 {
                    let row = rows.trailing_zeros() as usize;
                    let shares = mixtures[answers[row] as usize * groups + group];
                    let sums = &mut votes[row * groups + group];
                    *sums = std::array::from_fn(|class| sums[class] + u32::from(shares[class]));
                    rows &= rows - 1;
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
}

#[inline(always)]
fn run<S: Simd>(simd: S, steps: &[Step], columns: &[impl Column], slots: &mut [Bytes; SLOTS]) {
    for step in steps {
        let low = u8x64::load_array_ref(simd, &slots[step.low as usize % SLOTS].0);
        let high = u8x64::load_array_ref(simd, &slots[step.high as usize % SLOTS].0);
        let above = columns[step.feature as usize].above(simd, step.threshold);
        above.select(high, low).store_array(&mut slots[step.answer as usize % SLOTS].0);
    }
}
