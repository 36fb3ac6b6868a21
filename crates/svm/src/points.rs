//! Samples as 16-bit integers.
//!
//! Each row is scaled to a length just under 2¹⁵ and rounded, which moves each coordinate by at
//! most 0.002% of the row's length. Dot products then fit 32 bits and are exact, so they are the
//! same in any order, and processors make twice as many of them as of `f32` products.

use ndarray::{Array2, ArrayView1, ArrayView2};
use plastiloc_core::{Error, Result};
use rayon::prelude::*;

/// The number of points in a [`Panel`].
pub const PANEL: usize = 64;

/// Two neighbouring coordinates, which one instruction multiplies and adds.
pub type Pair = [i16; 2];

/// Rounded rows, one after the other.
#[derive(Debug, Clone)]
pub struct Points {
    pairs: Vec<Pair>,
    depth: usize,
    /// What one unit of each row is worth.
    pub scales: Vec<f32>,
    /// Each row's squared length.
    pub norms: Vec<f32>,
}

impl Points {
    /// Rounds the given `rows` of `features`, measured from `origin`.
    pub fn round(
        features: ArrayView2<'_, f32>,
        rows: impl IntoIterator<Item = usize>,
        origin: &[f32],
    ) -> Result<Self> {
        let mut points = Self::empty(origin.len());
        let mut moved = vec![0.0; 2 * points.depth];
        let mut rounded = vec![[0; 2]; points.depth];
        for row in rows {
            subtract(features.row(row), origin, &mut moved);
            let scale = round_row(&moved, rounded.as_flattened_mut());
            points.push(&rounded, scale)?;
        }
        Ok(points)
    }

    /// No points yet, of `width` coordinates.
    pub fn empty(width: usize) -> Self {
        Self { pairs: Vec::new(), depth: width.div_ceil(2), scales: Vec::new(), norms: Vec::new() }
    }

    /// Appends a rounded row.
    pub fn push(&mut self, row: &[Pair], scale: f32) -> Result<()> {
        let square = |&value: &i16| i32::from(value) * i32::from(value);
        let units = row.as_flattened().iter().map(square).fold(0, i32::wrapping_add);
        // The same operations as in the kernel, so that a point is at distance 0 from itself.
        let norm = scale * scale * units as f32;
        Error::require(norm < 1e36, "features", "below 1e18 in length")?;
        self.pairs.extend_from_slice(row);
        self.scales.push(scale);
        self.norms.push(norm);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.scales.len()
    }

    pub fn row(&self, row: usize) -> &[Pair] {
        &self.pairs[row * self.depth..][..self.depth]
    }

    /// The first `width` coordinates of every point.
    pub fn values(&self, width: usize) -> Array2<f32> {
        Array2::from_shape_fn((self.len(), width), |(row, column)| {
            self.scales[row] * f32::from(self.row(row).as_flattened()[column])
        })
    }

    /// The given rows, a panel at a time.
    pub fn panels(&self, rows: &[usize]) -> Vec<Panel> {
        rows.par_chunks(PANEL).map(|rows| self.panel(rows)).collect()
    }

    /// Interleaves at most [`PANEL`] rows; the rest of the panel is the origin.
    pub fn panel(&self, rows: &[usize]) -> Panel {
        let mut panel = Panel {
            lines: vec![Line([[0; 2]; PANEL]); self.depth],
            scales: [0.0; PANEL],
            norms: [0.0; PANEL],
        };
        for (lane, &row) in rows.iter().enumerate().take(PANEL) {
            panel.lines.iter_mut().zip(self.row(row)).for_each(|(line, &pair)| line.0[lane] = pair);
            (panel.scales[lane], panel.norms[lane]) = (self.scales[row], self.norms[row]);
        }
        panel
    }
}

/// The same two coordinates of every point of a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Line(pub [Pair; PANEL]);

/// Points laid out so that each SIMD lane holds one.
#[derive(Debug, Clone)]
pub struct Panel {
    pub lines: Vec<Line>,
    pub scales: [f32; PANEL],
    pub norms: [f32; PANEL],
}

fn subtract(row: ArrayView1<'_, f32>, origin: &[f32], out: &mut [f32]) {
    let row = row.as_standard_layout();
    let values = row.as_slice().unwrap_or_default();
    out.iter_mut().zip(values).zip(origin).for_each(|((out, value), zero)| *out = value - zero);
}

/// Returns the worth of one unit.
fn round_row(values: &[f32], out: &mut [i16]) -> f32 {
    // Adding 1.5 · 2²³ rounds to an integer and leaves it in the low bits of the float.
    const ROUNDER: f32 = 12_582_912.0;
    let mut squares = [0.0f32; 16];
    for chunk in values.chunks(16) {
        squares.iter_mut().zip(chunk).for_each(|(sum, value)| *sum += value * value);
    }
    let scale = squares.iter().sum::<f32>().sqrt().max(1e-18) / 32_760.0;
    let factor = 1.0 / scale;
    for (out, value) in out.iter_mut().zip(values) {
        *out = (value * factor + ROUNDER).to_bits() as i16;
    }
    scale
}
