//! Dense layers on `rten-gemm`, with prepacked weights in 32 or 8 bits.
//!
//! In eight bits each output has its own weight scale and each token its own range. Inputs are
//! first rescaled so that outlying features are shared between weights and activations
//! (SmoothQuant, Xiao et al. 2023).

use ndarray::{Array1, Array2, Axis};
use rten_gemm::{
    GemmExecutor, GemmInT, GemmInputA, GemmInputB, GemmOptions, GemmOutT, PackedAMatrix,
};
use rten_tensor::NdTensorView;

use crate::{
    Precision,
    tile::{Buffer, Row, TILE},
};

/// Adding 1.5 · 2²³ rounds a float and leaves the integer in its low bits.
const ROUNDER: f32 = 12_582_912.0;
/// Weights are stored unsigned, with this for zero.
const WEIGHT_ZERO: i32 = 128;

/// `weights × input + bias`, as published.
pub(crate) struct Dense {
    pub weights: Array2<f32>,
    pub bias: Array1<f32>,
}

impl Dense {
    /// Absorbs a step that first turns each input `x` into `x × gain + shift`.
    pub fn after(mut self, gain: &Array1<f32>, shift: &Array1<f32>) -> Self {
        self.bias += &self.weights.dot(shift);
        self.weights *= gain;
        self
    }
}

/// A dense layer ready to run.
pub(crate) struct Linear {
    weights: Weights,
    bias: Vec<f32>,
}

enum Weights {
    Full(PackedAMatrix<f32>),
    Bytes { packed: PackedAMatrix<u8>, input_gains: Vec<f32>, outputs: Vec<OutputScale> },
}

struct OutputScale {
    /// The weight that one step stands for.
    step: f32,
    /// The sum of the rounded weights.
    total: f32,
}

/// Working memory for [`Linear::apply`].
#[derive(Default)]
pub(crate) struct Scratch {
    floats: Buffer,
    bytes: Buffer<i8>,
    sums: Buffer<i32>,
}

/// Whether this processor sums eight-bit products without overflow. AVX2 alone does not.
pub(crate) fn has_exact_bytes() -> bool {
    !GemmExecutor::<u8, i8, i32>::new().may_saturate()
}

impl Linear {
    pub fn new(dense: Dense, precision: Precision) -> Self {
        let Dense { mut weights, bias } = dense;
        if precision == Precision::Full {
            return Self { weights: Weights::Full(pack::<_, f32, f32>(&weights)), bias: bias.to_vec() };
        }
        let energy = weights.fold_axis(Axis(0), 0.0, |sum, weight| sum + weight * weight);
        let input_gains = energy.mapv(|energy: f32| energy.sqrt().max(1e-4).sqrt());
        weights /= &input_gains;
        let mut bytes = Array2::zeros(weights.dim());
        let rows = weights.outer_iter().zip(bytes.outer_iter_mut());
        let outputs = rows.map(|(weights, mut bytes)| {
            let step = weights.fold(1e-20f32, |largest, weight| largest.max(weight.abs())) / 127.0;
            let zero = ROUNDER + WEIGHT_ZERO as f32;
            bytes.zip_mut_with(&weights, |byte, weight| *byte = (weight / step + zero).to_bits() as u8);
            let total = bytes.fold(0, |sum, &byte| sum + i32::from(byte) - WEIGHT_ZERO);
            OutputScale { step, total: total as f32 * step }
        });
        let (outputs, input_gains) = (outputs.collect(), input_gains.to_vec());
        let weights = Weights::Bytes { packed: pack::<_, i8, i32>(&bytes), input_gains, outputs };
        Self { weights, bias: bias.to_vec() }
    }

    /// Calls `take` with the index and values of each output feature of a tile.
    #[inline(always)]
    pub fn apply(&self, input: &[Row], scratch: &mut Scratch, mut take: impl FnMut(usize, &Row)) {
        let mut values = [0.0; TILE];
        match &self.weights {
            Weights::Full(packed) => {
                let products = scratch.floats.tile(self.bias.len());
                multiply(packed, input, products);
                for (feature, (products, bias)) in products.iter().zip(&self.bias).enumerate() {
                    for lane in 0..TILE {
                        values[lane] = products[lane] + bias;
                    }
                    take(feature, &values);
                }
            }
            Weights::Bytes { packed, input_gains, outputs } => {
                let (bytes, sums) = (scratch.bytes.tile(input.len()), scratch.sums.tile(outputs.len()));
                let tokens = quantize(input, input_gains, bytes);
                multiply(packed, bytes, sums);
                for (feature, ((sums, output), bias)) in
                    sums.iter().zip(outputs).zip(&self.bias).enumerate()
                {
                    for lane in 0..TILE {
                        let sum = sums[lane].wrapping_sub(tokens.excess[lane]) as f32;
                        values[lane] = sum * tokens.step[lane] * output.step
                            + (tokens.middle[lane] * output.total + bias);
                    }
                    take(feature, &values);
                }
            }
        }
    }
}

/// How to read each token's bytes: a byte `b` stands for `middle + b × step`.
struct TokenScales {
    middle: Row,
    step: Row,
    /// What [`WEIGHT_ZERO`] adds to each of the token's sums.
    excess: Row<i32>,
}

#[inline(always)]
fn quantize(input: &[Row], gains: &[f32], bytes: &mut [Row<i8>]) -> TokenScales {
    let (mut low, mut high) = ([f32::MAX; TILE], [f32::MIN; TILE]);
    for (row, gain) in input.iter().zip(gains) {
        for lane in 0..TILE {
            let value = row[lane] * gain;
            low[lane] = if value < low[lane] { value } else { low[lane] };
            high[lane] = if value > high[lane] { value } else { high[lane] };
        }
    }
    let (mut middle, mut step, mut per_step) = ([0.0; TILE], [0.0; TILE], [0.0; TILE]);
    for lane in 0..TILE {
        middle[lane] = (low[lane] + high[lane]) / 2.0;
        step[lane] = (high[lane] - low[lane]) / 254.0 + 1e-20;
        per_step[lane] = 1.0 / step[lane];
    }
    let mut excess = [0i32; TILE];
    for ((row, gain), bytes) in input.iter().zip(gains).zip(bytes) {
        let mut rounded = [0; TILE];
        for lane in 0..TILE {
            let bits = ((row[lane] * gain - middle[lane]) * per_step[lane] + ROUNDER).to_bits() as i32;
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

fn pack<A: GemmInT, B: GemmInT, C: GemmOutT>(weights: &Array2<A>) -> PackedAMatrix<A>
where
    GemmExecutor<A, B, C>: Default,
{
    let weights = weights.as_standard_layout();
    let values = weights.as_slice().unwrap_or_default();
    let matrix = NdTensorView::from_data([weights.nrows(), weights.ncols()], values);
    GemmExecutor::<A, B, C>::default().prepack_a(matrix)
}

#[inline(never)]
fn multiply<A: GemmInT, B: GemmInT, C: GemmOutT>(
    weights: &PackedAMatrix<A>,
    input: &[Row<B>],
    output: &mut [Row<C>],
) where
    GemmExecutor<A, B, C>: Default,
{
    let input = NdTensorView::from_data([input.len(), TILE], input.as_flattened());
    let (weights, input) = (GemmInputA::Packed(weights), GemmInputB::Unpacked(input));
    GemmExecutor::<A, B, C>::default()
        .gemm(output.as_flattened_mut(), weights, input, GemmOptions::default())
        .expect("shapes were checked against the configuration on loading");
}
