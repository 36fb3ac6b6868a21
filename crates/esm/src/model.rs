use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use fearless_simd::{Level, dispatch};
use ndarray::{Array1, Array2, ArrayView2, s};
use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::{
    Error, Result,
    attention::Attention,
    batch::{MARKERS, WINDOW, Window, batches, windows},
    files::{Config, Tensors},
    layer::{self, Layer, norm_parameters},
    linear::has_exact_bytes,
    tile::{Buffer, TILE, normalize},
};

const START: usize = 0;
const END: usize = 2;
/// The vocabulary, which begins with four special tokens.
const LETTERS: &str = "....LAGVSERTIDPKQNFYMHWCXBUZO";
/// The share of tokens that training left unmasked, by which embeddings are scaled.
const UNMASKED: f32 = 1.0 - 0.15 * 0.8;

/// The arithmetic that a model runs in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    /// 32-bit floats throughout.
    Full,
    /// Eight-bit dense layers, and bfloat16 attention where the processor has it. An x86 processor
    /// without AVX-512 VNNI cannot sum eight-bit products exactly, and runs in full precision.
    #[default]
    Reduced,
}

/// An ESM-2 model, which turns each residue of a protein into a vector.
pub struct Esm {
    config: Config,
    precision: Precision,
    level: Level,
    /// The input vector of each token.
    vocabulary: Array2<f32>,
    attention: Attention,
    layers: Vec<Layer>,
    final_norm: [Array1<f32>; 2],
}

/// One thread's working memory.
#[derive(Default)]
struct Workspace {
    tiles: Buffer,
    normalized: Buffer,
    layer: layer::Scratch,
}

impl Esm {
    /// The most residues that are embedded in one piece. A longer sequence is cut into windows
    /// that overlap by 256, and each residue comes from the window where it lies deepest.
    pub const WINDOW: usize = WINDOW;

    /// Loads `config.json` and `model.safetensors` from `folder`.
    pub fn load(folder: impl AsRef<Path>, precision: Precision) -> Result<Self> {
        let read = |name: &str| {
            let path = folder.as_ref().join(name);
            std::fs::read(&path).map_err(Error::at(&path))
        };
        Self::from_bytes(&read("config.json")?, &read("model.safetensors")?, precision)
    }

    /// Loads a model from the contents of those two files.
    pub fn from_bytes(config: &[u8], weights: &[u8], precision: Precision) -> Result<Self> {
        let (config, tensors) = (Config::parse(config)?, Tensors::parse(weights)?);
        let precision = if has_exact_bytes() { precision } else { Precision::Full };
        let width = config.hidden_size;
        let words =
            tensors.matrix("embeddings.word_embeddings.weight", config.vocab_size, width)?;
        // The stored frequencies are rounded to 16 bits, as they were in training.
        let frequencies = "encoder.layer.0.attention.self.rotary_embeddings.inv_freq";
        let frequencies = tensors.vector(frequencies, config.head_size() / 2)?;
        let load_layer = |index| Layer::load(&tensors, &config, index, precision);
        let layers: Vec<_> =
            (0..config.num_hidden_layers).into_par_iter().map(load_layer).collect();
        Ok(Self {
            precision,
            level: plastiloc_core::simd::level(),
            vocabulary: words * if config.token_dropout { UNMASKED } else { 1.0 },
            attention: Attention::new(width, frequencies, precision),
            layers: layers.into_iter().collect::<Result<_>>()?,
            final_norm: norm_parameters(&tensors, "emb_layer_norm_after", width)?,
            config,
        })
    }

    /// The length of each residue's vector.
    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// The arithmetic in use, which is full on a processor that cannot run the reduced one.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The last layer's vectors, a row for each residue. `J` and inner stops are read as `X`.
    pub fn embed(&self, sequence: &[Residue]) -> Array2<f32> {
        self.embed_alone(sequence, &mut Workspace::default())
    }

