//! Checks trees and compiles each into a list of steps, one for each split, children first.
//!
//! A step's answer is a byte for each row. With two classes that byte is the share of class 1.
//! With more it is the number of a leaf, and a tree with over 256 different leaves takes one pass
//! for each byte of that number.

use std::{hint::select_unpredictable, ops::Range};

use plastiloc_core::{Error, Result};
use serde::{Deserialize, Serialize, Serializer};

use crate::trees::{END, MAX_CLASSES, MAX_TREES, MIXED_LEAF, PURE_LEAF, SPLIT, Trees, WHOLE};

/// Where answers are kept. The first 256 slots hold each possible byte in all rows; the rest are
/// stacks of answers that wait for a sibling, one for each pass that runs at the same time.
pub(crate) const SLOTS: usize = 1024;
const CONSTANTS: usize = 256;
pub(crate) const STACKS: usize = 4;
/// No leaf lies deeper, so that no stack overflows.
pub(crate) const MAX_DEPTH: usize = (SLOTS - CONSTANTS) / STACKS - 2;
/// Classes are summed in groups of this many.
pub(crate) const GROUP: usize = 8;

const DAMAGED: Error = Error::Inconsistent("a forest's trees are malformed");

/// Writes to the slot `answer` the slot `high` in rows above the threshold, and `low` in the rest.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Step {
    pub feature: u32,
    pub threshold: u8,
    pub answer: u16,
    pub low: u16,
    pub high: u16,
}

/// The steps that yield one byte of a tree's answer, the highest byte first.
#[derive(Debug, Clone)]
pub(crate) struct Pass {
    pub tree: usize,
    pub steps: Range<usize>,
    pub answer: u16,
    /// In a tree's last pass, where its leaves start.
    pub first_mixture: Option<usize>,
}

/// Checked and compiled trees.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Trees")]
pub(crate) struct Program {
    source: Trees,
    pub steps: Vec<Step>,
    pub passes: Vec<Pass>,
    /// The shares in each tree's leaves, pure ones first; unused with two classes.
    pub mixtures: Vec<[u8; GROUP]>,
    /// The number of features that the steps need.
    width: usize,
}

/// One tree's part of the streams.
struct Tree<'a> {
    number: usize,
    nodes: &'a [u32],
    features: &'a [u32],
    thresholds: &'a [u8],
    shares: &'a [u8],
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl TryFrom<Trees> for Program {
    type Error = Error;

    fn try_from(source: Trees) -> Result<Self> {
        let classes = source.classes;
        let count = |kind| source.nodes.iter().filter(|&&node| node == kind).count();
        let highest = source.nodes.iter().copied().max().unwrap_or(0) as usize;
        let consistent = (2..=MAX_CLASSES).contains(&classes)
            && highest < PURE_LEAF as usize + classes
            && count(END) <= MAX_TREES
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
            mixtures: Vec::new(),
            width: source.features.iter().max().map_or(0, |&last| last as usize + 1),
        };
        let mut features = &source.features[..];
        let (mut thresholds, mut shares) = (&source.thresholds[..], &source.shares[..]);
        let trees = source.nodes[..source.nodes.len() - 1].split(|&node| node == END);
        for (number, nodes) in trees.enumerate() {
            let count = |kind| nodes.iter().filter(|&&node| node == kind).count();
            let (splits, mixed) = (count(SPLIT), count(MIXED_LEAF));
            program.add_tree(&Tree {
                number,
                nodes,
                features: features.split_off(..splits).ok_or(DAMAGED)?,
                thresholds: thresholds.split_off(..splits).ok_or(DAMAGED)?,
                shares: shares.split_off(..mixed * (classes - 1)).ok_or(DAMAGED)?,
            })?;
        }
        Ok(Self { source, ..program })
    }
}

fn sum(shares: &[u8]) -> u32 {
    shares.iter().map(|&share| u32::from(share)).sum()
}

