//! Activations are stored a feature at a time, with tokens side by side in the SIMD lanes.
//!
//! Every step then treats all lanes alike and never sums across them, which is why an embedding
//! does not depend on its batch. A tile of 64 tokens stays in cache through a whole layer.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;
use plastiloc_core::simd::exp;

/// The tokens in a tile.
pub(crate) const TILE: usize = 64;

/// One feature of each token in a tile.
pub(crate) type Row<T = f32> = [T; TILE];

/// A reusable buffer that starts on a cache line.
#[derive(Default)]
pub(crate) struct Buffer<T = f32> {
    storage: Vec<T>,
    start: usize,
    length: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Sets the length. The values are zeros or left from earlier use.
    pub fn resize(&mut self, length: usize) -> &mut [T] {
        const LINE: usize = 64;
        if self.storage.len() < length + LINE {
            self.storage = vec![T::default(); length + LINE];
            self.start = self.storage.as_ptr().align_offset(LINE).min(LINE);
        }
        self.length = length;
        self
    }

    /// Makes this a tile with so many features.
    pub fn tile(&mut self, features: usize) -> &mut [Row<T>] {
        self.resize(features * TILE).as_chunks_mut().0
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.start..][..self.length]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..][..self.length]
    }
}

/// Gives each token's features a mean of 0 and a variance of 1.
#[inline(always)]
pub(crate) fn normalize<S: Simd>(simd: S, input: &[Row], epsilon: f32, output: &mut [Row]) {
    let share = 1.0 / input.len() as f32;
    for lane in (0..TILE).step_by(S::f32s::LEN) {
        let (mut mean, mut variance) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 0.0));
        for row in input {
            mean += load(simd, row, lane);
        }
        mean *= share;
        for row in input {
            let deviation = load(simd, row, lane) - mean;
            variance = deviation.mul_add(deviation, variance);
        }
        let scale = variance.mul_add(share, epsilon).sqrt().recip();
        for (row, output) in input.iter().zip(&mut *output) {
            store::<S>((load(simd, row, lane) - mean) * scale, output, lane);
        }
    }
}

/// `x Φ(x)`, with the error function of Abramowitz and Stegun 7.1.26 (error below 2e-7).
#[inline(always)]
pub(crate) fn gelu<S: Simd>(simd: S, input: &Row, output: &mut Row) {
    for lane in (0..TILE).step_by(S::f32s::LEN) {
        let x = load(simd, input, lane);
        let size = x.abs().min(10.0);
        let t = size.mul_add(0.327_591_1 * std::f32::consts::FRAC_1_SQRT_2, 1.0).recip();
        let mut series = S::f32s::splat(simd, 1.061_405_4 / 2.0);
        for coefficient in [-1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6] {
            series = series.mul_add(t, coefficient / 2.0);
        }
        let tail = series * t * exp(simd, size * size * -0.5);
        store::<S>(x.max(0.0) - size * tail, output, lane);
    }
}

/// The vector that starts at `at`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

/// Writes `vector` from `at` on.
#[inline(always)]
pub(crate) fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + S::f32s::LEN]);
}
