//! A symmetric matrix of kernel values, held in memory.

use std::ops::Range;

use fearless_simd::dispatch;
use memmap2::MmapMut;
use ndarray::{ArrayViewMut2, Axis, s};
use plastiloc_core::{Error, Result, simd::level};
use rayon::prelude::*;

use crate::{
    Kernel,
    kernel::{Strip, subtract_scaled},
    points::{PANEL, Panel, Points},
};

/// The side of the squares that are computed in one go and then mirrored.
const SQUARE: usize = 4 * PANEL;

/// Rows are padded to whole panels.
pub struct Block {
    memory: MmapMut,
    size: usize,
    diagonal: Vec<f32>,
}

impl Block {
    /// The most rows that fit in `bytes`, and never fewer than two panels.
    pub fn capacity(bytes: usize) -> usize {
        ((bytes / size_of::<f32>()).isqrt() / PANEL).max(2) * PANEL
    }

    /// An empty block with room for `rows` rows, of which only the part in use takes memory.
    pub fn with_capacity(rows: usize) -> Result<Self> {
        let bytes = rows.next_multiple_of(PANEL).pow(2) * size_of::<f32>();
        let memory = MmapMut::map_anon(bytes).map_err(|_| Error::Parameter {
            name: "cache_bytes",
            requirement: "within the memory available",
        })?;
        // Faulting in small pages takes longer than computing what goes in them. It is only a hint.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, size: 0, diagonal: Vec::new() })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.size
    }

    /// The length of a row with its padding.
    pub fn stride(&self) -> usize {
        self.size.next_multiple_of(PANEL)
    }

    pub fn diagonal(&self) -> &[f32] {
        &self.diagonal
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(&self.memory)[row * self.stride()..][..self.stride()]
    }

    fn rewrite(&mut self, size: usize, write: impl FnOnce(&mut [f32], usize)) {
        self.size = size;
        let stride = self.stride();
        write(&mut bytemuck::cast_slice_mut(&mut self.memory)[..size * stride], stride);
        self.diagonal = (0..size).map(|row| self.row(row)[row]).collect();
    }

    /// Becomes the kernel matrix of the given `rows` of `points`.
    pub fn compute(&mut self, kernel: Kernel, points: &Points, rows: &[usize]) {
        let job = Job { kernel, points, rows, panels: &points.panels(rows) };
        self.rewrite(rows.len(), |values, stride| {
            let matrix = ArrayViewMut2::from_shape((rows.len(), stride), values);
            job.diagonal(
                matrix.expect("the slice has this size").slice_move(s![.., ..rows.len()]),
                0,
            );
        });
    }

    /// The kernel matrix that follows from a matrix of dot products.
    pub fn convert(kernel: Kernel, dots: &Self) -> Result<Self> {
        let mut norms = dots.diagonal.clone();
        norms.resize(dots.stride(), 0.0);
        let mut block = Self::with_capacity(dots.len())?;
        block.rewrite(dots.len(), |values, stride| {
            values.par_chunks_mut(stride).enumerate().for_each(|(row, out)| {
                kernel.of_dots(dots.row(row), norms[row], &norms, out);
            });
        });
        Ok(block)
    }

    /// A copy of some rows and the same columns.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        let mut block = Self::with_capacity(rows.len())?;
        block.rewrite(rows.len(), |values, stride| {
            for (out, &row) in values.chunks_mut(stride).zip(rows) {
                let row = self.row(row);
                out.iter_mut().zip(rows).for_each(|(value, &column)| *value = row[column]);
            }
        });
        Ok(block)
    }

    /// Takes each term's row, times its factor, from `out`, in the columns of `spans`.
    pub fn subtract(&self, terms: &[(usize, f64)], spans: &[Range<usize>], out: &mut [f64]) {
        dispatch!(level(), _simd => {
            for &(row, factor) in terms {
                for span in spans {
                    subtract_scaled(&mut out[span.start..], &self.row(row)[span.clone()], factor);
                }
            }
        });
    }
}

/// Fills a symmetric matrix by halving it, so that each value is computed once and the points in
/// use stay in the processor's cache.
struct Job<'a> {
    kernel: Kernel,
    points: &'a Points,
    rows: &'a [usize],
    panels: &'a [Panel],
}

impl Job<'_> {
    /// Fills the square whose corner is on the diagonal at `start`.
    fn diagonal(&self, square: ArrayViewMut2<'_, f32>, start: usize) {
        if square.nrows() <= PANEL {
            return self.fill(square, None, [start, start]);
        }
        let half = half_of(square.nrows());
        let (top, bottom) = square.split_at(Axis(0), half);
        let (first, above) = top.split_at(Axis(1), half);
        let (below, second) = bottom.split_at(Axis(1), half);
        rayon::join(
            || rayon::join(|| self.diagonal(first, start), || self.diagonal(second, start + half)),
            || self.mirrored(above, below, [start, start + half]),
        );
    }

    /// Fills the rectangle at `corner` and its mirror image.
    fn mirrored(
        &self,
        part: ArrayViewMut2<'_, f32>,
        image: ArrayViewMut2<'_, f32>,
        corner: [usize; 2],
    ) {
        let axis = usize::from(part.ncols() > part.nrows());
        if part.len_of(Axis(axis)) <= SQUARE {
            return self.fill(part, Some(image), corner);
        }
        let half = half_of(part.len_of(Axis(axis)));
        let (parts, images) =
            (part.split_at(Axis(axis), half), image.split_at(Axis(1 - axis), half));
        let mut middle = corner;
        middle[axis] += half;
        rayon::join(
            || self.mirrored(parts.0, images.0, corner),
            || self.mirrored(parts.1, images.1, middle),
        );
    }

    fn fill(
        &self,
        mut part: ArrayViewMut2<'_, f32>,
        mut image: Option<ArrayViewMut2<'_, f32>>,
        [top, left]: [usize; 2],
    ) {
        let rows = &self.rows[top..top + part.nrows()];
        let mut strips: [Strip; SQUARE] = [[0.0; PANEL]; SQUARE];
        for (index, mut out) in part.axis_chunks_iter_mut(Axis(1), PANEL).enumerate() {
            self.kernel.strips(self.points, rows, &self.panels[left / PANEL + index], &mut strips);
            for (row, strip) in out.outer_iter_mut().zip(&strips) {
                let row = row.into_slice().unwrap_or_default();
                row.copy_from_slice(&strip[..row.len()]);
            }
            let mirror =
                image.iter_mut().flat_map(|image| image.outer_iter_mut().skip(index * PANEL));
            for (lane, row) in (0..PANEL).zip(mirror) {
                let row = row.into_slice().unwrap_or_default();
                row.iter_mut().zip(&strips).for_each(|(value, strip)| *value = strip[lane]);
            }
        }
    }
}

/// About half of `length`, in whole panels.
fn half_of(length: usize) -> usize {
    length.div_ceil(PANEL) / 2 * PANEL
}
