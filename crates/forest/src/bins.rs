//! Reduces each dense feature to one of 64 ordered bins.

use fearless_simd::dispatch;
use ndarray::{ArrayView1, ArrayView2, Axis, parallel::prelude::*};
use plastiloc_core::simd::level;
use serde::{Deserialize, Serialize};

use crate::score::{BLOCK, Bytes};

pub(crate) const BINS: usize = 64;
/// The share of cuts that is spread by value rather than by rank.
const BY_VALUE: f64 = 0.3;

/// For each feature, the ascending cuts between its bins. A value's bin is the number of cuts
/// below it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bins(Vec<Vec<f32>>);

impl Bins {
    pub fn fit(features: ArrayView2<'_, f32>) -> Self {
        Self(features.axis_iter(Axis(1)).into_par_iter().map(cuts).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// Of a feature's cuts from `first` to `last`, the one nearest in value to their middle.
    pub fn middle(&self, feature: usize, first: u8, last: u8) -> u8 {
        let cuts = &self.0[feature][first.into()..=last.into()];
        let middle = cuts[0].midpoint(cuts[cuts.len() - 1]);
        let nearer_to_next = |pair: &&[f32]| pair[0].midpoint(pair[1]) < middle;
        first + cuts.windows(2).filter(nearer_to_next).count() as u8
    }

    /// The bins of at most [`BLOCK`] rows, feature by feature.
    pub fn block(&self, rows: ArrayView2<'_, f32>) -> Vec<Bytes> {
        let mut block = vec![Bytes([0; BLOCK]); self.width()];
        dispatch!(level(), _simd => self.fill(rows, &mut block));
        block
    }

    #[inline(always)]
    fn fill(&self, rows: ArrayView2<'_, f32>, block: &mut [Bytes]) {
        let mut values = [0.0; BLOCK];
        for ((cuts, column), bins) in self.0.iter().zip(rows.columns()).zip(block) {
            for row in 0..column.len() {
                values[row] = column[row];
            }
            let mut below = [0u32; BLOCK];
            for &cut in cuts {
                for row in 0..BLOCK {
                    below[row] += u32::from(cut < values[row]);
                }
            }
            for (bin, below) in bins.0.iter_mut().zip(below) {
                *bin = below as u8;
            }
        }
    }
}

/// Cuts that are spread mostly by rank and partly by value, so that wide gaps get some too: a few
/// outlying samples can be set apart, and a threshold can lie anywhere between two clusters.
fn cuts(column: ArrayView1<'_, f32>) -> Vec<f32> {
    let mut keys: Vec<i32> = column.iter().map(|value| ordered(value.to_bits() as i32)).collect();
    keys.sort_unstable();
    let values: Vec<f32> = keys.iter().map(|&key| f32::from_bits(ordered(key) as u32)).collect();
    let runs: Vec<&[f32]> = values.chunk_by(|a, b| a == b).collect();
    if runs.len() <= BINS {
        return runs.windows(2).map(|pair| between(pair[0][0], pair[1][0])).collect();
    }
    let range = f64::from(values[values.len() - 1]) - f64::from(values[0]);
    let mass = |pair: &[&[f32]]| {
        let by_rank = (1.0 - BY_VALUE) * pair[0].len() as f64 / values.len() as f64;
        let by_value = BY_VALUE * (f64::from(pair[1][0]) - f64::from(pair[0][0])) / range;
        // However many samples are tied, they need one bin.
        by_rank.min(1.0 / BINS as f64) + by_value
    };
    let step = runs.windows(2).map(mass).sum::<f64>() / BINS as f64;
    let (mut cuts, mut passed) = (Vec::new(), 0.0);
    for pair in runs.windows(2) {
        passed += mass(pair);
        if passed >= step {
            let parts = (passed / step).floor();
            let (low, high) = (f64::from(pair[0][0]), f64::from(pair[1][0]));
            let edge = |part: u32| (low + (high - low) * f64::from(part) / parts) as f32;
            cuts.extend((0..parts as u32).map(|part| between(edge(part), edge(part + 1))));
            passed -= parts * step;
        }
    }
    cuts.dedup();
    cuts.truncate(BINS - 1);
    cuts
}

/// Maps a float's bits to an integer that sorts as the float does, and back.
fn ordered(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

/// A cut from `low` up to but excluding `high`: their middle, shortened where that keeps it in the
/// gap, since zero bits compress.
fn between(low: f32, high: f32) -> f32 {
    let middle = low.midpoint(high);
    let shortened = |mask: u32| f32::from_bits(middle.to_bits() & mask);
    let near = |cut: &f32| (low.midpoint(middle)..high.midpoint(middle)).contains(cut);
    let cut = [!0xffff, !0xff, !0].into_iter().map(shortened).find(near);
    cut.filter(|&cut| cut < high).unwrap_or(low)
}
