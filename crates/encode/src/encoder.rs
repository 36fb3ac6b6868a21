use ndarray::Array2;
use plastiloc_seq::Residue;
use rayon::prelude::*;

/// A way to describe any sequence by a fixed number of finite values.
pub trait Encoder: Sync {
    /// The name of each value.
    fn names(&self) -> Vec<String>;

    /// The values of one sequence, one for each name.
    fn encode(&self, residues: &[Residue]) -> Vec<f32>;

    /// The number of values.
    fn width(&self) -> usize {
        self.names().len()
    }

    /// One row per sequence, computed in parallel.
    fn encode_all(&self, sequences: &[impl AsRef<[Residue]> + Sync]) -> Array2<f32>
    where
        Self: Sized,
    {
        let mut features = Array2::zeros((sequences.len(), self.width()));
        let rows = features.outer_iter_mut().into_par_iter().zip(sequences).with_min_len(64);
        rows.for_each(|(mut row, sequence)| {
            row.iter_mut()
                .zip(self.encode(sequence.as_ref()))
                .for_each(|(cell, value)| *cell = value);
        });
        features
    }
}
