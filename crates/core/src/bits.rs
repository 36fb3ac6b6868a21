use fearless_simd::{dispatch, prelude::*, u64x8};
use rayon::prelude::*;

use crate::simd::level;

/// A matrix of yes-or-no features, each row packed into 64-bit words, the lowest bit first. The
/// bits of a row's last word that lie beyond the last column are always 0.
///
/// As with slices, a row or column out of range is a panic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BitMatrix {
    rows: usize,
    columns: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    /// A matrix with no bit set.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, words: vec![0; rows * columns.div_ceil(64)] }
    }

    /// A matrix whose rows are filled in parallel: `fill` gets a row's number and its zeroed words.
    pub fn from_rows(rows: usize, columns: usize, fill: impl Fn(usize, &mut [u64]) + Sync) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        let (stride, unused) = (matrix.stride(), columns.next_multiple_of(64) - columns);
        matrix.words.par_chunks_mut(stride.max(1)).enumerate().for_each(|(row, words)| {
            fill(row, words);
            words[stride - 1] &= u64::MAX >> unused;
        });
        matrix
    }

    /// A matrix with the bit `bit(row, column)` at each place.
    pub fn from_fn(rows: usize, columns: usize, bit: impl Fn(usize, usize) -> bool + Sync) -> Self {
        Self::from_rows(rows, columns, |row, words| {
            for column in 0..columns {
                words[column / 64] |= u64::from(bit(row, column)) << (column % 64);
            }
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One bit.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> bool {
        assert!(column < self.columns, "column out of range");
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    /// The words of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    /// The words of all rows, one row after another.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// A copy of the given rows, in the given order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let copy = |row: usize, words: &mut [u64]| words.copy_from_slice(self.row(rows[row]));
        Self::from_rows(rows.len(), self.columns, copy)
    }

    /// A copy of the given columns, in the given order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        self.transpose().transpose_rows(columns)
    }

    /// The matrix with rows and columns exchanged.
    pub fn transpose(&self) -> Self {
        self.transpose_rows(&Vec::from_iter(0..self.rows))
    }

    /// The transpose of [`select_rows`](Self::select_rows), without the copy between them.
    pub fn transpose_rows(&self, rows: &[usize]) -> Self {
        let mut transposed = Self::zeros(self.columns, rows.len());
        let stride = transposed.stride();
        let bands = transposed.words.par_chunks_mut(BAND * 64 * stride.max(1)).enumerate();
        bands.with_min_len(8).for_each(|(band, words)| {
            for (word, rows) in rows.chunks(64).enumerate() {
                let out = &mut words[word..];
                dispatch!(level(), simd => self.transpose_band(simd, rows, band, out, stride));
            }
        });
        transposed
    }

    /// Transposes [`BAND`] squares of 64 × 64 bits, one in each lane, by swapping ever smaller
    /// off-diagonal quarters. Writes every `stride`-th word of `out`.
    #[inline(always)]
    fn transpose_band<S: Simd>(
        &self,
        simd: S,
        rows: &[usize],
        band: usize,
        out: &mut [u64],
        stride: usize,
    ) {
        let mut squares = [u64x8::splat(simd, 0); 64];
        for (lanes, &row) in squares.iter_mut().zip(rows) {
            let words = &self.row(row)[band * BAND..];
            match words.first_chunk() {
                Some(words) => *lanes = u64x8::load_array_ref(simd, words),
                None => lanes.as_mut_slice()[..words.len()].copy_from_slice(words),
            }
        }
        for size in [32, 16, 8, 4, 2, 1] {
            let low_halves = u64::MAX / ((1 << size) + 1);
            for pair in 0..32 {
                let upper = pair + (pair & !(size - 1));
                let (a, b) = (squares[upper], squares[upper + size]);
                let difference = ((a >> size as u32) ^ b) & low_halves;
                (squares[upper], squares[upper + size]) =
                    (a ^ (difference << size as u32), b ^ difference);
            }
        }
        for column in 0..out.len().div_ceil(stride) {
            out[column * stride] = squares[column % 64].as_slice()[column / 64];
        }
    }

    #[inline]
    fn stride(&self) -> usize {
        self.columns.div_ceil(64)
    }
}

/// The words of a row that are transposed together: one cache line.
const BAND: usize = 8;

#[test]
fn transposing_and_selecting_move_each_bit_to_its_place() {
    let bit = |row: usize, column: usize| (row * 1009 + column * 31).pow(2) % 101 < 40;
    for (rows, columns) in [(0, 0), (0, 5), (5, 0), (1, 1), (64, 64), (65, 513), (130, 1100)] {
        let matrix = BitMatrix::from_fn(rows, columns, bit);
        assert_eq!(matrix.transpose(), BitMatrix::from_fn(columns, rows, |r, c| bit(c, r)));
        let odd = |count: usize| Vec::from_iter((1..count).step_by(2));
        let expected = BitMatrix::from_fn(rows / 2, columns / 2, |r, c| bit(2 * r + 1, 2 * c + 1));
        assert_eq!(matrix.select_rows(&odd(rows)).select_columns(&odd(columns)), expected);
        let full = BitMatrix::from_rows(rows, columns, |_, words| words.fill(u64::MAX));
        assert_eq!(full, BitMatrix::from_fn(rows, columns, |_, _| true));
    }
}
