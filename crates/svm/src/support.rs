//! Support vectors as a model file holds them.

use ndarray::{Array2, ArrayView2, Axis};
use plastiloc_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{machines::Machine, points::Points};

/// How a model keeps its support vectors. Samples are rounded before training, so the model is the
/// optimum for the points that it keeps, and saving and loading never changes a prediction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    /// Two bytes a value.
    #[default]
    Bits16,
    /// One byte a value, on at most 256 even levels across each column's range, which is coarse
    /// where a column has far outliers. Linear machines keep their weights at two bytes.
    Bits8,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Support {
    /// The integers of [`Points`], little-endian, and each row's scale.
    Bits16 { bytes: Vec<u8>, scales: Vec<f32> },
    /// Each value's level, and each column's lowest value and step.
    Bits8 { levels: Vec<u8>, columns: Vec<(f32, f32)> },
}

impl Support {
    /// Keeps the given `rows` of `features`.
    pub fn new(
        storage: Storage,
        features: ArrayView2<'_, f32>,
        rows: &[usize],
        origin: &[f32],
    ) -> Result<Self> {
        if storage == Storage::Bits16 {
            let points = Points::round(features, rows.iter().copied(), origin)?;
            let mut bytes = Vec::with_capacity(2 * rows.len() * (origin.len() + 1));
            for row in 0..points.len() {
                bytes.extend(points.row(row).as_flattened().iter().flat_map(|v| v.to_le_bytes()));
            }
            return Ok(Self::Bits16 { bytes, scales: points.scales });
        }
        let vectors = features.select(Axis(0), rows);
        let lowest = vectors.fold_axis(Axis(0), f32::MAX, |low, &value| low.min(value));
        let highest = vectors.fold_axis(Axis(0), f32::MIN, |high, &value| high.max(value));
        // Finer levels would add bytes to a compressed file and nothing to its accuracy.
        let finest = vectors.var_axis(Axis(0), 0.0).mean().unwrap_or(0.0).sqrt() / 16.0;
        let steps = (highest - &lowest).mapv(|range| finest.max(range / 255.0));
        let levels = ((vectors - &lowest) / &steps).iter().map(|v| (v + 0.5) as u8).collect();
        Ok(Self::Bits8 { levels, columns: lowest.into_iter().zip(steps).collect() })
    }

    /// The vectors with the given `numbers`.
    pub fn select(&self, numbers: &[usize]) -> Self {
        fn rows<T: Copy>(values: &[T], width: usize, numbers: &[usize]) -> Vec<T> {
            Vec::from_iter(numbers.iter().map(|row| &values[row * width..][..width])).concat()
        }
        match self {
            Self::Bits16 { bytes, scales } => Self::Bits16 {
                bytes: rows(bytes, bytes.len() / scales.len(), numbers),
                scales: rows(scales, 1, numbers),
            },
            Self::Bits8 { levels, columns } => Self::Bits8 {
                levels: rows(levels, columns.len(), numbers),
                columns: columns.clone(),
            },
        }
    }

    /// Sums each linear machine's `vectors` into one, which becomes its only term.
    pub fn of_weights(vectors: ArrayView2<'_, f32>, machines: &mut [Machine]) -> Result<Self> {
        let fits = machines.len().saturating_mul(vectors.ncols()) <= 1 << 28;
        Error::require(fits, "classes", "few enough for 2²⁸ linear weights")?;
        let mut weights = Array2::<f64>::zeros((machines.len(), vectors.ncols()));
        for ((machine, mut sums), number) in machines.iter_mut().zip(weights.rows_mut()).zip(0..) {
            for (vector, factor) in std::mem::replace(&mut machine.terms, vec![(number, 1.0)]) {
                let add = |sum: &mut f64, &x: &f32| *sum += f64::from(factor) * f64::from(x);
                sums.zip_mut_with(&vectors.row(vector as usize), add);
            }
        }
        let (rows, zero) = (Vec::from_iter(0..machines.len()), vec![0.0; vectors.ncols()]);
        Self::new(Storage::Bits16, weights.mapv(|sum| sum as f32).view(), &rows, &zero)
    }

    /// The vectors, measured from `origin`, which must not be empty.
    pub fn points(&self, origin: &[f32]) -> Result<Points> {
        let width = origin.len();
        match self {
            Self::Bits16 { bytes, scales } => {
                let mut row = vec![[0; 2]; width.div_ceil(2)];
                let size = size_of_val(&row[..]);
                Error::check_size("support vector bytes", scales.len() * size, bytes.len())?;
                let mut points = Points::empty(width);
                for (bytes, &scale) in bytes.chunks(size).zip(scales) {
                    for (value, &bytes) in
                        row.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0)
                    {
                        *value = i16::from_le_bytes(bytes);
                    }
                    points.push(&row, scale)?;
                }
                Ok(points)
            }
            Self::Bits8 { levels, columns } => {
                Error::check_size("support vector columns", width, columns.len())?;
                let mut vectors = Array2::zeros((levels.len() / width, width));
                let values = vectors.as_slice_mut().unwrap_or_default();
                for (row, levels) in values.chunks_mut(width).zip(levels.chunks(width)) {
                    for ((value, &level), (lowest, step)) in row.iter_mut().zip(levels).zip(columns)
                    {
                        *value = lowest + step * f32::from(level);
                    }
                }
                Points::round(vectors.view(), 0..vectors.nrows(), origin)
            }
        }
    }
}