impl Program {
    pub fn classes(&self) -> usize {
        self.source.classes
    }

    /// Refuses a model whose trees test a feature beyond `width`.
    pub fn check_width(&self, width: usize) -> Result<()> {
        if self.width <= width { Ok(()) } else { Err(DAMAGED) }
    }

    fn add_tree(&mut self, tree: &Tree<'_>) -> Result<()> {
        let (classes, first_mixture) = (self.classes(), self.mixtures.len());
        if classes == 2 {
            let share = |leaf: usize| tree.shares.get(leaf).copied().unwrap_or(0);
            return self.add_pass(tree, None, |class| (class as u8 & 1) * WHOLE, share);
        }
        let groups = classes.div_ceil(GROUP);
        let leaves = classes + tree.shares.len() / (classes - 1);
        self.mixtures.try_reserve(leaves * groups).map_err(|_| DAMAGED)?;
        self.mixtures.resize(first_mixture + leaves * groups, [0; GROUP]);
        let mut rows = self.mixtures[first_mixture..].as_flattened_mut().chunks_mut(groups * GROUP);
        (0..classes).zip(&mut rows).for_each(|(class, row)| row[class] = WHOLE);
        for (row, shares) in rows.zip(tree.shares.chunks(classes - 1)) {
            row[0] = WHOLE - sum(shares) as u8;
            row[1..classes].copy_from_slice(shares);
        }
        for place in (0..=(leaves - 1).ilog(256)).rev() {
            let byte = |leaf: usize| (leaf >> (8 * place)) as u8;
            let first_mixture = (place == 0).then_some(first_mixture);
            self.add_pass(tree, first_mixture, byte, |leaf| byte(classes + leaf))?;
        }
        Ok(())
    }

    /// `pure` and `mixed` give the byte of a leaf, by its class or its number. A tree's shape is
    /// unpredictable, so each node is worked out as every kind and the right result is selected.
    fn add_pass(
        &mut self,
        tree: &Tree<'_>,
        first_mixture: Option<usize>,
        pure: impl Fn(usize) -> u8,
        mixed: impl Fn(usize) -> u8,
    ) -> Result<()> {
        let (first_step, base) = (self.steps.len(), CONSTANTS + self.passes.len() % STACKS);
        self.steps.resize(first_step + tree.features.len() + 1, Step::default());
        let mut stack = [0u16; MAX_DEPTH + 4];
        // The stack starts two high, so that there are always two answers to read.
        let (mut height, mut end, mut splits, mut mixed_leaves) = (2, first_step, 0, 0);
        for &node in tree.nodes {
            let (is_split, is_mixed) = (node == SPLIT, node == MIXED_LEAF);
            let (low, high) = (stack[height - 2], stack[height - 1]);
            height -= 2 * usize::from(is_split);
            if !(2..stack.len()).contains(&height) {
                return Err(DAMAGED);
            }
            let answer = (base + (height - 2) * STACKS) as u16;
            let feature = tree.features.get(splits).copied().unwrap_or(0);
            let threshold = tree.thresholds.get(splits).copied().unwrap_or(0);
            self.steps[end] = Step { feature, threshold, answer, low, high };
            let class = node.wrapping_sub(PURE_LEAF) as usize;
            let leaf = select_unpredictable(is_mixed, mixed(mixed_leaves), pure(class));
            // A split between equal leaves needs no step.
            let split = select_unpredictable(low == high, low, answer);
            stack[height] = select_unpredictable(is_split, split, leaf.into());
            height += 1;
            end += usize::from(is_split & (low != high));
            splits += usize::from(is_split);
            mixed_leaves += usize::from(is_mixed);
        }
        self.steps.truncate(end);
        let (steps, answer) = (first_step..end, stack[2]);
        self.passes.push(Pass { tree: tree.number, steps, answer, first_mixture });
        if height == 3 { Ok(()) } else { Err(DAMAGED) }
    }
}
