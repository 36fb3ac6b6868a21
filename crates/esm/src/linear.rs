//! Dense layers on `rten-gemm`, with prepacked weights in 32 or 8 bits.

use fearless_simd::Simd;
use ndarray::{Array1, Array2};
use rten_gemm::{
    GemmExecutor, GemmInT, GemmInputA, GemmInputB, GemmOptions, GemmOutT, PackedAMatrix,
};
use rten_tensor::NdTensorView;

use crate::{
    Precision,
    quantize::{OutputScale, quantize_tile, quantize_weights},
    tile::{Buffer, Row, TILE},
};

thread_local! {
    // Making a multiplier asks the processor for its features, which is slow in a virtual machine.
    static FLOATS: GemmExecutor = GemmExecutor::new();
    static BYTES: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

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

/// Working memory for [`Linear::apply`].
#[derive(Default)]
pub(crate) struct Scratch {
    floats: Buffer,
    bytes: Buffer<i8>,
    sums: Buffer<i32>,
}

/// Whether this processor sums eight-bit products without overflow. AVX2 alone does not.
pub(crate) fn has_exact_bytes() -> bool {
    !BYTES.with(GemmExecutor::may_saturate)
}

impl Linear {
    pub fn new(dense: Dense, precision: Precision) -> Self {
        let Dense { weights, bias } = dense;
        let weights = match precision {
            Precision::Full => Weights::Full(FLOATS.with(|gemm| pack(gemm, &weights))),
            Precision::Reduced => {
                let (bytes, input_gains, outputs) = quantize_weights(&weights);
                let packed = BYTES.with(|gemm| pack(gemm, &bytes));
                Weights::Bytes { packed, input_gains, outputs }
            }
        };
        Self { weights, bias: bias.to_vec() }
    }

    /// Calls `take` with the index and values of each output feature of a tile.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        input: &[Row],
        scratch: &mut Scratch,
        mut take: impl FnMut(usize, &Row),
    ) {
        match &self.weights {
            Weights::Full(packed) => {
                let products = scratch.floats.tile(self.bias.len());
                FLOATS.with(|gemm| multiply(gemm, packed, input, products));
                for (feature, (products, bias)) in products.iter().zip(&self.bias).enumerate() {
                    let mut values = *products;
                    values.iter_mut().for_each(|value| *value += bias);
                    take(feature, &values);
                }
            }
            Weights::Bytes { packed, input_gains, outputs } => {
                let (bytes, sums) =
                    (scratch.bytes.tile(input.len()), scratch.sums.tile(outputs.len()));
                let mixed = scratch.floats.tile(input.len());
                let tokens = quantize_tile(simd, input, input_gains, mixed, bytes);
                BYTES.with(|gemm| multiply(gemm, packed, bytes, sums));
                for (feature, (sums, output)) in sums.iter().zip(outputs).enumerate() {
                    take(feature, &tokens.restore(sums, output, self.bias[feature]));
                }
            }
        }
    }
}

fn pack<A: GemmInT, B: GemmInT, C: GemmOutT>(
    gemm: &GemmExecutor<A, B, C>,
    weights: &Array2<A>,
) -> PackedAMatrix<A> {
    let weights = weights.as_standard_layout();
    let values = weights.as_slice().unwrap_or_default();
    let matrix = NdTensorView::from_data([weights.nrows(), weights.ncols()], values);
    gemm.prepack_a(matrix)
}

#[inline(never)]
fn multiply<A: GemmInT, B: GemmInT, C: GemmOutT>(
    gemm: &GemmExecutor<A, B, C>,
    weights: &PackedAMatrix<A>,
    input: &[Row<B>],
    output: &mut [Row<C>],
) {
    let input = NdTensorView::from_data([input.len(), TILE], input.as_flattened());
    let (weights, input) = (GemmInputA::Packed(weights), GemmInputB::Unpacked(input));
    gemm.gemm(output.as_flattened_mut(), weights, input, GemmOptions::default())
        .expect("shapes were checked against the configuration on loading");
}
