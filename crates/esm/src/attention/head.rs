//! One head on one sequence.

use fearless_simd::prelude::*;

use super::{Attention, OVERHANG, Projections};
use crate::tile::{Buffer, load, store};

/// The keys, or the value features, that are multiplied at once.
pub(crate) const BLOCK: usize = 8;

/// How the factors of a dot product are held in 32-bit words.
pub(super) trait Words<S: Simd>: Copy {
    /// The factors in a word: 1 or 2.
    const FACTORS: usize;

    /// Two vectors of factors as words; only the first `2 / FACTORS` are meaningful.
    fn pack(self, first: S::f32s, second: S::f32s) -> [S::f32s; 2];

    /// `sum` plus the products of the factors of `a` and `b`.
    fn dot(self, sum: S::f32s, a: S::f32s, b: S::f32s) -> S::f32s;

    /// e to the power of a lane that is at most 0, as precisely as a factor can hold it.
    fn exp(self, simd: S, x: S::f32s) -> S::f32s;
}

/// Plain `f32` factors.
#[derive(Clone, Copy)]
pub(super) struct Single;

impl<S: Simd> Words<S> for Single {
    const FACTORS: usize = 1;

    #[inline(always)]
    fn pack(self, first: S::f32s, second: S::f32s) -> [S::f32s; 2] {
        [first, second]
    }

    #[inline(always)]
    fn dot(self, sum: S::f32s, a: S::f32s, b: S::f32s) -> S::f32s {
        a.mul_add(b, sum)
    }

    #[inline(always)]
    fn exp(self, simd: S, x: S::f32s) -> S::f32s {
        // Smaller weights would only make subnormal products, which are slow.
        plastiloc_core::simd::exp(simd, x.max(-50.0))
    }
}

/// Working memory for a head. Queries, keys and values have a row of words for each feature.
#[derive(Default)]
pub(crate) struct Scratch {
    queries: Buffer,
    keys: Buffer,
    values: Buffer,
    /// A row of queries for each key: first scores, then words of weights.
    weights: Buffer,
}

pub(super) struct Head<'a> {
    pub attention: &'a Attention,
    pub first_feature: usize,
    /// The sequence's first column.
    pub start: usize,
    pub length: usize,
}

