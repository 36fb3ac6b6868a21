//! Eight-bit weights and activations.
//!
//! Each output has its own weight scale and each token its own range. A few large features would
//! use up that range, so inputs are first rescaled against their weights (as in SmoothQuant, Xiao
//! et al. 2023) and then mixed by a Hadamard transform (as in QuaRot, Ashkboos et al. 2024). The
//! weights undo both, and no calibration data is needed.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use ndarray::{Array2, Axis};

use crate::tile::{Row, TILE, load, store};

/// The input features that are mixed with each other.
pub(crate) const GROUP: usize = 32;
/// Adding 1.5 · 2²³ rounds a float and leaves the integer in its low bits.
const ROUNDER: f32 = 12_582_912.0;
/// Weights are stored unsigned, with this for zero.
const WEIGHT_ZERO: i32 = 128;

/// How to read one output's weights.
pub(crate) struct OutputScale {
    /// The weight that one step stands for.
    step: f32,
    /// The sum of the weights.
    total: f32,
}

/// How to read each token's bytes: a byte `b` stands for `middle + b × step`.
pub(crate) struct TokenScales {
    middle: Row,
    step: Row,
    /// What [`WEIGHT_ZERO`] adds to each of the token's sums.
    excess: Row<i32>,
}

/// The weights as bytes, the gain of each input and the scale of each output.
pub(crate) fn quantize_weights(weights: &Array2<f32>) -> (Array2<u8>, Vec<f32>, Vec<OutputScale>) {
    let energy = weights.fold_axis(Axis(0), 0.0, |sum, weight| sum + weight * weight);
    let gains = energy.mapv(|energy: f32| energy.sqrt().max(1e-4).sqrt());
    let inverse = gains.mapv(|gain| 1.0 / (gain * GROUP as f32));
    let mut bytes = Array2::zeros(weights.dim());
    let outputs = weights.outer_iter().zip(bytes.outer_iter_mut()).map(|(weights, mut bytes)| {
        let mut weights = &weights * &inverse;
        weights.as_slice_mut().unwrap_or_default().as_chunks_mut().0.iter_mut().for_each(hadamard);
        // Positive floats order as their bits do, and integers are quicker to compare.
        let largest = weights.fold(0, |largest, weight| weight.abs().to_bits().max(largest));
        let step = f32::from_bits(largest).max(1e-20) / 127.0;
        let zero = ROUNDER + WEIGHT_ZERO as f32;
        bytes.zip_mut_with(&weights, |byte, weight| *byte = (weight / step + zero).to_bits() as u8);
        OutputScale { step, total: weights.sum() }
    });
    let outputs = outputs.collect();
    (bytes, gains.to_vec(), outputs)
}

/// Writes a tile as `bytes`, using `mixed` as working memory.
#[inline(always)]
pub(crate) fn quantize_tile<S: Simd>(
    simd: S,
    input: &[Row],
    gains: &[f32],
    mixed: &mut [Row],
    bytes: &mut [Row<i8>],
) -> TokenScales {
    let (mut low, mut high) = ([f32::MAX; TILE], [f32::MIN; TILE]);
    let groups = input.as_chunks::<GROUP>().0.iter().zip(gains.as_chunks::<GROUP>().0);
    for ((input, gains), mixed) in groups.zip(mixed.as_chunks_mut::<GROUP>().0) {
        for lane in (0..TILE).step_by(S::f32s::LEN) {
            let mut group = [S::f32s::splat(simd, 0.0); GROUP];
            for feature in 0..GROUP {
                group[feature] = load(simd, &input[feature], lane) * gains[feature];
            }
            hadamard(&mut group);
            let (mut least, mut most) = (load(simd, &low, lane), load(simd, &high, lane));
            for feature in 0..GROUP {
                (least, most) = (least.min(group[feature]), most.max(group[feature]));
                store::<S>(group[feature], &mut mixed[feature], lane);
            }
            store::<S>(least, &mut low, lane);
            store::<S>(most, &mut high, lane);
        }
    }
    let (mut middle, mut step, mut per_step) = ([0.0; TILE], [0.0; TILE], [0.0; TILE]);
    for lane in 0..TILE {
        middle[lane] = (low[lane] + high[lane]) / 2.0;
        step[lane] = (high[lane] - low[lane]) / 254.0 + 1e-20;
        per_step[lane] = 1.0 / step[lane];
    }
    let mut excess = [0i32; TILE];
    for (row, bytes) in mixed.iter().zip(bytes) {
        let mut rounded = [0; TILE];
        for lane in 0..TILE {
            let bits = ((row[lane] - middle[lane]) * per_step[lane] + ROUNDER).to_bits() as i32;
            rounded[lane] = bits as i8;
            excess[lane] = excess[lane].wrapping_add(bits);
        }
        *bytes = rounded;
    }
    let rounders = (ROUNDER.to_bits() as i32).wrapping_mul(input.len() as i32);
    for sum in &mut excess {
        *sum = sum.wrapping_sub(rounders).wrapping_mul(WEIGHT_ZERO);
    }
    TokenScales { middle, step, excess }
}

impl TokenScales {
    /// The dot products that these sums of byte products stand for, plus `bias`.
    #[inline(always)]
    pub fn restore(&self, sums: &Row<i32>, output: &OutputScale, bias: f32) -> Row {
        let mut values = [0.0; TILE];
        for lane in 0..TILE {
            let sum = sums[lane].wrapping_sub(self.excess[lane]) as f32;
            values[lane] =
                sum * self.step[lane] * output.step + (self.middle[lane] * output.total + bias);
        }
        values
    }
}

/// The Walsh-Hadamard transform, which is its own inverse but for a factor of [`GROUP`].
#[inline(always)]
fn hadamard<T: Copy + Add<Output = T> + Sub<Output = T>>(values: &mut [T; GROUP]) {
    #[inline(always)]
    fn stage<T: Copy + Add<Output = T> + Sub<Output = T>>(values: &mut [T; GROUP], span: usize) {
        for pair in 0..GROUP / 2 {
            let first = pair / span * 2 * span + pair % span;
            let (a, b) = (values[first], values[first + span]);
            (values[first], values[first + span]) = (a + b, a - b);
        }
    }
    // Written out, so that the values stay in registers.
    stage(values, 1);
    stage(values, 2);
    stage(values, 4);
    stage(values, 8);
    stage(values, 16);
}
