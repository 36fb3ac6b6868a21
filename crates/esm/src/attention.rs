//! Self-attention with rotary positions, in O(length² × width) time and O(length) memory.
//!
//! Queries sit in the SIMD lanes. For one or two vectors of them at a time, the scores, their
//! softmax and the weighted values are computed without leaving the cache.

#[cfg(target_arch = "x86_64")]
mod bfloat;
mod head;

use fearless_simd::{Level, dispatch};

use crate::{Precision, tile::Buffer};
pub(crate) use head::{BLOCK, Scratch};
use head::{Head, Single};

/// The most tokens in a sequence: what ESM-2 was trained on.
pub(crate) const MAX_TOKENS: usize = 1024;
/// Vectors may be read this far past a sequence's end.
const OVERHANG: usize = 32;

/// A row for each feature of the queries, keys and values, and a column for each token.
/// Attention replaces the queries by its result.
#[derive(Default)]
pub(crate) struct Projections {
    values: Buffer,
    stride: usize,
}

impl Projections {
    pub fn resize(&mut self, width: usize, tokens: usize) {
        // An odd number of cache lines spreads a column over all cache sets.
        self.stride = tokens + OVERHANG + 16;
        self.values.resize(3 * width * self.stride);
    }

    #[inline(always)]
    pub fn row(&self, feature: usize) -> &[f32] {
        &self.values[feature * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, feature: usize) -> &mut [f32] {
        &mut self.values[feature * self.stride..][..self.stride]
    }
}

pub(crate) struct Attention {
    width: usize,
    /// For each pair of a head's features, the cosine and the sine at every position.
    turns: Vec<[Vec<f32>; 2]>,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    precision: Precision,
}

impl Attention {
    pub fn new(
        width: usize,
        frequencies: impl IntoIterator<Item = f32>,
        precision: Precision,
    ) -> Self {
        let turn = |frequency: f32| {
            let angles = (0..MAX_TOKENS + OVERHANG).map(|position| position as f32 * frequency);
            [f32::cos, f32::sin].map(|function| angles.clone().map(function).collect())
        };
        Self { width, turns: frequencies.into_iter().map(turn).collect(), precision }
    }

    /// Lets each of the sequences, which lie end to end, attend to itself.
    pub fn apply(
        &self,
        level: Level,
        lengths: &[usize],
        projections: &mut Projections,
        scratch: &mut Scratch,
    ) {
        for first_feature in (0..self.width).step_by(2 * self.turns.len()) {
            let mut start = 0;
            for &length in lengths {
                let head = Head { attention: self, first_feature, start, length };
                start += length;
                #[cfg(target_arch = "x86_64")]
                if self.precision == Precision::Reduced
                    && let Some(pairs) = bfloat::Pairs::detect(level)
                {
                    pairs.attend(&head, projections, scratch);
                    continue;
                }
                dispatch!(level, simd => head.attend(simd, Single, projections, scratch));
            }
        }
    }
}