impl Head<'_> {
    #[inline(always)]
    pub fn attend<S: Simd, W: Words<S>>(
        &self,
        simd: S,
        words: W,
        projections: &mut Projections,
        scratch: &mut Scratch,
    ) {
        let width = self.attention.width;
        self.rotate(simd, words, projections, 0, &mut scratch.queries);
        self.rotate(simd, words, projections, width, &mut scratch.keys);
        self.pack_values(simd, words, projections, &mut scratch.values);
        let (lanes, mut query) = (S::f32s::LEN, 0);
        // Two vectors of queries need 16 sums, for which only AVX-512 has the registers.
        while lanes == 16 && query + lanes < self.length {
            self.answer::<S, W, 2>(simd, words, query, projections, scratch);
            query += 2 * lanes;
        }
        while query < self.length {
            self.answer::<S, W, 1>(simd, words, query, projections, scratch);
            query += lanes;
        }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        2 * self.attention.turns.len()
    }

    /// The length of a row of scratch: an odd number of cache lines.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.length.next_multiple_of(OVERHANG) + 16
    }

    /// Turns each pair of query or key features by an angle in proportion to its position.
    #[inline(always)]
    fn rotate<S: Simd, W: Words<S>>(
        &self,
        simd: S,
        words: W,
        projections: &Projections,
        offset: usize,
        output: &mut Buffer,
    ) {
        let (stride, turns) = (self.stride(), &self.attention.turns);
        let rows = output.resize(self.size() / W::FACTORS * stride);
        let rows = rows.chunks_exact_mut(2 / W::FACTORS * stride);
        for (pair, ([cosines, sines], rows)) in turns.iter().zip(rows).enumerate() {
            let feature = offset + self.first_feature + pair;
            let xs = &projections.row(feature)[self.start..];
            let ys = &projections.row(feature + turns.len())[self.start..];
            for token in (0..self.length.next_multiple_of(BLOCK)).step_by(S::f32s::LEN) {
                let (x, y) = (load(simd, xs, token), load(simd, ys, token));
                let (cosine, sine) = (load(simd, cosines, token), load(simd, sines, token));
                let packed = words.pack(x.mul_sub(cosine, y * sine), y.mul_add(cosine, x * sine));
                for (row, &vector) in packed[..2 / W::FACTORS].iter().enumerate() {
                    store::<S>(vector, rows, row * stride + token);
                }
            }
        }
    }

    #[inline(always)]
    fn pack_values<S: Simd, W: Words<S>>(
        &self,
        simd: S,
        words: W,
        projections: &Projections,
        output: &mut Buffer,
    ) {
        let (lanes, first) = (S::f32s::LEN, 2 * self.attention.width + self.first_feature);
        let rows = output.resize(self.size() * self.stride()).chunks_exact_mut(self.stride());
        for (feature, row) in rows.enumerate() {
            let values = &projections.row(first + feature)[self.start..];
            if W::FACTORS == 1 {
                row[..self.length].copy_from_slice(&values[..self.length]);
                continue;
            }
            for token in (0..self.length).step_by(2 * lanes) {
                let (even, odd) =
                    load(simd, values, token).deinterleave(load(simd, values, token + lanes));
                store::<S>(words.pack(even, odd)[0], row, token / 2);
            }
        }
    }

    /// Writes the result for `N` vectors of queries, from `query` on.
    #[inline(always)]
    fn answer<S: Simd, W: Words<S>, const N: usize>(
        &self,
        simd: S,
        words: W,
        query: usize,
        projections: &mut Projections,
        scratch: &mut Scratch,
    ) {
        let (lanes, stride) = (S::f32s::LEN, self.stride());
        let highest = self.score::<S, W, N>(simd, words, query, scratch);
        let shares = self.exponentiate(simd, words, highest, &mut scratch.weights);
        let depth = self.length.div_ceil(W::FACTORS);
        let weights = &scratch.weights[..depth * W::FACTORS * N * lanes];
        for (block, values) in scratch.values.chunks_exact(BLOCK * stride).enumerate() {
            let rows: [&[f32]; BLOCK] = std::array::from_fn(|row| &values[row * stride..][..depth]);
            let mut sums = [[S::f32s::splat(simd, 0.0); N]; BLOCK];
            for (key, weights) in (0..depth).zip(weights.chunks_exact(W::FACTORS * N * lanes)) {
                for row in 0..BLOCK {
                    accumulate(simd, words, &mut sums[row], rows[row][key], weights);
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                let output = projections.row_mut(self.first_feature + block * BLOCK + row);
                for vector in 0..N {
                    // Lanes beyond the end hold the next sequence's queries, and must keep them.
                    let token = query + vector * lanes;
                    let is_ours =
                        load(simd, &LANE_NUMBERS, 0).simd_lt((self.length - token) as f32);
                    let old = load(simd, output, self.start + token);
                    let new = is_ours.select(sums[vector] * shares[vector], old);
                    store::<S>(new, output, self.start + token);
                }
            }
        }
    }

    /// Fills the scratch weights with scores, and returns each query's highest.
    #[inline(always)]
    fn score<S: Simd, W: Words<S>, const N: usize>(
        &self,
        simd: S,
        words: W,
        query: usize,
        scratch: &mut Scratch,
    ) -> [S::f32s; N] {
        let (lanes, stride) = (S::f32s::LEN, self.stride());
        let Scratch { queries, keys, weights, .. } = scratch;
        let (queries, keys) = (&**queries, &**keys);
        let scores = weights.resize(self.length.next_multiple_of(BLOCK) * N * lanes);
        let mut highest = [S::f32s::splat(simd, f32::MIN); N];
        for (block, scores) in scores.chunks_exact_mut(BLOCK * N * lanes).enumerate() {
            let mut sums = [[S::f32s::splat(simd, 0.0); N]; BLOCK];
            for (queries, keys) in queries.chunks_exact(stride).zip(keys.chunks_exact(stride)) {
                let (queries, keys) =
                    (&queries[query..][..N * lanes], &keys[block * BLOCK..][..BLOCK]);
                for row in 0..BLOCK {
                    accumulate(simd, words, &mut sums[row], keys[row], queries);
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                if block * BLOCK + row < self.length {
                    for vector in 0..N {
                        highest[vector] = highest[vector].max(sums[vector]);
                        store::<S>(sums[vector], scores, (row * N + vector) * lanes);
                    }
                }
            }
        }
        highest
    }

    /// Turns scores into words of weights in place, and returns one over each query's total.
    #[inline(always)]
    fn exponentiate<S: Simd, W: Words<S>, const N: usize>(
        &self,
        simd: S,
        words: W,
        highest: [S::f32s; N],
        scores: &mut [f32],
    ) -> [S::f32s; N] {
        let mut totals = [S::f32s::splat(simd, 0.0); N];
        let pair = 2 * N * S::f32s::LEN;
        let (pairs, rest) = scores.split_at_mut(self.length / 2 * pair);
        for scores in pairs.chunks_exact_mut(pair) {
            weigh_keys(simd, words, 2, scores, &highest, &mut totals);
        }
        if self.length % 2 == 1 {
            weigh_keys(simd, words, 1, rest, &highest, &mut totals);
        }
        for total in &mut totals {
            *total = total.recip();
        }
        totals
    }
}

/// Replaces the scores of one or two `keys` by their weights. A word of two takes the first's place.
#[inline(always)]
fn weigh_keys<S: Simd, W: Words<S>, const N: usize>(
    simd: S,
    words: W,
    keys: usize,
    scores: &mut [f32],
    highest: &[S::f32s; N],
    totals: &mut [S::f32s; N],
) {
    for vector in 0..N {
        let places = [vector * S::f32s::LEN, (N + vector) * S::f32s::LEN];
        let mut weights = [S::f32s::splat(simd, 0.0); 2];
        for key in 0..keys {
            weights[key] = words.exp(simd, load(simd, scores, places[key]) - highest[vector]);
        }
        totals[vector] += weights[0] + weights[1];
        let packed = words.pack(weights[0], weights[1]);
        for word in 0..2 / W::FACTORS {
            store::<S>(packed[word], scores, places[word]);
        }
    }
}

const LANE_NUMBERS: [f32; 16] =
    [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

/// Adds the products of one word with `N` vectors of words.
#[inline(always)]
fn accumulate<S: Simd, W: Words<S>, const N: usize>(
    simd: S,
    words: W,
    sums: &mut [S::f32s; N],
    word: f32,
    vectors: &[f32],
) {
    for (vector, sum) in sums.iter_mut().enumerate() {
        *sum =
            words.dot(*sum, S::f32s::splat(simd, word), load(simd, vectors, vector * S::f32s::LEN));
    }
}
