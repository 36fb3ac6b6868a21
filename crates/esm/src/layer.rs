//! One transformer layer: attention and a feed-forward network, each after a layer norm.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array1, s};

use crate::{
    Precision, Result,
    attention::{self, Attention, Projections},
    files::{Config, Tensors},
    linear::{self, Dense, Linear},
    tile::{Buffer, Row, TILE, gelu, normalize},
};

pub(crate) struct Layer {
    /// Queries, keys and values.
    project: Linear,
    mix: Linear,
    expand: Linear,
    contract: Linear,
    width: usize,
    inner_width: usize,
    epsilon: f32,
}

/// Working memory for [`Layer::apply`], in proportion to the batch.
#[derive(Default)]
pub(crate) struct Scratch {
    projections: Projections,
    attention: attention::Scratch,
    linear: linear::Scratch,
    narrow: Buffer,
    wide: Buffer,
}

/// The gain and shift of a layer norm.
pub(crate) fn norm_parameters(
    tensors: &Tensors,
    name: &str,
    width: usize,
) -> Result<[Array1<f32>; 2]> {
    let read = |part| tensors.vector(&format!("encoder.{name}.{part}"), width);
    Ok([read("weight")?, read("bias")?])
}

impl Layer {
    pub fn load(
        tensors: &Tensors,
        config: &Config,
        index: usize,
        precision: Precision,
    ) -> Result<Self> {
        let (width, inner_width) = (config.hidden_size, config.intermediate_size);
        let dense = |name: &str, outputs, inputs| -> Result<Dense> {
            let name = format!("encoder.layer.{index}.{name}");
            let weights = tensors.matrix(&format!("{name}.weight"), outputs, inputs)?;
            Ok(Dense { weights, bias: tensors.vector(&format!("{name}.bias"), outputs)? })
        };
        let after_norm = |name: &str, dense: Dense| -> Result<Linear> {
            let [gain, shift] = norm_parameters(tensors, &format!("layer.{index}.{name}"), width)?;
            Ok(Linear::new(dense.after(&gain, &shift), precision))
        };
        let mut project = dense("attention.self.query", width, width)?;
        for name in ["attention.self.key", "attention.self.value"] {
            let Dense { weights, bias } = dense(name, width, width)?;
            let appended = project.weights.append(ndarray::Axis(0), weights.view());
            appended.map_err(|error| crate::Error::Weights(error.to_string()))?;
            project.bias = project.bias.iter().chain(&bias).copied().collect();
        }
        let temperature = (config.head_size() as f32).sqrt();
        project.weights.slice_mut(s![..width, ..]).mapv_inplace(|weight| weight / temperature);
        project.bias.slice_mut(s![..width]).mapv_inplace(|bias| bias / temperature);
        Ok(Self {
            project: after_norm("attention.LayerNorm", project)?,
            mix: Linear::new(dense("attention.output.dense", width, width)?, precision),
            expand: after_norm("LayerNorm", dense("intermediate.dense", inner_width, width)?)?,
            contract: Linear::new(dense("output.dense", width, inner_width)?, precision),
            width,
            inner_width,
            epsilon: config.layer_norm_eps,
        })
    }

    /// Updates `tiles`, which hold sequences of these `lengths` end to end.
    pub fn apply(
        &self,
        level: Level,
        attention: &Attention,
        lengths: &[usize],
        tiles: &mut [Row],
        scratch: &mut Scratch,
    ) {
        scratch.projections.resize(self.width, tiles.len() / self.width * TILE);
        for (index, tile) in tiles.chunks_exact(self.width).enumerate() {
            dispatch!(level, simd => self.before_attention(simd, index * TILE, tile, scratch));
        }
        attention.apply(level, lengths, &mut scratch.projections, &mut scratch.attention);
        for (index, tile) in tiles.chunks_exact_mut(self.width).enumerate() {
            dispatch!(level, simd => self.after_attention(simd, index * TILE, tile, scratch));
        }
    }

    #[inline(always)]
    fn before_attention<S: Simd>(
        &self,
        simd: S,
        start: usize,
        tile: &[Row],
        scratch: &mut Scratch,
    ) {
        let Scratch { projections, linear, narrow, .. } = scratch;
        let narrow = narrow.tile(self.width);
        normalize(simd, tile, self.epsilon, narrow);
        self.project.apply(
            simd,
            narrow,
            linear,
            #[inline(always)]
            |feature, values| projections.row_mut(feature)[start..][..TILE].copy_from_slice(values),
        );
    }

    #[inline(always)]
    fn after_attention<S: Simd>(
        &self,
        simd: S,
        start: usize,
        tile: &mut [Row],
        scratch: &mut Scratch,
    ) {
        let Scratch { projections, linear, narrow, wide, .. } = scratch;
        let (narrow, wide) = (narrow.tile(self.width), wide.tile(self.inner_width));
        for (feature, row) in narrow.iter_mut().enumerate() {
            row.copy_from_slice(&projections.row(feature)[start..][..TILE]);
        }
        add_output(simd, &self.mix, narrow, linear, tile);
        normalize(simd, tile, self.epsilon, narrow);
        self.expand.apply(
            simd,
            narrow,
            linear,
            #[inline(always)]
            |feature, values| gelu(simd, values, &mut wide[feature]),
        );
        add_output(simd, &self.contract, wide, linear, tile);
    }
}

#[inline(always)]
fn add_output<S: Simd>(
    simd: S,
    linear: &Linear,
    input: &[Row],
    scratch: &mut linear::Scratch,
    tile: &mut [Row],
) {
    linear.apply(
        simd,
        input,
        scratch,
        #[inline(always)]
        |feature, values| {
            for (sum, value) in tile[feature].iter_mut().zip(values) {
                *sum += value;
            }
        },
    );
}
