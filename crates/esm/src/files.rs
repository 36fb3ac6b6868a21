//! The published files: `config.json` and `model.safetensors`.

use ndarray::{Array1, Array2};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::{Error, Result, attention::BLOCK, quantize::GROUP};

/// The widest layer accepted. Its eight-bit products still fit 32 bits.
const MAX_WIDTH: usize = 1 << 15;
const MAX_LAYERS: usize = 1 << 10;

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub vocab_size: usize,
    pub layer_norm_eps: f32,
    pub token_dropout: bool,
    position_embedding_type: String,
    emb_layer_norm_before: Option<bool>,
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let config: Self =
            serde_json::from_slice(json).map_err(|error| Error::Config(error.to_string()))?;
        let require = |holds: bool, need: &str| match holds {
            true => Ok(()),
            false => Err(Error::Config(need.to_owned())),
        };
        let sizes = [config.hidden_size, config.intermediate_size, config.num_attention_heads];
        require(
            sizes.iter().all(|size| (1..=MAX_WIDTH).contains(size)),
            "sizes must be 1 to 32768",
        )?;
        require(config.num_hidden_layers <= MAX_LAYERS, "there may be at most 1024 layers")?;
        let is_even = config.hidden_size.is_multiple_of(config.num_attention_heads * BLOCK);
        require(is_even, "each head's size must be a multiple of 8")?;
        let is_grouped = sizes[..2].iter().all(|size| size.is_multiple_of(GROUP));
        require(is_grouped, "hidden_size and intermediate_size must be multiples of 32")?;
        require(config.vocab_size == 33, "vocab_size must be 33")?;
        require(config.layer_norm_eps > 0.0, "layer_norm_eps must be positive")?;
        require(config.position_embedding_type == "rotary", "positions must be rotary")?;
        require(config.emb_layer_norm_before != Some(true), "emb_layer_norm_before must be false")?;
        Ok(config)
    }

    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }
}

pub(crate) struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        SafeTensors::deserialize(bytes).map(Self).map_err(|error| Error::Weights(error.to_string()))
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Array1<f32>> {
        self.values(name, &[length]).map(Array1::from)
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Array2<f32>> {
        Array2::from_shape_vec((rows, columns), self.values(name, &[rows, columns])?)
            .map_err(|error| Error::Weights(error.to_string()))
    }

    fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let name = format!("esm.{name}");
        let fault = |fault: &str| Error::Weights(format!("{name} {fault}"));
        let tensor = self.0.tensor(&name).map_err(|_| fault("is missing"))?;
        if (tensor.dtype(), tensor.shape()) != (Dtype::F32, shape) {
            let (kind, found) = (tensor.dtype(), tensor.shape());
            return Err(fault(&format!("should be F32 {shape:?} but is {kind} {found:?}")));
        }
        let words = tensor.data().as_chunks().0.iter();
        let values: Vec<f32> = words.map(|&word| f32::from_le_bytes(word)).collect();
        match values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            true => Ok(values),
            false => Err(fault("holds a number that is not finite")),
        }
    }
}