    /// Calls `take` with the index and the [`embed`](Self::embed)ding of each sequence, and returns
    /// its results in the order of `sequences`.
    ///
    /// The work runs on the current rayon pool, the longest sequences first, and each thread holds
    /// only one small batch. No embedding depends on the other sequences or on the thread count.
    pub fn embed_each<T: Send>(
        &self,
        sequences: &[impl AsRef<[Residue]> + Sync],
        take: impl Fn(usize, ArrayView2<'_, f32>) -> T + Sync,
    ) -> Vec<T> {
        let lengths: Vec<usize> =
            sequences.iter().map(|sequence| sequence.as_ref().len()).collect();
        let threads = rayon::current_num_threads();
        let (batches, next) = (batches(&lengths, threads), AtomicUsize::new(0));
        // A queue keeps the longest-first order, which splitting the list among threads would not.
        let work = |_| {
            let (mut workspace, mut results) = (Workspace::default(), Vec::new());
            while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                let members: Vec<_> =
                    batch.iter().map(|&index| sequences[index].as_ref()).collect();
                let embeddings = match members[..] {
                    [alone] => vec![self.embed_alone(alone, &mut workspace)],
                    _ => self.embed_batch(&members, &mut workspace),
                };
                let pairs = batch.iter().zip(embeddings);
                results.extend(pairs.map(|(&index, rows)| (index, take(index, rows.view()))));
            }
            results
        };
        let mut results: Vec<_> = (0..threads).into_par_iter().flat_map_iter(work).collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn embed_alone(&self, sequence: &[Residue], workspace: &mut Workspace) -> Array2<f32> {
        if sequence.len() <= WINDOW {
            return self.embed_batch(&[sequence], workspace).remove(0);
        }
        let mut embedding = Array2::zeros((sequence.len(), self.width()));
        for Window { seen, kept } in windows(sequence.len()) {
            let part = self.embed_alone(&sequence[seen.clone()], workspace);
            let part = part.slice(s![kept.start - seen.start..kept.end - seen.start, ..]);
            embedding.slice_mut(s![kept, ..]).assign(&part);
        }
        embedding
    }

    /// Runs sequences of at most a window each, laid end to end with no padding between them.
    fn embed_batch(&self, sequences: &[&[Residue]], workspace: &mut Workspace) -> Vec<Array2<f32>> {
        let width = self.width();
        let lengths: Vec<usize> =
            sequences.iter().map(|sequence| sequence.len() + MARKERS).collect();
        let rows = lengths.iter().sum::<usize>().div_ceil(TILE) * width;
        let tiles = workspace.tiles.tile(rows);
        tiles.fill([0.0; TILE]);
        for (column, token) in sequences.iter().flat_map(|sequence| tokens(sequence)).enumerate() {
            let tile = tiles[column / TILE * width..].iter_mut();
            tile.zip(self.vocabulary.row(token))
                .for_each(|(row, &value)| row[column % TILE] = value);
        }
        for layer in &self.layers {
            layer.apply(self.level, &self.attention, &lengths, tiles, &mut workspace.layer);
        }
        let normalized = workspace.normalized.tile(rows);
        for (tile, output) in tiles.chunks_exact(width).zip(normalized.chunks_exact_mut(width)) {
            dispatch!(self.level, simd => normalize(simd, tile, self.config.layer_norm_eps, output));
        }
        let [gain, shift] = &self.final_norm;
        let mut start = 1;
        let gather = |sequence: &&[Residue]| {
            let value = |(residue, feature): (usize, usize)| {
                let column = start + residue;
                normalized[column / TILE * width + feature][column % TILE]
            };
            let embedding = Array2::from_shape_fn((sequence.len(), width), value) * gain + shift;
            start += sequence.len() + MARKERS;
            embedding
        };
        sequences.iter().map(gather).collect()
    }
}

fn tokens(sequence: &[Residue]) -> impl Iterator<Item = usize> {
    let token = |residue: &Residue| LETTERS.find(residue.letter()).or(LETTERS.find('X'));
    [START].into_iter().chain(sequence.iter().filter_map(token)).chain([END])
}

impl std::fmt::Debug for Esm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Esm({} layers of {}, {:?})", self.layers.len(), self.width(), self.precision)
    }
}

#[cfg(test)]
mod tests;
