//! Trees as they are saved: a few flat streams, each of which compresses well.

use serde::{Deserialize, Serialize};

pub(crate) const MAX_CLASSES: usize = 256;
pub(crate) const MAX_TREES: usize = 1 << 16;

/// A leaf holds each class's share in parts of this many. Whole parts make sums over trees exact,
/// whatever their order.
pub(crate) const WHOLE: u8 = 240;

pub(crate) const SPLIT: u32 = 0;
pub(crate) const END: u32 = 1;
pub(crate) const MIXED_LEAF: u32 = 2;
/// The leaf that holds class 0 alone; the other classes follow.
pub(crate) const PURE_LEAF: u32 = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trees {
    pub classes: usize,
    /// Each tree's nodes, children before parents, and then [`END`].
    pub nodes: Vec<u32>,
    /// For each split, its feature.
    pub features: Vec<u32>,
    /// For each split, the highest value that goes to the first child.
    pub thresholds: Vec<u8>,
    /// For each mixed leaf, the shares of all classes but class 0, which has the rest.
    pub shares: Vec<u8>,
}

impl Trees {
    pub fn new(classes: usize) -> Self {
        Self { classes, ..Self::default() }
    }

    pub fn push_split(&mut self, feature: u32, threshold: u8) {
        self.nodes.push(SPLIT);
        self.features.push(feature);
        self.thresholds.push(threshold);
    }

    /// Adds a leaf with the given weight of each class that it holds, in the order of the classes.
    pub fn push_leaf(&mut self, weights: impl Iterator<Item = (usize, f32)> + Clone) {
        let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
        let start = self.shares.len();
        self.shares.resize(start + self.classes - 1, 0);
        // Rounding the running sum keeps the total exact.
        let (mut sum, mut given) = (0.0, 0);
        for (class, weight) in weights {
            sum += weight;
            let share = (sum / total * f32::from(WHOLE) + 0.5) as u8 - given;
            if share == WHOLE {
                self.shares.truncate(start);
                return self.nodes.push(PURE_LEAF + class as u32);
            } else if class > 0 {
                self.shares[start + class - 1] = share;
            }
            given += share;
        }
        self.nodes.push(MIXED_LEAF);
    }

    pub fn append(&mut self, other: &Self) {
        self.nodes.extend(&other.nodes);
        self.features.extend(&other.features);
        self.thresholds.extend(&other.thresholds);
        self.shares.extend(&other.shares);
    }
}
